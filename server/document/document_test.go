package document_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"htmlclay/server/document"
	"htmlclay/server/history"
)

// rig is an owner on a fake clock and disk, with one tab that autosaves.
type rig struct {
	*machine
	t       *testing.T
	process *process
	owner   *document.Document
	page    *page
}

func test(t *testing.T, paragraphs []string, run func(*rig)) {
	synctest.Test(t, func(t *testing.T) {
		r := &rig{t: t, machine: &machine{}}
		r.write(pageOf(paragraphs...), false)
		r.process, r.owner = r.start(false)
		r.page = r.open(document.Autosave)
		defer func() { _ = r.owner.Close(document.Quit) }()
		run(r)
	})
}

var three = []string{"the red door", "a green gate", "one blue wall"}

func (r *rig) must(err error) {
	if r.t.Helper(); err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) open(intent document.Intent) *page {
	state, err := r.owner.Current()
	r.must(err)
	p := newPage(state, intent)
	r.must(p.connect(r.owner))
	r.must(p.catchUp())
	return p
}

func replaced(text, from, to string) string {
	if !strings.Contains(text, from) {
		panic(fmt.Sprintf("no %q in %s", from, text))
	}
	return strings.Replace(text, from, to, 1)
}

func (r *rig) retype(from, to string) {
	r.must(r.page.catchUp())
	r.page.edit(replaced(r.page.dom, from, to))
	r.must(r.page.catchUp())
}

func (r *rig) save(mode document.SaveMode) document.TabSaved {
	saved, err := r.page.tab.Save(mode)
	r.must(err)
	r.must(r.page.catchUp())
	return saved
}

func (r *rig) typeAndSave(from, to string) {
	r.retype(from, to)
	r.save(document.SaveAuto)
}

// rawWrite is a write at a person's pace.
func (r *rig) rawWrite(text string) {
	time.Sleep(time.Second)
	r.write(text, false)
	r.owner.Notice()
	synctest.Wait()
}

func (r *rig) begin(id string) { r.owner.Begin(document.Request{ID: id, Text: id}) }

func (r *rig) request(id, from, to string) {
	r.begin(id)
	r.rawWrite(replaced(r.read(), from, to))
	r.owner.End(id, true)
}

func (r *rig) crash() {
	synctest.Wait()
	r.set(func() { r.process.dead = true })
	_ = r.owner.Close(document.Quit)
	r.page.disconnect()
}

func (r *rig) restart() {
	r.process, r.owner = r.start(true)
	r.must(r.owner.Baseline())
}

func (r *rig) fileIs(paragraphs ...string) {
	if r.t.Helper(); r.read() != pageOf(paragraphs...) {
		r.t.Fatalf("the file is\n%s\nwant\n%s", r.read(), pageOf(paragraphs...))
	}
}

// choicesAre checks the open choices, each as "kind: current/other", and returns their ids.
func (r *rig) choicesAre(want ...string) (ids []string) {
	r.t.Helper()
	var got []string
	for _, c := range r.owner.Info().Choices {
		ids, got = append(ids, c.ID), append(got, string(c.Kind)+":")
		for _, place := range c.Places {
			got[len(got)-1] += " " + place.Current + "/" + place.Other
		}
	}
	if fmt.Sprintf("%q", got) != fmt.Sprintf("%q", want) {
		r.t.Fatalf("the choices are %q, want %q", got, want)
	}
	return ids
}

func (r *rig) says(got any, want string) {
	if r.t.Helper(); !strings.Contains(fmt.Sprint(got), want) {
		r.t.Fatalf("got %q, want %q in it", fmt.Sprint(got), want)
	}
}

