package build

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/ebsmith/ebsmith/checksum/archive"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig"
)

// maxLine is how much of a line is read.
const maxLine = 4096

var (
	colour = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("\x1b\\[[0-9;]*[mK]") })
	// record begins an entry of eb's log.
	record = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^== \d{4}-\d\d-\d\d [\d:,]+ \S+ ([A-Z]+) `) })
	// origin is where in its own code eb has met an error.
	origin = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`EasyBuild (?:encountered|crashed with) an error(?: \(at [^)]*\))?: | ?\(at \S+:\d+ in \S+\)$`)
	})
	failedIn = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`command '.*' failed .*in (\w+) step`) })
	// numbered is what eb appends to the name of a build folder that exists.
	numbered = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\.\d+$`) })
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
			line = colour().ReplaceAllString(line, "")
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
	if err != nil {
		return nil, err
	}
	if r.hasPassed() && !r.omitsStep {
		// eb's warnings go to another stream, which a job's output may lack.
		for own := range r.namedLogs(ctx, r.log, filepath.Dir(path)) {
			r.gap = cmp.Or(r.gap, own.gap)
		}
		if r.gap == "" {
			return nil, ctx.Err()
		}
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
	in := bufio.NewReaderSize(plain, maxLine)
	if err == nil {
		err = expectText(in)
	}
	if err == nil {
		err = eachLine(in, func(line string) bool { r.add(line); return !r.isOver && ctx.Err() == nil })
	}
	if errors.Is(err, io.ErrUnexpectedEOF) { // a job was ended while it wrote
		err = nil
	}
	return r, cmp.Or(ctx.Err(), workspace.IOError("read", path, err))
}

// expectText refuses what cannot be a log, rather than quote it.
func expectText(in *bufio.Reader) error {
	const enough = 32
	start, err := in.Peek(enough)
	switch {
	case len(start) == 0 && errors.Is(err, io.EOF):
		return errors.New("it is empty")
	case bytes.ContainsFunc(start, func(r rune) bool { return r < '\a' }):
		return errors.New("it is no UTF-8 text, neither plain nor packed with gzip, bzip2 or xz")
	}
	return nil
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
	// tolerated holds what the commands that ended with 0 have printed in the build and the install step.
	tolerated map[Step]*passage
	// into takes the lines that follow, unless it is nil.
	into                                       *passage
	awaitsOutput                               bool
	hasFailed, isChecked, isDone, hasTestCases bool
	// gap says which check eb has left out or ignored, if any.
	gap string
	// isWhole tells that the log has the beginning of the build, where eb says what it builds.
	isWhole bool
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
	c.hasTestCases = c.hasTestCases || step == testCasesStep
}

// tolerate takes the output of a command that has ended with 0.
func (c *course) tolerate() {
	if c.tolerated == nil {
		c.tolerated = map[Step]*passage{buildStep: {}, installStep: {}}
	}
	c.into = c.tolerated[c.step]
}

func (r *reader) hasPassed() bool {
	return r.isOwn && r.isWhole && r.of != "" && r.isChecked && r.isDone && !r.hasFailed && r.gap == "" &&
		(r.hasTestCases || !r.file.Param("tests").Truth())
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
	case strings.HasPrefix(line, "WARNING: ") && gapIn(line[len("WARNING: "):]) != "":
		r.gap = gapIn(line[len("WARNING: "):])
	case line == "== No easyconfigs left to be built.":
		r.isDone, r.gap = true, "eb has built nothing, as the module was installed already"
	case line == "Callstack:", line == "ERROR: Shell command failed!":
		r.into = nil
	case strings.HasPrefix(line, "slurmstepd") || strings.Contains(line, "kill event"):
		r.output.add(line)
	case r.into != nil:
		if strings.HasSuffix(line, ")") {
			line = origin().ReplaceAllString(line, "")
		}
		r.into.add(line)
	}
}

