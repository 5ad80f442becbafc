package bump

import (
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// pathParams name files and folders of the software itself, which are called after the versions in use.
var pathParams = []string{"start_dir", "sanity_check_paths", "modextrapaths", "files_to_copy"}

// followVersions rewrites the strings that spell out an old version, as far as they are certain to mean it.
func (u *update) followVersions() error {
	own, others := u.ownSpellings(), u.dependencySpellings()
	distinct := slices.DeleteFunc(slices.Concat(own, others), func(s spelling) bool { return !s.distinct })
	rewritten := map[text.Span]string{}
	var edits []text.Edit
	follow := func(param string, within easyconfig.Value, spellings []spelling) {
		for value := range within.Strings() {
			wanted := value.Text()
			for _, s := range spellings {
				wanted = s.applyTo(wanted)
			}
			if wanted == value.Text() || rewritten[value.Span()] != "" || len(rewritten) == maxRewrites {
				continue
			}
			if more, ok := u.atDefinition(value, wanted, append(identity(), "versionsuffix", "dependencies", "builddependencies", "patches")...); ok {
				edits, rewritten[value.Span()] = append(edits, more...), wanted
				u.choose(param, value.Text(), wanted, "it spelt out an old version")
			}
		}
	}
	for _, list := range u.File.SourceLists() {
		param := [...]string{"sources", "components", "exts_list"}[list.Scope]
		for i, source := range list.Sources {
			if source.Kind != easyconfig.KindSource {
				break
			}
			spellings := u.spellingsInSource(source, i == 0)
			if source.Spec != list.Owner.Entry {
				follow(param, source.Spec, spellings)
			}
			if list.Scope == easyconfig.TopLevel {
				follow("source_urls", u.File.Param("source_urls"), spellings)
			} else {
				follow(param, list.Owner.Options.Get("source_urls"), spellings)
			}
		}
	}
	for _, param := range pathParams {
		follow(param, u.File.Param(param), distinct)
	}
	// Strings that are made of one variable ask for the same edit.
	slices.SortFunc(edits, func(a, b text.Edit) int { return a.Start - b.Start })
	if err := u.apply(slices.Compact(edits), nil); err != nil {
		u.Choices = u.Choices[:len(u.Choices)-len(rewritten)] // the strings are then named as leftovers
	}
	return nil
}

// maxRewrites bounds the trial evaluations of one file. What lies beyond it is named as a leftover.
const maxRewrites = 100

// spellingsInSource returns what is to follow in the name and the addresses of a source.
func (u *update) spellingsInSource(source easyconfig.Source, leads bool) (spellings []spelling) {
	old, fresh := u.Base.Version(), u.File.Version()
	if owner := source.List.Owner; source.List.Scope != easyconfig.TopLevel {
		old, fresh = u.formerVersion(owner), owner.Version
	}
	if old != "" && old != fresh {
		// A source that nothing else ties to the version must mean it, however short it is.
		isTied := !leads || strings.Contains(source.Name+source.DownloadName(), fresh)
		spellings = slices.DeleteFunc(spellingsOf(old, fresh), func(s spelling) bool { return isTied && !s.distinct })
		if before, after := minorSeries(old), minorSeries(fresh); leads && before != old && before != "" && after != "" {
			spellings = append(spellings, spelling{old: "/v" + before, new: "/v" + after}, spelling{old: "/" + before, new: "/" + after})
		}
	}
	if wheel, changed := u.wheelTags(); changed {
		spellings = append(spellings, wheel)
	}
	return spellings
}

// formerVersion returns the version that the base has of an extension or a component, or "".
func (u *update) formerVersion(part easyconfig.Extension) string {
	if u.formerParts == nil {
		u.formerParts = map[string]string{}
		for _, before := range u.Base.Parts() {
			if first, twice := u.formerParts[before.Name]; twice && first != before.Version {
				before.Version = ""
			}
			u.formerParts[before.Name] = before.Version
		}
	}
	return u.formerParts[part.Name]
}

// wheelTags returns how the name of a wheel for one Python changes.
func (u *update) wheelTags() (spelling, bool) {
	tags := func(file *easyconfig.File) string {
		series, _ := file.Templates().Lookup("pyshortver")
		tag := "cp" + strings.ReplaceAll(series, ".", "")
		return tag + "-" + tag
	}
	before, after := tags(u.Base), tags(u.File)
	return spelling{wheelTag, before, after, true}, before != after && before != "cp-cp" && after != "cp-cp"
}

func (u *update) ownSpellings() []spelling {
	return spellingsOf(u.Base.Version(), u.File.Version())
}

// dependencySpellings returns the versions of the toolchain and of the dependencies that have changed.
func (u *update) dependencySpellings() (spellings []spelling) {
	// A number that is still the version of something in the file may well mean that.
	inUse := map[string]bool{u.File.Version(): true, minorSeries(u.File.Version()): true}
	for _, dep := range u.File.Dependencies() {
		inUse[dep.Version] = true
	}
	add := func(s spelling) {
		if s.old != s.new && len(s.old) >= len("1.0") && s.new != "" && !inUse[s.old] {
			spellings = append(spellings, s)
		}
	}
	if from := u.Base.Toolchain(); !from.IsSystem() && !u.target.IsSystem() {
		add(spelling{toolchainVersion, from.Version, u.target.Version, len(partsOf(from.Version)) > 2 && from.Name == u.target.Name})
	}
	for _, before := range u.Base.Dependencies() {
		after, kept := u.File.Dependency(before.Name)
		if !kept || before.Role == easyconfig.Multi || before.Iteration > 0 {
			continue
		}
		what, old, fresh := subject{"version of " + before.Name, before.Name}, minorSeries(before.Version), minorSeries(after.Version)
		if old != before.Version {
			add(spelling{what, before.Version, after.Version, len(partsOf(before.Version)) > 2})
		}
		if name := strings.ToLower(before.Name); old != "" && fresh != "" {
			add(spelling{what, name + old, name + fresh, true})
			add(spelling{what, old, fresh, false})
		}
	}
	return spellings
}
