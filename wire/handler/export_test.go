package handler

import (
	"testing"
	"time"
)

// ShortenClocks is for tests that don't run in parallel.
func ShortenClocks(t *testing.T, to time.Duration) {
	request, silence := requestBudget, silenceLimit
	requestBudget, silenceLimit = to, to
	t.Cleanup(func() { requestBudget, silenceLimit = request, silence })
}
