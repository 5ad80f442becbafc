package templates

import (
	"cmp"
	"encoding/json"
	"path"
	"strings"
)

func (d *Draft) readGo() {
	manifest := d.archive.Text("go.mod")
	d.bound(d.goBound(), true)
	module := firstMatch(`(?m)^module[ \t]+"?([^\s"]+?)(?:/v\d+)?"?\s*$`, manifest)
	if strings.HasPrefix(module, "github.com/") && !d.software.isLocal() {
		d.about("https://"+module, "")
	}
	d.found.evidence = "the main packages"
	if strings.Contains("\n"+d.archive.Text("main.go"), "\npackage main") {
		d.program(path.Base(module))
		return
	}
	for _, file := range d.files {
		if matches("cmd/*/*.go", file) && (path.Base(file) == "main.go" || path.Base(file) == path.Base(path.Dir(file))+".go") {
			d.program(path.Base(path.Dir(file)))
		}
	}
	switch len(d.found.programs) {
	case 0:
	case 1:
		d.found.python["installopts"] = literal("./cmd/" + path.Base(d.found.programs[0]))
	default:
		d.found.python["installopts"] = literal("./cmd/...")
	}
}

func (d *Draft) readR() {
	description := firstParagraph(d.archive.Text("DESCRIPTION"))
	field := func(key string) string { return strings.Join(description[key], " ") }
	homepage, _, _ := strings.Cut(field("URL"), ",")
	d.about(homepage, cmp.Or(field("Description"), field("Title")))
	if field("biocViews") != "" {
		d.found.topics = "biocViews"
	}
	d.bound(d.rBound(), false)
	d.Language, d.Requirements = "R", d.rPackages().Requirements
	if outside := field("SystemRequirements"); outside != "" {
		d.guess("dependencies", "DESCRIPTION also asks for %q; add what it needs with --dep", outside)
	}
	d.found.ownChecks, d.found.dirs = true, []string{"%(name)s"}
	if name := field("Package"); name != d.software.Name && plainName().MatchString(name) {
		d.found.module, d.found.dirs = name, []string{name}
	}
}

func (d *Draft) readPerl() {
	var meta struct {
		Abstract  string
		Resources struct{ Homepage string }
		Prereqs   struct {
			Runtime struct{ Requires map[string]json.RawMessage }
		}
	}
	if json.Unmarshal([]byte(d.archive.Text("META.json")), &meta) == nil { // optional, and only a source of hints
		d.about(meta.Resources.Homepage, meta.Abstract)
		delete(meta.Prereqs.Runtime.Requires, "perl")
		if needs := meta.Prereqs.Runtime.Requires; len(needs) > 0 {
			d.guess("dependencies", "META.json asks for %s; what Perl lacks may be in Perl-bundle-CPAN", keysOf(needs))
		}
	}
	script := d.archive.Text("Makefile.PL") + d.archive.Text("Build.PL")
	module := cmp.Or(firstMatch(`\b(?:NAME|module_name)['"]?\s*=>\s*['"](\w+(?:::\w+)*)['"]`, script),
		strings.ReplaceAll(d.software.Name, "-", "::"))
	if module != d.software.Name {
		d.found.module = module
	}
	for _, file := range d.files {
		if folder, name := path.Split(file); folder == "bin/" || folder == "script/" {
			d.program(name)
		}
	}
	d.found.ownChecks, d.found.evidence = true, "the archive's files"
	d.found.dirs = []string{"lib/perl5/site_perl/%(perlver)s"}
}
