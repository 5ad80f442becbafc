package merge

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig/internal/syntax"
	"github.com/ebsmith/ebsmith/easyconfig/textdiff"
)

// A phrase is a string literal, or several side by side, as words.
type phrase struct {
	prefix, quote string
	// gaps has what stands before each word, and after the last.
	words, gaps []string
}

var (
	wordPattern = regexp.MustCompile(`\S+`)
	flagPattern = regexp.MustCompile(`^(--?[A-Za-z]|[A-Za-z_]\w*=)`)
	searched    = regexp.MustCompile(`^-[lLI]`)
	quotedValue = regexp.MustCompile(`^([\w:-]+=)\\?(["'])`)
	negation    = regexp.MustCompile(`^--(enable|disable|with|without|no)-`)
)

func (n node) phrase() (phrase, bool) {
	if !n.exists() {
		return phrase{gaps: []string{""}}, true
	}
	if n.Kind != syntax.String && n.Kind != syntax.FString {
		return phrase{}, false
	}
	var p phrase
	// In mask, what joins two literals is blank.
	var mask string
	start := -1
	for _, token := range n.module.Tokens[n.module.TokenAt(n.Span.Start):n.module.TokenAt(n.Span.End)] {
		if token.Kind != syntax.TokString {
			continue
		}
		literal := syntax.LiteralOf(n.src, token)
		if start < 0 {
			start, p.prefix, p.quote = literal.Body.Start, literal.Prefix, literal.Quote
		} else if literal.Prefix != p.prefix || literal.Quote != p.quote {
			return phrase{}, false
		}
		mask += strings.Repeat(" ", literal.Body.Start-start-len(mask)) + literal.Body.Of(n.src)
	}
	body, done := n.src[start:start+len(mask)], 0
	for _, span := range wordPattern.FindAllStringIndex(mask, -1) {
		p.gaps, p.words, done = append(p.gaps, body[done:span[0]]), append(p.words, body[span[0]:span[1]]), span[1]
	}
	p.gaps = append(p.gaps, body[done:])
	return p, true
}

// isFlag reports whether a word is an option that stands by itself.
func isFlag(word string) bool {
	return flagPattern.MatchString(word) && strings.Count(word, `"`)%2 == 0 && strings.Count(word, "'")%2 == 0
}

func endsCommand(word string) bool {
	return strings.HasSuffix(word, "&&") || strings.HasSuffix(word, ";") || word == "||" || word == "|"
}

// scopesOf tells for each word the setting within whose quotes it goes on, as CFLAGS= for the second of CFLAGS="-O2 -g", or else "".
func scopesOf(words []string) []string {
	scopes := make([]string, len(words)+1)
	var quote string
	for i, word := range words {
		if scopes[i] != "" {
			if strings.Count(word, quote)%2 == 0 {
				scopes[i+1] = scopes[i]
			}
		} else if found := quotedValue.FindStringSubmatch(word); found != nil && strings.Count(word, found[2])%2 == 1 {
			scopes[i+1], quote = found[1], found[2]
		}
	}
	return scopes
}

// isQuoted reports whether the hunk lies within quotes, or the target has one of its words within some. There a flag is no option of the whole.
func (h hunk) isQuoted(was, has phrase) bool {
	words, scopes := slices.Concat(was.words[h.start:h.end], h.words), scopesOf(has.words)
	for i, own := range has.words {
		if scopes[i] != "" && slices.Contains(words, own) {
			return true
		}
	}
	return scopesOf(was.words)[h.start] != ""
}

// setting returns what a flag sets, so that two values for it can be told from two flags.
func setting(flag string) string {
	name, _, _ := strings.Cut(flag, "=")
	name, _, _ = strings.Cut(name, ":") // CMake's type
	if len(name) == 3 && strings.HasPrefix(name, "-O") {
		return "-O"
	}
	return negation.ReplaceAllString(name, "--")
}

// A hunk replaces the words from start to end.
type hunk struct {
	start, end int
	// words are those that come in their place, and gaps what stands between them.
	words, gaps []string
}

func hunksOf(o, n phrase) []hunk {
	var hunks []hunk
	i, j := 0, 0
	for end, kept := range append(textdiff.Match(o.words, n.words), len(n.words)) {
		if kept < 0 {
			continue
		}
		if i < end || j < kept {
			hunks = append(hunks, hunk{i, end, n.words[j:kept], n.gaps[j:kept]})
		}
		i, j = end+1, kept+1
	}
	return hunks
}

