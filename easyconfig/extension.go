package easyconfig

import "slices"

// Extension is an entry of exts_list or of components.
type Extension struct {
	// Name and Version have their templates resolved. A bare name has no version.
	Name, Version string
	// Entry is the tuple or the bare name.
	Entry Value
	// Options is the entry's own dict, and Defaults is exts_default_options or default_component_specs.
	Options, Defaults Value
}

// Option returns the entry's own option, or else the default.
func (e Extension) Option(key string) Value { return e.Options.Get(key).Or(e.Defaults.Get(key)) }

// Extensions returns the entries of exts_list, one for one. The slice is shared.
func (f *File) Extensions() []Extension {
	return f.extensions.get(func() []Extension { return f.entriesOf("exts_list", "exts_default_options") })
}

// Components returns the entries of a bundle's components, one for one.
func (f *File) Components() []Extension { return f.entriesOf("components", "default_component_specs") }

// Parts returns the extensions, and then the components.
func (f *File) Parts() []Extension { return slices.Concat(f.Extensions(), f.Components()) }

func (f *File) entriesOf(listParam, defaultsParam string) []Extension {
	list := f.Param(listParam)
	if list.Len() == 0 {
		return nil
	}
	parts, defaults := make([]Extension, list.Len()), f.Param(defaultsParam)
	for i, entry := range list.Items() {
		name, version := entry.Index(0).Or(entry).Text(), entry.Index(1).scalar()
		parts[i] = Extension{f.Resolve(name), f.Resolve(version), entry, entry.Index(2), defaults}
	}
	return parts
}
