package assist

import (
	"context"
	"slices"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig/graph"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// A Location is some bytes of a file. Text is its content, which may be left out where the span is its very start.
type Location struct {
	Path, Text string
	Span       text.Span
}

// Definition returns where the variable, patch, dependency or toolchain at an offset comes from.
func (b *Buffer) Definition(offset int) []Location {
	file, at, word := b.evaluate(offset), placeAt(b.Text, offset), wordAround(b.Text, offset)
	if key := file.ParamKey(word.Of(b.Text)); at.quote == "" && !at.inComment && key.Exists() && key.Span() != word {
		return []Location{{b.Path, b.Text, key.Span()}}
	}
	for _, source := range file.Sources() {
		if !source.IsPatch() || !source.Spec.Span().Contains(text.At(offset)) {
			continue
		}
		if path := workspace.FindPatch(b.Tree, b.Path, source); path != "" {
			return []Location{{Path: path}}
		}
	}
	if mention, found := b.mentionAt(file, offset); found && mention.entry != nil {
		return []Location{{Path: mention.entry.Path()}}
	}
	return nil
}

// References returns the entries by which other files need this one.
func (b *Buffer) References(ctx context.Context) (locations []Location) {
	file := b.evaluate(0)
	if file.Name() == "" {
		return nil
	}
	g := graph.New(b.Tree.With(file))
	for _, user := range graph.NewUsage(graph.All, g.All()).Direct(file.Name()) {
		at := slices.IndexFunc(user.Edges(), func(e graph.Edge) bool { return e.To != nil && e.To.Path() == b.Path })
		if at < 0 || ctx.Err() != nil {
			continue
		}
		other, err := user.Entry().Peek()
		if err != nil {
			continue
		}
		written := other.Param("toolchain")
		if e := user.Edges()[at]; e.Kind != graph.Toolchain && e.Index < len(other.Dependencies()) {
			written = other.Dependencies()[e.Index].Entry
		}
		locations = append(locations, Location{user.Path(), other.Source(), written.Site()})
	}
	return locations
}
