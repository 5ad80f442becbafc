package workspace

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestANamedPipeInATreeHoldsNothingUp(t *testing.T) {
	dir := t.TempDir()
	pipe := filepath.Join(dir, "knot-1.eb")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Skip(err)
	}
	for _, held := range []bool{false, true} {
		if held {
			writer, err := os.OpenFile(pipe, os.O_RDWR, 0)
			if err != nil {
				t.Fatal(err)
			}
			t.Cleanup(func() { _ = writer.Close() })
		}
		w, err := Call{Dir: Dir(dir), Robot: []string{dir}}.Open()
		if err != nil {
			t.Fatal(err)
		}
		if _, err := w.Load(pipe); err == nil {
			t.Errorf("with a writer: %t, the pipe was read as an easyconfig", held)
		}
	}
}
