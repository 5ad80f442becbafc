package solve_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/solve"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

var (
	older  = easyconfig.Toolchain{Name: "GCCcore", Version: "13.3.0"}
	target = easyconfig.Toolchain{Name: "GCCcore", Version: "14.3.0"}
)

// spec reads name/version or name/version/suffix. CUDA and Java are built with the system toolchain.
func spec(s string) easyconfig.Spec {
	parts := append(strings.Split(s, "/"), "")
	spec := easyconfig.Spec{Name: parts[0], Version: parts[1], Suffix: parts[2]}
	if spec.Name == "CUDA" || spec.Name == "Java" {
		spec.Toolchain = easyconfig.System()
	}
	return spec
}

// offering makes a tree of builds for the target. After a build's spec come those of its dependencies.
func offering(builds string) *tree.Tree {
	files := fstest.MapFS{}
	for build := range strings.SplitSeq(builds, ",") {
		words := strings.Fields(build)
		self, deps := spec(words[0]), ""
		if self.Toolchain.IsZero() {
			self.Toolchain = target
		}
		for _, word := range words[1:] {
			dep := spec(word)
			deps += fmt.Sprintf("(%q, %q, %q%s),", dep.Name, dep.Version, dep.Suffix, map[bool]string{true: ", SYSTEM"}[dep.Toolchain.IsSystem()])
		}
		src := fmt.Sprintf("name = %q\nversion = %q\nversionsuffix = %q\ntoolchain = {'name': %q, 'version': %q}\ndependencies = [%s]\n",
			self.Name, self.Version, self.Suffix, self.Toolchain.Name, self.Toolchain.Version, deps)
		files[easyconfig.Folder(self.Name)+"/"+self.FileName()] = &fstest.MapFile{Data: []byte(src)}
	}
	return tree.New(easyconfig.Options{}, tree.Root{FS: files})
}

func problem(suffix, wants string) solve.Problem {
	p := solve.Problem{Self: easyconfig.Spec{Name: "wren", Version: "1", Toolchain: target, Suffix: suffix}, Was: easyconfig.Spec{Name: "wren", Version: "0", Toolchain: older}}
	for _, word := range strings.Fields(wants) {
		p.Wants = append(p.Wants, solve.Want{Spec: spec(word)})
	}
	return p
}

func Example() {
	solver := solve.New(offering("CUDA/12.8.0, CUDA/12.9.1, NCCL/2.27/-CUDA-12.8.0 CUDA/12.8.0"), solve.Policy{})
	for _, pick := range solver.Solve(problem("", "CUDA/12.6.0 NCCL/2.22/-CUDA-12.6.0")) {
		fmt.Println(pick.Choice)
	}
	// Output:
	// CUDA 12.6.0 -> 12.8.0: with 12.9.1, there is no NCCL to match for GCCcore/14.3.0 (others: 12.9.1)
	// NCCL 2.22-CUDA-12.6.0 -> 2.27-CUDA-12.8.0: the only one for GCCcore/14.3.0
}

