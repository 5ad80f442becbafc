package origin

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/draft"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/bump"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
)

// downloads lists what a file fetches for the software itself, without the names under which that is stored.
func downloads(file *easyconfig.File) (all []string) {
	for _, source := range file.Sources() {
		part := source.List.Owner
		switch {
		case source.Kind != easyconfig.KindSource, part.Name != "" && part.Name != file.Name() && part.Version != file.Version():
		case source.Git() != nil:
			all = append(all, fmt.Sprint(*source.Git()))
		default:
			all = append(all, cmp.Or(append(source.URLs(), source.Name)...))
		}
	}
	return all
}

func nextVersion(v string) string {
	for i := len(v) - 1; i >= 0; i-- {
		if '0' <= v[i] && v[i] < '9' {
			return v[:i] + string(v[i]+1) + v[i+1:]
		}
	}
	return v + "1"
}

// The property holds for the demo tree, and for a real one in EBSMITH_BENCH_TREE.
func TestANewVersionChangesTheOwnSourceOrLeavesAnOpenPoint(t *testing.T) {
	offline := true
	call := workspace.Call{
		Dir: workspace.Dir(t.TempDir()), Robot: []string{cmp.Or(os.Getenv("EBSMITH_BENCH_TREE"), os.Getenv("PWD")+"/../../../../golden/testdata/demo")},
		Fetch: workspace.Fetch{Offline: &offline, Sourcepath: []string{t.TempDir()}},
	}
	w, err := call.Open()
	if err != nil {
		t.Fatal(err)
	}
	moved := 0
	for _, entry := range w.Tree.All() {
		base, err := entry.Load()
		if err != nil || downloads(base) == nil {
			continue
		}
		plan := &draft.Plan{Preview: true}
		if err := plan.Add(t.Context(), w, Bump{Inputs: []string{entry.Path()}, Request: bump.Request{Version: nextVersion(base.Version())}}); err != nil {
			t.Fatalf("%s: %v", entry.FileName, err)
		}
		for _, d := range plan.Drafts {
			// Offline, a missing sum is open for every source that has changed.
			isOpen := slices.ContainsFunc(d.Remarks, func(r remark.Remark) bool { return r.Open && r.Kind != remark.Checksum })
			if !slices.Equal(downloads(base), downloads(d.File)) {
				moved++
			} else if !isOpen {
				t.Errorf("%s keeps %v without an open point", entry.FileName, downloads(base))
			}
		}
	}
	if t.Logf("%d files got another source", moved); moved == 0 {
		t.Error("nothing was tried")
	}
}
