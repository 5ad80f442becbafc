package easyconfig

import (
	"maps"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig/facts"
)

// longestTemplateValue keeps resolved text in step with the input. A longer value counts as none.
const longestTemplateValue = 1024

// Templates resolves %(name)s and the other templates. Templates that only get a value during a build have none here.
type Templates struct {
	file          *File
	values        map[string]string // what the others derive from
	name, version string
}

// Templates returns the values that hold at the file's top level.
func (f *File) Templates() Templates {
	return f.templatesOf(f.templates.get(f.templateValues))
}

func (f *File) templatesOf(values map[string]string) Templates {
	return Templates{f, values, values["name"], values["version"]}
}

// Resolve fills in the top-level templates in s. As in EasyBuild, s stays as it is if one has no value.
func (f *File) Resolve(s string) string {
	if strings.IndexByte(s, '%') < 0 {
		return s
	}
	resolved, _ := f.Templates().Resolve(s)
	return resolved
}

// For returns the values that hold inside an extension or a component.
func (t Templates) For(name, version string) Templates {
	t.name, t.version = name, version
	return t
}

// with returns t with one more value, such as one that an easyblock sets.
func (t Templates) with(name, value string) Templates {
	t.values = maps.Clone(t.values)
	t.values[name] = value
	return t
}

func (f *File) templateValues() map[string]string {
	values := make(map[string]string, 8)
	set := func(name, value string) {
		if len(value) <= longestTemplateValue {
			values[name] = value
		}
	}
	set("name", f.Name())
	set("version", f.Param("version").scalar())
	set("versionsuffix", f.Param("versionsuffix").Text())
	for _, name := range [...]string{"github_account", "bitbucket_account", "versionprefix"} {
		if value := f.Param(name); value.Exists() {
			set(name, value.Text())
		}
	}
	toolchain := f.writtenToolchain()
	set("toolchain_version", toolchain.Version)
	// EasyBuild takes it from the toolchain's dependencies, which the toolchain's version spells out.
	if _, cuda, ok := facts.CutGPU(toolchain.Version); ok {
		set("cudaver", cuda)
	}
	deps := f.written.get(f.writtenDependencies)
	for software, prefix := range f.options.Facts.SoftwareTemplates() {
		role := Multi // a build dependency overrides a runtime one
		for _, dep := range deps {
			if dep.Role <= Build && dep.Iteration == 0 && dep.Version != "" && (role != Build || dep.Role == Build) && strings.EqualFold(dep.Name, software) {
				set(prefix+"ver", dep.Version)
				role = dep.Role
			}
		}
	}
	// Values may hold templates themselves. Each round resolves from the last, so that map order cannot matter.
	for range 4 {
		var next map[string]string
		for name, value := range values {
			if resolved, _ := f.templatesOf(values).Resolve(value); resolved != value && len(resolved) <= longestTemplateValue {
				if next == nil {
					next = maps.Clone(values)
				}
				next[name] = resolved
			}
		}
		if next == nil {
			break
		}
		values = next
	}
	return values
}

// Resolve fills in the templates in s. If one has no value, it returns s as it is and that template's name.
func (t Templates) Resolve(s string) (resolved, missing string) {
	if !strings.Contains(s, "%(") {
		return s, ""
	}
	var out strings.Builder
	out.Grow(len(s) + len(t.name))
	for rest := s; ; {
		start := strings.IndexByte(rest, '%')
		if start < 0 {
			out.WriteString(rest)
			return out.String(), ""
		}
		after := strings.TrimLeft(rest[start:], "%")
		signs, name := len(rest)-start-len(after), templateName(after)
		if name == "" {
			out.WriteString(rest[:start+signs])
			rest = after
			continue
		}
		// Before a template, %% stands for one %.
		out.WriteString(rest[:start+signs/2])
		rest = after
		if signs%2 == 1 {
			value, ok := t.Lookup(name)
			if !ok {
				return s, name
			}
			out.WriteString(value)
			rest = after[len("()s")+len(name):]
		}
	}
}

// templateName returns the name if s starts with (name)s.
func templateName(s string) string {
	if !strings.HasPrefix(s, "(") {
		return ""
	}
	end := 1
	for end < len(s) && (s[end] == '_' || s[end] >= '0' && s[end] <= '9' || s[end]|0x20 >= 'a' && s[end]|0x20 <= 'z') {
		end++
	}
	if !strings.HasPrefix(s[end:], ")s") {
		return ""
	}
	return s[1:end]
}

