package align_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"htmlclay/server/merge/align"
)

func TestSequencesMatchEqualItemsInOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for round := range 500 {
		sequence := func() []uint64 {
			items := make([]uint64, random.IntN(1+round))
			for i := range items {
				items[i] = 1000 + random.Uint64N(uint64(2+round%7*round))
			}
			return items
		}
		a, b := sequence(), sequence()
		i, j := 0, 0
		for _, m := range align.Sequences(a, b) {
			if m.A < i || m.B < j || m.Len <= 0 || !slices.Equal(a[m.A:m.A+m.Len], b[m.B:m.B+m.Len]) {
				t.Fatalf("round %d: %v does not match after %d and %d", round, m, i, j)
			}
			i, j = m.A+m.Len, m.B+m.Len
		}
	}
}

func TestFarApartEditsInALongTextStaySmall(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	words := make([]string, 50_000)
	for i := range words {
		words[i] = []string{"one", "two", "three", "four"}[random.IntN(4)]
	}
	before := strings.Join(words, " ")
	words[10], words[20_000], words[49_990] = "ones", "ones", "ones"
	after := strings.Join(words, " ")
	var added []string
	for _, c := range align.Words(align.Text{Bytes: []byte(before)}, align.Text{Bytes: []byte(after)}) {
		added = append(added, after[c.New.From:c.New.To])
	}
	if !slices.Equal(added, []string{"ones", "ones", "ones"}) {
		t.Errorf("got %.20q", added)
	}
}

func TestWhatCountsAsAWord(t *testing.T) {
	want := []string{"naïve", " ", "cafe\u0301", ",", "3.14", ".", "天", "气", "は", "👩🏽\u200d💻", "x_1"}
	var got []string
	for text := []byte(strings.Join(want, "")); len(text) > 0; text = text[len(got[len(got)-1]):] {
		got = append(got, string(align.FirstWord(text)))
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
