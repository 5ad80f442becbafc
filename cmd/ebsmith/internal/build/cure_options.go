package build

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// A compiler has the variables by which make names it and its flags, and the toolchain options that add to those.
type compiler struct{ program, flags, options string }

var (
	cCompiler       = compiler{"CC", "CFLAGS", "extra_cflags"}
	fortranCompiler = compiler{"FC", "FFLAGS FCFLAGS", "extra_fflags extra_fcflags extra_f90flags"}
)

// compileWith gives a compiler a flag, by the way that reaches it in this kind of build.
func compileWith(file *easyconfig.File, f *Failure, c compiler, flag string) (*easyconfig.File, string) {
	options := file.Param("buildopts").Text()
	switch {
	// A bare Makefile sets its own flags, whatever the environment says.
	case isPlainMake(file) && f.Step == buildStep && !strings.Contains(options, "$"+strings.Fields(c.flags)[0]):
		passed := c.program + `="$` + c.program
		// The system toolchain sets no FC, and make would take the flag's dash as leave to ignore the command's failure.
		if c == fortranCompiler && file.Toolchain().IsSystem() {
			passed = `FC="${FC:-gfortran}`
		}
		if !strings.Contains(options, passed) {
			return extend(file, f, "buildopts", passed+" "+flag+`"`)
		}
		if strings.Contains(options, flag) {
			return nil, ""
		}
		return applied(file)(file.SetString(file.Param("buildopts"), strings.Replace(options, passed, passed+" "+flag, 1))), "add " + flag + " to buildopts"
	case file.Toolchain().IsSystem(): // which has no options
		const earlier = "${CFLAGS:--O2}"
		old := file.Param("preconfigopts")
		if c == cCompiler && f.Step.rank() <= buildStep.rank() && strings.Contains(old.Text(), earlier) && !strings.Contains(old.Text(), flag) {
			return applied(file)(file.SetString(old, strings.Replace(old.Text(), earlier, earlier+" "+flag, 1))), "add " + flag + " to preconfigopts"
		}
		var settings []string
		for variable := range strings.FieldsSeq(c.flags) {
			settings = append(settings, variable+`="${`+variable+`:--O2} `+flag+`"`)
		}
		early := *f
		if f.Step == buildStep {
			early.Step = configureStep
		}
		return export(file, &early, strings.Join(settings, " "))
	}
	for option := range strings.FieldsSeq(c.options) {
		dict := file.Param("toolchainopts")
		if old := dict.Get(option).Text(); !dict.Exists() {
			file = applied(file)(file.SetParam("toolchainopts", "{"+file.Quote(option)+": "+file.Quote(flag)+"}"))
		} else if !strings.Contains(old, flag) {
			file = applied(file)(file.SetEntry(dict, option, file.Quote(strings.TrimSpace(old+" "+flag))))
		}
		if file == nil {
			break
		}
	}
	return file, "add " + flag + " to toolchainopts"
}

var givenC = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b(CC=["']?\$)CC\b`) })

// linkWithCxx serves a Makefile that names its C++ compiler CC, and has been given the C compiler for it.
func linkWithCxx(file *easyconfig.File) (*easyconfig.File, string) {
	options := file.Param("buildopts")
	if !givenC().MatchString(options.Text()) {
		return nil, ""
	}
	return applied(file)(file.SetString(options, givenC().ReplaceAllString(options.Text(), "${1}CXX"))), `set CC to $CXX in buildopts`
}

// documentsOff matches an option of Meson's that leaves out documentation, and so neither a test nor a part of the software.
var documentsOff = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`-D(?:(?:enable|build|with|gtk)[_-])?(?:docs?|documentation|man(?:pages)?)=(?:false|disabled)\b`)
})

func isPlainMake(file *easyconfig.File) bool {
	return skips(file, configureStep) || file.EasyblockName() == "MakeCp" && !file.Param("with_configure").Truth()
}

// skips reports whether a file itself has eb leave a step out.
func skips(file *easyconfig.File, step Step) bool {
	for name := range file.Param("skipsteps").Strings() {
		if name.Text() == string(step) {
			return true
		}
	}
	return file.Param("module_only").Truth()
}

// export sets variables for the command that has failed.
func export(file *easyconfig.File, f *Failure, settings string) (*easyconfig.File, string) {
	param := map[Step]string{configureStep: "preconfigopts", buildStep: "prebuildopts", installStep: "preinstallopts", extensionsStep: "preinstallopts"}[f.Step]
	if param == "" {
		return nil, ""
	}
	return extend(file, f, param, "export "+settings+" && ")
}

// extend adds words to a parameter of the file, or of the extension that has failed. They go before a command's
// prefix, which may end in settings for that command, and after other options.
func extend(file *easyconfig.File, f *Failure, param, words string) (*easyconfig.File, string) {
	what := "add " + strings.TrimSuffix(words, " && ") + " to " + param
	join := func(old string) string {
		if strings.HasPrefix(param, "pre") {
			return words + old
		}
		return strings.TrimSpace(strings.TrimSpace(old) + " " + words)
	}
	old := file.Param(param)
	if f.Step == extensionsStep {
		at := slices.IndexFunc(file.Extensions(), func(e easyconfig.Extension) bool { return e.Name == f.Extension })
		if at < 0 {
			return nil, ""
		}
		ext := file.Extensions()[at]
		if old = ext.Option(param); strings.Contains(old.Text(), words) {
			return nil, ""
		}
		return applied(file)(file.SetEntry(ext.Options, param, file.Quote(join(old.Text())))), what + " of " + ext.Name
	}
	if !old.Exists() {
		return applied(file)(file.SetParam(param, file.Quote(words))), what
	}
	if old.Kind() != easyconfig.String && !old.IsSequence() {
		return nil, ""
	}
	var edits []text.Edit
	for value := range old.Strings() { // a list has one for each iteration
		if strings.Contains(value.Text(), words) {
			continue
		}
		more, err := file.SetString(value, join(value.Text()))
		if err != nil {
			return nil, ""
		}
		edits = append(edits, more...)
	}
	edited := applied(file)(edits, nil)
	if edited != nil && len(easyconfig.Changed(file, edited)) > 1 { // others share its variable
		return nil, ""
	}
	return edited, what
}