func TestAnEditorThatWasOpenForHoursErasesNothing(t *testing.T) {
	for _, restarts := range []bool{false, true} {
		test(t, three, func(r *rig) {
			inVim, typed := r.read(), "the red door"
			for i := range 300 {
				r.typeAndSave(typed+"<", fmt.Sprint(typed, " word", i, "<"))
				typed += fmt.Sprint(" word", i)
			}
			if restarts {
				r.crash()
				r.restart()
			}
			inVim = replaced(inVim, "green", "grey")
			r.rawWrite(inVim)
			r.fileIs(typed, "a grey gate", "one blue wall")
			inVim = replaced(inVim, "blue", "pink")
			r.rawWrite(inVim)
			r.fileIs(typed, "a grey gate", "one pink wall")

			r.must(r.owner.Choose(r.owner.Info().Choices[0].ID, document.Other))
			r.fileIs("the red door", "a grey gate", "one pink wall")
			r.choicesAre()
		})
	}
}

func TestMergingBackSavesNoUnsavedTyping(t *testing.T) {
	test(t, three, func(r *rig) {
		r.page.intent = document.Unsaved
		inVim := r.read()
		r.retype("door", "door saved")
		r.save(document.SaveNow)
		r.retype("wall", "wall unsaved")
		r.rawWrite(replaced(inVim, "green", "grey"))
		r.fileIs("the red door saved", "a grey gate", "one blue wall")
		r.must(r.page.catchUp())
		r.says(r.page.dom, "wall unsaved")
	})
}

func TestGitStandsAndTypingIsOfferedBack(t *testing.T) {
	test(t, three, func(r *rig) {
		branch := replaced(r.read(), "green", "grey")
		r.typeAndSave("door", "door saved")
		r.retype("saved", "saved and typed")
		r.write(branch, true)
		r.save(document.SaveAuto)
		r.fileIs("the red door", "a grey gate", "one blue wall")
		r.must(r.owner.Choose(r.choicesAre("dropped: /saved and typed")[0], document.Other))
		r.fileIs("the red door saved and typed", "a grey gate", "one blue wall")
	})
}

func TestTypingOnThroughACheckoutComesBackWhole(t *testing.T) {
	test(t, []string{"At noon."}, func(r *rig) {
		committed := r.read()
		r.typeAndSave("noon.", "noon. One two thr")
		r.write(committed, true)
		r.save(document.SaveAuto)
		for _, key := range "ee and two more" {
			r.retype("</p>", string(key)+"</p>")
		}
		r.must(r.owner.Choose(r.owner.Info().Choices[0].ID, document.Other))
		r.fileIs("At noon. One two three and two more")
	})
}

func TestAnOfferEndsWhenItsWordsComeBack(t *testing.T) {
	test(t, three, func(r *rig) {
		committed := r.read()
		r.typeAndSave("door", "door saved")
		stashed := r.read()
		r.rawWrite(committed)
		r.choicesAre("dropped: /saved")
		r.rawWrite(stashed)
		r.choicesAre()
	})
}

func TestAChoiceTakesThePassageAsItHasGrown(t *testing.T) {
	test(t, []string{"We meet on Monday at noon.", "Bring cake."}, func(r *rig) {
		r.begin("ask")
		r.retype("Monday", "Fri")
		r.rawWrite(replaced(r.read(), "Monday", "the third of March"))
		typed := "Fri"
		for _, key := range "day or so" {
			r.retype("on "+typed, "on "+typed+string(key))
			typed += string(key)
		}
		r.retype("cake", "cake and tea")
		r.retype("noon", "midnight")
		r.must(r.owner.Choose(r.choicesAre("conflict: Friday or so/the third of March")[0], document.Other))
		r.fileIs("We meet on the third of March at midnight.", "Bring cake and tea.")
	})
}

func TestEachConflictHasItsChoiceAndOutlivesMovesAndRestarts(t *testing.T) {
	test(t, three, func(r *rig) {
		r.begin("ask")
		r.retype("red", "crimson")
		r.typeAndSave("blue", "azure")
		r.rawWrite(replaced(r.read(), "red", "yellow"))
		r.rawWrite(replaced(r.read(), "blue", "white"))
		r.owner.End("ask", true)
		r.rawWrite(pageOf("a green gate", "one azure wall", "the crimson door"))
		r.crash()
		r.restart()
		ids := r.choicesAre("conflict: crimson/yellow", "conflict: azure/white")
		r.must(r.owner.Choose(ids[0], document.Other))
		r.must(r.owner.Choose(ids[1], document.Current))
		r.fileIs("a green gate", "one azure wall", "the yellow door")
		r.says(r.owner.Choose(ids[1], document.Other), "has been made already")
	})
}

