package git_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/git"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/git/gittest"
)

func TestRevisionsFollowRenamesMovesAndMerges(t *testing.T) {
	const body = "a\nb\nc\nd\ne\nf\n"
	r := gittest.New(t)
	commit := func(path, first string) {
		r.Write(path, first+"\n"+body)
		r.Commit()
	}
	r.Write("ours/wren-1.eb", "ours\n"+body)
	commit("old/wren-0.eb", "first")
	r.Git("rm", "old/wren-0.eb")
	commit("old/wren-1.eb", "renamed")
	r.Git("rm", "old/wren-1.eb")
	commit("up/wren-1.eb", "moved")
	r.Git("switch", "-c", "side")
	commit("up/wren-1.eb", "side")
	r.Git("switch", "-")
	commit("other.txt", "other")
	r.Git("merge", "--no-commit", "side")
	commit("up/wren-1.eb", "merged")

	repo, err := git.Open(t.Context(), r.Dir)
	if err != nil {
		t.Fatal(err)
	}
	log, err := repo.Log(t.Context(), ".eb")
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	revisions, isWhole, err := log.Revisions("wren-1.eb", func(path string) bool { return strings.HasPrefix(path, "up/") })
	var got []string
	for _, revision := range revisions {
		got = append(got, strings.TrimSuffix(revision.Text, "\n"+body))
	}
	if want := []string{"merged", "side", "moved", "renamed", "first"}; err != nil || !isWhole || !slices.Equal(got, want) {
		t.Errorf("got %v, whole %v, error %v; want %v", got, isWhole, err, want)
	}
}
