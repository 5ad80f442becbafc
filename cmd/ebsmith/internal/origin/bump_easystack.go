package origin

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig/remark"
	"github.com/ebsmith/ebsmith/easyconfig/solve"
	"github.com/ebsmith/ebsmith/easyconfig/tree"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/bump"
)

func (r *bumping) addEasystack(path string) error {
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
			r.addItem(bump.Item{Base: base, Request: request, Reuse: !r.UpdateExtensions}, in)
		}
	}
	return nil
}

// moveToolchain finds the toolchain that the target's generation has in place of an entry's.
func (r *bumping) moveToolchain(base *easyconfig.File) {
	generation := r.Request.Toolchain
	if toolchain, named := bump.ParseToolchain(generation); named {
		generation = r.Tree.GenerationOf(toolchain)
	}
	core, _ := r.Tree.InGeneration("GCCcore", generation)
	if r.toolchains[base.Path()] = ToolchainIn(r.Tree, base, generation, core); r.toolchains[base.Path()] == nil {
		r.plan.Remarks.Open(remark.Missing, "%s has no %s, so the entry %s stays as it is; `ebsmith migrate` makes toolchains",
			r.Request.Toolchain, base.Name(), base.FileName())
	}
}

// ToolchainIn returns the file that a generation, which lies on a GCCcore, has in place of one that defines a toolchain.
// It is nil if there is none.
func ToolchainIn(t *tree.Tree, base *easyconfig.File, generation string, core easyconfig.Toolchain) *easyconfig.File {
	candidates := t.Toolchains(base.Name())
	if usual, ok := t.InGeneration(base.Name(), generation); ok {
		candidates = append(candidates, usual)
	}
	// The CUDA of some old toolchains is part of their version, and not a suffix.
	variant := func(file *easyconfig.File) string { return "-" + file.Spec().FullVersion() }
	for _, candidate := range slices.Backward(candidates) {
		own, _ := t.Core(candidate)
		if entry := t.FindToolchain(candidate); entry != nil && own == core && (!core.IsZero() || candidate.Version == generation) {
			if file, err := entry.Load(); err == nil && solve.SameVariant("-"+variant(file), "-"+variant(base)) {
				return file
			}
		}
	}
	return nil
}

// pinsOnly keeps --dep from adding its software to every file of an easystack.
func pinsOnly(request bump.Request, base *easyconfig.File) bump.Request {
	request.Deps = slices.DeleteFunc(slices.Clone(request.Deps), func(dep bump.Dep) bool {
		_, present := base.Dependency(dep.Name)
		return !present
	})
	return request
}

func (r *bumping) updateEasystacks(results []*bump.Result) error {
	made := maps.Clone(r.toolchains)
	for _, result := range results {
		if r.inputs[result.Base.Path()] != nil {
			made[result.Base.Path()] = cmp.Or(result.File, made[result.Base.Path()])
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
