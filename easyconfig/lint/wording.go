package lint

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// suggestion ends a message with the candidates that word may be a misspelling of, or else with fallback.
func (p *pass) suggestion(word, fallback string, candidates func() []string) string {
	if !p.canAffordMore() {
		return fallback
	}
	return cmp.Or(didYouMean(word, candidates()), fallback)
}

// didYouMean ends a message with the candidate nearest to word, if one is near.
func didYouMean(word string, candidates []string) string {
	if near := text.Nearest(word, candidates, 1); len(near) > 0 {
		return "; did you mean " + near[0] + "?"
	}
	return ""
}

func (p *pass) choiceAdvice(word string, choices []string) string {
	return p.suggestion(word, "; choose from "+strings.Join(choices, ", "), func() []string { return choices })
}

// abridged shows a value in a message.
func abridged(v easyconfig.Value) string {
	const width = 70
	code := text.Redact(v.String()) // a credential that is cut could no longer be told
	if short := fmt.Sprintf("%.*s", width, code); short != code {
		return short + "..."
	}
	return code
}

// described shows a value together with its type.
func described(v easyconfig.Value) string {
	if v.Kind() <= easyconfig.Bool {
		return v.String()
	}
	return "the " + kindName(v.Kind()) + " " + abridged(v)
}

func kindName(kind easyconfig.Kind) string {
	switch kind {
	case easyconfig.String:
		return "string"
	case easyconfig.Int, easyconfig.Float:
		return "number"
	}
	return kind.String()
}

// firstFew lists up to limit items, and counts the rest.
func firstFew(items []string, limit int) string {
	if len(items) <= limit {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:limit], ", "), len(items)-limit)
}

func plural(n int, one, several string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprint(n, " ", several)
}
