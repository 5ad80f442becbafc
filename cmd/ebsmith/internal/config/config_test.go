package config

import (
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func loadText(src string) (*Settings, error) {
	return Find("/site", func(path string) ([]byte, error) {
		if path != "/site/"+FileName {
			return nil, os.ErrNotExist
		}
		return []byte(src), nil
	})
}

func TestSettingsAsPeopleSaveThem(t *testing.T) {
	const src = "format = 1\nrobot = ['café']\n\n[bump.pin]\n\tCUDA = '12.6.0'\n"
	for _, saved := range []string{src, "\ufeff" + src, strings.ReplaceAll(src, "\n", "\r\n"), strings.TrimSpace(src)} {
		settings, err := loadText(saved)
		if err != nil || settings.Bump.Pin["CUDA"] != "12.6.0" || settings.resolve(settings.Robot[0]) != "/site/café" {
			t.Errorf("%q: got %+v, %v", saved, settings, err)
		}
	}
}

func TestBadSettingsNameLineAndCause(t *testing.T) {
	for src, want := range map[string]string{
		"arch = 'x'\n\n[bump]\n# pins\npins = {}\n": ":5: unknown key bump.pins",
		"robot = [\n":                       ":1:",
		"\nrobot = 'one'\n":                 "line 2",
		"\n# Ren\xe9\n":                     "UTF-8",
		"[bump.prefer]\nCMake = '< four'\n": "[bump.prefer] CMake",
		"format = 2\nlater = 1\n":           "needs a newer ebsmith",
	} {
		if _, err := loadText(src); err == nil || !strings.HasPrefix(err.Error(), "/site/.ebsmith.toml") || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", src, err, want)
		}
	}
}

func TestTheUsersEasyBuildFileOverridesTheSystems(t *testing.T) {
	home := t.TempDir()
	for path, src := range map[string]string{
		"etc/easybuild.d/site.cfg":     "[config]\nprefix: /apps/%(USER)s\nsourcepath = %(prefix)s/100%% # full\nbuildpath = %(scratch)s\n[basic]\nrobot-paths = /site\n",
		".config/easybuild/config.cfg": "[basic]\r\n# robot = /old\r\nrobot-paths = %(DEFAULT_ROBOT_PATHS)s:%(HOME)s/mine\r\n",
	} {
		if err := os.MkdirAll(filepath.Dir(filepath.Join(home, path)), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(home, path), []byte(src), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	for name, value := range map[string]string{"HOME": home, "XDG_CONFIG_HOME": "", "XDG_CONFIG_DIRS": home + "/etc", "EASYBUILD_CONFIGFILES": ""} {
		t.Setenv(name, value)
	}
	for name, want := range map[string]string{"robot": "", "robot-paths": ":" + home + "/mine", "sourcepath": "/apps/" + userName() + "/100% # full"} {
		if got, err := EasyBuildOption(name); got != want || err != nil {
			t.Errorf("%s is %q (%v), want %q", name, got, err, want)
		}
	}
	if got, err := EasyBuildOption("buildpath"); err == nil {
		t.Errorf("an undefined name gives %q", got)
	}
}

func TestThePageOfSettingsHasEveryKeyWithAValidExample(t *testing.T) {
	page, err := os.ReadFile("../../../../docs/settings.md")
	if err != nil {
		t.Fatal(err)
	}
	_, table, _ := strings.Cut(string(page), "## All settings")
	table, _, _ = strings.Cut(table, "\n## ")
	var shown []string
	for _, row := range regexp.MustCompile("(?m)^\\| `(.+?)` \\| `(.+?)` \\|").FindAllStringSubmatch(table, -1) {
		shown = append(shown, row[1])
		if _, err := loadText(row[1] + " = " + row[2]); err != nil {
			t.Errorf("the example of %s: %v", row[1], err)
		}
	}
	if keys := keysOf(reflect.TypeFor[Settings](), ""); !slices.Equal(slices.Sorted(slices.Values(shown)), slices.Sorted(slices.Values(keys))) {
		t.Errorf("the page has %v, but the keys are %v", shown, keys)
	}
}

func keysOf(table reflect.Type, prefix string) (keys []string) {
	for _, field := range reflect.VisibleFields(table) {
		switch key := field.Tag.Get("toml"); {
		case key == "" || key == "-":
		case prefix == "" && field.Type.Kind() == reflect.Struct:
			keys = append(keys, keysOf(field.Type, key+".")...)
		default:
			keys = append(keys, prefix+key)
		}
	}
	return keys
}
