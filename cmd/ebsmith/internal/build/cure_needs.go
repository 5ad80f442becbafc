package build

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/checksum"
	"github.com/ebsmith/ebsmith/checksum/fetch"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/extension"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/needs"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/bump"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/solve"
)

// provide gives a file the dependency that has what is missing.
func (d *doctor) provide(file *easyconfig.File, f *Failure, p *Problem) (*easyconfig.File, string) {
	need, atRun := p.need, f.Step == sanityStep
	// R and Perl stop for what the package needs later too. Python, until the check, only for what builds or tests it.
	need.Build = !atRun && (need.Build || f.Step == testStep || need.Kind == requirement.PythonPackage)
	need.Reason = "the build asks for " + need.String()
	suppliers := d.catalogue.For(file)
	supply := suppliers.Find(need)
	if supply.Has && supply.From == needs.FromSoftware && supply.Software != file.Name() && !supply.Direct {
		supply = suppliers.Best(need)
	}
	dep, isListed := file.Dependency(supply.Software)
	wanted := bump.Dep{Name: supply.Software, Build: supply.Build && !atRun}
	request := bump.Request{Deps: []bump.Dep{wanted}}
	if supply.Namesake && !need.Bounds.IsZero() {
		request.Bounds = map[string]solve.Bound{supply.Software: {Allows: need.Allows, Reason: need.Reason}}
	}
	switch {
	case supply.From == needs.FromSystem:
		p.Cure = "it is part of the operating system or the compiler; have it installed there"
	case supply.Software == file.Name() && atRun && need.Kind == requirement.PythonPackage:
		p.Cure = "if the package's module has another name, give that as modulename in options"
	case supply.Software == file.Name():
		p.Cure = "it is " + file.Name() + "'s own, so look for an earlier error or a wrong path"
	case isListed && atRun && dep.Role == easyconfig.Build:
		request.Deps[0].Version = dep.Version
		if without := d.bump(file, bump.Request{Drop: []string{dep.Name}}); without != nil {
			return d.bump(without, request), "move " + dep.Name + " to dependencies"
		}
	case isListed && request.Bounds[dep.Name].Excludes(dep.Version):
		p.Cure = "no version of " + dep.Name + " for this toolchain will do"
		if edited := d.bump(file, request); edited != nil {
			return edited, "take another version of " + dep.Name
		}
	case p.Kind == PipCheck && (isListed || supply.Has && supply.Offer == nil):
		p.Cure = supply.Software + " brings another version; add one that will do to exts_list, or relax the requirement"
	case isListed || supply.Has && supply.Offer == nil:
		p.Cure = cmp.Or(supply.Software, "the toolchain") + " should bring it already; check its version, and tell the build where it is"
	default:
		if p.Cure = supply.Lack(need); supply.Offer == nil {
			if off := documentsOff().FindString(strings.Join(p.Lines, " ")); off != "" && f.Step == configureStep {
				return extend(file, f, "configopts", off)
			}
			return d.addExtension(file, p)
		}
		if edited := d.bump(file, request); edited != nil {
			added, _ := edited.Dependency(wanted.Name)
			return edited, "add " + added.Name + " " + added.Version + " to " + added.Role.Param() + " (" + supply.Why + ")"
		}
	}
	return nil, ""
}

// installsPackage reports whether the package for which pip check complains is the file's own or one of its extensions.
// pip checks all that it can see, which includes the packages of dependencies.
func installsPackage(file *easyconfig.File, installation string, p *Problem) bool {
	isIt := func(name string) bool { return facts.PythonName(name) == facts.PythonName(p.askedBy) }
	if isIt(file.Name()) || bump.HasPart(file, p.askedBy) {
		return true
	}
	records, _ := fs.Glob(os.DirFS(installation), "lib*/python*/site-packages/*-info") // the pattern is sound
	if len(records) == 0 {                                                             // a log from elsewhere, in which the version must do
		return len(file.Parts()) == 0 && p.askedByVersion == file.Version()
	}
	return slices.ContainsFunc(records, func(record string) bool {
		name, _, _ := strings.Cut(path.Base(record), "-")
		return isIt(name)
	})
}

// addExtension gives a bundle the package that no easyconfig offers, with what that needs in turn. The name of a Python
// module will not do for this, as an index may have a stranger's project under it.
func (d *doctor) addExtension(file *easyconfig.File, p *Problem) (*easyconfig.File, string) {
	lang, extensions := needs.LanguageOfKind(p.need.Kind), file.Extensions()
	if lang == needs.NoLanguage || lang == needs.Python && !p.namesProject || len(extensions) == 0 ||
		needs.LanguageOfExtension(file, extensions[len(extensions)-1]) != lang || bump.HasPart(file, p.need.Name) {
		return nil, ""
	}
	if !d.fix { // which spares a diagnosis the network
		p.Cure, p.Fixable = "add it to exts_list", true
		return nil, ""
	}
	edited, added, err := d.withExtension(file, lang, p.need)
	if err != nil {
		p.Cure += ", and it cannot become an extension: " + upstream.Cause(err)
		return nil, ""
	}
	return edited, "add " + added.Name + " " + added.Version + " to exts_list"
}

func (d *doctor) withExtension(file *easyconfig.File, lang needs.Language, need requirement.Requirement) (_ *easyconfig.File, found upstream.Release, err error) {
	client, err := d.space.Releases(fetch.Place{Location: file.Name(), Extension: true})
	if err != nil {
		return nil, found, err
	}
	if found, err = needs.NewestRelease(d.ctx, client, need, file, lang.Version(file, d.space.Tree)); err != nil {
		return nil, found, err
	}
	versions := map[string]string{found.Name: found.Version}
	edited := d.bump(file, bump.Request{Exts: versions, NewExts: versions})
	if edited == nil {
		return nil, found, errors.New("exts_list cannot be edited")
	}
	result, err := extension.Update(d.ctx, extension.Request{File: edited, Base: file, Trees: d.space.Tree, Client: client, Only: []string{found.Name}})
	if err != nil {
		return nil, found, err
	}
	edited, outcomes, err := checksum.Renew(d.ctx, file, result.File, d.space.Finder(), checksum.Options{Known: result.Sums})
	if err == nil && slices.ContainsFunc(outcomes, func(o checksum.Outcome) bool { return o.Status.NeedsPerson() }) {
		err = errors.New("a checksum cannot be had")
	}
	return edited, found, err
}

// bump edits dependencies as that command would. It returns nil if the file would get another name, or need what no
// easyconfig provides.
func (d *doctor) bump(file *easyconfig.File, request bump.Request) *easyconfig.File {
	solver, err := d.space.Solver()
	if err != nil {
		return nil
	}
	request.Pins = map[string]string{}
	for _, dep := range file.Dependencies() {
		if _, isBounded := request.Bounds[dep.Name]; !isBounded && dep.Iteration == 0 && !dep.External && !slices.Contains(request.Drop, dep.Name) {
			request.Pins[dep.Name] = dep.Version
		}
	}
	result, err := bump.File(solver, file, request)
	if err != nil || result.File == nil || result.File.FileName() != file.FileName() ||
		slices.ContainsFunc(result.Missing(), func(pick solve.Pick) bool { return request.Pins[pick.Name] == "" }) {
		return nil
	}
	edited, err := easyconfig.Parse(file.Path(), result.File.Source(), file.Options())
	if err != nil {
		return nil
	}
	return edited
}
