package build

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestOptionsOfATrial(t *testing.T) {
	for _, c := range []struct {
		line, option, partial string
		isRefused             bool
	}{
		{line: "locks-dir (F) = /apps/locks", option: "--locks-dir=/s/locks"},
		{line: "installpath-modules (C) = /apps/modules", option: "--installpath-modules=/s/modules"},
		{line: "repository (E) = GitRepository", option: "--repository=FileRepository"},
		{line: "job (F) = True", option: "--disable-job"},
		{line: "skip-test-step (E) = True", option: "--disable-skip-test-step"},
		{line: "skip-test-step (C) = True", partial: "--skip-test-step"},
		{line: "stop (F) = build", partial: "--stop"},
		{line: "cuda-cache-dir (F) = /apps/cuda", option: "--cuda-cache-dir=/s/cuda-cache"},
		{line: "use-ccache (E) = /apps/ccache", option: "--use-ccache=/s/use-ccache"},
		{line: "use-ccache (D) = False"},
		{line: "strict (F) = ignore", option: "--strict=warn"},
		{line: "job (C) = True", isRefused: true},
		{line: "inject-checksums (E) = sha256", isRefused: true},
		{line: "suffix-modules-path (F) = /apps/all", isRefused: true},
		{line: "job (D) = False"},
	} {
		options, partial, err := readConfiguration([]string{c.line}).confine("/s")
		if !slices.Equal(options, strings.Fields(c.option)) || partial != c.partial || (err != nil) != c.isRefused {
			t.Errorf("%s: got %q, %q, %v", c.line, options, partial, err)
		}
	}
}

func TestAHierarchyOfModulesIsCopied(t *testing.T) {
	own, scratch := t.TempDir(), t.TempDir()
	if err := os.MkdirAll(own+"/all/Core/GCC", 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(own+"/all/Core/GCC/15.lua", []byte(`prepend_path("MODULEPATH", "`+own+`/all/Compiler/GCC/15")`), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("MODULEPATH", own+"/all/Core:/vendor")
	c := readConfiguration([]string{"installpath-modules (E) = " + own, "suffix-modules-path (D) = all", "module-naming-scheme (E) = HierarchicalMNS"})
	paths, err := lendModules(t.Context(), c, scratch)
	copied, _ := os.ReadFile(scratch + "/modules/all/Core/GCC/15.lua")
	if err != nil || paths != scratch+"/modules/all:"+scratch+"/modules/all/Core:/vendor" || !strings.Contains(string(copied), scratch+"/modules/all/Compiler/GCC/15") {
		t.Errorf("got %s, %s, %v", paths, copied, err)
	}
}

func TestAnInterruptEndsProcessesThatHaveLeftTheGroup(t *testing.T) {
	if _, err := exec.LookPath("setsid"); err != nil {
		t.Skip("needs setsid, and with it /proc")
	}
	const script = `stubborn='trap "" TERM; echo $$; exec sleep 60'
		(setsid sh -c "$stubborn" &)
		env -i PATH="$PATH" setsid sh -c "$stubborn" &
		wait`
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	var pids []string
	passed, err := (&Trial{Dir: t.TempDir(), eb: "sh"}).execute(ctx, []string{"-c", script}, func(line string) {
		if _, err := strconv.Atoi(line); err == nil {
			pids = append(pids, line)
		}
		if len(pids) == 2 {
			interrupt()
		}
	})
	if passed || err == nil {
		t.Errorf("got %v, %v", passed, err)
	}
	for _, pid := range pids {
		if command, _ := os.ReadFile(filepath.Join("/proc", pid, "cmdline")); len(command) > 0 {
			t.Errorf("%q still runs", command)
		}
	}
}
