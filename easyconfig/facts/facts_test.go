package facts_test

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/ebsmith/ebsmith/easyconfig/facts"
)

func Example() {
	set, err := facts.Builtin().Extend(facts.Site{Easyblocks: map[string]facts.SiteEasyblock{
		"SiteCMake": {Parent: "CMakeMake", Parameters: []string{"preset"}},
	}})
	if err != nil {
		fmt.Println(err)
		return
	}
	block, _ := set.Easyblock("SiteCMake")
	fmt.Println(block.Is("ConfigureMake"))
	fmt.Println(block.Parameter("install_libdir"))
	// Output:
	// true
	// 'lib' true
}

func TestBuiltin(t *testing.T) {
	set := facts.Builtin()
	value := func(python string, ok bool) string { return fmt.Sprint(python, " ", ok) }
	block := func(class string) *facts.Easyblock { e, _ := set.Easyblock(class); return e }
	intel, _ := set.Toolchain("iimpi")
	first, last := set.ParameterOrder()
	for i, tc := range [][2]string{
		{value(set.Constant("OS_PKG_PAM_DEV")), "('pam-devel', 'libpam0g-dev') true"},
		{value(set.Constant("CRAN_URL")), value(set.Constant("CRAN_SOURCE"))},
		{value(set.Constant("ARCH")), " false"},
		{value(set.Parameter("moduleclass")), "'base' true"},
		{value(set.RemovedParameter("makeopts")), "buildopts true"},
		{set.CanonicalParameter("deps") + " " + set.CanonicalParameter("x"), "dependencies x"},
		{set.CanonicalTemplate("py_ver"), "pyver"},
		{set.SoftwareTemplates()["CUDAcore"], "cuda"},
		{set.EasyblockFor("c++ é_x"), "EB_c_plus__plus__space_é_underscore_x"},
		{value(block("CMakeNinja").Parameter("configure_cmd")), "'cmake' true"},
		{value(block("EB_LLVM").Parameter("bootstrap")), "True true"},
		{value(block("Missing").Parameter("bootstrap")), " false"},
		{fmt.Sprint(block("CargoPythonBundle").Is("Cargo"), block("Cargo").Is("Bundle"), block("Missing").Is("")), "true false false"},
		{fmt.Sprint(block("MakeCp").Mandatory(), block("MakeCp").Generic, block("EB_R").Generic), "[files_to_copy] true false"},
		{fmt.Sprint(intel.Subtoolchains, intel.MPIModules, intel.HasOption("oneapi"), intel.HasOption("one")), "[intel-compilers iccifort] [impi] true false"},
		{value(intel.DeprecatedBelow()), "2019 false"},
		{fmt.Sprint(first[0], last[len(last)-1:]), "[easyblock] [moduleclass]"},
	} {
		if tc[0] != tc[1] {
			t.Errorf("case %d: got %q, want %q", i, tc[0], tc[1])
		}
	}
}

