package bump

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/solve"
	"github.com/ebsmith/ebsmith/easyconfig/text"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
	"github.com/ebsmith/ebsmith/easyconfig/version"
)

// ChooseBase returns the easyconfig of a software that needs the least change to meet a request, and the reason.
// If the request has no version, it is one of the newest version whose dependencies can all be met.
// If recursive, a dependency of which the target has no build at all counts as met, as it will be ported.
func ChooseBase(solver *solve.Solver, software string, request Request, recursive bool) (base *easyconfig.File, reason string, err error) {
	starts, twins, err := rankedStarts(solver, software, request)
	if err != nil {
		return nil, "", err
	}
	if err := unreadableRival(solver.Tree(), software, filesOf(slices.Concat(starts, twins)), request.Version); err != nil {
		return nil, "", err
	}
	if base, reason, err = chooseAmong(solver, filesOf(starts), request, recursive); err != nil {
		return nil, "", err
	}
	core, _ := solver.Tree().Core(base.Toolchain())
	for _, twin := range twins {
		if version.Compare(twin.core.Version, core.Version) >= 0 || version.Compare(twin.file.Version(), base.Version()) >= 0 {
			return base, fmt.Sprintf("%s; for its twin %s, give --toolchain %s", reason, twin.file.FileName(), twin.target), nil
		}
	}
	return base, reason, nil
}

func chooseAmong(solver *solve.Solver, bases []*easyconfig.File, request Request, recursive bool) (base *easyconfig.File, reason string, err error) {
	if request.Version != "" {
		return bases[0], "the easyconfig that needs the least change", nil
	}
	bases, newer := bestOfEachVersion(bases), ""
	for _, candidate := range bases {
		u, err := newUpdate(solver, candidate, request)
		if err != nil {
			return nil, "", err
		}
		if u.prepare() != nil || len(u.File.Dependencies()) > maxDependencies {
			continue
		}
		unmet := slices.DeleteFunc(solver.Unmet(u.problem()), func(name string) bool {
			return recursive && len(u.tree.Entries(name)) > 0 && u.buildsFor(u.target, name) == nil
		})
		if len(unmet) == 0 {
			return candidate, "the newest version whose dependencies can all be met" + newer, nil
		}
		newer = "; " + candidate.Version() + " lacks " + strings.Join(unmet, ", ")
	}
	return bases[0], "the newest version; none has all its dependencies", nil
}

// unreadableRival returns why a file cannot be read that by its name would be a better start than all that can:
// one of the version asked for, or without that of a newer one.
func unreadableRival(t *tree.Tree, software string, readable []*easyconfig.File, asked string) error {
	for _, entry := range t.Entries(software) {
		named, _ := entry.SpecByName(software, easyconfig.System())
		isAsGood := func(f *easyconfig.File) bool {
			return f.Version() == asked || asked == "" && version.Compare(f.Version(), named.Version) >= 0
		}
		if _, err := entry.Load(); err != nil && cmp.Or(asked, named.Version) == named.Version && !slices.ContainsFunc(readable, isAsGood) {
			return fmt.Errorf("%w; name another easyconfig of %s to start from that", err, software)
		}
	}
	return nil
}

// bestOfEachVersion thins out ranked files, the newest version first. It keeps to the plainest
// variant and that of the newest version, so that a special build is not taken for the software.
func bestOfEachVersion(ranked []*easyconfig.File) []*easyconfig.File {
	plainest := ranked[0]
	files := slices.DeleteFunc(ranked, func(f *easyconfig.File) bool { return hasCUDA(f) != hasCUDA(plainest) })
	slices.SortStableFunc(files, func(a, b *easyconfig.File) int {
		return cmp.Or(text.TrueFirst(!version.IsPrerelease(a.Version()), !version.IsPrerelease(b.Version())), version.Compare(b.Version(), a.Version()))
	})
	newest := files[0]
	files = slices.DeleteFunc(files, func(f *easyconfig.File) bool {
		return !solve.SameVariant(f.Suffix(), plainest.Suffix()) && !solve.SameVariant(f.Suffix(), newest.Suffix())
	})
	return slices.CompactFunc(files, func(a, b *easyconfig.File) bool { return a.Version() == b.Version() })
}

func hasCUDA(f *easyconfig.File) bool { return facts.IsForGPU(f.Suffix()) }

// start is a possible base, with what the ranking needs.
type start struct {
	file         *easyconfig.File
	target, core easyconfig.Toolchain
}

