package report

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/graph"
	"github.com/ebsmith/ebsmith/easyconfig/text"
	"github.com/ebsmith/ebsmith/easyconfig/version"
	"github.com/ebsmith/ebsmith/easyconfig/words"
)

// Paths writes one path a line, for a script to read.
func Paths(w io.Writer, files []*graph.Node, name Namer) error {
	var out strings.Builder
	for _, n := range files {
		fmt.Fprintln(&out, text.Printable(name(n.Path())))
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// BuildsJSON writes one array with a row for each file.
func BuildsJSON(w io.Writer, files []*graph.Node, name Namer) error {
	type row struct {
		File       string               `json:"file"`
		Name       string               `json:"name"`
		Version    string               `json:"version"`
		Suffix     string               `json:"versionsuffix"`
		Toolchain  easyconfig.Toolchain `json:"toolchain"`
		Generation string               `json:"generation"`
	}
	rows := make([]row, len(files))
	for i, n := range files {
		spec := n.Spec()
		rows[i] = row{name(n.Path()), spec.Name, spec.Version, spec.Suffix, spec.Toolchain, n.Generation()}
	}
	return JSON(w, rows)
}

// BuildsTable writes a row for each toolchain of each software, with its versions. The files must be in that order.
func BuildsTable(w io.Writer, files []*graph.Node) error {
	rows := [][]string{{"NAME", "GENERATION", "TOOLCHAIN", "VERSIONS"}}
	for i, n := range files {
		spec := n.Spec()
		row := []string{spec.Name, cmp.Or(n.Generation(), "-"), spec.Toolchain.String(), spec.Version + spec.Suffix}
		switch {
		case i == 0 || files[i-1].Spec().Name != spec.Name:
		case files[i-1].Generation() != n.Generation():
			row[0] = ""
		case files[i-1].Spec().Toolchain != spec.Toolchain:
			row[0], row[1] = "", ""
		default:
			rows[len(rows)-1][3] += ", " + row[3]
			continue
		}
		rows = append(rows, row)
	}
	return Table(w, rows)
}

// BuildsByGeneration writes the names of the files under their generations, the newest last, each with its count.
func BuildsByGeneration(w io.Writer, files []*graph.Node, screen Screen) error {
	groups := map[string][]*graph.Node{}
	for _, n := range files {
		groups[n.Generation()] = append(groups[n.Generation()], n)
	}
	var out strings.Builder
	for _, generation := range slices.SortedFunc(maps.Keys(groups), version.Compare) {
		heading := text.Printable(cmp.Or(generation, "no generation")) + ": " + words.Count(len(groups[generation]), "file")
		fmt.Fprintln(&out, screen.paint(bold, heading))
		for _, n := range groups[generation] {
			fmt.Fprintln(&out, " ", text.Printable(n.FileName()))
		}
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// Easystack writes one that lists the files in their order, by the names under which eb finds them.
func Easystack(w io.Writer, files []*graph.Node) error {
	names := make([]string, len(files))
	for i, n := range files {
		names[i] = n.FileName()
	}
	encoder := yaml.NewEncoder(w)
	encoder.SetIndent(2)
	return encoder.Encode(map[string][]string{"easyconfigs": names})
}
