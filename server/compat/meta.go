package compat

import "time"

// Capabilities is what a page finds at /_/meta.
type Capabilities struct {
	Spec       int      `json:"spec"`
	Extensions []string `json:"extensions"`
}

// Ours are this host's.
var Ours = Capabilities{Spec: 1, Extensions: []string{"conditional", "data-read", "data-write", "receipts", "sync", "sync-worker", "upload", "wire"}}

// Facts are what the host knows of a file beyond its document.
type Facts struct {
	// Path is from the home folder.
	Path, AbsolutePath string
	MaxUpload          int
	// WireMode is empty without a handler.
	WireMode string
}

type fileFacts struct {
	Path         string `json:"path"`
	AbsolutePath string `json:"absolutePath"`
	Name         string `json:"name"`
	Size         int    `json:"size"`
	LastModified string `json:"lastModified"`
}

// Meta is what a page finds at /_/meta with its token.
type Meta struct {
	Capabilities
	fileFacts
	Document struct {
		fileFacts
		Etag         string         `json:"etag"`
		SaveID       string         `json:"saveId,omitempty"`
		Upload       map[string]any `json:"upload"`
		WireBudgetMs int            `json:"wireBudgetMs"`
		WireMode     string         `json:"wireMode,omitempty"`
	} `json:"document"`
}

// Meta describes the document.
func (c *Clients) Meta(facts Facts) (Meta, error) {
	state, err := c.document.Current()
	modified := c.document.Info().Modified.UTC().Format(time.RFC3339)
	meta := Meta{Capabilities: Ours, fileFacts: fileFacts{facts.Path, facts.AbsolutePath, c.name, len(state.Raw), modified}}
	d := &meta.Document
	d.fileFacts, d.Etag, d.SaveID = meta.fileFacts, state.Etag, c.Receipt(state.Etag)
	d.Upload = map[string]any{"allowed": true, "maxBytes": facts.MaxUpload}
	d.WireBudgetMs, d.WireMode = 300_000, facts.WireMode
	return meta, err
}
