package facts

import (
	"slices"
	"strings"
)

// This file holds what the readers of Make, Autoconf and Meson must know of the things that builds look for.

// foreign is what only other systems have.
var foreign = names{
	PackageName: "appleframeworks corefoundation foundation coreservices cocoa iokit systemconfiguration",
	LibraryName: `ws2_32 wsock32 winmm gdi32 user32 kernel32 shell32 shlwapi advapi32 ole32 oleaut32 psapi iphlpapi bcrypt crypt32 secur32 userenv
		winhttp wldap32 dbghelp opengl32 glu32 mingw* socket xnet inet network bind posix4 gen sun ucb seq dld svld kstat kvm perfstat
		sendfile execinfo c_r pthreadgc* log`,
	HeaderName: `windows.h windef.h winsock*.h ws2*.h wincrypt.h io.h direct.h process.h conio.h share.h crtdbg.h mach/* mach-o/* machine/* libkern/*
		os.h dl.h ieeefp.h ndir.h vfork.h minix/* opengl/* corefoundation/* carbon/* port.h util.h libutil.h pthread_np.h xlocale.h`,
	ProgramName: "windres dlltool cygpath cl cl.exe xcrun xcodebuild sw_vers brew port wine wine64",
}

// IsForeign reports whether what a build looks for under a name belongs to another system than Linux.
func IsForeign(sort Sort, name string) bool { return foreign.has(sort, name) }

// IsFoldedIntoLibc reports whether glibc has the functions that other systems keep in a library.
func IsFoldedIntoLibc(library string) bool {
	return slices.Contains(strings.Fields("iconv intl argp fts obstack bsd compat"), library) || IsForeign(LibraryName, library)
}

// IsBuildProgram reports whether a command in a Makefile is a compiler or a generator that the system need not have.
func IsBuildProgram(name string) bool {
	return slices.Contains(strings.Fields(`mpicc mpicxx mpic++ mpif77 mpif90 mpifort nvcc hipcc gfortran h5cc h5pcc h5fc h5pfc
		bison yacc flex lex gperf ragel re2c swig protoc cmake meson go cargo javac ant ghc valac nasm yasm cython`), name)
}

// ProgramOfMeson returns what Meson runs for a language, or for a function of a module such as "gnome.mkenums", or "".
func ProgramOfMeson(name string) string {
	return map[string]string{
		"fortran": "gfortran", "cuda": "nvcc", "vala": "valac", "rust": "rustc", "cython": "cython", "java": "javac", "nasm": "nasm",
		"gnome.generate_gir": "g-ir-scanner", "gnome.generate_vapi": "vapigen", "gnome.compile_resources": "glib-compile-resources",
		"gnome.gdbus_codegen": "gdbus-codegen", "gnome.genmarshal": "glib-genmarshal", "gnome.mkenums": "glib-mkenums",
		"gnome.mkenums_simple": "glib-mkenums", "gnome.gtkdoc": "gtkdoc-scan", "i18n.merge_file": "msgfmt",
	}[name]
}

// PackageOfMeson returns CMake's name for a dependency that Meson finds in a way of its own, or "".
func PackageOfMeson(name string) string {
	return map[string]string{"boost": "Boost", "cuda": "CUDAToolkit", "mpi": "MPI", "hdf5": "HDF5", "llvm": "LLVM", "jni": "JNI"}[name]
}

// Software that runs builds.
const (
	Meson     = "Meson"
	Autotools = "Autotools"
	Autoconf  = "Autoconf"
	Pkgconf   = "pkgconf"
)

// MostSystemsRun reports whether a program is so common that builds do without a dependency for it.
func MostSystemsRun(program string) bool {
	return slices.Contains(strings.Fields("perl python python3 pkg-config pkgconf m4 bzip2 xz file wget curl"), program)
}
