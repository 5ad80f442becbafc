package cmake

import (
	"path"
	"slices"
)

// This file holds the commands that set and get properties.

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

// getDirectoryProperty knows only how a project asks whether it is part of another.
func (r *run) getDirectoryProperty(args words) {
	value := unknown
	if args.at(1) == "PARENT_DIRECTORY" && r.text("CMAKE_CURRENT_SOURCE_DIR") == path.Join(sourceRoot, r.Start) {
		value = ""
	}
	r.set(args.at(0), value)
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
