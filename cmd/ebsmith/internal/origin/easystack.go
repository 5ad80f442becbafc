package origin

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/easystack"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/bump"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
)

// easystackInput is an easystack among the inputs.
type easystackInput struct {
	*easystack.File
	read  workspace.File
	bases map[string]*easyconfig.File // by the name in the list
}

func isEasystack(name string) bool {
	return filepath.Ext(name) == ".yaml" || filepath.Ext(name) == ".yml"
}

func (r *bumping) addEasystack(path string) error {
	if r.Request.Version != "" {
		return errors.New("--version cannot apply to a whole easystack")
	}
	src, err := workspace.ReadText(r.Full(path))
	if err != nil {
		return err
	}
	if len(src) > easyconfig.MaxSize { // only its start has been read
		return fmt.Errorf("%s is larger than the limit of %d MiB", path, easyconfig.MaxSize>>20)
	}
	parsed, err := easystack.Parse(path, src)
	if err != nil {
		return err
	}
	stack := &easystackInput{parsed, workspace.File{Path: r.Full(path), Text: src}, map[string]*easyconfig.File{}}
	r.easystacks = append(r.easystacks, stack)
	for _, entry := range stack.Entries {
		base, err := r.LoadNamed(entry.FileName)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			r.plan.Remarks.Open(remark.Missing, "%s:%d: no tree has %s, so the entry stays as it is", path, entry.Line, entry.FileName)
		case err != nil:
			if err := r.skipUnreadable(err); err != nil {
				return err
			}
		default:
			stack.bases[entry.FileName] = base
			r.addItem(bump.Item{Base: base, Request: pinsOnly(r.Request, base), Reuse: !r.UpdateExtensions}, &input{})
		}
		if slices.ContainsFunc(entry.Options, func(name string) bool { return name == "from-pr" || name == "from-commit" }) {
			r.plan.Remarks.Note(remark.Value, "%s:%d: from-pr and from-commit were meant for %s; check them in the new easystack", path, entry.Line, entry.FileName)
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

// renameInEasystacks adds the easystacks to the plan, with the names of the results.
func (r *bumping) renameInEasystacks(results []*bump.Result) error {
	made := map[string]string{}
	for _, result := range results {
		if result.File != nil && r.inputs[result.Base.Path()] != nil {
			made[result.Base.Path()] = result.File.FileName()
		}
	}
	for _, stack := range r.easystacks {
		newNames := map[string]string{}
		for name, base := range stack.bases {
			if newName, ok := made[base.Path()]; ok {
				newNames[name] = newName
			}
		}
		renamed, err := stack.Rename(newNames)
		if err != nil {
			return fmt.Errorf("%s: %w", r.Short(stack.read.Path), err)
		}
		after := workspace.File{Path: r.easystackDestination(stack.read.Path), Text: renamed}
		r.plan.Easystacks = append(r.plan.Easystacks, workspace.Change{Before: stack.read, After: after, Removes: r.InPlace})
	}
	return nil
}

// easystackDestination puts the target into the name, in place of the old generation if the name has that.
func (r *bumping) easystackDestination(path string) string {
	if r.InPlace {
		return path
	}
	ext := filepath.Ext(path)
	stem, label := strings.TrimSuffix(filepath.Base(path), ext), "new"
	if toolchain, named := bump.ParseToolchain(r.Request.Toolchain); named {
		label = strings.ReplaceAll(toolchain.String(), "/", "-")
	} else if r.Request.Toolchain != "" {
		label = r.Request.Toolchain
	}
	name := stem + "-" + label
	for _, old := range r.Tree.Generations() {
		if old != label && strings.Contains(stem, old) {
			name = strings.Replace(stem, old, label, 1)
		}
	}
	return filepath.Join(r.Out(), name+ext)
}
