package process

import "golang.org/x/sys/unix"

// zombie is SZOMB of <sys/proc.h>.
const zombie = 5

// processTable lists the live processes. One belongs to the tree if it is in its session.
func (t *tree) processTable() (table []entry) {
	processes, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	for _, p := range processes {
		if pid := int(p.Proc.P_pid); pid > 0 && p.Proc.P_stat != zombie {
			session, _ := unix.Getsid(pid)
			table = append(table, entry{pid: pid, parent: int(p.Eproc.Ppid), belongs: session == t.Leader})
		}
	}
	return table
}
