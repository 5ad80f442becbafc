package fill

import (
	"cmp"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/parallel"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// This file guesses a module class: the software that is described most like the new one votes.

// Peers are the other software of a tree, by one file each. They are read when they are first asked.
type Peers func() []peer

type peer struct {
	name, class string
	words       map[string]float64
}

// PeersIn returns those of a tree.
func PeersIn(trees *tree.Tree) Peers {
	return sync.OnceValue(func() []peer {
		entries := trees.OnePerSoftware()
		tree.Read(entries)
		peers := make([]peer, len(entries))
		parallel.Each(len(entries), func(i int) {
			if file, err := entries[i].Peek(); err == nil && !file.DefinesToolchain() {
				peers[i] = peerOf(file)
			}
		})
		return slices.DeleteFunc(peers, func(p peer) bool { return p.class == "" || p.class == "base" })
	})
}

func peerOf(file *easyconfig.File) peer {
	p := peer{name: file.Name(), class: file.Param("moduleclass").Text(), words: map[string]float64{}}
	hasProgram := file.Param("sanity_check_commands").Exists()
	for path := range file.Param("sanity_check_paths").Strings() {
		hasProgram = hasProgram || strings.HasPrefix(path.Text(), "bin")
	}
	p.describe(file.Name(), file.Param("homepage").Text(), file.Param("description").Text(), hasProgram)
	return p
}

func (p peer) describe(name, homepage, description string, hasProgram bool) {
	p.count(name+" "+description, 1)
	if account, _ := repository(homepage); account != "" {
		p.words["account:"+strings.ToLower(account)] = 1
	}
	if strings.HasPrefix(name, "lib") {
		p.words["name:lib"] = 1
	}
	if !hasProgram {
		p.words["installs:no program"] = 1.5
	}
}

// count takes the first letters of each word, so that "genome" and "genomics" are one.
func (p peer) count(text string, weight float64) {
	for word := range strings.FieldsFuncSeq(strings.ToLower(text[:min(len(text), 3000)]), func(r rune) bool { return !unicode.IsLetter(r) && r != '+' }) {
		if word = strings.TrimSuffix(word, "s"); len(word) > 2 {
			word = word[:min(len(word), 6)]
			p.words[word] = max(p.words[word], weight)
		}
	}
}

// vote returns the class that the nearest peers have, and the nearest that has it. Rare words count most.
func (p peer) vote(peers []peer) (class, like string) {
	const voters, leastLikeness = 25, 0.03
	users := map[string]float64{}
	for _, other := range peers {
		for word := range other.words {
			users[word]++
		}
	}
	rarity := func(word string) float64 { return math.Pow(math.Log(float64(len(peers)+1)/max(1, users[word])), 2) }
	// Sums go in a fixed order, so that a tie is settled alike in every run.
	product := func(a, b peer, words []string) (sum float64) {
		for _, word := range words {
			if weight := a.words[word] * b.words[word]; weight > 0 {
				sum += weight * rarity(word)
			}
		}
		return sum
	}
	own := slices.Sorted(maps.Keys(p.words))
	size, likeness := product(p, p, own), map[string]float64{}
	var near []peer
	for _, other := range peers {
		if shared := product(p, other, own); shared > 0 && other.name != p.name {
			likeness[other.name] = shared / math.Sqrt(size*product(other, other, slices.Sorted(maps.Keys(other.words))))
			near = append(near, other)
		}
	}
	slices.SortStableFunc(near, func(a, b peer) int { return cmp.Compare(likeness[b.name], likeness[a.name]) })
	near = near[:min(len(near), voters)]
	if len(near) == 0 || likeness[near[0].name] < leastLikeness {
		return "", ""
	}
	votes := map[string]float64{}
	for _, other := range near {
		votes[other.class] += likeness[other.name] * likeness[other.name]
	}
	best := slices.MaxFunc(near, func(a, b peer) int { return cmp.Compare(votes[a.class], votes[b.class]) })
	return best.class, best.name
}

func (d *Form) moduleClass() (class, reason string) {
	s, f := d.software, d.found
	isLibrary := len(f.programs) == 0 && (len(f.libraries)+len(f.files)+len(f.dirs) > 0 || f.ownChecks)
	if s.Peers != nil {
		own := peer{name: s.Name, words: map[string]float64{}}
		own.describe(s.Name, s.Homepage, s.Description+" "+f.topics, !isLibrary)
		own.count(proseOf(d.readme()), 0.6)
		if class, like := own.vote(s.Peers()); class != "" {
			return class, "software that is described alike has it, such as " + like
		}
	}
	if isLibrary {
		return "lib", "it installs no program"
	}
	return "tools", "nothing in the tree is described alike"
}

// proseOf returns a README's opening words, without badges, links and code.
func proseOf(readme string) string {
	noise := regexp.MustCompile("(?s:```.*?```)|\\[?!\\[.*|<[^>]*>|\\S*[/_]\\S*|(?m:^(\\.\\. |\\s*:\\w+:|\\s*[-*] \\[).*)")
	prose := strings.Join(strings.Fields(noise.ReplaceAllString(readme[:min(len(readme), 1<<14)], " ")), " ")
	return prose[:min(len(prose), 700)]
}
