package rules

import (
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

// faultyExamples returns the bad example of each rule, some with the faults of two rules that know of each other,
// and seeded mixtures of all those.
func faultyExamples() []lint.Example {
	var examples []lint.Example
	for _, r := range Catalogue().Rules() {
		examples = append(examples, r.Bad)
	}
	examples = append(examples,
		lint.Example{Text: "toolchain = {'name': 'cpe', 'version': '1'}\n"},
		lint.Example{Text: "version = ''\nconfigopts = '$root'\n"},
		lint.Example{Text: "version = []\n"},
		lint.Example{Text: "configopts = local_typo  # noqa\n"},
		lint.Example{Text: "modextrapaths = {'A': '%(stat_dir)s'}\n"},
		withSums(onePatched+"checksums = [SUM, {'old.patch': PATCHSUM}]\n"),
		lint.Example{Text: strings.Repeat("x=1\n", 60) + "moduleclass = 'tool'\nskipsteps = ['tset']\n"},
	)
	random, count := rand.New(rand.NewPCG(1, 2)), len(examples)
	for range 25 {
		mixture := lint.Example{Files: map[string]string{}}
		for range 6 {
			part := examples[random.IntN(count)]
			mixture.Text += part.Text + "\n"
			maps.Copy(mixture.Files, part.Files)
		}
		examples = append(examples, mixture)
	}
	return examples
}

// findingsByRule gives all that a user sees of each finding.
func findingsByRule(t *testing.T, catalogue *lint.Catalogue, e lint.Example, selection lint.Selection) map[string]string {
	t.Helper()
	findings, err := linterWith(catalogue, e, selection).Check()
	if err != nil {
		t.Fatal(err)
	}
	byRule := map[string]string{}
	for _, f := range findings {
		byRule[f.Rule] += fmt.Sprintln(f.File, f.Span, f.Severity, f.Message, f.Fix)
	}
	return byRule
}

func TestRulesRunInAnyOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, e := range faultyExamples() {
		want := findingsByRule(t, Catalogue(), e, lint.Selection{Hints: true})
		shuffled := Catalogue().Rules()
		slices.Reverse(shuffled)
		for range 4 {
			if got := findingsByRule(t, lint.NewCatalogue(shuffled...), e, lint.Selection{Hints: true}); !maps.Equal(got, want) {
				t.Errorf("%s\n got: %q\nwant: %q", e.Text, got, want)
			}
			random.Shuffle(len(shuffled), func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
		}
	}
}

func TestARuleAloneFindsTheSame(t *testing.T) {
	for _, e := range faultyExamples() {
		all := findingsByRule(t, Catalogue(), e, lint.Selection{Hints: true})
		for _, r := range Catalogue().Rules() {
			// A suppression is unused only if its rule ran.
			if r.ID == "unused-suppression" {
				continue
			}
			if alone := findingsByRule(t, Catalogue(), e, lint.Selection{Select: []string{r.ID}}); alone[r.ID] != all[r.ID] || len(alone) > 1 {
				t.Errorf("%s\n%s alone: %q\nwith the others: %q", e.Text, r.ID, alone, all[r.ID])
			}
		}
	}
}

func TestAnIgnoredRuleTakesNoFaultAway(t *testing.T) {
	e := lint.Example{Text: "toolchain = {'name': 'cpe', 'version': '1'}\n"}
	if findingsByRule(t, Catalogue(), e, lint.Selection{Ignore: []string{"unknown-toolchain"}})["dep-missing"] == "" {
		t.Error("nothing says that the toolchain is missing")
	}
}

// In a tree, a file is not evaluated for its layout alone.
func TestLayoutAloneFindsTheSameInATree(t *testing.T) {
	fsys := fstest.MapFS{}
	var targets []lint.Target
	for i, e := range faultyExamples() {
		name := fmt.Sprintf("d/Demo/Demo-%d.eb", i)
		fsys["tree/"+name] = &fstest.MapFile{Data: []byte(e.Text)}
		targets = append(targets, lint.Target{Path: "tree/" + name})
	}
	root, _ := fs.Sub(fsys, "tree")
	layout := func(selection lint.Selection) (found []string) {
		findings, _ := lint.New(lint.Options{
			Catalogue: Catalogue(), FS: fsys, Tree: tree.New(easyconfig.Options{}, tree.Root{FS: root, Path: "tree"}),
			Rules: func(string) []lint.Selection { return []lint.Selection{selection} },
		}, targets...).Check()
		for _, f := range findings {
			if rule, _ := Catalogue().Lookup(f.Rule); rule.Style {
				found = append(found, fmt.Sprintln(f.File, f.Span, f.Message, f.Fix))
			}
		}
		return found
	}
	if got, want := layout(lint.Selection{Select: []string{"style"}}), layout(lint.Selection{}); len(want) == 0 || !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}

func TestPostponedRulesFindTheSameInTheSameOrder(t *testing.T) {
	fsys := fstest.MapFS{}
	var targets []lint.Target
	for _, s := range []sketch{
		"zlib 1", "zlib 2", "png 1: zlib 2", "Hen 1: Egg 1, png 1, zlib 1, zlib 1", "Egg 1: +Hen 1, Gone 1",
		"Many 1: png 1; multi_deps = {'zlib': ['1', '2']}",
		"Quiet 1: png 1, zlib 1; # ebsmith: ignore[dep-cycle]",
	} {
		place, src := sketchedFile(s)
		fsys["tree/"+place] = &fstest.MapFile{Data: []byte(src)}
		targets = append(targets, lint.Target{Path: "tree/" + place})
	}
	root, _ := fs.Sub(fsys, "tree")
	check := func(rules []lint.Rule) (found string) {
		trees := tree.New(easyconfig.Options{}, tree.Root{FS: root, Path: "tree"})
		findings, _ := lint.New(lint.Options{Catalogue: lint.NewCatalogue(rules...), FS: fsys, Tree: trees}, targets...).Check()
		for _, f := range findings {
			found += fmt.Sprintln(f.File, f.Start, f.Rule, f.Message)
		}
		return found
	}
	rules := Catalogue().Rules()
	for range 2 {
		slices.Reverse(rules)
		atOnce := slices.Clone(rules)
		for i := range atOnce {
			atOnce[i].BySummaries = false
		}
		if got, want := check(rules), check(atOnce); got != want || strings.Count(got, "dep-conflict") < 3 || !strings.Contains(got, "depends on itself") {
			t.Errorf("got:\n%s\nwant:\n%s", got, want)
		}
	}
}
