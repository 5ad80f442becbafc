package buildfile

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/buildfile/autoconf"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/buildfile/makefile"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/buildfile/meson"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/buildfile/survey"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
)

// This file takes over what the readers of Meson, Autoconf and Make find.

func (r *reader) meson(b *Build) {
	r.survey(b, meson.Read, r.options.Configure, "meson.build")
}

var (
	bootstraps = []string{"autogen.sh", "bootstrap.sh", "bootstrap"}
	// An archive is no clone, and a build may have no network.
	needsClone = regexp.MustCompile(`(?m)^[^#\n]*\b(?:git|wget|curl|gnulib-tool)\s`)
)

func (r *reader) autotools(b *Build) {
	r.survey(b, autoconf.Read, r.options.Configure, "Makefile.am")
	if b.Unconfigured = b.File != "" && !r.has(path.Join(r.start, "configure")); b.Unconfigured {
		b.Requires = slices.Insert(b.Requires, 0, requirement.Requirement{
			Name: facts.Autotools, Others: []string{facts.Autoconf}, Build: true, File: b.File, Reason: "the archive has no configure script yet",
		})
		for _, name := range bootstraps {
			if script := r.archive.Text(path.Join(r.start, name)); b.Bootstrap == "" && script != "" && !needsClone.MatchString(script) {
				b.Bootstrap = name
			}
		}
	}
}

func (r *reader) makefile(b *Build) {
	r.survey(b, makefile.Read, r.options.Make, "the Makefile")
}

// MakeInstall returns the variable that tells "make install" where to put everything, and what it then installs.
// The variable is "" if there is none.
func MakeInstall(archive Archive, folders []string) (variable string, in Installs) {
	for _, name := range []string{"PREFIX", "prefix", "INSTALL_PREFIX", "INSTALL_DIR", "INSTALLDIR"} {
		words := []string{"DESTDIR=", name + "=" + makefile.Prefix}
		in = Read(archive, Options{Systems: []System{Make}, Folders: folders, Make: words}).Builds[0].Installs
		if in.copies && !in.strays {
			return name, in
		}
		if !in.strays { // nothing is copied, so no variable matters
			break
		}
	}
	return "", Installs{}
}

func (r *reader) survey(b *Build, read func(*survey.Survey, []string), words []string, evidence string) {
	s := &survey.Survey{Files: r.files, Content: r.archive.Text, Start: r.start, Damage: r.damage}
	read(s, words)
	b.File, b.Homepage, b.Unheeded, b.Installs.Evidence = s.File, s.Homepage, s.Unheeded, evidence
	b.Refused, b.Compilers = s.Refused, s.Compilers
	for _, asked := range s.Requires {
		if asked.Kind == requirement.Download || IsPlainPath(asked.Name) {
			asked.Others = slices.DeleteFunc(asked.Others, func(name string) bool { return !IsPlainPath(name) })
			b.Requires = append(b.Requires, asked)
		}
	}
	b.Extras = slices.DeleteFunc(s.Extras, func(e requirement.Extra) bool { return !IsPlainPath(e.Name) })
	b.Products = slices.DeleteFunc(s.Products, func(file string) bool { return !IsPlainPath(file) })
	in := &b.Installs
	in.MakesFolders, in.copies, in.strays = s.MakesFolders, len(s.Installed) > 0, s.Strays
	lists := [...]*[]string{survey.Program: &in.Programs, survey.SharedLibrary: &in.Libraries, survey.StaticLibrary: &in.StaticLibraries, survey.Header: &in.Headers}
	for _, item := range s.Installed {
		if add(lists[item.Sort], item.Name); item.Sort == survey.Header && strings.Contains(item.Name, "/") && IsPlainPath(item.Name) {
			in.Others = append(in.Others, "include/"+item.Name)
		} else if item.Sort == survey.Program && strings.Contains(item.Name, "*") {
			in.Others = append(in.Others, "bin/")
		}
	}
}

// IsPlainPath is [IsPlainName] for each part of a path.
func IsPlainPath(name string) bool {
	return !slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool { return !IsPlainName(part) })
}
