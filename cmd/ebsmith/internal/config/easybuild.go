package config

import (
	"cmp"
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/ini.v1"
)

// EasyBuildOption returns the value that EasyBuild's own configuration files give an option such as robot-paths, or "".
// The default robot paths come out as an empty item, which stands for them on the command line too.
func EasyBuildOption(name string) (string, error) {
	home, _ := os.UserHomeDir() // without one, paths below it are not found
	merged := ini.Empty(ini.LoadOptions{Loose: true, IgnoreInlineComment: true, IgnoreContinuation: true, AllowPythonMultilineValues: true})
	constants := merged.Section(ini.DefaultSection)
	constants.Key("HOME").SetValue(home)
	constants.Key("DEFAULT_ROBOT_PATHS").SetValue("")
	constants.Key("DEFAULT_REPOSITORYPATH").SetValue(filepath.Join(home, ".local", "easybuild", "ebfiles_repo"))
	for _, path := range easyBuildFiles() {
		if err := merged.Append(path); err != nil {
			return "", fmt.Errorf("%s: %s", path, strings.TrimSpace(err.Error()))
		}
	}
	value := ""
	for _, section := range merged.Sections() {
		if section.HasKey(name) {
			constants.Key("USER").SetValue(userName())
			value = section.Key(name).String()
		}
	}
	if strings.Contains(strings.ReplaceAll(value, "%%", ""), "%(") {
		return "", fmt.Errorf("%s = %s names something that its section does not define", name, value)
	}
	return strings.ReplaceAll(value, "%%", "%"), nil
}

// userName falls back on the variable, as a program without cgo sees no users of a directory service.
func userName() string {
	if self, err := user.LookupId(strconv.Itoa(os.Geteuid())); err == nil {
		return self.Username
	}
	return os.Getenv("USER")
}

// easyBuildFiles lists the files in the order in which they override each other.
func easyBuildFiles() []string {
	var paths []string
	for _, dir := range slices.Backward(filepath.SplitList(cmp.Or(os.Getenv("XDG_CONFIG_DIRS"), "/etc/xdg"))) {
		found, _ := filepath.Glob(filepath.Join(dir, "easybuild.d", "*.cfg"))
		paths = append(paths, found...)
	}
	own := cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(os.Getenv("HOME"), ".config"))
	paths = append(paths, filepath.Join(own, "easybuild", "config.cfg"))
	ignored := append(strings.Split(os.Getenv("EASYBUILD_IGNORECONFIGFILES"), ","), "")
	paths = append(paths, strings.Split(os.Getenv("EASYBUILD_CONFIGFILES"), ",")...)
	return slices.DeleteFunc(paths, func(path string) bool { return slices.Contains(ignored, path) })
}
