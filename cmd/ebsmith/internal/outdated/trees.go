package outdated

import (
	"regexp"
	"sync"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
	"github.com/ebsmith/ebsmith/easyconfig/version"
)

// fromTrees stands where the name of an index would.
const fromTrees upstream.Service = "trees"

// inTrees returns for each file the latest version that the trees have of its software.
func inTrees(files []*easyconfig.File, trees *tree.Tree) []Status {
	statuses := make([]Status, len(files))
	tree.Overlap(len(files), func(i int) {
		file := files[i]
		latest, isWrapper := file.Version(), tree.Summarise(file).IsWrapper
		for _, entry := range trees.ReadEntries(file.Name()) {
			// A wrapper, such as Java 21, has no release of its own.
			if s := entry.Summary(); s.Err == nil && s.IsWrapper == isWrapper && isLater(s.Spec.Version, latest) {
				latest = s.Spec.Version
			}
		}
		statuses[i] = Status{
			File: file, Item: Item{Scope: easyconfig.TopLevel, Name: file.Name(), Version: file.Version()},
			Answer: upstream.Answer{Service: fromTrees, Latest: latest, Newer: latest != file.Version()},
		}
	})
	return statuses
}

var notation = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:(\d{6,8})(?:\D|$)|([0-9a-f]{7,40})$|(\D*))`) })

// isLater compares only versions of one notation. A snapshot's date says nothing of a numbered release, and a commit of anything.
func isLater(a, b string) bool {
	x, y := notation().FindStringSubmatch(a), notation().FindStringSubmatch(b)
	return len(x[1]) == len(y[1]) && x[2]+y[2] == "" && x[3] == y[3] && version.Compare(a, b) > 0
}
