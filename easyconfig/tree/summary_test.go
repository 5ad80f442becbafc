package tree_test

import (
	"fmt"
	"io/fs"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"testing/synctest"

	"github.com/ebsmith/ebsmith/easyconfig"
	"github.com/ebsmith/ebsmith/easyconfig/tree"
)

func TestTheSummaryIsMadeOnceFromOneReading(t *testing.T) {
	files := &watched{FS: fstest.MapFS{"Wren-1.eb": {Data: []byte(`name = 'Wren'
version = '1'
toolchain = SYSTEM
modextravars = {'EBROOTBIRD': '%(installdir)s', 'WREN_HOME': ''}
builddependencies = [('cray/1', EXTERNAL_MODULE), ('make', '4')]
dependencies = [('zlib', '%(version)s', '-x')]
hiddendependencies = dependencies
moduleclass = 'lib'
`)}}}
	entry := open(files).Find(easyconfig.Spec{Name: "Wren", Version: "1"})
	s := entry.Summary()
	want := []tree.Need{
		{Spec: easyconfig.Spec{Name: "make", Version: "4"}, Role: easyconfig.Build, Index: 1},
		{Spec: easyconfig.Spec{Name: "zlib", Version: "1", Suffix: "-x"}, Role: easyconfig.Runtime, Index: 2},
	}
	if s.Err != nil || s.Spec.String() != "Wren/1" || s.ModuleClass != "lib" || !slices.Equal(s.Needs, want) {
		t.Errorf("got %+v", s)
	}
	file, _ := entry.Load()
	if entry.Release(); entry.HasLoaded(file) || entry.Summary() != s {
		t.Error("a release must drop the file and keep the summary")
	}
	if !s.HasExternal || !slices.Equal(s.RootVariables, []string{"EBROOTBIRD"}) {
		t.Errorf("got %+v", s)
	}
	if want := []string{".", "Wren-1.eb"}; !slices.Equal(files.opened, want) {
		t.Errorf("opened %v, want %v", files.opened, want)
	}
}

func TestATrialRunBelongsToTheReleaseWithItsCompiler(t *testing.T) {
	files := future()
	put(files, "*", "GCCcore", "13.3.0", "system", "")
	put(files, "*", "GCC", "13.3.0", "system", "('GCCcore', version)")
	put(files, "*", "foss", "2024.05", "system", "('GCC', '13.3.0')")
	put(files, "*", "gompi", "2024.05", "system", "('GCC', '13.3.0')")
	trees := open(files)
	for of, want := range map[string]string{
		"foss/2024.05": "2024a", "GCC/13.3.0": "2024a", "gmpich/2024a": "2024a", "GCCcore/12.3.0": "2023a", "foss/2030.11": "2030.11", "system/system": "",
	} {
		if got := trees.GenerationOf(toolchain(of)); got != want {
			t.Errorf("%s is in %q, want %q", of, got, want)
		}
	}
}

// stalled lets no easyconfig be opened until it is released.
type stalled struct {
	fs.FS
	waiting  atomic.Int32
	released chan struct{}
}

func (s *stalled) Open(name string) (fs.File, error) {
	if strings.HasSuffix(name, ".eb") {
		s.waiting.Add(1)
		<-s.released
	}
	return s.FS.Open(name)
}

func TestWaitsOverlapOnOneCPU(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	synctest.Test(t, func(t *testing.T) {
		files := fstest.MapFS{}
		for i := range 200 {
			put(files, "*", "Wren", fmt.Sprint(i), "system", "")
		}
		slow := &stalled{FS: files, released: make(chan struct{})}
		go tree.SummariseAll(open(slow).All())
		synctest.Wait()
		if got := slow.waiting.Load(); got != 64 {
			t.Errorf("%d calls are in flight", got)
		}
		close(slow.released)
	})
}
