package draft

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/needs"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream/pep"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/words"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/bump"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
	"github.com/ebsmith/ebsmith/easyconfig/solve"
)

// maxArchives bounds the archives that are read for one draft's needs.
const maxArchives = 20

// A reading is one archive of a draft, with what it asks for.
type reading struct {
	release
	source easyconfig.Source
	// before is the base's release, if it is on disk. For a port it is the same one.
	before release
	isNew  bool
}

// meetNeeds reads the draft's archives, and gives it the dependencies, versions and extensions that they ask for.
func (p *pipeline) meetNeeds(d *Draft) error {
	if d.Base == nil {
		return nil
	}
	readings := p.readingsOf(d)
	if len(readings) == 0 {
		return p.ctx.Err()
	}
	n := &provision{pipeline: p, draft: d, readings: readings, limits: needs.Limits{}, reasons: map[string]string{}}
	for _, step := range []func() error{n.boundTools, n.addDependencies, n.addExtensions} {
		if err := step(); err != nil {
			return err
		}
	}
	n.reportBounds()
	n.reportGaps()
	n.reportUnneeded()
	n.reportRust()
	return nil
}

// readingsOf fetches the archives that have changed. For a port, it reads the software's own if they are on disk.
func (p *pipeline) readingsOf(d *Draft) (readings []reading) {
	var unknown []string
	isPort := d.Base.Toolchain() != d.File.Toolchain()
	hasTool := slices.ContainsFunc(d.File.Dependencies(), func(dep easyconfig.Dependency) bool { return facts.IsBoundedByBuildFiles(dep.Name) })
	for _, list := range d.File.SourceLists() {
		source, found := archiveOf(d.Base, list)
		if !found || len(readings) == maxArchives {
			continue
		}
		r := reading{source: source}
		old, differs := d.former(source)
		if r.isNew = differs; !differs && (!isPort || versionOf(d.File, list) != d.File.Version() || p.stored(d, source) == "") {
			continue
		}
		lang := needs.LanguageOf(d.File, list)
		if lang == "" && !hasTool {
			if list.Scope == easyconfig.TopLevel && differs && len(d.File.Dependencies()) > 0 {
				unknown = append(unknown, "its kind of build does not list them")
			}
			continue
		}
		if r.release = p.read(d, d.File, source, differs); old.List != nil && (old.Name != source.Name || !differs) {
			r.before = p.read(d, d.Base, old, false)
		} else {
			r.before.absent = "there is none"
		}
		switch why := cmp.Or(r.absent, r.damage(), r.Of(lang.System()).Unlisted); {
		case why != "" && (differs || r.Damaged != nil):
			unknown = append(unknown, why)
		case lang == "" && differs && list.Scope == easyconfig.TopLevel:
			unknown = append(unknown, "its build files tell only of the versions of their tools")
		}
		if r.absent == "" {
			readings = append(readings, r)
		}
	}
	if unknown != nil {
		d.Remarks.Note(remark.Requirement, "cannot tell whether %s needs other dependencies: %s", d.File.Version(), words.Some(slices.Compact(unknown), 3))
	}
	return readings
}

func (r release) damage() string {
	var faults []string
	for _, fault := range r.Damaged {
		faults = append(faults, fault.String())
	}
	return strings.Join(faults, "; ")
}

// A provision is one draft on its way to having what its releases need.
type provision struct {
	*pipeline
	draft    *Draft
	readings []reading
	limits   needs.Limits
	reasons  map[string]string // why a dependency or an extension is added
	// unavailable says, by package, why it could not become an extension.
	unavailable map[string]string
}

// listOf returns the list of a reading as the draft has it now.
func (n *provision) listOf(r reading) *easyconfig.SourceList {
	lists := n.draft.File.SourceLists()
	return lists[max(0, slices.IndexFunc(lists, func(list *easyconfig.SourceList) bool {
		return list.Scope == r.source.List.Scope && list.Owner.Name == r.source.List.Owner.Name
	}))]
}

