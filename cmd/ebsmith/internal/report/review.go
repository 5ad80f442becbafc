package report

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"net/url"
	"path"
	"slices"
	"sort"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/review"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/text"
	"github.com/ebsmith/ebsmith/easyconfig/textdiff"
	"github.com/ebsmith/ebsmith/easyconfig/words"
)

const (
	messageWidth = 400 // the most characters of a finding or an error
	foldAbove    = 12  // a longer list is folded away
	unlimited    = math.MaxInt
)

// A Page says how a review is laid out as Markdown.
type Page struct {
	// Budget is the most bytes; 0 is no limit.
	Budget int
	// Elsewhere ends the notice of a page that was shortened, and says where the rest is.
	Elsewhere string
	// BlobURL is put before a relative path to link to the file. Without it there are no links.
	BlobURL     string
	Name        Namer
	SummaryOnly bool
	// Unfolded leaves out the verdict, and shows each file's details at once.
	Unfolded bool
}

// A section is what a page says of one file.
type section struct {
	file          review.File
	heading, lead string
	summary       []paramSummary
	findings      []lint.Finding
	diffs         []*foldedDiff
}

type foldedDiff struct {
	whole, mention string // the block, and what stands in for it when it is dropped
	rank           int
	dropped        bool
}

// limits are the most lines of each kind of list.
type limits struct{ findings, params, items int }

// ReviewMarkdown returns the comment on a pull request, or "" if there is nothing
// to say. To stay within the budget it cuts long lists of findings, then drops
// diffs, then shortens summaries and at last leaves out files, and says so.
func ReviewMarkdown(files []review.File, page Page) string {
	var sections []section
	for _, f := range files {
		if s := page.section(f); s.hasDetails() || f.Status == review.NewSoftware && !page.Unfolded || f.Users+len(f.LeftOut) > 0 {
			sections = append(sections, s)
		}
	}
	if !page.Unfolded {
		slices.SortStableFunc(sections, func(a, b section) int { return b.errors() - a.errors() })
	}
	whole := page.render(sections, limits{unlimited, unlimited, unlimited})
	if page.Budget == 0 || len(whole) <= page.Budget {
		return whole
	}
	notice := "> [!NOTE]\n> This report is too long for GitHub, so parts are left out. " + page.Elsewhere + "\n\n"
	return notice + page.fit(sections, page.Budget-len(notice))
}

func (p Page) fit(sections []section, budget int) string {
	var diffs []*foldedDiff
	for _, s := range sections {
		for _, d := range s.diffs {
			d.dropped, diffs = true, append(diffs, d)
		}
	}
	roomy := limits{20, unlimited, unlimited}
	if room := budget - len(p.render(sections, roomy)); room >= 0 {
		// Every file's best diff comes before any second one, and short ones before long.
		slices.SortStableFunc(diffs, func(a, b *foldedDiff) int { return cmp.Or(a.rank-b.rank, len(a.whole)-len(b.whole)) })
		for _, d := range diffs {
			if cost := len(d.whole) - len(d.mention); cost <= room {
				d.dropped, room = false, room-cost
			}
		}
		return p.render(sections, roomy)
	}
	tightest := limits{1, 3, 0}
	for _, l := range []limits{{20, 100, 200}, {10, 50, 20}, {3, 10, 0}, tightest} {
		if page := p.render(sections, l); len(page) <= budget {
			return page
		}
	}
	const lastLine = 40
	kept := sort.Search(len(sections), func(i int) bool { return len(p.render(sections[:i+1], tightest)) > budget-lastLine })
	return p.render(sections[:kept], tightest) + "… and " + words.Count(len(sections)-kept, "more file") + ".\n"
}

func (p Page) section(f review.File) section {
	title := map[review.Status]string{
		review.NewSoftware: "New software", review.Updated: "Updated software", review.Changed: "Changed easyconfig",
		review.Unread: "Not reviewed", review.Affected: "Affected easyconfig", review.Patch: "Patch",
	}[f.Status]
	s := section{file: f, heading: title + " " + codeSpan(path.Base(f.Path)), findings: slices.Clone(f.Findings)}
	slices.SortStableFunc(s.findings, func(a, b lint.Finding) int {
		return slices.Index(gravestFirst(), a.Severity) - slices.Index(gravestFirst(), b.Severity)
	})
	switch f.Status {
	case review.Unread:
		s.lead = "The file was not read: " + codeSpan(cutAt(f.Reason, messageWidth))
	case review.Changed:
		// GitHub shows the diff of an edited file itself.
		for _, c := range f.Comparisons {
			if changes, _ := c.Changes(); len(changes) > 0 {
				s.summary = summarise(changes, codeSpan)
			}
		}
	case review.Updated:
		s.lead = "Compared with " + codeSpan(path.Base(f.Comparisons[0].Old.Path())) + ":"
		s.summary = summaryOf(f.Comparisons[0], codeSpan)
		for rank, c := range f.Comparisons {
			if !p.SummaryOnly {
				s.diffs = append(s.diffs, p.fold(c, rank))
			}
		}
	}
	return s
}

