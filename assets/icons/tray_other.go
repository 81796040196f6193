//go:build !windows

package icons

import _ "embed"

// The tray icon's three looks, as PNG.
var (
	//go:embed idle.png
	Idle []byte
	//go:embed busy.png
	Busy []byte
	//go:embed error.png
	Error []byte
)
