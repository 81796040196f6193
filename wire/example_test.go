package wire_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"

	"htmlclay/wire"
	"htmlclay/wire/client"
	"htmlclay/wire/handler"
	"htmlclay/wire/hub"
)

// A host, a handler and a page in one program.
func Example() {
	h := hub.New(hub.Hooks{})
	caller := hub.Caller{Resolve: func(named string) (string, bool) { return named, true }}
	routes := http.NewServeMux()
	routes.HandleFunc("GET /_/wire/subscribe", func(w http.ResponseWriter, r *http.Request) { h.ServeSubscribe(w, r, caller) })
	routes.HandleFunc("POST /_/wire/send", func(w http.ResponseWriter, r *http.Request) { h.ServeSend(w, r, caller) })
	host := httptest.NewServer(routes)
	defer host.Close()
	defer h.Close()

	c, _ := client.New("notes.htmlclay", client.Options{Origin: host.URL})
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	logs, log := io.Pipe()
	server := handler.Server{Client: c, Log: log, Handle: func(_ context.Context, r *handler.Request) error {
		r.Status("working on: " + r.Text)
		return nil
	}}
	go func() { log.CloseWithError(server.Run(ctx)) }()
	_, _ = fmt.Fscan(logs, new(string)) // the log's first line says that it has attached
	logs.Close()

	page := h.Follow(c.File(), nil, 0)
	h.SendFromPage(c.File(), wire.JSON(wire.Frame{Type: wire.TypeRequest, ID: "1", Text: "the intro"}))
	for done := false; !done; {
		deliveries, err := page.Next(ctx)
		done = err != nil
		for _, d := range deliveries {
			fmt.Printf("%s %q\n", d.Frame.Type, d.Frame.Text)
			done = d.Frame.Terminal()
		}
	}
	// Output:
	// wire/request "the intro"
	// wire/ack ""
	// wire/status "working on: the intro"
	// wire/done ""
}
