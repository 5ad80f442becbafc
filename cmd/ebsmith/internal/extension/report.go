package extension

import (
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/extension/resolve"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/needs"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream"
	"github.com/ebsmith/ebsmith/easyconfig/remark"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// maxNamed bounds the packages that one message names.
const maxNamed = 8

// report gives the reason for each choice that is not simply the newest release, and then sums up.
func (b *bundle) report(solved resolve.Result) {
	finder := sync.OnceValue(func() *needs.Finder { return b.lang.NewFinder(b.file, b.Trees) })
	var failed failures
	for _, c := range solved.Choices {
		b.explain(c, finder, &failed)
	}
	for _, failure := range solved.Failed {
		failed.add(failure.Name, failure.Err)
	}
	b.sumUp(solved.Choices)
	for _, unmet := range solved.Unmet {
		b.Remarks.Open(remark.Extension, "%s%s", unmet.Reason, b.suggestion(finder(), unmet.Name))
	}
	for _, line := range failed.lines() {
		b.Remarks.Open(remark.Extension, "could not look up %s", line)
	}
}

func (b *bundle) explain(c *resolve.Choice, finder func() *needs.Finder, failed *failures) {
	e := b.entryOf(c.Entry)
	switch {
	case e == nil:
		b.Remarks.Note(remark.Extension, "%s %s: added, as %s requires it%s", c.Name, c.Version, c.NeededBy, b.suggestion(finder(), c.Name))
	case c.Version != e.Version && editsSource(e.Extension):
		b.Remarks.Note(remark.Extension, "%s: check that its preinstallopts still suit %s", c.Name, c.Version)
	case c.Version == e.Version && c.Entry.Stays != "" && b.Only == nil && !needs.IsTied(b.file, e.Extension):
		b.Remarks.Note(remark.Extension, "%s: stays at %s, as it %s", c.Name, c.Version, c.Entry.Stays)
	}
	switch {
	case c.HeldBack != "":
		b.Remarks.Note(remark.Extension, "%s: %s is the newest that fits: %s", c.Name, c.Version, c.HeldBack)
	case errors.Is(c.Err, upstream.ErrNotFound) && e != nil && !e.indexed:
		b.Remarks.Note(remark.Extension, "%s: stays at %s, as it comes from elsewhere and the index does not have it", c.Name, c.Version)
	case c.Err != nil:
		failed.add(c.Name, c.Err)
	}
}

func (b *bundle) sumUp(choices []*resolve.Choice) {
	var moved int
	var added, unread, withdrawn []string
	for _, c := range choices {
		e := b.entryOf(c.Entry)
		if e == nil {
			added = append(added, c.Name)
		} else if c.Version != e.Version {
			moved++
		}
		if c.Unread && (e == nil || e.changed || c.Version != e.Version) {
			unread = append(unread, c.Name)
		}
		if (e == nil || b.Only == nil) && c.Err == nil && upstream.IsWithdrawn(b.ctx, b.catalog, c.Name) {
			withdrawn = append(withdrawn, c.Name)
		}
	}
	if b.Only == nil {
		b.Remarks.Note(remark.Extension, "%s extensions: %d of %d updated, %d added", b.lang, moved, len(b.entries), len(added))
	}
	if withdrawn != nil {
		b.Remarks.Note(remark.Extension, "withdrawn from CRAN, so that only its archive has them and no fix will come: %s", strings.Join(withdrawn, ", "))
	}
	if moved > 0 {
		b.noteDatedComment()
	}
	if added != nil && b.lang == needs.Python {
		b.Remarks.Note(remark.Extension, "PyPI knows neither import names nor build requirements: %s may need a 'modulename' or a build dependency", text.Some(added, maxNamed))
	}
	if unread != nil {
		b.Remarks.Open(remark.Extension, "the index does not say what the new versions of these require: %s; pip check will tell", text.Some(unread, maxNamed))
	}
}

// noteDatedComment points out the comment in which the large bundles say when they were updated.
func (b *bundle) noteDatedComment() {
	for line := range strings.Lines(b.file.Source()) {
		if strings.HasPrefix(line, "#") && strings.Contains(line, " updated on ") {
			b.Remarks.Note(remark.Extension, "this comment is now out of date: %s", strings.TrimSpace(line))
		}
	}
}

// suggestion names an easyconfig that has a package which the file lacks, if there is one.
func (b *bundle) suggestion(s *needs.Finder, name string) string {
	found := s.Find(name)
	if found == nil || b.entries[b.lang.Key(name)] != nil || b.provided[b.lang.Key(name)].By != "" {
		return ""
	}
	return fmt.Sprintf("; %s has it too: consider --dep %s", found.FileName(), found.Name())
}

// failures gathers failed look-ups by their cause, so that a service that is down costs one
// line and not a thousand. The zero value is empty.
type failures struct {
	causes []string
	names  map[string][]string
}

func (f *failures) add(name string, err error) {
	cause := upstream.Cause(err)
	if f.names == nil {
		f.names = map[string][]string{}
	}
	if f.names[cause] == nil {
		f.causes = append(f.causes, cause)
	}
	f.names[cause] = append(f.names[cause], name)
}

func (f *failures) lines() []string {
	var lines []string
	for _, cause := range f.causes {
		lines = append(lines, text.Some(f.names[cause], maxNamed)+": "+cause)
	}
	return lines
}
