package draft

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/checksum/fetch"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/buildfile"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/extension"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/needs"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/bump"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
)

// A gap is a package that a release needs and the draft lacks.
type gap struct {
	needs.Gap
	// excuse says why that may be on purpose, if so.
	excuse string
}

// gaps returns each once. A port has only those that its base did not have.
func (n *provision) gaps() (all []gap) {
	d := n.draft
	for _, r := range n.readings {
		list := n.listOf(r)
		lang, asked, _ := n.packagesOf(r.release, d.File, list)
		if len(asked) == 0 {
			continue
		}
		var inherited []needs.Gap
		if old, _ := d.former(r.source); r.before.absent == "" {
			_, before, _ := n.packagesOf(r.before, d.Base, old.List)
			inherited = needs.Gaps(d.Base, n.Tree, lang, before)
		}
		commands := facts.PythonName(commandsOf(d.File, list))
		for _, found := range needs.Gaps(d.File, n.Tree, lang, asked) {
			g, isSame := gap{Gap: found}, func(other needs.Gap) bool { return other.Name == found.Name && other.Build == found.Build }
			switch wasThere := slices.ContainsFunc(inherited, isSame); {
			case wasThere && !r.isNew, slices.ContainsFunc(all, func(other gap) bool { return isSame(other.Gap) }):
				continue
			case wasThere:
				g.excuse = "the base did without it too"
			case strings.Contains(commands, "sed ") && strings.Contains(commands, facts.PythonName(found.Name)):
				g.excuse = "a command of the file may edit that out"
			case n.patchMentions(list, found.Name):
				g.excuse = "a patch may edit that out"
			}
			all = append(all, g)
		}
	}
	return all
}

// patchMentions reports whether a patch of a list removes a line that starts with a package.
func (n *provision) patchMentions(list *easyconfig.SourceList, name string) bool {
	return slices.ContainsFunc(list.Sources, func(source easyconfig.Source) bool {
		for line := range strings.Lines(n.patchText(n.draft, source)) {
			if line[0] == '-' && strings.HasPrefix(facts.PythonName(strings.TrimLeft(line, "- \t'\"")), facts.PythonName(name)) {
				return true
			}
		}
		return false
	})
}

// addDependencies takes the easyconfigs that the generation has for what is lacking.
func (n *provision) addDependencies() error {
	var deps []bump.Dep
	for _, g := range n.gaps() {
		// Another version for run time would conflict with the one that is loaded.
		if g.Offer == nil || g.excuse != "" || g.Have.By != "" && (!g.Fits || !g.Build) || g.WouldCycle(n.draft.File, n.Tree) {
			continue
		}
		name := g.Offer.Name()
		if at := slices.IndexFunc(deps, func(dep bump.Dep) bool { return dep.Name == name }); at >= 0 {
			deps[at].Build = deps[at].Build && g.Build
		} else if _, listed := n.draft.File.Dependency(name); !listed {
			deps, n.reasons[name] = append(deps, bump.Dep{Name: name, Build: g.Build}), g.Why()
		}
		if facts.PythonName(name) == facts.PythonName(g.Name) {
			g.Reason = n.reasons[name]
			n.limits.Add(name, g.Requirement)
		}
	}
	if deps == nil {
		return nil
	}
	return n.solveAgain(bump.Request{Deps: deps})
}

// addExtensions asks the index for what is still lacking, and for what those and the extensions that were asked for require.
func (n *provision) addExtensions() error {
	d := n.draft
	if !d.File.Param("exts_list").Exists() {
		return nil
	}
	client, err := n.Releases(fetch.Place{Location: d.File.Name(), Extension: true})
	if err != nil {
		return err
	}
	request := bump.Request{Exts: map[string]string{}, NewExts: map[string]string{}}
	n.unavailable = map[string]string{}
	for _, g := range n.gaps() {
		isPinned := slices.ContainsFunc(d.PinnedExtensions, func(name string) bool { return facts.PythonName(name) == facts.PythonName(g.Name) })
		if g.excuse != "" || g.Have.By != "" && (!bump.HasPart(d.File, g.Name) || g.Build || isPinned) {
			continue
		}
		_, interpreter := n.interpreterOf(d.File, n.listOf(n.readings[0]))
		found, err := g.Newest(n.ctx, client, d.File, interpreter)
		if err != nil {
			n.unavailable[g.Name] = upstream.Cause(err)
			continue
		}
		request.Exts[found.Name], request.NewExts[found.Name], n.reasons[found.Name] = found.Version, found.Version, g.Why()
	}
	if len(request.Exts) == 0 {
		return n.ctx.Err()
	}
	if err := n.solveAgain(request); err != nil || d.UpdatesExtensions {
		return err
	}
	return n.askIndexes(d, func(asked extension.Request) (extension.Result, error) {
		for _, ext := range d.File.Extensions() {
			for name := range request.Exts {
				if facts.PythonName(name) == facts.PythonName(ext.Name) {
					asked.Only = append(asked.Only, ext.Name)
				}
			}
		}
		if asked.Only == nil {
			return extension.Result{File: d.File, Sums: map[string]string{}}, nil
		}
		return extension.Update(n.ctx, asked)
	})
}

