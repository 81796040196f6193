package server

import (
	"log/slog"
	"net/http"
	"strings"

	"htmlclay/assets/pages"
)

// What the door and the guards answer.

// refuse answers 403: a tab gets the notice, and anything else one word.
func refuse(w http.ResponseWriter, r *http.Request, notice pages.NoticeData) {
	if !wantsPage(r) {
		http.Error(w, "Forbidden", http.StatusForbidden)
		return
	}
	// The site that opened the tab keeps no hold on it, wherever the person goes on to.
	w.Header().Set("Cross-Origin-Opener-Policy", "same-origin")
	writeNotice(w, http.StatusForbidden, notice)
}

func refuseAnotherUser(w http.ResponseWriter, r *http.Request) {
	refuse(w, r, pages.NoticeData{
		Title: "This htmlclay isn't yours",
		Text: "It serves only the user of this computer who started it, and this browser is another's. " +
			"Start htmlclay yourself and use the address that it gives. If you have, `htmlclay doctor` says what is wrong.",
	})
}

// refuseUnknown is for a caller whom the system can't name, and who has not shown the secret.
func (s *Server) refuseUnknown(w http.ResponseWriter, r *http.Request, doubt error) {
	s.secret.refused.Do(func() {
		slog.Info("refused a caller who may be another user; later ones are not logged", "reason", doubt)
	})
	refuse(w, r, pages.NoticeData{
		Title: "htmlclay can't tell that this browser is yours",
		Text: "It serves only the user of this computer who started it. Open any page from its tray menu, or run htmlclay in a terminal: " +
			"the browser that it opens is let in until the app quits, if it takes cookies from localhost.",
	})
}

func (s *Server) refuseHost(w http.ResponseWriter, r *http.Request) {
	refuse(w, r, pages.NoticeData{
		Title:   "htmlclay doesn't answer to this name",
		Text:    "It serves only addresses at localhost, so that no web site can pass for it.",
		HomeURL: s.HomeURL(),
	})
}

// refuseAnotherSite says the same whatever is at the address. Its link comes from the address's own origin, so it is let in.
func (s *Server) refuseAnotherSite(w http.ResponseWriter, r *http.Request) {
	notice := pages.NoticeData{
		Title:   "You came here from another site",
		Text:    "Other sites can't open the pages on your computer by themselves. If you meant to come here, go on.",
		HomeURL: s.HomeURL(),
	}
	if path := r.URL.EscapedPath(); r.Method == http.MethodGet && !strings.HasPrefix(path, "/_/") && !strings.HasPrefix(path, "/api/") {
		notice.Subject, notice.Retries = r.Host+r.URL.Path, true
		notice.Next = &pages.Link{Label: "Go on to this page", URL: "http://" + r.Host + r.URL.RequestURI()}
	} else {
		notice.Text = "Other sites can't send anything to the pages on your computer. Nothing was changed."
	}
	refuse(w, r, notice)
}

func refuseCaller(w http.ResponseWriter, r *http.Request) {
	refuse(w, r, pages.NoticeData{
		Title:   "This address is not a page",
		Text:    "It is for the scripts of htmlclay's pages, and answers nobody else.",
		HomeURL: homeOf(r),
	})
}
