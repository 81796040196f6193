package server_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"htmlclay/server/control"
)

func TestASaveIsMergedWithWhatTheFilesHolderAppends(t *testing.T) {
	p := start(t).open("notes/a.html", page("<p>one</p>"))
	holder := must(os.OpenFile(p.path(p.name), os.O_WRONLY|os.O_APPEND, 0))
	time.AfterFunc(500*time.Millisecond, func() {
		_, _ = holder.WriteString("<!-- appended -->\n")
		_ = holder.Close()
	})
	equal(t, p.save(page("<p>two</p>")).StatusCode, 200)
	equal(t, p.read(p.name), page("<p>two</p>")+"<!-- appended -->\n")
}

func TestAReaderDoesNotFailASave(t *testing.T) {
	p := start(t).open("notes/a.html", page("one"))
	reader := must(os.Open(p.path(p.name)))
	defer reader.Close()
	equal(t, p.save(page("two")).StatusCode, 200)
	equal(t, p.read(p.name), page("two"))
}

func TestAFileIsOpenedUnderItsOwnSpelling(t *testing.T) {
	a := start(t)
	a.write("Notes/Plan.html", page("one"))
	address := a.do(control.Open, "notes/PLAN.HTML").URL
	equal(t, strings.HasSuffix(address, "/Notes/Plan.html"), true)
	equal(t, a.do(control.Open, "NOTES/plan.html").URL, address)
}
