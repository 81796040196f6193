package icons

import _ "embed"

// The tray icon's three looks, as ICO.
var (
	//go:embed idle.ico
	Idle []byte
	//go:embed busy.ico
	Busy []byte
	//go:embed error.ico
	Error []byte
)
