package assets_test

import (
	"io/fs"
	"testing"

	"htmlclay/assets"
)

func TestWhatEveryPageLoadsIsSmall(t *testing.T) {
	const budget = 50_000
	for core, inline := range map[string]string{"clay.js": "early-self-saving.js", "plain.js": "early-guarded.js"} {
		size := 0
		for _, name := range []string{core, inline} {
			script, err := fs.ReadFile(assets.Dist, name)
			if err != nil {
				t.Fatal(err)
			}
			size += len(script)
		}
		if size >= budget {
			t.Errorf("%s and %s have %d bytes; move something into a part, to stay under %d", core, inline, size, budget)
		}
	}
}
