package easyconfig

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig/internal/eval"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// ErrPrivate is the answer to an edit that would write a private value into a file.
var ErrPrivate = errors.New("the edit would write a value from --env into the file")

// Public returns the options for making a text that others will read. A private variable has no value in them: a file
// gets the default that it asks for, or else $NAME. So nothing that is computed from the value can get out either.
func (o Options) Public() Options {
	if len(o.Private) > 0 {
		o.Env = maps.Clone(o.Env)
		for _, name := range o.Private {
			o.Env[name] = eval.StandIn(name)
		}
		o.Private = nil
	}
	return o
}

// Public evaluates the file again under [Options.Public], with the results of [Parse].
func (f *File) Public() (*File, error) { return Parse(f.path, f.Source(), f.options.Public()) }

// MayBePrivate reports whether the file's values can depend on a private variable.
func (f *File) MayBePrivate() bool {
	return len(f.options.Private) > 0 && (strings.Contains(f.Source(), "import") || strings.Contains(f.Source(), "HOME"))
}

// Reveals reports whether a text holds a private value that the file reads, or anything that it computes from one.
func (f *File) Reveals(s string) bool {
	if !f.MayBePrivate() {
		return false
	}
	s = strings.ToLower(s) // templates change the case
	return slices.ContainsFunc(f.secrets.get(f.findSecrets), func(secret string) bool { return strings.Contains(s, secret) })
}

// RevealedBy reports whether one of the edits would write such a text.
func (f *File) RevealedBy(edits []text.Edit) bool {
	return slices.ContainsFunc(edits, func(edit text.Edit) bool { return f.Reveals(edit.New) })
}

// findSecrets returns the strings that arise, even in passing, only when the private values are known.
func (f *File) findSecrets() []string {
	const shortest = 4 // less turns up by chance
	made := map[string]bool{}
	run := func(options Options, hear func(string)) {
		world := options.world()
		world.Made = hear
		_, _ = eval.Run(eval.ModuleOf(f), world) // what came before a fault counts
	}
	run(f.options, func(s string) { made[s] = true })
	run(f.options.Public(), func(s string) { delete(made, s) })
	if home := f.options.Env["HOME"]; slices.Contains(f.options.Private, "HOME") && strings.Contains(f.Source(), "HOME") {
		made[home] = true // as a constant it is not computed
	}
	var secrets []string
	known := strings.ToLower(f.Source())
	for s := range made {
		if s = strings.ToLower(s); len(s) >= shortest && !strings.Contains(known, s) {
			secrets = append(secrets, s)
		}
	}
	return secrets
}
