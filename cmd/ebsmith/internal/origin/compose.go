// Package origin turns the draft of a first easyconfig into a file: it picks the toolchain, and finds the
// easyconfigs, or else the extensions, that give the software what it asks for.
package origin

import (
	"context"
	"fmt"
	"slices"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/extension"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/parallel"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/bump"
	"github.com/ebsmith/ebsmith/easyconfig/solve"
	"github.com/ebsmith/ebsmith/templates"
)

// A Request is a draft with the user's wishes.
type Request struct {
	Solver   *solve.Solver
	Template *templates.Template
	Draft    *templates.Draft
	// Bump holds the toolchain or generation, the suffix, the dependencies and the pins that were asked for.
	Bump bump.Request

	// Listed, if set, is the software as an index describes it. Its word on the requirements beats the archive's.
	Listed *upstream.Package
	// Bundle, if set, is the same software drafted as a bundle, for when some requirements must become extensions.
	// Those are looked up in Index, of which Progress hears.
	Bundle   *templates.Draft
	Index    *upstream.Client
	Progress parallel.Progress
}

// A Result is the file with all that there is to say about it.
type Result struct {
	File    *easyconfig.File
	Bundled bool // it is made from Request.Bundle
	Choices []solve.Choice
	// Notes are advice, and Open is what a person must still do.
	Notes, Open []string
	// Sums holds the SHA256 of the extensions' sources, by file name.
	Sums map[string]string
}

// File composes the easyconfig. An error means a wrong request, a broken template or a cancelled context.
func File(ctx context.Context, request Request) (*Result, error) {
	s, err := request.bestStack()
	if err != nil {
		return nil, err
	}
	absent := func(gap extension.Gap) bool { return !gap.Build && gap.Have.By == "" && s.higher[gap.Name] == "" }
	plain, lacks := s.result(), slices.ContainsFunc(s.gaps, absent)
	if lacks && request.Index == nil {
		flag := map[string]string{"Python": "--pypi", "R": "--cran"}[s.Draft.Language]
		plain.Notes = append(plain.Notes, "with "+flag+" as well, requirements that have no easyconfig become extensions")
	}
	if !lacks || request.Bundle == nil {
		return plain, nil
	}
	bundled, err := s.bundle(ctx)
	if err == nil && len(bundled.File.Extensions()) == 1 { // the index has none of them either
		plain.Notes = append(plain.Notes, bundled.Open...)
		return plain, nil
	}
	return bundled, err
}

// Interpreter returns the version of Python or R that the draft would be built with, or "".
func Interpreter(request Request) (string, error) {
	s, err := request.bestStack()
	if err != nil {
		return "", err
	}
	return s.interpreter(), nil
}

// bundle adds what no easyconfig provides as extensions. What those require in turn may well have an easyconfig,
// which is then taken instead, and the extensions are chosen again.
func (s *stack) bundle(ctx context.Context) (*Result, error) {
	s.Draft = s.Bundle
	for {
		if err := s.settle(); err != nil {
			return nil, err
		}
		file := s.solved.File
		extended, err := extension.Update(ctx, extension.Request{
			File: file, Base: file, Trees: s.Solver.Tree, Client: s.Index, Requires: s.requirementsOf(file), Progress: s.Progress,
		})
		if err != nil {
			return nil, err
		}
		var wishes []extension.Wish
		for _, ext := range extended.File.Extensions() {
			wishes = append(wishes, extension.Wish{Requirement: upstream.Requirement{Name: ext.Name}})
		}
		if s.fill(extension.Gaps(file, s.Solver.Tree, s.Draft.Language, wishes)) {
			continue
		}
		// The update has dealt with the others. It would also build numpy anew, where a higher toolchain has it.
		s.gaps = slices.DeleteFunc(s.gaps, func(gap extension.Gap) bool { return !gap.Build && s.higher[gap.Name] == "" })
		result := s.result()
		result.File, result.Sums, result.Bundled = extended.File, extended.Sums, true
		notes, open := extended.Remarks.Texts()
		result.Notes, result.Open = append(result.Notes, notes...), append(result.Open, open...)
		return result, nil
	}
}

// requirementsOf gives the software's own extension the requirements that were read for it.
func (s *stack) requirementsOf(bundle *easyconfig.File) map[string][]upstream.Requirement {
	var needs []upstream.Requirement
	for _, wish := range s.wishes {
		if !wish.Build {
			needs = append(needs, wish.Requirement)
		}
	}
	requires := map[string][]upstream.Requirement{}
	for _, ext := range bundle.Extensions() {
		if ext.Version == bundle.Version() {
			requires[ext.Name] = needs
		}
	}
	return requires
}

func (s *stack) result() *Result {
	r := &Result{File: s.solved.File, Notes: s.solved.Notes, Open: slices.Concat(s.solved.Open, s.lacking, s.tooOld())}
	if s.why != "" {
		r.Choices = append(r.Choices, solve.Choice{Subject: "toolchain", To: s.toolchain.String(), Reason: s.why})
	}
	for _, choice := range s.solved.Choices {
		if reason := s.reasons[choice.Subject]; reason != "" && s.bounded(choice) {
			choice.Reason = reason
		} else if reason != "" {
			choice.Reason = reason + "; " + choice.Reason
		}
		r.Choices = append(r.Choices, choice)
	}
	r.Notes = append(r.Notes, s.unread...)
	for _, gap := range s.gaps {
		switch what := gap.String(); {
		case gap.Have.By != "" && gap.Build:
			r.Notes = append(r.Notes, fmt.Sprintf("the build asks for %s, but %s has %s", what, gap.Have.By, gap.Have.Version))
		case gap.Have.By != "":
			r.Open = append(r.Open, fmt.Sprintf("it requires %s, but %s has %s", what, gap.Have.By, gap.Have.Version))
		case s.higher[gap.Name] != "":
			r.Open = append(r.Open, fmt.Sprintf("it requires %s, which takes --toolchain %s", what, s.higher[gap.Name]))
		case gap.Build:
			r.Open = append(r.Open, fmt.Sprintf("the build requires %s, which no easyconfig provides for %s", what, s.toolchain))
		default:
			r.Open = append(r.Open, fmt.Sprintf("it requires %s, which no easyconfig provides for %s", what, s.toolchain))
		}
	}
	return r
}
