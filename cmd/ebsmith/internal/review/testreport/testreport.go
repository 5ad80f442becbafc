// Package testreport reads the comments that "eb --upload-test-report" leaves
// on a pull request, in the forms of EasyBuild 2 to 5.
package testreport

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// A Report is the result of one test run. What its comment does not say is zero.
type Report struct {
	Host    string `json:"host"`
	Success bool   `json:"success"`
	// Passed of Builds succeeded. Both are 0 if the easyconfigs did not parse.
	Passed int      `json:"passed"`
	Builds int      `json:"builds"`
	System string   `json:"system"`
	Arch   string   `json:"arch"`
	CPU    string   `json:"cpu"`
	GPUs   []string `json:"gpus"`
	Python string   `json:"python"`
	// Notes qualify the result, as when failing tests were ignored.
	Notes []string `json:"notes"`
	// URL is that of the full report.
	URL string `json:"url"`
	// Tester wrote the comment, whichever name its text gives.
	Tester string    `json:"tester"`
	Time   time.Time `json:"time"`
}

type patterns struct{ counts, machine, arch, gpu, link *regexp.Regexp }

var grammar = sync.OnceValue(func() patterns {
	return patterns{
		counts:  regexp.MustCompile(`^Build succeeded (\(with --ignore-test-failure\) )?for (\d+) out of (\d+)`),
		machine: regexp.MustCompile(`^(\S+) - (.+?), (.+), Python (\S+)$`),
		arch:    regexp.MustCompile(`^(x86_64|AArch32|AArch64|POWER|RISCV32|RISCV64|UNKNOWN), (.*)`),
		gpu:     regexp.MustCompile(`, (\d+ x )`),
		link:    regexp.MustCompile(`^See (https?://\S+) for a full test report`),
	}
})

// Parse reads a comment, and reports whether it is a test report that names
// its machine. People add lines to their reports, so unknown ones are skipped.
func Parse(comment, author string, created time.Time) (Report, bool) {
	if !strings.HasPrefix(strings.TrimSpace(comment), "Test report by @") {
		return Report{}, false
	}
	r := Report{Tester: author, Time: created, GPUs: []string{}, Notes: []string{}}
	var verdict string
	for line := range strings.Lines(comment) {
		if line = strings.TrimSpace(line); line == "**SUCCESS**" || line == "**FAILED**" {
			verdict = cmp.Or(verdict, line)
		} else if r.read(line); r.URL != "" {
			break // what follows is somebody's remark
		}
	}
	// A report on an easyblock has no verdict.
	r.Success = verdict == "**SUCCESS**" || verdict == "" && r.Builds > 0 && r.Passed == r.Builds
	return r, r.Host != ""
}

func (r *Report) read(line string) {
	g := grammar()
	if m := g.counts.FindStringSubmatch(line); m != nil {
		r.Passed, _ = strconv.Atoi(m[2]) // digits, so at worst capped
		r.Builds, _ = strconv.Atoi(m[3])
		if m[1] != "" {
			r.Notes = append(r.Notes, "test failures ignored")
		}
	} else if m := g.machine.FindStringSubmatch(line); m != nil {
		r.Host, r.System, r.Python = m[1], m[2], m[4]
		r.readHardware(m[3])
	} else if m := g.link.FindStringSubmatch(line); m != nil {
		r.URL = m[1]
	} else if from, found := strings.CutPrefix(line, "Using easyblocks from "); found {
		r.Notes = append(r.Notes, "easyblocks from "+strings.TrimPrefix(from, "PR(s) "))
	} else if strings.HasPrefix(line, "Failed during parsing") {
		r.Notes = append(r.Notes, "the easyconfigs did not parse")
	}
}

// readHardware splits "ARCH, CPU, 2 x GPU, ...". Older reports lack the
// architecture, and the names of processors and GPUs can hold commas.
func (r *Report) readHardware(hardware string) {
	g := grammar()
	if m := g.arch.FindStringSubmatch(hardware); m != nil {
		r.Arch, hardware = m[1], m[2]
	}
	parts := strings.Split(g.gpu.ReplaceAllString(hardware, "\n$1"), "\n")
	r.CPU = parts[0]
	for _, gpu := range parts[1:] {
		// EasyBuild puts the vendor before a name that often starts with it.
		r.GPUs = append(r.GPUs, strings.NewReplacer("NVIDIA NVIDIA", "NVIDIA", "AMD AMD", "AMD").Replace(gpu))
	}
}

// Latest returns the last of each host's reports, which come oldest first,
// sorted by host.
func Latest(reports []Report) []Report {
	latest := append([]Report{}, reports...)
	slices.Reverse(latest)
	slices.SortStableFunc(latest, func(a, b Report) int { return strings.Compare(a.Host, b.Host) })
	return slices.CompactFunc(latest, func(a, b Report) bool { return a.Host == b.Host })
}