func TestUndoingARequestEndsItsConflicts(t *testing.T) {
	test(t, three, func(r *rig) {
		r.begin("ask")
		r.typeAndSave("red", "crimson")
		r.rawWrite(replaced(r.read(), "red", "yellow"))
		r.owner.End("ask", true)
		undone, err := r.owner.Undo(document.Undoing{})
		r.must(err)
		r.says(undone.Message(false), "Took back “ask”.")
		r.choicesAre()
		r.fileIs("the crimson door", "a green gate", "one blue wall")
	})
}

func TestAnEditorsSavesDuringARequestSurviveItsStaleCopy(t *testing.T) {
	test(t, append(three, "two tall trees", "no old well"), func(r *rig) {
		r.begin("ask")
		read := r.read()
		for _, word := range []string{"door", "gate", "wall", "trees"} {
			r.rawWrite(replaced(r.read(), word, word+" edited"))
		}
		r.rawWrite(replaced(read, "old", "new"))
		r.owner.End("ask", true)
		r.fileIs("the red door edited", "a green gate edited", "one blue wall edited", "two tall trees edited", "no new well")

		preview, err := r.owner.Undo(document.Undoing{Preview: true})
		r.must(err)
		r.says(preview.Message(true), "It would remove “edited”, “edited”, “edited”, “edited” and more. It would put back “old”.")
		r.says(r.read(), "no new well")
	})
}

func TestUndoSaysWhatItCouldNotTakeBack(t *testing.T) {
	test(t, three, func(r *rig) {
		r.request("one", "red", "yellow")
		r.typeAndSave("yellow", "golden")
		versions := len(r.entries())
		_, err := r.owner.Undo(document.Undoing{})
		r.says(err, "nothing of “one” could be taken back: “golden” has been edited since")
		synctest.Wait()
		r.says(len(r.entries()) <= versions+1 && !r.owner.Info().Actions[0].Undone, "true")

		r.request("two", "green gate</p>\n<p>one blue", "grey gate</p>\n<p>one pink")
		r.typeAndSave("pink", "rose")
		undone, err := r.owner.Undo(document.Undoing{Direction: document.Backward})
		r.must(err)
		r.says(undone.Message(false), "Took back “two” only in part: “rose” has been edited since. It removed “grey”. It put back “green”.")
		r.crash()
		r.restart()
		r.says(r.owner.Info().Actions, "{two “two” true true}")
		_, err = r.owner.Undo(document.Undoing{ID: "two", Direction: document.Backward})
		r.says(err, "has been undone already")
		r.fileIs("the golden door", "a green gate", "one rose wall")
	})
}

func TestARestoreCanBeUndone(t *testing.T) {
	test(t, three, func(r *rig) {
		r.request("ask", "red", "yellow")
		r.retype("gate", "gate typed")
		_, err := r.owner.Restore(1)
		r.must(err)
		r.fileIs(three...)
		_, err = r.owner.Undo(document.Undoing{ID: "ask"})
		r.says(err, "nothing of “ask” is left")
		undone, err := r.owner.Undo(document.Undoing{})
		r.must(err)
		r.says(undone.Message(false), "Took back the restore of version 1.")
		r.fileIs("the yellow door", "a green gate typed", "one blue wall")
	})
}

