package workspace

import (
	"os"
	"sync"
	"time"
)

// Known is a page that has been opened at some time, and is still there.
type Known struct {
	Path string `json:"path"`
	// Used is when it was last changed, or opened in this run.
	Used time.Time `json:"used"`
}

// visits are the times at which the person has opened files, by path.
type visits struct{ times sync.Map }

func (v *visits) note(path string) { v.times.Store(path, time.Now()) }

// Known lists the open and the closed pages, sorted by path.
func (w *Workspace) Known() []Known {
	list := []Known{}
	for _, path := range w.known.Pages() {
		info, err := os.Stat(path)
		if err != nil {
			continue
		}
		page := Known{path, info.ModTime()}
		noted, _ := w.visits.times.Load(path)
		if opened, _ := noted.(time.Time); opened.After(page.Used) {
			page.Used = opened
		}
		list = append(list, page)
	}
	return list
}
