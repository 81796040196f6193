package process

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strconv"
)

// processTable lists the live processes. One belongs to the tree if it is in
// its session or, having left that as a daemon does, still has its marks.
func (t *tree) processTable() (table []entry) {
	folders, _ := os.ReadDir("/proc")
	for _, folder := range folders {
		pid, err := strconv.Atoi(folder.Name())
		if err != nil {
			continue
		}
		// The fields follow the name, which is in brackets and may hold anything (proc_pid_stat(5)).
		stat, _ := os.ReadFile("/proc/" + folder.Name() + "/stat")
		var state string
		var parent, group, session int
		_, err = fmt.Sscan(string(stat[bytes.LastIndexByte(stat, ')')+1:]), &state, &parent, &group, &session)
		if err == nil && state != "Z" {
			table = append(table, entry{pid: pid, parent: parent, belongs: session == t.Leader || t.marked(pid)})
		}
	}
	return table
}

func (t *tree) marked(pid int) bool {
	environ, _ := os.ReadFile(fmt.Sprintf("/proc/%d/environ", pid))
	variables := bytes.Split(environ, []byte{0})
	for _, mark := range t.Marks {
		if !slices.ContainsFunc(variables, func(variable []byte) bool { return bytes.Equal(variable, mark) }) {
			return false
		}
	}
	return len(t.Marks) > 0
}
