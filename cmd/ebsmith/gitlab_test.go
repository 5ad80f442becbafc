package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

// The guide's job runs as GitLab would run it: in a checkout that has one commit and no branch.
func TestTheJobForGitLab(t *testing.T) {
	var pipeline map[string]struct{ Script []string }
	for _, block := range codeBlocks(t, "../../docs/guides/automation.md") {
		if strings.Contains(block[1], "codequality") {
			if err := yaml.Unmarshal([]byte(block[1]), &pipeline); err != nil {
				t.Fatal(err)
			}
		}
	}
	upstream, dir := inDemoCheckout(t), t.TempDir()
	must := func(dir, script string) {
		t.Helper()
		if out, err := shell(t, dir, "set -e\nUPSTREAM=file://"+upstream+"\n"+script); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
	}
	must(upstream, "git tag easybuild-easyconfigs-v5.2.1")
	must(dir, `git init -q -b main site && cd site && mkdir ours && git config uploadpack.allowAnySHA1InWant true
printf 'robot = ["ours", "upstream/easybuild/easyconfigs"]\n[lint]\npreset = "site"\nonly-new = true\n' > .ebsmith.toml
cp `+upstream+`/easybuild/easyconfigs/h/halo/*.eb ours && echo "buldopts = ''" >> ours/halo-0.8-GCCcore-12.3.0.eb
git add . && git commit -q -m base && git rev-parse HEAD > ../base
for line in "confgopts = ''" "# A blank follows. "; do echo "$line" >> ours/halo-0.8-GCCcore-12.3.0.eb; git commit -q -am edit; done
git clone -q --depth 1 "file://$PWD" ../job && git -C ../job checkout -q --detach`)
	job := filepath.Join(dir, "job")
	script := "set -e\nUPSTREAM=file://" + upstream + "\nCI_COMMIT_SHA=$(git rev-parse HEAD)\nCI_MERGE_REQUEST_DIFF_BASE_SHA=$(cat ../base)\n"
	out, err := shell(t, job, script+strings.Join(pipeline["easyconfigs"].Script, "\n"))
	if err == nil || !strings.Contains(out, "1 error, 1 warning") {
		t.Fatalf("the job must fail for the one new error: %v\n%s", err, out)
	}
	if review, _ := os.ReadFile(filepath.Join(job, "review.md")); !strings.Contains(string(review), "confgopts") {
		t.Errorf("the review is %s", review)
	}
	type finding struct {
		Severity, Fingerprint string
		Location              struct{ Path string }
	}
	read := func() (found []finding) {
		report, _ := os.ReadFile(filepath.Join(job, "quality.json"))
		if err := json.Unmarshal(report, &found); err != nil || len(found) != 2 {
			t.Fatalf("%v: %s", err, report)
		}
		return found
	}
	before := read()
	if before[0].Severity != "major" || before[1].Severity != "minor" || before[0].Location.Path != "ours/halo-0.8-GCCcore-12.3.0.eb" {
		t.Errorf("got %+v", before)
	}
	must(job, `cd ours && { echo '# This moves every line.'; cat halo*.eb; } > ../moved && cat ../moved > halo-0.8-GCCcore-12.3.0.eb
! ebsmith lint --changed "$(cat ../../base)" --format gitlab > ../quality.json`)
	if after := read(); after[0] != before[0] || after[1] != before[1] {
		t.Errorf("in another line, and from another folder, %+v became %+v", before, after)
	}
}
