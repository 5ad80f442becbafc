package fill

import (
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
)

// This file describes sources that have no build system of their own to read.

// takeFiles describes an archive that is installed as it is.
func (d *Form) takeFiles() {
	f := &d.found
	f.evidence = "the archive's files"
	for _, folder := range []string{"bin/", ""} {
		for _, file := range d.files {
			if name, inside := strings.CutPrefix(file, folder); inside && (folder != "" || d.archive.Executable(file)) {
				collect(&f.programs, folder, name)
			}
		}
		if len(f.programs) > 0 {
			if folder == "" {
				f.python["modextrapaths"] = "{'PATH': ''}"
			}
			return
		}
	}
	for _, file := range d.files {
		if top, _, isFolder := strings.Cut(file, "/"); isFolder {
			collect(&f.dirs, "", top)
		} else {
			collect(&f.files, "", file)
		}
	}
}

// takeBinary describes a source for the Binary easyblock, which puts the top of the installation on PATH itself.
func (d *Form) takeBinary() {
	stored := d.software.StoredName()
	if archiveSuffix(stored) != "" {
		d.takeFiles()
		delete(d.found.python, "modextrapaths")
		d.found.python["extract_sources"] = "True"
		return
	}
	d.found.files = []string{replaceNumber(escapeTemplates(stored), d.software.Version, "%(version)s")}
	d.found.evidence = "the source's name, as it is only copied (an installer needs install_cmd)"
}

// takeComponent makes the source the first component of a bundle, built as its own template would build it.
func (d *Form) takeComponent() {
	if d.software.URL == "" {
		d.found.dirs = []string{"."} // a module of dependencies only installs nothing
		return
	}
	// A site's template need not be named after an easyblock, and some easyblocks cannot be components.
	able := d.set.Only("ConfigureMake", "CMakeMake", "MesonNinja", "MakeCp", "Tarball")
	t, reason := able.Usual("ConfigureMake"), "there is no archive to look into"
	if len(d.files) > 0 {
		t, reason = able.Detect(d.archive)
	}
	d.found.component = t
	d.need(requirement.Requirement{Name: "binutils", Build: true, Reason: "a component is compiled"})
	if !slices.Contains(t.Inspect, "component") {
		d.follow(t)
	}
	d.guess("components", "the first is built with %s, as %s", t.Name, reason)
}
