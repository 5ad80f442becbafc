// Package build tries easyconfigs with eb in a scratch folder, says why one failed, and mends what it can.
// It is the only place where an easyconfig is executed, and it is eb that does so.
package build

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/workspace"
	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

// A Trial is a scratch installation. What is built in it serves the files that follow.
type Trial struct {
	// Dir is the scratch folder.
	Dir string
	// Progress, unless nil, hears of each step that eb begins.
	Progress func(file, step string)

	eb                  string
	words, options, env []string
	// trees are those that the words name.
	trees []string
	// partial is an option with which eb does less than a whole build.
	partial string
}

// NewTrial asks the eb on PATH how it is configured, with the caller's words for it, and makes the scratch folder.
// Each of env is a NAME=VALUE that eb gets on top of the environment.
func NewTrial(ctx context.Context, words, env []string) (*Trial, error) {
	eb, err := exec.LookPath("eb")
	if err != nil {
		return nil, errors.New("there is no eb on PATH; load EasyBuild's module first, or name a log with --log")
	}
	if slices.Contains(words, "--") {
		return nil, errors.New("a second -- would keep eb from reading the options that make a trial harmless")
	}
	dir, err := os.MkdirTemp("", "ebsmith-build-")
	if err != nil {
		return nil, err
	}
	t := &Trial{eb: eb, words: words, env: slices.Clone(env)}
	if t.Dir, err = filepath.Abs(dir); err == nil {
		err = t.configure(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	return t, nil
}

func (t *Trial) configure(ctx context.Context) error {
	lines, passed, err := t.showConfiguration(ctx)
	if err != nil {
		return err
	}
	c := readConfiguration(lines)
	if !passed || c["installpath"].value == "" {
		return fmt.Errorf("%s does not show its configuration: %s", t.eb, strings.Join(lines[max(0, len(lines)-2):], " "))
	}
	if t.options, t.partial, err = c.confine(t.Dir); err != nil {
		return err
	}
	if given := c["robot-paths"]; given.isGiven && given.isSet {
		t.trees = strings.Split(given.value, ", ")
	}
	modulePath, err := lendModules(ctx, c, t.Dir)
	t.env = append(t.env, "MODULEPATH="+modulePath)
	return errors.Join(err, os.Mkdir(filepath.Join(t.Dir, scratchPaths["tmp-logdir"]), 0o700))
}

// showConfiguration has eb print its options. To tell where each comes from, eb reads its files and variables again without
// the command line, and each time leaves a dump of the environment in their tmpdir. Only its debug output names those folders.
func (t *Trial) showConfiguration(ctx context.Context) (lines []string, passed bool, err error) {
	debugged := *t
	debugged.env = append(slices.Clone(t.env), "DEBUG_EASYBUILD_OPTIONS=1", "EASYBUILD_TMPDIR="+t.Dir)
	var made []string
	// The words go last, so that one which lacks its value fails here, and swallows no option later.
	passed, err = debugged.execute(ctx, append([]string{"--show-full-config", "--tmpdir=" + t.Dir}, t.words...), func(line string) {
		entry := record().FindString(line)
		if dir, ok := strings.CutPrefix(line[len(entry):], "Temporary directory used in this EasyBuild run: "); ok && strings.HasPrefix(filepath.Base(dir), "eb-") {
			made = append(made, dir)
		} else if strings.HasPrefix(line, "ERROR: ") { // after the call stack of a debug entry
			lines = []string{line}
		} else if entry == "" && line != "" {
			lines = append(lines, line)
		}
	})
	for _, dir := range made {
		err = errors.Join(err, os.RemoveAll(dir))
	}
	return lines, passed, err
}

// Remove deletes the scratch folder.
func (t *Trial) Remove() error {
	// Some builds, such as Go's, leave folders that may not be written to.
	_ = filepath.WalkDir(t.Dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700) // the removal tells of a failure
		}
		return nil
	})
	return os.RemoveAll(t.Dir)
}

// An attempt is one run of eb.
type attempt struct {
	// failure is nil if eb has built the file and checked the result.
	failure *Failure
	// installation is the folder that the file's software went into.
	installation string
	// startDir is where the build step has run, and began is when eb was started.
	startDir string
	began    time.Time
}

// try has eb build a file, or with recheck only check the installation that the last attempt left.
func (t *Trial) try(ctx context.Context, w *workspace.Workspace, file *easyconfig.File, recheck bool) (attempt, error) {
	// eb gets a copy, as edits reach the file only at the end. The file's folder still serves for patches and sources.
	path := filepath.Join(t.Dir, filepath.Base(file.Path()))
	if err := os.WriteFile(path, []byte(file.Source()), 0o600); err != nil {
		return attempt{}, err
	}
	trees := append([]string{filepath.Dir(w.Full(file.Path()))}, t.trees...)
	for _, root := range w.TreeRoots {
		trees = append(trees, w.Full(root.Path))
	}
	args := []string{path}
	if sources := w.Finder().Sourcepaths; len(sources) > 0 {
		args = append(args, "--sourcepath="+strings.Join(sources, ":"))
	}
	args = slices.Concat(args, t.words, t.options, []string{"--robot-paths=" + strings.Join(text.Distinct(trees), ":")})
	if recheck {
		args = append(args, "--module-only") // which checks first; --sanity-check-only needs the module that a failed check withholds
	}
	printed, err := os.Create(path + ".out")
	if err != nil {
		return attempt{}, err
	}
	defer printed.Close() //nolint:errcheck // a full disk is for the diagnosis to tell
	// The clock of a file system is coarser than that of a program, and may be another machine's.
	info, err := printed.Stat()
	if err != nil {
		return attempt{}, err
	}
	output, step := newReader(file), Step("")
	passed, err := t.execute(ctx, args, func(line string) {
		_, _ = fmt.Fprintln(printed, line)
		if output.add(line); output.step != step && t.Progress != nil {
			step = output.step
			t.Progress(output.of, string(step))
		}
	})
	result := attempt{installation: output.installation, startDir: output.startDir, began: info.ModTime()}
	switch {
	case err != nil:
	case !passed:
		result.failure = output.follow(ctx, "")
	case t.partial != "":
		result.failure = unproven("with " + t.partial + ", eb leaves out a part of the build")
	case !output.hasPassed():
		result.failure = unproven("eb ended without having built and checked it")
	}
	if result.failure != nil && result.failure.Log == "" {
		result.failure.Log = printed.Name()
	}
	return result, err
}