func (n *provision) reportGaps() {
	d := n.draft
	for _, g := range n.gaps() {
		asks := g.Why()
		switch {
		case g.Have.By == "" && g.Offer != nil:
			asks += ", which " + g.Offer.Name() + " has, but that cannot be added here"
		case g.Have.By == "":
			asks += ", which no easyconfig provides for " + d.File.Toolchain().String()
		case d.Pins[g.Have.By] != "":
			asks += ", but " + g.Have.By + " is pinned to " + g.Have.Version
		default:
			asks += ", but " + g.Have.By + " has " + g.Have.Version
		}
		switch why := n.unavailable[g.Name]; {
		case g.excuse != "":
			d.Remarks.Note(remark.Requirement, "%s; %s", asks, g.excuse)
		case g.Build && g.Have.By != "":
			d.Remarks.Note(remark.Requirement, "%s; pip does not check that", asks)
		case d.UpdatesExtensions && !g.Build && bump.HasPart(d.File, g.Name): // that step moves it, or tells
		case why != "":
			d.Remarks.Open(remark.Requirement, "%s; nor can it become an extension: %s", asks, why)
		default:
			d.Remarks.Open(remark.Requirement, "%s", asks)
		}
	}
}

// reportUnneeded names the dependencies whose reason has gone. It judges only a file that builds one package.
func (n *provision) reportUnneeded() {
	d, r := n.draft, n.readings[0]
	archives := slices.DeleteFunc(d.File.Sources(), func(source easyconfig.Source) bool { return source.Kind != easyconfig.KindSource })
	lang, now, _ := n.packagesOf(r.release, d.File, n.listOf(r))
	if len(archives) != 1 || !r.isNew || lang == "" || r.Damaged != nil {
		return
	}
	var before []requirement.Requirement
	if old, _ := d.former(r.source); r.before.absent == "" && r.Of(lang.System()).Unlisted == "" {
		_, before, _ = n.packagesOf(r.before, d.Base, old.List)
	}
	namesBackend := slices.ContainsFunc(now, func(need requirement.Requirement) bool { return need.Build })
	for _, dep := range d.File.Dependencies() {
		name := facts.PythonName(dep.Name)
		isFor := func(need requirement.Requirement) bool {
			return strings.HasPrefix(facts.PythonName(need.Name), cmp.Or(facts.PythonBackend(dep.Name), name))
		}
		wasFor := slices.ContainsFunc(before, isFor) || namesBackend && dep.Role == easyconfig.Build && facts.PythonBackend(dep.Name) != ""
		if wasFor && n.reasons[dep.Name] == "" && !slices.ContainsFunc(now, isFor) {
			d.Remarks.Note(remark.Requirement, "%s no longer asks for %s; --drop-dep %[2]s removes it", d.File.Version(), dep.Name)
		}
	}
}

// reportRust tells of a Python package that has begun to build with Cargo, which would download during the build.
func (n *provision) reportRust() {
	buildsWithCargo := func(r requirement.Requirement) bool { return r.Build && facts.BuildsWithCargo(r.Name) }
	for _, r := range n.readings {
		if r.isNew && len(r.Of(buildfile.Cargo).Locks.Crates) > 0 && !takesCrates(n.draft.File) && slices.ContainsFunc(r.Of(buildfile.Python).Requires, buildsWithCargo) {
			n.draft.Remarks.Open(remark.Requirement, "%s is built with Cargo; use the easyblock Cargo%s in the base, and bump again for its crates",
				r.source.Name, n.draft.File.EasyblockName())
		}
	}
}
