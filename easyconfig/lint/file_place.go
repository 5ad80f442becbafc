package lint

import (
	"io/fs"
	"path"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

func placeRules() []Rule {
	return []Rule{
		{
			ID: "file-name", Severity: Error, Scope: ScopeTree, Site: true,
			Finds: "A file whose name is not `<name>-<version>-<toolchain>-<toolchain version><versionsuffix>.eb`. " +
				"With the system toolchain, its part is left out.",
			Why:   "EasyBuild finds a dependency by that name and no other.",
			Fix:   "Renames the file, unless the name is taken or the file asks for the environment or the CPU.",
			Bad:   Example{Text: "version = '1.1'\n", Path: "d/Demo/Demo-1.0.eb"},
			Good:  Example{Text: "version = '1.1'\n", Path: "d/Demo/Demo-1.1.eb"},
			needs: needsValues, check: checkFileName,
		},
		{
			ID: "file-location", Severity: Error, Scope: ScopeTree,
			Finds: "A file below `easybuild/easyconfigs` that is not in the folder `<letter>/<name>`, or whose `name` is computed. " +
				"The letter is the name's first in lower case, or `0` for a digit.",
			Why:   "EasyBuild looks for dependencies and patches in that folder.",
			Fix:   "Moves the file, unless its place is taken or patches would stay behind.",
			Bad:   Example{Path: "d/demo/Demo-1.0.eb"},
			Good:  Example{Path: "d/Demo/Demo-1.0.eb"},
			needs: needsValues, check: checkFileLocation,
		},
		{
			ID: "file-mode", Severity: Error, Scope: ScopePR,
			Finds: "A file that is executable, that somebody cannot read, or that its owner cannot write.",
			Why:   "The permissions travel into releases and shared installations.",
			Fix:   "Sets the mode to 644.",
			Bad:   Example{Mode: 0o755},
			Good:  Example{Mode: 0o644},
			needs: needsText, check: checkFileMode,
		},
	}
}

func checkFileName(p *pass) {
	have, want := path.Base(p.path), p.file.FileName()
	// The right name cannot be told without the value of a template or a suffix, nor before dummy has become SYSTEM.
	suffix := p.file.Param("versionsuffix")
	if have == want || strings.Contains(want, "%(") || suffix.Truth() && suffix.Text() == "" || p.file.Toolchain().Name == "dummy" {
		return
	}
	finding := p.report(p.misnamedPart(have).Site(), "the file is named %s, but its parameters make it %s; rename it, or correct them", have, want)
	if p.readsHost() || standsAlone(p.src, "ARCH") {
		finding.Message += " (unless they depend on the machine; see --env and --arch)"
	} else if isPlainName(want) {
		finding.Fix = &Fix{Title: "rename it to " + want, path: beside(p.path, want)}
	}
}

// misnamedPart returns the first parameter that a file's name disagrees with.
func (p *pass) misnamedPart(fileName string) easyconfig.Value {
	spec := p.file.Spec()
	rest, ok := strings.CutPrefix(fileName, spec.Name+"-")
	if !ok {
		return p.file.Param("name")
	}
	if !strings.HasPrefix(rest, spec.Version) {
		return p.file.Param("version")
	}
	spec.Suffix = ""
	if !strings.HasPrefix(rest, spec.FullVersion()) {
		return p.file.Param("toolchain")
	}
	return p.file.Param("versionsuffix").Or(p.file.Param("version"))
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

func checkFileLocation(p *pass) {
	root, inCheckout := checkoutRoot(p.path)
	if !inCheckout {
		return
	}
	have, name := path.Dir(p.path[len(root):]), p.file.Name()
	if strings.HasPrefix(have, "__archive__") {
		return
	}
	written, span, _ := textualParam(p.src, "name")
	if written != name {
		p.report(span, "EasyBuild takes the name from the text of this line, which gives %q and not %q; write it as one plain string", written, name)
	}
	if want := easyconfig.Folder(name); have != want {
		finding := p.report(span, "the file lies in %s, but those of %s belong in %s; move it there", path.Join("easyconfigs", have), name, "easyconfigs/"+want)
		if isPlainName(name) && written == name {
			finding.Fix = &Fix{Title: "move it to " + want, path: path.Join(root, want, path.Base(p.path))}
		}
	}
}

func checkFileMode(p *pass) {
	info, err := fs.Stat(p.opts.FS, p.path)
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
	finding := p.report(text.Span{}, "the file has mode %o and so %s; run chmod 644 on it", info.Mode().Perm(), fault)
	finding.Fix = &Fix{Title: "set the mode to 644", mode: 0o644}
}
