// Package icons holds the app's icon, a clay pot. The SVG files are the
// sources; build/icons.sh draws the other formats from them.
package icons

import _ "embed"

// SVG is the icon of the launcher and of documents.
//
//go:embed idle.svg
var SVG []byte