// mergeWords merges strings word by word. Only options may be new on both sides, or lose just the words that the change knows.
func (m *merger) mergeWords(at place, o, n, t node) (string, bool) {
	was, oldOK := o.phrase()
	now, newOK := n.phrase()
	has, targetOK := t.phrase()
	if !oldOK || !newOK || !targetOK || max(len(was.words), len(now.words), len(has.words)) < 2 && !at.holdsOptions() {
		return "", false
	}
	if !at.holdsOptions() && (!o.exists() || !n.exists()) || max(len(was.words), len(now.words), len(has.words)) > maxItems {
		return "", false
	}
	// The order of flags is free, unless they belong to different commands or the change is about it.
	free := !slices.ContainsFunc(slices.Concat(was.words, now.words, has.words), endsCommand) && !reorders(was, now)
	kept := textdiff.Match(was.words, has.words)
	var edits []hunk
	for _, h := range hunksOf(was, now) {
		more, ok := h.inOrder(was, has, kept)
		if words := slices.Concat(was.words[h.start:h.end], h.words); free && !slices.ContainsFunc(words, isNoFlag) && !h.isQuoted(was, has) {
			more, ok = h.asFlags(was, now, has, kept)
		}
		if !ok {
			return "", false
		}
		edits = append(edits, more...)
	}
	slices.SortStableFunc(edits, func(a, b hunk) int { return a.start - b.start })
	merged, ok := has.edited(edits, now.quote)
	if !ok || len(merged.words) == 0 && !n.exists() {
		return "", ok
	}
	if o.exists() && n.exists() {
		// A blank at the end stays, as the target may go on after it.
		if last := &merged.gaps[len(merged.words)]; *last == "" {
			*last = pick(was.gaps[len(was.words)], now.gaps[len(now.words)], "")
		}
		merged.prefix = pick(was.prefix, now.prefix, has.prefix)
	}
	return merged.code(edits, now.quote), true
}

// reorders reports whether a change gives libraries or the folders to search another order.
func reorders(was, now phrase) bool {
	shared := func(a, b phrase) []string {
		return slices.DeleteFunc(slices.Clone(a.words), func(word string) bool { return !searched.MatchString(word) || !slices.Contains(b.words, word) })
	}
	return !slices.Equal(shared(was, now), shared(now, was))
}

// isBare reports whether a word can only be a value or a path, and no flag or variable that holds some.
func isBare(word string) bool {
	return !flagPattern.MatchString(word) && !strings.ContainsAny(word[:1], "%{")
}

func isNoFlag(word string) bool { return !isFlag(word) }

// asFlags makes a hunk of flags in the target, wherever that has them.
func (h hunk) asFlags(was, now, has phrase, kept []int) ([]hunk, bool) {
	var edits []hunk
	at := len(has.words)
	if h.start > 0 && h.end < len(was.words) && kept[h.start-1] >= 0 {
		at = kept[h.start-1] + 1
	} else if h.start == 0 && h.end < len(was.words) {
		at = 0
	}
	for at > 0 && at < len(has.words) && !flagPattern.MatchString(has.words[at]) { // the value of the target's flag
		at++
	}
	// A last word that is no flag, such as a folder, stays last.
	if h.end < len(was.words) && !isFlag(was.words[h.end]) && kept[h.end] >= 0 {
		at = kept[h.end]
	}
	for _, word := range slices.Concat(was.words[h.start:h.end], h.words) {
		for _, own := range has.words {
			if isFlag(own) && setting(own) == setting(word) && !slices.Contains(was.words, own) && !slices.Contains(now.words, own) {
				return nil, false
			}
		}
	}
	for _, word := range was.words[h.start:h.end] {
		for i, own := range has.words {
			if own != word || slices.Contains(now.words, word) || slices.ContainsFunc(edits, func(e hunk) bool { return e.start == i }) {
				continue
			}
			// The target's own value would be left without its flag.
			if i+1 < len(has.words) && strings.HasPrefix(word, "-") && !strings.Contains(word, "=") && isBare(has.words[i+1]) && !slices.Contains(was.words, has.words[i+1]) {
				return nil, false
			}
			if len(edits) == 0 {
				at = i
			}
			edits = append(edits, hunk{start: i, end: i + 1})
		}
	}
	added := hunk{start: at, end: at}
	for i, word := range h.words {
		if !slices.Contains(has.words, word) && !slices.Contains(was.words, word) {
			added.words, added.gaps = append(added.words, word), append(added.gaps, h.gaps[i])
		}
	}
	if len(added.words) > 0 && len(edits) > 0 && edits[0].start == at {
		edits[0].words, edits[0].gaps = added.words, added.gaps
	} else if len(added.words) > 0 {
		edits = append(edits, added)
	}
	return edits, true
}

