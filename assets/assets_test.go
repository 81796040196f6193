package assets_test

import (
	"io/fs"
	"testing"

	"htmlclay/assets"
)

func TestWhatEveryPageLoadsIsSmall(t *testing.T) {
	const budget = 50_000
	for _, name := range []string{"clay.js", "plain.js"} {
		script, err := fs.ReadFile(assets.Dist, name)
		if err != nil || len(script) >= budget {
			t.Errorf("%s has %d bytes (%v); move something into a part, to stay under %d", name, len(script), err, budget)
		}
	}
}
