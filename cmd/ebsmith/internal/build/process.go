package build

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// trialVariable holds the scratch folder, and marks every process of a trial.
const trialVariable = "EBSMITH_TRIAL"

// execute runs eb and hands on the lines that it prints. When it returns, nothing that eb has started is still running.
func (t *Trial) execute(ctx context.Context, args []string, each func(line string)) (passed bool, err error) {
	cmd := exec.CommandContext(ctx, t.eb, args...)
	mark := trialVariable + "=" + t.Dir
	cmd.Env = slices.Concat(os.Environ(), t.env, []string{mark, "TMPDIR=" + t.Dir, "PYTHONUNBUFFERED=1"})
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	out, in := io.Pipe()
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = in, in, time.Second
	cmd.Cancel = func() error { endAll(cmd.Process.Pid, mark); return nil }
	if err := cmd.Start(); err != nil {
		return false, err
	}
	go func() {
		err := cmd.Wait()
		endAll(cmd.Process.Pid, mark)
		passed = err == nil || errors.Is(err, exec.ErrWaitDelay)
		_ = in.Close()
	}()
	_ = eachLine(out, func(line string) bool { each(line); return true }) // a pipe only ends
	return passed, ctx.Err()
}

// endAll asks the processes of a trial to end, so that mpirun and its like can clean up, and then kills what is left.
func endAll(leader int, mark string) {
	const pause, patience, attempts = 50 * time.Millisecond, 20, 40
	var pids []int
	for i := range attempts {
		pids = processesOf(leader, mark, pids)
		if len(pids) == 0 && syscall.Kill(-leader, 0) != nil {
			return
		}
		signal := syscall.SIGKILL
		if i == 0 {
			signal = syscall.SIGTERM
		}
		if i == 0 || i >= patience {
			for _, pid := range append(pids, -leader) {
				_ = syscall.Kill(pid, signal) // it may have ended by itself
			}
		}
		time.Sleep(pause)
	}
}

// processesOf finds the living processes that are known already, are in the leader's session or carry the mark, and
// their descendants. Without /proc it finds none, which leaves only the leader's group.
func processesOf(leader int, mark string, known []int) (pids []int) {
	entries, _ := os.ReadDir("/proc")
	children := map[string][]int{}
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		stat, _ := os.ReadFile("/proc/" + entry.Name() + "/stat")
		fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
		if len(fields) < 4 || fields[0] == "Z" {
			continue
		}
		parent, session := fields[1], fields[3]
		env, _ := os.ReadFile("/proc/" + entry.Name() + "/environ")
		if session == strconv.Itoa(leader) || slices.Contains(known, pid) || bytes.Contains(env, []byte(mark+"\x00")) {
			pids = append(pids, pid)
		} else {
			children[parent] = append(children[parent], pid)
		}
	}
	for i := 0; i < len(pids); i++ {
		pids = append(pids, children[strconv.Itoa(pids[i])]...)
	}
	return pids
}
