package document_test

import (
	"flag"
	"fmt"
	"log/slog"
	"maps"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"htmlclay/server/compat"
	"htmlclay/server/document"
	"htmlclay/server/history"
	"htmlclay/server/merge"
	"htmlclay/server/site"
)

var (
	simulatedSteps = flag.Int("steps", 6000, "how many steps to simulate")
	firstSeed      = flag.Uint64("seed", 1, "the seed of the first run")
	traced         = flag.Bool("trace-steps", false, "print the page after every step")
)

const stepsPerRun = 100

// From this seed on, the page has no autosave.
const firstWithoutAutosave = 10_000_000

// These runs reach rare cases: a returning tab brings an edit that was taken back, words are typed or moved where
// they are on offer, a stale write follows a crash, a restore brings back what a page was served.
var rareSeeds = []uint64{
	100406, 105038, 105520, 107371, 108399, 109567, 109855, 200239, 401691, 405019, 406482, 602291, 602802,
	605102, 609065, 609441, 700512, 701104, 712248, 712851, 714275, 716658, 717446, 730078, 730800, 736249, 742100, 746189,
	604749, 605098, 753732, 761337, 763403, 763659, 793704, 794144, 794115, 794483, 797114, 813546, 823255, 823379, 826349, 826780,
	837047, 838357, 838839, 846000, 861348, 872082, 904803, 933355, 941382, 944748, 10003387, 10007816,
}

// TestSimulation mixes all that can happen to a document, on a fake clock and disk. After each run,
// every word that was written and that nobody removed is in the file once, or is on offer. After each
// step, no word is lost, and neither the page nor any open choice says one twice.
func TestSimulation(t *testing.T) {
	defer slog.SetDefault(slog.Default())
	slog.SetDefault(slog.New(slog.DiscardHandler))
	// With one thread, history is written at the same points in each run of a seed.
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	totals := map[string]int{}
	simulate := func(seed uint64, totals map[string]int) {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) { newSimulation(t, seed, totals).run() })
		})
	}
	for run := range uint64(*simulatedSteps / stepsPerRun) {
		simulate(*firstSeed+run, totals)
	}
	t.Log(totals)
	if !*traced {
		for _, seed := range rareSeeds {
			simulate(seed, map[string]int{})
		}
		for run := range uint64(10) {
			simulate(firstWithoutAutosave+run, map[string]int{})
		}
	}
}

type simulation struct {
	ledger
	t      *testing.T
	totals map[string]int
	intent document.Intent

	machine *machine
	process *process
	owner   *document.Document // nil while the app is down
	clients *compat.Clients

	pages    []*page
	typed    map[*page][]string
	clayJS   *poster
	editors  [2]writer
	programs []*program
	// unheard has the request, if any, that the app began as it died.
	unheard []*program
	commits []string
	// undoable holds, for each request that has ended, the words that had been written by then.
	undoable map[string]map[string]bool
	// excused are the words that may be lost in one of the ways that docs/together.md lists, and why.
	excused map[string]string
	// byEditor are the words of raw writes with no request open.
	byEditor map[string]bool
	// editorsInRequest are those that an editor wrote during a request.
	editorsInRequest map[string]bool
	// inBothRows are the words that two rows share which the person chose to keep both of.
	inBothRows map[string]bool
	// beforeCut is the last whole text that a raw write replaced.
	beforeCut string
}

// writer is somebody with a copy of the file.
type writer struct{ copy string }

type program struct {
	writer
	id string
	// saw is the file when its request began. rest is set while it has written only a part.
	saw, rest string
	// exited is set once it has stopped, although the app may not have heard.
	exited bool
}

type poster struct {
	ticket     site.Ticket
	text, etag string
}

