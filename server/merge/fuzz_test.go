package merge_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/net/html"

	"htmlclay/server/merge"
	"htmlclay/server/merge/internal/reference"
)

// Each side also types a letter that no other version has.
const myLetter, theirLetter = "ᚠ", "ᚢ"

// typeAt puts a letter at an offset of a source, and reports whether it became part of a text.
func typeAt(source, letter string, offset uint8) (typed string, isText bool) {
	at := int(offset) % (len(source) + 1)
	typed = strings.ToValidUTF8(source[:at], "") + letter + strings.ToValidUTF8(source[at:], "")
	root, err := reference.Parse(typed)
	return typed, err == nil && len(find(root, func(n *html.Node) bool { return n.Type == html.TextNode && strings.Contains(n.Data, letter) })) == 1
}

func FuzzMerge(f *testing.F) {
	f.Add("<p>a b c</p>", "<p>a</p><p>b <b>c</b></p>", "<h2>a x c</h2>", uint8(4), uint8(7))
	f.Add("<ul><li id=a>x<li>y</ul><ol></ol>", "<ul><li>y</ul><ol><li id=a>x</ol>", "<ul class=k><li id=a>z<li>y</ul>", uint8(9), uint8(22))
	f.Add("<table>a<tr><td>b</table><b><p>c</b>", "<table><tr><td>b d</table><p>c", "<svg><g/></svg><pre>\r\n&amp;</pre>", uint8(16), uint8(22))
	f.Add("<script>[1]</script><!--a-->", "<script>[1,2]</script><!--b-->", "<script>[0,1]</script></body>x", uint8(9), uint8(30))
	f.Add("<h2>a</h2><p>x y<h2>b</h2><p>x y", "<h2>b</h2><p>x y<h2>a</h2><p>x<p>y", "<div><h3>b</h3><p>x y</div><div><h3>a</h3>x y</div>", uint8(14), uint8(19))
	f.Add("<div><h2>a <b>b <p>c</p></b></h2></div>", "<span><b>b <h2>a <p>c</p></h2></b></span>", "<h2>a</h2>d <h2>a <b>b</b></h2>", uint8(22), uint8(11))
	f.Add("1<p>2 B,00 B <C>X Y", "00000,000 x 0", "0", uint8(107), uint8(19))
	f.Fuzz(func(t *testing.T, base, mine, theirs string, myPlace, theirPlace uint8) {
		if strings.ContainsAny(base+mine+theirs, myLetter+theirLetter) || !utf8.ValidString(base) {
			t.Skip("not a page that the app would merge")
		}
		mine, iTyped := typeAt(mine, myLetter, myPlace)
		theirs, theyTyped := typeAt(theirs, theirLetter, theirPlace)
		merged, conflicts, err := merge.Merge([]byte(base), []byte(mine), []byte(theirs))
		if err != nil {
			t.Skip(err)
		}
		got := string(merged)
		decided := replaced(t, got, allPassages(conflicts))
		if !utf8.ValidString(got) || !utf8.ValidString(decided) {
			t.Errorf("%q or %q is not UTF-8", got, decided)
		}
		if iTyped && strings.Count(got, myLetter) != 1 {
			t.Errorf("my letter is not once in %q\nbase   %q\nmine   %q\ntheirs %q", got, base, mine, theirs)
		}
		if theyTyped && (strings.Count(got, theirLetter) > 1 || strings.Count(decided, theirLetter) != 1) {
			t.Errorf("their letter is not once in %q\nbase   %q\nmine   %q\ntheirs %q", marked(t, got, allPassages(conflicts)), base, mine, theirs)
		}
		if _, conflicts, _ := merge.Merge([]byte(base), []byte(mine), []byte(base)); conflicts != nil {
			t.Errorf("conflicts %v with an unchanged side\nbase %q\nmine %q", conflicts, base, mine)
		}
		if _, err := merge.Patch([]byte(mine), merged); err != nil {
			t.Skip(err)
		}
		checkDiff(t, base, mine)
		checkPassages(t, base, mine)
	})
}
