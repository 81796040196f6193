package data

import (
	"slices"
	"strings"
)

const maxDepth = 20

type ruleKind uint8

const (
	// nothing is a number, a boolean or null in the place of a rule. It reads as null.
	nothing ruleKind = iota
	scalar
	list
	record
)

// rule says where one value is.
type rule struct {
	kind ruleKind
	// selector finds the element of a scalar, or the rows of a list. A scalar without one is about the row itself.
	selector *selector
	// property is empty for an element's trimmed text.
	property string
	// each is the rule of a list's rows.
	each   *rule
	fields []field
}

type field struct {
	key  string
	rule *rule
}

func (p *page) compile(written any, path []string) (r *rule, err error) {
	if len(path) > maxDepth {
		return nil, errorOf(TooDeep, "rule depth exceeded %d at path: %s", maxDepth, strings.Join(path, "."))
	}
	switch written := written.(type) {
	case string:
		return p.compileText(written)
	case []any:
		written = append(slices.Clip(written), nil, nil)
		source, isText := written[0].(string)
		if !isText || strings.TrimSpace(source) == "" {
			return nil, errorOf(BadRules, `a list's rule is ["selector", rule], but the one at %q starts with no selector`, strings.Join(path, "."))
		}
		r = &rule{kind: list}
		if r.each, err = p.compile(written[1], append(path, "0")); err == nil {
			r.selector, err = p.compileSelector(source)
		}
		return r, err
	case object:
		r = &rule{kind: record}
		for _, key := range written.keys {
			inner, err := p.compile(written.values[key], append(path, key))
			if err != nil {
				return nil, err
			}
			if key != "__proto__" { // A script that copied it would change its object's prototype.
				r.fields = append(r.fields, field{key, inner})
			}
		}
		return r, nil
	}
	return &rule{}, nil
}

func (p *page) compileText(written string) (r *rule, err error) {
	source, isList := strings.CutSuffix(strings.TrimSpace(written), "[]")
	r = &rule{kind: scalar}
	if at := propertyAt(source); at >= 0 {
		if source, r.property = strings.TrimSpace(source[:at]), strings.TrimSpace(source[at+1:]); r.property == "" {
			return nil, errorOf(BadRules, "the rule %q needs a name after its @", written)
		}
	}
	switch {
	case isList:
		r = &rule{kind: list, each: r}
	case source == "" && r.property == "":
		return &rule{}, nil
	case source == "" || source == ".":
		return r, nil
	}
	r.selector, err = p.compileSelector(source)
	return r, err
}

// propertyAt finds the last @ outside brackets and quotes, or gives -1.
func propertyAt(source string) int {
	found, open, quote := -1, 0, byte(0)
	for at := 0; at < len(source); at++ {
		switch c := source[at]; {
		case c == '\\':
			at++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '"' || c == '\'':
			quote = c
		case c == '[' || c == '(':
			open++
		case c == ']' || c == ')':
			open--
		case c == '@' && open == 0:
			found = at
		}
	}
	return found
}
