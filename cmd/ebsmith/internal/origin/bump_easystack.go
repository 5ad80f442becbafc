package origin

import (
	"cmp"
	"errors"
	"slices"
	"strings"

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
		if base != nil {
			r.addItem(bump.Item{Base: base, Request: pinsOnly(r.Request, base), Reuse: !r.UpdateExtensions}, &input{})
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
	made := map[string]*easyconfig.File{}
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
