package bump

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// samePackage compares names as package indexes do.
func samePackage(a, b string) bool { return facts.PythonName(a) == facts.PythonName(b) }

// HasPart reports whether a file has an extension or a component that a name in [Request.Exts] would reach.
func HasPart(file *easyconfig.File, name string) bool {
	return slices.ContainsFunc(file.Parts(), func(part easyconfig.Extension) bool {
		return samePackage(part.Name, name)
	})
}

func (u *update) setExtensions() error {
	var edits []text.Edit
	for _, ext := range u.File.Parts() {
		for name, wanted := range u.request.Exts {
			if !samePackage(name, ext.Name) || wanted == ext.Version {
				continue
			}
			if !ext.Entry.Index(1).Exists() {
				return fmt.Errorf("the extension %s is listed without a version, so it cannot get %s", ext.Name, wanted)
			}
			more, err := u.setText(ext.Entry.Index(1), wanted, "version", "dependencies", "builddependencies")
			if err != nil {
				return err
			}
			edits = append(edits, more...)
			u.choose(ext.Name, ext.Version, wanted, asAsked)
		}
	}
	return u.apply(edits, nil)
}

// TakesExtensions reports whether an extension can be added to a file, as it has a list or says how to install one.
func TakesExtensions(file *easyconfig.File) bool {
	return file.Param("exts_list").Exists() || file.Param("exts_defaultclass").Truth() || file.Easyblock().Is("PythonBundle")
}

// addExtensions puts each before the software's own extension, which is what needs it, or else last.
func (u *update) addExtensions() error {
	for _, name := range slices.Sorted(maps.Keys(u.request.NewExts)) {
		if HasPart(u.File, name) {
			continue
		}
		q, wanted, list := u.File.Quote, u.request.NewExts[name], u.File.Param("exts_list")
		entry := fmt.Sprintf("(%s, %s, {\n    %s: [%s],\n})", q(name), q(wanted), q("checksums"), q(""))
		own := slices.IndexFunc(u.File.Extensions(), func(ext easyconfig.Extension) bool { return ext.Version == u.File.Version() })
		var err error
		switch {
		case own >= 0:
			err = u.apply(u.File.InsertBefore(u.File.Extensions()[own].Entry, entry))
		case list.Len() > 0:
			err = u.apply(u.File.Append(list, entry))
		default:
			err = u.apply(u.File.SetParam("exts_list", "[\n    "+strings.ReplaceAll(entry, "\n", "\n    ")+",\n]"))
		}
		if err != nil {
			return fmt.Errorf("the extension %s cannot be added: %w", name, err)
		}
		u.choose(name, "", wanted, asAsked)
	}
	return nil
}
