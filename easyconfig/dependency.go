package easyconfig

import (
	"cmp"
	"slices"
	"strings"
)

// Role tells which parameter lists a dependency.
type Role int

// The roles. Runtime and Hidden dependencies are loaded with the module.
const (
	Runtime Role = iota // dependencies
	Build               // builddependencies
	Hidden              // hiddendependencies, which repeats entries of the other two
	Multi               // one version in multi_deps
)

// Param returns the name of the parameter.
func (r Role) Param() string {
	return [...]string{"dependencies", "builddependencies", "hiddendependencies", "multi_deps"}[r]
}

// Dependency is one entry of a dependency list.
type Dependency struct {
	// Spec has its templates resolved. Its Toolchain is zero unless the entry names one.
	// Of an external module it holds the name and version, as far as those can be told.
	Spec
	Role     Role
	External bool
	// Iteration numbers the inner lists of builddependencies, or the versions in multi_deps, from 1. Else it is 0.
	Iteration int
	// Entry is the tuple; in multi_deps, the version.
	Entry Value
	// VersionValue is the version as written; of several by CPU family, the one that applies.
	VersionValue Value
}

// Dependencies returns the direct dependencies of every role, build dependencies first. It leaves
// out malformed entries and those switched off for the CPU family. The slice is shared.
func (f *File) Dependencies() []Dependency {
	return f.dependencies.get(func() []Dependency {
		deps := f.written.get(f.writtenDependencies)
		if !slices.ContainsFunc(deps, hasTemplate) {
			return deps
		}
		deps = slices.Clone(deps)
		for i := range deps {
			dep := &deps[i]
			dep.Name, dep.Version, dep.Suffix = f.Resolve(dep.Name), f.Resolve(dep.Version), f.Resolve(dep.Suffix)
			dep.Toolchain = Toolchain{f.Resolve(dep.Toolchain.Name), f.Resolve(dep.Toolchain.Version)}
		}
		return deps
	})
}

func hasTemplate(dep Dependency) bool {
	texts := []string{dep.Name, dep.Version, dep.Suffix, dep.Toolchain.Name, dep.Toolchain.Version}
	return slices.ContainsFunc(texts, func(s string) bool { return strings.IndexByte(s, '%') >= 0 })
}

// Dependency returns the first direct dependency on a software.
func (f *File) Dependency(name string) (Dependency, bool) {
	for _, dep := range f.Dependencies() {
		if dep.Name == name {
			return dep, true
		}
	}
	return Dependency{}, false
}

// writtenDependencies leaves templates unresolved, as their values come from this very list.
func (f *File) writtenDependencies() []Dependency {
	lists := [...]Value{f.Param(Build.Param()), f.Param(Runtime.Param()), f.Param(Hidden.Param())}
	deps := make([]Dependency, 0, lists[0].Len()+lists[1].Len())
	add := func(entry Value, role Role, iteration int) {
		if dep, ok := f.dependencyOf(entry); ok {
			dep.Role, dep.Iteration = role, iteration
			deps = append(deps, dep)
		}
	}
	for i, role := range [...]Role{Build, Runtime, Hidden} {
		for n, entry := range lists[i].Items() {
			if !entry.Index(0).IsSequence() {
				add(entry, role, 0)
				continue
			}
			for _, inner := range entry.Items() {
				add(inner, role, n+1)
			}
		}
	}
	for name, versions := range f.Param(Multi.Param()).Entries() {
		for n, version := range versions.Items() {
			spec := Spec{Name: name.Text(), Version: version.scalar()}
			deps = append(deps, Dependency{Spec: spec, Role: Multi, Iteration: n + 1, Entry: version, VersionValue: version})
		}
	}
	return deps
}

func (f *File) dependencyOf(entry Value) (Dependency, bool) {
	part := func(position int, key string) Value { return entry.Index(position).Or(entry.Get(key)) }
	dep := Dependency{Entry: entry, VersionValue: f.pickForArch(part(1, "version"))}
	dep.Name, dep.Version = part(0, "name").Text(), dep.VersionValue.scalar()
	if dep.Version == "EXTERNAL_MODULE" {
		dep.Name, dep.Version, _ = strings.Cut(dep.Name, "/")
		dep.External, dep.VersionValue = true, Value{}
		return dep, dep.Name != ""
	}
	dep.Suffix, dep.Toolchain = part(2, "versionsuffix").Text(), toolchainOf(part(3, "toolchain"))
	return dep, dep.Name != "" && dep.Version != ""
}

func (f *File) pickForArch(version Value) Value {
	if version.Kind() != Dict {
		return version
	}
	return version.Get("arch=" + archKey(f.options.Arch)).Or(version.Get("arch=*"))
}

// archKey gives the name that a CPU family has after "arch=".
func archKey(arch string) string { return cmp.Or(archKeys[arch], arch) }

var archKeys = map[string]string{"aarch64": "AArch64", "ppc64le": "POWER", "riscv64": "RISC-V-64"}
