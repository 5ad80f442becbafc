package cli

import (
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/checksum/fetch"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/extension"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/report"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig"
)

type outdatedCmd struct {
	Paths      []string `arg:"" name:"file-or-dir" help:"Easyconfigs, easystacks, or folders in which the newest of each software counts."`
	Format     string   `enum:"text,json" default:"text" help:"Output format: a table as text, or json."`
	Extensions bool     `name:"exts" negatable:"" default:"true" help:"Look up extensions and components too."`

	fetchFlags `embed:"" group:"Fetching"`
	indexFlags `embed:"" group:"Release indexes"`
}

type outdatedRow struct {
	File    string `json:"file"`
	Name    string `json:"name"`
	Current string `json:"current"`
	Latest  string `json:"latest"`
	Kind    string `json:"kind"`
	Service string `json:"service"`
}

func (*outdatedCmd) Help() string {
	return `Examples:

    ebsmith outdated production.yml --no-exts`
}

func (c *outdatedCmd) Run(s *session) error {
	s.useNetwork(c.fetchFlags, c.indexFlags)
	inputs, err := s.openListed(c.Paths)
	if err != nil {
		return err
	}
	var statuses []extension.Status
	shown, offline := map[*easyconfig.File]string{}, false
	for _, group := range workspace.BySettings(inputs) {
		more, err := c.check(s, group, shown)
		if err != nil {
			return err
		}
		statuses, offline = append(statuses, more...), offline || group[0].Space.Finder().Client.Offline()
	}
	return c.print(s, statuses, shown, offline)
}

// check asks about inputs that share their settings, and enters in shown how each file is named.
func (c *outdatedCmd) check(s *session, inputs []workspace.Input, shown map[*easyconfig.File]string) ([]extension.Status, error) {
	w := inputs[0].Space
	w.WriteTo("") // the files in the current folder count as available, as for bump
	client, err := w.Releases(fetch.Place{})
	if err != nil {
		return nil, err
	}
	files, err := s.newestOf(w, inputs, shown)
	if err != nil {
		return nil, err
	}
	var statuses []extension.Status
	for _, file := range files {
		for _, item := range extension.Items(file, w.Tree) {
			if c.Extensions || item.Scope == easyconfig.TopLevel {
				statuses = append(statuses, extension.Status{File: file, Item: item})
			}
		}
	}
	extension.Check(s.ctx, client, statuses, w.Progress.Of(workspace.LookingUp))
	s.progress.erase()
	return statuses, s.ctx.Err()
}

// newestOf reads the inputs. It returns those that count: the ones given by name, and of the others the newest of each software.
func (s *session) newestOf(w *workspace.Workspace, inputs []workspace.Input, shown map[*easyconfig.File]string) (files []*easyconfig.File, err error) {
	all, failures := make([]*easyconfig.File, len(inputs)), make([]error, len(inputs))
	if err := s.parallel(len(inputs), func(i int) { all[i], failures[i] = w.Load(inputs[i].Path) }); err != nil {
		return nil, err
	}
	var found []*easyconfig.File
	for i, file := range all {
		shown[file] = inputs[i].Shown
		switch {
		case failures[i] != nil:
			if err := s.skip(failures[i]); err != nil {
				return nil, err
			}
		case inputs[i].Named:
			files = append(files, file)
		default:
			found = append(found, file)
		}
	}
	return slices.Concat(files, extension.Newest(found, w.Tree)), nil
}

func (c *outdatedCmd) print(s *session, statuses []extension.Status, shown map[*easyconfig.File]string, offline bool) (err error) {
	rows := []outdatedRow{}
	var unknown int
	var advice string
	for _, status := range statuses {
		switch {
		case status.Err != nil:
			unknown++
			if status.Failed() {
				s.leaveOpen()
			}
			s.note("%s: %s %s: unknown: %v", shown[status.File], status.Name, status.Version, status.Err)
			advice = max(advice, workspace.RateAdvice(status.Err))
		case status.Newer:
			kind := strings.Replace(status.Scope.String(), easyconfig.TopLevel.String(), "software", 1)
			rows = append(rows, outdatedRow{shown[status.File], status.Name, status.Version, status.Latest, kind, string(status.Service)})
		}
	}
	if c.Format == "json" {
		err = report.JSON(s.stdout, rows)
	} else if len(rows) > 0 {
		table := [][]string{{"NAME", "CURRENT", "LATEST", "FROM", "FILE"}}
		for _, row := range rows {
			table = append(table, []string{row.Name, row.Current, row.Latest, row.Service, row.File})
		}
		err = report.Table(s.stdout, table)
	}
	if offline {
		advice = " (offline: as far as earlier runs have seen)"
	}
	s.note("%d outdated, %d current, %d unknown%s", len(rows), len(statuses)-len(rows)-unknown, unknown, advice)
	return err
}
