package history

import (
	"path/filepath"
	"testing"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/git/gittest"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
)

func TestOnlyCommittedFilesExisted(t *testing.T) {
	repo, outside := gittest.New(t), t.TempDir()
	repo.Write("w/old.eb", "name = 'old'\n")
	repo.Commit()
	repo.Write("w/new.eb", "name = 'new'\n")
	past := At(t.Context(), repo.Dir, "HEAD")
	for path, want := range map[string]bool{
		filepath.Join(repo.Dir, "w/old.eb"): true, filepath.Join(repo.Dir, "w/new.eb"): false, filepath.Join(outside, "w/old.eb"): false,
	} {
		if got := past.Existed(workspace.LintPath(path)); got != want {
			t.Errorf("%s: got %t", path, got)
		}
	}
	if At(t.Context(), outside, "HEAD").Existed(workspace.LintPath(filepath.Join(outside, "old.eb"))) {
		t.Error("a file existed without a checkout")
	}
}