func TestAFailedProgramLeavesNoHalfFile(t *testing.T) {
	for name, ending := range map[string]func(*rig){
		"it fails":           func(r *rig) { r.owner.End("ask", false) },
		"the file is closed": func(r *rig) { r.must(r.owner.Close(document.Closed)) },
		"the app restarts":   func(r *rig) { r.crash(); r.restart(); r.owner.End("ask", false) },
		"another runs on":    func(r *rig) { r.begin("other"); r.owner.End("ask", false); time.Sleep(4 * time.Second) },
	} {
		t.Run(name, func(t *testing.T) {
			test(t, three, func(r *rig) {
				r.begin("ask")
				r.typeAndSave("door", "door typed")
				r.rawWrite(r.read()[:90])
				time.Sleep(time.Minute)
				ending(r)
				synctest.Wait()
				r.fileIs("the red door typed", "a green gate", "one blue wall")
			})
		})
	}
}

func TestAPageWithoutClosingTagsIsNotLeftHalfEither(t *testing.T) {
	test(t, three, func(r *rig) {
		const open = "<!DOCTYPE html><p>the red door</p><p>a green gate</p><p>one blue wall</p>"
		r.rawWrite(open)
		time.Sleep(time.Minute)
		r.must(r.owner.AcceptCutOff())
		r.begin("ask")
		r.rawWrite("<!DOCTYPE html><p>the pink door</p>")
		r.owner.End("ask", false)
		r.says(r.read(), open)
	})
}

func TestReadsLeaveACutOffFileAlone(t *testing.T) {
	test(t, three, func(r *rig) {
		r.page.tab.Leave(false)
		half := r.read()[:90]
		r.rawWrite(half)
		time.Sleep(time.Minute)
		state, err := r.owner.Current()
		r.must(err)
		r.says(string(state.Text), "one blue wall")
		r.says(r.owner.Info().Problem, "cut off")
		r.says(r.read() == half, "true")
	})
}

func TestTypingDuringARequestIsNotSavedYetAndIsBackAtOnceAfterACrash(t *testing.T) {
	test(t, three, func(r *rig) {
		r.begin("ask")
		read := r.read()
		r.retype("door", "door typed")
		r.says(r.save(document.SaveAuto).Waits && r.page.last.Intent == document.Autosave, "true")
		r.fileIs(three...)
		r.crash()
		r.restart()
		r.fileIs("the red door typed", "a green gate", "one blue wall")
		r.rawWrite(replaced(read, "green", "grey"))
		r.owner.End("ask", true)
		r.fileIs("the red door typed", "a grey gate", "one blue wall")
	})
}

func anyFile(document.State) error { return nil }

func TestALostBaseOverwritesNothing(t *testing.T) {
	for name, save := range map[string]func(r *rig, text string){
		"a save over HTTP": func(r *rig, text string) {
			_, err := r.owner.Save(document.Save{Text: []byte(text), Tab: "old", Base: r.page.joining.Base, Check: anyFile})
			r.says(errors.Is(err, document.ErrUnknownBase), "true")
		},
		"a tab that comes back": func(r *rig, text string) {
			r.page.dom, r.page.mirror, r.page.joining.Intent, r.page.joining.Ahead = text, text, document.Autosave, true
			r.must(r.page.connect(r.owner))
			r.save(document.SaveNow)
		},
	} {
		t.Run(name, func(t *testing.T) {
			test(t, three, func(r *rig) {
				r.rawWrite(replaced(r.read(), "green", "grey"))
				r.crash()
				r.set(func() { r.versions, r.note = nil, nil })
				r.restart()
				save(r, replaced(r.page.dom, "wall", "wall typed"))
				r.fileIs("the red door", "a grey gate", "one blue wall")
				r.must(r.owner.Choose(r.choicesAre("unmerged: grey/green", "unmerged: /typed")[1], document.Other))
				r.fileIs("the red door", "a grey gate", "one blue wall typed")
			})
		})
	}
}

func TestAFailedRestoreChangesNothing(t *testing.T) {
	test(t, three, func(r *rig) {
		r.typeAndSave("red", "pink")
		r.set(func() { r.readOnly = true })
		r.retype("gate", "gate typed")
		_, err := r.page.tab.Save(document.SaveAuto)
		r.says(err, "read-only")
		_, err = r.owner.Restore(1)
		r.says(err, "read-only")
		r.crash()
		r.set(func() { r.readOnly = false })
		r.restart()
		r.fileIs("the pink door", "a green gate typed", "one blue wall")
	})
}

