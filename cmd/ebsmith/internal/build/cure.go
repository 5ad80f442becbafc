package build

import (
	"context"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/needs"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// A cure is an edited file that may get past some problems.
type cure struct {
	file     *easyconfig.File
	problems []*Problem
	reasons  []string
	// isOfChecks tells that only the sanity check has changed.
	isOfChecks bool
}

// hasHelped reports whether the problems are gone, and the build has come as far as before. A dependency that is only
// not installed yet says nothing against the cure.
func (c *cure) hasHelped(before, after *Failure) bool {
	if after == nil || len(after.ofKind(NotInstalled, Unproven)) > 0 {
		return true
	}
	return after.Of == "" && after.Step.rank() >= before.Step.rank() && !slices.ContainsFunc(c.problems, after.has)
}

// A doctor finds cures. None of them turns off a test, a step or pip check.
type doctor struct {
	ctx       context.Context
	space     *workspace.Workspace
	catalogue *needs.Catalogue
	// trial is nil for a log from elsewhere.
	trial *Trial
	// fix tells that a cure is wanted, and not only its words.
	fix bool
}

func newDoctor(ctx context.Context, space *workspace.Workspace, trial *Trial, fix bool) *doctor {
	return &doctor{ctx: ctx, space: space, catalogue: needs.NewCatalogue(space.Tree), trial: trial, fix: fix}
}

// maxPrescribed bounds the problems for which a cure is worked out.
const maxPrescribed = 10

// prescribe words the cure of each problem. With fix, it returns the first that is an edit, or nil.
func (d *doctor) prescribe(file *easyconfig.File, last attempt) *cure {
	f := last.failure
	if f.Of != "" {
		return nil
	}
	var chosen *cure
	for _, p := range f.Problems[:min(len(f.Problems), maxPrescribed)] {
		if p.askedBy != "" && !installsPackage(file, last.installation, p) {
			p.Cure = "it is " + p.askedBy + " that asks for it, which this file does not install; mend the dependency or the Python that brings that"
			continue
		}
		edited, what := d.treat(file, f, p)
		if edited == nil || edited.Source() == file.Source() {
			continue
		}
		p.Cure, p.Fixable = what, true
		if chosen == nil {
			chosen = &cure{file: edited, problems: []*Problem{p}, reasons: []string{what + ": " + p.Cause}}
		} else if goTogether(f, chosen.problems[0], p) {
			d.join(chosen, f, p)
		}
	}
	if chosen == nil && f.Step == sanityStep {
		chosen = d.mendChecks(file, last)
	}
	if copies := f.ofKind(NothingToCopy); chosen == nil && len(copies) > 0 {
		chosen = d.mendCopies(file, last, copies[0])
	}
	if !d.fix {
		return nil
	}
	return chosen
}

// goTogether reports whether two problems are cured in one round, which saves a whole build. A compiler, R and the sanity
// check name all their faults at once, and none of these follows from another.
func goTogether(f *Failure, a, b *Problem) bool {
	group := func(p *Problem) Kind {
		switch {
		case p.Kind == StrictC, p.Kind == NewerC, p.Kind == ArgumentMismatch:
			return StrictC
		case p.Kind == Missing && (f.Step == sanityStep || p.need.Kind == requirement.RPackage):
			return Missing
		}
		return ""
	}
	return group(a) != "" && group(a) == group(b)
}

// join adds a problem's cure to another. That may have met the need already.
func (d *doctor) join(c *cure, f *Failure, p *Problem) {
	copied := *p // whose advice may be reworded
	if edited, what := d.treat(c.file, f, &copied); edited != nil && edited.Source() != c.file.Source() {
		c.file, c.problems, c.reasons = edited, append(c.problems, p), append(c.reasons, what+": "+p.Cause)
	}
}

// treat returns the file with a problem's cure, and says what that is. Without one, it may reword the problem's advice.
func (d *doctor) treat(file *easyconfig.File, f *Failure, p *Problem) (*easyconfig.File, string) {
	if p.swallowedIn != "" {
		f = &Failure{Step: p.swallowedIn}
	}
	switch p.Kind {
	case Missing, PipCheck:
		return d.provide(file, f, p)
	case CMakePolicy:
		if block := file.Easyblock(); f.Step == configureStep && block != nil && block.Is("CMakeMake") {
			return extend(file, f, "configopts", "-DCMAKE_POLICY_VERSION_MINIMUM="+facts.OldestCMakePolicy)
		}
		return export(file, f, "CMAKE_POLICY_VERSION_MINIMUM="+facts.OldestCMakePolicy)
	case ByteOrderMark:
		if strings.HasPrefix(file.Source(), text.BOM) {
			return applied(file)([]text.Edit{{Span: text.Span{End: len(text.BOM)}}}, nil), "remove the mark"
		}
	case NoGitVersion:
		return export(file, f, "SETUPTOOLS_SCM_PRETEND_VERSION=%(version)s")
	case StrictC:
		return compileWith(file, f, cCompiler, "-Wno-error="+p.Subject)
	case NewerC:
		return compileWith(file, f, cCompiler, "-std=gnu17")
	case LinkedAsC:
		return linkWithCxx(file)
	case CommonSymbol:
		return compileWith(file, f, cCompiler, "-fcommon")
	case ArgumentMismatch:
		return compileWith(file, f, fortranCompiler, "-fallow-argument-mismatch")
	}
	return nil, ""
}

// applied evaluates the result of an edit verb, or returns nil if the file is written in a way that the verb cannot edit.
func applied(file *easyconfig.File) func([]text.Edit, error) *easyconfig.File {
	return func(edits []text.Edit, err error) *easyconfig.File {
		if err != nil {
			return nil
		}
		edited, err := file.Apply(edits...)
		if err != nil {
			return nil
		}
		return edited
	}
}
