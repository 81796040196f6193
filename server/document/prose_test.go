package document_test

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// These need real sentences, which have words in common.

func TestSwitchingBranchesOffersWholeSentences(t *testing.T) {
	test(t, []string{"Bring a cake."}, func(r *rig) {
		checkOut := func(text string) {
			time.Sleep(time.Second)
			r.write(text, true)
			r.owner.Notice()
			synctest.Wait()
		}
		first := r.read()
		r.typeAndSave("cake.", "cake. Tea will do.")
		branch := r.read()
		checkOut(first)
		r.typeAndSave("cake.", "cake. Coffee is better.")
		checkOut(branch)
		r.choicesAre("dropped: /Coffee is better.")
	})
}

func TestAStaleEditorMayDeleteASentenceWithCommonWords(t *testing.T) {
	test(t, []string{"We leave at six.", "Pack lightly. Lock the door."}, func(r *rig) {
		inVim := r.read()
		r.typeAndSave("six.", "six. Ann has the tickets.")
		r.rawWrite(replaced(inVim, " Lock the door.", ""))
		r.fileIs("We leave at six. Ann has the tickets.", "Pack lightly.")
		r.choicesAre("kept: Ann has the tickets./")
	})
}

func TestAFormatterThatReadTooEarlyTakesNoTyping(t *testing.T) {
	test(t, []string{"We leave at six.", "Pack lightly."}, func(r *rig) {
		formatted := strings.NewReplacer("<p>", "<p>\n  ", "</p>", "\n</p>").Replace
		early := r.read()
		r.typeAndSave("six.", "six. Ann has")
		time.Sleep(time.Second)
		r.retype("Ann has", "Ann has tickets.")
		r.write(formatted(early), false)
		r.owner.Notice()
		synctest.Wait()
		r.must(r.page.catchUp())
		r.says(strings.Fields(r.page.dom), "six. Ann has tickets. </p> <p> Pack")
		r.choicesAre("kept: Ann has/")
	})
}
