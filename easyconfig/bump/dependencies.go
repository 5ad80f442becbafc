package bump

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
	"github.com/ebsmith/ebsmith/easyconfig/solve"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// maxDependencies keeps the comparison of each with each quick. The longest real list has about 50.
const maxDependencies = 1000

func (u *update) solve() error {
	if count := len(u.File.Dependencies()); count > maxDependencies {
		return fmt.Errorf("%s has %d dependencies, which is past the limit of %d", u.Base.Path(), count, maxDependencies)
	}
	problem, deps := u.problem(), u.dependencies()
	picks := u.solver.Solve(problem)
	for i, want := range problem.Wants {
		if u.settled[i] {
			picks[i] = solve.Pick{Spec: deps[i].Spec}
		}
		if picks[i].Name != deps[i].Name {
			u.gone[deps[i].Name] = picks[i].Name
		}
		// One variable cannot hold two versions, so a guess follows the build that it is tied to.
		for j, other := range problem.Wants {
			if picks[i].Missing && want.Pin == "" && want.Tie != 0 && want.Tie == other.Tie && (!picks[j].Missing || j < i) {
				picks[i].Version = picks[j].Version
				picks[i].Choice.To = picks[i].Version + picks[i].Suffix
			}
		}
	}
	err := inTurn(
		func() error { return u.writeVersions(picks) },
		func() error { return u.followInSuffix(problem.Wants, picks) },
		func() error { return u.writeRest(picks) },
		func() error { return u.spellOutDiverging(picks) },
		func() error { return u.checkPicks(picks) },
	)
	if err != nil {
		return err
	}
	u.record(problem.Wants, picks)
	return u.dropRepeats(deps)
}

func (u *update) writeVersions(picks []solve.Pick) error {
	var edits []text.Edit
	defined := map[text.Span]string{}
	for i, dep := range u.dependencies() {
		written, wanted := dep.VersionValue, picks[i].Version
		if wanted == "" {
			return fmt.Errorf("no version of %s is known; give one with --dep %s=VERSION", dep.Name, dep.Name)
		}
		if _, ok := defined[written.Span()]; !ok {
			defined[written.Span()] = wanted
		}
		// What a template or a shared variable does not bring along is written out in the next step.
		if wanted != dep.Version && picks[i].Name == dep.Name && defined[written.Span()] == wanted && !strings.Contains(written.Text(), "%(") {
			if more, ok := u.atDefinition(written, wanted, identity()...); ok {
				edits = append(edits, more...)
			}
		}
	}
	return u.apply(edits, nil)
}

// followInSuffix updates a version that the file's own suffix spells out.
func (u *update) followInSuffix(wants []solve.Want, picks []solve.Pick) error {
	written := u.File.Param("versionsuffix").Text()
	suffix := written + "-"
	for i, want := range wants {
		old, picked := strings.Split(want.Version, "."), strings.Split(picks[i].Version, ".")
		for parts := len(old); parts > 0; parts-- {
			if parts < len(old) {
				picked = picked[:min(parts, len(picked))]
			}
			label := "-" + want.Name + "-"
			suffix = strings.Replace(suffix, label+strings.Join(old[:parts], ".")+"-", label+strings.Join(picked, ".")+"-", 1)
		}
	}
	if suffix = strings.TrimSuffix(suffix, "-"); suffix == written || u.request.Suffix != nil {
		return nil
	}
	u.choose("versionsuffix", written, suffix, "it names the version of a dependency")
	return u.writeSuffix(suffix)
}

// writeRest mends, entry by entry, whatever still differs from the picks.
func (u *update) writeRest(picks []solve.Pick) error {
	for i, pick := range picks {
		for _, mend := range []func(easyconfig.Dependency, solve.Pick) error{u.writeNameAndVersion, u.writeDepToolchain, u.writeDepSuffix} {
			deps := u.dependencies()
			if len(deps) != len(picks) {
				return fmt.Errorf("%s: which dependencies it has depends on their versions", u.Base.Path())
			}
			if deps[i].Spec == pick.Spec {
				break
			}
			if err := mend(deps[i], pick); err != nil {
				return err
			}
		}
	}
	return nil
}

// spellOutDiverging writes out what still differs because one variable serves values that now part ways.
func (u *update) spellOutDiverging(picks []solve.Pick) error {
	before := u.File
	u.spellOut = true
	err := u.writeRest(picks)
	u.spellOut = false
	if u.File != before {
		u.Remarks.Note(remark.Dependency, "a variable served values that now differ, so some of them are written out")
	}
	return err
}