func newSimulation(t *testing.T, seed uint64, totals map[string]int) *simulation {
	s := &simulation{
		t: t, totals: totals, machine: &machine{}, typed: map[*page][]string{}, inBothRows: map[string]bool{},
		undoable: map[string]map[string]bool{}, excused: map[string]string{}, byEditor: map[string]bool{}, editorsInRequest: map[string]bool{},
		ledger: ledger{random: rand.New(rand.NewPCG(seed, 0)), written: map[string]bool{}, removed: map[string]bool{}},
	}
	if s.intent = document.Autosave; seed >= firstWithoutAutosave {
		s.intent = document.Unsaved
	}
	var paragraphs []string
	for range 8 {
		paragraphs = append(paragraphs, s.newParagraph())
	}
	first := pageOf(paragraphs...)
	s.commit("", first)
	s.machine.write(first, false)
	s.commits, s.editors = []string{first}, [2]writer{{first}, {first}}
	s.start()
	s.openPage()
	return s
}

func (s *simulation) run() {
	type event struct {
		name   string
		weight int
		happen func()
	}
	events := []event{
		{"type", 24, s.typeInPage},
		{"deliver", 30, s.deliver},
		{"save", 14, s.savePage},
		{"open a tab", 2, s.openPage},
		{"close a tab", 1, s.closePage},
		{"drop a socket", 1, s.dropSocket},
		{"ClayJS save", 4, s.post},
		{"editor reads", 4, s.editorReads},
		{"editor writes", 5, s.editorWrites},
		{"begin a request", 3, s.begin},
		{"program", 12, s.programWorks},
		{"git commit", 1, s.gitCommit},
		{"git checkout", 1, s.gitCheckout},
		{"restore", 1, s.restore},
		{"undo", 2, s.undo},
		{"choose", 3, s.choose},
		{"crash", 2, s.crash},
		{"quit", 1, s.quit},
		{"start", 20, s.start},
		{"wait", 3, s.wait},
	}
	var weighted []event
	for _, e := range events {
		weighted = append(weighted, slices.Repeat([]event{e}, e.weight)...)
	}
	for step := 0; step < stepsPerRun; {
		e := pick(s, weighted)
		if e.name == "start" && s.owner != nil {
			continue
		}
		step++
		s.totals["steps"]++
		e.happen()
		time.Sleep(time.Duration(1+s.random.IntN(400)) * time.Millisecond)
		s.quiet()
		if s.trace(e.name); !s.holdsMidway() {
			s.quit()
			return
		}
	}
	s.finish()
}

func pick[T any](s *simulation, from []T) T { return from[s.random.IntN(len(from))] }

func (s *simulation) chance(percent int) bool { return s.random.IntN(100) < percent }

func (s *simulation) trace(what string) {
	if !*traced {
		return
	}
	fmt.Printf("== %s (%d requests)\n  file  %s\n", what, len(s.programs), short(s.machine.read()))
	if s.owner != nil {
		draft, _ := s.owner.Peek()
		fmt.Printf("  draft %s\n  offer %s\n", short(draft), short(s.offered()))
	}
}

// quiet lets the owner's goroutines finish, and notices if the app has died.
func (s *simulation) quiet() {
	synctest.Wait()
	if s.owner != nil && s.process.isDead() {
		s.totals["crashes"]++
		s.stopped()
	}
}

func (s *simulation) stopped() {
	s.process.set(func() { s.process.dead = true })
	_ = s.owner.Close(document.Quit)
	s.owner = nil
	for _, p := range s.pages {
		p.disconnect()
	}
}

// worked reports whether a call succeeded and the app lived to say so.
func (s *simulation) worked(err error) bool {
	s.quiet()
	return err == nil && s.owner != nil
}

func (s *simulation) must(err error) {
	if s.t.Helper(); err != nil && !s.process.isDead() {
		s.t.Fatal(err)
	}
}

func (s *simulation) start() {
	if s.owner != nil {
		return
	}
	s.process, s.owner = s.machine.start(true)
	s.clients, s.unheard = compat.New("a.html", s.owner), nil
	open, err := s.owner.OpenRequests()
	s.must(err)
	for _, r := range open {
		// The hub ends a request whose program never got it.
		if !slices.ContainsFunc(s.programs, func(p *program) bool { return p.id == r.ID }) {
			s.owner.End(r.ID, false)
		}
	}
}

