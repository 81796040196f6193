package markup_test

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"htmlclay/server/markup"
)

const latin = "<meta charset=windows-1252>"

func inUTF16(order binary.AppendByteOrder, text string) string {
	var raw []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
		raw = order.AppendUint16(raw, unit)
	}
	return string(raw)
}

func TestDecodeAndBack(t *testing.T) {
	late := strings.Repeat("<p>plain</p>\r\n", 500)
	const pragma = `<meta http-equiv=Content-Type content="text/html; charset=ISO-8859-1">`
	for _, c := range []struct{ raw, name, text string }{
		{"", "utf-8", ""},
		{"<p>plain", "utf-8", "<p>plain"},
		{late + "é", "utf-8", late + "é"},
		{"\xef\xbb\xbf" + latin + "é", "utf-8", latin + "é"},
		{"<meta charset=utf-16>é", "utf-8", "<meta charset=utf-16>é"},
		{"<meta charset=iso-2022-kr>é", "utf-8", "<meta charset=iso-2022-kr>é"},
		{"<!--" + latin + "-->é", "utf-8", "<!--" + latin + "-->é"},
		{latin + "plain", "windows-1252", latin + "plain"},
		{latin + "\x93caf\xe9\x94 \x80", "windows-1252", latin + "“café” €"},
		{latin + "”", "windows-1252", latin + "â€\u009d"},
		{pragma + "\xe9", "windows-1252", pragma + "é"},
		{late + "caf\xe9", "windows-1252", late + "café"},
		{"<meta charset=shift_jis>\x93\xfa\x96\x7b", "shift_jis", "<meta charset=shift_jis>日本"},
		{"<meta charset=iso-2022-jp>\x1b$BF|K\\\x1b(B.", "iso-2022-jp", "<meta charset=iso-2022-jp>日本."},
		{inUTF16(binary.LittleEndian, "<p>é😀\ufffd\r\n"), "utf-16le", "<p>é😀\ufffd\r\n"},
		{inUTF16(binary.BigEndian, "<script>'😀'</script>"), "utf-16be", "<script>'😀'</script>"},
	} {
		text, enc := markup.Decode([]byte(c.raw))
		if string(text) != c.text || enc.Name() != c.name {
			t.Errorf("Decode(%.60q) = %.60q in %s", c.raw, text, enc.Name())
		}
		if back := enc.Encode(text); string(back) != c.raw {
			t.Errorf("%.60q came back as %.60q", c.raw, back)
		}
	}
}

func TestCharactersThatTheEncodingLacks(t *testing.T) {
	_, enc := markup.Decode([]byte(latin))
	for text, want := range map[string]string{
		`<p title="→">é😀</p>`:                        "<p title=\"&#8594;\">\xe9&#128512;</p>",
		`<textarea>→</textarea>`:                     `<textarea>&#8594;</textarea>`,
		`<script id=→>"→😀 \→ \\→"</script>→`:         `<script id=&#8594;>"\u2192\ud83d\ude00 \u2192 \\\u2192"</script>&#8594;`,
		`<script type=application/json>"→"</script>`: `<script type=application/json>"\u2192"</script>`,
		`<script type=text/template><b>→</script>`:   `<script type=text/template><b>&#8594;</script>`,
		`<style>a::after{content:"→a \→"}</style>`:   `<style>a::after{content:"\2192 a \2192 "}</style>`,
	} {
		if got := enc.Encode([]byte(text)); string(got) != want {
			t.Errorf("got %s\nwant %s", got, want)
		}
	}
}

var invalidFiles = []string{
	"<meta charset=utf-8>a\xffb\xe2\x82<p>\ufffd \U0010FE41 é\xc3",
	"\xef\xbb\xbf\xed\xa0\x80",
	latin + "\x81\x8d\x8f\x90\x9d\xe9",
	"<meta charset=shift_jis>\x93\xfa\x81<p>\xff\x96\x7b\x93",
	"<meta charset=euc-kr>\xb0\xa1\xff\xb0<p>",
	"\xff\xfea\x00\x00\xd8<\x00\x00\xdcb",
}

func TestInvalidBytesSurviveAnEditElsewhere(t *testing.T) {
	for _, raw := range invalidFiles {
		text, enc := markup.Decode([]byte(raw))
		if back := enc.Encode(text); string(back) != raw || !utf8.Valid(text) {
			t.Errorf("%q became %q, then %q", raw, text, back)
		}
		edited := enc.Encode(bytes.Replace(text, []byte("<p>"), []byte("<p>new"), 1))
		if want := strings.Replace(raw, "<p>", "<p>new", 1); string(edited) != want {
			t.Errorf("got %q, want %q", edited, want)
		}
	}
}

// These keep their text, though a character with two spellings may change its bytes.
var reversible = []string{"koi8-r", "shift_jis", "euc-kr", "gb18030"}

func checkRoundTrip(t *testing.T, raw []byte) {
	t.Helper()
	text, enc := markup.Decode(raw)
	if !utf8.Valid(text) {
		t.Fatalf("%q decoded to invalid %q", raw, text)
	}
	back := enc.Encode(text)
	if exact := strings.HasPrefix(enc.Name(), "utf-") || strings.HasPrefix(enc.Name(), "windows-"); exact && !bytes.Equal(back, raw) {
		t.Fatalf("%q came back from %s as %q", raw, enc.Name(), back)
	}
	if again, _ := markup.Decode(back); slices.Contains(reversible, enc.Name()) && !bytes.Equal(again, text) {
		t.Fatalf("%q read as %q, and after a save as %q", raw, text, again)
	}
}

func TestRandomBytesSurvive(t *testing.T) {
	random := rand.NewChaCha8([32]byte{1})
	starts := []string{"", "\xef\xbb\xbf", "\xff\xfe", "\xfe\xff", latin}
	for _, name := range []string{"windows-1253", "koi8-r", "sjis", "euc-kr", "gb18030"} {
		starts = append(starts, "<meta charset="+name+">")
	}
	for _, start := range starts {
		for size := range 200 {
			noise := make([]byte, size)
			_, _ = random.Read(noise)
			checkRoundTrip(t, append([]byte(start), noise...))
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, raw := range invalidFiles {
		f.Add([]byte(raw))
	}
	f.Add([]byte("<meta charset=big5>\x88\x62\xff"))
	f.Add([]byte("<meta charset=iso-2022-jp>\x1b$BF|\xff\x1b(B"))
	f.Fuzz(checkRoundTrip)
}

func TestUnusualSpellingsSurviveEditsAroundThem(t *testing.T) {
	// Each of these Shift_JIS characters has another spelling, which an encoder prefers.
	raw := "<meta charset=shift_jis><p>one</p><p>\x87\x90\xfa\x40 \x81\xe0</p><p>two \xfb\xfc</p>"
	edit := strings.NewReplacer("one", "one more", "two", "2")
	text, enc := markup.Decode([]byte(raw))
	if got, want := string(enc.Rewrite([]byte(raw), text, []byte(edit.Replace(string(text))))), edit.Replace(raw); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
