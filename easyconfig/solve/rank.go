package solve

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
	"github.com/ebsmith/ebsmith/easyconfig/version"
)

// preference rates the options of a want. The reason describes the best of them.
type preference struct {
	rate    func(o *option) int
	reason  func(winner *option) string
	isBound bool // it is what the release asks for
}

func prefer(reason string, holds func(o *option) bool) preference {
	return preference{rate: func(o *option) int { return score(holds(o)) }, reason: func(*option) string { return reason }}
}

// rank keeps the best options by each preference in turn. The reason is that of the last one to drop any.
func (s *search) rank(want Want, options []*option) (winner *option, reason string, byBound bool) {
	for _, p := range s.preferences(want, options) {
		if len(options) == 1 {
			break
		}
		top := p.rate(slices.MaxFunc(options, func(a, b *option) int { return p.rate(a) - p.rate(b) }))
		if best := slices.DeleteFunc(slices.Clone(options), func(o *option) bool { return p.rate(o) < top }); len(best) < len(options) {
			options, reason, byBound = best, p.reason(best[0]), p.isBound
		}
	}
	return options[0], reason, byBound
}

// preferences lists what a maintainer weighs, the weightiest first. Those that survey a
// generation read many files, but only if the earlier ones leave a choice.
func (s *search) preferences(want Want, options []*option) []preference {
	unchanged := func(o *option) bool { return o.spec.Version == want.Version }
	system := s.toolchainFor(options[0]).IsSystem()
	wantedShape := shape(want.Suffix)
	gainsCUDA := s.usesCUDA && (want.Version == "" || facts.IsForGPU(s.Self.Suffix) && !facts.IsForGPU(s.Was.Suffix))
	withinBound := prefer(s.Bounds[want.Name].Reason, func(o *option) bool { return !s.Bounds[want.Name].Excludes(o.spec.Version) })
	withinBound.isBound = true
	list := []preference{
		prefer("the one that exists", func(o *option) bool { return o.entry != nil }),
		withinBound,
		prefer("made in this run", func(o *option) bool {
			return o.entry != nil && o.entry.IsOverlay() && shape(o.spec.Suffix) == wantedShape
		}),
		prefer("preferred in the settings", func(o *option) bool { return matches(s.solver.Prefer[want.Name], o.spec.Version) }),
		prefer("the GPU build, as this file has CUDA", func(o *option) bool { return gainsCUDA && facts.IsForGPU(o.spec.Suffix) }),
		prefer("still there, as the generation is the same", func(o *option) bool {
			return s.sameGeneration && unchanged(o) && o.spec.Suffix == want.Suffix
		}),
		prefer("the one that GCC "+s.core.Version+" uses", func(o *option) bool {
			return want.Name == facts.Binutils && o.spec.Version == s.binutilsOfCompiler()
		}),
		prefer("the one with the same kind of suffix", func(o *option) bool { return shape(o.spec.Suffix) == wantedShape }),
		prefer("the one without a suffix", func(o *option) bool { return o.spec.Suffix == "" }),
		prefer("part of this file's name", func(o *option) bool {
			return !system && unchanged(o) && strings.Contains(s.Self.Suffix, "-"+want.Name+"-"+want.Version)
		}),
	}
	if system {
		list = append(list, s.systemPreferences(want)...)
	} else {
		list = append(list, s.toolchainPreferences(want)...)
	}
	return append(list,
		prefer("the newest final release", func(o *option) bool { return !version.IsPrerelease(o.spec.Version) }),
		preference{rate: func(o *option) int { return o.rank }, reason: func(*option) string { return "the newest" }})
}

// systemPreferences keep a version unless the generation uses another.
func (s *search) systemPreferences(want Want) []preference {
	return []preference{
		prefer("not older than before", func(o *option) bool { return s.goesForward() && version.Compare(o.spec.Version, want.Version) >= 0 }),
		s.mostUsed(want, 1),
		prefer("the generation has settled on no other", func(o *option) bool { return o.spec.Version == want.Version }),
	}
}

func (s *search) toolchainPreferences(want Want) []preference {
	const settled = 3 // users, from which a generation's habit weighs more than the base's series
	sameSeries := func(o *option) bool {
		return isSeries(want.Version) && version.Major(o.spec.Version) == version.Major(want.Version)
	}
	return []preference{
		prefer("the one that this release is known to build with", func(o *option) bool {
			return o.spec.Version == want.Version && s.Self.Version == s.Was.Version
		}),
		prefer("the same major series, as this is an old release", func(o *option) bool { return sameSeries(o) && s.isOldRelease() }),
		{rate: s.usersAmongWants, reason: func(*option) string { return "the one that the other dependencies are built with" }},
		s.mostUsed(want, settled),
		prefer("the same major series", sameSeries),
		s.mostUsed(want, 1),
	}
}

// isOldRelease reports whether the file's version was packaged two GCC series ago. It then
// predates a dependency's new series, such as CMake 4, which refuses old projects.
func (s *search) isOldRelease() bool {
	now, _ := strconv.Atoi(version.Major(s.core.Version))
	return slices.ContainsFunc(s.entries(s.Self.Name), func(entry *tree.Entry) bool {
		if !strings.HasPrefix(entry.FileName, s.Self.Name+"-"+s.Self.Version+"-") {
			return false
		}
		file, err := entry.Load()
		if err != nil {
			return false
		}
		core, _ := s.solver.tree.Core(file.Toolchain())
		then, err := strconv.Atoi(version.Major(core.Version))
		return err == nil && then <= now-2
	})
}

// usersAmongWants counts the settled wants whose own easyconfig depends on an option.
func (s *search) usersAmongWants(o *option) (count int) {
	for _, options := range s.options {
		if len(options) == 1 && options[0].entry != nil {
			if file, err := options[0].entry.Load(); err == nil {
				dep, _ := file.Dependency(o.spec.Name)
				count += score(dep.Version == o.spec.Version && dep.Suffix == o.spec.Suffix)
			}
		}
	}
	return count
}

// isSeries tells a version whose first number is a series, as CMake's 3, from a date.
func isSeries(v string) bool { return v != "" && len(version.Major(v)) < len("2024") }

func matches(wanted, v string) bool {
	if wanted == "" || wanted == v {
		return wanted == v
	}
	constraint, err := version.ParseConstraint(wanted)
	ok, known := constraint.Allows(v)
	return err == nil && ok && known
}

// mostUsed counts an option's users in the generation, if it has at least so many.
func (s *search) mostUsed(want Want, least int) preference {
	uses := func(o *option) (count int) {
		for spec, users := range s.solver.usageAround(s.Self.Toolchain).Count(want.Name) {
			count += users * score(spec.Version+spec.Suffix == o.label())
		}
		return count
	}
	return preference{rate: func(o *option) int { return uses(o) * score(uses(o) >= least) }, reason: func(winner *option) string {
		return fmt.Sprintf("the most used in this generation, by %d of its easyconfigs", uses(winner))
	}}
}

// binutilsOfCompiler asks GCC, or while a generation has only its GCCcore, that.
func (s *search) binutilsOfCompiler() string {
	for _, name := range facts.CoreCompilers() {
		if entry := s.solver.tree.FindToolchain(easyconfig.Toolchain{Name: name, Version: s.core.Version}); entry != nil {
			if file, err := entry.Load(); err == nil {
				if binutils, ok := file.Dependency(facts.Binutils); ok {
					return binutils.Version
				}
			}
		}
	}
	return ""
}
