package review

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/solve"
	"github.com/ebsmith/ebsmith/easyconfig/version"
)

// A Loss is what an older file has of one kind and a new one lacks.
type Loss struct {
	Kind  string // in the singular
	Names []string
}

// Losses returns the extensions, patches and sanity checks that have gone. One that differs only in a number has not.
func (c Comparison) Losses() (losses []Loss) {
	if c.Old.Err != nil || c.New.Err != nil {
		return nil
	}
	pairs := [][2]*easyconfig.File{{c.Old.File, c.New.File}}
	for _, arch := range slices.Concat(c.Old.Arches()[1:], c.New.Arches()[1:]) {
		old, oldErr := c.Old.ForArch(arch)
		if file, err := c.New.ForArch(arch); oldErr == nil && err == nil {
			pairs = append(pairs, [2]*easyconfig.File{old, file})
		}
	}
	withoutNumbers := func(name string) string {
		return strings.Join(strings.FieldsFunc(name, func(r rune) bool { return r == '.' || unicode.IsDigit(r) }), "")
	}
	for _, part := range []struct {
		kind string
		list func(*easyconfig.File) []string
		key  func(string) string
	}{
		{"extension", extensionNames, facts.PythonName},
		{"patch", patchNames, withoutNumbers},
		{"sanity check", sanityChecks, withoutNumbers},
	} {
		var lost []string
		for _, pair := range pairs {
			kept := map[string]bool{}
			for _, name := range slices.Concat(lost, part.list(pair[1])) {
				kept[part.key(name)] = true
			}
			lost = append(lost, slices.DeleteFunc(part.list(pair[0]), func(name string) bool { return kept[part.key(name)] })...)
		}
		if len(lost) > 0 {
			losses = append(losses, Loss{part.kind, lost})
		}
	}
	return losses
}

func extensionNames(file *easyconfig.File) (names []string) {
	for _, ext := range file.Extensions() {
		names = append(names, ext.Name)
	}
	return names
}

func patchNames(file *easyconfig.File) (names []string) {
	for _, source := range file.Sources() {
		if source.IsPatch() {
			names = append(names, source.Name)
		}
	}
	return names
}

func sanityChecks(file *easyconfig.File) (checks []string) {
	paths := file.Param("sanity_check_paths")
	for _, list := range []easyconfig.Value{paths.Get("files"), paths.Get("dirs"), file.Param("sanity_check_commands")} {
		for check := range list.Strings() {
			checks = append(checks, file.Resolve(check.Text()))
		}
	}
	return checks
}

// newestOf returns the comparison with the newest version of the file's variant, or nil if that is the first. A file made
// from an older one lacks what has been added since.
func newestOf(comparisons []Comparison) *Comparison {
	newest := &comparisons[0]
	for i, c := range comparisons {
		order := version.Compare(c.Old.Version(), newest.Old.Version())
		if c.Old.Toolchain().Name == newest.Old.Toolchain().Name {
			order = cmp.Or(order, version.Compare(c.Old.Toolchain().Version, newest.Old.Toolchain().Version))
		}
		if order > 0 && c.Old.Err == nil && solve.SameVariant(c.Old.Suffix(), c.New.Suffix()) {
			newest = &comparisons[i]
		}
	}
	if newest == &comparisons[0] {
		return nil
	}
	return newest
}
