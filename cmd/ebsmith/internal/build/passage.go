package build

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/requirement"
)

const (
	maxProblems = 100 // of one passage
	maxTests    = 6   // failed ones that are quoted
	quoteLength = 4   // lines that show a problem
	weakReach   = 8   // lines between a weak cause and the error
)

var barePlace = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s*\S+:\d+:[\d-]+:$`) })

// A passage is a stretch of a log that may tell of the failure: a command's output, or a message of eb's.
// It keeps what it has found, and of the text only a few lines.
type passage struct {
	problems []*Problem
	// weak is the last weak cause, on the line weakAt, and suspect is one that an error has followed.
	weak, suspect *Problem
	weakAt, count int
	errorAt       int
	firstError    *Problem
	tests         []string
	head, tail    []string
	// place is the last line that holds only a file's name and position, as gfortran prints it above the source of an error.
	place string
	// quoting holds the problems that still take the lines that follow.
	quoting   []*Problem
	inWarning bool
	// mentionsCommand tells that a message of eb's puts the failure down to a command.
	mentionsCommand bool
}

func (p *passage) add(line string) {
	if strings.TrimSpace(line) == "" {
		return
	}
	p.count++
	if len(p.head) < quoteLength {
		p.head = append(p.head, line)
	}
	if p.tail = append(p.tail, line); len(p.tail) > quoteLength {
		p.tail = p.tail[1:]
	}
	if strings.HasSuffix(line, ":") && barePlace().MatchString(line) {
		p.place = line
	}
	// CMake words a package that it can do without just like one that it needs.
	if strings.Contains(line, "CMake Warning") {
		p.inWarning = true
	} else if p.inWarning && (strings.Contains(line, "CMake Error") || strings.HasPrefix(strings.TrimSpace(line), "-- ")) {
		p.inWarning = false
	}
	if !p.inWarning {
		p.match(line)
		p.noteError(line)
	}
	p.quoting = slices.DeleteFunc(p.quoting, func(q *Problem) bool {
		q.Lines = append(q.Lines, line)
		return len(q.Lines) >= quoteLength
	})
}

func (p *passage) match(line string) {
	for _, c := range causes() {
		if len(p.problems) >= maxProblems || !strings.Contains(line, c.clue) {
			continue
		}
		if groups := c.pattern.FindStringSubmatch(line); groups != nil {
			for _, found := range c.read(groups) {
				if !slices.ContainsFunc(p.problems, found.isLike) {
					p.note(found, c.isWeak, line)
				}
			}
			return
		}
	}
}

func (p *passage) note(found *Problem, isWeak bool, line string) {
	if isWeak {
		p.weak, p.weakAt = found, p.count
	} else {
		p.problems = append(p.problems, found)
	}
	if found.Kind == SanityPath || found.Kind == Downloaded { // the next lines are about other things
		found.Lines = []string{line}
		return
	}
	found.Lines, p.quoting = p.placeOf(line), append(p.quoting, found)
	if found.Kind == SanityCommand { // its output begins on the same line
		_, output, _ := strings.Cut(line, "(output: ")
		p.match(output)
		if p.weak != nil && found.status == notFound && !strings.HasPrefix(found.Subject+" ", p.weak.Subject+" ") {
			p.problems, p.weak = append(p.problems, p.weak), nil
		}
	}
	// Autoconf names the package after its error.
	if isWeak && found.need.Kind == requirement.PkgConfig && p.errorAt > 0 && p.count-p.errorAt <= 2 {
		p.takeWeak()
	}
}

// placeOf returns the line that tells where an error of gfortran's lies, if it is one.
func (p *passage) placeOf(line string) []string {
	if p.place != "" && strings.HasPrefix(strings.TrimPrefix(strings.TrimSpace(line), "Fatal "), "Error: ") {
		return []string{p.place}
	}
	return []string{}
}

func (p *passage) noteError(line string) {
	if len(p.tests) < maxTests && isFailedTest(line) {
		p.tests = append(p.tests, line)
	}
	if p.firstError != nil && p.weak == nil || !isError(line) {
		return
	}
	if p.firstError == nil {
		p.errorAt, p.firstError = p.count, newProblem(Unknown, "")
		if p.firstError.Lines = p.placeOf(line); len(p.firstError.Lines) == 0 {
			// The line before is often the command or the function, but in a traceback only marks.
			if at := len(p.tail) - 2; at >= 0 && strings.ContainsFunc(p.tail[at], unicode.IsLetter) {
				p.firstError.Lines = []string{p.tail[at]}
			}
		}
		p.quoting = append(p.quoting, p.firstError)
	}
	// A shell's 127 proves that the program was needed, however much other jobs have printed since.
	if p.weak != nil && (p.errorAt == p.count && p.isNearWeak(line) || p.weak.need.Kind == requirement.Program && strings.HasSuffix(line, "Error 127")) {
		p.takeWeak()
	}
}

// isNearWeak is strict with configure, which stops at once, and says no to dozens of things before.
func (p *passage) isNearWeak(line string) bool {
	// A bare word may be a function too, so the error must repeat it. If pkg-config was asked, its answer follows.
	if need := p.weak.need; need.Kind == requirement.Software && (!containsFold(line, need.Name) || strings.Contains(line, "Package requirements")) {
		return false
	}
	// Meson lists the programs that it can do without too.
	if p.weak.need.Kind == requirement.Program && strings.Contains(line, "meson.build:") && !containsFold(line, p.weak.need.Name) {
		return false
	}
	if strings.HasPrefix(line, "configure: error") && p.weak.need.Kind != requirement.PkgConfig {
		return p.count-p.weakAt <= 2
	}
	return p.count-p.weakAt <= weakReach
}

func (p *passage) takeWeak() {
	p.suspect, p.weak = cmp.Or(p.suspect, p.weak), nil
}

// known returns the causes that the table has. A weak one counts only for want of others.
func (p *passage) known() []*Problem {
	if p.weak != nil && p.weak.need.Kind != requirement.Software && p.firstError == nil && p.count-p.weakAt < quoteLength {
		p.takeWeak()
	}
	if p.problems != nil || p.suspect == nil {
		return p.problems
	}
	if p.firstError != nil {
		// CMake goes on without what it has not found, so its error must speak of the same thing.
		_, said, isCMake := strings.Cut(strings.Join(p.firstError.Lines, "\n"), "CMake Error")
		if isCMake && !containsFold(said, p.suspect.need.Name) {
			return nil
		}
	}
	return []*Problem{p.suspect}
}

func containsFold(s, part string) bool {
	return strings.Contains(strings.ToLower(s), strings.ToLower(part))
}
