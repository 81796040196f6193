package tabs

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"

	"github.com/coder/websocket/wsjson"

	"htmlclay/server/control"
	"htmlclay/server/document"
	"htmlclay/server/document/passage"
	"htmlclay/server/target"
	"htmlclay/wire/hub"
)

// tabMessage is any message from a tab after its hello. One with a Call gets a reply.
type tabMessage struct {
	Type    string             `json:"type"`
	Call    int                `json:"call"`
	Splices []document.Splice  `json:"splices"`
	Intent  document.Intent    `json:"intent"`
	Partly  bool               `json:"partly"`
	Behind  bool               `json:"behind"`
	Loads   []load             `json:"loads"`
	Mode    document.SaveMode  `json:"mode"`
	Request string             `json:"request"`
	Only    document.Direction `json:"only"`
	Preview bool               `json:"preview"`
	Choice  string             `json:"choice"`
	Answer  document.Answer    `json:"answer"`
	Frame   json.RawMessage    `json:"frame"`

	// AfterSave has a frame refused if the tab's last save failed. So the tab needn't wait for that save's reply.
	AfterSave bool `json:"afterSave"`

	Paths    [][]target.Step `json:"paths"`
	Path     string          `json:"path"`
	Identity string          `json:"identity"`
	Base     string          `json:"base"`
	Markup   string          `json:"markup"`
	Errors   []string        `json:"errors"`
	Question string          `json:"question"`
	Fresh    bool            `json:"fresh"`
	document.CommentChange
}

func (k *socket) listen(ctx context.Context) error {
	for {
		var message tabMessage
		if gone := wsjson.Read(ctx, k.conn, &message) != nil; gone {
			return nil
		}
		var err error
		switch message.Type {
		case "edit":
			err = k.tab.Edit(message.Splices, message.Intent)
		case "applied":
			if message.Behind {
				err = k.tab.FallBehind()
			}
			err = errors.Join(err, k.tab.Applied(message.Splices, message.Partly))
		case "loads":
			k.followLoads(ctx, message.Loads)
		default:
			result := k.call(message)
			k.send(ctx, object{"type": "reply", "call": message.Call, "result": result, "revision": k.update(ctx)})
		}
		if err != nil {
			return err
		}
	}
}

func (k *socket) call(message tabMessage) any {
	switch message.Type {
	case "wire":
		if message.AfterSave && k.saveFailed {
			return hub.Receipt{Status: http.StatusFailedDependency}
		}
		return k.workspace.Hub.SendFromPage(k.file.Path, k.file.WithLines(message.Frame))
	case "errors":
		k.file.NoteErrors(message.Errors)
		return control.Success("")
	case "pull":
		return outcomeOf("", k.tab.Pull())
	}
	if k.viewer {
		return control.Failed(document.ErrViewer.Error())
	}
	owner := k.file.Document
	switch message.Type {
	case "save":
		outcome := k.save(message.Mode)
		k.saveFailed = !outcome.OK
		return outcome
	case "choose":
		return outcomeOf("", owner.Choose(message.Choice, message.Answer))
	case "places":
		places, _ := owner.Places(message.Choice) // a choice that has been made has none
		return object{"places": places}
	case "warm":
		k.file.ExpectTargets()
		return k.workspace.Warm(k.file, message.Fresh)
	case "comments":
		comments, err := k.tab.ChangeComments(message.CommentChange)
		return struct {
			control.Outcome
			Comments []document.Comment `json:"comments,omitempty"`
		}{outcomeOf("", err), comments}
	case "replay":
		if !k.workspace.IsSame(k.file, message.Identity, message.Path) {
			return control.Outcome{Code: "another-file"}
		}
		return outcomeOf("", k.replay(message))
	case "refuse":
		return outcomeOf("", k.workspace.Refuse(k.file, message.Question))
	case "keep":
		return outcomeOf("The answer is in the page now.", k.file.Insert(message.Markup, message.Paths))
	case "acceptCutOff":
		return outcomeOf("", owner.AcceptCutOff())
	case "undo":
		undone, err := owner.Undo(document.Undoing{ID: message.Request, Direction: message.Only, Preview: message.Preview})
		var files []string
		for _, change := range undone.Files {
			files = append(files, filepath.Base(change.Path))
		}
		return struct {
			control.Outcome
			Changes []passage.Quote `json:"changes,omitempty"`
			Edited  []string        `json:"edited,omitempty"`
			Files   []string        `json:"files,omitempty"`
		}{outcomeOf(undone.Message(message.Preview), err), undone.Changes, undone.Left, files}
	}
	return control.Failed(fmt.Sprintf("unknown message %q; reload the page", message.Type))
}

// replay takes in what the person typed before a reload, while the file was closed, as from a tab that comes back.
func (k *socket) replay(message tabMessage) error {
	// No tab would warn of losing it, so it is saved, as closing the file saved what was typed before.
	if message.Intent == document.Unsaved {
		message.Intent = document.Autosave
	}
	earlier, err := k.file.Document.Join(document.Joining{DOM: []byte(message.Markup), Base: message.Base, Intent: message.Intent, Ahead: true})
	if err != nil {
		return err
	}
	earlier.Leave(true)
	return k.tab.Pull()
}

func (k *socket) save(mode document.SaveMode) control.Outcome {
	saved, err := k.tab.Save(mode)
	answer := outcomeOf("Saved", err)
	answer.Etag = saved.Etag
	switch {
	case errors.Is(err, document.ErrGone):
		answer.Code = "not-found"
	case err == nil && saved.Waits:
		answer.Msg = "Not in the file yet: it is kept, and written when the program has finished"
		answer.MsgType, answer.Code = "warning", "waiting"
	case err == nil && !saved.Written:
		answer.Msg, answer.MsgType = "No changes to save", "skipped"
	}
	return answer
}

func outcomeOf(msg string, err error) control.Outcome {
	if err != nil {
		return control.Failed(err.Error())
	}
	return control.Success(msg)
}
