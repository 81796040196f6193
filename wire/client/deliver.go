package client

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"

	"htmlclay/wire"
)

// errRejected marks a post that would fail again.
var errRejected = errors.New("the host rejected the frame")

// deliver posts letters, and notes the numbers that the host gave them.
func (c *Client) deliver(ctx context.Context, to link, letters []*letter) error {
	if to.session == "" {
		_, err := c.exchange(ctx, to.origin+"/_/wire/send", c.encode(letters[0].Frame))
		return err
	}
	batch := wire.Batch{Items: make([]wire.Item, len(letters))}
	for i, l := range letters {
		batch.Items[i] = l.Item
	}
	receipt, err := c.postBatch(ctx, to, batch)
	if len(receipt.Seqs) == len(letters) {
		for i, l := range letters {
			l.Seen = cmp.Or(receipt.Seqs[i], l.Seen)
		}
	}
	return err
}

// postBatch may give both a receipt and an error, if the host died after sending the receipt.
func (c *Client) postBatch(ctx context.Context, to link, batch wire.Batch) (receipt wire.BatchReceipt, err error) {
	query := url.Values{wire.SessionParam: {to.session}}
	body, err := c.exchange(ctx, to.origin+"/_/wire/send?"+query.Encode(), wire.JSON(batch))
	malformed := json.Unmarshal(body, &receipt)
	return receipt, cmp.Or(err, malformed)
}

func (c *Client) exchange(ctx context.Context, url string, body []byte) ([]byte, error) {
	response, err := c.post(ctx, url, body)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err = io.ReadAll(io.LimitReader(response.Body, maxResponse))
	switch response.StatusCode {
	case http.StatusOK:
		return body, err
	case http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusUnsupportedMediaType:
		return nil, fmt.Errorf("%w: %s", errRejected, response.Status)
	}
	return nil, fmt.Errorf("the host answered %s", response.Status)
}
