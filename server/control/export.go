package control

import "htmlclay/server/export"

// Export writes a file's export beside it, under a name that is free. The Result has Written and LeftOut.
const Export Verb = "export"

// Exported is an export that its caller writes or downloads.
type Exported struct {
	// Name is the usual one for the file.
	Name    string `json:"name"`
	HTML    []byte `json:"html"`
	Summary string `json:"summary"`
	export.Report
}
