package variants

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
)

// Alternatives are the second versions of dependencies that the tests of a checkout allow, each for certain users.
type Alternatives struct{ exceptions []builtinException }

// AlternativesPath is where a checkout has them, from its tree of easyconfigs.
const AlternativesPath = "../../test/easyconfigs/easyconfigs.py"

const alternativesName = "alt_dep_versions"

// ReadAlternatives takes them from the text of upstream's tests, of which it evaluates one dict and runs nothing.
func ReadAlternatives(src string) (*Alternatives, error) {
	table, firstLine, err := alternativesTable(src)
	if err != nil {
		return nil, err
	}
	read := &Alternatives{}
	for dependency, list := range table.Param(alternativesName).Entries() {
		for _, pair := range list.Items() {
			e, err := alternativeOf(dependency.Text(), pair)
			if err != nil {
				return nil, fmt.Errorf("line %d: %w", firstLine+table.Lines().Position(pair.Site().Start).Line-1, err)
			}
			read.exceptions = append(read.exceptions, e)
		}
	}
	return read, nil
}

// alternativesTable evaluates the assignment by itself, up to the first closing brace that leaves it whole.
func alternativesTable(src string) (table *easyconfig.File, firstLine int, err error) {
	at := regexp.MustCompile(`(?m)^[ \t]*(` + alternativesName + `) *(?::[^=\n]*)?= *\{`).FindStringSubmatchIndex(src)
	if at == nil {
		return nil, 0, errors.New("it assigns no dict to " + alternativesName)
	}
	firstLine = 1 + strings.Count(src[:at[0]], "\n")
	const mostTries = 20
	err = errors.New("the dict is never closed")
	for _, closing := range regexp.MustCompile(`(?m)^[^#\n]*\}[ \t]*(#.*)?\r?$`).FindAllStringIndex(src[at[0]:], mostTries) {
		file, failure := easyconfig.Parse("", alternativesName+" = {"+src[at[1]:at[0]+closing[1]]+"\n", easyconfig.Options{})
		var fault *easyconfig.Error
		if !errors.As(failure, &fault) {
			return file, firstLine, failure
		}
		if err = errors.New(fault.Message); fault.Kind != easyconfig.Syntax {
			break
		}
	}
	return nil, 0, fmt.Errorf("%s in line %d: %w", alternativesName, firstLine, err)
}

func alternativeOf(dependency string, pair easyconfig.Value) (e builtinException, err error) {
	e.Dependency, e.EvenLast = dependency, true
	if pair.Len() != 2 || pair.Index(0).Kind() != easyconfig.String || !pair.Index(1).IsSequence() {
		return e, fmt.Errorf("an exception for %s is not a pattern with a list of patterns", dependency)
	}
	e.key, err = regexp.Compile("^version: " + pair.Index(0).Text())
	for user := range pair.Index(1).Strings() {
		pattern, failure := regexp.Compile(user.Text())
		e.users, err = append(e.users, pattern), cmp.Or(err, failure)
	}
	return e, err
}
