// Package assets holds the bundled browser code and the guide for agents.
package assets

import (
	"embed"
	"io/fs"
	"strings"
)

//go:embed dist
var bundled embed.FS

// Dist is the output of `npm run build`.
var Dist, _ = fs.Sub(bundled, "dist")

// Guide tells an agent how to work on the other end of the wire.
//
//go:embed guide.md
var Guide string

// GuideSection gives the text under one of the guide's headings. It panics if there is none.
func GuideSection(heading string) string {
	_, rest, found := strings.Cut(strings.ReplaceAll(Guide, "\r", ""), "\n## "+heading+"\n")
	if !found {
		panic("the guide has no section " + heading)
	}
	section, _, _ := strings.Cut(rest, "\n## ")
	return strings.TrimSpace(section)
}