// addEntry takes the first line of an entry of the log, or a message that eb prints. It refuses a line that is neither.
func (r *reader) addEntry(line string) bool {
	m := record().FindStringSubmatch(line)
	if m == nil {
		return r.addMessage(line[len("== "):])
	}
	level, text := m[1], line[len(m[0]):]
	r.into = nil
	switch {
	case level == "DEBUG" || level == "DEVEL" || r.hasFailed && !hasAny(text, "processing EasyBuild", "Results of", "Closing log"):
	case level == "ERROR":
		r.say(origin().ReplaceAllString(text, ""))
	case strings.Contains(text, "command FAILED (exit code"):
		r.awaitsOutput = true
	case r.awaitsOutput && strings.HasPrefix(text, "Output of "):
		r.awaitsOutput, r.output = false, &passage{}
		r.into = r.output
	case strings.HasPrefix(text, "Output of "), strings.HasSuffix(text, " exited with exit code 0 and output:"):
		r.tolerate()
	case strings.HasPrefix(text, "Starting ") && strings.HasSuffix(text, " step"):
		if step := Step(strings.Fields(text)[1]); step.rank() >= 0 {
			r.enter(step)
			r.into, r.isDone = nil, r.isDone || step == moduleStep
		}
	case gapIn(text) != "":
		r.gap = cmp.Or(r.gap, gapIn(text))
	case strings.HasPrefix(text, "Build dir set to ") && !strings.HasSuffix(r.of, ".eb"):
		r.buildIn(filepath.Base(text))
	case strings.HasPrefix(text, "Closing log for application name "):
		r.close(text[len("Closing log for application name "):])
	case hasAny(text, "processing EasyBuild", "installing extension ", "Results of", "COMPLETED: "):
		r.addMessage(text)
		r.into = nil
	}
	return true
}

// gapIn words what an entry or a warning of eb's says of a check that was left out or ignored, or is "".
func gapIn(text string) string {
	begins := func(s string) bool { return strings.HasPrefix(text, s) }
	isCall := begins("Build stats: ") || begins("Command line: ")
	switch {
	case begins("Skipping ") && hasAny(text, " as request", "only generating module", "module-only mode", "sanity-check-only", "skip-extensions", "(skip: True"),
		begins("Will not run the test step"):
		return "eb was told to leave out a step"
	case begins("Test failure ignored"):
		return "eb has ignored failed tests"
	case begins("Ignoring failing checksum"):
		return "eb has ignored a wrong checksum"
	case isCall && strings.Contains(text, "--ignore-checksums"): // its own log has no other word of that
		return "eb was told to ignore wrong checksums"
	case isCall && strings.Contains(text, "--strict='ignore'"):
		return "eb was told to ignore commands that fail"
	}
	return ""
}

// buildIn takes the build folder's name. eb's own log names no easyconfig, and this is alike under every naming scheme.
func (r *reader) buildIn(folder string) {
	toolchain := "system-system"
	if own := r.file.Toolchain(); !own.IsSystem() {
		toolchain = own.Name + "-" + own.Version
	}
	want := r.file.Param("versionprefix").Text() + toolchain + r.file.Suffix()
	if folder != want && !numbered().MatchString(strings.TrimPrefix(folder, want)) {
		r.variant, r.of, r.isOwn = folder, "something for "+folder, false
	}
	r.isWhole = true
}

// close takes the last entry of eb's own log, which names the software and its version.
func (r *reader) close(software string) {
	r.hasFailed = r.hasFailed || r.message.count > 0
	if strings.HasSuffix(r.of, ".eb") {
		return
	}
	if r.variant != "" {
		software += " for " + r.variant
	}
	r.of, r.isOwn = software, software == r.file.Name()+" version "+r.file.Version()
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
	r.course = course{of: name, isWhole: true, isOwn: name == filepath.Base(r.file.Path()) || name == r.file.FileName()}
	r.enter("")
}

// say begins an error message of eb's.
func (c *course) say(text string) {
	c.message = &passage{mentionsCommand: hasAny(text, "command", "test")}
	if m := failedIn().FindStringSubmatch(text); m != nil && Step(m[1]).rank() >= 0 {
		c.step = Step(m[1])
	} else if strings.Contains(text, "Sanity check failed") {
		c.step = sanityStep
	}
	c.into = c.message
	c.into.add(text)
}
