package document_test

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"htmlclay/server/document"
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

func TestUndoOfASortSaysThatTextMoved(t *testing.T) {
	test(t, []string{"Dune owes 40", "Cyan owes 75", "Borg owes 12", "Acme owes 9"}, func(r *rig) {
		r.begin("sort")
		r.rawWrite(pageOf("Acme owes 9", "Borg owes 12", "Cyan owes 75", "Dune owes 40", "Sorted by name"))
		r.owner.End("sort", true)
		undone, err := r.owner.Undo(document.Undoing{})
		r.must(err)
		if message := undone.Message(false); !strings.Contains(message, "Sorted by name”. It moved text back") || strings.Contains(message, "It put back") {
			t.Error(message)
		}
	})
}

func TestAKeyInFlightJoinsTheOfferedTyping(t *testing.T) {
	for _, inFlight := range []string{"y", "yle", "yle the"} {
		test(t, []string{"At noon."}, func(r *rig) {
			r.typeAndSave("noon.", "noon. It is possible to ")
			older := r.read()
			r.typeAndSave("to ", "to really st")
			r.page.edit(replaced(r.page.dom, "</p>", inFlight+"</p>"))
			r.rawWrite(older)
			for _, key := range "yle the page"[len(inFlight):] {
				r.retype("</p>", string(key)+"</p>")
			}
			r.save(document.SaveAuto)
			for _, c := range r.owner.Info().Choices {
				if c.Kind == document.Dropped {
					r.must(r.owner.Choose(c.ID, document.Other))
				}
			}
			r.fileIs("At noon. It is possible to really style the page")
		})
	}
}

func TestNewMarkupAroundTypingIsNoStaleWrite(t *testing.T) {
	for _, c := range []struct{ from, typed, old, rewritten string }{
		{"sigma", "sigma tau", "<p>rho sigma tau</p>", "<h2>rho sigma tau</h2>"},
		{"sigma", "sigma tau", "tau", "<b>tau</b>"},
		{"sigma</p>", "sigma</p>\n<p><br></p>", "<br>", `<img src="a.png">`},
		{"sigma</p>", "sigma</p>\n<p><br></p>", "<br>", "An answer."},
	} {
		for _, isRequest := range []bool{false, true} {
			test(t, []string{"alpha beta", "rho sigma", "chi psi"}, func(r *rig) {
				r.typeAndSave(c.from, c.typed)
				written := replaced(r.read(), c.old, c.rewritten)
				if isRequest {
					r.request("one", c.old, c.rewritten)
				} else {
					r.rawWrite(written)
				}
				if choices := r.owner.Info().Choices; len(choices) > 0 || r.read() != written {
					t.Errorf("%s gave %v and %s", c.rewritten, choices, short(r.read()))
				}
			})
		}
	}
}

func (r *rig) answer(answer document.Answer) {
	r.t.Helper()
	choices := r.owner.Info().Choices
	if len(choices) != 1 {
		r.t.Fatalf("the choices are %v, want one", choices)
	}
	r.must(r.owner.Choose(choices[0].ID, answer))
}

func TestAnAnswerSparesTypingElsewhereWithTheSameWords(t *testing.T) {
	const sentence = "I like the badger today."
	for answer, first := range map[document.Answer]string{
		document.Both: "At noon. I like the badger. Buy a hammer.", document.Other: "At noon. I like the badger.",
	} {
		for typed := 1; typed < len(sentence); typed++ {
			test(t, []string{"At noon.", "Bring pens.", "Lunch is late."}, func(r *rig) {
				inVim := r.read()
				r.typeAndSave("noon.", "noon. I like the badger.")
				r.retype("late.", "late. "+sentence[:typed])
				r.rawWrite(replaced(inVim, "noon.", "noon. Buy a hammer."))
				for _, key := range sentence[typed:] {
					r.retype("</p>\n</main>", string(key)+"</p>\n</main>")
				}
				r.answer(answer)
				r.fileIs(first, "Bring pens.", "Lunch is late. "+sentence)
			})
		}
	}
}

func TestTheFileAsWrittenIsWholeWhileTypingGoesOn(t *testing.T) {
	test(t, []string{"At noon.", "Bring pens."}, func(r *rig) {
		written := replaced(r.read(), "noon.", "noon. Buy the hammer again.")
		r.typeAndSave("noon.</p>", "noon.</p>\n<p>Buy the falcon in the garden.</p>")
		r.retype("garden.", "garden. I li")
		r.rawWrite(written)
		for _, key := range "ke the hammer." {
			r.retype("</p>\n<p>Bring", string(key)+"</p>\n<p>Bring")
		}
		r.answer(document.Other)
		r.fileIs("At noon. Buy the hammer again.", "Bring pens.")
	})
}

