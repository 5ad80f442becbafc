package migrate

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/draft"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/origin"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/write"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// sourceMark starts the comment by which a new easystack names the old one, unless that lies beside it or one folder up.
const sourceMark = "# ebsmith: migrated from "

// findResult chooses the path of the new easystack, and returns the file if it exists. Where the usual name belongs to an
// easystack from another folder, the names of the old one's folders go before it.
func (m *move) findResult(plan *draft.Plan) (*origin.Easystack, error) {
	out, name := filepath.Split(m.old.Destination(m.w, m.To))
	free := ""
	for dir := filepath.Dir(m.old.Path()); ; name, dir = filepath.Base(dir)+"-"+name, filepath.Dir(dir) {
		path := filepath.Join(out, name)
		switch {
		case slices.ContainsFunc(plan.Easystacks, func(other write.Change) bool { return other.After.Path == path }):
		case workspace.IsFile(path):
			present, err := origin.ReadEasystack(&draft.Plan{}, m.w, m.w.Short(path))
			if err != nil || m.isSourceOf(present) {
				return present, err
			}
		case free == "":
			free = path
		}
		if dir == filepath.Dir(dir) {
			break
		}
	}
	if m.update.Path = free; free == "" {
		return nil, fmt.Errorf("every name for the result of %s belongs to another easystack; give --out", m.w.Short(m.old.Path()))
	}
	return nil, nil
}

// isSourceOf tells the old easystack's own result from that of a namesake.
func (m *move) isSourceOf(present *origin.Easystack) bool {
	dir, own := filepath.Dir(present.Path()), filepath.Dir(m.old.Path())
	if source := sourceOf(present.Source()); source != "" {
		if from := filepath.Dir(filepath.Join(dir, source)); workspace.IsDir(from) {
			return workspace.SameFile(from, own)
		}
	} else {
		for _, near := range []string{dir, filepath.Dir(dir)} {
			if workspace.IsFile(filepath.Join(near, filepath.Base(m.old.Path()))) {
				return workspace.SameFile(near, own)
			}
		}
	}
	// Its source has moved, or it names none.
	return slices.ContainsFunc(m.placesIn(present), func(at int) bool { return at >= 0 })
}

func sourceOf(src string) string {
	_, rest, _ := strings.Cut(src, "\n"+sourceMark)
	path, _ := strconv.Unquote(strings.TrimSpace(rest[:text.LineEnd(rest, 0)])) // a damaged mark is none
	return path
}

// withSource returns the text of a result, with the mark if it needs one.
func withSource(result write.File, source string) string {
	dir, from := filepath.Dir(result.Path), filepath.Dir(source)
	isPlain := from == dir || from == filepath.Dir(dir) && !workspace.IsFile(filepath.Join(dir, filepath.Base(source)))
	path, err := filepath.Rel(dir, source)
	if isPlain || err != nil || sourceOf(result.Text) != "" {
		return result.Text
	}
	newline := text.Newline(result.Text)
	return strings.TrimSuffix(result.Text, newline) + newline + sourceMark + strconv.Quote(path) + newline
}
