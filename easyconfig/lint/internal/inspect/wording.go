package inspect

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/lint"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// Suggestion ends a message with the candidates that word may be a misspelling of, or else with fallback.
func Suggestion(p *lint.Pass, word, fallback string, candidates func() []string) string {
	if !p.CanAffordMore() {
		return fallback
	}
	return cmp.Or(lint.DidYouMean(word, candidates()), fallback)
}

// ChoiceAdvice ends a message with the choice that word may be meant for, or with all of them.
func ChoiceAdvice(p *lint.Pass, word string, choices []string) string {
	return Suggestion(p, word, "; choose from "+strings.Join(choices, ", "), func() []string { return choices })
}

// Abridged shows a value in a message.
func Abridged(v easyconfig.Value) string {
	const width = 70
	code := text.Redact(v.String()) // a credential that is cut could no longer be told
	if short := fmt.Sprintf("%.*s", width, code); short != code {
		return short + "..."
	}
	return code
}

// Described shows a value together with its type.
func Described(v easyconfig.Value) string {
	if v.Kind() <= easyconfig.Bool {
		return v.String()
	}
	return "the " + KindName(v.Kind()) + " " + Abridged(v)
}

// KindName names a type as messages do.
func KindName(kind easyconfig.Kind) string {
	switch kind {
	case easyconfig.String:
		return "string"
	case easyconfig.Int, easyconfig.Float:
		return "number"
	}
	return kind.String()
}