func (p Page) fold(c review.Comparison, rank int) *foldedDiff {
	old := c.Old.Path()
	body := p.fileLink(p.Name(old), old) + "\n\n" + diffBlock(textdiff.Unified(
		textdiff.File{Path: p.Name(old), Text: text.Plain(c.Old.Source())},
		textdiff.File{Path: p.Name(c.New.Path()), Text: text.Plain(c.New.Source())},
	))
	return &foldedDiff{
		whole:   details("Diff against "+codeTag(path.Base(old)), body) + "\n",
		mention: "Left out: the diff against " + codeSpan(path.Base(old)) + ".\n\n",
		rank:    rank,
	}
}

func (p Page) fileLink(label, name string) string {
	if p.BlobURL == "" || path.IsAbs(name) {
		return codeSpan(label)
	}
	return link(codeSpan(label), p.BlobURL+"/"+(&url.URL{Path: name}).EscapedPath())
}

func (s section) hasDetails() bool {
	return len(s.summary)+len(s.findings) > 0 || s.file.Status == review.Unread
}

func (s section) details(l limits) string {
	var out strings.Builder
	for _, block := range []string{s.lead, summaryList(s.summary, l), findingList(s.findings, l.findings)} {
		if block != "" {
			out.WriteString(strings.TrimSuffix(block, "\n") + "\n\n")
		}
	}
	for _, d := range s.diffs {
		if d.dropped {
			out.WriteString(d.mention)
		} else {
			out.WriteString(d.whole)
		}
	}
	return out.String()
}

// render starts with the verdict, and folds the rest so that a screen holds what is left.
func (p Page) render(sections []section, l limits) string {
	var verdicts []string
	var all strings.Builder
	for _, s := range sections {
		if p.Unfolded {
			all.WriteString("#### " + s.heading + "\n\n" + s.details(l))
			continue
		}
		if verdicts = append(verdicts, s.verdict()); s.hasDetails() {
			all.WriteString(details(codeTag(path.Base(s.file.Path)), strings.TrimSuffix(s.details(l), "\n")) + "\n")
		}
	}
	switch {
	case len(verdicts) == 0:
		return all.String()
	case len(verdicts) <= foldAbove/2:
		return bullets(verdicts, unlimited) + "\n" + all.String()
	}
	shown := min(len(verdicts), foldAbove)
	page := bullets(verdicts[:shown], unlimited) + "\n"
	if rest := verdicts[shown:]; len(rest) > 0 {
		page += details(words.Count(len(rest), "more file"), bullets(rest, unlimited)) + "\n"
	}
	return page + details("Each file's details", all.String()) + "\n"
}

func summaryList(summary []paramSummary, l limits) string {
	lines := make([]string, len(summary))
	for i, param := range summary {
		lines[i] = param.line
		if len(param.items) > 0 && l.items > 0 {
			lines[i] += "\n" + strings.TrimSuffix(folded(param.items, l.items), "\n")
		}
	}
	return bullets(lines, l.params)
}

// folded is a list that is hidden until asked for, if it is long.
func folded(lines []string, limit int) string {
	if min(len(lines), limit) <= foldAbove {
		return bullets(lines, limit)
	}
	return details("Show them", bullets(lines, limit))
}

// bullets is a list of at most limit items, which may have several lines.
func bullets(items []string, limit int) string {
	var out strings.Builder
	for _, item := range items[:min(len(items), limit)] {
		indented := strings.ReplaceAll(strings.ReplaceAll(item, "\n", "\n  "), "\n  \n", "\n\n")
		out.WriteString("- " + indented + "\n")
	}
	if len(items) > limit {
		fmt.Fprintf(&out, "- … and %d more\n", len(items)-limit)
	}
	return out.String()
}

// ReviewJSON writes the labels, the comment and what is known of each file.
func ReviewJSON(w io.Writer, r *review.Review, comment string, name Namer) error {
	type file struct {
		File        string             `json:"file"`
		Status      review.Status      `json:"status"`
		Comparisons []comparisonRecord `json:"comparisons"`
		Findings    []findingRecord    `json:"findings"`
		LeftOut     []string           `json:"left_out"`
	}
	files := make([]file, len(r.Files))
	for i, f := range r.Files {
		files[i] = file{f.Path, f.Status, comparisonRecords(f.Comparisons, name, false), []findingRecord{}, append([]string{}, f.LeftOut...)}
		for _, found := range f.Findings {
			files[i].Findings = append(files[i].Findings, recordOf(found))
		}
	}
	return JSON(w, struct {
		Labels  []string `json:"labels"`
		Comment string   `json:"comment"`
		Files   []file   `json:"files"`
	}{r.Labels, comment, files})
}
