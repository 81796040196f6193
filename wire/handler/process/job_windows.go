package process

import (
	"errors"
	"os/exec"
	"runtime"
	"sync"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

const (
	stopPoll = 10 * time.Millisecond
	killWait = time.Second
)

// Guard starts programs. Each is in a job object, which Windows ends if this process dies.
type Guard struct{}

// NewGuard needs nothing on Windows.
func NewGuard() (*Guard, error) { return &Guard{}, nil }

// Close has nothing to do on Windows.
func (*Guard) Close() {}

type tree struct {
	mu  sync.Mutex
	job windows.Handle
	// leader is the program, and names its process group.
	leader uint32
}

// accounting is JOBOBJECT_BASIC_ACCOUNTING_INFORMATION.
type accounting struct {
	_               [4]int64
	_, _, active, _ uint32
}

// start creates the program suspended, so that it can start nothing before it is in the job.
func (*Guard) start(cmd *exec.Cmd, _ []string) (*tree, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	t := &tree{job: job}
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_SUSPENDED | windows.CREATE_NEW_PROCESS_GROUP | consoleFlag()}
	if err = t.setLimits(windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE); err == nil {
		err = cmd.Start()
	}
	if err == nil {
		if err = t.adopt(cmd); err != nil {
			_ = cmd.Process.Kill()
			_ = cmd.Wait()
		}
	}
	if err != nil {
		t.release()
		return nil, err
	}
	return t, nil
}

func (t *tree) adopt(cmd *exec.Cmd) error {
	var assignErr error
	err := cmd.Process.WithHandle(func(process uintptr) {
		assignErr = windows.AssignProcessToJobObject(t.job, windows.Handle(process))
	})
	if err = errors.Join(err, assignErr); err != nil {
		return err
	}
	t.leader = uint32(cmd.Process.Pid)
	return resume(t.leader)
}

// resume starts the one thread of a suspended process, whose handle os/exec doesn't keep.
func resume(pid uint32) error {
	snapshot, err := windows.CreateToolhelp32Snapshot(windows.TH32CS_SNAPTHREAD, 0)
	if err != nil {
		return err
	}
	defer windows.CloseHandle(snapshot)
	entry := windows.ThreadEntry32{Size: uint32(unsafe.Sizeof(windows.ThreadEntry32{}))}
	for err = windows.Thread32First(snapshot, &entry); err == nil && entry.OwnerProcessID != pid; {
		err = windows.Thread32Next(snapshot, &entry)
	}
	if err != nil {
		return err
	}
	thread, err := windows.OpenThread(windows.THREAD_SUSPEND_RESUME, false, entry.ThreadID)
	if err != nil {
		return err
	}
	defer windows.CloseHandle(thread)
	_, err = windows.ResumeThread(thread)
	return err
}

func (t *tree) setLimits(flags uint32) error {
	limits := new(windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION)
	limits.BasicLimitInformation.LimitFlags = flags
	defer pin(limits)()
	_, err := windows.SetInformationJobObject(t.job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(limits)), uint32(unsafe.Sizeof(*limits)))
	return err
}

func (t *tree) stop(grace time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.emptiesWithin(0) {
		return
	}
	sendBreak(t.leader)
	if !t.emptiesWithin(grace) {
		_ = windows.TerminateJobObject(t.job, 1)
		t.emptiesWithin(killWait)
	}
}

// emptiesWithin is also true of a job that has been released.
func (t *tree) emptiesWithin(patience time.Duration) bool {
	state := new(accounting)
	defer pin(state)()
	for began := time.Now(); t.job != 0; time.Sleep(stopPoll) {
		err := windows.QueryInformationJobObject(t.job, windows.JobObjectBasicAccountingInformation, uintptr(unsafe.Pointer(state)), uint32(unsafe.Sizeof(*state)), nil)
		if err == nil && state.active == 0 {
			break
		}
		if time.Since(began) >= patience {
			return false
		}
	}
	return true
}

func (t *tree) release() {
	t.mu.Lock()
	defer t.mu.Unlock()
	_ = t.setLimits(0)
	_ = windows.CloseHandle(t.job)
	t.job = 0
}

// pin keeps a value in place while its address travels as a uintptr.
func pin(pointer any) (unpin func()) {
	var pinner runtime.Pinner
	pinner.Pin(pointer)
	return pinner.Unpin
}
