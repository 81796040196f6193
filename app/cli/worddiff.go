package cli

import (
	"fmt"
	"strings"

	"htmlclay/server/merge"
)

// Unchanged text in a changed line is shortened to this many characters on each side of a change.
const diffContext = 60

var diffMarks = map[string][2]string{"removed": {"[-", "-]"}, "added": {"{+", "+}"}}

// changedLines renders the lines that differ, each after its number in the newer text.
func changedLines(spans []merge.Span) []string {
	var lines []string
	var line strings.Builder
	number, changed := 1, false
	endLine := func() {
		if changed {
			lines = append(lines, fmt.Sprintf("%5d  %s", number, line.String()))
		}
		line.Reset()
		changed = false
	}
	for _, span := range spans {
		if span.Kind == "file" {
			endLine()
			lines, number = append(lines, span.Text+":"), 1
			continue
		}
		marks, isChange := diffMarks[span.Kind]
		for piece := range strings.Lines(span.Text) {
			text, ends := strings.CutSuffix(piece, "\n")
			if isChange {
				line.WriteString(marks[0] + strings.ReplaceAll(text, "\r", "␍") + marks[1])
				changed = true
			} else if changed || !ends {
				line.WriteString(shortened(strings.TrimSuffix(text, "\r")))
			}
			if ends {
				endLine()
				if span.Kind != "removed" {
					number++
				}
			}
		}
	}
	endLine()
	return lines
}

func shortened(text string) string {
	if runes := []rune(text); len(runes) > 3*diffContext {
		return string(runes[:diffContext]) + " … " + string(runes[len(runes)-diffContext:])
	}
	return text
}
