package instance

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
)

// DataCall reads a page's data or, with a Body, writes it.
type DataCall struct {
	File string
	// Rules are the page's own if empty.
	Rules   string
	Body    []byte
	IfMatch string
	// Writer is who history names.
	Writer string
}

// Data is a page's data as it is after a call.
type Data struct {
	JSON    []byte
	Etag    string
	Changed bool
}

// Data makes a call of the data API.
func (c Client) Data(ctx context.Context, call DataCall) (Data, error) {
	method, query := http.MethodGet, url.Values{"file": {call.File}, "writer": {call.Writer}}
	if call.Body != nil {
		method = http.MethodPost
	}
	if call.Rules != "" {
		query.Set("data", call.Rules)
	}
	request, err := http.NewRequestWithContext(ctx, method, "http://app/api/data?"+query.Encode(), bytes.NewReader(call.Body))
	if err != nil {
		return Data{}, err
	}
	request.Header.Set("Content-Type", "application/json")
	if call.IfMatch != "" {
		request.Header.Set("If-Match", call.IfMatch)
	}
	response, err := c.http.Do(request)
	if err != nil {
		return Data{}, cmp.Or(ctx.Err(), ErrNotRunning)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if response.StatusCode == http.StatusOK {
		return Data{body, strings.Trim(response.Header.Get("Etag"), `"`), response.Header.Get("X-HTMLClay-Changed") == "true"}, err
	}
	var refusal struct{ Message string }
	if json.Unmarshal(body, &refusal) != nil || refusal.Message == "" {
		return Data{}, fmt.Errorf("the app answered %s; if it is an older one, run `htmlclay quit` and try again", response.Status)
	}
	return Data{}, &RefusedError{response.StatusCode, call.File + ": " + refusal.Message}
}
