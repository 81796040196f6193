// Package assets holds the bundled browser code and the guide for agents.
package assets

import (
	"embed"
	"io/fs"
)

//go:embed dist
var bundled embed.FS

// Dist is the output of `npm run build`.
var Dist, _ = fs.Sub(bundled, "dist")

// Guide tells an agent how to work on the other end of the wire.
//
//go:embed guide.md
var Guide string
