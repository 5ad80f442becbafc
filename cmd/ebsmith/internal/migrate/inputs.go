package migrate

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/draft"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/easystack"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/origin"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/graph"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
	"github.com/ebsmith/ebsmith/easyconfig/version"
	"github.com/ebsmith/ebsmith/easyconfig/words"
)

// readInputs finds the files to start from.
func (s *survey) readInputs(plan *draft.Plan) error {
	generations := newestFirst(s.w.Tree)
	if s.From == "" && slices.ContainsFunc(s.Inputs, s.isSoftware) {
		at := slices.IndexFunc(generations, func(g string) bool {
			return facts.IsGeneration(g) == facts.IsGeneration(s.To) && version.Compare(g, s.To) < 0
		})
		if at < 0 {
			return errors.New("give --from, the generation in which to look up names")
		}
		s.From = generations[at]
		s.w.Note("names are looked up in " + s.From + "; --from chooses another generation")
	}
	if s.From != "" && !slices.Contains(generations, s.From) && len(s.asked.Old.Members(s.From)) == 0 {
		return fmt.Errorf("the tree has no generation %s%s", s.From, words.Nearest(s.From, generations))
	}
	if len(s.Inputs) == 0 && isForSite(s.w) {
		if err := s.addFolder(s.w.Short(s.w.OwnTree())); err != nil {
			return err
		}
	} else if len(s.Inputs) == 0 {
		all := s.asked.Old.All()
		graph.Summarise(all)
		members := slices.DeleteFunc(slices.Clone(all), func(node *graph.Node) bool { return s.generationOf(node) != s.From })
		s.asked.Roots = s.rootsAmong(members, all)
	}
	for _, input := range s.Inputs {
		if err := s.addInput(plan, input); workspace.IsUnreadable(err) {
			plan.Unread = append(plan.Unread, err)
		} else if err != nil {
			return err
		}
	}
	// What an older generation needs is then made from the newest file that any input needs.
	slices.SortStableFunc(s.asked.Roots, s.newerFirst)
	s.pinToRelease(plan)
	return s.checkOverlays()
}

// namesInInputs returns the software of the inputs and of their dependencies.
func (s *survey) namesInInputs() (names []string) {
	for _, root := range s.asked.Roots {
		names = append(names, root.Spec().Name)
		for _, e := range root.Edges() {
			names = append(names, e.Spec().Name)
		}
		if root.Entry().Summary().HasExternal {
			file, _ := root.Entry().Load() // it has a summary
			for _, dep := range file.Dependencies() {
				names = append(names, dep.Name)
			}
		}
	}
	return names
}

// isSoftware takes a bare name for a folder only if no software has it.
func (s *survey) isSoftware(input string) bool {
	return origin.IsSoftwareName(input) && (!workspace.IsDir(s.w.Full(input)) || len(s.w.Tree.Entries(input)) > 0)
}

func (s *survey) addInput(plan *draft.Plan, input string) error {
	switch {
	case s.isSoftware(input):
		return s.addSoftware(input)
	case workspace.IsDir(s.w.Full(input)):
		return s.addFolder(input)
	case easystack.IsFileName(input):
		stack, err := origin.ReadEasystack(plan, s.w, input)
		if err != nil {
			return err
		}
		s.easystacks = append(s.easystacks, stack)
		for _, base := range stack.Bases {
			if base != nil {
				s.asked.Roots = append(s.asked.Roots, s.nodeOf(base))
			}
		}
		return nil
	}
	base, err := s.w.LoadNamed(input)
	if err == nil {
		s.asked.Roots = append(s.asked.Roots, s.nodeOf(base))
	}
	return err
}

// nodeOf always returns the same node for a file, be it in the trees or not.
func (s *survey) nodeOf(file *easyconfig.File) *graph.Node {
	if s.nodes[file.Path()] == nil {
		entry := s.w.Tree.At(file.Path())
		if entry == nil {
			entry = tree.New(s.w.Parse).With(file).All()[0]
		}
		s.nodes[file.Path()] = s.asked.Old.Node(entry)
	}
	return s.nodes[file.Path()]
}

func (s *survey) addSoftware(name string) error {
	var builds []*graph.Node
	var elsewhere []string
	for _, entry := range s.w.Tree.ReadEntries(name) {
		if node := s.asked.Old.Node(entry); s.generationOf(node) == s.From {
			builds = append(builds, node)
		} else {
			elsewhere = append(elsewhere, s.generationOf(node))
		}
	}
	switch {
	case builds != nil:
		s.asked.Roots = append(s.asked.Roots, s.newestOfEachKind(builds)...)
		return nil
	case elsewhere == nil:
		return fmt.Errorf("the tree has no software named %s%s", name, words.Nearest(name, s.w.Tree.Names()))
	case slices.Max(elsewhere) == "":
		return fmt.Errorf("%s is in no generation; `ebsmith bump` gives it another version or a toolchain", name)
	}
	return fmt.Errorf("generation %s has no %s; the newest that has it is %s", s.From, name, slices.MaxFunc(elsewhere, version.Compare))
}

// rootsAmong leaves out older versions, which come along where something needs them. One of all files that
// cannot be read is a member if its name says so.
func (s *survey) rootsAmong(members, all []*graph.Node) []*graph.Node {
	roots := s.newestOfEachKind(members)
	for _, node := range all {
		if node.Err() != nil && slices.ContainsFunc(members, func(member *graph.Node) bool {
			return !member.Spec().Toolchain.IsSystem() && node.Entry().IsNamedFor(member.Spec().Toolchain)
		}) {
			roots = append(roots, node)
		}
	}
	return roots
}

// newestOfEachKind keeps one file for each software, variant and level.
func (s *survey) newestOfEachKind(nodes []*graph.Node) (newest []*graph.Node) {
	nodes = slices.Clone(nodes)
	slices.SortStableFunc(nodes, func(a, b *graph.Node) int {
		x, y := a.Spec(), b.Spec()
		return cmp.Or(strings.Compare(x.Name, y.Name), version.Compare(y.Version, x.Version), version.Compare(y.FullVersion(), x.FullVersion()))
	})
	kept := map[string][]*graph.Node{}
	for _, node := range nodes {
		spec := node.Spec()
		if !slices.ContainsFunc(kept[spec.Name], func(other *graph.Node) bool {
			return other.Spec().Toolchain.Name == spec.Toolchain.Name && s.solver.Alike(other.Spec(), spec)
		}) {
			newest, kept[spec.Name] = append(newest, node), append(kept[spec.Name], node)
		}
	}
	return newest
}
