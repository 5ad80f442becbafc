package cmake

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// This file holds the commands that set variables and options.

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
	} else if r.scope.get(name) == nothing && isOn(args.at(2)) != no { // where it has no value, the default holds
		r.set(name, unknown)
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
