package cmake

import (
	"cmp"
	goconstant "go/constant"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// This file holds the commands that work on lists, strings and numbers.

func (r *run) itemsOf(name string) words {
	list := r.text(name)
	if !r.spend(strings.Count(list, ";") / 4) {
		return nil
	}
	return items(list)
}

func (r *run) list(args words) {
	verb, name, rest := args.at(0), args.at(1), args.from(2)
	if verb == "APPEND" || verb == "PREPEND" {
		if old := r.text(name); old != "" && verb == "APPEND" {
			rest = slices.Concat(words{old}, rest)
		} else if old != "" {
			rest = append(rest, old)
		}
		if len(rest) > 0 {
			r.set(name, rest.list())
		}
		return
	}
	list, result := r.itemsOf(name), unknown
	index, err := strconv.Atoi(rest.at(0))
	switch isSure := areKnown(list) && areKnown(rest); verb {
	case "LENGTH":
		if !list.has(unknown) && !list.has(nothing) {
			result = strconv.Itoa(len(list))
		}
		name = args.at(-1)
	case "GET":
		if err == nil && len(rest) == 2 && (isSure || index >= 0 && areKnown(list[:min(index, len(list))])) {
			result = list.at(index)
		}
		name = args.at(-1)
	case "FIND":
		if isSure || len(list) == 0 {
			result = strconv.Itoa(slices.Index(list, rest.at(0)))
		}
		name = args.at(-1)
	case "JOIN":
		if r.fits(len(list) * len(rest.at(0))) {
			name, result = args.at(-1), strings.Join(list, rest.at(0))
		}
	case "INSERT":
		if err == nil && index >= 0 && index <= len(list) {
			result = slices.Insert(list, index, rest.from(1)...).list()
		}
	case "REMOVE_ITEM":
		if areKnown(rest) {
			result = slices.DeleteFunc(list, setOf(rest)).list()
		}
	case "REMOVE_AT":
		if isSure && err == nil && len(rest) == 1 && index >= 0 && index < len(list) {
			result = slices.Delete(list, index, index+1).list()
		}
	case "REMOVE_DUPLICATES":
		result = words(text.Distinct(list)).list()
	case "REVERSE":
		slices.Reverse(list)
		result = list.list()
	case "SORT":
		slices.Sort(list)
		result = list.list()
	case "POP_FRONT", "POP_BACK":
		for _, out := range rest {
			r.set(out, unknown)
		}
		if isSure && verb == "POP_FRONT" && len(rest) <= 1 {
			r.set(rest.at(0), list.at(0))
			result = list.from(1).list()
		}
	case "SUBLIST":
		name = args.at(-1)
	default:
		name = cmp.Or(rest.after("OUTPUT_VARIABLE"), name)
	}
	if result != "" || name != args.at(1) || r.stored(name) != undefined {
		r.set(name, result)
	}
}

func (r *run) string(args words) {
	name, result := args.at(-1), unknown
	switch text := args.at(1); args.at(0) {
	case "APPEND":
		name, result = text, r.text(text)+strings.Join(args.from(2), "")
	case "PREPEND":
		name, result = text, strings.Join(args.from(2), "")+r.text(text)
	case "CONCAT":
		name, result = text, strings.Join(args.from(2), "")
	case "JOIN":
		if name = args.at(2); r.fits(len(args) * len(text)) {
			result = strings.Join(args.from(3), text)
		}
	case "TOUPPER":
		result = strings.ToUpper(text)
	case "TOLOWER":
		result = strings.ToLower(text)
	case "STRIP":
		result = strings.TrimSpace(text)
	case "REPLACE":
		name, result = args.at(3), strings.Join(args.from(4), "")
		if !isKnown(text) || !r.fits(strings.Count(result, text)*len(args.at(2))) {
			result = unknown
		} else if text != "" {
			result = strings.ReplaceAll(result, text, args.at(2))
		}
	case "REGEX":
		name, result = r.regex(args.from(1))
	case "LENGTH":
		if isKnown(text) {
			result = strconv.Itoa(len(text))
		}
	case "FIND":
		if name = args.at(3); areKnown(args) && len(args) == 4 {
			result = strconv.Itoa(strings.Index(text, args.at(2)))
		}
	case "SUBSTRING":
		start, errStart := strconv.Atoi(args.at(2))
		length, errLength := strconv.Atoi(args.at(3))
		if isKnown(text) && errStart == nil && errLength == nil && start >= 0 && start <= len(text) {
			if result = text[start:]; length >= 0 && length < len(result) {
				result = result[:length]
			}
		}
	case "COMPARE":
		result = [...]string{"0", unknown, "1"}[1+r.binary(term{args.at(2), true}, "STR"+strings.TrimPrefix(text, "NOT"), term{args.at(3), true})*truthOf(text != "NOTEQUAL")]
	case "CONFIGURE":
		name = args.at(2)
	case "TIMESTAMP", "MD5", "SHA1", "SHA256", "UUID", "JSON":
		name = text
	}
	r.set(name, result)
}

func (r *run) regex(args words) (name, result string) {
	if args.at(0) == "MATCH" {
		if r.matches(strings.Join(args.from(3), ""), args.at(1)) == maybe {
			return args.at(2), unknown
		}
		return args.at(2), r.text("CMAKE_MATCH_0")
	}
	if args.at(0) != "REPLACE" {
		return args.at(2), unknown
	}
	text, template := strings.Join(args.from(4), ""), strings.ReplaceAll(args.at(2), "$", "$$")
	compiled := r.regexp(args.at(1), text)
	// Each match may search all the rest again.
	if compiled == nil || len(text) > maxFollowedBytes || !r.spend(len(text)*(len(template)+len(text)*len(args.at(1))/16)/bytesPerStep) {
		return args.at(3), unknown
	}
	for _, digit := range "0123456789" {
		template = strings.ReplaceAll(template, `\`+string(digit), "${"+string(digit)+"}")
	}
	return args.at(3), compiled.ReplaceAllString(text, template)
}

// math takes Go's evaluator of constants, whose sums and products are those of CMake.
func (r *run) math(args words) {
	result, expression := unknown, args.at(2)
	if len(expression) <= maxNameBytes && strings.Trim(expression, "0123456789+-*/%() ") == "" && r.spend(40) {
		if value, err := types.Eval(token.NewFileSet(), nil, token.NoPos, expression); err == nil && value.Value != nil && value.Value.Kind() == goconstant.Int {
			result = value.Value.String()
		}
	}
	r.set(args.at(1), result)
}

func (r *run) separate(args words) {
	text := r.text(args.at(0))
	if len(args) > 1 {
		text = args.from(2).at(-1)
	}
	r.set(args.at(0), words(strings.Fields(text)).list())
}
