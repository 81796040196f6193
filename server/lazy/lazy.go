// Package lazy puts off work that would slow the start of every command.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp compiles a pattern on its first use.
func Regexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
