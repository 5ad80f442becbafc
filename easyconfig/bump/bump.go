// Package bump works out an easyconfig for another toolchain or version: a request goes in, and the
// edited file comes out, with the reason for each choice and what is left for a person.
// It reads a tree, but writes nothing and leaves checksums alone.
package bump

import (
	"fmt"
	"slices"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
	"github.com/ebsmith/ebsmith/easyconfig/solve"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// Request says what is to change. The zero value changes nothing.
type Request struct {
	// Toolchain is one such as GCCcore/13.2.0 or system, or a generation such as 2024a.
	Toolchain string
	Version   string
	// Suffix, unless nil, is the new versionsuffix.
	Suffix *string
	// Deps are pinned if they have a version, and added if the file lacks them.
	Deps []Dep
	// Drop names dependencies to remove.
	Drop []string
	// Pins holds versions for the dependencies that a file has, and Exts for its extensions.
	Pins, Exts map[string]string
	// Replace names, for a dependency, the software that is to take its place.
	Replace map[string]string
	// NewExts holds the versions of extensions to add, unless the file has them.
	NewExts map[string]string
	// Bounds holds, by software, the versions that the release asks of its dependencies.
	Bounds map[string]solve.Bound
}

// VersionOf returns the version that Deps names for a dependency, or "".
func (r Request) VersionOf(name string) string {
	for _, dep := range r.Deps {
		if dep.Name == name && dep.Version != "" {
			return dep.Version
		}
	}
	return ""
}

// Dep is a dependency asked for by name.
type Dep struct {
	Name, Version string
	// Build makes it a build dependency if it has to be added.
	Build bool
}

// Result is one updated easyconfig.
type Result struct {
	Base *easyconfig.File
	// File has its canonical name as its path. It is nil if the update was refused; an open point then says why.
	File    *easyconfig.File
	Choices []solve.Choice
	Remarks remark.List
	// Picks are the dependencies that were chosen, each once.
	Picks []solve.Pick
}

// Missing returns the picks that no easyconfig provides.
func (r *Result) Missing() []solve.Pick {
	return slices.DeleteFunc(slices.Clone(r.Picks), func(pick solve.Pick) bool { return !pick.Missing })
}

func (r *Result) choose(subject, from, to, reason string) {
	r.Choices = append(r.Choices, solve.Choice{Subject: subject, From: from, To: to, Reason: reason})
}

// File updates one easyconfig. An error means that the request cannot be understood, as with an unknown toolchain.
func File(solver *solve.Solver, base *easyconfig.File, request Request) (*Result, error) {
	u, err := newUpdate(solver, base, request)
	if err != nil {
		return nil, err
	}
	if err := u.run(); err != nil {
		u.Result = &Result{Base: base}
		u.Remarks.Open(remark.Refused, "refused: %v", err)
	}
	return u.Result, nil
}

// update is one file on its way. Each step edits Result.File and evaluates it again.
type update struct {
	*Result
	solver  *solve.Solver
	tree    *tree.Tree
	request Request
	target  easyconfig.Toolchain
	// added holds the names of the dependencies that still have a placeholder for a version.
	added map[string]bool
	// gone holds, by a dependency that the file no longer has, the one that took its place, or "".
	gone map[string]string
	// settled tells for each dependency whether another CPU family has decided it.
	settled []bool
	// spellOut keeps edits from changing variables.
	spellOut bool
	// formerParts holds the versions of the base's extensions and components, once needed.
	formerParts map[string]string
}

// resume takes up a file that has come of a base, and that has its toolchain already.
func resume(solver *solve.Solver, base, file *easyconfig.File, request Request) *update {
	return &update{
		Result: &Result{Base: base, File: file}, solver: solver, tree: solver.Tree(), request: request, target: file.Toolchain(),
		added: map[string]bool{}, gone: map[string]string{},
	}
}

func newUpdate(solver *solve.Solver, base *easyconfig.File, request Request) (*update, error) {
	u := resume(solver, base, base, request)
	var err error
	u.target, err = Target(u.tree, base.Toolchain(), request.Toolchain)
	if err == nil {
		err = u.checkNames()
	}
	return u, err
}

// prepare makes the changes that do not depend on the tree's offer.
func (u *update) prepare() error {
	if u.Base.Name() == "" || u.Base.Version() == "" || u.Base.Toolchain().IsZero() {
		return fmt.Errorf("%s lacks a name, a version or a toolchain", u.Base.Path())
	}
	return inTurn(u.setVersion, u.setExtensions, u.addExtensions, u.setToolchain, u.setSuffix, u.dropDependencies, u.addDependencies)
}

func (u *update) run() error {
	return inTurn(u.prepare, u.setExternalModules, u.setDependencies, u.verify, u.followVersions, u.followVariables, u.pointOutLeftovers, u.rename)
}

func inTurn(steps ...func() error) error {
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

func (u *update) rename() (err error) {
	u.File, err = easyconfig.Parse(u.File.FileName(), u.File.Source(), u.File.Options())
	return err
}
