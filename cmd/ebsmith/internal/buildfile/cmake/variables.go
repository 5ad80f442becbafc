package cmake

import (
	"cmp"
	goconstant "go/constant"
	"go/token"
	"go/types"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// This file holds the commands that set variables and properties.

func (r *run) assign(args words) {
	name, values := args.at(0), args.from(1)
	switch cache := slices.Index(values, "CACHE"); {
	case !isKnown(name):
	case cache >= 0 && cache >= len(values)-4:
		kind := values.at(cache + 1)
		if values.at(-1) == "FORCE" || kind == "INTERNAL" {
			r.put(r.cache, name, values[:cache].list())
		} else if !r.declare(name, values[:cache].list(), kind == "BOOL" || kind == "STRING") {
			return
		}
		if r.hasOldPolicy("CMP0126", "3.21") {
			r.set(name, undefined)
		}
	case values.at(-1) == "PARENT_SCOPE":
		r.setAbove(name, valueOf(values[:len(values)-1]))
	default:
		r.set(name, valueOf(values))
	}
}

func valueOf(values words) string {
	if len(values) == 0 {
		return undefined
	}
	return values.list()
}

func (r *run) unset(args words) {
	if args.at(1) == "CACHE" {
		r.put(r.cache, args.at(0), undefined)
	} else {
		r.assign(args)
	}
}

// declare gives a cache variable its default, and reports whether it is declared for the first time.
func (r *run) declare(name, value string, isOption bool) bool {
	delete(r.unread, name)
	old := r.cache.get(name)
	if old == undefined && isOption && r.hasHiddenOptions {
		value = unknown
	}
	if old == undefined {
		r.put(r.cache, name, value)
	}
	_, wasDeclared := r.options[name]
	r.options[name] = r.options[name] || isOption && !strings.HasPrefix(name, "CMAKE_")
	return old == undefined || !wasDeclared && old == r.defines[name]
}

func (r *run) option(args words) flow {
	name := args.at(0)
	if (r.scope.get(name) == undefined || r.hasOldPolicy("CMP0077", "3.13")) && r.declare(name, cmp.Or(args.at(2), "OFF"), true) {
		r.set(name, undefined)
	}
	return onward
}

func (r *run) dependentOption(args words) {
	holds := yes
	for _, text := range items(args.at(3)) {
		if !r.spend(8 + len(text)) {
			return
		}
		commands, _ := parse(r.at.file, "while("+text+")\nendwhile()")
		if len(commands) == 0 || !isKnown(text) {
			holds = min(holds, maybe)
			continue
		}
		at := r.at
		one := r.condition(commands[0])
		holds, r.at = min(holds, one), at
	}
	r.option(args)
	switch name := args.at(0); holds {
	case no:
		r.set(name, args.at(4))
	case maybe:
		r.set(name, either(args.at(4), r.text(name)))
	case yes:
	}
}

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

func (r *run) parseArguments(args words) {
	given := args.from(4)
	if args.at(0) == "PARSE_ARGV" {
		skipped, _ := strconv.ParseUint(args.at(1), 10, 16) // none is 0
		args, given = args.from(2), r.itemsOf("ARGV").from(int(skipped))
	}
	prefix, flags, single, multiple := args.at(0)+"_", items(args.at(1)), items(args.at(2)), items(args.at(3))
	keywords := slices.Concat(flags, single, multiple)
	parts := given.sections(setOf(keywords))
	unparsed := parts[""]
	for i, keyword := range keywords {
		values, isGiven := parts[keyword]
		switch {
		case i < len(flags):
			unparsed, values = append(unparsed, values...), words{truthOf(isGiven).String()}
		case i < len(flags)+len(single) && len(values) > 1:
			unparsed, values = append(unparsed, values[1:]...), values[:1]
		}
		if !r.spend(len(unparsed) / 16) {
			return
		}
		r.set(prefix+keyword, valueOf(values))
	}
	r.set(prefix+"UNPARSED_ARGUMENTS", valueOf(unparsed))
}

func (r *run) pathPart(args words) {
	file, result := args.at(1), unknown
	switch mode := args.at(2); {
	case file == something:
		result = something
	case !isKnown(file):
	case file == "":
		result = ""
	case mode == "DIRECTORY" || mode == "PATH":
		result = strings.TrimSuffix(path.Dir(file), ".")
	case mode == "NAME":
		result = path.Base(file)
	case mode == "NAME_WE":
		result, _, _ = strings.Cut(path.Base(file), ".")
	case (mode == "ABSOLUTE" || mode == "REALPATH") && !args.has("BASE_DIR"):
		result = path.Clean(r.absolute(file))
	}
	r.set(args.at(0), result)
}

func (r *run) file(args words) {
	switch args.at(0) {
	case "GLOB":
		r.set(args.at(1), r.glob(args.from(2)))
	case "GLOB_RECURSE", "RELATIVE_PATH":
		r.set(args.at(1), unknown)
	case "READ", "STRINGS", "SIZE", "TIMESTAMP", "MD5", "SHA1", "SHA256", "READ_SYMLINK":
		r.set(args.at(2), unknown)
	case "TO_CMAKE_PATH", "TO_NATIVE_PATH":
		r.set(args.at(2), args.at(1))
	case "REAL_PATH":
		r.set(args.at(2), r.absolute(args.at(1)))
	case "DOWNLOAD": // a failure does not stop CMake
		r.set(args.after("STATUS"), unknown)
		r.download(r.at, args.at(1), maybe)
	}
}

// glob lists the files and folders of the archive that match patterns without a wildcard in their folder.
func (r *run) glob(args words) string {
	var found words
	base := args.after("RELATIVE")
	for i, pattern := range args {
		if pattern == "CONFIGURE_DEPENDS" || pattern == "RELATIVE" || i > 0 && args[i-1] == "RELATIVE" {
			continue
		}
		glob, isOwn := inSource(r.absolute(pattern))
		folder, name := path.Split(glob)
		if !isOwn || strings.ContainsAny(folder, "*?[") || pattern == "LIST_DIRECTORIES" || len(name) > maxNameBytes {
			return unknown
		}
		for at, _ := slices.BinarySearch(r.Files, folder); at < len(r.Files) && strings.HasPrefix(r.Files[at], folder) && r.spend(1); at++ {
			entry, _, isFolder := strings.Cut(r.Files[at][len(folder):], "/")
			if isFolder { // "0" follows "/"
				next, _ := slices.BinarySearch(r.Files, folder+entry+"0")
				at = max(at, next-1)
			}
			if matches, _ := path.Match(name, entry); matches && isKnown(entry) { // a bad pattern matches nothing
				file := path.Join(sourceRoot, folder, entry)
				if base != "" {
					file = strings.TrimPrefix(file, path.Clean(base)+"/")
				}
				found = append(found, file)
			}
		}
	}
	return found.list()
}

func (r *run) describeHost(args words) {
	r.set(args.after("RESULT"), cmp.Or(map[string]string{"OS_NAME": "Linux", "IS_64BIT": "1"}[args.after("QUERY")], unknown))
}

func (r *run) changePath(args words) {
	switch args.at(0) {
	case "SET":
		r.set(args.at(1), args.at(-1))
	case "APPEND", "NORMAL_PATH", "ABSOLUTE_PATH", "RELATIVE_PATH", "REMOVE_FILENAME", "REMOVE_EXTENSION", "REPLACE_FILENAME", "REPLACE_EXTENSION":
		r.set(cmp.Or(args.after("OUTPUT_VARIABLE"), args.at(1)), unknown)
	default:
		r.set(args.at(-1), unknown)
	}
}

// probe stands for running a program, of which nothing can be told.
func (r *run) probe(args words) {
	for i, word := range args {
		if strings.HasSuffix(word, "_VARIABLE") || word == "RETURN_VALUE" {
			r.set(args.at(i+1), unknown)
		}
	}
}

func (r *run) tryCompile(args words) {
	r.probe(args)
	r.set(args.at(0), unknown)
	if wordLength(args.at(1)) == len(args.at(1)) {
		r.set(args.at(1), unknown)
	}
}

// Properties are kept for targets, and for the whole build, whose name is "".
func propertyKey(owner, name string) string { return owner + " " + name }

func (r *run) setProperty(args words) {
	at := slices.Index(args, "PROPERTY")
	if at < 1 {
		return
	}
	name, owners := args.at(at+1), args[1:at]
	switch args[0] {
	case "GLOBAL":
		owners = words{""}
	case "CACHE":
		if name == "VALUE" {
			r.put(r.cache, args[1], args.from(at+2).list())
		}
		return
	case "TARGET":
	default:
		return
	}
	isAppended := args[:at].has("APPEND")
	for _, owner := range owners {
		values := args.from(at + 2)
		if old := defined(r.notes.get(propertyKey(owner, name))); isAppended && old != "" {
			values = slices.Concat(words{old}, values)
		}
		if r.spend(len(values) / 4) {
			r.put(r.notes, propertyKey(owner, name), values.list())
		}
	}
}

func (r *run) getProperty(args words) {
	switch {
	case args.at(1) == "GLOBAL" && len(args) == 4:
		r.set(args[0], r.notes.get(propertyKey("", args[3])))
	case args.at(1) == "CACHE" && args.at(4) == "TYPE" && args.at(5) == "SET":
		r.set(args[0], r.unary("DEFINED", "CACHE{"+args[2]+"}").String())
	case args.at(1) == "TARGET" && len(args) == 5:
		r.getTargetProperty(words{args[0], args[2], args[4]})
	default:
		r.set(args.at(0), unknown)
	}
}

func (r *run) setTargetProperties(args words) {
	at := max(0, slices.Index(args, "PROPERTIES"))
	for _, target := range args[:at] {
		for i := at + 1; i+1 < len(args) && r.spend(1); i += 2 {
			r.put(r.notes, propertyKey(target, args[i]), args[i+1])
		}
	}
}

func (r *run) getTargetProperty(args words) {
	value := r.notes.get(propertyKey(args.at(1), args.at(2)))
	if value == undefined {
		value = unknown
	}
	r.set(args.at(0), value)
}
