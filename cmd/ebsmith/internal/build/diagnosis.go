package build

import (
	"cmp"
	"context"
	"iter"
	"path/filepath"
	"slices"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
)

// follow is failure, but prefers the log that eb's output names, as EasyBuild 5 prints no command's output.
// That log may also have been copied into a folder.
func (r *reader) follow(ctx context.Context, dir string) *Failure {
	c := r.course
	if r.earlier != nil && !c.isOwn {
		c = *r.earlier
	}
	failure := c.failure()
	if c.log == "" || c.output.count > 0 && failure.Problems[0].Kind != Unknown && c.step != testStep && !failure.lacksFile() {
		return failure
	}
	for own := range r.namedLogs(ctx, c.log, dir) {
		if own.hasFailed {
			own.of, own.isOwn = c.of, c.isOwn
			return own.failure()
		}
	}
	if first := failure.Problems[0]; first.Kind == Unknown {
		first.Cure = "this text lacks the command's output; give --log the log that it names"
	}
	return failure
}

// namedLogs reads a log that eb's output names, at its place and in a folder.
func (r *reader) namedLogs(ctx context.Context, log, dir string) iter.Seq[*reader] {
	return func(yield func(*reader) bool) {
		for _, path := range []string{log, filepath.Join(dir, filepath.Base(log))} {
			if !workspace.IsFile(path) {
				continue
			}
			// Only a file that is a log of eb's counts, whatever an untrusted one may name.
			if own, err := readLog(ctx, path, r.file); err == nil && own.step != "" {
				if own.log = path; !yield(own) {
					return
				}
			}
		}
	}
}

func (c *course) failure() *Failure {
	f := &Failure{Step: c.step, Extension: c.extension, Log: c.log, Problems: c.message.known()}
	if !c.isOwn {
		f.Of = c.of
	}
	told := c.message
	if c.message.count == 0 || c.message.mentionsCommand && c.step != sanityStep && c.output.count > 0 {
		told, f.Problems = c.output, slices.Concat(f.Problems, c.output.known())
	}
	isSilent := !c.hasFailed && c.message.count == 0
	switch {
	case isSilent && c.isDone:
		f.Step, f.Problems = "", unproven(cmp.Or(c.gap, "the log shows no failure, but no whole build of this file either")).Problems
	case isSilent && f.Problems == nil && told.firstError == nil && told.tests == nil:
		f.Problems = unproven("the log ends before the build does, and no line looks like an error").Problems
		f.Problems[0].Lines = told.evidence(false)
	case c.step == testStep && (told.tests != nil || f.Problems == nil) || told.tests != nil && f.Problems == nil && c.step != configureStep && c.step != buildStep:
		tests := newProblem(FailedTests, "")
		if tests.Lines = told.tests; told.tests == nil {
			tests.Lines = told.evidence(told == c.message)
		}
		f.Problems = append(f.Problems, tests)
	case f.Problems == nil:
		unknown := newProblem(Unknown, "")
		if unknown.Lines = told.evidence(told == c.message); told.firstError == nil && told != c.message {
			unknown.Cause = "none that is known, and no line looks like an error; these are the last"
		}
		f.Problems = []*Problem{unknown}
	}
	if f.lacksFile() || c.step == installStep && f.Problems[0].Kind == Unknown { // as when cp misses a program
		f.Problems = slices.Concat(c.swallowed(), f.Problems)
	}
	if at := slices.IndexFunc(f.Problems, (*Problem).isOfMachine); at >= 0 {
		f.Problems = f.Problems[at : at+1]
	}
	return f
}

// swallowed returns the errors of the first step whose commands have printed one and ended with 0 all the same,
// as a Makefile does that compiles in a loop or a pipe.
func (c *course) swallowed() []*Problem {
	for _, step := range []Step{buildStep, installStep} {
		output := c.tolerated[step]
		if output == nil || output.firstError == nil {
			continue
		}
		known := output.known()
		if known == nil {
			known = []*Problem{output.firstError}
		}
		var problems []*Problem
		for _, p := range known {
			marked := *p
			marked.swallowedIn, marked.Cause = step, p.Cause+", but the "+string(step)+" step went on"
			problems = append(problems, &marked)
		}
		return problems
	}
	return nil
}

// evidence returns the first error, or else the beginning of a message or the end of an output.
func (p *passage) evidence(isMessage bool) []string {
	switch {
	case p.firstError != nil:
		return p.firstError.Lines
	case isMessage:
		return append([]string{}, p.head...)
	}
	return append([]string{}, p.tail...)
}
