// Package control is what the tray, the command line and the home page share:
// one snapshot of the running app, and the actions that they can ask of it.
package control

import (
	"time"

	"htmlclay/server/agent"
	"htmlclay/server/document"
)

// Status is everything a view shows about the running app.
type Status struct {
	Version string `json:"version"`
	PID     int    `json:"pid"`
	// HomeURL is the address of the live home page.
	HomeURL string `json:"homeUrl"`
	// Files are the open files, sorted by path.
	Files []File `json:"files"`
	// Folders are the opened folders.
	Folders []Folder `json:"folders"`
	// Recent are paths of files that are no longer open, newest first.
	Recent  []string `json:"recent"`
	Trusted []string `json:"trusted"`
	// Missing are the pages that have a history and are no longer there, open or not, sorted by path.
	Missing []Missing `json:"missing"`
	// Agents are the folders that have one, and Installed those that can be chosen by name.
	Agents    []agent.Chosen    `json:"agents"`
	Installed []agent.Installed `json:"installed"`
	// FolderHandlers are the programs that are attached to a whole folder.
	FolderHandlers []Handler `json:"folderHandlers"`
	// Problems are faults that last, such as a store that was set aside.
	Problems      []string `json:"problems"`
	StartsAtLogin bool     `json:"startsAtLogin"`
}

// File is one open document.
type File struct {
	Path string `json:"path"`
	// Label is the file's name, with enough of its folder to tell it from the other open files.
	Label      string    `json:"label"`
	URL        string    `json:"url"`
	HistoryURL string    `json:"historyUrl"`
	Tabs       int       `json:"tabs"`
	Handler    *Handler  `json:"handler,omitempty"`
	Requests   []Request `json:"requests"`
	// Questions are an agent's, and wait for the person's yes or no.
	Questions []agent.Question `json:"questions,omitempty"`
	// AgentURL is the page for those, and for choosing the agent of AgentFolder.
	AgentURL    string `json:"agentUrl"`
	AgentFolder string `json:"agentFolder"`
	// Undo names what the Undo action would take back; it is empty when there is nothing.
	Undo string `json:"undo,omitempty"`
	// Last is the request or restore that this is about.
	Last *document.Action `json:"last,omitempty"`
	// Choices wait for the person.
	Choices []document.Choice `json:"choices,omitempty"`
	// Failure is set from a failed request until the next request begins.
	Failure *Failure `json:"failure,omitempty"`
	// Problem says why the file can't be saved now, for example that it was deleted.
	Problem string `json:"problem,omitempty"`
}

// Missing is a page that was deleted, or moved to where it has not been found. BringBack writes it again.
type Missing struct {
	Path       string `json:"path"`
	HistoryURL string `json:"historyUrl"`
	// Saved is the time of its newest version.
	Saved time.Time `json:"saved"`
}

// Folder is an opened folder, whose pages open by their addresses.
type Folder struct {
	Path  string `json:"path"`
	Pages []Page `json:"pages"`
	// HasMore is set if the folder is too large to be listed whole.
	HasMore bool `json:"hasMore,omitempty"`
}

// Page is a file of a Folder. Name is its path from there.
type Page struct {
	Name string `json:"name"`
	URL  string `json:"url"`
}

// Handler is the program that answers a file's requests.
type Handler struct {
	// Path is what it is attached to: the file, or a folder above it.
	Path string `json:"path"`
	// Agent is set if it is the folder's agent, which the app starts.
	Agent   bool      `json:"agent,omitempty"`
	Command string    `json:"command"`
	Since   time.Time `json:"since"`
}

// Request is a request in flight.
type Request struct {
	ID      string    `json:"id"`
	Text    string    `json:"text"`
	Started time.Time `json:"started"`
	// Status is the handler's latest status line.
	Status string `json:"status"`
}

// Failure is a request that ended in an error. A cancelled request is not one.
type Failure struct {
	ID    string `json:"id"`
	Text  string `json:"text"`
	Error string `json:"error"`
}

// Version is one entry in a file's history.
type Version struct {
	// Number rises with each version of the file. It may skip.
	Number int       `json:"number"`
	Time   time.Time `json:"time"`
	Size   int       `json:"size"`
	// Current marks the newest version that says what the file says now.
	Current bool `json:"current,omitempty"`
	// Who is "opened", "page", "program", "outside", "merge", "undo", "restore" or "unsaved".
	Who string `json:"who"`
	// Command, Request (its id) and Text describe the request behind a program's write or an undo.
	Command string `json:"command,omitempty"`
	Request string `json:"request,omitempty"`
	Text    string `json:"text,omitempty"`
}
