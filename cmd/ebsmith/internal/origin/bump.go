// Package origin makes first drafts: from a base file, for bump, or from a template and what an archive or an
// index says, for new.
package origin

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/checksum/fetch"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/draft"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/easystack"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/outdated"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/write"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/bump"
	"github.com/ebsmith/ebsmith/easyconfig/port"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
	"github.com/ebsmith/ebsmith/easyconfig/solve"
)

// Bump asks for easyconfigs to be made from existing ones.
type Bump struct {
	// Inputs are easyconfigs, names of software and easystacks.
	Inputs []string
	// Request holds for each of them. Its Version may be "latest". Its pins are laid over those of the settings.
	Request                              bump.Request
	Recursive, InPlace, UpdateExtensions bool
}

// drafter makes the drafts of one Bump.
type drafter struct {
	Bump
	*workspace.Workspace
	ctx    context.Context
	plan   *draft.Plan
	solver *solve.Solver

	items      []port.Input
	inputs     map[string]*input // by the path of the base
	easystacks []*Easystack
	// toolchains holds, by the path of an easystack's entry that defines a toolchain, the one that takes its place.
	toolchains map[string]*easyconfig.File
}

// input tells why a base was chosen and why its new version was, unless the caller named them.
type input struct{ whyBase, whyVersion string }

// AddTo adds the first drafts to a plan. After an error, the plan holds the remarks made so far.
func (b Bump) AddTo(ctx context.Context, plan *draft.Plan, w *workspace.Workspace) (err error) {
	r := &drafter{Bump: b, Workspace: w, ctx: ctx, plan: plan, inputs: map[string]*input{}, toolchains: map[string]*easyconfig.File{}}
	r.Request.Pins, r.Request.Exts = LaidOver(w.Settings.Bump.Pin, b.Request.Pins), LaidOver(w.Settings.Bump.PinExts, b.Request.Exts)
	if r.solver, err = w.Solver(); err != nil {
		return err
	}
	for _, name := range b.Inputs {
		if err := r.skipUnreadable(r.addInput(name)); err != nil {
			return err
		}
	}
	if err := CheckNames(plan, w, b.Request, r.namesInInputs()); err != nil {
		return err
	}
	for name, version := range b.Request.Exts {
		switch {
		case len(r.items) == 1 && bump.TakesExtensions(r.items[0].Base):
			r.items[0].Request.NewExts = b.Request.Exts
		case len(r.items) > 0 && !slices.ContainsFunc(r.items, func(item port.Input) bool { return bump.HasPart(item.Base, name) }):
			return fmt.Errorf("--ext %s=%s: there is no extension or component of that name, and only a single bundle can be given one", name, version)
		}
	}
	bumped, err := port.Files(r.solver, r.items, b.Recursive)
	if err != nil {
		return w.WithTreeAdvice(err)
	}
	plan.Missing = append(plan.Missing, bumped.Missing...)
	for _, item := range bumped.Items {
		r.addResult(item)
	}
	r.keepNeededBases()
	return r.updateEasystacks(bumped.Items)
}

// LaidOver returns the pins of the settings together with those of the flags, which win.
func LaidOver(settings, flags map[string]string) map[string]string {
	pins := map[string]string{}
	maps.Copy(pins, settings)
	maps.Copy(pins, flags)
	return pins
}

// IsSoftwareName tells an input that names software from one that names a file.
func IsSoftwareName(input string) bool {
	return !strings.Contains(input, "/") && filepath.Ext(input) != ".eb" && !easystack.IsFileName(input)
}

func (r *drafter) skipUnreadable(err error) error {
	if workspace.IsUnreadable(err) {
		r.plan.Unread = append(r.plan.Unread, err)
		return nil
	}
	return err
}

func (r *drafter) addInput(name string) error {
	if easystack.IsFileName(name) {
		return r.addEasystack(name)
	}
	if !IsSoftwareName(name) && workspace.IsDir(r.Full(name)) {
		return fmt.Errorf("%s is a folder; name the easyconfigs in it", name)
	}
	request, in := r.Request, &input{}
	if request.Version == "latest" {
		newest, _, err := r.baseFor(name, bump.Request{Deps: request.Deps})
		if err != nil {
			return err
		}
		if request.Version, in.whyVersion, err = r.latestVersion(newest); err != nil {
			return err
		}
	}
	if pin := request.Pins[name]; pin != "" && request.Version == "" {
		request.Version, in.whyVersion = pin, "pinned"
	}
	base, why, err := r.baseFor(name, request)
	if err != nil {
		return err
	}
	if target, _ := bump.Target(r.Tree, base.Toolchain(), request.Toolchain); target != base.Toolchain() {
		r.followPin(base, &request, in)
	}
	in.whyBase = why
	r.addItem(port.Input{Base: base, Request: request}, in)
	return nil
}

