package passage_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"htmlclay/server/document/passage"
	"htmlclay/server/merge"
)

// marked returns a text without its brackets, and the passage that they enclose.
func marked(text, other string) ([]byte, []merge.Passage) {
	from, to := strings.Index(text, "["), strings.Index(text, "]")-1
	return []byte(strings.NewReplacer("[", "", "]", "").Replace(text)), []merge.Passage{{From: from, To: to, Other: []byte(other)}}
}

func TestFollow(t *testing.T) {
	const before = "<p>We meet on [Friday] at noon.</p><p>Bring some cake.</p>"
	for _, c := range []struct {
		name, after string
		typed       passage.Typing
		want        string
	}{
		{"a letter at its end", "<p>We meet on Fridays at noon.</p><p>Bring some cake.</p>", passage.Grows, "<p>We meet on Monday at noon.</p><p>Bring some cake.</p>"},
		{"a word at its end", "<p>We meet on Friday night at noon.</p><p>Bring some cake.</p>", passage.Grows, "<p>We meet on Monday at noon.</p><p>Bring some cake.</p>"},
		{"a space that the browser makes hard", "<p>We meet on Friday&nbsp; at noon.</p><p>Bring some cake.</p>", passage.Grows, "<p>We meet on Monday at noon.</p><p>Bring some cake.</p>"},
		{"the word before it", "<p>We meet by Friday at noon.</p><p>Bring some cake.</p>", passage.Grows, "<p>We meet by Monday at noon.</p><p>Bring some cake.</p>"},
		{"all of it deleted", "<p>We meet on  at noon.</p><p>Bring some cake.</p>", passage.Grows, "<p>We meet on Monday at noon.</p><p>Bring some cake.</p>"},
		{"a program's word after it", "<p>We meet on Friday night at noon.</p><p>Bring some cake.</p>", passage.NotTyped, "<p>We meet on Monday night at noon.</p><p>Bring some cake.</p>"},
		{"a move", "<p>Bring some cake.</p><p>We meet on Friday at noon.</p>", passage.NotTyped, "<p>Bring some cake.</p><p>We meet on Monday at noon.</p>"},
		{"bold around it", "<p>We meet <b>on Friday at</b> noon.</p><p>Bring some cake.</p>", passage.Grows, "<p>We meet <b>on Monday at</b> noon.</p><p>Bring some cake.</p>"},
	} {
		text, passages := marked(before, "Monday")
		followed := passage.NewEdit(text, []byte(c.after)).Follow(passages, c.typed)
		if got := string(merge.Replace([]byte(c.after), followed)); got != c.want {
			t.Errorf("%s\n got: %s\nwant: %s", c.name, got, c.want)
		}
	}
}

// Whatever is typed on in a passage goes with it, and whatever is typed elsewhere stays.
func TestRandomTypingStaysOnItsSide(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		parts := []string{"<p>one", " two three ", "mine", " four five", " six</p>"}
		text, passages := marked("<p>one two three [mine] four five six</p>", "theirs")
		for range 30 {
			part, key := []int{0, 2, 2, 3}[random.IntN(4)], []string{"a", "b", "é"}[random.IntN(3)]
			if random.IntN(4) == 0 {
				key = " " + key
			}
			parts[part] += key
			next := []byte(strings.Join(parts, ""))
			passages, text = passage.NewEdit(text, next).Follow(passages, passage.Grows), next
		}
		want := strings.Join(slices.Replace(parts, 2, 3, "theirs"), "")
		if got := string(merge.Replace(text, passages)); got != want {
			t.Fatalf("seed %d\n got: %s\nwant: %s", seed, got, want)
		}
	}
}

func TestTypingTheWordsOfAnOfferTakesNothing(t *testing.T) {
	const offer = " You should bring tickets along."
	for _, c := range []struct{ text, other, keys, want string }{
		{"<p>Hi.[]|</p>", offer, " The tickets should be cheap.", "<p>Hi." + offer + " The tickets should be cheap.</p>"},
		{"<p>Hi.[]</p><p>Dogs?|</p>", offer, " Bring a leash along.", "<p>Hi." + offer + "</p><p>Dogs? Bring a leash along.</p>"},
		{"<p>On [Friday].</p><p>Never on a |</p>", "Monday", "Monday night", "<p>On Monday.</p><p>Never on a Monday night</p>"},
		{"<p>We want to[&nbsp;]|</p>", " pass a style", "sheet on", "<p>We want to pass a style&nbsp;sheet on</p>"},
		{"<p>Hi.[]|</p>", offer, offer, "<p>Hi." + offer + "</p>"},
		{"<p>Hi.[]|</p>", " Thanks", " Thanks", "<p>Hi. Thanks</p>"},
	} {
		caret, passages := marked(c.text, c.other)
		typed := func(count int) []byte { return []byte(strings.Replace(string(caret), "|", c.keys[:count], 1)) }
		for i := range len(c.keys) {
			passages = passage.NewEdit(typed(i), typed(i+1)).Follow(passages, passage.Stays)
		}
		if got := string(merge.Replace(typed(len(c.keys)), passages)); got != c.want {
			t.Errorf("%s\n got: %s\nwant: %s", c.text, got, c.want)
		}
	}
}

func TestQuotes(t *testing.T) {
	for _, c := range [][3]string{
		{"<p>Tom &amp; [<b>Ann</b>] left<script>x()</script></p>", "Bob", "Tom &|Ann|Bob|left|false"},
		{`<p>See <a href="[old]">this</a></p>`, "new", "See|old|new|this|true"},
		{"<p>See [this] now</p>", "<i>this</i>", "See|this|<i>this</i>|now|true"},
	} {
		text, passages := marked(c[0], c[1])
		q := passage.Quotes(text, passages, 1)[0]
		if got := fmt.Sprintf("%s|%s|%s|%s|%t", q.Before, q.Current, q.Other, q.After, q.IsSource); got != c[2] {
			t.Errorf("%s: got %s, want %s", c[0], got, c[2])
		}
	}
}

// However the words of look-alike paragraphs line up, each passage can be taken alone and leaves whole paragraphs.
func TestPassagesNeverStraddleElements(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		var all []string
		for i := range 8 {
			all = append(all, fmt.Sprintf("<p>first%d and also the second%[1]d of all the third%[1]d</p>\n", i))
		}
		some := func() []byte {
			random.Shuffle(3, func(i, j int) { all[i], all[j] = all[j], all[i] })
			return []byte(strings.Join(slices.DeleteFunc(slices.Clone(all), func(string) bool { return random.IntN(3) == 0 }), ""))
		}
		text, other := some(), some()
		passages := passage.Between(text, other)
		if got := merge.Replace(text, passages); !passage.Fit(text, passages) || string(got) != string(other) {
			t.Fatalf("seed %d\n got: %s\nwant: %s", seed, got, other)
		}
		for _, p := range passages {
			for _, source := range []string{string(text[p.From:p.To]), string(p.Other)} {
				if before, _, ok := strings.Cut(source, "</p>"); ok && !strings.Contains(before, "<p>") {
					t.Fatalf("seed %d: a passage is %q", seed, source)
				}
			}
		}
	}
}
