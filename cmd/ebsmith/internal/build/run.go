package build

import (
	"context"
	"os"
	"slices"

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
	// HeldBy is the file that has not passed.
	HeldBy *easyconfig.File
}

// maxCures bounds what --fix tries on one file.
const maxCures = 12

// Build tries a job. With fix, it applies one cure after another for as long as each helps.
func (t *Trial) Build(ctx context.Context, job Job, fix bool) (Result, error) {
	result := Result{Before: job.File, After: job.File, State: Failed, Rounds: 1}
	d := newDoctor(ctx, job.Space, t, fix)
	last, err := t.try(ctx, job.Space, job.File, false)
	for cures := 0; err == nil && last.failure != nil; cures++ {
		result.Failure = last.failure
		d.fix = fix && cures < maxCures
		c := d.prescribe(result.After, last)
		if c == nil {
			return result, ctx.Err()
		}
		// A recheck leaves out the test cases that follow the sanity check.
		recheck := c.isOfChecks && !c.file.Param("tests").Truth()
		if !recheck {
			result.Rounds++
		}
		var next attempt
		if next, err = t.try(ctx, job.Space, c.file, recheck); err == nil && !c.hasHelped(last.failure, next.failure) {
			result.Undone = c.reasons[0]
			for _, p := range c.problems {
				p.Fixable, p.Cure = false, "none is known; the usual one did not help"
			}
			return result, nil
		}
		result.After, result.Edits, last = c.file, append(result.Edits, c.reasons...), next
	}
	// Edits are safe from this, as the writer refuses a file that has changed.
	if result.After == job.File && job.isOutdated() {
		result.Failure = unproven("the file has changed during the trial, so it was its earlier text that passed")
		return result, err
	}
	result.State, result.Failure = Passed, nil
	return result, err
}

func (j Job) isOutdated() bool {
	path := j.Space.Full(j.File.Path())
	if !workspace.IsFile(path) { // a pipe cannot be read again
		return false
	}
	now, err := os.ReadFile(path)
	return err == nil && string(now) != j.File.Source()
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
		result.After, result.Edits, result.IsUntried = c.file, c.reasons, true
	}
	return result, ctx.Err()
}
