AC_PREREQ([2.69])
AC_INIT([gamesched], [2.0.0])
AC_CONFIG_SRCDIR([include/gamesched.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([build-aux/m4])
AM_INIT_AUTOMAKE([1.14 foreign no-define subdir-objects -Wall])
AM_SILENT_RULES([yes])

dnl libtool's current:revision:age, which is not the release number.  Callers embed our structs,
dnl so any change of layout raises current and sets age to 0, which gives a new soname.
AC_SUBST([ABI_VERSION], [3:0:0])

AC_PROG_CC
AC_PROG_CXX
dnl On Windows, libtool takes a C++ compiler that does not work for Microsoft's, and then misplaces
dnl the DLL of the C library too.  It understands "no".
AC_LANG_PUSH([C++])
AC_COMPILE_IFELSE([AC_LANG_PROGRAM()], [], [CXX=no])
AC_LANG_POP([C++])
AM_PROG_AR
AC_PROG_LN_S
LT_INIT([win32-dll])

dnl For the CMake package, which must not be offered to a build of another width.
AC_COMPUTE_INT([POINTER_SIZE], [sizeof(void *)], [], [AC_MSG_ERROR([cannot size a pointer])])
AC_SUBST([POINTER_SIZE])

dnl TRY_FLAGS(variable, flags): adds those of the flags with which a program compiles and links.
AC_DEFUN([TRY_FLAGS], [
	saved_CFLAGS=$CFLAGS
	for flag in $2; do
		AC_MSG_CHECKING([whether $CC takes $flag])
		CFLAGS="$saved_CFLAGS -Werror $flag"
		AC_LINK_IFELSE([AC_LANG_SOURCE([int main(void) { return 0; }])],
			[$1="$$1 $flag"; AC_MSG_RESULT([yes])], [AC_MSG_RESULT([no])])
	done
	CFLAGS=$saved_CFLAGS
	AC_SUBST([$1])
])
TRY_FLAGS([WARNINGS], [-Wall -Wextra -Wpedantic -Wshadow -Wundef -Wvla])
TRY_FLAGS([C_FLAGS], [-std=c11 -Wstrict-prototypes -Wmissing-prototypes])
TRY_FLAGS([LIBRARY_FLAGS], [-Wconversion -Wcast-qual -fexceptions -fvisibility=hidden -fno-semantic-interposition])
TRY_FLAGS([LIBRARY_LINK_FLAGS], [-Wl,-Bsymbolic-functions])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make every warning an error])])
AS_IF([test "$enable_werror" = yes], [WARNINGS="$WARNINGS -Werror"])

dnl The rest is for tests, examples and the benchmark.  The library needs none of it, nor pkg-config.
AC_CHECK_TOOL([PKG_CONFIG], [pkg-config], [false])

dnl OPTIONAL_PACKAGE(prefix, module): sets have_prefix, prefix_CFLAGS and prefix_LIBS.
AC_DEFUN([OPTIONAL_PACKAGE], [
	AC_MSG_CHECKING([for $2])
	have_$1=no
	AS_IF([$PKG_CONFIG --exists $2], [
		have_$1=yes
		$1_CFLAGS=`$PKG_CONFIG --cflags $2 | sed 's/^-I/-isystem /; s/ -I/ -isystem /g'`
		$1_LIBS=`$PKG_CONFIG --libs $2`
	])
	AC_MSG_RESULT([$have_$1])
	AC_SUBST([$1_CFLAGS])
	AC_SUBST([$1_LIBS])
])
OPTIONAL_PACKAGE([CHECK], [check])
OPTIONAL_PACKAGE([SDL], [sdl2])
OPTIONAL_PACKAGE([UV], [libuv])
OPTIONAL_PACKAGE([LUA], [lua5.4])
AC_CHECK_LIB([chipmunk], [cpSpaceStep], [have_chipmunk=yes], [], [-lm])
AC_CHECK_HEADER([poll.h], [have_poll=yes])

dnl TRY_CXX(year, header): sets have_cxxYEAR.
AC_DEFUN([TRY_CXX], [
	AC_MSG_CHECKING([for C++$1])
	saved_CXXFLAGS=$CXXFLAGS
	CXXFLAGS="$CXXFLAGS -std=c++$1"
	AC_LINK_IFELSE([AC_LANG_PROGRAM([@%:@include <$2>])], [have_cxx$1=yes], [have_cxx$1=no])
	CXXFLAGS=$saved_CXXFLAGS
	AC_MSG_RESULT([$have_cxx$1])
])
AC_LANG_PUSH([C++])
TRY_CXX([17], [optional])
TRY_CXX([20], [coroutine])
AC_LANG_POP([C++])

AM_CONDITIONAL([HAVE_CHECK], [test "$have_CHECK" = yes])
AM_CONDITIONAL([HOST_GAME], [test "$have_SDL$have_chipmunk" = yesyes])
AM_CONDITIONAL([HOST_UV], [test "$have_UV" = yes])
AM_CONDITIONAL([HOST_POLL], [test "$have_poll" = yes])
AM_CONDITIONAL([HOST_LUA], [test "$have_LUA" = yes])
AM_CONDITIONAL([HAVE_CXX], [test "$have_cxx17" = yes])
AM_CONDITIONAL([HAVE_CXX20], [test "$have_cxx20" = yes])

AC_CONFIG_FILES([Makefile gamesched.pc:lib/gamesched.pc.in])
AC_CONFIG_FILES([gamesched-config-version.cmake:packaging/gamesched-config-version.cmake.in])
AC_OUTPUT