func (s *simulation) crash() {
	if s.owner == nil {
		return
	}
	// It dies now, or right after one of its next writes to the file or to history.
	writes := s.random.IntN(4)
	s.process.set(func() { s.process.dead, s.process.dieAfter = writes == 0, writes })
}

func (s *simulation) quit() {
	if s.owner != nil {
		_ = s.owner.Close(document.Quit)
		s.stopped()
	}
}

func (s *simulation) wait() { time.Sleep(time.Duration(s.random.IntN(20)) * time.Second) }

func (s *simulation) openPage() {
	if s.owner == nil || len(s.pages) == 3 {
		return
	}
	if state, err := s.owner.Current(); s.worked(err) {
		p := newPage(state, s.intent)
		p.appIsDead, s.pages = func() bool { return s.process.isDead() }, append(s.pages, p)
		s.must(p.connect(s.owner))
	}
}

// connected returns some page that is connected, or nil.
func (s *simulation) connected() *page {
	if len(s.pages) == 0 || s.owner == nil {
		return nil
	}
	p := pick(s, s.pages)
	if p.tab == nil {
		s.must(p.connect(s.owner))
	}
	return p
}

func (s *simulation) typeInPage() {
	if len(s.pages) == 0 {
		return
	}
	p := pick(s, s.pages)
	next := s.edited(p.dom)
	s.typed[p] = append(s.typed[p], wordsOnlyIn(next, p.dom)...)
	s.commit(p.dom, next)
	p.edit(next)
	if p.tab != nil && s.chance(70) {
		s.must(p.catchUp())
	}
}

func (s *simulation) deliver() {
	switch p, roll := s.connected(), s.random.IntN(6); {
	case p == nil:
	case roll < 3:
		s.must(p.catchUp())
	case roll == 3:
		s.must(p.send())
	case roll == 4:
		s.must(p.fetch())
	default:
		p.receive()
	}
}

func (s *simulation) saveAs(p *page, mode document.SaveMode) bool {
	for len(p.outbox) > 0 {
		s.must(p.send())
	}
	if s.chance(5) {
		s.process.beforeReplace = func() { s.rawWrite(&s.editors[0], s.edited(s.editors[0].copy)) }
	}
	_, err := p.tab.Save(mode)
	s.process.beforeReplace = nil
	return s.worked(err)
}

func (s *simulation) savePage() {
	if p := s.connected(); p != nil {
		s.saveAs(p, pick(s, []document.SaveMode{document.SaveAuto, document.SaveAuto, document.SaveNow}))
	}
}

// closePage closes a tab as a person would, once it has been told that its words are safe.
func (s *simulation) closePage() {
	if p := s.connected(); p != nil && s.saveAs(p, document.SaveAuto) {
		p.tab.Leave(false)
		s.pages = slices.DeleteFunc(s.pages, func(other *page) bool { return other == p })
		delete(s.typed, p)
	}
}

func (s *simulation) dropSocket() {
	if p := s.connected(); p != nil {
		p.tab.Leave(false)
		p.disconnect()
	}
}

func (s *simulation) post() {
	if s.owner == nil {
		return
	}
	if s.clayJS == nil || s.chance(20) {
		state, err := s.owner.Current()
		if !s.worked(err) {
			return
		}
		s.clayJS = &poster{site.Ticket{Tab: s.newWord(), Served: state.Etag}, string(state.Text), ""}
		if s.chance(50) {
			s.clayJS.etag = state.Etag
		}
	}
	c := s.clayJS
	post := compat.Post{Body: []byte(s.edited(c.text)), Ticket: c.ticket}
	if c.etag != "" {
		post.IfMatch = []string{c.etag}
	}
	answer, err := s.clients.Save(post)
	if !s.worked(err) || answer.Stale {
		// The person is told, and reloads. The save may have landed all the same.
		s.remove(wordsOnlyIn(c.text, string(post.Body)))
		s.clayJS = nil
		return
	}
	s.commit(c.text, string(post.Body))
	if c.text = string(post.Body); c.etag != "" {
		c.etag = answer.Etag
	}
}

