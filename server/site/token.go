package site

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
)

// A token is 32 bytes: the file's id, the etag that was served, the tab's id, and a signature of those.
// So serving a page stores nothing, and its token still names the tab after a restart.
const (
	fileIDEnd = 4
	etagEnd   = fileIDEnd + 8
	tabEnd    = etagEnd + 4
	tokenEnd  = 32
)

// Ticket is what a valid token says.
type Ticket struct {
	Path string
	// Tab tells apart the pages served from one file.
	Tab string
	// Served is the etag of the bytes that the tab was given.
	Served string

	key string
}

// Gave reports whether the ticket is this file's. Another may have taken its path since.
func (f File) Gave(ticket Ticket) bool { return ticket.key == f.Key }

// Token returns a new token for a tab that is being served the bytes with this etag.
func (f File) Token(etag string) string {
	claims := make([]byte, tabEnd, tokenEnd)
	copy(claims, f.id())
	_, _ = hex.Decode(claims[fileIDEnd:etagEnd], []byte(etag))
	_, _ = rand.Read(claims[etagEnd:])
	return base64.RawURLEncoding.EncodeToString(append(claims, f.sign(claims)...))
}

func (f File) id() []byte {
	sum := sha256.Sum256([]byte(f.Key))
	return sum[:fileIDEnd]
}

func (f File) sign(claims []byte) []byte {
	mac := hmac.New(sha256.New, []byte(f.Key))
	mac.Write(claims)
	return mac.Sum(nil)[:tokenEnd-tabEnd]
}

// Redeem checks a token that was presented at the anchor's hostname.
func (r *Registry) Redeem(anchor, token string) (Ticket, bool) {
	raw, err := base64.RawURLEncoding.DecodeString(token)
	if err != nil || len(raw) != tokenEnd {
		return Ticket{}, false
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, i := range r.byID[string(raw[:fileIDEnd])] {
		if f := r.open.Files[i]; f.IsAt(anchor) && hmac.Equal(f.sign(raw[:tabEnd]), raw[tabEnd:]) {
			return Ticket{
				key:    f.Key,
				Path:   f.Path,
				Tab:    hex.EncodeToString(raw[etagEnd:tabEnd]),
				Served: hex.EncodeToString(raw[fileIDEnd:etagEnd]),
			}, true
		}
	}
	return Ticket{}, false
}
