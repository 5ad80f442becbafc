package rules

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/ebsmith/ebsmith/easyconfig/lint"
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
