// Package terminal prints what pages and programs wrote so that a terminal shows it, and doesn't obey it.
package terminal

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"

	"golang.org/x/term"
)

// Is reports whether a stream is a terminal.
func Is(stream any) bool {
	file, isFile := stream.(*os.File)
	return isFile && term.IsTerminal(int(file.Fd()))
}

// PrintJSON prints an encoded value and a newline. It escapes DEL and the C1 controls, which JSON may hold as they are.
func PrintJSON(out io.Writer, value []byte) error {
	var text strings.Builder
	for _, r := range string(bytes.TrimSpace(value)) {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			fmt.Fprintf(&text, `\u%04x`, r)
		} else {
			text.WriteRune(r)
		}
	}
	_, err := fmt.Fprintln(out, text.String())
	return err
}
