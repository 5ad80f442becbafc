package report

import (
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/config"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// Facts tells which EasyBuild's facts are in use.
type Facts struct {
	Release string `json:"release"`
	// File is "" for the built-in ones.
	File string `json:"file"`
	// Easyblocks and Toolchains name those beyond the built-in ones.
	Easyblocks []string `json:"easyblocks"`
	Toolchains []string `json:"toolchains"`
	// Later is the tree's release, if the facts are older.
	Later string `json:"later"`
}

// NewFacts describes those of some settings.
func NewFacts(settings *config.Settings, later string, dir workspace.Dir) Facts {
	beyond := func(names func(*facts.Set) []string) []string {
		builtin := names(facts.Builtin())
		return slices.DeleteFunc(append([]string{}, names(settings.Facts())...), func(name string) bool { return slices.Contains(builtin, name) })
	}
	return Facts{
		Release: settings.Facts().Release(), File: dir.Short(settings.FactsPath()), Later: later,
		Easyblocks: beyond((*facts.Set).EasyblockNames), Toolchains: beyond((*facts.Set).ToolchainNames),
	}
}

func (f Facts) String() string {
	lines := []string{"EasyBuild " + f.Release + ", built in"}
	if f.File != "" {
		lines[0] = "EasyBuild " + f.Release + ", synced to " + f.File
	}
	const most = 8
	if len(f.Easyblocks) > 0 {
		lines = append(lines, "easyblocks beyond the built-in ones: "+text.Some(f.Easyblocks, most))
	}
	if len(f.Toolchains) > 0 {
		lines = append(lines, "toolchains beyond the built-in ones: "+text.Some(f.Toolchains, most))
	}
	if f.Later != "" {
		lines = append(lines, "the tree has EasyBuild "+f.Later+", so unknown names and second variants are only warnings until `ebsmith facts sync`")
	}
	for i, line := range lines {
		lines[i] = text.Printable(line) + "\n"
	}
	return strings.Join(lines, "")
}
