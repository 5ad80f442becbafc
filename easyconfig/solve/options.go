package solve

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
	"github.com/ebsmith/ebsmith/easyconfig/version"
)

// option is one answer to a want: a build in the tree, or the guess for one that is missing.
type option struct {
	spec     easyconfig.Spec
	entry    *tree.Entry // nil if missing
	start    *tree.Entry // what a missing one could be made from
	mentions map[string]string
	rank     int // position among the want's options, oldest first
	// isRetreat tells that it takes system software back by a major version.
	isRetreat bool
}

func (o *option) label() string { return o.spec.Version + o.spec.Suffix }

// optionsFor lists the builds that could serve a want, and last the guess for when none does.
func (s *search) optionsFor(want Want) []*option {
	options := s.builds(want, want.Name, want.Toolchain)
	if options == nil && want.Pin == "" && want.Version != "" {
		if successor := s.solver.Successor(want.Name, s.Self.Toolchain); successor.Clear && successor.Name != s.Self.Name {
			options = s.builds(want, successor.Name, want.Toolchain)
		}
	}
	// What came from the system toolchain may stay there. Anything else has to be built for the new one.
	if options == nil && want.Toolchain.IsZero() && (s.Was.Toolchain.IsSystem() || want.Version == "" && s.mostlySystem(want.Name)) {
		options = s.builds(want, want.Name, easyconfig.System())
	}
	// No convenience is a reason to change from one project to another. Only Python 2 has to give way where it has ended.
	otherProject := func(o *option) bool {
		return o.spec.Name == want.Name && !s.solver.SameProject(want.Name, cmp.Or(want.Pin, want.Version, o.spec.Version), o.spec.Version)
	}
	if same := slices.DeleteFunc(slices.Clone(options), otherProject); !facts.BrokeAfterVersion2(want.Name) || len(same) > 0 {
		options = same
	}
	slices.SortFunc(options, func(a, b *option) int {
		return cmp.Or(version.Compare(a.spec.Version, b.spec.Version), strings.Compare(a.spec.Suffix, b.spec.Suffix))
	})
	for i, o := range options {
		o.rank = i
	}
	return options
}

// entries leaves out what this run has made for other toolchains, as that must not sway a choice.
func (s *search) entries(software string) []*tree.Entry {
	return slices.DeleteFunc(s.solver.tree.ReadEntries(software), func(e *tree.Entry) bool {
		return e.IsOverlay() && !slices.ContainsFunc(s.levels, e.IsNamedFor)
	})
}

// mostlySystem tells software that is installed as it comes, as CUDA is, from one that a toolchain merely lacks.
func (s *search) mostlySystem(software string) bool {
	balance := 0
	for _, entry := range s.entries(software) {
		if file, err := entry.Load(); err == nil && file.Toolchain().IsSystem() {
			balance++
		} else {
			balance--
		}
	}
	return balance >= 0
}

func (s *search) builds(want Want, software string, toolchain easyconfig.Toolchain) []*option {
	levels := s.levels
	if !toolchain.IsZero() {
		levels = []easyconfig.Toolchain{toolchain}
	}
	builds := s.solver.tree.Builds(software, levels[0])
	var options []*option
	seen := map[string]bool{}
	for _, level := range levels {
		for _, file := range builds {
			spec := file.Spec()
			entry := s.solver.tree.Find(spec)
			if asked := cmp.Or(want.Pin, want.Version); level.IsSystem() && spec.FullVersion() == asked+want.Suffix && spec != s.Self {
				spec.Version, spec.Suffix = asked, want.Suffix // the same file, with the suffix written into the version
			}
			// EasyBuild finds no file that is not named after its build.
			if spec.Toolchain != level || entry == nil || entry.Path() != file.Path() || !s.suits(want, spec) || seen[spec.Version+spec.Suffix] {
				continue
			}
			seen[spec.Version+spec.Suffix] = true
			spec.Toolchain = toolchain
			options = append(options, &option{spec: spec, entry: entry, mentions: mentions(spec.Suffix)})
		}
	}
	options = append(options, s.unreadableBuilds(want, software, levels, toolchain)...)
	return slices.DeleteFunc(slices.Clone(options), func(o *option) bool {
		return want.Pin == "" && o.spec.Version != want.Version && isSuperseded(o, options)
	})
}

