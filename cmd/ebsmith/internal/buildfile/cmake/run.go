package cmake

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
)

// A run follows the project's commands once, on a machine that has some of what they look for.
type run struct {
	*project
	world
	findings

	scope *scope // of the current folder or function
	macro *scope // the arguments of the current macro
	cache *scope
	// These are kept as variables are, so that branches can be joined: whether a package was found, by its name in lower
	// case; the type of each target; and properties and other notes.
	packages, targets, notes *scope
	journal                  []change

	routines map[string]*routine
	options  map[string]bool

	at    *command
	depth int
	// doubts counts the undecided conditions that the current command stands under, and gates are the conditions that read an option.
	doubts int
	gates  []gate
	// These are the innermost frames that return(), break() and continue() leave.
	caller, loop, pass *frame
	place

	// tested are the options that the current condition has read.
	isTesting bool
	tested    []string
	// isBlind tells that a file was not read which may have set any option.
	isBlind bool
}

// A place is what kind of code is being run.
type place struct {
	isAside    bool    // tests, examples or a bundled copy
	isVendored bool    // in a folder for bundled copies
	isExcluded bool    // built only on demand
	module     *lookup // what the project's own find module is run for
}

// A routine is a function or a macro.
type routine struct {
	*command
	parameters words
	macro      *scope
	doubts     []int // at each call that has not ended
}

// A flow tells how a block has ended.
type flow uint8

const (
	onward flow = iota
	left        // by return(), break() or continue()
	stopped
)

// A frame is something that can be left early.
type frame struct {
	mark, doubts int
	isLeft       bool
	exits        []outcome // of the ways out that may have been taken
}

// within runs the inside of a frame, and joins the ways out of it.
func (r *run) within(current **frame, inside func() flow) flow {
	f, outer := &frame{mark: len(r.journal), doubts: r.doubts}, *current
	*current = f
	result := inside()
	*current = outer
	if len(f.exits) > 0 {
		last := r.undo(f.mark)
		if result == onward || f.isLeft {
			f.exits = append(f.exits, last)
		}
		r.join(f.exits)
		// A loop that may have been left by return() leaves the doubt behind.
		if current == &r.caller || !r.mayHaveLeft(current) {
			r.doubts = f.doubts
		}
		return onward
	}
	if f.isLeft {
		return onward
	}
	return result
}

func (r *run) mayHaveLeft(inner **frame) bool {
	return len(r.caller.exits) > 0 || inner == &r.pass && len(r.loop.exits) > 0
}

func (r *run) leave(f *frame) flow {
	switch {
	case f == nil:
		return onward
	case r.doubts == f.doubts:
		f.isLeft = true
	default:
		f.exits = append(f.exits, r.since(f.mark))
	}
	return left
}

// stop notes that the build fails here. A stop that comes whatever is found tells nothing, and the run goes on.
func (r *run) stop() flow {
	if r.doubts > 0 {
		return stopped
	}
	if r.isAside || r.excused[r.at] || r.overrun != nil {
		return onward
	}
	r.stops[r.at] = true
	if r.excused == nil {
		return onward
	}
	return stopped
}

func (r *run) block(commands []*command) flow {
	if r.depth++; r.depth > maxDepth {
		r.giveUp(fmt.Sprintf("calls and blocks are nested more than %d deep", maxDepth))
	}
	defer func() { r.depth-- }()
	for _, c := range commands {
		if r.at = c; !r.spend(1) {
			return stopped
		}
		if result := r.command(c); result != onward {
			return result
		}
	}
	return onward
}

func (r *run) command(c *command) flow {
	switch c.name {
	case "if":
		return r.branch(c.clauses)
	case "while":
		return r.within(&r.loop, func() flow { return r.repeat(c) })
	}
	args, _ := r.arguments(c)
	switch c.name {
	case "foreach":
		return r.forEach(c, args)
	case "function", "macro":
		name := strings.ToLower(args.at(0))
		if old := r.routines[name]; old != nil {
			r.routines["_"+name] = old
		}
		r.routines[name] = &routine{command: c, parameters: args.from(1), macro: r.macro}
		for outer := r.macro; outer != nil; outer = outer.parent {
			r.spend(64) // each use of an argument will walk through them
		}
		return onward
	case "block":
		if args.has("POLICIES") && !args.has("VARIABLES") {
			return r.block(c.body)
		}
		return r.scoped(func() flow {
			defer r.propagate(args)
			return r.block(c.body)
		})
	}
	return r.call(c.name, args)
}

func (r *run) call(name string, args words) flow {
	// Projects carry copies of the modules that are built in here, and those are understood better than they can be followed.
	if routine := r.routines[name]; routine != nil && (builtins[name] == nil || r.routines["_"+name] == nil && isWrappable(name)) {
		return r.enter(routine, args)
	}
	if builtin := builtins[name]; builtin != nil {
		return builtin(r, args)
	}
	if builtin := builtins[strings.TrimPrefix(name, "_")]; builtin != nil {
		return builtin(r, args)
	}
	if isIdle(name) {
		return onward
	}
	if _, kind, isMaker := strings.Cut(name, "_add_"); isMaker && (kind == "library" || kind == "executable" || kind == "module") {
		r.ownNames[cmp.Or(args.after("NAME"), args.at(0))] = true
	}
	// A command from elsewhere may set any variable that it is given.
	for _, word := range args {
		if wordLength(word) == len(word) && r.stored(word) == undefined {
			r.set(word, unknown)
		}
	}
	if !isStandard(name) {
		r.isPartial = true
	}
	return onward
}

var isWrappable = oneOf("find_package add_library add_executable install option")