func TestExtend(t *testing.T) {
	set, err := facts.Builtin().Extend(facts.Site{
		Easyblocks: map[string]facts.SiteEasyblock{
			"EB_Alpha": {Parent: "Zeta", Mandatory: []string{"flavour"}},
			"Zeta":     {Parent: "MakeCp", Parameters: []string{"preset", "build_cmd"}},
			"Binary":   {Parameters: []string{"site_only"}},
		},
		Toolchains: map[string]facts.SiteToolchain{
			"cpe":  {Subtoolchains: []string{"gompi"}, Options: []string{"gpu"}},
			"bare": {},
			"foss": {Options: []string{"gpu"}},
		},
		Constants:     map[string]string{"MIRROR": `it's "here"`},
		Parameters:    []string{"owner"},
		ModuleClasses: []string{"climate"},
	})
	if err != nil {
		t.Fatal(err)
	}
	alpha, _ := set.Easyblock("EB_Alpha")
	binary, _ := set.Easyblock("Binary")
	cpe, _ := set.Toolchain("cpe")
	bare, _ := set.Toolchain("bare")
	foss, _ := set.Toolchain("foss")
	oldFoss, _ := facts.Builtin().Toolchain("foss")
	buildCmd, _ := alpha.Parameter("build_cmd")
	mirror, _ := set.Constant("MIRROR")
	for claim, holds := range map[string]bool{
		"ancestors are inherited":      alpha.Is("Zeta") && alpha.Is("ConfigureMake") && !alpha.Generic,
		"parameters are inherited":     slices.Contains(alpha.ParameterNames(), "preset") && buildCmd == "'make'",
		"mandatory ones accumulate":    slices.Equal(alpha.Mandatory(), []string{"files_to_copy", "flavour"}),
		"a built-in class grows":       slices.Contains(binary.ParameterNames(), "site_only") && slices.Contains(binary.ParameterNames(), "install_cmd"),
		"a toolchain has all options":  cpe.HasOption("gpu") && cpe.HasOption("pic") && slices.Equal(cpe.MPIModules, []string{"OpenMPI"}),
		"the default base is system":   slices.Equal(bare.Subtoolchains, []string{"system"}),
		"a built-in toolchain grows":   foss.HasOption("gpu") && slices.Equal(foss.Subtoolchains, oldFoss.Subtoolchains),
		"constants are Python":         mirror == `"it's \"here\""`,
		"names are added":              slices.Contains(set.ParameterNames(), "owner") && slices.Contains(set.ModuleClasses(), "climate"),
		"the built-in set is the same": !oldFoss.HasOption("gpu") && !slices.Contains(facts.Builtin().EasyblockNames(), "Zeta"),
	} {
		if !holds {
			t.Errorf("not true: %s", claim)
		}
	}
}

func TestExtendRefuses(t *testing.T) {
	type blocks = map[string]facts.SiteEasyblock
	type chains = map[string]facts.SiteToolchain
	for want, site := range map[string]facts.Site{
		`parent "Nope"`:       {Easyblocks: blocks{"A": {Parent: "Nope"}}},
		"build on itself":     {Easyblocks: blocks{"A": {Parent: "B"}, "B": {Parent: "A"}}},
		`parameter "a=b"`:     {Easyblocks: blocks{"A": {Parameters: []string{"a=b"}}}},
		`subtoolchain "nope"`: {Toolchains: chains{"a": {Subtoolchains: []string{"nope"}}}},
		"lies below":          {Toolchains: chains{"GCC": {Subtoolchains: []string{"foss"}}}},
		"one word":            {Toolchains: chains{"a b": {}}},
		`constant "1X"`:       {Constants: map[string]string{"1X": ""}},
	} {
		if _, err := facts.Builtin().Extend(site); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestTableIsWhatTheGeneratorWrites(t *testing.T) {
	said, err := exec.Command("eb", "--version").Output()
	if err != nil || !strings.Contains(string(said), "framework: "+facts.Builtin().Release()+",") {
		t.Skipf("there is no eb %s on PATH", facts.Builtin().Release())
	}
	dir := t.TempDir()
	cmd := exec.Command("eb", "--hooks=generate.py", "--tmpdir="+dir, "--tmp-logdir="+dir)
	cmd.Env = append(os.Environ(), "EBSMITH_FACTS_OUT="+dir+"/facts", "PYTHONDONTWRITEBYTECODE=1")
	if said, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, said)
	}
	if readFile(t, dir+"/facts") != readFile(t, "easybuild.tsv") {
		t.Error("easybuild.tsv is not what generate.py writes; see docs/settings.md")
	}
}

func readFile(t *testing.T, path string) string {
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func TestReadAsPeopleStoreIt(t *testing.T) {
	stored := readFile(t, "easybuild.tsv")
	for _, saved := range []string{stored, "\ufeff" + stored, strings.ReplaceAll(stored, "\n", "\r\n"), strings.TrimSpace(stored)} {
		if set, err := facts.Read(saved); err != nil || !slices.Equal(set.EasyblockNames(), facts.Builtin().EasyblockNames()) {
			t.Errorf("%.30q: %v", saved, err)
		}
	}
	for damaged, want := range map[string]string{
		"":                     "does not begin",
		stored[:len(stored)/2]: "its end is missing",
		strings.Replace(stored, "format 1", "format 2", 1):          "needs a newer ebsmith",
		strings.Replace(stored, "[constants]", "<<<<<<< HEAD\n", 1): "has been changed",
	} {
		if _, err := facts.Read(damaged); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}