// packagesOf returns those that a release asks for when it is built as a file's list says.
func (n *provision) packagesOf(asking release, file *easyconfig.File, list *easyconfig.SourceList) (lang needs.Language, all []requirement.Requirement, unread remark.List) {
	lang, interpreter := n.interpreterOf(file, list)
	if interpreter != "" {
		extras := pep.SplitExtras(optionOf(file, list, "use_pip_extras").Text())
		all, unread = requirement.Holding(asking.Of(lang.System()).Packages(), pep.Environment{Python: interpreter, Arch: file.Options().Arch}, extras)
	}
	return lang, all, unread
}

// interpreterOf returns the language of a list's package, if it is one, and the version that the file has of that.
func (n *provision) interpreterOf(file *easyconfig.File, list *easyconfig.SourceList) (lang needs.Language, version string) {
	if lang = needs.LanguageOf(file, list); lang == needs.NoLanguage {
		return lang, ""
	}
	return lang, lang.Version(file, n.Tree)
}

// boundTools hands the solver what the releases ask of the versions of the dependencies.
func (n *provision) boundTools() error {
	file := n.draft.File
	for _, r := range n.readings {
		lang, all, unread := n.packagesOf(r.release, file, n.listOf(r))
		n.draft.Remarks.Add(unread...)
		for _, tool := range r.Bounded() {
			if option := tool.Bounds.LiftedBy; option != "" && strings.Contains(file.Source(), option) {
				tool.Bounds.Below = ""
			}
			if tool.Kind != requirement.Interpreter || tool.Name == string(lang) {
				n.limits.Add(tool.Name, tool)
			}
		}
		for _, need := range all {
			for _, dep := range file.Dependencies() {
				if facts.PythonName(dep.Name) == facts.PythonName(need.Name) && (need.Build || dep.Role != easyconfig.Build) {
					n.limits.Add(dep.Name, need)
				}
			}
		}
	}
	if !slices.ContainsFunc(file.Dependencies(), func(dep easyconfig.Dependency) bool { return n.limits.On(dep.Name).Excludes(dep.Version) }) {
		return nil
	}
	return n.solveAgain(bump.Request{})
}

// solveAgain edits the draft as bump would, within the bounds. It keeps the draft as it is where that would change its
// name or leave more to do.
func (n *provision) solveAgain(request bump.Request) error {
	d := n.draft
	request.Pins, request.Bounds = d.Pins, n.limits.Bounds()
	n.solving.Lock()
	result, err := bump.File(n.solver, d.File, request)
	n.solving.Unlock()
	if err != nil || result.File == nil || result.File.FileName() != d.File.FileName() {
		return nil
	}
	if d.File, err = easyconfig.Parse(d.File.Path(), result.File.Source(), n.Parse); err != nil {
		return err
	}
	for _, choice := range result.Choices {
		at := slices.IndexFunc(d.Choices, func(c solve.Choice) bool { return c.Subject == choice.Subject && c.To == choice.From })
		if reason := n.reasons[choice.Subject]; reason != "" {
			if _, isExtension := request.Exts[choice.Subject]; !isExtension { // whose version is not the solver's choice
				reason += "; " + choice.Reason
			}
			choice.Reason = reason
		}
		switch {
		case choice.From == choice.To:
		case at >= 0:
			choice.From = d.Choices[at].From
			d.Choices[at] = choice
		default:
			d.Choices = append(d.Choices, choice)
		}
	}
	return nil
}

func (n *provision) reportBounds() {
	for _, dep := range n.draft.File.Dependencies() {
		b := n.limits.On(dep.Name)
		if !b.Excludes(dep.Version) || !n.limits.Stops(dep.Name) {
			continue // the gaps tell of packages
		}
		why := "no other version fits in for " + n.draft.File.Toolchain().String()
		if n.draft.Pins[dep.Name] != "" {
			why = "it is pinned"
		}
		n.draft.Remarks.Open(remark.Requirement, "%s %s will not do, but %s: %s", dep.Name, dep.Version, why, b.Reason)
	}
	// Python often comes with another dependency.
	for _, r := range n.readings {
		lang, interpreter := n.interpreterOf(n.draft.File, n.listOf(r))
		b := n.limits.On(string(lang))
		if _, isDirect := n.draft.File.Dependency(string(lang)); !isDirect && interpreter != "" && b.Excludes(interpreter) {
			n.draft.Remarks.Open(remark.Requirement, "%s %s will not do: %s", lang, interpreter, b.Reason)
			return
		}
	}
}
