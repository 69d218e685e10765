#!/bin/bash
# run.sh SOURCE: installs an unpacked tarball in many ways, uses each copy, and uninstalls it.
# run.sh SOURCE once: only in the usual way.
set -eu
[ $# -eq 1 ] || [ "$#:${2-}" = 2:once ] || {
	echo "usage: $0 SOURCE [once]" >&2
	exit 2
}
source=$(cd "$1" && pwd)
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/expect.sh
. "$here/../expect.sh"
exec 3>&1 >/dev/null

# build NAME OPTION...: as on a machine with only a C compiler.  Later calls of make are for it.
build() {
	mkdir "$scratch/$1"
	cd "$scratch/$1"
	run "$source/configure" --prefix="$scratch/prefix" --disable-dependency-tracking \
		PKG_CONFIG=false CXX=false CFLAGS=-O0 "${@:2}"
	run make -j "$(getconf _NPROCESSORS_ONLN)"
}

# uninstalls ROOT VARIABLE=VALUE...: nothing but folders may be left under ROOT.
uninstalls() {
	run make uninstall "${@:2}"
	find "$1" ! -type d -o -name gamesched >"$output"
	[ ! -s "$output" ] || fail "make uninstall ${*:2} left those behind"
}

# shellcheck source=tests/install/cmake.sh
. "$here/cmake.sh"
# shellcheck source=tests/install/links.sh
. "$here/links.sh"

build both
refuses 'make check needs Check' make check
run make amalgamation
run make install
run "$source/tests/scripts/installed.sh" "$scratch/prefix"
test_versions
uninstalls "$scratch/prefix"
echo "install: pkg-config, CMake and Meson find an installed copy, and uninstall removes it" >&3
[ $# -eq 1 ] || exit 0

test_layouts
test_bundle
test_amalgamated_example
test_links
echo "install: CMake in moved prefixes, and the manual's links pass" >&3

build static --disable-shared
test_only static shared
build shared --disable-static
test_only shared static
echo "install: --disable-shared and --disable-static pass" >&3
