package process_test

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"testing"
	"time"

	"htmlclay/wire/handler/process"
)

// TestMain is also the program of the tests. It tidies up when asked to end, or else ignores that.
func TestMain(m *testing.M) {
	role := os.Getenv("PROCESS_TEST_ROLE")
	if role == "" {
		os.Exit(m.Run())
	}
	asked := make(chan os.Signal, 1)
	signal.Notify(asked, os.Interrupt, syscall.SIGTERM)
	fmt.Println("ready")
	if role == "tidy" {
		<-asked
	}
	time.Sleep(200 * time.Millisecond)
	fmt.Println("still here")
	if role == "stubborn" {
		time.Sleep(time.Hour)
	}
}

// stop starts the program and stops it. It gives what that printed meanwhile, and how it ended.
func stop(t *testing.T, role string, grace time.Duration) (string, error) {
	t.Helper()
	guard, err := process.NewGuard()
	if err != nil {
		t.Fatal(err)
	}
	defer guard.Close()
	self, _ := os.Executable()
	marks := []string{"PROCESS_TEST_ROLE=" + role, fmt.Sprint("PROCESS_TEST_PARENT=", os.Getpid())}
	child, err := guard.Start(process.Spec{Path: self, Args: []string{self}, Marks: marks}, time.Second, time.Second)
	if err != nil {
		t.Fatal(err)
	}
	defer child.Close()
	output := bufio.NewReader(child.Stdout)
	if _, err := output.ReadString('\n'); err != nil {
		t.Fatal(err)
	}
	child.Stop(grace)
	rest, _ := io.ReadAll(output)
	return string(rest), child.Wait()
}

func TestAProgramIsAskedToEnd(t *testing.T) {
	t.Parallel()
	if printed, err := stop(t, "tidy", 20*time.Second); printed != "still here\n" || err != nil {
		t.Fatalf("it printed %q and ended with %v", printed, err)
	}
}

func TestAProgramIsKilledOnlyAfterItsGrace(t *testing.T) {
	t.Parallel()
	if printed, err := stop(t, "stubborn", 3*time.Second); printed != "still here\n" || err == nil {
		t.Fatalf("it printed %q and ended with %v", printed, err)
	}
}
