package facts

import (
	_ "embed" // for the table
	"iter"
	"strings"
	"sync"
)

// table is written by generate.py: sections headed "[title]", a row a line, tabs between cells.
//
//go:embed easybuild.tsv
var table string

var builtin = sync.OnceValue(func() *Set { return readTable(table) })

func readTable(table string) *Set {
	sections := map[string]string{}
	for section := range strings.SplitSeq(table, "\n\n[") {
		title, body, _ := strings.Cut(section+"\n", "]\n")
		body = strings.TrimSuffix(body, "\n")
		sections[title] = body
	}
	s := &Set{
		lists:                 pairs(sections["lists"]),
		constants:             pairs(sections["constants"]),
		alternativeConstants:  pairs(sections["alternative-constants"]),
		parameters:            pairs(sections["parameters"]),
		alternativeParameters: pairs(sections["alternative-parameters"]),
		deprecatedParameters:  pairs(sections["deprecated-parameters"]),
		removedParameters:     pairs(sections["removed-parameters"]),
		alternativeTemplates:  pairs(sections["alternative-templates"]),
		softwareTemplates:     pairs(sections["software-templates"]),
		classNameCharacters:   pairs(sections["class-name-characters"]),
		toolchains:            readToolchains(sections["toolchains"], pairs(sections["toolchain-options"])),
		easyblocks:            readEasyblocks(sections["easyblocks"]),
	}
	s.moduleClasses = s.list("module-classes")
	s.templateNames = s.list("templates")
	for group := range rows(sections["first-parameters"]) {
		s.firstParameters = append(s.firstParameters, words(string(group)))
	}
	return s
}

// row is what remains of a line of the table. Empty cells at its end are left out.
type row string

// next takes off the first cell.
func (r *row) next() string {
	cell, rest, _ := strings.Cut(string(*r), "\t")
	*r = row(rest)
	return cell
}

func rows(section string) iter.Seq[row] {
	return func(yield func(row) bool) {
		for line := range strings.Lines(section) {
			if !yield(row(strings.TrimSuffix(line, "\n"))) {
				return
			}
		}
	}
}

func rowCount(section string) int { return strings.Count(section, "\n") + 1 }

func pairs(section string) map[string]string {
	m := make(map[string]string, rowCount(section))
	for r := range rows(section) {
		key := r.next()
		m[key] = string(r)
	}
	return m
}

func words(cell string) []string {
	if cell == "" {
		return nil
	}
	return strings.Split(cell, " ")
}

func hasWord(cell, word string) bool {
	for w := range strings.FieldsSeq(cell) {
		if w == word {
			return true
		}
	}
	return false
}
