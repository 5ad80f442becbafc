package lint

import (
	"hash/maphash"
	"sync"
	"unique"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// A family is what the tree's readable easyconfigs of one software say, without their syntax trees.
type family struct {
	members []member
	// sums holds the sum by the name of a download, and versions the version by a sum. They tell when claims is worth its memory.
	sums, versions agreement
	// claims returns all that the files say of their downloads.
	claims func() claimIndex
}

type member struct {
	entry       *tree.Entry
	moduleClass unique.Handle[string]
}

func (g *treeGraph) familyOf(software string) *family {
	return g.families.Get(software, func() *family {
		f := &family{sums: agreement{}, versions: agreement{}}
		for _, entry := range g.tree.Entries(software) {
			if file, err := entry.Peek(); err == nil {
				f.add(entry, file)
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

func (f *family) add(entry *tree.Entry, file *easyconfig.File) {
	f.members = append(f.members, member{entry, unique.Make(file.Param("moduleclass").Text())})
	for _, c := range claimsOf(file) {
		f.sums.add(c.Name, c.sums[0].Text())
		for _, sum := range c.sums {
			f.versions.add(sum.Text(), c.version())
		}
	}
}

// An agreement holds, as hashes, the one value that each key has been given, or that it has had several.
type agreement map[uint64]uint64

const several = 0

var hashSeed = maphash.MakeSeed()

func (a agreement) add(key, value string) {
	if a.differs(key, value) {
		a[maphash.String(hashSeed, key)] = several
	} else {
		a[maphash.String(hashSeed, key)] = maphash.String(hashSeed, value)
	}
}

// differs reports whether a key has been given another value.
func (a agreement) differs(key, value string) bool {
	had, known := a[maphash.String(hashSeed, key)]
	return known && had != maphash.String(hashSeed, value)
}