// unreadableBuilds goes by the names of the files that do not evaluate, which EasyBuild may well read.
func (s *search) unreadableBuilds(want Want, software string, levels []easyconfig.Toolchain, written easyconfig.Toolchain) (options []*option) {
	for _, entry := range s.solver.tree.Entries(software) {
		if !slices.ContainsFunc(levels, entry.IsNamedFor) {
			continue
		}
		if entry.Summary().Err == nil {
			continue
		}
		for _, level := range levels {
			if spec, ok := entry.SpecByName(software, level); ok && s.suits(want, spec) {
				spec.Toolchain = written
				options = append(options, &option{spec: spec, entry: entry, mentions: mentions(spec.Suffix)})
			}
		}
	}
	return options
}

// suits keeps GPU builds and plain ones apart, since one in place of the other builds but does not work.
func (s *search) suits(want Want, spec easyconfig.Spec) bool {
	if want.Pin != "" && spec.Version != want.Pin || spec == s.Self {
		return false
	}
	return facts.IsForGPU(spec.Suffix) == facts.IsForGPU(want.Suffix) || facts.IsForGPU(spec.Suffix) && s.usesCUDA
}

// isSuperseded reports whether an option is a pre-release whose final release is there too.
func isSuperseded(o *option, options []*option) bool {
	return version.IsPrerelease(o.spec.Version) && slices.ContainsFunc(options, func(final *option) bool {
		return final.spec.Suffix == o.spec.Suffix && strings.HasPrefix(o.spec.Version, final.spec.Version) &&
			version.Compare(final.spec.Version, o.spec.Version) > 0
	})
}

// guess proposes the build that is missing, after the easyconfig that is nearest to it.
func (s *search) guess(want Want) *option {
	guess := &option{spec: want.Spec, rank: len(s.solver.tree.Entries(want.Name))}
	if want.Pin == "" && want.Toolchain.IsZero() {
		want.Pin = s.versionInStep(want.Name)
	}
	guess.spec.Version = cmp.Or(want.Pin, want.Version)
	var nearest []int
	var start *easyconfig.File
	for _, entry := range s.entries(want.Name) {
		file, err := entry.Load()
		if err != nil || file.Toolchain().IsSystem() != s.toolchainFor(guess).IsSystem() && !s.Was.Toolchain.IsSystem() {
			continue
		}
		fit := s.fit(want, file)
		if order := slices.Compare(fit, nearest); order > 0 || order == 0 && version.Compare(file.Version(), start.Version()) > 0 {
			nearest, start, guess.start = fit, file, entry
		}
	}
	if start != nil && want.Pin == "" {
		guess.spec.Version = start.Spec().Version
	}
	if start != nil && want.Version == "" {
		guess.spec.Suffix = start.Suffix()
	}
	return guess
}

// fit rates an easyconfig as the start for a missing build; larger is better, and earlier items weigh more.
func (s *search) fit(want Want, file *easyconfig.File) []int {
	core, _ := s.solver.tree.Core(file.Toolchain())
	return []int{
		score(shape(file.Suffix()) == shape(want.Suffix)),
		score(file.Version() == want.Pin),
		score(s.solver.SameProject(want.Name, file.Version(), cmp.Or(want.Pin, want.Version))),
		score(version.Compare(file.Version(), want.Version) >= 0),
		-s.generationsBetween(core),
		score(slices.ContainsFunc(s.levels, func(level easyconfig.Toolchain) bool { return level.Name == file.Toolchain().Name })),
		score(file.Version() == want.Version),
	}
}

// generationsBetween counts the compilers from a core to the target's. Newer ones count as further than any older.
func (s *search) generationsBetween(core easyconfig.Toolchain) int {
	if s.cores == nil {
		s.cores = s.solver.tree.Toolchains(facts.GCCcore)
	}
	from, to := slices.Index(s.cores, core), slices.Index(s.cores, s.core)
	if from > to {
		return from + 1
	}
	return to - from
}

func score(b bool) int {
	if b {
		return 1
	}
	return 0
}