func filesOf(starts []start) []*easyconfig.File {
	files := make([]*easyconfig.File, len(starts))
	for i, s := range starts {
		files[i] = s.file
	}
	return files
}

// rankedStarts returns the best first. The twins are those that gave way to a build of the foss family.
func rankedStarts(solver *solve.Solver, software string, request Request) (starts, twins []start, err error) {
	t := solver.Tree()
	var failure error
	for _, entry := range t.ReadEntries(software) {
		file, err := entry.Load()
		if err != nil {
			failure = cmp.Or(failure, fmt.Errorf("no easyconfig of %s can be read: %w", software, err))
			continue
		}
		target, err := Target(t, file.Toolchain(), request.Toolchain)
		if err != nil {
			failure = err
			continue
		}
		core, _ := t.Core(file.Toolchain())
		starts = append(starts, start{file, target, core})
	}
	if starts == nil {
		if failure == nil {
			failure = unknownSoftware(t, software)
		}
		return nil, nil, failure
	}
	slices.SortStableFunc(starts, request.compareStarts)
	// While there is another, a file is no start if it only wraps what the operating system has,
	// belongs to another project of the name, or would be its own result.
	passOver := func(unfit func(start) bool) {
		if others := slices.DeleteFunc(slices.Clone(starts), unfit); len(others) > 0 {
			starts = others
		}
	}
	passOver(func(s start) bool { return s.file.Version() == "system" && request.Version != "system" })
	passOver(func(s start) bool { return !solver.SameProject(software, s.file.Version(), request.Version) })
	twins = request.twinsAmong(starts)
	passOver(func(s start) bool { return slices.Contains(twins, s) })
	passOver(request.changesNothing)
	return starts, twins, nil
}

// twinsAmong returns, for a generation, the builds with other compilers for which one of the foss family serves as well.
func (r Request) twinsAmong(starts []start) []start {
	if _, named := ParseToolchain(r.Toolchain); named || r.Toolchain == "" {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(starts), func(s start) bool {
		return s.target.IsSystem() || isOfFoss(s.target) || !slices.ContainsFunc(starts, func(other start) bool {
			return isOfFoss(other.target) && hasCUDA(other.file) == hasCUDA(s.file) && (r.hasSuffix(other) || !r.hasSuffix(s))
		})
	})
}

func isOfFoss(toolchain easyconfig.Toolchain) bool {
	return slices.Contains(facts.CommonLevels(), toolchain.Name)
}

func (r Request) hasSuffix(s start) bool {
	return r.Suffix != nil && s.file.Param("versionsuffix").Text() == *r.Suffix
}

func (r Request) changesNothing(s start) bool {
	return r.Toolchain != "" && s.target == s.file.Toolchain() && cmp.Or(r.Version, s.file.Version()) == s.file.Version() &&
		r.Suffix == nil && len(r.Deps)+len(r.Drop)+len(r.Exts) == 0
}

func (r Request) compareStarts(a, b start) int {
	wantsCUDA := slices.ContainsFunc(r.Deps, func(dep Dep) bool { return dep.Name == facts.GPUToolkit }) ||
		r.Suffix != nil && facts.IsForGPU(*r.Suffix)
	asked, named := ParseToolchain(r.Toolchain)
	by := func(holds func(s start) bool) int { return text.TrueFirst(holds(a), holds(b)) }
	return cmp.Or(
		by(func(s start) bool { return hasCUDA(s.file) == wantsCUDA }),
		by(r.hasSuffix),
		// A build with the system toolchain is often a bare one, made only to build a compiler with.
		by(func(s start) bool {
			return r.Toolchain == "" || s.file.Toolchain().IsSystem() == (named && asked.IsSystem())
		}),
		by(func(s start) bool { return s.file.Version() == r.Version }),
		by(func(s start) bool { return version.Major(s.file.Version()) == version.Major(r.Version) }),
		by(func(s start) bool { return s.file.Toolchain().Name == s.target.Name }),
		strings.Count(a.file.Suffix(), "-")-strings.Count(b.file.Suffix(), "-"),
		version.Compare(b.core.Version, a.core.Version),
		version.Compare(b.file.Version(), a.file.Version()),
		by(func(s start) bool { return isOfFoss(s.file.Toolchain()) == (!named || isOfFoss(asked)) }),
		version.Compare(b.file.Toolchain().Version, a.file.Toolchain().Version),
		len(a.file.Suffix())-len(b.file.Suffix()),
	)
}
