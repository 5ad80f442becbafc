package origin

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/bump"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/port"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
)

func (r *drafter) addEasystack(path string) error {
	if r.Request.Version != "" {
		return errors.New("--version cannot apply to a whole easystack")
	}
	stack, err := ReadEasystack(r.plan, r.Workspace, path)
	if err != nil {
		return err
	}
	r.easystacks = append(r.easystacks, stack)
	for _, base := range stack.Bases {
		switch {
		case base == nil:
		case base.DefinesToolchain() && r.Request.Toolchain != "":
			r.moveToolchain(base)
		default:
			request, in := pinsOnly(r.Request, base), &input{}
			r.followPin(base, &request, in)
			r.addItem(port.Input{Base: base, Request: request, Reuse: !r.UpdateExtensions}, in)
		}
	}
	return nil
}

// moveToolchain finds the toolchain that the target's generation has in place of an entry's.
func (r *drafter) moveToolchain(base *easyconfig.File) {
	generation := r.Request.Toolchain
	if toolchain, named := bump.ParseToolchain(generation); named {
		generation = r.Tree.GenerationOf(toolchain)
	}
	core, _ := r.Tree.InGeneration(facts.GCCcore, generation)
	if r.toolchains[base.Path()] = port.ToolchainIn(r.Tree, base, generation, core); r.toolchains[base.Path()] == nil {
		r.plan.Remarks.Open(remark.Missing, "%s has no %s, so the entry %s stays as it is; `ebsmith migrate` makes toolchains",
			r.Request.Toolchain, base.Name(), base.FileName())
	}
}

// pinsOnly keeps --dep from adding its software to every file of an easystack.
func pinsOnly(request bump.Request, base *easyconfig.File) bump.Request {
	request.Deps = slices.DeleteFunc(slices.Clone(request.Deps), func(dep bump.Dep) bool {
		_, present := base.Dependency(dep.Name)
		return !present
	})
	return request
}

func (r *drafter) updateEasystacks(items []*port.Item) error {
	made := maps.Clone(r.toolchains)
	for _, item := range items {
		switch {
		case r.inputs[item.Base] == nil:
		case item.Result != nil:
			made[item.Base] = item.Result.File
		case item.Existing != nil:
			made[item.Base] = item.Existing
		}
	}
	label := cmp.Or(r.Request.Toolchain, "new")
	if toolchain, named := bump.ParseToolchain(label); named {
		label = strings.ReplaceAll(toolchain.String(), "/", "-")
	}
	for _, stack := range r.easystacks {
		update := Update{Path: stack.read.Path, ResultOf: func(base *easyconfig.File) *easyconfig.File { return made[base.Path()] }}
		if !r.InPlace {
			update.Path = stack.Destination(r.Workspace, label)
		}
		if err := stack.AddTo(r.plan, update); err != nil {
			return err
		}
	}
	return nil
}