func isWhole(text string) bool { return strings.HasSuffix(strings.TrimSpace(text), "</html>") }

func (s *simulation) reads(w *writer) {
	if text := s.machine.read(); isWhole(text) {
		w.copy = text
	}
}

func (s *simulation) editorReads() { s.reads(&s.editors[s.random.IntN(2)]) }

func (s *simulation) editorWrites() {
	editor := &s.editors[s.random.IntN(2)]
	s.rawWrite(editor, s.edited(editor.copy))
	s.notice()
}

func (s *simulation) notice() {
	if s.owner != nil {
		s.owner.Notice()
	}
}

// wholeFile returns the file, or what it held before it was cut off.
func (s *simulation) wholeFile() string {
	if text := s.machine.read(); isWhole(text) {
		return text
	}
	return s.beforeCut
}

// overwrite puts text on the disk.
func (s *simulation) overwrite(text string, byGit bool) {
	old := s.machine.read()
	s.beforeCut = s.wholeFile()
	isStored := slices.ContainsFunc(s.machine.entries(), func(e history.Entry) bool { return string(e.Content) == old })
	if !isStored && isWhole(old) {
		// Only the words that the app has never seen can be lost this way.
		var seen strings.Builder
		for _, e := range s.machine.entries() {
			seen.Write(e.Content)
		}
		s.excuse(wordsOnlyIn(old, seen.String()), "overwritten while the app was down")
	}
	s.machine.write(text, byGit)
}

func (s *simulation) excuse(words []string, why string) {
	for _, word := range words {
		s.excused[word] = why
	}
}

func (s *simulation) rawWrite(w *writer, text string) {
	if *traced {
		fmt.Printf("  wrote %s\n  from  %s\n", short(text), short(w.copy))
	}
	s.excuseLookAlikes(w, text)
	s.credit(text, w != &s.editors[0] && w != &s.editors[1])
	s.overwrite(text, false)
	s.commit(w.copy, text)
	w.copy = text
}

// credit makes the words that a raw write brings, or brings back, that writer's.
func (s *simulation) credit(text string, byProgram bool) {
	brought := wordsOnlyIn(text, s.wholeFile())
	for p := range s.typed {
		s.typed[p] = slices.DeleteFunc(s.typed[p], func(word string) bool { return slices.Contains(brought, word) })
	}
	for _, word := range brought {
		s.byEditor[word], s.editorsInRequest[word] = len(s.programs) == 0, len(s.programs) > 0 && !byProgram
	}
}

// excuseLookAlikes notes the stale writes that can't be told from a deliberate edit by the likely
// writer: an editor's over another editor's words, or during a request over words from before it.
func (s *simulation) excuseLookAlikes(w *writer, text string) {
	s.excuseAmong(s.programs, w, text)
	// The app may have begun or ended a request just before it died.
	s.excuseAmong(slices.Concat(s.programs, s.unheard), w, text)
	s.excuseAmong(slices.DeleteFunc(slices.Clone(s.programs), func(p *program) bool { return p.exited }), w, text)
}

func (s *simulation) excuseAmong(programs []*program, w *writer, text string) {
	isEditor := w == &s.editors[0] || w == &s.editors[1]
	current := s.wholeFile()
	for _, p := range programs {
		current += p.saw
	}
	typed := s.typedInOpenTabs()
	for _, word := range wordsOnlyIn(current, w.copy+text) {
		_, isRaw := s.byEditor[word]
		switch {
		case slices.Contains(typed, word):
		case !isEditor && len(programs) == 1 && s.editorsInRequest[word]:
			s.excused[word] = "an editor taken for the program"
		case !isEditor:
		case len(programs) == 0 && s.byEditor[word]:
			s.excused[word] = "an editor over another editor"
		case len(programs) > 0 && (strings.Contains(programs[0].saw, word) || isRaw):
			s.excused[word] = "an editor taken for the program"
		}
	}
}

