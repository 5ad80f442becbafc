package filerules

import (
	"io/fs"
	"path"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/lint/internal/inspect"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// PlaceRules are about a file's name, folder and mode.
func PlaceRules() []lint.Rule {
	return []lint.Rule{
		{
			ID: "file-name", Severity: lint.Error, Scope: lint.ScopeTree, Site: true,
			Finds: "A file whose name is not `<name>-<version>-<toolchain>-<toolchain version><versionsuffix>.eb`. " +
				"With the system toolchain, its part is left out.",
			Why:   "EasyBuild finds a dependency by that name and no other.",
			Fix:   "Renames the file, unless the name is taken or the file asks for the environment or the CPU.",
			Bad:   lint.Example{Text: "version = '1.1'\n", Path: "d/Demo/Demo-1.0.eb"},
			Good:  lint.Example{Text: "version = '1.1'\n", Path: "d/Demo/Demo-1.1.eb"},
			Needs: lint.NeedsValues, Check: checkFileName,
		},
		{
			ID: "file-location", Severity: lint.Error, Scope: lint.ScopeTree,
			Finds: "A file below `easybuild/easyconfigs` that is not in the folder `<letter>/<name>`, or whose `name` is computed. " +
				"The letter is the name's first in lower case, or `0` for a digit.",
			Why:   "EasyBuild looks for dependencies and patches in that folder.",
			Fix:   "Moves the file, unless its place is taken or patches would stay behind.",
			Bad:   lint.Example{Path: "d/demo/Demo-1.0.eb"},
			Good:  lint.Example{Path: "d/Demo/Demo-1.0.eb"},
			Needs: lint.NeedsValues, Check: checkFileLocation,
		},
		{
			ID: "file-mode", Severity: lint.Error, Scope: lint.ScopePR,
			Finds: "A file that is executable, that somebody cannot read, or that its owner cannot write.",
			Why:   "The permissions travel into releases and shared installations.",
			Fix:   "Sets the mode to 644.",
			Bad:   lint.Example{Mode: 0o755},
			Good:  lint.Example{Mode: 0o644},
			Needs: lint.NeedsText, Check: checkFileMode,
		},
	}
}

func checkFileName(p *lint.Pass) {
	have, want := path.Base(p.Path), p.File.FileName()
	// The right name cannot be told without the value of a template or a suffix, nor before dummy has become SYSTEM.
	suffix := p.File.Param("versionsuffix")
	if have == want || strings.Contains(want, "%(") || suffix.Truth() && suffix.Text() == "" || p.File.Toolchain().Name == "dummy" {
		return
	}
	finding := p.Report(misnamedPart(p, have).Site(), "the file is named %s, but its parameters make it %s; rename it, or correct them", have, want)
	if p.File.ReadsHost() || inspect.StandsAlone(p.Source, "ARCH") {
		finding.Message += " (unless they depend on the machine; see --env and --arch)"
	} else if isPlainName(want) {
		finding.Fix = &lint.Fix{Title: "rename it to " + want, Path: lint.Beside(p.Path, want)}
	}
}

// misnamedPart returns the first parameter that a file's name disagrees with.
func misnamedPart(p *lint.Pass, fileName string) easyconfig.Value {
	spec := p.File.Spec()
	rest, ok := strings.CutPrefix(fileName, spec.Name+"-")
	if !ok {
		return p.File.Param("name")
	}
	if !strings.HasPrefix(rest, spec.Version) {
		return p.File.Param("version")
	}
	spec.Suffix = ""
	if !strings.HasPrefix(rest, spec.FullVersion()) {
		return p.File.Param("toolchain")
	}
	return p.File.Param("versionsuffix").Or(p.File.Param("version"))
}

// isPlainName tells a name for one file or folder from text that would lead elsewhere.
func isPlainName(name string) bool {
	return name != "." && name != ".." && !strings.ContainsAny(name, `/\`) && text.Printable(name) == name
}

// checkoutRoot returns the folder easybuild/easyconfigs that a file lies below, with a final slash.
func checkoutRoot(filePath string) (root string, ok bool) {
	const folders = "easybuild/easyconfigs/"
	at := strings.LastIndex(filePath, "/"+folders) + 1
	if !strings.HasPrefix(filePath[at:], folders) {
		return "", false
	}
	return filePath[:at+len(folders)], true
}

func checkFileLocation(p *lint.Pass) {
	root, inCheckout := checkoutRoot(p.Path)
	if !inCheckout {
		return
	}
	have, name := path.Dir(p.Path[len(root):]), p.File.Name()
	if strings.HasPrefix(have, "__archive__") {
		return
	}
	written, span, _ := lint.TextualParam(p.Source, "name")
	if written != name {
		p.Report(span, "EasyBuild takes the name from the text of this line, which gives %q and not %q; write it as one plain string", written, name)
	}
	if want := easyconfig.Folder(name); have != want {
		finding := p.Report(span, "the file lies in %s, but those of %s belong in %s; move it there", path.Join("easyconfigs", have), name, "easyconfigs/"+want)
		if isPlainName(name) && written == name {
			finding.Fix = &lint.Fix{Title: "move it to " + want, Path: path.Join(root, want, path.Base(p.Path))}
		}
	}
}

func checkFileMode(p *lint.Pass) {
	info, err := fs.Stat(p.Options.FS, p.Path)
	if err != nil { // not written yet
		return
	}
	var fault string
	switch mode := info.Mode().Perm(); {
	case mode&0o111 != 0:
		fault = "is executable"
	case mode&0o444 != 0o444:
		fault = "cannot be read by everybody"
	case mode&0o200 == 0:
		fault = "cannot be written by its owner"
	default:
		return
	}
	finding := p.Report(text.Span{}, "the file has mode %o and so %s; run chmod 644 on it", info.Mode().Perm(), fault)
	finding.Fix = &lint.Fix{Title: "set the mode to 644", Mode: 0o644}
}
