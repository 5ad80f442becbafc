package needs

import (
	"slices"
	"sync"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/cache"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/parallel"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// A Catalogue knows what the software of a tree installs. It reads no more than a question takes, and is safe for concurrent use.
type Catalogue struct {
	trees *tree.Tree
	// byStem holds the names of all software.
	byStem func() map[string][]string
	survey func() survey

	stocks cache.Map[*tree.Entry, *stock]
}

// A survey is what the newest easyconfig of each software says.
type survey struct {
	holders map[thing][]*stock
	// users counts, by software, those that depend on it.
	users map[string]int
}

// NewCatalogue reads nothing yet.
func NewCatalogue(trees *tree.Tree) *Catalogue {
	c := &Catalogue{trees: trees}
	c.byStem = sync.OnceValue(func() map[string][]string {
		byStem := map[string][]string{}
		for _, name := range trees.Names() {
			byStem[stem(name)] = append(byStem[stem(name)], name)
		}
		return byStem
	})
	c.survey = sync.OnceValue(c.takeSurvey)
	return c
}

// namesakes returns the software that has the first of some names that any has. Those spelt most like it come first.
func (c *Catalogue) namesakes(w wish) (found []string) {
	for _, name := range w.spellings {
		alike := c.byStem()[stem(name)]
		for _, isAlike := range []func(string) bool{
			func(software string) bool { return software == name },
			func(software string) bool { return fold(software) == fold(name) },
			func(string) bool { return w.mayDropLib() },
		} {
			for _, software := range alike {
				if isAlike(software) && !slices.Contains(found, software) {
					found = append(found, software)
				}
			}
		}
		if found != nil && !w.isPackage() {
			break
		}
	}
	if len(found) > 0 {
		if heir, dropIn := facts.Successor(found[0]); dropIn && slices.Contains(c.byStem()[stem(heir)], heir) {
			found = slices.Insert(found, 0, heir)
		}
	}
	return found
}

// stockAt returns that of an entry, or nil if its file cannot be read.
func (c *Catalogue) stockAt(entry *tree.Entry) *stock {
	return c.stocks.Get(entry, func() *stock {
		if file, err := entry.Peek(); err == nil {
			return stockOf(file)
		}
		return nil
	})
}

func (c *Catalogue) takeSurvey() survey {
	entries := c.trees.OnePerSoftware()
	tree.Read(entries)
	stocks, used := make([]*stock, len(entries)), make([][]string, len(entries))
	parallel.Each(len(entries), func(i int) {
		src, err := entries[i].Source()
		if err != nil {
			return
		}
		easyconfig.Glance(entries[i].Path(), src, c.trees.Options(), func(file *easyconfig.File, err error) {
			if err == nil && !file.DefinesToolchain() { // what a compiler ships is not for others to link with
				stocks[i] = stockOf(file)
				for _, dep := range file.Dependencies() {
					used[i] = append(used[i], dep.Name)
				}
			}
		})
	})
	found := survey{map[thing][]*stock{}, map[string]int{}}
	for i, s := range stocks {
		if s == nil {
			continue
		}
		for t := range s.claims {
			found.holders[t] = append(found.holders[t], s)
		}
		for _, name := range used[i] {
			found.users[name]++
		}
	}
	return found
}
