package buildfile

import (
	"path"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/buildfile/cmake"
)

func (r *reader) cmake(b *Build) {
	file := path.Join(r.start, cmake.Lists)
	if !r.has(file) && r.archive.Text(file) == "" {
		return
	}
	read := cmake.Read(cmake.Source{Files: r.files, Text: r.archive.Text, Start: r.start, Options: r.options.Configure})
	b.File, b.Requires, b.Unheeded, b.Homepage, b.Description = file, read.Requires, read.Unheeded, read.Homepage, read.Description
	b.Extras, b.Bypassed, b.Switches = read.Extras, read.Bypassed, read.Switches
	for _, flaw := range read.Flaws {
		r.damage(flaw.File, flaw.Error())
	}
	in := &b.Installs
	in.Evidence = file
	hasHeaders := false
	for _, installed := range read.Installed {
		folder, name := path.Split(installed)
		library, isLibrary := strings.CutPrefix(strings.TrimSuffix(name, path.Ext(name)), "lib")
		isLibrary = isLibrary && (folder == "lib/" || folder == "lib64/") // EasyBuild links one to the other
		hasHeaders = hasHeaders || strings.HasPrefix(folder, "include/")
		switch {
		case name == "":
			if strings.HasPrefix(folder, "include/") {
				in.Others = append(in.Others, folder)
			}
		case folder == "bin/":
			add(&in.Programs, name)
		case folder == "include/":
			add(&in.Headers, name)
		case isLibrary && path.Ext(name) == ".so":
			add(&in.Libraries, library)
		case isLibrary && path.Ext(name) == ".a":
			add(&in.StaticLibraries, library)
		default:
			in.Others = append(in.Others, installed)
		}
	}
	in.HasHeaderLibrary = hasHeaders && len(in.Programs)+len(in.Libraries)+len(in.StaticLibraries) == 0
}
