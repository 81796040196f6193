package peer

import (
	"bufio"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"time"
)

const (
	// SecretFile is in the app's config folder while the app runs. Only its user can read it.
	SecretFile = "secret.json"
	// GreetingPath is where a client and the app show each other that they know the secret.
	GreetingPath = "/.greet"

	signatureHeader  = "Htmlclay-Signature"
	greetingPatience = 2 * time.Second
)

var errNoSecret = errors.New("it doesn't know the secret of your htmlclay")

// Secret stands in for Check where the system can't tell. Each run of the app has its own.
type Secret struct {
	Key string `json:"key"`
	// Reason says why Check fails for the app's own user, once that has been seen.
	Reason string `json:"reason,omitempty"`
}

// ReadSecret reads the file in the app's config folder. Without one, the secret matches nothing.
func ReadSecret(folder string) (s Secret) {
	data, _ := os.ReadFile(filepath.Join(folder, SecretFile))
	_ = json.Unmarshal(data, &s)
	return s
}

// Is reports whether text is the key.
func (s Secret) Is(text string) bool { return s.Key != "" && hmac.Equal([]byte(s.Key), []byte(text)) }

// Greet has both ends of a dialled connection prove that they know the secret. It can then be used for HTTP.
func (s Secret) Greet(conn net.Conn) error {
	if s.Key == "" {
		return errNoSecret
	}
	_ = conn.SetDeadline(time.Now().Add(greetingPatience))
	client, server := conn.LocalAddr(), conn.RemoteAddr()
	_, err := fmt.Fprintf(conn, "GET %s HTTP/1.1\r\nHost: %s\r\n%s: %s\r\n\r\n", GreetingPath, server, signatureHeader, s.sign("client", client, server))
	if err != nil {
		return err
	}
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if !hmac.Equal([]byte(response.Header.Get(signatureHeader)), s.sign("server", client, server)) {
		return errNoSecret
	}
	return conn.SetDeadline(time.Time{})
}

// Answer is the server's half of Greet. It answers only if the client has proved itself, and reports that.
func (s Secret) Answer(w http.ResponseWriter, r *http.Request, conn net.Conn) bool {
	client, server := conn.RemoteAddr(), conn.LocalAddr()
	if !hmac.Equal([]byte(r.Header.Get(signatureHeader)), s.sign("client", client, server)) {
		return false
	}
	w.Header().Set(signatureHeader, string(s.sign("server", client, server)))
	w.WriteHeader(http.StatusNoContent)
	return true
}

// sign names the connection, so a signature that somebody passes on is worth nothing.
func (s Secret) sign(role string, client, server net.Addr) []byte {
	mac := hmac.New(sha256.New, []byte(s.Key))
	fmt.Fprintln(mac, role, endpoint(client), endpoint(server))
	return hex.AppendEncode(nil, mac.Sum(nil))
}
