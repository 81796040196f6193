package data

import (
	"strings"
	"testing"

	"htmlclay/assets/templates"
)

func TestTemplatesHaveRules(t *testing.T) {
	const card = "\n          " + `<li data-id="try"><p editable="single-line no-toolbar">Try moving this card</p></li>`
	// Each write is made by replacing text in what was read, and must add just this to the source.
	writes := map[string][][3]string{
		"blank":   {{`file."]`, `file.","New"]`, "\n      <p>New</p>"}},
		"welcome": {{`blanket"]`, `blanket","Tea"]`, "\n          <li>Tea</li>"}},
		"notes":   {{`"false"}]`, `"false"},{"text":"Call","done":"true"}]`, "\n        " + `<li><input type="checkbox" aria-label="Done" checked> Call</li>`}},
		"report":  {{`"3,000"]}`, `"3,000"]},{"item":"Tea","amounts":["1","2"]}`, "\n          <tr><td>Tea</td><td>1</td><td>2</td></tr>"}},
		"kanban": {
			{`[{"id":"try","text":"Try moving this card"}]`, `[]`, ""},
			{`"cards":[]`, `"cards":[{"id":"try","text":"Try moving this card"}]`, card},
		},
	}
	for _, name := range templates.Names() {
		page, _ := templates.Page(name, "A <title>")
		if len(writes[name]) == 0 {
			t.Errorf("%s has no case", name)
		}
		for _, write := range writes[name] {
			read, err := Read(page, "")
			if err != nil || !strings.HasPrefix(string(read), `{"title":"A <title>"`) || strings.Contains(string(read), "null") {
				t.Fatalf("%s reads %s, %v", name, read, err)
			}
			wanted := strings.Replace(string(read), write[0], write[1], 1)
			written, err := Write(page, "", []byte(wanted))
			if again, _ := Read(written, ""); string(again) != wanted || wanted == string(read) {
				t.Fatalf("%s: wrote %s, read %s, %v", name, wanted, again, err)
			}
			if write[2] != "" && strings.Replace(string(written), write[2], "", 1) != string(page) {
				t.Errorf("%s did not just gain %q", name, write[2])
			}
			page = written
		}
	}
}
