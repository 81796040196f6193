package data

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"htmlclay/server/markup"
)

// TestRealPages changes the lists of pages that others wrote. Each write must read back, or be turned down.
// CORPUS names a folder whose pages.txt lists them.
func TestRealPages(t *testing.T) {
	folder := os.Getenv("CORPUS")
	names, err := os.ReadFile(filepath.Join(folder, "pages.txt"))
	if err != nil {
		t.Skip("CORPUS is not set")
	}
	changes := map[string]func([]string) []string{
		"reword": func(texts []string) []string {
			texts[len(texts)/2] += " & <new>"
			texts[0] = "Other words"
			return texts
		},
		"add":     func(texts []string) []string { return slices.Insert(texts, len(texts)/2, "One more") },
		"remove":  func(texts []string) []string { return texts[1:] },
		"reverse": func(texts []string) []string { slices.Reverse(texts); return texts },
	}
	written, turnedDown := 0, 0
	for name := range strings.FieldsSeq(string(names)) {
		raw, _ := os.ReadFile(filepath.Join(folder, name))
		page, _ := markup.Decode(raw)
		for _, rules := range []string{"p[]", "h2[]", `"li:not(:has(li))[]"`, "td:not(:has(td))[]", "a[href]@href[]", "button[]", "option[]"} {
			for kind, change := range changes {
				var texts, again []string
				if read, _ := Read(page, rules); json.Unmarshal(read, &texts) != nil || len(texts) == 0 {
					continue
				}
				texts = change(texts)
				if kind == "reword" {
					texts[len(texts)/2] = trimmed(texts[len(texts)/2])
				}
				body, _ := json.Marshal(texts)
				after, err := Write(page, rules, body)
				if err != nil {
					turnedDown++
					t.Logf("%s, %s of %s: %.150v", name, kind, rules, err)
					continue
				}
				written++
				if read, _ := Read(after, rules); json.Unmarshal(read, &again) != nil || !slices.Equal(again, texts) {
					t.Errorf("%s: %s of %s reads back wrong", name, kind, rules)
				}
			}
		}
	}
	if t.Logf("%d written, %d turned down", written, turnedDown); written < 10*turnedDown {
		t.Error("too many were turned down")
	}
}
