package htmdcli_test

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"testing"

	"htmlclay/app/htmdcli"
)

func execute(in io.Reader, out, warnings io.Writer, args string) error {
	command := htmdcli.Command()
	command.SilenceErrors, command.SilenceUsage = true, true
	command.SetArgs(strings.Fields(args))
	command.SetIn(in)
	command.SetOut(out)
	command.SetErr(warnings)
	return command.Execute()
}

func run(stdin, args string) (stdout, stderr string, err error) {
	var out, warnings strings.Builder
	err = execute(strings.NewReader(stdin), &out, &warnings, args)
	return out.String(), warnings.String(), err
}

func TestTextSurvivesARoundTrip(t *testing.T) {
	text := strings.Repeat("# Tide\r\n\n潮 <b> 🌊 \"high\"", 40_000)
	for args, start := range map[string]string{"encode": "data: {", "encode --format jsonl": "{"} {
		encoded, _, err := run(text, args)
		if err != nil || !strings.HasPrefix(encoded, start) {
			t.Fatalf("%s: %.40q, %v", args, encoded, err)
		}
		if got, warnings, err := run(encoded, "decode --text"); got != text || warnings != "" || err != nil {
			t.Errorf("%s: got %d bytes of %d, %q, %v", args, len(got), len(text), warnings, err)
		}
	}
}

const (
	tide  = `{"type":"stream","seq":1,"target":"$.a","chunk":"tide"}` + "\n"
	fatal = `{"type":"error","seq":2,"message":"gone\u001b[2J","recoverable":false}` + "\n"
	done  = `{"type":"doc-done","seq":3,"id":"d"}` + "\n"
	late  = `{"type":"region-replace","seq":4,"id":"$.a","body":"ebb"}` + "\n"
)

func TestOutcomes(t *testing.T) {
	for _, c := range []struct{ args, stdin, stdout, warning, err string }{
		{args: "decode", stdin: done + tide + fatal, stdout: done + tide + fatal},
		{args: "decode", stdin: tide + "{}\n" + done, stdout: tide, err: "wire message 2 is not a valid wire event"},
		{args: "decode --text", stdin: tide + tide + late, stdout: "ebb", warning: "ended before doc-done"},
		{args: "decode --text", stdin: tide + done + late, stdout: "tide", warning: "wire message 3: the document is closed"},
		{args: "decode --text", stdin: tide + fatal, stdout: "tide", err: `wire message 2: the producer reports "gone\x1b[2J"`},
		{args: "decode --text", stdin: tide + "[DONE]", stdout: "tide", err: "wire message 2 is not valid JSON"},
		{args: "encode --format xml", err: `unknown format "xml": use sse or jsonl`},
		{args: "recode", err: `unknown command "recode"`},
	} {
		stdout, stderr, err := run(c.stdin, c.args)
		if stdout != c.stdout || !strings.Contains(stderr, c.warning) || (err == nil) != (c.err == "") || !strings.HasPrefix(fmt.Sprint(err), c.err) {
			t.Errorf("%s < %q: got %q, %q, %v", c.args, c.stdin, stdout, stderr, err)
		}
	}
}

func TestDecodePrintsAnEventBeforeTheInputEnds(t *testing.T) {
	stdin, input := io.Pipe()
	output, stdout := io.Pipe()
	exited := make(chan error)
	go func() { exited <- execute(stdin, stdout, io.Discard, "decode") }()
	if _, err := io.WriteString(input, tide); err != nil {
		t.Fatal(err)
	}
	if line, err := bufio.NewReader(output).ReadString('\n'); line != tide {
		t.Errorf("got %q, %v", line, err)
	}
	_ = input.Close()
	if err := <-exited; err != nil {
		t.Error(err)
	}
}
