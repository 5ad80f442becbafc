package extension

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/extension/resolve"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/needs"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// arrange returns the edits that put each new extension, and each that is now needed sooner,
// before the first that requires it.
func (b *bundle) arrange(choices []*resolve.Choice) (edits []text.Edit) {
	lists, _ := listsOf(b.lang, b.file)
	placed := map[*resolve.Choice]bool{}
	var place func(c *resolve.Choice, anchor easyconfig.Value)
	place = func(c *resolve.Choice, anchor easyconfig.Value) {
		placed[c] = true
		for _, needed := range c.Requires {
			if placed[needed] || needed.Entry != nil && !b.needsSooner(c, needed) {
				continue
			}
			place(needed, anchor)
			var more []text.Edit
			var err error
			if needed.Entry == nil {
				more, err = b.file.InsertBefore(anchor, b.newEntry(needed))
			} else {
				more, err = b.move(lists[b.lang.Key(needed.Name)].Owner.Entry, anchor)
			}
			edits = append(edits, more...)
			if err != nil {
				b.Remarks.Open(remark.Extension, "put %s %s before %s: %v", needed.Name, needed.Version, c.Name, err)
			} else if needed.Entry != nil {
				b.Remarks.Note(remark.Extension, "%s: moved before %s, which now requires it", needed.Name, c.Name)
			}
		}
	}
	for _, c := range choices {
		if c.Entry != nil && !placed[c] {
			place(c, lists[b.lang.Key(c.Name)].Owner.Entry)
		}
	}
	// Whatever is left was asked for by an extra of a package that a dependency provides.
	for _, c := range choices {
		if !placed[c] {
			place(&resolve.Choice{Name: choices[0].Name, Requires: []*resolve.Choice{c}}, lists[b.lang.Key(choices[0].Name)].Owner.Entry)
		}
	}
	return edits
}

// needsSooner reports whether a later entry must move before one that requires it. R loads
// what a package requires to install it. pip does not, and a Python bundle is in the order
// that its builds need, which no index knows; so there only a new requirement moves it.
func (b *bundle) needsSooner(c, needed *resolve.Choice) bool {
	if b.lang == needs.R || c.Entry == nil {
		return true
	}
	if c.Version == c.Entry.Version {
		return b.entries[b.lang.Key(c.Name)].changed
	}
	before, _ := b.catalog.Requirements(b.ctx, c.Name, c.Entry.Version, "") // if unknown, the safe order is taken
	return !slices.ContainsFunc(before, func(r requirement.Requirement) bool { return r.Name == b.lang.Key(needed.Name) })
}

func (b *bundle) newEntry(c *resolve.Choice) string {
	file, _ := b.pick(nil, c.Release)
	q := b.file.Quote
	return fmt.Sprintf("(%s, %s, {\n    %s: [%s],\n})", q(c.Name), q(c.Version), q("checksums"), q(b.Sums[file.Name]))
}

// move takes an entry, with the comments above and beside it, before another.
func (b *bundle) move(item, anchor easyconfig.Value) ([]text.Edit, error) {
	src := b.file.Source()
	removal, err := b.file.Remove(item)
	if err != nil {
		return nil, err
	}
	insertion, err := b.file.InsertBefore(anchor, item.Site().Of(src))
	if err != nil {
		return nil, err
	}
	// An insertion before the entry itself shows where its comments begin.
	above, _ := b.file.InsertBefore(item, "")
	if lines := removal[0].Span; strings.HasSuffix(lines.Of(src), "\n") && strings.HasSuffix(insertion[0].New, "\n") {
		removal[0].Start = above[0].Start
		insertion[0].New = removal[0].Of(src)
	}
	return append(insertion, removal...), nil
}
