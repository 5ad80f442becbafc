package cmake

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// This file holds the commands that ask about paths, files and the machine.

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
