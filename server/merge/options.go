package merge

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"htmlclay/server/scan"
)

// This file is about selects and radio groups. Each has one value, but the merge sees an
// attribute on every option, so two different choices don't collide there.

// option is a chosen option or radio button.
type option struct {
	// group is the same for those that exclude each other. name tells it in another version.
	group, name string
	// whole is its start tag and the text after that, and mark the attribute that chooses it.
	whole, mark span
}

// keepOneOption makes a conflict of each group in which the two sides have chosen different options. Mine stays.
func keepOneOption(base, theirs, merged []byte, conflicts []Conflict) ([]byte, []Conflict) {
	groups := map[string][]option{}
	for _, o := range chosenOptions(merged) {
		groups[o.group] = append(groups[o.group], o)
	}
	var pairs [][]option
	for _, group := range groups {
		if len(group) == 2 && !isDisputed(conflicts, group[0].whole) && !isDisputed(conflicts, group[1].whole) {
			pairs = append(pairs, group)
		}
	}
	if len(pairs) == 0 {
		return merged, conflicts
	}
	inBase, inTheirs := namesOf(chosenOptions(base)), namesOf(chosenOptions(theirs))
	var marks []Passage
	for _, pair := range pairs {
		if inTheirs[pair[0].name] == inTheirs[pair[1].name] || inBase[pair[0].name] || inBase[pair[1].name] {
			continue
		}
		var c Conflict
		for _, o := range pair {
			p := Passage{o.whole.From, o.whole.To, merged[o.whole.From:o.whole.To]}
			if label := excerpt([]Passage{p}, func(p Passage) []byte { return p.Other }); inTheirs[o.name] {
				c.Theirs, marks = label, append(marks, Passage{From: o.mark.From, To: o.mark.To})
			} else {
				c.Mine, p.Other = label, o.unmarked(merged)
			}
			c.Passages = append(c.Passages, p)
		}
		conflicts = append(conflicts, c)
	}
	slices.SortFunc(marks, func(a, b Passage) int { return a.From - b.From })
	shiftPast(marks, conflicts)
	slices.SortStableFunc(conflicts, func(a, b Conflict) int { return a.Passages[0].From - b.Passages[0].From })
	return Replace(merged, marks), conflicts
}

func (o option) unmarked(source []byte) []byte {
	return slices.Concat(source[o.whole.From:o.mark.From], source[o.mark.To:o.whole.To])
}

func isDisputed(conflicts []Conflict, where span) bool {
	return slices.ContainsFunc(conflicts, func(c Conflict) bool {
		return slices.ContainsFunc(c.Passages, func(p Passage) bool { return overlap(span{From: p.From, To: p.To}, where) })
	})
}

// shiftPast moves the conflicts' passages to where they are once these ascending deletions are made.
func shiftPast(deletions []Passage, conflicts []Conflict) {
	deleted := []int{0}
	for i, d := range deletions {
		deleted = append(deleted, deleted[i]+d.To-d.From)
	}
	shifted := func(at int) int {
		before, _ := slices.BinarySearchFunc(deletions, at, func(d Passage, at int) int { return cmp.Compare(d.From, at) })
		return at - deleted[before]
	}
	for _, c := range conflicts {
		for i, p := range c.Passages {
			c.Passages[i].From, c.Passages[i].To = shifted(p.From), shifted(p.To)
		}
	}
}

func namesOf(options []option) map[string]bool {
	names := map[string]bool{}
	for _, o := range options {
		names[o.name] = true
	}
	return names
}

// chosenOptions lists what is chosen in the radio groups and the selects of one value.
func chosenOptions(source []byte) (chosen []option) {
	if !slices.ContainsFunc([]string{"selected", "checked", "SELECTED", "CHECKED"}, func(s string) bool { return bytes.Contains(source, []byte(s)) }) {
		return nil
	}
	var t scan.Token
	form, list, listName := 0, "", ""
	for at := scan.NextMarkup(source, 0); at < len(source); at = scan.NextMarkup(source, t.To) {
		if t.Read(source, at); t.Kind != scan.StartTag {
			continue
		}
		is := func(name string) bool { return scan.EqualFold(source[t.NameFrom:t.NameTo], name) }
		value := func(name string) []byte { a, _ := attribute(source, t, name); return source[a.ValueFrom:a.ValueTo] }
		o, mark := option{whole: span{From: at, To: scan.NextMarkup(source, t.To)}}, "checked"
		switch {
		case is("script"), is("style"), is("textarea"):
			t.To, _ = scan.RawTextEnd(source, t.To, string(bytes.ToLower(source[t.NameFrom:t.NameTo])))
		case is("form"), is("template"):
			form++
		case is("select"):
			list, listName = fmt.Sprint("select ", at), fmt.Sprintf("%s %s", value("id"), value("name"))
			if _, multiple := attribute(source, t, "multiple"); multiple {
				list = ""
			}
		case is("option"):
			o.group, o.name, mark = list, listName, "selected"
		case is("input") && scan.EqualFold(value("type"), "radio") && len(value("name")) > 0:
			o.group, o.name = fmt.Sprintf("radio %d %s", form, value("name")), string(value("name"))
		}
		if o.group == "" {
			continue
		}
		if a, isChosen := attribute(source, t, mark); isChosen {
			o.mark = span{From: len(bytes.TrimRight(source[:a.From], " \t\r\n")), To: a.To}
			o.name += fmt.Sprintf(" %s %s", value("value"), bytes.Fields(source[t.To:o.whole.To]))
			chosen = append(chosen, o)
		}
	}
	return chosen
}

func attribute(source []byte, tag scan.Token, name string) (scan.Attribute, bool) {
	for a, ok := scan.NextAttribute(source, tag.NameTo); ok; a, ok = scan.NextAttribute(source, a.To) {
		if scan.EqualFold(source[a.From:a.NameEnd], name) {
			return a, true
		}
	}
	return scan.Attribute{}, false
}