func TestADamagedVersionIsRecordedAgainBeforeItIsOverwritten(t *testing.T) {
	test(t, three, func(r *rig) {
		synctest.Wait()
		r.set(func() { r.damaged = map[int]bool{1: true} })
		_, err := r.owner.Restore(1)
		r.says(errors.Is(err, history.ErrDamaged), "true")
		r.typeAndSave("red", "pink")
		r.says(string(r.entries()[1].Content), "the red door")
	})
}

func TestHistoryThatCannotBeWrittenTakesBoundedMemory(t *testing.T) {
	test(t, three, func(r *rig) {
		r.set(func() { r.full = true })
		for i := range 1200 {
			r.rawWrite(pageOf(fmt.Sprint("write ", i)))
		}
		r.says(r.owner.Queued() <= 1000, "true")
		r.set(func() { r.full = false })
		r.typeAndSave("1199", "1199 typed")
		r.fileIs("write 1199 typed")
	})
}

func TestAPanicCostsOneOperation(t *testing.T) {
	test(t, three, func(r *rig) {
		r.retype("door", "door typed")
		r.process.beforeReplace = func() { panic("a fault") }
		_, err := r.page.tab.Save(document.SaveAuto)
		r.says(err, "a fault")
		r.says(errors.Is(r.page.fetch(), document.ErrReset), "true")
		r.page.disconnect()
		r.must(r.page.connect(r.owner))
		r.fileIs("the red door typed", "a green gate", "one blue wall")
	})
}

func TestInfoDoesNotWaitForABusyOwner(t *testing.T) {
	test(t, three, func(r *rig) {
		tabs := -1
		r.process.beforeReplace = func() { tabs = r.owner.Info().Tabs }
		leave := r.owner.Register()
		r.typeAndSave("red", "pink")
		leave()
		r.says(fmt.Sprint(tabs, r.owner.Info().Tabs), "2 1")
	})
}

func TestWhatTheReleasedVersionLeftOpenIsTakenUp(t *testing.T) {
	test(t, three, func(r *rig) {
		r.crash()
		file, held := r.entries()[0], []byte(pageOf("the red door typed", "a green gate", "one blue wall"))
		draft := history.Version{Number: 2, Who: "draft", Hidden: true, Base: file.Etag, Etag: history.Etag(held)}
		r.set(func() {
			r.versions = append(r.versions, history.Entry{Version: draft, Content: held})
			r.note = fmt.Appendf(nil, `[{"id":"ask","text":"go","command":"sh","started":%q,"seen":[%q]}]`, time.Now().Add(time.Second).Format(time.RFC3339), file.Etag)
		})
		time.Sleep(time.Minute)
		r.restart()
		open, err := r.owner.OpenRequests()
		r.must(err)
		r.says(open, "ask go sh")
		r.rawWrite(replaced(string(file.Content), "green", "grey"))
		r.owner.End("ask", true)
		r.fileIs("the red door typed", "a grey gate", "one blue wall")
	})
}

func TestUnsavedTypingAndItsConflictOutliveARestart(t *testing.T) {
	for _, comesBack := range []bool{true, false} {
		test(t, three, func(r *rig) {
			r.page.intent = document.Unsaved
			r.retype("red", "c")
			r.retype("wall", "wall typed")
			r.rawWrite(replaced(r.read(), "red", "yellow"))
			r.retype("the c", "the crimson")
			r.page.tab.Leave(comesBack)
			r.must(r.owner.Close(document.Quit))
			r.page.disconnect()
			r.restart()
			r.must(r.page.connect(r.owner))
			r.save(document.SaveNow)
			r.fileIs("the crimson door", "a green gate", "one blue wall typed")
			if comesBack {
				r.choicesAre("conflict: crimson/yellow")
			}
		})
	}
}