func TestWhatDecides(t *testing.T) {
	for _, c := range []struct{ tree, suffix, wants, gets, because string }{
		{"lib/2.9, lib/2.10, lib/2.11rc1", "", "lib/2.1", "2.10", "the newest"},
		{"lib/2.0rc1, lib/2.0, a/1 lib/2.0rc1", "", "lib/1.0", "2.0", "the only one"},
		{"lib/2.9, lib/2.10, a/1 lib/2.9", "", "lib/2.1", "2.9", "the most used"},
		{"lib/2.9, lib/2.10, a/1 lib/2.9, b/1 lib/2.9, c/1 d/1, d/1 lib/2.10", "", "lib/2.1 c/0", "2.10", "conflicts with c's lib-2.10"},
		{"CMake/3.31, CMake/4.0, a/1 CMake/4.0", "", "CMake/3.29", "3.31", "the same major series"},
		{"CMake/3.31, CMake/4.0, a/1 CMake/4.0, b/1 CMake/4.0, c/1 CMake/4.0", "", "CMake/3.29", "4.0", "the most used"},
		{"Java/17/-x86", "", "Java/17-x86", "17-x86", "the only one"},
		{"ASE/3.25, ASE/3.26, a/1 ASE/3.26", "-ASE-3.25", "ASE/3.25", "3.25", "part of this file's name"},
		{"git/2, git/2/-nodocs", "", "git/1/-nodocs", "2-nodocs", "the same kind of suffix"},
		{"Python/2.7.18/-bare, Python/3.13", "", "Python/3.12/-bare", "3.13", "the only one"},
		{"Python/2.7.18, Python/3.13, bio/1/-Python-2.7.18", "", "Python/3.12 bio/0", "3.13", "the only one"},
		{"Java/17, Java/21", "", "Java/17", "17", "settled on no other"},
		{"Java/17, Java/21, a/1 Java/21", "", "Java/17", "21", "the most used"},
		{"Java/11, Java/17, a/1 Java/11", "", "Java/17", "17", "an earlier major version"},
		{"Java/17.1, Java/17.2, a/1 Java/17.1", "", "Java/17.2", "17.2", "not older"},
		{"CUDA/12.6.0, CUDA/12.8.0", "", "CUDA/12.6.0", "12.8.0", "the rule"},
		{"CUDA/9.1.85, CUDA/12.6.0", "", "CUDA/12.6.0", "12.6.0", "9.1.85 is an earlier major version"},
		{"Java/11, Java/17, a/1 Java/11", "", "Java/17 a/0", "11", "conflicts"},
		{"torch/2", "", "torch/1/-CUDA-12.6.0", "2-CUDA-12.6.0", "a guess"},
		{"kept/1, kept/2, kept/3", "", "kept/0", "2", "preferred in the settings"},
	} {
		solver := solve.New(offering(c.tree), solve.Policy{Prefer: map[string]string{"kept": "< 3, > 1"}})
		if choice := solver.Solve(problem(c.suffix, c.wants))[0].Choice; choice.To != c.gets || !strings.Contains(choice.Reason, c.because) {
			t.Errorf("%s from %s: got %s; want %s, %s", c.wants, c.tree, choice, c.gets, c.because)
		}
	}
}

func TestAPinWinsOverARule(t *testing.T) {
	p := problem("", "CUDA/12.6.0")
	p.Wants[0].Pin, p.Wants[0].Because = "12.4.0", "as asked"
	solver := solve.New(offering("CUDA/12.4.0, CUDA/12.8.0"), solve.Policy{})
	if picks := solver.Solve(p); picks[0].Version != "12.4.0" {
		t.Errorf("got %+v", picks)
	}
}

func TestAProblemWithoutAGoodAnswerStillEnds(t *testing.T) {
	// Each build loads its own version of one library, so all of the 3^60 combinations conflict.
	var builds, wants []string
	for i := range 60 {
		for v := range 3 {
			builds = append(builds, fmt.Sprintf("p%d/%d lib/%d.%d, lib/%d.%d", i, v, i, v, i, v))
		}
		wants = append(wants, fmt.Sprintf("p%d/0", i))
	}
	solver := solve.New(offering(strings.Join(builds, ",")), solve.Policy{})
	for _, pick := range solver.Solve(problem("", strings.Join(wants, " "))) {
		if pick.Missing || pick.Version == "" || !pick.Unproven {
			t.Fatalf("got %+v", pick)
		}
	}
}

func TestIndependentGroupsAreSolvedApart(t *testing.T) {
	// In each of twelve groups every combination has one conflict, which shows only once both are chosen.
	var builds, wants []string
	for g := range 12 {
		for v := range 6 {
			builds = append(builds, fmt.Sprintf("a%d/%d lib%[1]d/1.%[2]d, b%[1]d/%[2]d lib%[1]d/2.%[2]d, lib%[1]d/1.%[2]d, lib%[1]d/2.%[2]d", g, v))
		}
		wants = append(wants, fmt.Sprintf("a%d/9 b%[1]d/9", g))
	}
	solver := solve.New(offering(strings.Join(builds, ",")), solve.Policy{})
	for _, pick := range solver.Solve(problem("", strings.Join(wants, " "))) {
		if pick.Version != "5" || pick.Unproven {
			t.Errorf("got %+v", pick)
		}
	}
}

