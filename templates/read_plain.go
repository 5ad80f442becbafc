package templates

import (
	"slices"
	"strings"
)

// This file describes sources that have no build system of their own to read.

// readFiles describes an archive that is installed as it is.
func (d *Draft) readFiles() {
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

// readBinary describes a source for the Binary easyblock, which puts the top of the installation on PATH itself.
func (d *Draft) readBinary() {
	stored := d.software.StoredName()
	if archiveSuffix(stored) != "" {
		d.readFiles()
		delete(d.found.python, "modextrapaths")
		d.found.python["extract_sources"] = "True"
		return
	}
	d.found.files = []string{replaceNumber(escapeTemplates(stored), d.software.Version, "%(version)s")}
	d.found.evidence = "the source's name, as it is only copied (an installer needs install_cmd)"
}

// readComponent makes the source the first component of a bundle, built as its own template would build it.
func (d *Draft) readComponent() {
	if d.software.URL == "" {
		d.found.dirs = []string{"."} // a module of dependencies only installs nothing
		return
	}
	// A site's template need not be named after an easyblock, and some easyblocks cannot be components.
	able := &Set{byName: map[string]*Template{}}
	for _, name := range []string{"configuremake", "cmakemake", "mesonninja", "makecp", "tarball"} {
		able.byName[name] = d.template.set.byName[name]
	}
	t, reason := able.byName["configuremake"], "there is no archive to look into"
	if len(d.files) > 0 {
		t, reason = able.detect(d.archive)
	}
	d.found.component = t
	d.tool("binutils", "a component is compiled")
	if !slices.Contains(t.header.Readers, "component") {
		d.follow(t)
	}
	d.guess("components", "the first is built with %s, as %s", t.Name, reason)
}
