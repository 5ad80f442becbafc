package testreport

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func TestParse(t *testing.T) {
	const (
		start   = "Test report by @someone\n"
		machine = "n1 - Linux Debian 12, x86_64, Chip 9 (zen4), Python 3.11.2\n"
		link    = "See https://example.org/1 for a full test report."
	)
	usual := func(r Report) Report {
		r.Host, r.System, r.Arch, r.CPU, r.Python = "n1", "Linux Debian 12", "x86_64", "Chip 9 (zen4)", "3.11.2"
		return r
	}
	tests := map[string]struct {
		comment string
		want    Report
	}{
		"with a duration": {
			"**SUCCESS**\nBuild succeeded for 2 out of 2 (total: 1 min 3 secs) (1 easyconfigs in total)\n" + machine + link,
			usual(Report{Success: true, Passed: 2, Builds: 2}),
		},
		"other easyblocks, tests ignored": {
			"Using easyblocks from PR(s) https://example.org/pull/3\n**FAILED**\n" +
				"Build succeeded (with --ignore-test-failure) for 1 out of 3 (3 easyconfigs in total)\n" + machine + link,
			usual(Report{Passed: 1, Builds: 3,
				Notes: []string{"easyblocks from https://example.org/pull/3", "test failures ignored"}}),
		},
		"nothing parsed": {
			"**FAILED**\nFailed during parsing of the easyconfigs, so no ecs were built (1 easyconfigs in total)\n" +
				machine + link,
			usual(Report{Notes: []string{"the easyconfigs did not parse"}}),
		},
		"on an easyblock": {
			"#### Overview of tested easyconfigs (in order)\n * **SUCCESS** _Wren-1.0.eb_ \n  \n\n" +
				"Build succeeded for 1 out of 1 (1 easyconfigs in total)\n" + machine + link,
			usual(Report{Success: true, Passed: 1, Builds: 1}),
		},
		"edited in a browser": {
			"**FAILED**\r\nBuild succeeded for 0 out of 1\r\n" + machine + link + "\r\n\r\n**SUCCESS**\r\nx - y, z, Python 3",
			usual(Report{Builds: 1}),
		},
		"GPUs": {
			"**SUCCESS**\ng-1 - Linux RHEL 9.4 (Plow), POWER, P9, altivec, 4 x NVIDIA NVIDIA A100, 550.1, " +
				"1 x AMD MI250 (device id: 0x74, gfx: gfx90a, driver: 6.8), Python 3.9.18\n" + link,
			Report{Success: true, Host: "g-1", System: "Linux RHEL 9.4 (Plow)", Arch: "POWER", CPU: "P9, altivec",
				GPUs:   []string{"4 x NVIDIA A100, 550.1", "1 x AMD MI250 (device id: 0x74, gfx: gfx90a, driver: 6.8)"},
				Python: "3.9.18"},
		},
		"without an architecture": {
			"**SUCCESS**\nBuild succeeded for 1 out of 1 (1 easyconfigs in this PR)\n" +
				"old - Linux SL 6.8, Chip 2 @ 2.60GHz, Python 2.6.6\n" + link,
			Report{Success: true, Passed: 1, Builds: 1, Host: "old", System: "Linux SL 6.8", CPU: "Chip 2 @ 2.60GHz",
				Python: "2.6.6"},
		},
	}
	for name, test := range tests {
		test.want.Tester, test.want.URL = "author", "https://example.org/1"
		got, ok := Parse(start+test.comment, "author", time.Time{})
		if diff := cmp.Diff(test.want, got, cmpopts.EquateEmpty()); diff != "" || !ok {
			t.Errorf("%s (%t):\n%s", name, ok, diff)
		}
	}
	for _, comment := range []string{"> " + start + machine, start + "**SUCCESS**\nworks for me", ""} {
		if _, ok := Parse(comment, "author", time.Time{}); ok {
			t.Errorf("%q passed for a report", comment)
		}
	}
}

func TestLatest(t *testing.T) {
	got := Latest([]Report{{Host: "b"}, {Host: "a", Success: true}, {Host: "b", Success: true}, {Host: "a"}})
	if diff := cmp.Diff([]Report{{Host: "a"}, {Host: "b", Success: true}}, got); diff != "" {
		t.Error(diff)
	}
}