// Trying all combinations is the judge.
func TestNoCombinationHasFewerConflicts(t *testing.T) {
	const software, versions, libraries = 6, 3, 4
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 1))
		var builds, wants []string
		var loads [software][versions][2]int // a library and its version
		for s := range software {
			for v := range versions {
				loads[s][v] = [2]int{random.IntN(libraries), random.IntN(3)}
				builds = append(builds, fmt.Sprintf("p%d/%d lib%d/%d, lib%[3]d/%[4]d", s, v, loads[s][v][0], loads[s][v][1]))
			}
			wants = append(wants, fmt.Sprintf("p%d/0", s))
		}
		conflicts := func(chosen [software]int) (count int) {
			for a := range software {
				for b := range a {
					if x, y := loads[a][chosen[a]], loads[b][chosen[b]]; x[0] == y[0] && x[1] != y[1] {
						count++
					}
				}
			}
			return count
		}
		var chosen [software]int
		solver := solve.New(offering(strings.Join(builds, ",")), solve.Policy{})
		for s, pick := range solver.Solve(problem("", strings.Join(wants, " "))) {
			chosen[s], _ = strconv.Atoi(pick.Version)
		}
		for n := range int(math.Pow(versions, software)) {
			var other [software]int
			for s := range other {
				other[s], n = n%versions, n/versions
			}
			if conflicts(other) < conflicts(chosen) {
				t.Fatalf("seed %d: %v is better than %v", seed, other, chosen)
			}
		}
	}
}

func TestTiedWantsGetOneVersion(t *testing.T) {
	p := problem("", "lib/0 tools/0")
	p.Wants[0].Tie, p.Wants[1].Tie = 1, 1
	solver := solve.New(offering("lib/1, lib/2, lib/3, tools/1, tools/2, tools/4"), solve.Policy{})
	if picks := solver.Solve(p); picks[0].Version != "2" || picks[1].Version != "2" {
		t.Errorf("got %+v", picks)
	}
}

func TestLeader(t *testing.T) {
	solver := solve.New(offering("wave/1, wave/2, wave.MPI/1, wave.MPI/2, fan/1 wave/1, fan/2 wave/2, once/2 wave/2, once/5 wave/2"), solve.Policy{})
	for software, want := range map[string]string{"wave.MPI": "wave", "fan": "wave", "once": "", "wave": "", "unknown": ""} {
		if got := solver.Leader(software); got != want {
			t.Errorf("%s follows %q, not %q", software, got, want)
		}
	}
}

func TestSameProject(t *testing.T) {
	files := fstest.MapFS{}
	for build, host := range map[string]string{"foam-13": "foam.org", "foam-v2506": "www.foam.com", "tag-1": "tag.org", "tag-v2": "www.tag.org"} {
		name, version, _ := strings.Cut(build, "-")
		src := fmt.Sprintf("name = %q\nversion = %q\nhomepage = 'https://%s'\ntoolchain = SYSTEM\n", name, version, host)
		files[build+".eb"] = &fstest.MapFile{Data: []byte(src)}
	}
	solver := solve.New(tree.New(easyconfig.Options{}, tree.Root{FS: files}), solve.Policy{})
	for pair, want := range map[[3]string]bool{
		{"foam", "13", "v2506"}: false, {"foam", "13", "14"}: true, {"tag", "1", "v2"}: true,
		{"Python", "2.7.18", "3.13.1"}: false, {"Python", "3.9.6", "3.13.1"}: true,
	} {
		if got := solver.SameProject(pair[0], pair[1], pair[2]); got != want {
			t.Errorf("%v: %t", pair, got)
		}
	}
}
