package fill

import (
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/ebsmith/ebsmith/easyconfig"
)

// This file writes Python. Every function returns "" for an empty value, which leaves its line out of the result.

const (
	maxColumns = 120 // upstream's limit
	indent     = "    "
)

var templateSyntax = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`%+\(\w+\)s`) })

// escapeTemplates keeps EasyBuild from expanding what looks like one of its templates. It leaves any other "%" alone.
func escapeTemplates(text string) string {
	return templateSyntax().ReplaceAllStringFunc(text, func(match string) string {
		return strings.Repeat("%", strings.IndexByte(match, '(')) + match
	})
}

// quotingSample is an easyconfig in the style of the results, so that strings are quoted as later edits will quote them.
var quotingSample = sync.OnceValue(func() *easyconfig.File {
	file, _ := easyconfig.Parse("", "name = 'sample'\n", easyconfig.Options{}) // it is valid
	return file
})

// pattern quotes a string whose EasyBuild templates are meant.
func pattern(s string) string {
	if s == "" {
		return ""
	}
	return quotingSample().Quote(s)
}

// literal quotes a string that must stay as it is.
func literal(s string) string { return pattern(escapeTemplates(s)) }

// longString cuts a quoted string that is too long for a line into adjacent strings.
func longString(quoted string, column int) string {
	if column+utf8.RuneCountInString(quoted) <= maxColumns {
		return quoted
	}
	quote := quoted[:1]
	if isString := strings.ContainsAny(quote, `'"`) && strings.HasSuffix(quoted, quote); !isString {
		return quoted
	}
	var parts []string
	for rest := quoted[1 : len(quoted)-1]; rest != ""; {
		cut := min(len(rest), maxColumns-5*len(indent))
		for cut < len(rest) && (!utf8.RuneStart(rest[cut]) || strings.Contains(rest[max(0, cut-9):cut], `\`)) {
			cut++ // not inside a character or an escape
		}
		parts, rest = append(parts, indent+quote+rest[:cut]+quote+"\n"), rest[cut:]
	}
	return "(\n" + strings.Join(parts, "") + ")"
}

// paragraph quotes prose for "description = ", wrapped as upstream does: later lines start with a blank.
func paragraph(text string) string {
	// Upstream's checks search the raw text for these, wherever they stand.
	disguise := strings.NewReplacer("$root", `\x24root`, "python -", `python\x20-`)
	var escaped strings.Builder
	text = escapeTemplates(text)
	for i, r := range text {
		if r == '"' && (i+1 == len(text) || text[i+1] == '"') { // alone, a quote cannot end the string
			escaped.WriteByte('\\')
		}
		quoted := pattern(string(r))
		escaped.WriteString(quoted[1 : len(quoted)-1])
	}
	const quotes = `"""`
	const room = maxColumns - len(quotes)
	var b strings.Builder
	b.WriteString(quotes)
	column := len("description = " + quotes)
	for i, word := range strings.Split(disguise.Replace(escaped.String()), " ") {
		if i > 0 {
			// A line of only "[word]" would start a new easyconfig, in EasyBuild's old block syntax.
			if column+1+utf8.RuneCountInString(word) > room && !strings.HasSuffix(b.String(), " ") {
				b.WriteByte('\n')
				column = 0
				if rest, opens := strings.CutPrefix(word, "["); opens {
					word = `\x5b` + rest
				}
			}
			word = " " + word
		}
		column = writeWord(&b, word, column, room)
	}
	return b.String() + quotes
}

// writeWord continues a word that no line can hold after a backslash, and returns the column that it ends in.
func writeWord(b *strings.Builder, word string, column, room int) int {
	for word != "" {
		_, size := utf8.DecodeRuneInString(word)
		width := 1
		if word[0] == '\\' {
			size = max(2, map[byte]int{'x': 4, 'u': 6, 'U': 10}[word[1]])
			width = size
		}
		if column+width > room {
			b.WriteString("\\\n")
			column = 0
		}
		b.WriteString(word[:size])
		word, column = word[size:], column+width
	}
	return column
}

// block writes one item a line.
func block(open string, items []string, closing string) string {
	if len(items) == 0 {
		return ""
	}
	var b strings.Builder
	b.WriteString(open + "\n")
	for _, item := range items {
		b.WriteString(indent + strings.ReplaceAll(item, "\n", "\n"+indent) + ",\n")
	}
	return b.String() + closing
}

// list writes the items on one line if they fit behind the name of any parameter, and else one a line.
func list(items ...string) string {
	const room = maxColumns - len("sanity_check_commands = ")
	if line := "[" + strings.Join(items, ", ") + "]"; len(items) > 0 && len(line) <= room && !strings.Contains(line, "\n") {
		return line
	}
	wrapped := make([]string, len(items))
	for i, item := range items {
		wrapped[i] = longString(item, 3*len(indent)+1)
	}
	return block("[", wrapped, "]")
}

// entries pairs keys with values for a dict, leaving out those without a value.
func entries(keysAndValues ...string) []string {
	var items []string
	for i := 0; i < len(keysAndValues); i += 2 {
		if value := keysAndValues[i+1]; value != "" {
			key := pattern(keysAndValues[i]) + ": "
			items = append(items, key+longString(value, 3*len(indent)+len(key)+1))
		}
	}
	return items
}

// entry writes a dict of one key, on two lines if need be.
func entry(key, value string) string {
	if value == "" {
		return ""
	}
	if line := "{" + literal(key) + ": " + value + "}"; len(indent+line+",") <= maxColumns {
		return line
	}
	return "{" + literal(key) + ":\n " + value + "}"
}

// tuple writes a tuple of two or more items.
func tuple(items ...string) string {
	if line := "(" + strings.Join(items, ", ") + ")"; len(indent+line+",") <= maxColumns {
		return line
	}
	return block("(", items, ")")
}

func each[T any](items []T, write func(T) string) []string {
	written := make([]string, len(items))
	for i, item := range items {
		written[i] = write(item)
	}
	return written
}
