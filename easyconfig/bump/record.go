package bump

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
	"github.com/ebsmith/ebsmith/easyconfig/solve"
	"github.com/ebsmith/ebsmith/easyconfig/version"
)

func (u *update) checkMajor(software, from, to string) {
	if facts.BrokeAfterVersion2(software) && version.Major(from) == "2" && version.Major(to) != "2" {
		u.Remarks.Open(remark.Dependency, "%s has no %s 2; check that the software runs with %[2]s %s", u.target, software, to)
	}
}

// record turns the picks into choices, and says what is wrong with them.
func (u *update) record(wants []solve.Want, picks []solve.Pick) {
	var unproven []string
	for i, pick := range picks {
		if pick.Unproven {
			unproven = append(unproven, pick.Name)
		}
		u.checkMajor(pick.Name, wants[i].Version, pick.Version)
		if pick.Choice.Subject == "" || slices.ContainsFunc(u.Picks, func(p solve.Pick) bool { return p.Spec == pick.Spec && p.Choice.Subject == pick.Choice.Subject }) {
			continue
		}
		u.Picks, u.Choices = append(u.Picks, pick), append(u.Choices, pick.Choice)
		if before, had := u.Base.Dependency(pick.Name); had && before.Role != easyconfig.Multi {
			u.Remarks.Add(Downgrade(pick.Name, before.Version, pick.Version)...)
		}
		if entry := u.tree.Resolve(u.target, pick.Spec); entry != nil {
			if err := entry.Summary().Err; err != nil {
				u.Remarks.Open(remark.Dependency, "%s is taken by its name alone, as it cannot be read: %s", entry.FileName, strings.Replace(err.Error(), entry.Path()+":", "line ", 1))
			}
		}
		if pick.Missing {
			said := fmt.Sprintf("no easyconfig provides %s %s%s for %s%s", pick.Name, pick.Version, pick.Suffix, cmp.Or(pick.Toolchain, u.target), u.alternatives(pick))
			u.Remarks.Add(remark.Remark{Kind: remark.Missing, Open: true, Subject: pick.Name, Text: said})
		}
	}
	if unproven != nil {
		u.Remarks.Open(remark.Dependency, "the search for versions reached its limit, so these may not be the best: %s; check them, or narrow the search with --pin",
			strings.Join(unproven, ", "))
	}
}

// alternatives names what the target does have of a missing dependency, or of what may have taken over from it.
func (u *update) alternatives(pick solve.Pick) string {
	toolchain := cmp.Or(pick.Toolchain, u.target)
	successor := u.solver.Successor(pick.Name, toolchain)
	present := u.buildsFor(toolchain, pick.Name)
	if successor.Name != "" {
		present = append(present, u.buildsFor(toolchain, successor.Name)...)
	}
	if present == nil {
		return ""
	}
	said := "; it has " + strings.Join(present[:min(len(present), 4)], ", ")
	if successor.Moved > 0 {
		said += fmt.Sprintf("; %s, which --replace-dep %s=%s does here", successor.Evidence(), pick.Name, successor.Name)
	}
	return said
}

// buildsFor names the builds of a software at any level of a toolchain, the last by file name first.
func (u *update) buildsFor(toolchain easyconfig.Toolchain, software string) []string {
	var builds []string
	for _, file := range slices.Backward(u.tree.Builds(software, toolchain)) {
		builds = append(builds, software+" "+file.Version()+file.Suffix())
	}
	return builds
}
