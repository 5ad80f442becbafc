package build

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/checksum/archive"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig"
)

// maxLine is how much of a line is read.
const maxLine = 4096

var (
	colour = regexp.MustCompile("\x1b\\[[0-9;]*[mK]")
	// record begins an entry of eb's log.
	record = regexp.MustCompile(`^== \d{4}-\d\d-\d\d [\d:,]+ \S+ ([A-Z]+) `)
	// origin is where in its own code eb has met an error.
	origin   = regexp.MustCompile(`EasyBuild (?:encountered|crashed with) an error(?: \(at [^)]*\))?: | ?\(at \S+:\d+ in \S+\)$`)
	failedIn = regexp.MustCompile(`command '.*' failed .*in (\w+) step`)
)

// eachLine calls visit with the beginning of each line, without colours, until it returns false.
func eachLine(r io.Reader, visit func(string) bool) error {
	in := bufio.NewReaderSize(r, maxLine)
	for {
		start, err := in.ReadSlice('\n')
		line := strings.TrimRight(string(start), "\r\n")
		for errors.Is(err, bufio.ErrBufferFull) {
			_, err = in.ReadSlice('\n')
		}
		if strings.Contains(line, "\x1b") {
			line = colour.ReplaceAllString(line, "")
		}
		if !visit(line) || errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
	}
}

// ReadLog tells why a build of a file failed, or returns nil if the log shows that it passed. The log may be eb's own,
// what eb printed, or the end of either, plain or compressed.
func ReadLog(ctx context.Context, path string, file *easyconfig.File) (*Failure, error) {
	r, err := readLog(ctx, path, file)
	if err != nil || r.hasPassed() && !r.omitsStep {
		return nil, err
	}
	failure := r.follow(ctx, filepath.Dir(path))
	failure.Log = cmp.Or(failure.Log, path)
	return failure, ctx.Err()
}

func readLog(ctx context.Context, path string, file *easyconfig.File) (*reader, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, workspace.IOError("read", path, err)
	}
	defer f.Close() //nolint:errcheck // only read
	r := newReader(file)
	plain, err := archive.Decompress(bufio.NewReader(f))
	if err == nil {
		err = eachLine(plain, func(line string) bool { r.add(line); return !r.isOver && ctx.Err() == nil })
	}
	if errors.Is(err, io.ErrUnexpectedEOF) { // a job was ended while it wrote
		err = nil
	}
	return r, cmp.Or(ctx.Err(), workspace.IOError("read", path, err))
}

// A reader follows a log line by line. Commands that succeed print errors too, so it looks only at the output of the
// last one that failed, at eb's last error, and at text that belongs to no entry.
type reader struct {
	file *easyconfig.File
	course
	// earlier is another file's build that failed, in a job that went on.
	earlier *course
	// isOver tells that the next build after the file's own has begun.
	isOver bool
}

// A course is what is known of one build.
type course struct {
	of                string // the easyconfig's name, or that of the software and its version
	isOwn             bool
	step              Step
	extension         string
	installation, log string
	// startDir is where the build step has run.
	startDir string

	output, message *passage
	// into takes the lines that follow, unless it is nil.
	into                                     *passage
	awaitsOutput                             bool
	hasFailed, isChecked, isDone, hasSkipped bool
	// omitsStep tells that eb has printed a step as skipped which the file does not skip, as it does in a recheck too.
	omitsStep bool
	// variant holds the build's toolchain and suffix, if they are not the file's.
	variant string
}

func newReader(file *easyconfig.File) *reader {
	r := &reader{file: file, course: course{isOwn: true}}
	r.enter("")
	return r
}

func (c *course) enter(step Step) {
	c.step, c.extension, c.output, c.message = step, "", &passage{}, &passage{}
	c.into = c.output
	c.isChecked = c.isChecked || step == sanityStep
}

func (r *reader) hasPassed() bool {
	return r.isOwn && r.isChecked && r.isDone && !r.hasFailed && !r.hasSkipped
}

func (r *reader) add(line string) {
	switch {
	case r.isOver:
	case strings.HasPrefix(line, "== ") && r.addEntry(line):
	case strings.HasPrefix(line, "  >> "):
		if prefix, ok := strings.CutPrefix(line, "  >> installation prefix: "); ok {
			r.installation = prefix
		}
		r.into = r.output
		if strings.HasSuffix(line, ":") { // the command follows
			r.into = nil
		}
	case r.step == buildStep && strings.HasPrefix(line, "\t[working dir: "):
		r.startDir = strings.TrimSuffix(line[len("\t[working dir: "):], "]")
	case strings.HasPrefix(line, "WARNING: Test failure ignored"):
		r.hasSkipped = true
	case line == "Callstack:", line == "ERROR: Shell command failed!":
		r.into = nil
	case strings.HasPrefix(line, "slurmstepd"):
		r.output.add(line)
	case r.into != nil:
		if strings.HasSuffix(line, ")") {
			line = origin.ReplaceAllString(line, "")
		}
		r.into.add(line)
	}
}