// inOrder makes a hunk in the target between the words that stand around it.
func (h hunk) inOrder(was, has phrase, kept []int) ([]hunk, bool) {
	// The target's words from left to right lie between the nearest neighbours that it shares.
	left, right := 0, len(has.words)
	for _, j := range kept[:h.start] {
		left = max(left, j+1)
	}
	for _, j := range kept[h.end:] {
		if j >= 0 {
			right = min(right, j)
		}
	}
	removed, between := was.words[h.start:h.end], has.words[left:right]
	touchesLeft, touchesRight := h.start == 0 || kept[h.start-1] >= 0, h.end == len(kept) || kept[h.end] >= 0
	if len(h.words) > 0 && indexOf(between, h.words) >= 0 && (len(removed) == 0 || len(removed) <= len(h.words) || indexOf(between, removed) < 0) {
		return nil, true
	}
	if len(removed) > 0 {
		if i := indexOf(between, removed); i >= 0 {
			return []hunk{{left + i, left + i + len(removed), h.words, h.gaps}}, true
		}
		return nil, len(h.words) == 0 && (len(between) == 0 || isWhole(removed) && !sharesCommand(removed, between))
	}
	at := right
	if !touchesRight || h.end < len(kept) && touchesLeft {
		at = left
	}
	alone := len(between) == 0 && (touchesLeft || touchesRight)
	beside := isWhole(h.words) && (touchesLeft || touchesRight) && !sharesCommand(h.words, between)
	if beside && endsCommand(h.words[len(h.words)-1]) && at > 0 && !endsCommand(has.words[at-1]) {
		at = left
	}
	return []hunk{{at, at, h.words, h.gaps}}, alone || beside
}

// isWhole reports whether words are whole commands, or flags with their values.
func isWhole(words []string) bool {
	return endsCommand(words[len(words)-1]) || endsCommand(words[0]) || flagPattern.MatchString(words[0])
}

// sharesCommand reports whether two runs of words may be two forms of one thing.
func sharesCommand(a, b []string) bool {
	if flagPattern.MatchString(a[0]) {
		return slices.ContainsFunc(b, func(word string) bool { return setting(word) == setting(a[0]) })
	}
	return similarity(termsOf(strings.Join(a, " ")), termsOf(strings.Join(b, " "))) >= 0.6
}

func indexOf(words, run []string) int {
	for i := 0; i+len(run) <= len(words); i++ {
		if slices.Equal(words[i:i+len(run)], run) {
			return i
		}
	}
	return -1
}

// edited applies hunks, which fails if they overlap. A gap that joins two literals of another file becomes a blank.
func (p phrase) edited(edits []hunk, theirQuote string) (phrase, bool) {
	out := phrase{prefix: p.prefix, quote: p.quote}
	// gap is what goes before the next word.
	gap, done := p.gaps[0], 0
	keep := func(end int) {
		for ; done < end; done++ {
			out.words, out.gaps, gap = append(out.words, p.words[done]), append(out.gaps, gap), p.gaps[done+1]
		}
	}
	for _, h := range edits {
		if h.start < done {
			return p, false
		}
		keep(h.start)
		after := p.gaps[h.end]
		if len(h.words) > 0 && h.start == h.end {
			if h.end == len(p.words) && h.start > 0 {
				gap = " "
			} else if h.end < len(p.words) && (h.start == 0 || strings.Contains(after, "\n")) {
				after = " "
			}
		}
		for i, word := range h.words {
			if i > 0 {
				if gap = h.gaps[i]; strings.Contains(gap, theirQuote) || len(p.quote) < 3 && strings.Contains(gap, "\n") {
					gap = " "
				}
			}
			out.words, out.gaps = append(out.words, word), append(out.gaps, gap)
		}
		if len(h.words) > 0 || h.end == len(p.words) || len(out.words) > 0 && len(after) > len(gap) {
			gap = after
		}
		done = h.end
	}
	keep(len(p.words))
	out.gaps = append(out.gaps, gap)
	return out, true
}

// code writes the phrase, in other quotes if the words that came hold its own.
func (p phrase) code(edits []hunk, theirQuote string) string {
	var body strings.Builder
	for i, word := range p.words {
		body.WriteString(p.gaps[i] + word)
	}
	body.WriteString(p.gaps[len(p.words)])
	for _, h := range edits {
		if p.quote != theirQuote && strings.Contains(strings.Join(h.words, " "), p.quote) {
			for _, quote := range []string{theirQuote, `"""`, "'''"} {
				if !strings.Contains(body.String(), quote) && !strings.HasSuffix(body.String(), quote[:1]) {
					return p.prefix + quote + body.String() + quote
				}
			}
		}
	}
	return p.prefix + p.quote + body.String() + p.quote
}
