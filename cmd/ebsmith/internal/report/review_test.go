package report

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/review"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/diff"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
)

func updatedFile(name, src string, neighbours ...string) review.File {
	parse := func(name, src string) review.Document {
		document, _ := review.NewDocument(easyconfig.Parse(name, src, easyconfig.Options{}))
		return document
	}
	f := review.File{Path: name, Status: review.Updated}
	for i, old := range neighbours {
		f.Comparisons = append(f.Comparisons, review.Compare(parse(fmt.Sprint(name, "~", i), old), parse(name, src)))
	}
	return f
}

// liveText returns what a Markdown parser would not take for code: the text outside fences, code spans,
// <code> and the addresses of links.
func liveText(t *rapid.T, markdown string) string {
	ticks, quiet := regexp.MustCompile("`+"), regexp.MustCompile(`<code>[^<]*</code>|\]\([^ ()<>]*\)`)
	var live strings.Builder
	fence := ""
	for line := range strings.FieldsFuncSeq(markdown, func(c rune) bool { return c == '\n' || c == '\r' }) {
		if fence != "" {
			if strings.HasPrefix(strings.TrimSpace(line), fence) {
				fence = ""
			}
			continue
		}
		if opening, ok := strings.CutSuffix(line, "diff"); ok && strings.Trim(opening, "`") == "" {
			fence = opening
			continue
		}
		if strings.HasPrefix(line, "<summary>") { // HTML, in which backticks mean nothing
			live.WriteString(quiet.ReplaceAllString(line, ""))
			continue
		}
		open, from, outside := "", 0, ""
		for _, run := range ticks.FindAllStringIndex(line, -1) {
			switch open {
			case "":
				open, outside = line[run[0]:run[1]], outside+line[from:run[0]]
			case line[run[0]:run[1]]:
				open, from = "", run[1]
			}
		}
		if open != "" {
			t.Fatalf("a code span is left open in %q", line)
		}
		live.WriteString(quiet.ReplaceAllString(outside+line[from:], ""))
	}
	if fence != "" {
		t.Fatal("a fence is left open")
	}
	return live.String()
}

func TestUntrustedTextStaysText(t *testing.T) {
	piece := rapid.SampledFrom([]string{
		"@PLANTED", "<img PLANTED>", "</details>", "</code>", "[PLANTED](x)", "# PLANTED", "`", "``", "\n```\n", "\n~~~\n",
		strings.Repeat("`", 300), "\n", "\r", " ", "\\", ")", "\x1b", "é",
	})
	planted := rapid.Map(rapid.SliceOfN(piece, 1, 8), func(pieces []string) string { return strings.Join(pieces, "") })
	rapid.Check(t, func(t *rapid.T) {
		source := func() string {
			raw := planted.Draw(t, "text")
			return fmt.Sprintf("version = %s\ndependencies = [(%[1]s, %[1]s), ('b', %[1]s)]\nx = '''\n```\n%s '''\n", strconv.Quote(raw), raw)
		}
		f := updatedFile(planted.Draw(t, "name"), source(), source())
		f.Findings = []lint.Finding{{Rule: "rule", Severity: lint.Error, Message: planted.Draw(t, "message")}}
		unread := review.File{Path: f.Path, Status: review.Unread, Reason: planted.Draw(t, "reason")}
		page := Page{Budget: rapid.IntRange(300, 5000).Draw(t, "budget"), BlobURL: "https://example.org", Name: path.Clean}
		markdown := ReviewMarkdown([]review.File{f, unread}, page)
		live := liveText(t, markdown)
		if strings.Contains(live, "PLANTED") || strings.Count(live, "<details>") != strings.Count(live, "</details>") ||
			strings.Contains(markdown, "\x1b") || len(markdown) > page.Budget {
			t.Fatalf("in %d bytes, this is live:\n%s\nof:\n%s", len(markdown), live, markdown)
		}
	})
}

func TestWhatGoesFirstWhenTooLong(t *testing.T) {
	bundle := func(version string) string {
		return "exts_list = [('ext%d' % i, '" + version + "') for i in range(300)]\n"
	}
	remarks := strings.Repeat("# a remark\n", 500)
	files := []review.File{
		updatedFile("a.eb", bundle("2")+remarks, bundle("1"), bundle("0")),
		updatedFile("b.eb", "version = '2'\n", "version = '1'\n", "version = '0'\n"+remarks),
	}
	parts := []string{"<code>a.eb~1", "<code>b.eb~1", "<code>a.eb~0", "<code>b.eb~0", "`ext299`", "300 changed", "too long"}
	for budget, want := range map[int][]string{
		0:      parts[:6],
		17_000: parts[2:],
		9_000:  parts[3:],
		2_000:  parts[5:],
		130:    parts[6:],
	} {
		markdown := ReviewMarkdown(files, Page{Budget: budget, Name: path.Clean})
		got := slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return !strings.Contains(markdown, part) })
		if !slices.Equal(got, want) || budget > 0 && len(markdown) > budget {
			t.Errorf("budget %d: %d bytes with %q, want %q", budget, len(markdown), got, want)
		}
	}
}

func TestDescribe(t *testing.T) {
	long := strings.Repeat("é", 70)
	for want, change := range map[string]diff.Change{
		"zlib 1 → 2":                {Item: "zlib", Kind: diff.Changed, From: "1", To: "2"},
		"removed zlib 1":            {Item: "zlib", Kind: diff.Removed, From: "1"},
		"added a (on aarch64)":      {Item: "a", Kind: diff.Added, Arches: []string{"aarch64"}},
		"a.patch now with 1":        {Item: "a.patch", Kind: diff.Changed, To: "1"},
		"x 1 (differs in patches)":  {Item: "x", Kind: diff.Changed, From: "1", To: "1", Options: []string{"patches"}},
		"added " + long[:120] + "…": {Kind: diff.Added, To: long},
		"…ééééééééa → …ééééééééb":   {Kind: diff.Changed, From: long + "a", To: long + "b"},
	} {
		if got := describe(change, inert); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
