package origin

import (
	"cmp"
	"errors"
	"slices"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/needs"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/origin/fill"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/bump"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/templates"
)

// recentGenerations is how far back a generation is sought when none is named. The newest may be nearly empty.
const recentGenerations = 3

// A candidate is a toolchain, with the reason for taking it.
type candidate struct {
	toolchain easyconfig.Toolchain
	why       string
}

// bestAttempt settles the first candidate that leaves the least to be desired.
func (c *creation) bestAttempt(template *templates.Template, filled *fill.Form) (*attempt, error) {
	candidates, err := c.candidates(template, filled)
	if err != nil {
		return nil, err
	}
	var best *attempt
	for _, on := range candidates {
		a := c.newAttempt(template.Name, filled, on)
		if err := a.complete(); err != nil {
			return nil, err
		}
		if best == nil || a.faults() < best.faults() {
			best = a
		}
		if best.faults() == 0 {
			break
		}
	}
	if best.why != "" && best.raisedBy != "" {
		best.why = best.raisedBy + "; " + best.why
	}
	best.lookHigher()
	return best, nil
}

// candidates come in the order of preference. Reviewers want the lowest level that will do.
func (c *creation) candidates(template *templates.Template, filled *fill.Form) ([]candidate, error) {
	trees, asked, family := c.Tree, c.Request.Toolchain, template.Toolchain
	if _, named := bump.ParseToolchain(asked); named {
		toolchain, err := bump.Target(trees, easyconfig.Toolchain{}, asked)
		return []candidate{{toolchain: toolchain}}, err
	}
	if family == "system" && asked == "" && len(c.Request.Deps) == 0 {
		return []candidate{{easyconfig.System(), "the template " + template.Name + " needs no other; --toolchain sets it"}}, nil
	}
	if family == "system" {
		family = facts.CommonLevels()[0]
	}
	if family == facts.GCCcore && filled.IsFortran {
		family = facts.GCC // one compiler cannot read the modules of another, and GCCcore serves them all
	}
	generations, why := []string{asked}, "the lowest level that serves best"
	if asked == "" {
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
	_, err := bump.Target(trees, easyconfig.Toolchain{Name: family}, asked)
	return nil, cmp.Or(err, errors.New("there is no generation to take a toolchain from; give --toolchain"))
}

// lookHigher finds the gaps that a higher toolchain of the same generation would close, as gfbf does for numpy.
func (a *attempt) lookHigher() {
	trees := a.Tree
	core, _ := trees.Core(a.toolchain)
	at := slices.Index(facts.CommonLevels(), a.toolchain.Name)
	if at < 0 || len(a.gaps) == 0 {
		return
	}
	for _, family := range facts.CommonLevels()[at+1:] {
		toolchain, ok := trees.OnCore(family, core)
		if !ok {
			continue
		}
		bare, err := a.skeleton(toolchain)
		if err != nil {
			return // it was read with another toolchain, so this cannot be
		}
		for _, gap := range needs.Gaps(bare, trees, a.filled.Language, a.requirements) {
			if gap.Offer != nil && gap.Offer.Toolchain() == toolchain && a.higher[gap.Name] == "" {
				a.higher[gap.Name] = toolchain.Name + "/" + toolchain.Version
			}
		}
	}
}
