package build

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// configuration is what eb --show-full-config says. So eb itself reads its files, its variables and abbreviated options.
// It has a key for each option that this eb knows.
type configuration map[string]setting

type setting struct {
	value string
	// isSet tells that it is not the default, and isGiven that it comes from the words after --.
	isSet, isGiven bool
}

var settingLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^([a-z0-9-]+) +\(([CDEF])\) = (.*)$`) })

func readConfiguration(lines []string) configuration {
	c := configuration{}
	for _, line := range lines {
		if m := settingLine().FindStringSubmatch(line); m != nil {
			if m[3] == "None" || m[3] == "False" || m[3] == "''" {
				m[3] = ""
			}
			c[m[1]] = setting{value: m[3], isSet: m[2] != "D" && m[3] != "", isGiven: m[2] == "C"}
		}
	}
	return c
}

// Options of eb, by what they would do to a trial.
var (
	// With these, eb does less than a whole build. The caller may ask for that, but the trial cannot pass.
	partialOptions = strings.Fields(`dry-run dry-run-short extended-dry-run missing-modules check-conflicts check-contrib check-style show-ec
		fetch stop module-only sanity-check-only skip skip-extensions skip-sanity-check skip-test-step skip-test-cases
		ignore-test-failure ignore-checksums only-blocks`)
	// These act outside the scratch folder, or build something else than the file.
	foreignOptions = strings.Fields(`job package containerize container-build-image regtest aggregate-regtest create-index copy-ec
		dump-env-script dump-test-report unittest-file dep-graph inject-checksums inject-checksums-to-json fix-deprecated-easyconfigs
		upload-test-report new-pr new-pr-from-branch new-branch-github update-pr update-branch-github merge-pr close-pr add-pr-labels
		sync-pr-with-develop sync-branch-with-develop install-github-token check-github install-latest-eb-release easystack from-pr from-commit
		easyblock amend try-amend try-software try-software-name try-software-version try-toolchain try-toolchain-name
		try-toolchain-version try-update-deps`)
	// These are off in every trial: they touch the installation, skip a check, or change what eb prints.
	unwantedOptions = strings.Fields(`pretend update-modules-tool-cache remove-ghost-install-dirs read-only-installdir force keep-going
		logtostdout terse quiet show-progress-bar`)
	// scratchPaths holds the place in the scratch folder of each path that eb writes to, except for the sourcepath.
	scratchPaths = map[string]string{
		"installpath": "", "installpath-software": "software", "installpath-modules": modulesDir, "installpath-data": "data",
		"buildpath": "build", "repositorypath": "ebfiles_repo", "locks-dir": "locks", "packagepath": "packages",
		"containerpath": "containers", "tmpdir": "tmp", "tmp-logdir": "logs", "cuda-cache-dir": "cuda-cache",
	}
)

const modulesDir = "modules"

// confine returns the options that keep eb within a folder. They go last, and so beat all else.
// It also names an option that the caller has given and that leaves out a part of the build.
func (c configuration) confine(scratch string) (options []string, partial string, err error) {
	add := func(name, word string) {
		if _, isKnown := c[name]; isKnown {
			options = append(options, word)
		}
	}
	if suffix := c["suffix-modules-path"].value; suffix != "" && !filepath.IsLocal(suffix) {
		return nil, "", fmt.Errorf("eb's option --suffix-modules-path=%s would lead out of a trial's folder", suffix)
	}
	for _, name := range slices.Concat(partialOptions, foreignOptions) {
		switch s := c[name]; {
		case !s.isSet:
		case s.value == "True" && !s.isGiven:
			add(name, "--disable-"+name)
		case slices.Contains(partialOptions, name):
			partial = cmp.Or(partial, "--"+name)
		default:
			return nil, "", fmt.Errorf("eb's option --%s has no place in a trial, which builds the file as it is and leaves nothing behind", name)
		}
	}
	for _, name := range unwantedOptions {
		add(name, "--disable-"+name)
	}
	for _, name := range slices.Sorted(maps.Keys(scratchPaths)) {
		add(name, "--"+name+"="+filepath.Join(scratch, scratchPaths[name]))
	}
	for _, name := range []string{"use-ccache", "use-f90cache"} { // whose path also turns them on
		if c[name].isSet {
			add(name, "--"+name+"="+filepath.Join(scratch, name))
		}
	}
	if c["strict"].value == "ignore" { // with which EasyBuild 4 goes on after a command that fails
		add("strict", "--strict=warn")
	}
	for _, word := range strings.Fields(`repository=FileRepository failed-install-build-dirs-path= failed-install-logs-path=
		rebuild generate-devel-module trace output-style=no_color
		logfile-format=easybuild,easybuild-%(name)s-%(version)s-%(date)s.%(time)s.log`) {
		name, _, _ := strings.Cut(word, "=")
		add(name, "--"+word)
	}
	return options, partial, nil
}

// modules returns the folder from which eb finds the modules below a root, or else the user's own.
func (c configuration) modules(root string) string {
	own := cmp.Or(c["installpath-modules"].value, filepath.Join(c["installpath"].value, c["subdir-modules"].value))
	return filepath.Join(cmp.Or(root, own), c["suffix-modules-path"].value)
}

// isFlat reports whether modules are known to be loaded by their whole path, so that they can lie in several places.
func (c configuration) isFlat() bool { return !c["module-naming-scheme"].isSet }
