package handler_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/signal"

	"htmlclay/wire/handler"
)

func ExampleServe() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	err := handler.Serve(ctx, "notes.htmlclay", func(_ context.Context, r *handler.Request) error {
		r.Status("Measuring")
		page, err := os.ReadFile(r.File)
		if err != nil {
			return err
		}
		return r.Say(fmt.Sprintf("This page has **%d** bytes.", len(page)))
	})
	if err != nil {
		log.Print(err)
	}
}