func (s *simulation) begin() {
	if s.owner == nil || len(s.programs) == 2 {
		return
	}
	id := s.newWord()
	s.owner.Begin(document.Request{ID: id, Text: "ask", Started: time.Now()})
	if p := (&program{id: id, saw: s.wholeFile()}); s.worked(nil) {
		s.programs = append(s.programs, p)
		s.totals["requests"]++
	} else {
		s.unheard = []*program{p}
	}
}

func (s *simulation) programWorks() {
	if len(s.programs) == 0 {
		return
	}
	switch p := pick(s, s.programs); {
	case p.exited:
		s.end(p, p.rest == "")
	case p.rest != "" && s.chance(50):
		s.rawWrite(&p.writer, p.rest)
		p.rest = ""
	case p.rest != "":
		s.end(p, false)
	case p.copy == "" || s.chance(15):
		s.reads(&p.writer)
	case s.chance(45):
		s.end(p, s.chance(80))
	case s.chance(20):
		p.rest = s.edited(p.copy)
		s.overwrite(p.rest[:s.random.IntN(len(p.rest)-len(pageTail))], false)
		s.totals["cut-off writes"]++
	default:
		s.rawWrite(&p.writer, s.edited(p.copy))
	}
	s.notice()
}

func (s *simulation) end(p *program, ok bool) {
	p.exited = true
	if s.owner == nil {
		return
	}
	s.owner.End(p.id, ok)
	if !s.worked(nil) {
		return
	}
	s.programs = slices.DeleteFunc(s.programs, func(other *program) bool { return other == p })
	s.undoable[p.id] = maps.Clone(s.written)
	if len(s.programs) == 0 && !isWhole(s.machine.read()) {
		s.t.Errorf("a request left half a file: %s", s.machine.read())
	}
}

func (s *simulation) gitCommit() {
	if text := s.machine.read(); isWhole(text) {
		s.commits = append(s.commits, text)
	}
}

// gitCheckout removes on purpose all that the commit lacks, but for the typing in open tabs.
func (s *simulation) gitCheckout() {
	commit, all := pick(s, s.commits), strings.Join(slices.Collect(maps.Keys(s.written)), " ")
	if s.chance(30) {
		pulled := s.edited(commit)
		s.commit(commit, pulled)
		commit = pulled
	}
	s.credit(commit, false)
	s.remove(wordsOnlyIn(all, commit+" "+strings.Join(s.typedInOpenTabs(), " ")))
	s.overwrite(commit, true)
	s.notice()
}

func (s *simulation) typedInOpenTabs() []string {
	if slices.ContainsFunc(s.pages, func(p *page) bool { return p.tab == nil }) {
		return nil // the app may have given up on a tab that is away
	}
	return slices.Concat(slices.Collect(maps.Values(s.typed))...)
}

// offered returns the other versions of all open choices.
func (s *simulation) offered() string {
	var others []string
	_, choices := s.owner.Peek()
	for _, c := range s.owner.Info().Choices {
		others = append(others, string(c.Kind)+":")
		for _, p := range choices[c.ID] {
			others = append(others, string(p.Other), "|")
		}
	}
	return strings.Join(others, " ")
}

// decides runs a decision of the person's. It removes the words that it takes out of the page or turns down in a choice.
func (s *simulation) decides(decision func() error) {
	if _, err := s.owner.Current(); !s.worked(err) {
		return
	}
	before, open := s.owner.Peek()
	err := decision()
	after, stillOpen := s.owner.Peek()
	for id, passages := range open {
		for _, p := range passages {
			if stillOpen[id] == nil {
				before += " " + string(p.Other)
			}
		}
	}
	gone := wordsOnlyIn(before, after)
	if err != nil && len(gone) > 0 && !s.process.isDead() {
		s.t.Errorf("%v went with a failure: %v", gone, err)
	}
	s.remove(gone)
}

func (s *simulation) restore() {
	if version := pick(s, s.machine.entries()); s.owner != nil && !version.Hidden && !version.Torn {
		s.decides(func() error {
			_, err := s.owner.Restore(version.Number)
			return err
		})
	}
}

