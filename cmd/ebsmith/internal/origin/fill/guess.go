package fill

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
)

// This file fills in what neither the user nor a build file has said.

func (d *Form) guessPaths() {
	f := &d.found
	switch {
	case len(f.programs)+len(f.libraries)+len(f.files)+len(f.dirs) > 0 && f.evidence != "":
		d.guess("sanity_check_paths", "taken from %s; compare them with a first installation", f.evidence)
	case f.ownChecks || len(f.programs)+len(f.files)+len(f.dirs) > 0:
	case strings.HasPrefix(d.software.Name, "lib") && len(d.software.Name) > len("lib"):
		f.libraries, f.dirs = []string{d.software.Name[len("lib"):]}, []string{"include"}
		d.madeUpPaths()
	default:
		d.program(strings.ToLower(d.software.Name))
		d.madeUpPaths()
	}
	if f.command = documentedCall(f.programs, d.readme()); f.command != "" {
		d.guess("sanity_check_commands", "the README shows that call")
	}
}

// madeUpPaths says that the paths have nothing but the name to go by. If the build files were read and do not name them, they are probably wrong.
func (d *Form) madeUpPaths() {
	if d.found.isRead && strings.Contains(d.template.Text, "sanity_check_paths}}") {
		d.Open = append(d.Open, "set sanity_check_paths, which are made up from the name, as the build files do not tell what is installed")
		return
	}
	d.guess("sanity_check_paths", "made up from the name; compare them with a first installation")
}

// documentedCall returns a call of one of the programs that only prints something, if the README shows one.
func documentedCall(programs []string, readme string) string {
	for _, program := range programs {
		for _, flag := range []string{" --version", " --help"} {
			call := path.Base(program) + flag
			if regexp.MustCompile(`(?m)(^|[^\w.-])` + regexp.QuoteMeta(call) + "[ \t]*(`|\r?$)").MatchString(readme) {
				return call
			}
		}
	}
	return ""
}

func (d *Form) guessAbout() {
	s, f := &d.software, &d.found
	folder, _ := splitAddress(s.URL)
	switch account, repo := repository(folder); {
	case s.Homepage != "":
	case f.homepage != "":
		s.Homepage = f.homepage
	case account != "":
		s.Homepage = "https://github.com/" + account + "/" + repo
		d.guess("homepage", "the repository that the source comes from; --homepage sets it")
	case folder != "":
		s.Homepage = strings.Join(strings.SplitN(folder+"/", "/", 4)[:3], "/")
		d.guess("homepage", "only the host that the source comes from; --homepage sets it")
	default:
		s.Homepage = "(none)"
		d.guess("homepage", "none was found; --homepage sets it")
	}
	switch readme := introduction(d.readme()); {
	case s.Description != "":
	case f.description != "":
		s.Description = f.description
	case readme != "":
		s.Description = readme
		d.guess("description", "the README's first sentence; --description sets it")
	default:
		s.Description = s.Name
		d.guess("description", "none was found, so it is only the name; --description sets it")
	}
	s.ModuleClass = cmp.Or(s.ModuleClass, d.template.ModuleClass)
	if s.ModuleClass == "" {
		var reason string
		s.ModuleClass, reason = d.moduleClass()
		d.guess("moduleclass", "%s, as %s; --moduleclass sets it", s.ModuleClass, reason)
	}
}

func (d *Form) readme() string {
	if at := slices.IndexFunc(readmes, func(name string) bool { return slices.Contains(d.files, name) }); at >= 0 {
		return d.archive.Text(readmes[at])
	}
	return ""
}

// introduction returns the first sentence of a README's first paragraph of prose, without its markup.
func introduction(readme string) string {
	const shortest, longest = 5, 60 // words
	markup := regexp.MustCompile("\\[([^][]*)\\](?:\\([^()]*\\)|\\[[^][]*\\])|[*`]")
	sentence := regexp.MustCompile(`^(\pL[^<>|:]*?\.)(?: \p{Lu}|$)`)
	readme = strings.ReplaceAll(readme[:min(len(readme), 1<<14)], "\r", "")
	for paragraph := range strings.SplitSeq(regexp.MustCompile(`(?m)^(#.*|.*\n[-=~]{3,})$`).ReplaceAllString(readme, ""), "\n\n") {
		prose := strings.Join(strings.Fields(markup.ReplaceAllString(paragraph, "$1")), " ")
		if m := sentence.FindStringSubmatch(prose); m != nil && len(strings.Fields(m[1])) >= shortest && len(strings.Fields(m[1])) <= longest {
			return m[1]
		}
	}
	return ""
}