// branch runs each clause of an if() that may be taken.
func (r *run) branch(clauses []*command) flow {
	outer := len(r.gates)
	defer func() { r.gates = r.gates[:outer] }()
	var outcomes []outcome
	mark, doubts, isOpen, result := len(r.journal), r.doubts, false, stopped
	for i := 0; ; i++ {
		holds, body := yes, []*command(nil)
		if i < len(clauses) {
			holds, body = r.passGate(clauses[i], outer), clauses[i].body
		}
		if holds == no {
			continue
		}
		if holds == yes && !isOpen {
			return r.block(body)
		}
		isOpen, r.doubts = true, doubts+1
		switch r.block(body) {
		case onward:
			outcomes = append(outcomes, r.undo(mark))
		case left:
			result = left
			fallthrough
		default:
			r.undo(mark)
		}
		if r.doubts > doubts+1 {
			result = left
		}
		if holds == yes {
			break
		}
	}
	r.join(outcomes)
	if r.doubts = doubts; result == left { // what follows is run only if that way out was not taken
		r.doubts++
	}
	switch {
	case len(outcomes) > 0:
		return onward
	case result == stopped:
		return r.stop()
	}
	return result
}

// perhaps runs something that may also not be run.
func (r *run) perhaps(body func() flow) flow {
	mark, doubts := len(r.journal), r.doubts
	r.doubts++
	result := body()
	if changed := r.undo(mark); result == onward {
		r.join([]outcome{changed, nil})
	}
	if result != left && r.doubts == doubts+1 {
		r.doubts = doubts
	}
	return onward
}

func (r *run) passOf(c *command) func() flow {
	return func() flow { return r.within(&r.pass, func() flow { return r.block(c.body) }) }
}

func (r *run) repeat(c *command) flow {
	for {
		switch holds := r.condition(c); {
		case holds == no:
			return onward
		case holds == maybe || r.doubts > r.loop.doubts:
			return r.perhaps(r.passOf(c))
		case !r.spend(1):
			return stopped
		}
		if result := r.passOf(c)(); result != onward {
			return result
		}
	}
}

func (r *run) forEach(c *command, args words) flow {
	name, values := args.at(0), r.loopValues(args)
	before := r.scope.get(name)
	defer r.set(name, before)
	return r.within(&r.loop, func() flow {
		for _, value := range values {
			r.set(name, value)
			if value == unknown || value == nothing {
				r.perhaps(r.passOf(c))
			} else if result := r.passOf(c)(); result != onward {
				return result
			}
		}
		return onward
	})
}

func (r *run) loopValues(args words) (values words) {
	switch {
	case args.has("ZIP_LISTS"):
		for _, name := range args[:slices.Index(args, "ZIP_LISTS")] {
			for _, suffix := range []string{"", "_0", "_1", "_2"} {
				r.set(name+suffix, unknown)
			}
		}
		return words{unknown}
	case args.at(1) == "IN":
		parts := args.from(2).sections(isLoopKeyword)
		for _, list := range parts["LISTS"] {
			values = append(values, r.itemsOf(list)...)
		}
		return append(values, parts["ITEMS"]...)
	case args.at(1) != "RANGE":
		return args.from(1)
	}
	bounds := []int{0, 0, 1}
	for i, word := range args.from(2) {
		n, err := strconv.ParseInt(word, 10, 32)
		if err != nil || i > 2 || n <= 0 && i == 2 {
			return words{unknown}
		}
		bounds[i] = int(n)
	}
	if len(args) == 3 {
		bounds[0], bounds[1] = 0, bounds[0]
	}
	for n := bounds[0]; n <= bounds[1] && r.spend(8); n += bounds[2] {
		values = append(values, strconv.Itoa(n))
	}
	return values
}

var isLoopKeyword = oneOf("LISTS ITEMS")

func (r *run) scoped(inside func() flow) flow {
	r.scope = newScope(r.scope)
	result := inside()
	r.scope.isEnded, r.scope = true, r.scope.parent
	return result
}

func (r *run) propagate(args words) {
	if at := slices.Index(args, "PROPAGATE"); at >= 0 {
		for _, name := range args[at+1:] {
			r.setAbove(name, r.scope.get(name))
		}
	}
}

// returning runs commands that return() leaves.
func (r *run) returning(commands []*command, macro *scope) flow {
	at, outer, loop, pass := r.at, r.macro, r.loop, r.pass
	r.macro, r.loop, r.pass = macro, nil, nil
	defer func() { r.at, r.macro, r.loop, r.pass = at, outer, loop, pass }()
	return r.within(&r.caller, func() flow { return r.block(commands) })
}

func (r *run) enter(f *routine, args words) flow {
	if n := len(f.doubts); n > 1 && r.doubts > f.doubts[n-1] { // a recursion whose end cannot be told
		return onward
	}
	f.doubts = append(f.doubts, r.doubts)
	defer func() { f.doubts = f.doubts[:len(f.doubts)-1] }()
	bind := func(s *scope) {
		r.spend(2 + len(args) + len(f.parameters))
		s.values["ARGV"], s.values["ARGN"], s.values["ARGC"] = args.list(), args.from(len(f.parameters)).list(), strconv.Itoa(len(args))
		if args.has(unknown) {
			s.values["ARGC"] = unknown
		}
		for i, value := range args {
			s.values["ARGV"+strconv.Itoa(i)] = value
		}
		for i, name := range f.parameters {
			s.values[name] = args.at(i)
		}
	}
	if f.name == "macro" {
		outer := r.macro
		defer func() { r.macro = outer }()
		r.macro = newScope(f.macro)
		bind(r.macro)
		return r.block(f.body)
	}
	return r.scoped(func() flow {
		bind(r.scope)
		r.scope.values["CMAKE_CURRENT_FUNCTION_LIST_DIR"] = path.Join(sourceRoot, path.Dir(f.file))
		return r.returning(f.body, f.macro)
	})
}
