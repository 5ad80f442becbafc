// Package outdated asks whether an easyconfig's software, components and extensions have newer releases.
package outdated

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/parallel"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
	"github.com/ebsmith/ebsmith/easyconfig/version"
)

// A tree's sources are on hundreds of hosts. Each service gets its own share of look-ups, so
// that one that makes its clients wait does not hold up the others.
const lookUpsPerService = 24

// A Status is what upstream says about an item of a file.
type Status struct {
	File *easyconfig.File
	Item // its Err also tells why a look-up failed
	upstream.Answer
}

// Failed reports whether somebody should have had the answer. That an index lacks a name which was merely guessed
// means that there is nobody to ask.
func (s Status) Failed() bool {
	isKnown := func(p upstream.Project) bool { return !p.Guessed }
	return s.Err != nil && len(s.Projects) > 0 && (!errors.Is(s.Err, upstream.ErrNotFound) || slices.ContainsFunc(s.Projects, isKnown))
}

// Check fills in the answer or the error of each status whose item has somebody to ask.
func Check(ctx context.Context, client *upstream.Client, statuses []Status, progress parallel.Progress) {
	byService := map[upstream.Service][]*Status{}
	var total int
	for i, status := range statuses {
		if status.Err == nil {
			service := status.Projects[0].Service
			byService[service], total = append(byService[service], &statuses[i]), total+1
		}
	}
	queues := slices.Collect(maps.Values(byService))
	tick := progress.Counter(total)
	parallel.Within(len(queues), len(queues), func(q int) {
		parallel.Within(len(queues[q]), lookUpsPerService, func(i int) {
			status := queues[q][i]
			status.Answer, status.Err = client.Latest(ctx, status.Projects)
			tick()
		})
	})
}

// Software returns the item of a file's own software.
func Software(file *easyconfig.File, trees *tree.Tree) Item {
	software := Items(file, trees)[0]
	if software.Scope != easyconfig.TopLevel {
		return Item{Err: fmt.Errorf("%s is a bundle with a version of its own", file.Name())}
	}
	return software
}

// Latest returns what upstream says about the software of a file.
func Latest(ctx context.Context, client *upstream.Client, trees *tree.Tree, file *easyconfig.File) (upstream.Answer, error) {
	software := Software(file, trees)
	if software.Err != nil {
		return upstream.Answer{}, software.Err
	}
	return client.Latest(ctx, software.Projects)
}

// Newest keeps of each software the file with the newest version; among those, the one of
// the newest generation, and then the plainest. The order stays.
func Newest(files []*easyconfig.File, trees *tree.Tree) []*easyconfig.File {
	generation := func(f *easyconfig.File) string {
		core, _ := trees.Core(f.Toolchain())
		return core.Version
	}
	newer := func(a, b *easyconfig.File) bool {
		if order := version.Compare(a.Version(), b.Version()); order != 0 {
			return order > 0
		}
		return cmp.Or(
			version.Compare(generation(a), generation(b)),
			version.Compare(a.Toolchain().Version, b.Toolchain().Version),
			len(b.Suffix())-len(a.Suffix()),
		) > 0
	}
	newest := map[string]*easyconfig.File{}
	for _, file := range files {
		if best := newest[file.Name()]; best == nil || newer(file, best) {
			newest[file.Name()] = file
		}
	}
	return slices.DeleteFunc(slices.Clone(files), func(file *easyconfig.File) bool { return newest[file.Name()] != file })
}
