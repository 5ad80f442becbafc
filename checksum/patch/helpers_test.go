package patch

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ebsmith/ebsmith/checksum/archive"
	"github.com/ebsmith/ebsmith/checksum/archive/archivetest"
)

// tb is what the helpers need of both *testing.T and *rapid.T.
type tb interface {
	Helper()
	Fatal(args ...any)
}

func must(t tb, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// numbered gives the lines "line from" to "line to".
func numbered(from, to int) string {
	var b strings.Builder
	for n := from; n <= to; n++ {
		fmt.Fprintf(&b, "line %d\n", n)
	}
	return b.String()
}

// attemptOn applies diffs to files.
func attemptOn(t *testing.T, files map[string]string, diffs []fileDiff, level int, backward bool) *attempt {
	t.Helper()
	a, err := archive.Layout{Dir: "."}.Read(t.Context(), archivetest.Save(t, "a.tar", archivetest.Tar(t, files)), func(string) bool { return true })
	must(t, err)
	s := &series{buildFolder: buildFolder{archive: a, changed: map[string]*archive.Node{}, budget: maxSteps}}
	return s.attempt(step{Patch: Patch{Level: &level}, diffs: diffs}, backward)
}
