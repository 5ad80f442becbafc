package origin

import (
	"slices"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/needs"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
	"github.com/ebsmith/ebsmith/easyconfig/bump"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
)

// This file gives an attempt the libraries and programs that the build looks for.

// An ask is a requirement with the answer to it.
type ask struct {
	requirement.Requirement
	supply needs.Supply
}

// supply adds what is required, and returns what is optional and worth having.
func (a *attempt) supply() (optional []ask, err error) {
	asks := slices.Concat(a.filled.Asks, a.filled.Extras)
	if len(asks) == 0 {
		return nil, nil
	}
	skeleton, err := a.skeleton(a.toolchain)
	if err != nil {
		return nil, err
	}
	suppliers := a.catalogue.For(skeleton)
	// A header that is only probed is of no use while an option keeps its library from being linked.
	isUnlinked := map[string]bool{}
	for _, r := range requirement.OfKind(asks, requirement.Library) {
		if r.Necessity == requirement.Off {
			isUnlinked[suppliers.Best(r).Software] = true
		}
	}
	for _, r := range asks {
		if r.Necessity != requirement.Required && r.Necessity != requirement.Optional {
			continue
		}
		k := ask{r, suppliers.Best(r)}
		switch s := k.supply; {
		case s.Has && s.From == needs.FromToolchain && a.raisedBy == "":
			a.raisedBy = r.Why()
		case s.Has, facts.ComesWithToolchain(s.Software, a.toolchain.Name):
		case r.Necessity == requirement.Optional && (!a.isWorthHaving(k) || suppliers.WouldCycle(s)):
		case r.Necessity == requirement.Optional && r.Kind == requirement.Header && isUnlinked[s.Software]:
		case r.Necessity == requirement.Optional && s.Offer != nil:
			optional = append(optional, k)
		case s.From == needs.FromSoftware && s.Level.IsZero(): // where the generation has none, the solver says what to do
			a.take(k)
		default:
			a.unmet = append(a.unmet, k)
		}
	}
	return optional, nil
}

// isWorthHaving reports whether a build should get a thing that it can do without, lest it take the system's copy.
func (a *attempt) isWorthHaving(k ask) bool {
	s := k.supply
	isForGPU := s.Software == facts.GPUToolkit || s.Offer != nil && facts.IsForGPU(s.Offer.Suffix())
	switch {
	case !s.IsAtHand(), s.Version != "" && !k.Allows(s.Version), facts.ServesOnlyAuthors(s.Software):
		return false
	case s.From == needs.FromSoftware && facts.ImplementsToolchainPart(s.Software): // the toolchain's own is the one to use
		return false
	case isForGPU: // that is a variant with a name of its own, which one has to ask for
		return a.has(facts.GPUToolkit)
	case facts.CustomarySuffix(s.Software) != "" && !s.Build: // and so is this
		return false
	case s.Offer != nil && s.Offer.Toolchain().IsSystem() && !a.toolchain.IsSystem() && (k.Kind == requirement.Program || s.Offer.Param("sources").Len() > 0):
		return false // it is none of the generation's, and may be a vendor's product that needs a licence
	}
	// A program is not linked, so it is no reason for a higher toolchain.
	return k.Kind != requirement.Program || s.Offer != nil
}

func (a *attempt) has(software string) bool {
	return slices.ContainsFunc(a.deps, func(dep bump.Dep) bool { return dep.Name == software })
}

func (a *attempt) take(k ask) {
	reason := k.Why()
	if k.Necessity == requirement.Optional {
		reason = k.Place() + " uses " + k.String() + " if it is there"
	}
	a.add(bump.Dep{Name: k.supply.Software, Build: k.supply.Build}, reason)
	if k.supply.Namesake {
		a.limits.Add(k.supply.Software, k.Requirement)
	}
}

// takeOptional adds those that go with the rest. As a rule all do; if not, it tries each half.
func (a *attempt) takeOptional(optional []ask) error {
	if len(optional) == 0 {
		return nil
	}
	before := *a
	a.deps, a.limits = slices.Clone(a.deps), a.limits.Clone()
	for _, k := range optional {
		a.take(k)
	}
	if err := a.solve(); err != nil || a.flaws() <= before.flaws() {
		return err
	}
	if *a = before; len(optional) == 1 {
		return nil
	}
	if err := a.takeOptional(optional[:len(optional)/2]); err != nil {
		return err
	}
	return a.takeOptional(optional[len(optional)/2:])
}

// lacks returns what no other dependency has made up for.
func (a *attempt) lacks() []ask {
	if len(a.unmet) == 0 {
		return nil
	}
	suppliers := a.catalogue.For(a.solved.File)
	return slices.DeleteFunc(slices.Clone(a.unmet), func(k ask) bool { return suppliers.Find(k.Requirement).Has })
}

// optionalNotes names what only a higher toolchain could add. The rules of a release tell of all else that is lacking.
func (a *attempt) optionalNotes() (notes remark.List) {
	for _, k := range a.lacks() {
		if k.Necessity == requirement.Optional {
			notes.Note(remark.Requirement, "%s can use %s; %s", k.Place(), k, k.supply.Lack(k.Requirement))
		}
	}
	return notes
}
