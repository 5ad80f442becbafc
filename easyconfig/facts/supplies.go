package facts

import (
	"path"
	"slices"
	"strings"
)

// This file holds what a tree cannot tell of who provides what: the part of the system and of the toolchain,
// and files that no easyconfig names.

// A Sort is a way in which a build names what it looks for.
type Sort uint8

// The sorts of names. A package is one of CMake or of pkg-config.
const (
	PackageName Sort = iota
	LibraryName
	HeaderName
	ProgramName
)

// names holds, by sort, patterns in lower case with blanks between them.
type names [ProgramName + 1]string

func (n names) has(sort Sort, name string) bool {
	name = strings.ToLower(name)
	for pattern := range strings.FieldsSeq(n[sort]) {
		if matched, _ := path.Match(pattern, name); matched {
			return true
		}
	}
	return false
}

// ofSystem is glibc, the kernel's headers, the compiler, and the programs that EasyBuild itself counts on.
var ofSystem = names{
	PackageName: `threads openmp openacc atomic libatomic filesystem backtrace iconv intl dl m libm math rt librt git unixcommands
		packagehandlestandardargs packagemessage patch`,
	LibraryName: `c m mvec dl rt pthread pthreads util resolv nsl anl crypt gcc gcc_s gcc_eh gcov stdc++ stdc++fs supc++ gomp gfortran
		quadmath atomic asan tsan ubsan lsan ssp`,
	HeaderName: `sys/* linux/* asm/* asm-generic/* bits/* net/* netinet/* arpa/* *intrin.h arm_*.h altivec.h cpuid.h omp.h quadmath.h std*.h
		aio.h alloca.h argp.h assert.h byteswap.h complex.h ctype.h cxxabi.h dirent.h dlfcn.h elf.h endian.h err.h errno.h error.h execinfo.h
		fcntl.h features.h fenv.h float.h fnmatch.h fts.h ftw.h getopt.h glob.h grp.h iconv.h ifaddrs.h inttypes.h langinfo.h libgen.h
		libintl.h limits.h link.h locale.h malloc.h math.h memory.h mntent.h mqueue.h netdb.h obstack.h paths.h poll.h pthread.h pty.h pwd.h
		regex.h resolv.h sched.h search.h semaphore.h setjmp.h signal.h spawn.h string.h strings.h sysexits.h syslog.h termios.h threads.h
		time.h ucontext.h unistd.h unwind.h utime.h utmp.h utmpx.h values.h wchar.h wctype.h wordexp.h`,
	ProgramName: `cc c++ cpp gcc g++ gfortran gcov gcc-* ar as ld ld.* nm objcopy objdump ranlib readelf strip size strings ldd ldconfig
		sh bash env awk gawk sed grep egrep fgrep find xargs make gmake patch diff cmp tar gzip gunzip zcat unzip git which hostname
		basename cat chmod cp cut date dirname echo expr false head id install ln ls mkdir mktemp mv nproc od printf pwd readlink realpath rm
		rmdir seq sleep sort tail tee test touch tr true uname uniq wc md5sum sha*sum`,
}

// SystemBrings reports whether any Linux that EasyBuild runs on, with a compiler, has what a build looks for under a name.
func SystemBrings(sort Sort, name string) bool { return ofSystem.has(sort, name) }

// A ToolchainPart is an interface that toolchains implement, from some level on.
type ToolchainPart struct {
	Name string
	// Software implements it.
	Software []string

	asked names
}

var (
	mpis   = strings.Fields("OpenMPI impi MPICH MPICH2 MVAPICH MVAPICH2 psmpi SpectrumMPI")
	blases = strings.Fields("FlexiBLAS OpenBLAS imkl BLIS AOCL-BLAS ATLAS NVPL")

	toolchainParts = []ToolchainPart{
		{"MPI", mpis, names{
			"mpi mpi-* mpi_c* mpi_fortran ompi ompi-* openmpi mpich", "mpi mpi_* mpich mpicxx mpifort", "mpi.h mpif.h mpi.mod mpi_f08.mod",
			"mpicc mpicxx mpic++ mpif77 mpif90 mpifort mpirun mpiexec",
		}},
		{"BLAS", blases, names{"blas cblas openblas flexiblas", "blas cblas openblas flexiblas", "cblas.h", ""}},
		{"LAPACK", blases, names{"lapack lapacke", "lapack lapacke", "lapack.h lapacke.h", ""}},
		{"ScaLAPACK", []string{"ScaLAPACK", "imkl-FFTW"}, names{"scalapack scalapack-* blacs", "scalapack scalapack-* blacs", "", ""}},
		{"FFTW with MPI", []string{"FFTW.MPI", "imkl-FFTW"}, names{"fftw3*[-_]mpi", "fftw3*_mpi", "fftw3-mpi.*", ""}},
		{"FFTW", []string{"FFTW", "imkl"}, names{"fftw fftw[fl] fftw3*", "fftw3*", "fftw3.*", ""}},
	}
)

