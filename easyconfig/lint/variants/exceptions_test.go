package variants

import (
	"strings"
	"testing"
)

func TestUpstreamsExceptions(t *testing.T) {
	// Each key is a dependency and its variants, written version[suffix]=user.
	for written, pass := range map[string]bool{
		"zlib 1=A 2=B":                                false,
		"Java 11=A 11.0.2=A":                          true,
		"Java 1=A 11=B":                               false,
		"Java 11=A 1.8.0_311=B-1-Java-1.8":            true,
		"HTSlib 1.9=A 1.10=BCFtools-1.10-GCC":         true,
		"HTSlib 1.9=A 1.10=BCFtools-1.9-GCC":          false,
		"Meson 1=meson-python-1 2=meson-python-2":     true,
		"Boost 1=Boost.Python-1-x 2=Boost.Python-2-x": false,
		"HDF5 1=A 1-serial=B":                         true,
		"HDF5 1=A 1-serial=B 2-serial=C":              false,
		"binutils 2=A 2-gold=B":                       true,
		"R 4=A 3-Python-2.7=B":                        true,
		"METIS 5=A 5-int64=B-int64":                   true,
		"METIS 5=A 5-int64=B":                         false,
		"METIS 5=A 6-int64=B-int64":                   false,
		"NCCL 1-CUDA-11.7=A 2-CUDA-12.1=B":            true,
		"libxc 6=A 4.3=libGridXC-1 5.1=Elk-7":         true,
		"libxc 4.3=libGridXC-1 5.1=Elk-7":             false,
		"Python 2.7=A 3.11=B":                         true,
		"Python 3.10=A 3.11=B":                        false,
		"numpy 1-Python-2.7.18=A 2=B":                 true,
		"numpy 1-Python-2.7.18=A 2-Python-3.8=B":      false,
	} {
		words, used := strings.Fields(written), Usage{}
		for _, word := range words[1:] {
			name, user, _ := strings.Cut(word, "=")
			version, _, _ := strings.Cut(name, "-")
			used[Variant{Version: version, Suffix: name[len(version):]}] = []string{user + ".eb"}
		}
		if clashing := NewPolicy(words[0], nil, BuiltinAlternatives(false)).Clashing(used); (len(clashing) == 0) != pass {
			t.Errorf("%s: %v clash", written, clashing)
		}
	}
}

func TestExceptionsAreValidated(t *testing.T) {
	for _, e := range upstreamExceptions().Allow {
		if err := e.Validate(); err != nil {
			t.Errorf("%s: %v", e.Dependency, err)
		}
	}
	for _, e := range []Exception{{}, {Dependency: "Z", Users: []string{"A-[1"}}} {
		if e.Validate() == nil {
			t.Errorf("%+v passed", e)
		}
	}
}
