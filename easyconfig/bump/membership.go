package bump

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
)

// placeholder is the version of a dependency between being added and being solved.
const placeholder = "0"

// checkNames refuses to add a dependency of which nothing is known.
func (u *update) checkNames() error {
	for _, dep := range u.request.Deps {
		if _, present := u.Base.Dependency(dep.Name); !present && dep.Version == "" && len(u.tree.Entries(dep.Name)) == 0 {
			return unknownSoftware(u.tree, dep.Name)
		}
	}
	return nil
}

func (u *update) dropDependencies() error {
	var dropped []easyconfig.Value
	leavesCore := u.Base.Toolchain().Name == facts.GCCcore && u.target.Name != facts.GCCcore && u.request.VersionOf(facts.Binutils) == ""
	for _, dep := range u.File.Dependencies() {
		switch {
		case slices.Contains(u.request.Drop, dep.Name):
			u.choose(dep.Name, dep.Version+dep.Suffix, "", asAsked)
			u.gone[dep.Name] = ""
		case leavesCore && dep.Name == facts.Binutils && dep.Role == easyconfig.Build:
			u.choose(dep.Name, dep.Version, "", "only GCCcore needs it as a build dependency")
		default:
			continue
		}
		dropped = append(dropped, dep.Entry)
	}
	for _, name := range u.request.Drop {
		if _, present := u.File.Dependency(name); !present {
			u.Remarks.Note(remark.Dependency, "%s is no dependency, so there is nothing to drop", name)
		}
	}
	if err := u.remove(dropped); err != nil {
		return err
	}
	if plain, ok := withoutCUDA(u.File.Param("versionsuffix").Text()); ok && u.dropsCUDA() && u.request.Suffix == nil {
		return u.writeSuffix(plain)
	}
	return nil
}

func (u *update) dropsCUDA() bool { return slices.Contains(u.request.Drop, facts.GPUToolkit) }

// withoutCUDA takes -CUDA- and its version out of a suffix, and reports whether it had them.
func withoutCUDA(suffix string) (plain string, had bool) {
	plain, rest, had := facts.CutGPU(suffix)
	if at := strings.IndexByte(rest, '-'); at >= 0 {
		plain += rest[at:]
	}
	return plain, had
}

// remove deletes entries, and a list that they leave empty.
func (u *update) remove(entries []easyconfig.Value) error {
	before := u.File
	if err := u.apply(u.File.Remove(entries...)); err != nil {
		return err
	}
	for _, role := range []easyconfig.Role{easyconfig.Build, easyconfig.Runtime, easyconfig.Hidden} {
		list := u.File.Param(role.Param())
		if list.Len() == 0 && before.Param(role.Param()).Len() > 0 && !strings.Contains(list.Site().Of(u.File.Source()), "#") {
			_ = u.apply(u.File.RemoveParam(role.Param())) // if the file reads the list elsewhere, it stays
		}
	}
	return nil
}

func (u *update) addDependencies() error {
	deps := u.request.Deps
	if u.needsBinutils() {
		deps = append([]Dep{{Name: facts.Binutils, Build: true}}, deps...)
	}
	for _, dep := range deps {
		if _, present := u.File.Dependency(dep.Name); present {
			continue
		}
		if err := u.add(dep); err != nil {
			return err
		}
		u.added[dep.Name] = true
	}
	if suffix := u.File.Param("versionsuffix").Text(); u.added[facts.GPUToolkit] && u.request.Suffix == nil && !facts.IsForGPU(suffix) {
		u.choose("versionsuffix", suffix, suffix+facts.GPUSuffix, "a build with CUDA says so in its name")
		return u.writeSuffix(suffix + facts.GPUSuffix)
	}
	return nil
}

// needsBinutils reports whether the file moves to GCCcore, which has no assembler and linker, and compiles anything.
func (u *update) needsBinutils() bool {
	prebuilt := u.File.EasyblockName() == "Tarball" || u.File.Easyblock().Is("Binary")
	return u.target.Name == facts.GCCcore && u.Base.Toolchain().Name != facts.GCCcore && !prebuilt &&
		len(u.File.Sources()) > 0 && !slices.Contains(u.request.Drop, facts.Binutils)
}

func (u *update) add(dep Dep) error {
	role := easyconfig.Runtime
	if dep.Build {
		role = easyconfig.Build
	}
	list, entry := u.File.Param(role.Param()), "("+u.File.Quote(dep.Name)+", "+u.File.Quote(placeholder)+")"
	switch {
	case list.Index(0).Index(0).IsSequence():
		return fmt.Errorf("%s: cannot tell which of the lists in %s is to get %s", u.Base.Path(), role.Param(), dep.Name)
	case !list.Exists() || list.Site().Of(u.File.Source()) == "[]":
		return u.apply(u.File.SetParam(role.Param(), "[\n    "+entry+",\n]"))
	case list.Len() > 0 && dep.Name == facts.Binutils:
		return u.apply(u.File.InsertBefore(list.Index(0), entry))
	}
	return u.apply(u.File.Append(list, entry))
}
