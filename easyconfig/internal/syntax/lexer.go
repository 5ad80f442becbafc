package syntax

import (
	"encoding/binary"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// TokenKind classifies tokens as Python's own tokenizer does.
type TokenKind uint8

// The kinds of token.
const (
	TokEOF     TokenKind = iota
	TokName              // keywords too
	TokNumber            // a numeric literal
	TokString            // one literal with prefix and quotes; f-strings too
	TokOp                // an operator or a bracket
	TokComment           // up to the line end
	TokNewline           // ends a logical line; empty where the file lacks a final one
	TokNL                // a line end that ends no statement
	TokIndent            // the blanks that open a block
	TokDedent            // empty, before the first token after a block
)

// Token is kept small, as a tree has millions.
type Token struct {
	Kind       TokenKind
	Start, End int32
}

// Span returns the token's bytes.
func (t Token) Span() text.Span { return text.Span{Start: int(t.Start), End: int(t.End)} }

// Text returns the token as it is written in src.
func (t Token) Text(src string) string { return src[t.Start:t.End] }

type lexer struct {
	src      string
	at       int
	tokens   []Token
	brackets []int // offsets of the open ones
	indents  []indentation
	inLine   bool // the logical line has a token already
	embedded bool // inside an f-string's field, where line ends mean nothing
	// misindented is the first fault of indentation. Lexing goes on, for the sake of the style rules.
	misindented *Error
}

// indentation is measured with two tab widths; Python refuses lines that compare differently under them.
type indentation struct{ wide, narrow int }

func errorAt(start, end int, format string, args ...any) *Error {
	return &Error{Span: text.Span{Start: start, End: end}, Message: fmt.Sprintf(format, args...)}
}

func (l *lexer) emit(kind TokenKind, end int) {
	l.tokens = append(l.tokens, Token{kind, int32(l.at), int32(end)})
	l.at = end
}

func (l *lexer) run() *Error {
	lineStart := l.at
	for src := l.src; l.at < len(src); {
		if len(l.tokens) > maxTokens {
			return tooLong(l.at, "tokens")
		}
		switch c := src[l.at]; c {
		case ' ', '\t', '\f':
			l.at++
		case '\n', '\r':
			l.lineEnd()
			lineStart = l.at
		case '#':
			l.emit(TokComment, l.at+lengthBeforeLineEnd(src[l.at:]))
		case '\\':
			size := lineEndLength(src[l.at+1:])
			if size == 0 || l.at+1+size == len(src) {
				return errorAt(l.at, l.at+1, "a backslash outside a string must end its line, and another line must follow")
			}
			l.at += 1 + size
		default:
			if !l.inLine {
				l.indent(lineStart)
				l.inLine = true
			}
			if err := l.token(c); err != nil {
				return err
			}
		}
	}
	return l.finish()
}

func (l *lexer) lineEnd() {
	kind := TokNL
	if l.inLine && len(l.brackets) == 0 && !l.embedded {
		kind, l.inLine = TokNewline, false
	}
	l.emit(kind, l.at+lineEndLength(l.src[l.at:]))
}

func (l *lexer) finish() *Error {
	if n := len(l.brackets); n > 0 {
		open := l.brackets[n-1]
		return errorAt(open, open+1, "'%c' is never closed", l.src[open])
	}
	if l.inLine && !l.embedded {
		l.emit(TokNewline, l.at)
	}
	for range l.indents {
		l.emit(TokDedent, l.at)
	}
	l.emit(TokEOF, l.at)
	return l.misindented
}

func lineEndLength(s string) int {
	switch {
	case strings.HasPrefix(s, "\r\n"):
		return 2
	case s != "" && (s[0] == '\n' || s[0] == '\r'):
		return 1
	}
	return 0
}

func lengthBeforeLineEnd(s string) int {
	for i := range len(s) {
		if s[i] == '\n' || s[i] == '\r' {
			return i
		}
	}
	return len(s)
}

func (l *lexer) indent(lineStart int) {
	var here indentation
	for _, c := range []byte(l.src[lineStart:l.at]) {
		switch c {
		case '\t':
			here = indentation{here.wide/8*8 + 8, here.narrow + 1}
		case ' ':
			here = indentation{here.wide + 1, here.narrow + 1}
		}
	}
	if outer := l.block(); here.wide > outer.wide && here.narrow > outer.narrow {
		l.indents = append(l.indents, here)
		l.tokens = append(l.tokens, Token{TokIndent, int32(lineStart), int32(l.at)})
		return
	}
	for here.wide < l.block().wide {
		l.indents = l.indents[:len(l.indents)-1]
		l.emit(TokDedent, l.at)
	}
	if here != l.block() && l.misindented == nil {
		l.misindented = errorAt(l.at, l.at, "this indentation matches no enclosing block (mind tabs against spaces)")
	}
}

func (l *lexer) block() indentation {
	if len(l.indents) == 0 {
		return indentation{}
	}
	return l.indents[len(l.indents)-1]
}

func (l *lexer) token(c byte) *Error {
	switch {
	case c == '\'' || c == '"':
		return l.quoted(l.at)
	case c == ',':
		l.emit(TokOp, l.at+1)
	case c == '(' || c == '[' || c == '{':
		if len(l.brackets) == MaxDepth {
			return tooDeep(l.at)
		}
		l.brackets = append(l.brackets, l.at)
		l.emit(TokOp, l.at+1)
	case c == ')' || c == ']' || c == '}':
		return l.closing(c)
	case isLetter(c) || c >= utf8.RuneSelf:
		return l.word()
	case isDigit(c) || c == '.' && l.at+1 < len(l.src) && isDigit(l.src[l.at+1]):
		l.number()
	default:
		size := operatorLength(l.src[l.at:])
		if size == 0 {
			return l.invalidCharacter()
		}
		l.emit(TokOp, l.at+size)
	}
	return nil
}

func tooDeep(at int) *Error {
	err := errorAt(at, at, "nested more than %d deep, which is past the limit", MaxDepth)
	err.Limit = true
	return err
}

func (l *lexer) invalidCharacter() *Error {
	r, size := utf8.DecodeRuneInString(l.src[l.at:])
	return errorAt(l.at, l.at+size, "invalid character %q (%U)", r, r)
}

func (l *lexer) closing(c byte) *Error {
	if len(l.brackets) == 0 {
		return errorAt(l.at, l.at+1, "'%c' closes nothing", c)
	}
	open := l.brackets[len(l.brackets)-1]
	if opener := l.src[open]; ")]}"[strings.IndexByte("([{", opener)] != c {
		return errorAt(l.at, l.at+1, "'%c' does not match the '%c' of line %d", c, opener, text.NewLines(l.src).Position(open).Line)
	}
	l.brackets = l.brackets[:len(l.brackets)-1]
	l.emit(TokOp, l.at+1)
	return nil
}

func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' || c == '_' }

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func (l *lexer) word() *Error {
	end := l.at
	for end < len(l.src) {
		if c := l.src[end]; isLetter(c) || isDigit(c) {
			end++
			continue
		} else if c < utf8.RuneSelf {
			break
		}
		r, size := utf8.DecodeRuneInString(l.src[end:])
		if !unicode.IsLetter(r) && (end == l.at || !unicode.In(r, unicode.Nd, unicode.Mn)) {
			break
		}
		end += size
	}
	if end == l.at {
		return l.invalidCharacter()
	}
	if end < len(l.src) && (l.src[end] == '\'' || l.src[end] == '"') {
		switch strings.ToLower(l.src[l.at:end]) {
		case "r", "u", "f", "b", "fr", "rf", "br", "rb":
			return l.quoted(end)
		}
	}
	l.emit(TokName, end)
	return nil
}

// number takes all that clings to a digit, so that 1.2.3 or 2023a is reported as one bad number.
func (l *lexer) number() {
	end := l.at + 1
	for ; end < len(l.src); end++ {
		c := l.src[end]
		signed := (c == '+' || c == '-') && l.src[end-1]|0x20 == 'e' && l.src[l.at+1]|0x20 != 'x'
		if !isLetter(c) && !isDigit(c) && c != '.' && !signed {
			break
		}
	}
	l.emit(TokNumber, end)
}

func (l *lexer) quoted(open int) *Error {
	src, mark := l.src, l.src[open]
	quote := QuoteOf(src[open:])
	i := open + len(quote)
	for i+8 < len(src) && isPlainText(src[i:i+8]) { // a checksum, mostly
		i += 8
	}
	for ; i < len(src); i++ {
		switch c := src[i]; {
		case c > '\'' && c != '\\':
		case c == '\\':
			i += max(1, lineEndLength(src[i+1:]))
		case c == mark && strings.HasPrefix(src[i:], quote):
			l.emit(TokString, i+len(quote))
			return nil
		case (c == '\n' || c == '\r') && len(quote) == 1:
			return errorAt(l.at, i, "this string lacks its closing %s before the end of the line", quote)
		}
	}
	return errorAt(l.at, open+len(quote), "this string lacks its closing %s", quote)
}

// isPlainText tests eight bytes at once for any that could end a string: one up to the apostrophe, or a backslash.
func isPlainText(s string) bool {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	word := binary.LittleEndian.Uint64([]byte(s))
	others := word ^ ones*'\\'
	return ((word-ones*('\''+1))&^word|(others-ones)&^others)&highs == 0
}

func operatorLength(s string) int {
	followedBy := func(i int, c byte) bool { return i < len(s) && s[i] == c }
	size := 1
	switch c := s[0]; c {
	case '.':
		if strings.HasPrefix(s, "...") {
			return 3
		}
		return 1
	case ';', '~':
		return 1
	case '!':
		if followedBy(1, '=') {
			return 2
		}
		return 0
	case '*', '/', '<', '>':
		if followedBy(1, c) {
			size++
		}
	case '-':
		if followedBy(1, '>') {
			return 2
		}
	case '=', ':', '+', '%', '&', '|', '^', '@':
	default:
		return 0
	}
	if followedBy(size, '=') {
		size++
	}
	return size
}
