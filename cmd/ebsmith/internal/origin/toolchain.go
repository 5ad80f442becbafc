package origin

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/extension"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/bump"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
)

// recentGenerations is how far back a generation is sought when none is named. The newest may be nearly empty.
const recentGenerations = 3

// A candidate is a toolchain, with the reason for taking it.
type candidate struct {
	toolchain easyconfig.Toolchain
	why       string
}

// bestStack settles the first candidate that leaves the least to be desired.
func (r Request) bestStack() (*stack, error) {
	candidates, err := r.candidates()
	if err != nil {
		return nil, err
	}
	var best *stack
	for _, c := range candidates {
		s := r.newStack(c)
		if err := s.settle(); err != nil {
			return nil, err
		}
		if best == nil || s.faults() < best.faults() {
			best = s
		}
		if best.faults() == 0 {
			break
		}
	}
	best.lookHigher()
	return best, nil
}

func (r Request) candidates() ([]candidate, error) {
	trees, wish, family := r.Solver.Tree, r.Bump.Toolchain, r.Template.Toolchain
	if _, named := bump.ParseToolchain(wish); named {
		toolchain, err := r.lookUp("GCCcore", wish)
		return []candidate{{toolchain: toolchain}}, err
	}
	if family == "system" && wish == "" && len(r.Bump.Deps) == 0 {
		return []candidate{{easyconfig.System(), "the template " + r.Template.Name + " needs no other; --toolchain sets it"}}, nil
	}
	if family == "system" {
		family = "GCCcore"
	}
	generations, why := []string{wish}, "the lowest level that serves best"
	if wish == "" {
		all := trees.Generations()
		generations = slices.Clone(all[max(0, len(all)-recentGenerations):])
		slices.Reverse(generations)
		why = "the newest generation and lowest level that serve best; --toolchain sets it"
	}
	levels := []string{family}
	if at := slices.Index(facts.CommonLevels(), family); at >= 0 {
		levels = facts.CommonLevels()[at:]
	}
	var candidates []candidate
	for _, generation := range generations {
		for _, level := range levels {
			if toolchain, ok := trees.InGeneration(level, generation); ok {
				candidates = append(candidates, candidate{toolchain, why})
			}
		}
	}
	if candidates != nil {
		return candidates, nil
	}
	_, err := r.lookUp(family, wish)
	return nil, cmp.Or(err, errors.New("there is no generation to take a toolchain from; give --toolchain"))
}

// lookUp has bump interpret a wish for a file at some level, so that both commands accept and say the same.
func (r Request) lookUp(family, wish string) (easyconfig.Toolchain, error) {
	src := fmt.Sprintf("name = 'x'\nversion = '0'\ntoolchain = {'name': %q, 'version': '0'}\n", family)
	probe, err := easyconfig.Parse("", src, r.Solver.Tree.Options())
	if err != nil {
		return easyconfig.Toolchain{}, err
	}
	moved, err := bumpFile(r.Solver, probe, bump.Request{Toolchain: wish})
	if err != nil {
		return easyconfig.Toolchain{}, err
	}
	return moved.File.Toolchain(), nil
}

// lookHigher finds the gaps that a higher toolchain of the same generation would close, as gfbf does for numpy.
func (s *stack) lookHigher() {
	trees := s.Solver.Tree
	core, _ := trees.Core(s.toolchain)
	at := slices.Index(facts.CommonLevels(), s.toolchain.Name)
	if at < 0 || len(s.gaps) == 0 {
		return
	}
	for _, family := range facts.CommonLevels()[at+1:] {
		toolchain, ok := trees.OnCore(family, core)
		if !ok {
			continue
		}
		bare, err := s.skeleton(toolchain)
		if err != nil {
			return // it was read with another toolchain, so this cannot be
		}
		for _, gap := range extension.Gaps(bare, trees, s.Draft.Language, s.wishes) {
			if gap.Offer != nil && gap.Offer.Toolchain() == toolchain && s.higher[gap.Name] == "" {
				s.higher[gap.Name] = toolchain.Name + "/" + toolchain.Version
			}
		}
	}
}
