dnl What the common macros of Autoconf, Automake, pkg-config and the Autoconf Archive mean for what a build needs.
dnl They expand to shell, with the commands of configure.go. m4_command defines one that stands as a command.
dnl A release cannot define these anew.

dnl The language.
m4_define([m4_ifval], [m4_if([$1], [], [$3], [$2])])
m4_define([m4_ifvaln], [m4_if([$1], [], [$3], [$2])
])
m4_define([m4_ifblank], [m4_if(m4_normalize([$1]), [], [$2], [$3])])
m4_define([m4_ifnblank], [m4_ifblank([$1], [$3], [$2])])
m4_define([m4_default], [m4_ifval([$1], [$1], [$2])])
m4_define([m4_default_nblank], [m4_ifblank([$1], [$2], [$1])])
m4_define([m4_ifndef], [m4_ifdef([$1], [$3], [$2])])
m4_define([m4_case], [m4_if([$#], [1], [], [$#], [2], [$2], [$1], [$2], [$3], [$#], [3], [], [m4_case([$1], m4_shift(m4_shift(m4_shift($@))))])])
m4_define([m4_quote], [[$*]])
m4_define([m4_foreach_w], [m4_foreach([$1], m4_quote(m4_translit(m4_normalize([$2]), [ ], [,])), [$3])])
m4_define([m4_toupper], [m4_translit([$1], [a-z], [A-Z])])
m4_define([m4_tolower], [m4_translit([$1], [A-Z], [a-z])])
m4_define([AS_TR_SH], [m4_translit([$1], [-./+ *], [___p_p])])
m4_define([AS_TR_CPP], [m4_toupper(AS_TR_SH([$1]))])
m4_define([AS_VAR_PUSHDEF], [m4_pushdef([$1], AS_TR_SH([$2]))])
m4_define([AS_VAR_POPDEF], [m4_popdef([$1])])
m4_define([AU_ALIAS], [m4_define([$1], [$2($][@)])])
m4_define([AS_ECHO], [echo $1])
m4_define([m4_choose], [if $1
then :
$2
else :
$3
fi])
m4_command([AS_IF], [m4_choose([$1], [$2], [m4_if([$4], [], [$3], [AS_IF(m4_shift(m4_shift($@)))])])])
m4_define([m4_patterns], [m4_if([$#], [1], [*[)] $1
;;], [$1[)] $2
;;
m4_if([$#], [2], [], [m4_patterns(m4_shift(m4_shift($@)))])])])
m4_command([AS_CASE], [case $1 in
m4_patterns(m4_shift($@))
esac])
m4_command([AS_VAR_IF], [m4_choose([test "x$$1" = x$2], [$3], [$4])])
m4_command([AS_VAR_SET_IF], [m4_choose([test -n "$$1"], [$2], [$3])])
m4_command([AS_VAR_SET], [eval $1=
$1=$2])
m4_command([AC_SUBST], [m4_ifval([$2], [$1=$2])])
m4_command([AC_CACHE_CHECK], [$3])
m4_command([AC_CACHE_VAL], [$2])
m4_command([AC_MSG_ERROR], [exit 1])
m4_command([AC_MSG_FAILURE], [exit 1])
m4_command([AS_ERROR], [exit 1])
m4_command([AC_ERROR], [exit 1])
m4_command([AS_EXIT], [exit m4_default([$1], [1])])
m4_command([AM_CONDITIONAL], [m4_choose([$2], [$1_TRUE=], [$1_TRUE=no])])
m4_command([AM_COND_IF], [m4_choose([test -z "$$1_TRUE"], [$2], [$3])])

dnl Options.
m4_define([AC_INIT], [m4_project($@)
])
m4_command([AC_ARG_WITH], [m4_choose([ebsmith_option with "$1"], [$3], [$4])])
m4_command([AC_ARG_ENABLE], [m4_choose([ebsmith_option enable "$1"], [$3], [$4])])
m4_command([AC_ARG_VAR], [ebsmith_declare $1])
m4_command([AC_CONFIG_SUBDIRS], [ebsmith_opaque])
m4_command([AC_DISABLE_SHARED], [: ${enable_shared:=no}])
m4_command([AM_DISABLE_SHARED], [AC_DISABLE_SHARED])
m4_command([LT_INIT], [case "m4_normalize([$1])" in *disable-shared*[)] AC_DISABLE_SHARED;; esac
: ${enable_shared:=yes} ${enable_static:=$ebsmith_unknown}])
m4_command([AC_PROG_LIBTOOL], [LT_INIT])
m4_command([AM_PROG_LIBTOOL], [LT_INIT])
m4_command([AM_INIT_AUTOMAKE])

dnl Tests whose result cannot be told, unless a header of theirs is missing.
m4_command([AC_COMPILE_IFELSE], [m4_choose(m4_includes([$1])[ebsmith_perhaps], [$2], [$3])])
m4_command([AC_TRY_COMPILE], [m4_choose(m4_includes([$1])[ebsmith_perhaps], [$3], [$4])])
AU_ALIAS([AC_TRY_LINK], [AC_TRY_COMPILE])
m4_foreach([name], [AC_LINK_IFELSE, AC_RUN_IFELSE, AC_PREPROC_IFELSE, AC_TRY_RUN, AC_TRY_CPP, AC_TRY_LINK_FUNC, AC_CHECK_FUNC, AC_CHECK_FUNCS,
  AC_CHECK_DECL, AC_CHECK_DECLS, AC_CHECK_TYPES, AC_CHECK_MEMBER, AC_CHECK_MEMBERS, AC_CHECK_FILE], [AU_ALIAS(name, [AC_COMPILE_IFELSE])])

dnl Look-ups.
m4_command([AC_CHECK_LIB], [m4_choose([ebsmith_library m4_place "$1" "m4_normalize([$2])"], [$3], [$4])])
m4_command([AC_HAVE_LIBRARY], [AC_CHECK_LIB([$1], [main], [$2], [$3])])
m4_command([AC_SEARCH_LIBS], [m4_choose([ebsmith_search m4_place "m4_normalize([$1])" m4_normalize([$2])], [$3], [$4])])
m4_command([AC_CHECK_HEADER], [m4_choose([ebsmith_header m4_place m4_normalize([$1])], [$2], [$3])])
m4_command([AC_CHECK_HEADERS], [for ac_header in m4_normalize([$1]); do m4_choose([ebsmith_header m4_place $ac_header], [$2], [$3]); done])
AU_ALIAS([AC_CHECK_HEADERS_ONCE], [AC_CHECK_HEADERS])
m4_command([AC_CHECK_PROG], [m4_choose([ebsmith_program m4_place $1 m4_normalize([$2])], [$1="$3"], [$1="$4"])])
m4_command([AC_CHECK_PROGS], [ebsmith_program m4_place $1 m4_normalize([$2]) || $1="$3"])
m4_foreach([name], [AC_PATH_PROG, AC_PATH_PROGS, AC_CHECK_TOOL, AC_CHECK_TOOLS, AC_PATH_TOOL, AX_WITH_PROG], [AU_ALIAS(name, [AC_CHECK_PROGS])])
m4_command([AC_PROG_FC], [ebsmith_program m4_place ac_fc gfortran])
m4_command([AC_PROG_F77], [AC_PROG_FC])
m4_command([PKG_PROG_PKG_CONFIG], [ebsmith_packages m4_place PKG_CONFIG])
m4_command([PKG_CHECK_EXISTS], [m4_choose([ebsmith_packages m4_place pkg "$1"], [$2], [$3])])
m4_command([PKG_CHECK_MODULES], [m4_choose([ebsmith_packages m4_place "$1" "$2"], [$3], [m4_default([$4], [exit 1])])])
AU_ALIAS([PKG_CHECK_MODULES_STATIC], [PKG_CHECK_MODULES])

dnl m4_package(OPTION, KIND NAME [VERSION], VARIABLE, IF-FOUND, IF-NOT) is a macro with options of its own.
m4_command([m4_package], [ebsmith_opaque
m4_choose([ebsmith_option with $1; test "x$with_$1" != xno && ebsmith_find m4_place $2], [$3=yes
$4], [$3=no
test "x$with_$1" = xno || { :
$5
}])])
m4_command([AX_MPI], [m4_package([mpi], [program mpicc], [ax_mpi_ok], [$1], [$2])])
m4_command([AX_PROG_CC_MPI], [m4_choose([m4_default([$1], [true])], [AX_MPI([$2], [m4_default([$3], [exit 1])])], [$3])])
m4_foreach([name], [AX_PROG_CXX_MPI, AX_PROG_FC_MPI, AX_PROG_F77_MPI], [AU_ALIAS(name, [AX_PROG_CC_MPI])])
m4_command([LX_FIND_MPI], [AX_MPI
have_C_mpi=$ax_mpi_ok have_CXX_mpi=$ax_mpi_ok have_F_mpi=$ax_mpi_ok have_F77_mpi=$ax_mpi_ok])
m4_command([AX_BLAS], [m4_package([blas], [library blas], [ax_blas_ok], [$1], [$2])
acx_blas_ok=$ax_blas_ok])
m4_command([AX_LAPACK], [m4_package([lapack], [library lapack], [ax_lapack_ok], [$1], [$2])
acx_lapack_ok=$ax_lapack_ok])
m4_command([AX_PTHREAD], [ax_pthread_ok=yes acx_pthread_ok=yes
$1])
m4_command([AX_OPENMP], [$1])
m4_foreach([name], [MPI, BLAS, LAPACK, PTHREAD], [AU_ALIAS([ACX_]name, [AX_]name)])
m4_command([AX_BOOST_BASE], [m4_package([boost], [package Boost "$1"], [succeeded], [$2], [$3])])
m4_command([BOOST_REQUIRE], [AX_BOOST_BASE([$1], [], [m4_default([$2], [exit 1])])])
m4_command([AX_CHECK_ZLIB], [m4_package([zlib], [library z], [zlib_cv_libz], [$1], [m4_default([$2], [exit 1])])])
m4_command([AX_CHECK_OPENSSL], [m4_package([openssl], [library ssl], [ax_openssl_ok], [$1], [$2])])
m4_command([AX_LIB_READLINE], [m4_choose([ebsmith_find m4_place library readline], [ax_cv_lib_readline=-lreadline], [ax_cv_lib_readline=no])])
m4_command([AX_WITH_CURSES], [m4_package([curses], [library ncurses], [ax_cv_curses])])
m4_command([AX_LIB_HDF5], [m4_package([hdf5], [program h5cc], [with_hdf5])])
m4_command([AX_LIB_NETCDF4], [m4_package([netcdf4], [program nc-config], [with_netcdf4])])
m4_command([AX_PATH_GSL], [m4_package([gsl], [module gsl "$1"], [ax_gsl_ok], [$2], [$3])])
AU_ALIAS([AM_PATH_GSL], [AX_PATH_GSL])
m4_command([AM_PATH_XML2], [m4_package([xml], [module libxml-2.0 "$1"], [ax_xml_ok], [$2], [$3])])
m4_command([AM_PATH_PYTHON], [m4_choose([ebsmith_program m4_place PYTHON python3], [$2], [m4_default([PYTHON=:
$3], [exit 1])])])
m4_command([AX_PYTHON_DEVEL], [ebsmith_header m4_place Python.h m4_ifval([$2], [], [|| exit 1])])
