package inbox_test

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"htmlclay/server/inbox"
	"htmlclay/wire"
	"htmlclay/wire/hub"
)

var (
	folder = filepath.FromSlash("/pages")
	agent  = inbox.Agent{Command: "agent", Client: "first"}
	page   = filepath.Join(folder, "a.html")
)

// attached runs a test on a fake clock, after an agent's first call has found nothing.
func attached(t *testing.T, test func(*testing.T, *hub.Hub, *inbox.Inbox)) {
	synctest.Test(t, func(t *testing.T) {
		h := hub.New(hub.Hooks{})
		in := inbox.New(h)
		defer in.Wait()
		defer h.Close()
		ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
		defer cancel()
		if _, err := in.Next(ctx, folder, agent); !errors.Is(err, context.DeadlineExceeded) {
			t.Fatal(err)
		}
		test(t, h, in)
	})
}

func pass(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

func TestRequestStaysOpenForThirtyMinutesAfterEachWord(t *testing.T) {
	attached(t, func(t *testing.T, h *hub.Hub, in *inbox.Inbox) {
		h.SendFromPage(page, wire.JSON(wire.Frame{Type: wire.TypeRequest, ID: "one"}))
		pass(29 * time.Minute)
		if frame, err := in.Next(t.Context(), folder, agent); err != nil || frame.ID != "one" {
			t.Fatal(frame, err)
		}
		pass(29 * time.Minute)
		if err := in.Reply(inbox.Reply{ID: "one", Status: "Nearly"}); err != nil {
			t.Fatal(err)
		}
		pass(29 * time.Minute)
		if open := h.Status(page).Requests; len(open) != 1 || open[0].Status != "Nearly" {
			t.Fatalf("open requests: %v", open)
		}
		pass(time.Minute)
		if failure := h.Status(page).Failure; failure == nil || !strings.Contains(failure.Error, "30 minutes") {
			t.Fatalf("failure: %v", failure)
		}
	})
}

func TestAgentThatStaysAwayIsDetached(t *testing.T) {
	attached(t, func(t *testing.T, h *hub.Hub, _ *inbox.Inbox) {
		if pass(9 * time.Minute); h.Status(page).Handler == nil {
			t.Fatal("it was detached early")
		}
		if pass(time.Minute); h.Status(page).Handler != nil {
			t.Fatal("it is still attached")
		}
	})
}

func TestAllAgentsThatMayAnswerAreNamed(t *testing.T) {
	attached(t, func(t *testing.T, h *hub.Hub, in *inbox.Inbox) {
		h.SendFromPage(page, wire.JSON(wire.Frame{Type: wire.TypeRequest, ID: "one"}))
		if _, err := in.Next(t.Context(), folder, inbox.Agent{Command: "other", Client: "second"}); err != nil {
			t.Fatal(err)
		}
		both := h.Status(page).Handler.Command
		in.Leave(agent.Client)
		if left := h.Status(page).Handler.Command; both != "agent or other" || left != "other" {
			t.Fatalf("named %q, and then %q", both, left)
		}
	})
}

func TestDetachEndsAWait(t *testing.T) {
	attached(t, func(t *testing.T, h *hub.Hub, in *inbox.Inbox) {
		time.AfterFunc(time.Second, func() { h.Detach(folder) })
		if _, err := in.Next(t.Context(), folder, agent); !errors.Is(err, inbox.ErrDetached) {
			t.Fatal(err)
		}
	})
}

func TestOneAgentLeavingCostsAnotherNothing(t *testing.T) {
	attached(t, func(t *testing.T, h *hub.Hub, in *inbox.Inbox) {
		h.SendFromPage(page, wire.JSON(wire.Frame{Type: wire.TypeRequest, ID: "one"}))
		if _, err := in.Next(t.Context(), folder, inbox.Agent{Client: "second"}); err != nil {
			t.Fatal(err)
		}
		in.Leave(agent.Client)
		synctest.Wait()
		if err := in.Reply(inbox.Reply{ID: "one"}); err != nil {
			t.Fatal(err)
		}
		if in.Leave("second"); h.Status(page).Handler != nil {
			t.Fatal("nobody is left, yet an agent is shown")
		}
	})
}

func TestRequestFailsWhenItsAgentLeavesThoughAnotherStays(t *testing.T) {
	attached(t, func(t *testing.T, h *hub.Hub, in *inbox.Inbox) {
		h.SendFromPage(page, wire.JSON(wire.Frame{Type: wire.TypeRequest, ID: "taken"}))
		if _, err := in.Next(t.Context(), folder, inbox.Agent{Client: "second"}); err != nil {
			t.Fatal(err)
		}
		h.SendFromPage(page, wire.JSON(wire.Frame{Type: wire.TypeRequest, ID: "unread"}))
		synctest.Wait()
		in.Leave("second")
		synctest.Wait()
		status := h.Status(page)
		if len(status.Requests) != 1 || status.Requests[0].ID != "unread" {
			t.Fatalf("open requests: %v", status.Requests)
		}
		if status.Failure == nil || !strings.Contains(status.Failure.Error, "went away") {
			t.Fatalf("failure: %v", status.Failure)
		}
	})
}
