package review

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/cache"
	"github.com/ebsmith/ebsmith/easyconfig/diff"
	"github.com/ebsmith/ebsmith/easyconfig/text"
	"github.com/ebsmith/ebsmith/easyconfig/textdiff"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
	"github.com/ebsmith/ebsmith/easyconfig/version"
)

// A Document is an easyconfig whose text could be read.
type Document struct {
	*easyconfig.File
	// Err says why it does not evaluate. It can still be compared as text.
	Err error
}

// NewDocument takes the results of [easyconfig.Parse] or of loading a tree's
// entry. It fails only if there is no text to compare. Comparisons get
// posted, so it forgets the private variables.
func NewDocument(file *easyconfig.File, err error) (Document, error) {
	var fault *easyconfig.Error
	if file == nil || errors.As(err, &fault) && fault.Kind == easyconfig.Limit && file.Source() == "" {
		return Document{}, err
	}
	if file.MayBePrivate() {
		file, err = file.Public()
	}
	return Document{file, err}, nil
}

// Software returns the name that the file gives, or if it does not evaluate,
// the part of its file name before the version.
func (d Document) Software() string {
	if d.Name() != "" {
		return d.Name()
	}
	name := strings.TrimSuffix(path.Base(d.Path()), ".eb")
	if folder := path.Base(path.Dir(d.Path())); strings.HasPrefix(name, folder+"-") {
		return folder
	}
	for i := 1; i < len(name); i++ {
		if name[i-1] == '-' && text.IsDigit(name[i]) {
			return name[:i-1]
		}
	}
	return name
}

// A Comparison is a file set against an older one.
type Comparison struct {
	Old, New Document
	// Lines is the number of lines removed or added, line ends aside.
	Lines int
}

// Compare sets two files against each other.
func Compare(old, file Document) Comparison {
	return Comparison{old, file, textdiff.Distance(text.Plain(old.Source()), text.Plain(file.Source()))}
}

// Changes lists what changed in meaning, or says which file does not evaluate.
func (c Comparison) Changes() ([]diff.Change, error) {
	if err := cmp.Or(c.New.Err, c.Old.Err); err != nil {
		return nil, err
	}
	return diff.Compare(c.Old.File, c.New.File), nil
}

// SavedDifferently reports whether only one file has a byte order mark, or
// Windows line ends.
func (c Comparison) SavedDifferently() bool {
	a, b := c.Old.Source(), c.New.Source()
	return strings.HasPrefix(a, text.BOM) != strings.HasPrefix(b, text.BOM) ||
		strings.Contains(a, "\r\n") != strings.Contains(b, "\r\n")
}

// Neighbours finds the files in a tree that others are compared with. It is safe for concurrent use.
type Neighbours struct {
	tree       *tree.Tree
	bySoftware cache.Map[string, []Document]
}

// NewNeighbours reads nothing yet.
func NewNeighbours(t *tree.Tree) *Neighbours { return &Neighbours{tree: t} }

// versionsOf returns the files of a software, oldest version first.
func (n *Neighbours) versionsOf(software string) []Document {
	return n.bySoftware.Get(software, func() (files []Document) {
		for _, entry := range n.tree.ReadEntries(software) {
			if file, err := NewDocument(entry.Load()); err == nil {
				files = append(files, file)
			}
		}
		slices.SortStableFunc(files, byVersion)
		return files
	})
}

func byVersion(a, b Document) int {
	return cmp.Or(version.Compare(a.Version(), b.Version()), strings.Compare(path.Base(a.Path()), path.Base(b.Path())))
}

// mostNeighbours keeps the time for a folder of one software's builds in step with their number.
const mostNeighbours = 100

// Nearest compares a file with the others of its software that are closest in version, and returns first
// the one with the fewest changed lines. Ties go to the same toolchain name,
// and then to the closest version that is not later.
func (n *Neighbours) Nearest(file Document) []Comparison {
	versions := n.versionsOf(file.Software())
	at, _ := slices.BinarySearchFunc(versions, file, byVersion)
	var neighbours []Comparison
	for _, old := range text.Around(versions, at, mostNeighbours) {
		// However the file was reached, it is not its own neighbour.
		if path.Base(old.Path()) != path.Base(file.Path()) || old.Source() != file.Source() {
			neighbours = append(neighbours, Compare(old, file))
		}
	}
	own := file.Toolchain()
	slices.SortStableFunc(neighbours, func(a, b Comparison) int {
		if a.Lines != b.Lines {
			return a.Lines - b.Lines
		}
		x, y := a.Old.Toolchain(), b.Old.Toolchain()
		return cmp.Or(
			text.TrueFirst(x.Name == own.Name, y.Name == own.Name),
			closestEarlier(file.Version(), a.Old.Version(), b.Old.Version()),
			closestEarlier(own.Version, x.Version, y.Version),
		)
	})
	return neighbours
}

// closestEarlier orders versions from own downwards, then from own upwards.
func closestEarlier(own, a, b string) int {
	earlyA, earlyB := version.Compare(a, own) <= 0, version.Compare(b, own) <= 0
	if earlyA && earlyB {
		return version.Compare(b, a)
	}
	return cmp.Or(text.TrueFirst(earlyA, earlyB), version.Compare(a, b))
}

// sortNewest orders neighbours as upstream's bot does: by the date of their
// first commit and then by path, both falling.
func sortNewest(neighbours []Comparison, added map[string]time.Time) {
	slices.SortFunc(neighbours, func(a, b Comparison) int {
		x, y := a.Old.Path(), b.Old.Path()
		return cmp.Or(added[y].Compare(added[x]), strings.Compare(y, x))
	})
}