// ToolchainPartFor returns the part of a toolchain that a build looks for under a name.
func ToolchainPartFor(sort Sort, name string) (part ToolchainPart, ok bool) {
	at := slices.IndexFunc(toolchainParts, func(p ToolchainPart) bool { return p.asked.has(sort, name) })
	if at < 0 {
		return part, false
	}
	return toolchainParts[at], true
}

// ImplementsToolchainPart reports whether a software is an MPI, a BLAS or the like.
func ImplementsToolchainPart(software string) bool {
	return slices.ContainsFunc(toolchainParts, func(p ToolchainPart) bool { return slices.Contains(p.Software, software) })
}

// LevelsAbove returns the toolchains that may lie on one, in the order in which to try them.
func LevelsAbove(toolchain string) []string {
	for _, ladder := range [][]string{CommonLevels(), {IntelCompilers, "iimpi", "iimkl", "intel"}} {
		if at := slices.Index(ladder, toolchain); at >= 0 {
			return ladder[at+1:]
		}
	}
	return nil
}

// unnamed holds widely used files that their software's easyconfigs do not name, mostly since an easyblock makes the
// sanity check. "cmake/X" stands for a module with which CMake itself finds the software.
var unnamed = map[string]string{
	"Autotools":      "bin/autoreconf bin/autoconf bin/automake bin/aclocal bin/libtoolize",
	"binutils":       "lib/libbfd.a lib/libiberty.a lib/libopcodes.a include/bfd.h",
	"Bison":          "bin/yacc",
	"bzip2":          "lib/libbz2.so include/bzlib.h",
	"CUDA":           "bin/nvcc cmake/CUDAToolkit include/cuda_runtime.h lib/libcudart.so lib/libcublas.so lib/libcufft.so lib/libcurand.so lib/libcusolver.so lib/libcusparse.so lib/libnvrtc.so lib/libnvToolsExt.so include/nvToolsExt.h",
	"flex":           "bin/lex lib/libfl.a include/FlexLexer.h",
	"freetype":       "include/ft2build.h",
	"gettext":        "bin/msgfmt bin/msgmerge bin/xgettext bin/autopoint",
	"GLib":           "gio-2.0.pc gio-unix-2.0.pc gobject-2.0.pc gmodule-2.0.pc gthread-2.0.pc bin/glib-mkenums bin/glib-genmarshal bin/glib-compile-resources bin/glib-compile-schemas bin/gdbus-codegen",
	"HDF5":           "bin/h5cc bin/h5pcc bin/h5fc",
	"Java":           "bin/javac bin/jar cmake/JNI include/jni.h",
	"libxml2":        "bin/xmllint bin/xml2-config include/libxml/parser.h",
	"LLVM":           "bin/llvm-config",
	"Mesa":           "cmake/OpenGL lib/libGL.so lib/libEGL.so lib/libOSMesa.so include/GL/gl.h",
	"ncurses":        "cmake/Curses lib/libcurses.so lib/libtermcap.so include/curses.h",
	"netCDF":         "bin/nc-config",
	"netCDF-C++4":    "netcdf-cxx4.pc",
	"netCDF-Fortran": "bin/nf-config lib/libnetcdff.so include/netcdf.mod include/netcdf.inc",
	"OpenSSL":        "lib/libssl.so lib/libcrypto.so",
	"pkgconf":        "bin/pkg-config cmake/PkgConfig",
	"Python":         "bin/python3 bin/python3-config python3-embed.pc cmake/Python3 cmake/PythonInterp cmake/PythonLibs",
	"imkl":           "cmake/MKL include/mkl.h lib/libmkl_rt.so lib/libmkl_core.so lib/libmkl_sequential.so lib/libmkl_gnu_thread.so lib/libmkl_intel_thread.so lib/libmkl_gf_lp64.so lib/libmkl_intel_lp64.so",
	"Pango":          "pangocairo.pc pangoft2.pc",
	"Qt5":            "cmake/Qt5Core cmake/Qt5Gui cmake/Qt5Widgets cmake/Qt5OpenGL cmake/Qt5Network cmake/Qt5Svg cmake/Qt5Xml",
	"R":              "bin/Rscript",
	"Rust":           "bin/cargo bin/rustc",
	"SciPy-bundle":   "cmake/NumPy",
	"SuiteSparse":    "lib/libamd.so lib/libcolamd.so lib/libcholmod.so lib/libcxsparse.so lib/libklu.so lib/libspqr.so lib/libumfpack.so lib/libsuitesparseconfig.so",
	"Vala":           "bin/valac bin/vapigen",
	"XZ":             "lib/liblzma.so include/lzma.h",
}

// UnnamedFiles returns files that a software installs, though its easyconfigs may not say so.
func UnnamedFiles(software string) []string { return strings.Fields(unnamed[software]) }

