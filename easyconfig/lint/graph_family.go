package lint

import (
	"hash/maphash"
	"slices"
	"sync"
	"unique"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// A family is what the tree's readable easyconfigs of one software say, without their syntax trees.
type family struct {
	members []*member
	// sums holds the sum by the name of a download, and versions the version by a sum. They tell when claims is worth its memory.
	sums, versions agreement
	// claims returns all that the files say of their downloads.
	claims func() claimIndex
}

// A member is the digest of one file.
type member struct {
	entry          *tree.Entry
	moduleClass    unique.Handle[string]
	sums, versions []statement
}

// A statement gives a key a value, both as hashes.
type statement struct{ key, value uint64 }

var hashSeed = maphash.MakeSeed()

func stating(key, value string) statement {
	return statement{maphash.String(hashSeed, key), maphash.String(hashSeed, value)}
}

// memberOf is nil for a file that does not evaluate.
func (g *treeGraph) memberOf(entry *tree.Entry) *member {
	return g.digests.Get(entry, func() *member {
		file, err := entry.Peek()
		if err != nil {
			return nil
		}
		m := &member{entry: entry, moduleClass: unique.Make(file.Param("moduleclass").Text())}
		for _, c := range claimsOf(file) {
			m.sums = append(m.sums, stating(c.Name, c.sums[0].Text()))
			for _, sum := range c.sums {
				m.versions = append(m.versions, stating(sum.Text(), c.version()))
			}
		}
		return m
	})
}

func (g *treeGraph) familyOf(software string) *family {
	return g.families.Get(software, func() *family {
		f := &family{sums: agreement{}, versions: agreement{}}
		for _, entry := range g.tree.Entries(software) {
			if m := g.memberOf(entry); m != nil {
				f.members = append(f.members, m)
				f.sums.add(m.sums)
				f.versions.add(m.versions)
			}
		}
		f.claims = sync.OnceValue(func() claimIndex {
			var files []*easyconfig.File
			for _, m := range f.members {
				if file, err := m.entry.Peek(); err == nil {
					files = append(files, file)
				}
			}
			return indexClaims(files...)
		})
		return f
	})
}

// family returns that of the file being checked. In a pass that postpones it, it is an empty one, and the file leaves its digest.
// That spares a run over many files from reading each a second time for the sake of its relatives.
func (p *pass) family() *family {
	if p.postpones == nil {
		return p.graph.familyOf(p.file.Name())
	}
	p.digest = p.graph.memberOf(p.postpones)
	return &noFamily
}

var noFamily family

// mayConcern reports whether a rule could find anything in a file by comparing it with its family.
func (f *family) mayConcern(m *member) bool {
	_, others := f.otherClass(m.entry.FileName, m.moduleClass.Value())
	return others > 0 || slices.ContainsFunc(m.sums, f.sums.differs) || slices.ContainsFunc(m.versions, f.versions.differs)
}

// otherClass returns the module class on which all the other files agree, and their number, unless it is the file's own.
func (f *family) otherClass(fileName, own string) (theirs string, others int) {
	for _, other := range f.members {
		if other.entry.FileName == fileName {
			continue
		}
		class := other.moduleClass.Value()
		if class == own || class == "" || others > 0 && class != theirs {
			return "", 0
		}
		theirs, others = class, others+1
	}
	return theirs, others
}

// An agreement holds the one value that each key has been given, or that it has had several.
type agreement map[uint64]uint64

const several = 0

func (a agreement) add(statements []statement) {
	for _, s := range statements {
		if a.differs(s) {
			s.value = several
		}
		a[s.key] = s.value
	}
}

// differs reports whether the key has been given another value.
func (a agreement) differs(s statement) bool {
	had, known := a[s.key]
	return known && had != s.value
}
