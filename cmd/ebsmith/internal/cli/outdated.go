package cli

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/ebsmith/ebsmith/checksum/fetch"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/extension"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

type outdatedCmd struct {
	Paths      []string `arg:"" name:"file-or-dir" help:"Easyconfigs, or folders in which the newest of each software counts."`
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

func (c *outdatedCmd) Run(s *session) error {
	inputs, err := s.inputs(c.Paths)
	if err != nil {
		return err
	}
	j, err := s.newJob(c.Paths, outputFlags{}, c.fetchFlags, c.indexFlags)
	if err != nil {
		return err
	}
	client, err := j.releases(fetch.Place{})
	if err != nil {
		return err
	}
	shown, files, err := j.newestOf(inputs)
	if err != nil {
		return err
	}
	var statuses []extension.Status
	for _, file := range files {
		for _, item := range extension.Items(file, j.tree) {
			if c.Extensions || item.Scope == easyconfig.TopLevel {
				statuses = append(statuses, extension.Status{File: file, Item: item})
			}
		}
	}
	progress, done := s.countLookUps()
	extension.Check(s.ctx, client, statuses, progress)
	if done(); s.ctx.Err() != nil {
		return s.ctx.Err()
	}
	return c.print(j, statuses, shown)
}

// newestOf reads the inputs. It returns how each file is shown, and those that count: the
// ones given by name, and of the others the newest of each software.
func (j *job) newestOf(inputs []input) (shown map[*easyconfig.File]string, files []*easyconfig.File, err error) {
	all, failures := make([]*easyconfig.File, len(inputs)), make([]error, len(inputs))
	if err := j.parallel(len(inputs), func(i int) { all[i], failures[i] = j.load(inputs[i].path) }); err != nil {
		return nil, nil, err
	}
	shown = map[*easyconfig.File]string{}
	var found []*easyconfig.File
	for i, file := range all {
		switch shown[file] = inputs[i].shown; {
		case failures[i] != nil:
			if err := j.skip(failures[i]); err != nil {
				return nil, nil, err
			}
		case inputs[i].named:
			files = append(files, file)
		default:
			found = append(found, file)
		}
	}
	return shown, slices.Concat(files, extension.Newest(found, j.tree)), nil
}

func (c *outdatedCmd) print(j *job, statuses []extension.Status, shown map[*easyconfig.File]string) (err error) {
	rows := []outdatedRow{}
	var unknown int
	var advice string
	for _, status := range statuses {
		switch {
		case status.Err != nil:
			unknown++
			j.note("%s: %s %s: unknown: %v", shown[status.File], status.Name, status.Version, status.Err)
			advice = max(advice, rateAdvice(status.Err))
		case status.Newer:
			kind := strings.Replace(status.Scope.String(), easyconfig.TopLevel.String(), "software", 1)
			rows = append(rows, outdatedRow{shown[status.File], status.Name, status.Version, status.Latest, kind, string(status.Service)})
		}
	}
	if c.Format == "json" {
		err = j.printJSON(rows)
	} else if len(rows) > 0 {
		table := tabwriter.NewWriter(j.stdout, 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "NAME\tCURRENT\tLATEST\tFROM\tFILE")
		for _, row := range rows {
			fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", text.Printable(row.Name), text.Printable(row.Current), text.Printable(row.Latest), row.Service, text.Printable(row.File))
		}
		err = table.Flush()
	}
	if j.finder().Client.Offline() {
		advice = " (offline: as far as earlier runs have seen)"
	}
	j.note("%d outdated, %d current, %d unknown%s", len(rows), len(statuses)-len(rows)-unknown, unknown, advice)
	return err
}
