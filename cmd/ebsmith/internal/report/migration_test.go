package report

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ebsmith/ebsmith/easyconfig/port"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
)

func TestMigrationFitsItsPlaceAtAnySize(t *testing.T) {
	kinds := []remark.Kind{
		remark.Missing, remark.Dependency, remark.Version, remark.Value, remark.Source, remark.Requirement, remark.Extension,
		remark.Patch, remark.Checksum, remark.Lint,
	}
	for _, size := range []int{1, 40, 900, 9000} {
		m := Migration{From: "2025a", To: "2025b"}
		for i := range size {
			item := MigrationItem{
				Name: fmt.Sprint("wren", i), File: fmt.Sprintf("wren%d-1.0-GCCcore-14.3.0.eb", i), Open: []string{"mind @all\n::error::"},
				State: []port.State{port.Ready, port.Waiting, port.Blocked}[i%3], blockers: []*port.Blocker{{Text: fmt.Sprint("cause", i)}},
			}
			item.remarks.Open(kinds[i%len(kinds)], "%s", item.Open[0])
			item.remarks.Note(remark.Downgrade, "back %d", i)
			m.Items, m.Open = append(m.Items, item), append(m.Open, "an entry")
		}
		if overview := m.Overview(); strings.Count(overview, "\n") > 80 || strings.Contains(overview, "::error") {
			t.Errorf("the overview of %d files:\n%s", size, overview)
		}
		if list := m.Markdown(func(string) bool { return false }); len(list) > maxIssue || !strings.Contains(list, "- [ ] `wren0-") {
			t.Errorf("the checklist of %d files has %d bytes, and starts:\n%.300s", size, len(list), list)
		}
	}
}
