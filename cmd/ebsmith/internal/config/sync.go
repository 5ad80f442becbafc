package config

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/ebsmith/ebsmith/easyconfig/facts"
)

// AskEasyBuild returns the facts of the eb on PATH as text, and what it had to leave out. It hands eb the generator as its hooks,
// so that eb's own choice of Python, its configuration and any wrapper around it all apply.
func AskEasyBuild(ctx context.Context) (table string, leftOut []string, err error) {
	eb, err := exec.LookPath("eb")
	if err != nil {
		return "", nil, errors.New("there is no eb on PATH; load EasyBuild's module first")
	}
	scratch, err := os.MkdirTemp("", "ebsmith-")
	if err != nil {
		return "", nil, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	hooks, out := filepath.Join(scratch, "ebsmith_facts.py"), filepath.Join(scratch, "facts")
	if err := os.WriteFile(hooks, []byte(facts.Generator), 0o600); err != nil {
		return "", nil, err
	}
	cmd := exec.CommandContext(ctx, eb, "--hooks="+hooks, "--tmpdir="+scratch, "--tmp-logdir="+scratch)
	cmd.Env, cmd.WaitDelay = append(os.Environ(), "EBSMITH_FACTS_OUT="+out), time.Second
	said, failure := cmd.CombinedOutput()
	lines := strings.FieldsFunc(string(said), func(r rune) bool { return r == '\n' })
	written, err := os.ReadFile(out)
	if err != nil {
		const most = 4
		return "", nil, fmt.Errorf("%s gave no facts (%w): %s", eb, cmp.Or(failure, errors.New("it ended early")), strings.Join(lines[max(0, len(lines)-most):], " "))
	}
	for _, line := range lines {
		if note, ours := strings.CutPrefix(line, "ebsmith: "); ours {
			leftOut = append(leftOut, note)
		}
	}
	return string(written), leftOut, nil
}