// IsOnlyHeaders reports whether a software has nothing to link with, where its easyconfigs do not show that.
func IsOnlyHeaders(software string) bool {
	return slices.Contains([]string{"Eigen", "pybind11"}, software)
}

// IsAnyProjectsName reports whether so many projects give a library or a header of their own a name that it points to none.
func IsAnyProjectsName(name string) bool {
	return slices.Contains(strings.Fields("base common config core main misc test tools types utils version"), name)
}

// ServesOnlyAuthors reports whether a software only documents, tests or examines others, so that a build
// which can do without it installs the same programs.
func ServesOnlyAuthors(software string) bool {
	return slices.Contains(strings.Fields(`Doxygen Graphviz texlive texinfo makeinfo gnuplot Ghostscript Pandoc help2man
		googletest googlebenchmark Catch2 Check CppUnit CUnit doctest pytest numdiff Valgrind GDB Cppcheck ccache git Subversion Mercurial`), software)
}

// SourceFolders returns the names that custom gives to the folder of a project's main build, likeliest first.
func SourceFolders() []string { return strings.Fields("src source sources cpp c++ cxx c fortran") }

// IsFortran reports whether a file with some ending is a source in Fortran, and whether it is compiled at all.
func IsFortran(ending string) (isFortran, isCompiled bool) {
	ending = strings.ToLower(ending)
	isFortran = slices.Contains([]string{".f", ".for", ".f77", ".f90", ".f95", ".f03", ".f08"}, ending)
	return isFortran, isFortran || slices.Contains([]string{".c", ".cc", ".cpp", ".cxx", ".cu"}, ending)
}

// ToolOfBackend returns the build system that a Python package, by its normalised name, runs as a build backend, or "".
func ToolOfBackend(name string) string {
	return map[string]string{"scikit-build": "CMake", "scikit-build-core": "CMake", "meson-python": "Meson"}[name]
}

// OldestCMakePolicy is the oldest version of CMake whose behaviour CMake 4 still has.
const OldestCMakePolicy = "3.5"

// HasOwnNumbering reports whether the versions of a file of pkg-config are not those of its software.
func HasOwnNumbering(module string) bool { return module == "freetype2" }

// partsOfPerl has those of the modules that come with Perl which others commonly ask for.
const partsOfPerl = `Archive::Tar Attribute::Handlers AutoLoader B Benchmark CPAN::Meta Carp Class::Struct Compress::Raw::Bzip2 Compress::Raw::Zlib
	Compress::Zlib Cwd Data::Dumper Digest::MD5 Digest::SHA DirHandle DynaLoader Encode English Env Errno Exporter ExtUtils::CBuilder
	ExtUtils::Install ExtUtils::MakeMaker ExtUtils::Manifest ExtUtils::ParseXS Fcntl File::Basename File::Compare File::Copy File::Fetch
	File::Find File::Glob File::Path File::Spec File::Spec::Functions File::Temp File::stat FileHandle Filter::Simple FindBin Getopt::Long Getopt::Std HTTP::Tiny
	Hash::Util I18N::Langinfo IO::Compress::Gzip IO::Dir IO::File IO::Handle IO::Pipe IO::Poll IO::Seekable IO::Select IO::Socket IO::Socket::INET IO::Uncompress::Gunzip
	IO::Zlib IPC::Cmd IPC::Open2 IPC::Open3 JSON::PP List::Util Locale::Maketext MIME::Base64 MIME::QuotedPrint Math::BigFloat Math::BigInt
	Math::BigRat Math::Complex Math::Trig Memoize Module::CoreList Module::Load Module::Metadata Net::FTP Net::Ping Net::SMTP POSIX
	Params::Check PerlIO Pod::Man Pod::Simple Pod::Text Pod::Usage Safe Scalar::Util SelectSaver Socket Storable Sub::Util Symbol
	Sys::Hostname Sys::Syslog TAP::Harness Term::ANSIColor Term::Cap Term::ReadLine Test::Builder Test::Harness Test::More Test::Simple
	Text::Abbrev Text::Balanced Text::ParseWords Text::Tabs Text::Wrap Thread::Queue Tie::Array Tie::File Tie::Handle Tie::Hash Tie::RefHash
	Tie::Scalar Time::HiRes Time::Local Time::Piece Time::Seconds Unicode::Collate Unicode::Normalize Unicode::UCD XSLoader Config Digest IO
	attributes autodie base bigint bignum bytes charnames constant diagnostics experimental feature fields if integer lib locale mro open
	overload parent perl re sort strict subs threads utf8 vars version warnings`

// Perl is the software that has the modules of [IsPartOfPerl].
const Perl = "Perl"

// PartsOfPerl returns the modules of [IsPartOfPerl].
func PartsOfPerl() []string { return strings.Fields(partsOfPerl) }

// IsPartOfPerl reports whether a module comes with the interpreter.
func IsPartOfPerl(module string) bool { return slices.Contains(strings.Fields(partsOfPerl), module) }
