package merge_test

import (
	"strings"
	"testing"

	"htmlclay/server/merge"
)

func TestTwoChoicesInOneGroupConflict(t *testing.T) {
	const (
		list   = "<p>Size</p><select><option 1>Small<option 2>Medium<option 3>Large</select><p>End</p>"
		radios = `<form><INPUT type=radio name=a value=x 1> X <INPUT type=radio name=a value=y 2> Y <INPUT type=radio name=a value=z 3> Z</form>`
	)
	for _, c := range []struct {
		name, page, mark   string
		base, mine, theirs string
		want, theirWay     string
	}{
		{"a select", list, "selected", "1", "2", "3", "2", "3"},
		{"with no first choice", list, "selected", "", "3", "1", "3", "1"},
		{"radio buttons", radios, `checked=""`, "2", "1", "3", "1", "3"},
		{"only they choose", list, "selected", "1", "1", "3", "3", ""},
		{"both choose the same", radios, "checked", "1", "2", "2", "2", ""},
		{"a list of many values", strings.Replace(list, "<select>", "<select multiple>", 1), "selected", "", "1", "2", "12", ""},
		{"checkboxes", strings.ReplaceAll(radios, "radio", "checkbox"), "checked", "", "1", "2", "12", ""},
	} {
		with := func(chosen string) string {
			page := c.page
			for _, n := range "123" {
				mark := ""
				if strings.ContainsRune(chosen, n) {
					mark = " " + c.mark
				}
				page = strings.Replace(page, " "+string(n)+">", mark+">", 1)
			}
			return page
		}
		merged, conflicts, err := merge.Merge([]byte(with(c.base)), []byte(with(c.mine)), []byte(with(c.theirs)))
		if err != nil || strings.ReplaceAll(string(merged), `selected=""`, "selected") != with(c.want) {
			t.Errorf("%s: got %s (%v)", c.name, merged, err)
		}
		if (len(conflicts) == 1) != (c.theirWay != "") {
			t.Errorf("%s: %d conflicts", c.name, len(conflicts))
		} else if got := replaced(t, string(merged), allPassages(conflicts)); c.theirWay != "" && got != with(c.theirWay) {
			t.Errorf("%s, their way: got %s", c.name, got)
		}
	}
}
