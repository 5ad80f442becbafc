package easyconfig

import (
	"cmp"
	"strings"

	"github.com/ebsmith/ebsmith/easyconfig/facts"
	"github.com/ebsmith/ebsmith/easyconfig/internal/eval"
	"github.com/ebsmith/ebsmith/easyconfig/text"
)

const cratesURL = "https://crates.io/api/v1/crates"

// DownloadName returns the name by which servers know the file. It may hold a path or a query.
func (s Source) DownloadName() string {
	switch {
	case s.Kind == KindCrate && s.Spec.Len() == 2:
		return s.List.Resolve(s.Spec.Index(0).Text() + "/" + s.Spec.Index(1).Text() + "/download")
	case s.hasDefaultName() && s.List.file.Easyblock().Has(facts.NamesExtensionsByTag) && !s.List.Owner.Option("sources").Exists():
		return s.List.Resolve("v%(version)s.tar.gz")
	}
	return cmp.Or(s.List.Resolve(s.Spec.Get("download_filename").Text()), s.Name)
}

func (s Source) hasDefaultName() bool {
	return s.List.Scope == InExtension && s.Spec == s.List.Owner.Entry
}

// IsURL reports whether the file is named by a whole URL, which is then the only one that is tried.
func (s Source) IsURL() bool { return isURL(s.List.Resolve(s.written)) }

// URLs returns the addresses that EasyBuild tries before its mirror, in order, each once. A git source has none.
// They may hold passwords.
func (s Source) URLs() []string {
	if s.IsURL() {
		return []string{s.List.Resolve(s.written)}
	}
	if s.Name == "" || s.Git() != nil {
		return nil
	}
	name, top := s.DownloadName(), s.List.file.SourceLists()[0]
	var urls []string
	if s.Kind == KindCrate {
		urls = append(urls, cratesURL+"/"+name)
	} else if !s.IsPatch() {
		urls = s.List.appendURLs(urls, s.ownURLs(), name)
	}
	onlyPyPI := len(urls) == 1 && strings.Contains(urls[0], "pypi.python.org/packages/source/")
	if onlyPyPI && s.hasDefaultName() {
		// Newer packaging tools write the dashes in a project's name as underscores.
		urls = s.List.appendURLs(urls, s.ownURLs(), strings.ReplaceAll(s.List.Owner.Name, "-", "_")+"-"+s.List.Owner.Version+".tar.gz")
	}
	return text.Distinct(top.appendURLs(urls, s.List.file.sourceURLs(), name))
}

// Origin returns what decides which bytes the file has: its repository and revision, or its first address.
// It is "" for a file that cannot be fetched. It may hold a password.
func (s Source) Origin() string {
	if git := s.Git(); git != nil {
		return strings.Join([]string{git.URL, git.RepoName, git.Tag, git.Commit, git.CloneInto}, " ")
	}
	return cmp.Or(s.URLs()...)
}

// ownURLs returns the folders that come before those of the top level.
func (s Source) ownURLs() Value {
	own, f := s.Spec.Get("source_urls").Or(s.List.Owner.Option("source_urls")), s.List.file
	if own.Exists() || s.List.Scope != InExtension {
		return own
	}
	switch easyblock := f.Easyblock(); {
	case easyblock.Has(facts.SharesAddressesWithExtensions):
		return f.sourceURLs() // unresolved, so that %(name)s becomes the extension's
	case easyblock.Has(facts.SeeksExtensionsOnPyPI):
		pypi, _ := f.options.Facts.Constant("PYPI_SOURCE")
		return Value{eval.Slot{Value: eval.Literal("["+pypi+"]", nil)}}
	}
	return Value{}
}

func (f *File) sourceURLs() Value {
	if urls := f.Param("source_urls"); urls.Exists() {
		return urls
	}
	return f.Default("source_urls")
}

func (l *SourceList) appendURLs(urls []string, folders Value, name string) []string {
	for _, folder := range folders.Items() {
		switch base := l.Resolve(folder.Index(0).Or(folder).Text()); {
		case base == "":
		case folder.IsSequence():
			urls = append(urls, base+"/"+name+"/"+l.Resolve(folder.Index(1).Text()))
		case strings.HasSuffix(base, "/"), strings.HasSuffix(base, "="):
			urls = append(urls, base+name)
		default:
			urls = append(urls, base+"/"+name)
		}
	}
	return urls
}

// Instructions returns what the easyconfig tells a person who has to download the file, or "".
func (s Source) Instructions() string {
	own := s.List.Owner.Option("download_instructions")
	if own.Truth() {
		return s.List.Resolve(own.Text())
	}
	return s.List.file.SourceLists()[0].Resolve(s.List.file.Param("download_instructions").Text())
}

// GitConfig describes a source that is cloned and packed, with its templates resolved.
type GitConfig struct {
	URL, RepoName, Tag, Commit, CloneInto string
	Recursive, KeepGitDir                 bool
	Submodules                            []string
	// ExtraConfig holds settings for git. They can name programs to run.
	ExtraConfig []string
}

// Git returns how the file is made from a repository, or nil if it is not.
func (s Source) Git() *GitConfig {
	if s.Kind == KindCrate && s.Spec.Len() == 4 {
		repository := s.List.Resolve(s.Spec.Index(2).Text())
		slash := strings.LastIndexByte(repository, '/')
		return &GitConfig{
			URL:      repository[:max(0, slash)],
			RepoName: strings.TrimSuffix(repository[slash+1:], ".git"),
			Commit:   s.List.Resolve(s.Spec.Index(3).Text()),
		}
	}
	config := s.Spec.Get("git_config")
	if !config.Truth() {
		return nil
	}
	one := func(key string) string { return s.List.Resolve(config.Get(key).scalar()) }
	all := func(key string) (texts []string) {
		for item := range config.Get(key).Strings() {
			texts = append(texts, s.List.Resolve(item.Text()))
		}
		return texts
	}
	return &GitConfig{
		URL: one("url"), RepoName: one("repo_name"), Tag: one("tag"), Commit: one("commit"), CloneInto: one("clone_into"),
		Recursive: config.Get("recursive").Truth(), KeepGitDir: config.Get("keep_git_dir").Truth(),
		Submodules: all("recurse_submodules"), ExtraConfig: all("extra_config_params"),
	}
}
