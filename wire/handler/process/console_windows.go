package process

import (
	"sync"

	"golang.org/x/sys/windows"
)

// Ctrl+Break reaches only programs on the sender's console, and the app has none after a double click.

var (
	kernel        = windows.NewLazySystemDLL("kernel32.dll")
	attachConsole = kernel.NewProc("AttachConsole")
	freeConsole   = kernel.NewProc("FreeConsole")

	// hasConsole is first asked before any console is borrowed.
	hasConsole = sync.OnceValue(func() bool {
		_, err := windows.GetConsoleCP()
		return err == nil
	})
	// A process has one console at a time.
	borrowing sync.Mutex
)

// consoleFlag gives a program a hidden console, if it can't share ours.
func consoleFlag() uint32 {
	if hasConsole() {
		return 0
	}
	return windows.CREATE_NO_WINDOW
}

// sendBreak asks the process group of a program to end. One that it doesn't reach is killed later.
func sendBreak(leader uint32) {
	if !hasConsole() {
		borrowing.Lock()
		defer borrowing.Unlock()
		if attached, _, _ := attachConsole.Call(uintptr(leader)); attached == 0 {
			return
		}
		defer func() { _, _, _ = freeConsole.Call() }()
	}
	_ = windows.GenerateConsoleCtrlEvent(windows.CTRL_BREAK_EVENT, leader)
}
