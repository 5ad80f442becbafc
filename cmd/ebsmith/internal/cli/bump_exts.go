package cli

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/ebsmith/ebsmith/checksum/fetch"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/extension"
	"github.com/ebsmith/ebsmith/cmd/ebsmith/internal/upstream"
	"github.com/ebsmith/ebsmith/easyconfig"
)

// latestVersion answers --version latest. It never goes back.
func (j *job) latestVersion(base *easyconfig.File) (version, reason string, err error) {
	client, err := j.releases(fetch.Place{Location: base.Name()})
	if err != nil {
		return "", "", err
	}
	answer, err := extension.Latest(j.ctx, client, j.tree, base)
	switch {
	case err != nil:
		return "", "", fmt.Errorf("cannot tell the latest version of %s: %w%s; give it with --version", base.Name(), err, rateAdvice(err))
	case !answer.Newer:
		return base.Version(), fmt.Sprintf("there is no newer release (%s)", answer.Service), nil
	}
	return answer.Latest, fmt.Sprintf("the newest release (%s)", answer.Service), nil
}

func rateAdvice(err error) string {
	if errors.Is(err, upstream.ErrRateLimit) {
		return " (GITHUB_TOKEN and GITLAB_TOKEN raise the limits of those services)"
	}
	return ""
}

// updateExtensions answers --update-exts. The extensions named in pinned stay where they are.
func (j *job) updateExtensions(d *draft, pinned map[string]string) error {
	client, err := j.releases(fetch.Place{Location: d.file.Name(), Extension: true})
	if err != nil {
		return err
	}
	progress, done := j.countLookUps()
	result, err := extension.Update(j.ctx, extension.Request{
		File: d.file, Base: d.base, Trees: j.tree, Client: client, Pinned: slices.Collect(maps.Keys(pinned)), Progress: progress,
	})
	if done(); err != nil {
		return err
	}
	notes, open := result.Remarks.Texts()
	d.file, d.notes, d.open = result.File, append(d.notes, notes...), append(d.open, open...)
	maps.Copy(result.Sums, d.knownSums)
	d.knownSums = result.Sums
	return nil
}
