package control

import (
	"slices"
	"time"

	"htmlclay/server/document"
	"htmlclay/server/document/passage"
	"htmlclay/server/export"
	"htmlclay/server/inbox"
	"htmlclay/server/merge"
)

// Verb names an action.
type Verb string

// The actions. Most take the Path of a file or a folder.
const (
	Open    Verb = "open"    // registers the file or folder; the Result has its URL
	Close   Verb = "close"   // lets its tabs save, then revokes its tokens and ends its streams
	Cancel  Verb = "cancel"  // cancels Request, or all of the file's requests; with no Path, in any file
	Detach  Verb = "detach"  // cancels the handler's requests and sends it away
	Undo    Verb = "undo"    // takes back Request, or else the last request, restore or undo
	Choose  Verb = "choose"  // ends Choice with Answer, or without one lists its places
	Restore Verb = "restore" // makes Version the file's content
	Export  Verb = "export"  // writes its export beside it, under a name that is free; the Result has Written and LeftOut
	Trust   Verb = "trust"
	Untrust Verb = "untrust"
	New     Verb = "new"   // writes a page of Template called Name in the folder at Path, and opens it; each has a default
	Show    Verb = "show"  // shows the file in the file manager
	Login   Verb = "login" // turns starting at login On or off
	Quit    Verb = "quit"
)

// The actions about where a file is. The Result of each has the file's URL, if it is open.
const (
	Rename    Verb = "rename"    // gives a page another Name in its folder; it keeps its extension unless Name has a page's
	BringBack Verb = "bringBack" // writes a missing file again as it last was, and opens it
)

// ListMissing looks for the files that have gone, and gives the Result those that it can't find.
const ListMissing Verb = "listMissing"

// The actions about agents.
const (
	UseAgent  Verb = "useAgent"  // gives the folder at Path the Agent of that name, or the ACP agent that Command starts
	StopAgent Verb = "stopAgent" // takes that back
	Allow     Verb = "allow"     // says yes to Question
	Refuse    Verb = "refuse"    // says no to it
	Leave     Verb = "leave"     // says that the Client which fetched requests has gone
)

// NeedsPath is false for the actions that take no Path, or have a default.
func (v Verb) NeedsPath() bool {
	return !slices.Contains([]Verb{Cancel, New, Login, Quit, ListMissing, Allow, Refuse, Leave}, v)
}

// Waiting asks for the next request at or below Path, for an agent that is already running.
type Waiting struct {
	inbox.Agent
	// Path is empty for every open page.
	Path string `json:"path,omitempty"`
	// Timeout is 0 for none.
	Timeout time.Duration `json:"timeout,omitempty"`
}

// Action is one thing asked of the app. Path is absolute.
type Action struct {
	Verb     Verb   `json:"verb"`
	Path     string `json:"path,omitempty"`
	Request  string `json:"request,omitempty"`
	Version  int    `json:"version,omitempty"`
	On       bool   `json:"on,omitempty"`
	Name     string `json:"name,omitempty"`
	Template string `json:"template,omitempty"`
	// Only is "undo" or "redo" if an Undo may go only that way. With Preview it changes nothing.
	Only    string          `json:"only,omitempty"`
	Preview bool            `json:"preview,omitempty"`
	Choice  string          `json:"choice,omitempty"`
	Answer  document.Answer `json:"answer,omitempty"`

	Agent    string   `json:"agent,omitempty"`
	Command  []string `json:"command,omitempty"`
	Question string   `json:"question,omitempty"`
	Client   string   `json:"client,omitempty"`
}

// Result reports an action that worked.
type Result struct {
	// Message is one sentence for the person who asked.
	Message string    `json:"message"`
	URL     string    `json:"url,omitempty"`
	Missing []Missing `json:"missing,omitempty"`
	// Diff is what a previewed Undo would change.
	Diff []merge.Span `json:"diff,omitempty"`
	// Places are all those of a choice.
	Places []passage.Quote `json:"places,omitempty"`
	// Written is the path that a Rename or an Export has made, and LeftOut what an export lacks.
	Written string            `json:"written,omitempty"`
	LeftOut []export.Omission `json:"leftOut,omitempty"`
}

// Exported is an export that its caller writes or downloads.
type Exported struct {
	// Name is the usual one for the file.
	Name    string `json:"name"`
	HTML    []byte `json:"html"`
	Summary string `json:"summary"`
	export.Report
}
