package site

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"os"
	"path/filepath"

	"htmlclay/server/atomicfile"
)

// Proofs are the secrets by which tabs know the app, also after a restart.
type Proofs struct{ key []byte }

// LoadProofs reads their key, or makes one. If that can't be stored, the proofs last only for this run.
func LoadProofs(dirs Dirs) (Proofs, error) {
	path := filepath.Join(dirs.Data, "proof.key")
	if key, _ := os.ReadFile(path); len(key) > 0 {
		return Proofs{key}, nil
	}
	key := []byte(rand.Text())
	return Proofs{key}, atomicfile.Write(path, key, 0o600)
}

// Of gives a hostname's secret, which says nothing of another's.
func (p Proofs) Of(hostname string) string {
	mac := hmac.New(sha256.New, p.key)
	mac.Write([]byte(hostname))
	return base64.RawURLEncoding.EncodeToString(mac.Sum(nil))
}