func TestAStaleSaveDuringARequestOffersEarlierTypingBack(t *testing.T) {
	for _, inVim := range [][]string{{"At noon."}, {"At noon.", "Call the bank about the loan."}} {
		test(t, []string{"At noon."}, func(r *rig) {
			r.typeAndSave("noon.</p>", "noon.</p>\n<p>Today I walked to the market.</p>")
			r.begin("slow")
			r.rawWrite(pageOf(inVim...))
			r.owner.End("slow", true)
			r.answer(document.Other)
			r.says(r.read(), "<p>Today I walked to the market.</p>")
		})
	}
}

func TestAnAgentThatRewordsTypingRaisesNoChoice(t *testing.T) {
	for _, reworded := range []string{"This morning I walked to the market.", "Today, I strolled over to the market."} {
		test(t, []string{"At noon."}, func(r *rig) {
			r.typeAndSave("noon.</p>", "noon.</p>\n<p>Today I walked to the market.</p>")
			r.request("polish", "Today I walked to the market.", reworded)
			r.choicesAre()
		})
	}
}

func TestAnEditorMaySaveItsOldCopyTwice(t *testing.T) {
	test(t, three, func(r *rig) {
		inVim := replaced(r.read(), "green", "grey")
		r.typeAndSave("door", "door. Knock twice")
		r.rawWrite(inVim)
		r.rawWrite(inVim)
		r.fileIs("the red door. Knock twice", "a grey gate", "one blue wall")
		r.choicesAre("kept: . Knock twice/")
	})
}

func TestAStaleSaveToAClosedFileOffersTypingBack(t *testing.T) {
	test(t, three, func(r *rig) {
		inVim := replaced(r.read(), "green", "grey")
		r.typeAndSave("door", "door. Knock twice")
		r.must(r.owner.Close(document.Closed))
		r.write(inVim, false)
		r.process, r.owner = r.start(false)
		r.must(r.owner.Baseline())
		r.fileIs("the red door", "a grey gate", "one blue wall")
		r.answer(document.Other)
		r.fileIs("the red door. Knock twice", "a grey gate", "one blue wall")
	})
}

func TestUndoOfAnEditedParagraphFails(t *testing.T) {
	test(t, []string{"At noon."}, func(r *rig) {
		r.request("birds", "</main>", "<p>The birds sing at dawn.</p>\n</main>")
		r.typeAndSave("birds", "frogs")
		_, err := r.owner.Undo(document.Undoing{})
		r.says(err, "nothing of “birds” could be taken back")
		r.fileIs("At noon.", "The frogs sing at dawn.")
	})
}

func TestUndoSaysThatItSavesUnsavedTyping(t *testing.T) {
	test(t, three, func(r *rig) {
		r.request("paint", "green", "grey")
		r.page.intent = document.Unsaved
		r.retype("wall", "wall typed")
		undone, err := r.owner.Undo(document.Undoing{})
		r.must(err)
		r.says(undone.Message(false), "It also saved your unsaved typing.")
		r.fileIs("the red door", "a green gate", "one blue wall typed")
	})
}

func TestANewLineTakesNoLetterIntoAnOffer(t *testing.T) {
	test(t, []string{"At noon.", "Lunch is late."}, func(r *rig) {
		first := r.read()
		r.typeAndSave("noon.</p>", "noon.</p>\n<p>We walk down t</p>")
		r.rawWrite(first)
		r.retype("noon.</p>", "noon.</p>\n<p><br></p>")
		r.retype("<br>", "o")
		for _, key := range " the river" {
			r.retype("</p>\n<p>Lunch", string(key)+"</p>\n<p>Lunch")
		}
		r.answer(document.Other)
		r.says(r.read(), "<p>We walk down t</p>")
		r.says(r.read(), "<p>o the river</p>")
	})
}

func TestUndoOfASentenceBesideTypingKeepsTheTyping(t *testing.T) {
	const sentence = " I walked to the river, and the birds wrote nothing."
	for typed := range len(sentence) {
		test(t, []string{"At noon.", "Lunch is late."}, func(r *rig) {
			r.begin("go")
			for i, key := range sentence {
				if i == typed {
					r.rawWrite(replaced(r.read(), "noon.", "noon. The agent wrote this."))
					r.owner.End("go", true)
					r.must(r.page.catchUp())
				}
				if before := "noon." + sentence[:i]; strings.Contains(r.page.dom, before) {
					r.retype(before, before+string(key))
				} else {
					r.retype("</p>\n<p>Lunch", string(key)+"</p>\n<p>Lunch")
				}
			}
			r.save(document.SaveAuto)
			was := short(r.read())
			if _, err := r.owner.Undo(document.Undoing{}); err != nil || strings.Join(strings.Fields(short(r.read())), " ") != "[At noon."+sentence+"][Lunch is late.]" {
				t.Errorf("after %d keys, %s became %s: %v", typed, was, short(r.read()), err)
			}
		})
	}
}
