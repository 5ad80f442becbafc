package fetch

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// runGit runs git until it ends or its progress reports fall silent.
func runGit(ctx context.Context, folder string, environment []string, timeout time.Duration, args []string) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	log := &progressLog{timeout: timeout, alarm: time.AfterFunc(timeout, func() { cancel(silence(timeout)) })}
	defer log.alarm.Stop()

	git := exec.CommandContext(ctx, "git", args...)
	git.Dir, git.Env, git.Stderr = folder, environment, log
	// In a session of its own ssh has no terminal to prompt on, and git's helpers can be stopped along with it.
	git.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	git.Cancel = func() error { return syscall.Kill(-git.Process.Pid, syscall.SIGKILL) }
	git.WaitDelay = time.Second
	if err := git.Run(); err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return cmp.Or(context.Cause(ctx), log.firstError(), err)
	}
	return nil
}

// A progressLog restarts the timeout whenever git writes, and keeps the end of the output.
type progressLog struct {
	alarm   *time.Timer
	timeout time.Duration
	last    []byte
}

func (h *progressLog) Write(p []byte) (int, error) {
	const kept = 4 << 10
	h.alarm.Reset(h.timeout)
	h.last = append(h.last[max(0, len(h.last)-kept):], p...)
	return len(p), nil
}

// firstError returns git's first error, with the credentials of any address in it hidden, or nil.
func (h *progressLog) firstError() error {
	for line := range strings.FieldsFuncSeq(string(h.last), func(r rune) bool { return r == '\r' || r == '\n' }) {
		words := strings.Fields(line)
		if len(words) < 2 || words[0] != "fatal:" && words[0] != "error:" {
			continue
		}
		return errors.New(text.Redact(strings.Join(words[1:], " ")))
	}
	return nil
}

// throughXZ compresses what write produces as Python's lzma module does. Only liblzma with one thread gives those
// bytes, which is why this takes the program and not a Go library.
func throughXZ(ctx context.Context, out io.Writer, write func(io.Writer) error) error {
	xz := exec.CommandContext(ctx, "xz", "--compress", "--stdout", "--format=xz", "--check=crc64", "-6", "--threads=1")
	var stderr bytes.Buffer
	xz.Env, xz.Stderr = environmentWithout("XZ_OPT", "XZ_DEFAULTS"), &stderr
	input, err := xz.StdinPipe()
	if err != nil {
		return err
	}
	output, err := xz.StdoutPipe()
	if err != nil {
		return err
	}
	if err := xz.Start(); err != nil {
		return err
	}
	written := make(chan error, 1)
	go func() { written <- errors.Join(write(input), input.Close()) }()
	_, stored := io.Copy(out, output)
	_ = output.Close() // lets xz end if the disk failed first
	packed := <-written
	if err := xz.Wait(); err != nil && stored == nil {
		return fmt.Errorf("xz: %w: %s", err, bytes.TrimSpace(stderr.Bytes()))
	}
	return cmp.Or(stored, packed)
}

func environmentWithout(names ...string) []string {
	return slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(names, name)
	})
}