func (u *update) writeNameAndVersion(dep easyconfig.Dependency, pick solve.Pick) error {
	var name, number []text.Edit
	var nameErr, numberErr error
	if dep.Name != pick.Name {
		name, nameErr = u.setText(dep.Entry.Index(0), pick.Name, identity()...)
	}
	if dep.Version != pick.Version {
		number, numberErr = u.File.Replace(dep.VersionValue, u.File.Quote(pick.Version))
	}
	return u.apply(append(name, number...), cmp.Or(nameErr, numberErr))
}

func (u *update) writeDepToolchain(dep easyconfig.Dependency, pick solve.Pick) error {
	entry, written := dep.Entry, dep.Entry.Index(3)
	switch {
	case dep.Toolchain == pick.Toolchain:
		return nil
	case pick.Toolchain.IsZero() && dep.Suffix == "":
		return u.apply(u.File.Remove(entry.Index(2), written))
	case pick.Toolchain.IsZero():
		return u.apply(u.File.Remove(written))
	case written.Exists():
		return u.apply(u.toolchainEdits(written, pick.Toolchain, identity()...))
	case entry.Len() == 2:
		return u.apply(u.File.Append(entry, u.File.Quote(""), "SYSTEM"))
	}
	return u.apply(u.File.Append(entry, "SYSTEM"))
}

func (u *update) writeDepSuffix(dep easyconfig.Dependency, pick solve.Pick) error {
	written := dep.Entry.Index(2)
	switch {
	case dep.Suffix == pick.Suffix:
		return nil
	case dep.Role == easyconfig.Multi:
		return fmt.Errorf("%s %s has the suffix %s, which multi_deps cannot name", pick.Name, pick.Version, pick.Suffix)
	case pick.Suffix == "" && dep.Entry.Len() == 3:
		return u.apply(u.File.Remove(written))
	case !written.Exists():
		return u.apply(u.File.Append(dep.Entry, u.suffixCode(pick.Suffix, dep)))
	}
	// A suffix that is put together from variables changes there, unless others share it.
	if edits, ok := u.atDefinition(written, pick.Suffix, append(identity(), "versionsuffix")...); ok && !written.IsLiteral() && written.Span() == written.Site() {
		return u.apply(edits, nil)
	}
	return u.apply(u.File.Replace(written, u.suffixCode(pick.Suffix, dep)))
}

// suffixCode writes a suffix as reviewers expect it: as the file's own, or with the templates that fit.
func (u *update) suffixCode(suffix string, dep easyconfig.Dependency) string {
	if own := u.File.Param("versionsuffix"); dep.Suffix == "" && suffix == u.File.Suffix() && own.Site().End < dep.Entry.Span().Start {
		return "versionsuffix"
	}
	for software, prefix := range u.File.Options().Facts.SoftwareTemplates() {
		if v, ok := u.File.Templates().Lookup(prefix + "ver"); ok && !strings.Contains(dep.Entry.Index(2).Text(), "-"+software+"-") {
			label := "-" + software + "-"
			suffix = strings.TrimSuffix(strings.Replace(suffix+"-", label+v+"-", label+"%("+prefix+"ver)s-", 1), "-")
		}
	}
	return u.File.Quote(suffix)
}

func (u *update) checkPicks(picks []solve.Pick) error {
	if !slices.EqualFunc(u.dependencies(), picks, func(dep easyconfig.Dependency, pick solve.Pick) bool { return dep.Spec == pick.Spec }) {
		return fmt.Errorf("%s: its dependencies share variables in a way that cannot give the versions chosen", u.Base.Path())
	}
	return nil
}

// dropRepeats removes an entry that has become the same as another: a version in multi_deps, or a successor.
func (u *update) dropRepeats(before []easyconfig.Dependency) error {
	var repeats []easyconfig.Value
	deps := u.dependencies()
	for i, dep := range deps {
		isRenamed := dep.Name != before[i].Name
		// Of a successor that is listed several times, the entry that was there stays, or else the first for run time.
		outranks := func(j int) bool {
			if deps[j].Name == before[j].Name {
				return deps[j].Role == easyconfig.Runtime || dep.Role == easyconfig.Build
			}
			return deps[j].Role == dep.Role && j < i || deps[j].Role == easyconfig.Runtime && dep.Role == easyconfig.Build
		}
		for j, other := range deps {
			if j == i || other.Spec != dep.Spec {
				continue
			}
			if dep.Role == easyconfig.Multi && other.Role == dep.Role && j < i {
				u.Remarks.Note(remark.Dependency, "multi_deps would list %s %s twice, so the repeat is dropped", dep.Name, dep.Version)
			} else if !isRenamed || dep.Iteration != other.Iteration || !outranks(j) {
				continue
			}
			repeats = append(repeats, dep.Entry)
			break
		}
	}
	return u.remove(repeats)
}