// addEntry takes the first line of an entry of the log, or a message that eb prints. It refuses a line that is neither.
func (r *reader) addEntry(line string) bool {
	m := record.FindStringSubmatch(line)
	if m == nil {
		return r.addMessage(line[len("== "):])
	}
	level, text := m[1], line[len(m[0]):]
	r.into = nil
	switch {
	case level == "DEBUG" || level == "DEVEL" || r.hasFailed && !hasAny(text, "processing EasyBuild", "Results of", "Closing log"):
	case level == "ERROR":
		r.say(origin.ReplaceAllString(text, ""))
	case strings.Contains(text, "command FAILED (exit code"):
		r.awaitsOutput = true
	case r.awaitsOutput && strings.HasPrefix(text, "Output of "):
		r.awaitsOutput, r.output = false, &passage{}
		r.into = r.output
	case strings.HasPrefix(text, "Starting ") && strings.HasSuffix(text, " step"):
		if step := Step(strings.Fields(text)[1]); step.rank() >= 0 {
			r.enter(step)
			r.into, r.isDone = nil, r.isDone || step == moduleStep
		}
	case strings.HasPrefix(text, "Skipping ") && hasAny(text, " as request", "only generating module", "sanity-check-only", "(skip: True"),
		strings.Contains(text, "Test failure ignored"):
		r.hasSkipped = true
	case strings.HasPrefix(text, "Build dir set to ") && !strings.HasSuffix(r.of, ".eb"):
		// eb's own log names no easyconfig, and this folder is named alike under every naming scheme.
		toolchain, folder := r.file.Toolchain(), filepath.Base(text)
		want := r.file.Param("versionprefix").Text() + toolchain.Name + "-" + toolchain.Version + r.file.Suffix()
		if toolchain.IsSystem() {
			want = r.file.Param("versionprefix").Text() + "system-system" + r.file.Suffix()
		}
		if folder != want && strings.TrimSuffix(folder, filepath.Ext(folder)) != want { // eb may number it
			r.variant, r.of, r.isOwn = folder, "something for "+folder, false
		}
	case strings.HasPrefix(text, "Closing log for application name "):
		if r.message.count > 0 {
			r.hasFailed = true
		}
		if software := text[len("Closing log for application name "):]; !strings.HasSuffix(r.of, ".eb") {
			if r.variant != "" {
				software += " for " + r.variant
			}
			r.of, r.isOwn = software, software == r.file.Name()+" version "+r.file.Version()
		}
	case hasAny(text, "processing EasyBuild", "installing extension ", "Results of", "COMPLETED: "):
		r.addMessage(text)
		r.into = nil
	}
	return true
}

func (r *reader) addMessage(text string) bool {
	if path, ok := strings.CutPrefix(text, "processing EasyBuild easyconfig "); ok {
		r.begin(filepath.Base(path))
	} else if logs, ok := strings.CutPrefix(text, "Results of the build can be found in the log file(s) "); ok {
		r.log, _, _ = strings.Cut(logs, ", ")
		r.into = nil
	} else if why, ok := strings.CutPrefix(text, "FAILED: Installation ended unsuccessfully"); ok {
		if r.into = nil; r.message.count == 0 {
			r.say(strings.TrimPrefix(why, ": "))
		}
		r.hasFailed = true
	} else if rest, ok := strings.CutPrefix(text, "installing extension "); ok {
		r.enter(extensionsStep)
		r.extension, _, _ = strings.Cut(rest, " ")
	} else if strings.HasPrefix(text, "COMPLETED: Installation ended") {
		r.isDone = true
	} else {
		for _, step := range steps {
			if strings.HasPrefix(text, step.says) && strings.HasSuffix(text, "...") && !r.hasFailed {
				r.enter(step.name)
				return true
			}
			if strings.HasPrefix(text, strings.TrimSuffix(step.says, "...")) && strings.HasSuffix(text, " [skipped]") {
				r.omitsStep = r.omitsStep || step.name.rank() >= configureStep.rank() && !skips(r.file, step.name)
			}
		}
		return hasAny(text, "... (took ", "[skipped]", "Temporary log file", "building and installing", "resolving dependencies")
	}
	return true
}

func (r *reader) begin(name string) {
	if name == r.of { // eb prints it and logs it
		return
	}
	if r.isOver = r.of != "" && r.isOwn; r.isOver {
		return
	}
	if r.hasFailed && r.earlier == nil {
		failed := r.course
		r.earlier = &failed
	}
	r.course = course{of: name, isOwn: name == filepath.Base(r.file.Path()) || name == r.file.FileName()}
	r.enter("")
}

// say begins an error message of eb's.
func (c *course) say(text string) {
	c.message = &passage{mentionsCommand: hasAny(text, "command", "test")}
	if m := failedIn.FindStringSubmatch(text); m != nil && Step(m[1]).rank() >= 0 {
		c.step = Step(m[1])
	} else if strings.Contains(text, "Sanity check failed") {
		c.step = sanityStep
	}
	c.into = c.message
	c.into.add(text)
}

// follow is failure, but prefers the log that eb's output names, as EasyBuild 5 prints no command's output.
// That log may also have been copied into a folder.
func (r *reader) follow(ctx context.Context, dir string) *Failure {
	c := r.course
	if r.earlier != nil && !c.isOwn {
		c = *r.earlier
	}
	failure := c.failure()
	if c.log == "" || c.output.count > 0 && failure.Problems[0].Kind != Unknown && c.step != testStep {
		return failure
	}
	for _, path := range []string{c.log, filepath.Join(dir, filepath.Base(c.log))} {
		if !workspace.IsFile(path) {
			continue
		}
		// Only a file that is a log of eb's is quoted, whatever an untrusted one may name.
		if own, err := readLog(ctx, path, r.file); err == nil && own.hasFailed && own.step != "" {
			own.of, own.isOwn, own.log = c.of, c.isOwn, path
			return own.failure()
		}
	}
	if first := failure.Problems[0]; first.Kind == Unknown {
		first.Cure = "this text lacks the command's output; give --log the log that it names"
	}
	return failure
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
	switch {
	case c.isDone && !c.hasFailed && c.message.count == 0:
		f.Step, f.Problems = "", unproven("the log shows no failure, but no whole build of this file either").Problems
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
	if at := slices.IndexFunc(f.Problems, (*Problem).isOfMachine); at >= 0 {
		f.Problems = f.Problems[at : at+1]
	}
	return f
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
