package client

import "golang.org/x/sys/windows"

// errNoLoopback is what a firewall rule or an app container answers.
const errNoLoopback = windows.WSAEACCES

func alive(pid int) bool {
	process, err := windows.OpenProcess(windows.SYNCHRONIZE, false, uint32(pid))
	if err != nil {
		return false
	}
	defer windows.CloseHandle(process)
	state, _ := windows.WaitForSingleObject(process, 0)
	return state == uint32(windows.WAIT_TIMEOUT)
}
