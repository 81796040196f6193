package htmd_test

import (
	"bytes"
	"io"
	"testing"

	"htmlclay/wire/htmd"
)

const benchmarkTokens = 200_000

func writeTokens(b *testing.B, w io.Writer, format htmd.Format) {
	b.Helper()
	words := []string{"The ", "quiet ", "café", " has ", "**two", "** of", " them", ".\n\n", `"yes"`, " and "}
	tokens := func(yield func(string, error) bool) {
		for i := 0; i < benchmarkTokens && yield(words[i%len(words)], nil); i++ {
			continue
		}
	}
	if err := htmd.Write(b.Context(), w, format, htmd.StreamText(tokens, htmd.TextOptions{})); err != nil {
		b.Fatal(err)
	}
}

func eachFormat(b *testing.B, run func(*testing.B, htmd.Format)) {
	b.Helper()
	for _, format := range []htmd.Format{htmd.SSE, htmd.JSONL} {
		b.Run(string(format), func(b *testing.B) {
			b.ReportAllocs()
			run(b, format)
			b.ReportMetric(float64(b.N)*benchmarkTokens/b.Elapsed().Seconds(), "events/s")
		})
	}
}

func BenchmarkWrite(b *testing.B) {
	eachFormat(b, func(b *testing.B, format htmd.Format) {
		for b.Loop() {
			writeTokens(b, io.Discard, format)
		}
	})
}

func BenchmarkRead(b *testing.B) {
	eachFormat(b, func(b *testing.B, format htmd.Format) {
		var stream bytes.Buffer
		writeTokens(b, &stream, format)
		for b.Loop() {
			for _, err := range htmd.Read(bytes.NewReader(stream.Bytes()), htmd.Auto) {
				if err != nil {
					b.Fatal(err)
				}
			}
		}
	})
}
