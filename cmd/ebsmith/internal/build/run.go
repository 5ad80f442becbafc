package build

import (
	"cmp"
	"context"
	"crypto/sha256"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/graph"
)

// A Job is a file to try, with its surroundings.
type Job struct {
	Space *workspace.Workspace
	File  *easyconfig.File
	// After holds the files of the same call that it needs, directly or not.
	After []*easyconfig.File
}

// InOrder sorts jobs so that each comes after all that it needs, and fills in After.
func InOrder(jobs []Job) (sorted []Job) {
	if len(jobs) < 2 {
		return jobs
	}
	var files []*easyconfig.File
	for _, job := range jobs {
		files = append(files, job.File)
	}
	g := graph.New(jobs[0].Space.Tree.With(files...))
	var nodes []*graph.Node
	for _, file := range files {
		nodes = append(nodes, g.NodeOf(file))
	}
	for _, node := range graph.Closure(graph.All, nodes...) {
		at := slices.Index(nodes, node)
		if at < 0 {
			continue
		}
		job := jobs[at]
		for _, needed := range graph.Closure(graph.All, node) {
			if i := slices.Index(nodes, needed); i >= 0 && i != at {
				job.After = append(job.After, files[i])
			}
		}
		sorted = append(sorted, job)
	}
	return sorted
}

// A State is how a job has ended. Its value appears in JSON.
type State string

// The states.
const (
	Passed State = "passed"
	Failed State = "failed"
	Held   State = "held" // it needs a file that has not passed
)

// A Result is what came of a job.
type Result struct {
	// Before is the file as it was, and After as the cures that are kept have left it. Nothing has been written.
	Before, After *easyconfig.File
	State         State
	// Rounds counts the builds, without rechecks of the sanity step.
	Rounds int
	// Edits holds the reason for each edit, and Undone that for a cure which did not help.
	Edits  []string
	Undone string
	// Failure is that of After, unless IsUntried tells that After has not been built.
	Failure   *Failure
	IsUntried bool
	// IsUnwritten tells that After could not be put into the file.
	IsUnwritten bool
	// HeldBy is the file that has not passed.
	HeldBy *easyconfig.File
}

// maxCures bounds what --fix tries on one file.
const maxCures = 12

// Build tries a job. With fix, it applies one cure after another for as long as each helps.
// With an error, the result still has the cures that had helped until then.
func (t *Trial) Build(ctx context.Context, job Job, fix bool) (Result, error) {
	inputs := job.inputs()
	result, err := t.mend(ctx, job, fix)
	result.After = fold(job.File, result.After)
	if err != nil || result.Failure != nil {
		return result, err
	}
	if changed := job.changed(inputs); changed != "" {
		result.Failure = unproven(changed + " has changed during the trial, so it was its earlier text that passed")
	} else {
		result.State = Passed
	}
	return result, nil
}

func (t *Trial) mend(ctx context.Context, job Job, fix bool) (Result, error) {
	result := Result{Before: job.File, After: job.File, State: Failed, Rounds: 1}
	d := newDoctor(ctx, job.Space, t, fix)
	last, err := t.try(ctx, job.Space, job.File, false)
	for cures := 0; err == nil && last.failure != nil; cures++ {
		d.fix = fix && cures < maxCures
		c := d.prescribe(result.After, last)
		if c == nil {
			break
		}
		recheck := c.isOfChecks && isProvenByRecheck(c.file, last.failure)
		if !recheck {
			result.Rounds++
		}
		var next attempt
		if next, err = t.try(ctx, job.Space, c.file, recheck); err != nil {
			break
		}
		if recheck && next.failure != nil && next.failure.lacksFile() { // it has not seen the build's output
			next.failure.Problems = slices.Concat(last.failure.swallowed(), next.failure.Problems)
		}
		if !c.hasHelped(last.failure, next.failure) {
			result.Undone = strings.Join(c.reasons, "; ")
			for _, p := range c.problems {
				p.Fixable, p.Cure = false, "none is known; the usual one did not help"
			}
			break
		}
		result.After, result.Edits, last = c.file, append(result.Edits, c.reasons...), next
	}
	result.Failure = last.failure
	return result, cmp.Or(err, ctx.Err())
}

// isProvenByRecheck reports whether the sanity step alone shows all that a new build would. It leaves out the test cases
// that follow it, and what an easyblock remembers of the build, such as pip's downloads.
func isProvenByRecheck(file *easyconfig.File, last *Failure) bool {
	return !file.Param("tests").Truth() && !hasOwnEasyblock(file) && len(last.ofKind(Downloaded)) == 0
}

// LeaveUnwritten records that the edits have not reached the file, which therefore has not passed.
func (r *Result) LeaveUnwritten() {
	r.State, r.IsUnwritten = Failed, true
	if r.Failure == nil {
		r.Failure = unproven("it passes only with the edits, which could not be written")
	}
}

// inputs returns the sums of the patches and sources that are on disk, by their paths.
func (j Job) inputs() map[string]string {
	folder := filepath.Dir(j.Space.Full(j.File.Path()))
	list := filepath.Join(folder, "checksums.json")
	sums := map[string]string{list: sumOf(list)}
	for _, source := range j.File.Sources() {
		if path := j.Space.Finder().Stored(j.File, source, []string{folder}); path != "" {
			sums[path] = sumOf(path)
		}
	}
	return sums
}

// sumOf is "" for what is no file or cannot be read.
func sumOf(path string) string {
	if !workspace.IsFile(path) {
		return ""
	}
	f, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer f.Close() //nolint:errcheck // only read
	sum := sha256.New()
	_, _ = io.Copy(sum, f) // a part has another sum
	return string(sum.Sum(nil))
}

// changed names the file, or one of its inputs, if that is no longer what it was.
func (j Job) changed(inputs map[string]string) string {
	if path := j.Space.Full(j.File.Path()); workspace.IsFile(path) { // a pipe cannot be read again
		if now, err := os.ReadFile(path); err == nil && string(now) != j.File.Source() {
			return "the file"
		}
	}
	for _, path := range slices.Sorted(maps.Keys(inputs)) {
		if sumOf(path) != inputs[path] {
			return filepath.Base(path)
		}
	}
	return ""
}

// Diagnose reads a log that was made elsewhere. With fix, it applies the first cure, which it cannot try.
func Diagnose(ctx context.Context, job Job, log string, fix bool) (Result, error) {
	result := Result{Before: job.File, After: job.File, State: Passed}
	failure, err := ReadLog(ctx, log, job.File)
	if failure == nil || err != nil {
		return result, err
	}
	result.State, result.Failure = Failed, failure
	if c := newDoctor(ctx, job.Space, nil, fix).prescribe(job.File, attempt{failure: failure}); c != nil {
		result.After, result.Edits, result.IsUntried = fold(job.File, c.file), c.reasons, true
	}
	return result, ctx.Err()
}