func (s *simulation) undo() {
	if s.owner == nil || len(s.owner.Info().Actions) == 0 {
		return
	}
	action := pick(s, s.owner.Info().Actions)
	var gone []string
	s.decides(func() error {
		undone, err := s.owner.Undo(document.Undoing{ID: action.ID})
		gone = wordsOnlyIn(string(undone.Before), string(undone.After))
		return err
	})
	for _, word := range gone {
		if known, isRequest := s.undoable[action.ID]; isRequest && s.written[word] && !known[word] {
			s.t.Errorf("undo removed %s, which was written after its request", word)
		}
	}
}

func (s *simulation) choose() {
	if s.owner == nil || len(s.owner.Info().Choices) == 0 {
		return
	}
	s.totals["choices made"]++
	choice, answers := pick(s, s.owner.Info().Choices), []document.Answer{document.Current, document.Other}
	if choice.HasBoth {
		answers = append(answers, document.Both)
	}
	answer := pick(s, answers)
	s.decides(func() error {
		err := s.owner.Choose(choice.ID, answer)
		if draft, _ := s.owner.Peek(); answer == document.Both {
			s.allowInBothRows(draft)
		}
		return err
	})
}

func (s *simulation) allowInBothRows(text string) {
	var previous map[string]int
	for _, paragraph := range paragraphPattern.FindAllString(text, -1) {
		words := wordsOf(paragraph)
		for word := range words {
			if previous[word] > 0 {
				s.inBothRows[word] = true
				s.totals["excused: in both rows that the person kept"]++
			}
		}
		previous = words
	}
}

// holdsMidway checks the ledger while words may still be on their way.
func (s *simulation) holdsMidway() bool {
	if s.owner == nil {
		return true
	}
	draft, choices := s.owner.Peek()
	if s.quiet(); s.owner == nil {
		return true
	}
	all, outcomes := draft+s.machine.read()+s.wholeFile()+s.offered(), []string{draft}
	for _, p := range s.pages {
		all += " " + strings.Join(s.typed[p], " ")
	}
	for _, passages := range choices {
		outcomes = append(outcomes, string(merge.Replace([]byte(draft), passages)))
	}
	for i, outcome := range outcomes {
		for word, count := range wordsOf(outcome) {
			if count > 1 && !s.inBothRows[word] {
				s.t.Errorf("%s is doubled (offer: %v)", word, i > 0)
				return false
			}
		}
	}
	present := wordsOf(all)
	for word := range s.written {
		if present[word] == 0 && !s.removed[word] && s.excused[word] == "" {
			s.t.Errorf("%s is lost", word)
			return false
		}
	}
	return true
}

// finish lets everything come to rest, restarts once more, and checks the ledger.
func (s *simulation) finish() {
	s.process.set(func() { s.process.dieAfter = 0 })
	s.start()
	for len(s.programs) > 0 {
		s.end(s.programs[0], false)
	}
	for _, p := range s.pages {
		if p.tab == nil {
			s.must(p.connect(s.owner))
		}
		s.must(p.catchUp())
		_, err := p.tab.Save(document.SaveNow)
		s.must(err)
	}
	s.quiet()
	s.stopped()
	s.start()
	defer s.quit()
	s.trace("the end")

	inFile, offered := wordsOf(s.machine.read()), wordsOf(s.offered())
	for word := range s.written {
		s.totals["words"]++
		switch {
		case inFile[word] > 1 && !s.inBothRows[word]:
			s.t.Errorf("%s is doubled", word)
		case inFile[word] > 0 || s.removed[word]:
		case offered[word] > 0:
			s.totals["words on offer"]++
		case s.excused[word] != "":
			s.totals["excused: "+s.excused[word]]++
		default:
			s.t.Errorf("%s is lost", word)
		}
	}
}

var short = strings.NewReplacer(pageHead, "", pageTail, "", "\n", "", "<p>", "[", "</p>", "]").Replace
