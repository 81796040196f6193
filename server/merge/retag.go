package merge

import (
	"maps"
	"slices"
	"strings"

	"htmlclay/server/merge/tree"
)

// addRetag gives their element my changes to its name and attributes.
func (p *plan) addRetag(e *edit) {
	base, mine, theirs := p.base.At(e.Old.From), p.mine.root.At(e.New.From), p.theirs.tagAt(e.Old)
	s := p.add(&splice{at: startTag(theirs), origin: spanOf(base)})
	if !mine.SameType(base) && !mine.SameType(theirs) {
		end := p.theirs.tagAt(endTag(base))
		p.add(&splice{at: endTag(end), parts: []part{{Piece: tree.Piece{Node: end.WithName(mine.Name()), Part: tree.End}}}, origin: s.origin})
		theirs = theirs.WithName(mine.Name())
	}
	changed, values, disputed := mergeAttributes(base, mine, theirs)
	tag := theirs
	if len(changed) > 0 {
		tag = theirs.WithTag(rewriteTag(theirs, mine, changed, values))
	}
	s.parts = []part{{Piece: tree.Piece{Node: tag, Part: tree.Start}}}
	if len(disputed) == 0 {
		return
	}
	for _, name := range disputed {
		delete(changed, name)
	}
	s.other = rewriteTag(theirs, mine, changed, values)
	s.dispute = &dispute{mine: describe(values, disputed[0]), theirs: describe(theirs.AttributesByName(), disputed[0])}
}

// mergeAttributes returns the attributes of theirs that must change, their
// values, and those of them that theirs had changed in another way.
func mergeAttributes(base, mine, theirs *tree.Node) (changed map[string]bool, my map[string]tree.Attribute, disputed []string) {
	was, my, their := base.AttributesByName(), mine.AttributesByName(), theirs.AttributesByName()
	same := func(a, b map[string]tree.Attribute, name string) bool {
		x, inA := a[name]
		y, inB := b[name]
		return inA == inB && x.Value == y.Value
	}
	changed = map[string]bool{}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(was)), maps.Keys(my))))) {
		if same(was, my, name) || same(my, their, name) {
			continue
		}
		changed[name] = true
		switch {
		case same(was, their, name):
		case name == "class":
			a := their[name]
			a.Value = mergeClasses(was[name].Value, my[name].Value, a.Value)
			my[name] = a
		default:
			disputed = append(disputed, name)
		}
	}
	return changed, my, disputed
}

// singlesOut reports whether an element got an attribute that says something
// about it alone: one that is not for looks, and that its siblings did not get too.
func singlesOut(before, after *tree.Node) bool {
	was := before.AttributesByName()
	for name, a := range after.AttributesByName() {
		old, had := was[name]
		if had && old.Value == a.Value || name == "class" || name == "style" || name == "id" {
			continue
		}
		isShared := false
		for sibling := range likeSiblings(after) {
			_, has := sibling.AttributesByName()[name]
			isShared = isShared || has
		}
		if had || !isShared {
			return true
		}
	}
	return false
}

func describe(attributes map[string]tree.Attribute, name string) string {
	if a, ok := attributes[name]; ok {
		return shorten(name + `="` + a.Value + `"`)
	}
	return ""
}

func mergeClasses(base, mine, theirs string) string {
	set := func(classes string) map[string]bool {
		tokens := map[string]bool{}
		for token := range strings.FieldsSeq(classes) {
			tokens[token] = true
		}
		return tokens
	}
	was, my, their := set(base), set(mine), set(theirs)
	kept := slices.DeleteFunc(strings.Fields(theirs), func(token string) bool { return was[token] && !my[token] })
	added := slices.DeleteFunc(strings.Fields(mine), func(token string) bool { return was[token] || their[token] })
	return strings.Join(append(kept, added...), " ")
}

// rewriteTag returns the tag of theirs with the changed attributes set to
// their values, or removed if they have none. New ones go last, in my order.
func rewriteTag(theirs, mine *tree.Node, changed map[string]bool, values map[string]tree.Attribute) []byte {
	source := theirs.Tag()
	existing, end := theirs.Attributes()
	var tag []byte
	copied := 0
	for _, a := range existing {
		if !changed[a.Name] {
			continue
		}
		tag = append(tag, source[copied:a.From]...)
		if wanted, ok := values[a.Name]; ok {
			tag = appendAttribute(tag, source, a, wanted.Value)
		} else {
			tag = tree.TrimSpaceRight(tag)
		}
		copied = a.To
	}
	tag = append(tag, source[copied:end]...)
	present := theirs.AttributesByName()
	added, _ := mine.Attributes()
	for _, a := range added {
		if _, ok := present[a.Name]; changed[a.Name] && !ok {
			tag = appendAttribute(append(tag, ' '), mine.Tag(), a, values[a.Name].Value)
		}
	}
	if source[end] == '/' && !strings.ContainsRune(`"'`, rune(tag[len(tag)-1])) {
		tag = append(tag, ' ') // or the slash would join an unquoted value
	}
	return append(tag, source[end:]...)
}

// appendAttribute appends an attribute of a tag with another value, in the same style.
func appendAttribute(out, tag []byte, a tree.Attribute, value string) []byte {
	if value == a.Value {
		return append(out, tag[a.From:a.To]...)
	}
	quote := string(tag[a.ValueTo:a.To])
	if quote == "" {
		out = append(append(out, tag[a.From:a.NameEnd]...), '=')
		if a.ValueFrom == a.ValueTo || value == "" || strings.ContainsAny(value, " \t\n\f\r\"'=<>`") {
			quote = `"`
		}
		out = append(out, quote...)
	} else {
		out = append(out, tag[a.From:a.ValueFrom]...)
	}
	escaper := doubleQuoted
	if quote == "'" {
		escaper = singleQuoted
	}
	return append(append(out, escaper.Replace(value)...), quote...)
}

var (
	doubleQuoted = strings.NewReplacer("&", "&amp;", "\r", "&#13;", `"`, "&quot;")
	singleQuoted = strings.NewReplacer("&", "&amp;", "\r", "&#13;", "'", "&#39;")
)