// followPin gives a file that gets ported the version that its software is pinned to.
func (r *drafter) followPin(base *easyconfig.File, request *bump.Request, in *input) {
	pin := request.Pins[base.Name()]
	if pin != "" && request.Version == "" && r.solver.SameProject(base.Name(), base.Version(), pin) {
		request.Version, in.whyVersion = pin, "pinned"
	}
}

func (r *drafter) baseFor(name string, request bump.Request) (base *easyconfig.File, reason string, err error) {
	if !IsSoftwareName(name) {
		base, err = r.LoadNamed(name)
		return base, "", err
	}
	base, reason, err = bump.ChooseBase(r.solver, name, request, r.Recursive)
	return base, reason, r.WithTreeAdvice(err)
}

// latestVersion asks the software's index. It never goes back.
func (r *drafter) latestVersion(base *easyconfig.File) (version, reason string, err error) {
	client, err := r.Releases(fetch.Place{Location: base.Name()})
	if err != nil {
		return "", "", err
	}
	answer, err := outdated.Latest(r.ctx, client, r.Tree, base)
	switch {
	case err != nil:
		return "", "", fmt.Errorf("cannot tell the latest version of %s: %w%s; give it with --version", base.Name(), err, workspace.RateAdvice(err))
	case !answer.Newer:
		return base.Version(), fmt.Sprintf("there is no newer release (%s)", answer.Service), nil
	}
	return answer.Latest, fmt.Sprintf("the newest release (%s)", answer.Service), nil
}

func (r *drafter) addItem(item port.Input, in *input) {
	if r.inputs[item.Base.Path()] == nil {
		r.items, r.inputs[item.Base.Path()] = append(r.items, item), in
	}
}

func (r *drafter) addResult(item *port.Item) {
	switch result := item.Result; {
	case item.State == port.Blocked:
		r.plan.Remarks.Add(item.Remarks()...)
	case item.State == port.Present:
		r.plan.Remarks.Note(remark.Present, "%s is in the tree already, and is used as it is", item.Existing.FileName())
	case r.staysAsItIs(result):
		r.plan.Kept = append(r.plan.Kept, write.File{Path: item.Base, Text: result.Base.Source()})
		r.plan.Remarks.Add(result.Remarks.OpenPoints()...)
	default:
		r.plan.Drafts = append(r.plan.Drafts, r.draftOf(result))
	}
}

// staysAsItIs lets a single input be copied to another folder, or renamed, without a change.
func (r *drafter) staysAsItIs(result *bump.Result) bool {
	base, file := result.Base, result.File
	hasItsName := filepath.Base(base.Path()) == file.FileName()
	return !r.UpdateExtensions && file.Source() == base.Source() &&
		(len(r.Inputs)+len(r.items) > 2 || r.InPlace && hasItsName || workspace.SameFile(base.Path(), r.Destination(file)))
}

func (r *drafter) draftOf(result *bump.Result) *draft.Draft {
	d := &draft.Draft{Base: result.Base, File: result.File, Choices: result.Choices, Remarks: result.Remarks, Pins: map[string]string{}}
	maps.Copy(d.Pins, r.Request.Pins)
	for _, dep := range r.Request.Deps {
		d.Pins[dep.Name] = cmp.Or(dep.Version, d.Pins[dep.Name])
	}
	in := r.inputs[d.Base.Path()]
	if in == nil { // a port that an input needs
		return d
	}
	d.ReplacesBase, d.UpdatesExtensions, d.PinnedExtensions = r.InPlace, r.UpdateExtensions, slices.Collect(maps.Keys(r.Request.Exts))
	if in.whyBase != "" {
		d.Choices = slices.Insert(d.Choices, 0, solve.Choice{Subject: "base", To: filepath.Base(d.Base.Path()), Reason: in.whyBase})
	}
	d.ExplainVersion(in.whyVersion)
	return d
}
