package lint

// Severity says how much a finding matters.
type Severity string

// The severities, gravest first.
const (
	Error   Severity = "error"   // upstream's CI rejects it, or the build breaks
	Warning Severity = "warning" // a reviewer would ask for a change
	Hint    Severity = "hint"    // common in merged files, so off unless asked for
)

// Harm says what the fault behind a warning does to a build.
type Harm uint8

// The harms. A warning without one is advice.
const (
	MayStop Harm = iota + 1
	// Stops makes it an error in a new file. An older one has been built, so there the rule may have missed a reason.
	Stops
)

// Scope says which files a rule applies to.
type Scope string

// The scopes.
const (
	ScopeTree Scope = "tree" // every file
	ScopePR   Scope = "PR"   // only files that a change adds or alters
)

// A Rule is one kind of fault. Its declaration feeds the checks, the rule pages and SARIF alike.
// The prose fields are whole sentences, with code in backticks.
type Rule struct {
	ID       string
	Severity Severity
	Harm     Harm
	Scope    Scope
	Site     bool   // the site preset keeps it: it is about style or a broken build, not upstream's policy
	Finds    string // what it finds; the first sentence serves as a summary
	Why      string // why that matters
	Fix      string // what the fix does and why that is safe; empty if there is none
	// OnRequest marks a fix that takes a decision, so that it is applied only when asked for.
	OnRequest bool
	Bad, Good Example

	// StricterInPR marks a rule with conditions that only proposed files must meet.
	StricterInPR bool
	// Style marks one of pycodestyle and flake8, which a Selection names as "style".
	Style bool

	Needs Need
	// BySummaries marks a check of the graph that takes the file from [Pass.Evaluated], and only if it must, as for a finding.
	// It runs after the other checks of all files, which leave the summaries that it needs.
	BySummaries bool
	// Check reports the rule's findings in one file. It is nil if they come from elsewhere.
	Check func(*Pass)

	checkedWith string // the first rule of those that share Check; see Together
}

// An Example shows a rule at work. The tests lint it: Bad must give a finding of the rule, and none
// once fixed if the rule has a fix; Good must give none.
type Example struct {
	// Text is the part of an easyconfig that matters. The tests add each of these that it does not
	// assign in column 0: easyblock 'ConfigureMake', name 'Demo', version '1.0', homepage, description,
	// toolchain SYSTEM (all above it) and moduleclass 'tools' (below it).
	Text string
	// Path is where the file lies below easybuild/easyconfigs, if not in its proper place.
	Path string
	// Mode is the file's permissions, if not 0o644.
	Mode uint32
	// Files holds the other files of the tree by their path below easybuild/easyconfigs, such as
	// "d/Demo/fix.patch". Easyconfigs among them are completed like Text.
	Files map[string]string

	// Release holds the files in the archive of Demo 1.0, for a rule that needs the sources. Those of Bad serve Good too.
	Release map[string]string

	// Whole tells that Text is the entire file, and nothing is added.
	Whole bool
}

// A Need is what must be at hand for a check to run.
type Need uint8

// Each need but the last includes those before it.
const (
	NeedsLayout     Need = iota // nothing; it looks at no value and no error, and keeps nothing of the file, which need not be evaluated
	NeedsText                   // nothing: it runs on any file, even one that does not parse
	NeedsSyntax                 // the file parses
	NeedsEvaluation             // the file evaluates
	NeedsValues                 // its name, version and toolchain are usable too
	NeedsTree                   // a tree of easyconfigs is known
	NeedsSources                // the caller can get at the sources; a tree may be lacking
	NeedsPatch                  // the check runs on patches, not on easyconfigs
)

// Together declares rules that one check serves. It runs once if any of them is on, and reports with [Pass.ReportAs].
func Together(needs Need, check func(*Pass), rules ...Rule) []Rule {
	for i := range rules {
		rules[i].Needs, rules[i].Check, rules[i].checkedWith = needs, check, rules[0].ID
	}
	return rules
}
