package solve

import (
	"slices"
	"strconv"
)

// reach is all that the options of one want have to do with.
type reach struct {
	names, mentions []string
	// loads has a mark of the want's own for software of which its options load different builds.
	loads closure
}

func (s *search) reachOf(i int) reach {
	r := reach{loads: closure{}}
	several := "/" + strconv.Itoa(i) // no file has this name
	for _, o := range s.options[i] {
		r.names = append(r.names, o.spec.Name)
		for software := range o.mentions {
			r.mentions = append(r.mentions, software)
		}
		if o.entry == nil {
			continue
		}
		for software, build := range s.solver.closure(o.entry) {
			if known, ok := r.loads[software]; ok && known != build {
				build = several
			}
			r.loads[software] = build
		}
	}
	r.names = slices.Compact(r.names)
	return r
}

// link finds the pairs of wants whose choices can bear on each other: by a tie, a suffix, a rule or a software that both load.
func (s *search) link() {
	s.links = make([][]int, len(s.Wants))
	if s.open() == nil {
		return
	}
	reaches := make([]reach, len(s.Wants))
	for i, want := range s.Wants {
		reaches[i] = s.reachOf(i)
		for j, other := range s.Wants[:i] {
			if len(s.options[i])+len(s.options[j]) > 2 && (want.Tie != 0 && want.Tie == other.Tie || s.touch(reaches[i], reaches[j])) {
				s.links[i], s.links[j] = append(s.links[i], j), append(s.links[j], i)
			}
		}
	}
}

func (s *search) touch(a, b reach) bool {
	for _, ours := range a.names {
		for _, theirs := range b.names {
			if slices.Contains(a.mentions, theirs) || slices.Contains(b.mentions, ours) || s.solver.Rules.Relate(ours, theirs) {
				return true
			}
		}
	}
	return a.loads.firstDifference(b.loads) != ""
}

// groups splits wants so that no link leads from one group to another. The first want leads the first group.
func (s *search) groups(wants []int) (groups [][]int) {
	left := map[int]bool{}
	for _, i := range wants {
		left[i] = true
	}
	for _, first := range wants {
		if !left[first] {
			continue
		}
		group := []int{first}
		left[first] = false
		for at := 0; at < len(group); at++ {
			for _, j := range s.links[group[at]] {
				if left[j] {
					group, left[j] = append(group, j), false
				}
			}
		}
		groups = append(groups, group)
	}
	return groups
}

func (s *search) openLinks(chosen []*option, i int) (count int) {
	for _, j := range s.links[i] {
		count += score(chosen[j] == nil)
	}
	return count
}
