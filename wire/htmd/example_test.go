package htmd_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"

	"htmlclay/wire/htmd"
)

func ExampleStreamText() {
	text := htmd.Chunks(strings.NewReader("Water the **ferns**."))
	events := htmd.StreamText(text, htmd.TextOptions{DocID: "garden", Region: "$.advice"})
	if err := htmd.Write(context.Background(), os.Stdout, htmd.JSONL, events); err != nil {
		log.Fatal(err)
	}
	// Output:
	// {"type":"doc-open","seq":0,"id":"garden","schemaVersion":"0.1"}
	// {"type":"region","seq":1,"id":"$.advice","tag":"div"}
	// {"type":"stream","seq":2,"target":"$.advice","chunk":"Water the **ferns**."}
	// {"type":"region-done","seq":3,"id":"$.advice"}
	// {"type":"doc-done","seq":4,"id":"garden"}
}

// Regions keep the order in which they were declared, whichever fills first.
func ExampleWriter() {
	document := htmd.NewDocument(htmd.Limits{})
	apply := func(event htmd.Event, err error) {
		if err == nil {
			_, err = document.Apply(event)
		}
		if err != nil {
			log.Fatal(err)
		}
	}
	w := htmd.NewWriter("garden")
	apply(w.Open())
	apply(w.Region("$.verdict", htmd.RegionOptions{}))
	apply(w.Stream("$.reasons", "Checking the soil"))
	apply(w.Replace("$.reasons", "The soil is dry."))
	apply(w.Stream("$.verdict", "Water today."))
	apply(w.Close())
	fmt.Println(document.Text())
	// Output:
	// Water today.
	//
	// The soil is dry.
}

func ExampleRead() {
	stream := `data: {"type":"stream","seq":0,"target":"$","chunk":"Moss"}

data: {"type":"stream","seq":1,"target":"$"}

`
	for event, err := range htmd.Read(strings.NewReader(stream), htmd.Auto) {
		if err != nil {
			fmt.Println(err)
			break
		}
		fmt.Println(event.Chunk)
	}
	// Output:
	// Moss
	// wire message 2 is not a valid wire event: "chunk" is missing
}

func ExampleServe() {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		events := htmd.StreamText(htmd.Chunks(strings.NewReader("Rain is due.")), htmd.TextOptions{})
		if err := htmd.Serve(w, r, htmd.SSE, events); err != nil {
			log.Print(err)
		}
	}))
	defer server.Close()

	response, err := http.Get(server.URL)
	if err != nil {
		log.Print(err)
		return
	}
	for event, err := range htmd.ReadResponse(context.Background(), response, htmd.Auto) {
		fmt.Println(event.Type, err)
	}
	// Output:
	// doc-open <nil>
	// region <nil>
	// stream <nil>
	// region-done <nil>
	// doc-done <nil>
}
