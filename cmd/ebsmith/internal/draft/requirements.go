package draft

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/checksum/fetch"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/extension"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/needs"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/release"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/bump"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// addDependencies takes the easyconfigs that the generation has for what is lacking.
func (n *provision) addDependencies() error {
	var deps []bump.Dep
	for _, g := range n.wanted() {
		dep, ok := g.AsDependency(n.draft.File, n.Tree)
		if !ok {
			continue
		}
		if at := slices.IndexFunc(deps, func(other bump.Dep) bool { return other.Name == dep.Name }); at >= 0 {
			deps[at].Build = deps[at].Build && dep.Build
		} else {
			deps, n.reasons[dep.Name] = append(deps, dep), g.Why()
		}
		if g.IsPackage() && facts.PythonName(dep.Name) == facts.PythonName(g.Name) {
			n.demands.Limits.Add(dep.Name, g.Requirement)
		}
	}
	if deps == nil {
		return nil
	}
	return n.solveAgain(bump.Request{Deps: deps}, n.demands.Limits)
}

// interpreterOf returns the version of Python or R that a file has for one of its archives, or "".
func (n *provision) interpreterOf(file *easyconfig.File, r *release.Reading) string {
	if lang := needs.LanguageOf(file, r.Source.List); lang != needs.NoLanguage {
		return lang.Version(file, n.Tree)
	}
	return ""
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
	d.hindrances = map[string]string{}
	for _, g := range n.wanted() {
		isPinned := slices.ContainsFunc(d.PinnedExtensions, func(name string) bool { return facts.PythonName(name) == facts.PythonName(g.Name) })
		if !g.IsPackage() || g.Build && !g.Stops() || g.Have.By != "" && (!bump.HasPart(d.File, g.Name) || g.Build || isPinned) {
			continue
		}
		found, err := needs.NewestRelease(n.ctx, client, g.Requirement, d.File, n.interpreterOf(d.File, g.Reading))
		if err != nil {
			d.hindrances[g.Name] = "nor can it become an extension: " + upstream.Cause(err)
			continue
		}
		request.Exts[found.Name], request.NewExts[found.Name], n.reasons[found.Name] = found.Version, found.Version, g.Why()
	}
	if len(request.Exts) == 0 {
		return n.ctx.Err()
	}
	if err := n.solveAgain(request, n.demands.Limits); err != nil || d.UpdatesExtensions {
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

// nameOptional tells of the software that a new release would use if it were there, and that the generation has.
func (n *provision) nameOptional() {
	var news, perhaps []string
	for _, g := range n.demands.Gaps {
		if _, wasThere := n.inherited[g.Fault()]; wasThere || g.Necessity == requirement.Required || g.Offer == nil || g.Have.By != "" {
			continue
		}
		if what := g.Software + " (" + g.Place() + ")"; n.formerOf(g.Reading) != nil {
			news = append(news, what)
		} else {
			perhaps = append(perhaps, what)
		}
	}
	const maxNamed = 8
	if news != nil {
		n.draft.Remarks.Note(remark.Requirement, "the release can now use %s; --dep adds one", text.Some(news, maxNamed))
	}
	if perhaps != nil {
		n.draft.Remarks.Note(remark.Requirement, "the release can use %s, as the old one may have; --dep adds one", text.Some(perhaps, maxNamed))
	}
}

// nameUnneeded names the dependencies whose reason has gone. It judges only a file that builds one package.
func (n *provision) nameUnneeded() {
	d, r := n.draft, &n.readings[0]
	archives := slices.DeleteFunc(d.File.Sources(), func(source easyconfig.Source) bool { return source.Kind != easyconfig.KindSource })
	lang := needs.LanguageOf(d.File, r.Source.List)
	if len(archives) != 1 || d.changedArchives() == nil || lang == needs.NoLanguage || r.Damaged != nil {
		return
	}
	now, _ := r.Packages(n.interpreterOf(d.File, r))
	var before []requirement.Requirement
	if old := n.formerOf(r); old != nil && r.Of(lang.System()).Unlisted == "" {
		before, _ = old.Packages(n.interpreterOf(d.Base, old))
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
