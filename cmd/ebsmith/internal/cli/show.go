package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

type showCmd struct {
	Paths  []string `arg:"" name:"file-or-dir" help:"Easyconfigs, easystacks, or folders to search."`
	Format string   `enum:"text,json" default:"text" help:"Output format: text, or json with one line a file."`
}

// showBatch is how many files are held in memory at once.
const showBatch = 256

func (c *showCmd) Run(s *session) error {
	inputs, err := s.openListed(c.Paths)
	if err != nil {
		return err
	}
	for batch := range slices.Chunk(inputs, showBatch) {
		texts, failures := make([][]byte, len(batch)), make([]error, len(batch))
		if err := s.parallel(len(batch), func(i int) { texts[i], failures[i] = c.show(batch[i]) }); err != nil {
			return err
		}
		for i, failure := range failures {
			if failure != nil {
				s.report(failure)
				s.leaveOpen()
			}
			if _, err := s.stdout.Write(texts[i]); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *showCmd) show(in workspace.Input) ([]byte, error) {
	w := in.Space
	file, err := w.Read(in.Path)
	switch {
	case c.Format == "json" && err != nil:
		return jsonLine(map[string]string{"file": in.Shown, "error": err.Error()}), err
	case err != nil:
		return nil, err
	case c.Format == "json":
		return jsonLine(shownFile{in.Shown, shownParams{file}, dependencyFiles(w, file), shownSources(file)}), nil
	}
	return showText(w, in, file), nil
}

type shownFile struct {
	File         string        `json:"file"`
	Params       shownParams   `json:"params"`
	Dependencies []string      `json:"dependencies"`
	Sources      []shownSource `json:"sources"`
}

// shownParams keeps the file's order, which a map would lose.
type shownParams struct{ file *easyconfig.File }

func (p shownParams) MarshalJSON() ([]byte, error) {
	var entries [][]byte
	for name, value := range p.file.Params() {
		encoded, _ := value.MarshalJSON()
		entries = append(entries, slices.Concat(jsonLine(name), []byte(":"), encoded))
	}
	return slices.Concat([]byte("{"), bytes.Join(entries, []byte(",")), []byte("}")), nil
}

func jsonLine[T shownFile | map[string]string | string](value T) []byte {
	line, _ := json.Marshal(value) // these types always have a JSON form
	return append(line, '\n')
}

func dependencyFiles(w *workspace.Workspace, file *easyconfig.File) []string {
	names, seen := []string{}, map[string]bool{}
	for _, dep := range file.Dependencies() {
		if name, _ := dependencyFile(w, file, dep); !dep.External && !seen[name] {
			names, seen[name] = append(names, name), true
		}
	}
	return names
}

// dependencyFile names the easyconfig of a dependency; if the tree has none, the one that EasyBuild would miss.
func dependencyFile(w *workspace.Workspace, file *easyconfig.File, dep easyconfig.Dependency) (name string, found bool) {
	if entry := w.Tree.Resolve(file.Toolchain(), dep.Spec); entry != nil {
		return entry.FileName, true
	}
	if dep.Toolchain.IsZero() {
		dep.Toolchain = file.Toolchain()
	}
	return dep.FileName(), false
}

func showText(w *workspace.Workspace, in workspace.Input, file *easyconfig.File) []byte {
	var out bytes.Buffer
	line := func(format string, args ...any) { fmt.Fprintln(&out, text.Printable(fmt.Sprintf(format, args...))) }
	section := func(title string, lines []string) {
		if len(lines) > 0 {
			line("  %s:", title)
		}
		for _, item := range lines {
			line("    %s", item)
		}
	}
	line("%s", in.Shown)
	line("  module: %s", file.Spec())
	line("  easyblock: %s", file.EasyblockName())
	var params, deps []string
	for name, value := range file.Params() {
		params = append(params, name+" = "+file.Resolve(value.String()))
	}
	for _, dep := range file.Dependencies() {
		deps = append(deps, describeDependency(w, file, dep))
	}
	section("parameters", params)
	section("dependencies", deps)
	section("sources", sourceLines(file))
	return out.Bytes()
}

func describeDependency(w *workspace.Workspace, file *easyconfig.File, dep easyconfig.Dependency) string {
	description, found := dependencyFile(w, file, dep)
	if dep.External {
		description = dep.Entry.Index(0).Text() + " (external module)"
	} else if !found {
		description += " (in no tree)"
	}
	if dep.Role != easyconfig.Runtime {
		description += " [" + dep.Role.Param() + "]"
	}
	return description
}