// Lookup returns the value of one template, under its usual or its alternative name.
func (t Templates) Lookup(name string) (value string, ok bool) {
	if value, ok = t.lookup(name); !ok {
		value, ok = t.lookup(t.file.options.Facts.CanonicalTemplate(name))
	}
	return value, ok && len(value) <= longestTemplateValue
}

func (t Templates) lookup(name string) (string, bool) {
	switch name {
	case "name":
		return t.name, t.name != ""
	case "namelower":
		return strings.ToLower(t.name), t.name != ""
	case "nameletter", "nameletterlower":
		letters, _ := t.lookup("name" + strings.TrimPrefix(name, "nameletter"))
		return letters[:min(1, len(letters))], letters != ""
	case "version":
		return t.version, t.version != ""
	case "version_major":
		return dotted(t.version, 0, 1)
	case "version_minor":
		return dotted(t.version, 1, 2)
	case "version_patch":
		return dotted(t.version, 2, 3)
	case "version_major_minor":
		return dotted(t.version, 0, 2)
	case "version_minor_patch":
		return dotted(t.version, 1, 3)
	case "version_major_minor_patch":
		return dotted(t.version, 0, 3)
	}
	if value, ok := t.values[name]; ok {
		return value, true
	}
	switch name {
	case "github_account", "bitbucket_account":
		return strings.ToLower(t.values["name"]), true
	case "versionprefix", "sysroot", "software_commit":
		return "", true
	case "toolchain_name":
		return t.file.writtenToolchain().Name, true
	case "module_name":
		toolchain := Toolchain{t.file.writtenToolchain().Name, t.values["toolchain_version"]}
		return Spec{t.values["name"], t.values["version"], toolchain, t.values["versionsuffix"]}.String(), true
	case "arch":
		return t.file.options.Arch, true
	case "rpath_enabled":
		return "true", true
	}
	if value, ok := t.softwareVersion(name); ok {
		return value, true
	}
	return t.capabilities(name)
}

// dotted returns the parts of a version from one position up to another, if it has that many.
func dotted(version string, from, to int) (string, bool) {
	parts := strings.SplitN(version, ".", to+1)
	if len(parts) < to || version == "" {
		return "", false
	}
	return strings.Join(parts[from:to], "."), true
}

// softwareVersion derives pymajver, pyminver and pyshortver from pyver, and so on.
func (t Templates) softwareVersion(name string) (string, bool) {
	if prefix, ok := strings.CutSuffix(name, "majver"); ok {
		return dotted(t.values[prefix+"ver"], 0, 1)
	}
	if prefix, ok := strings.CutSuffix(name, "minver"); ok {
		return dotted(t.values[prefix+"ver"], 1, 2)
	}
	if prefix, ok := strings.CutSuffix(name, "shortver"); ok {
		version := t.values[prefix+"ver"]
		return dotted(version, 0, min(2, 1+strings.Count(version, ".")))
	}
	return "", false
}

// capabilities writes the file's GPU targets in the form that a template asks for.
func (t Templates) capabilities(name string) (string, bool) {
	param, prefix, separator, keepDots := "cuda_compute_capabilities", "", ",", false
	switch name {
	case "amdgcn_capabilities", "amdgcn_cc_space_sep", "amdgcn_cc_semicolon_sep":
		param, keepDots = "amdgcn_capabilities", true
	case "cuda_compute_capabilities", "cuda_cc_space_sep", "cuda_cc_semicolon_sep":
		keepDots = true
	case "cuda_cc_nvhpc":
		prefix = "cc"
	case "cuda_sm_comma_sep", "cuda_sm_space_sep":
		prefix = "sm_"
	case "cuda_cc_space_sep_no_period", "cuda_cc_cmake", "cuda_int_comma_sep", "cuda_int_space_sep", "cuda_int_semicolon_sep":
	default:
		return "", false
	}
	if strings.Contains(name, "space") {
		separator = " "
	} else if strings.Contains(name, "semicolon") || name == "cuda_cc_cmake" {
		separator = ";"
	}
	var targets []string
	for i, item := range t.file.Param(param).Items() {
		if i == longestTemplateValue {
			return "", false
		}
		target := item.Text()
		if !keepDots {
			target = strings.ReplaceAll(target, ".", "")
		}
		targets = append(targets, prefix+target)
	}
	return strings.Join(targets, separator), targets != nil
}
