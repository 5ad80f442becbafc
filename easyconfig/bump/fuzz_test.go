package bump_test

import (
	"testing"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/bump"
)

// FuzzFile holds that any file is either refused or gets exactly what was asked for.
func FuzzFile(f *testing.F) {
	for _, body := range []string{
		"v = '1'\ndependencies = [('zlib', v + '.0'), ('CUDA', '20.0', '', True), ('NCCL', '5.0', '-CUDA-%(cudaver)s')]",
		"builddependencies = [[('binutils', '3.0')], [('Python', f'{3}.20.1', '', ('GCCcore', '20.1'))]]\nmulti_deps = {'Python': ['2.7.18']}",
		"versionsuffix = '-Python-3.20'\nif ARCH == 'x86_64':\n\tdependencies = [{'name': 'zlib', 'version': 1.0}, ('Python', {'arch=*': '3.20.1'})]",
		"version = '.'.join(['1', '{}'.format(0)])\nexts_list = ['a', (name, '1.0', {'sources': ['%s.tgz' % 'ab12cd3']})]",
	} {
		f.Add(source("wren 1.0 GCCcore/20.1", body))
	}
	s := solver()
	f.Fuzz(func(t *testing.T, src string) {
		base, err := easyconfig.Parse("base.eb", src, easyconfig.Options{})
		if err != nil {
			return
		}
		for _, request := range []bump.Request{
			{Toolchain: "GCC/21.1", Version: "2.5", Deps: []bump.Dep{{Name: "CUDA"}}},
			{Toolchain: "system", Version: "2.5", Drop: []string{"CUDA"}, Exts: map[string]string{"wren": "3"}},
		} {
			result, err := bump.File(s, base, request)
			if err != nil {
				t.Fatal(err)
			}
			if made := result.File; made == nil && !result.Remarks.HasOpen() || made != nil && (made.Version() != "2.5" || made.Toolchain().String() != request.Toolchain) {
				t.Fatalf("got %+v", result)
			}
		}
	})
}
