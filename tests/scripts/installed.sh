#!/bin/sh
# installed.sh PREFIX: builds and runs examples against the copy installed there, as a user would:
# through pkg-config (shared and static), CMake and Meson.
set -eu
[ $# -eq 1 ] || {
	echo "usage: $0 PREFIX" >&2
	exit 1
}
top_srcdir=$(cd "$(dirname "$0")/../.." && pwd)
# shellcheck source=tests/expect.sh
. "$top_srcdir/tests/expect.sh"

for tool in pkg-config cmake ctest meson ninja readelf; do
	command -v "$tool" >/dev/null || fail "$tool is not installed"
done
prefix=$(cd "$1" && pwd)
pc=$(find "$prefix" -name gamesched.pc | head -n 1)
[ -n "$pc" ] || fail "there is no gamesched.pc under $prefix"

# LIBDIR replaces the search path, so that no other copy can stand in for this one.
PKG_CONFIG_LIBDIR=$(dirname "$pc")
export PKG_CONFIG_LIBDIR
unset PKG_CONFIG_PATH
LD_LIBRARY_PATH=$(pkg-config --variable=libdir gamesched)
export LD_LIBRARY_PATH

# compile PROGRAM FLAGS
compile() {
	# shellcheck disable=SC2086 # both are lists of words
	run ${CC:-cc} -std=c11 -Wall -Wextra -Werror -o "$1" "$top_srcdir/examples/effect.c" $2
}

works() {
	run "$1"
	says '^2500 ms: sparks is back in the pool$'
}

compile "$scratch/shared" "$(pkg-config --cflags --libs gamesched)"
works "$scratch/shared"
run readelf -d "$scratch/shared"
says 'NEEDED.*libgamesched\.so'

compile "$scratch/static" "-static $(pkg-config --static --cflags --libs gamesched)"
works "$scratch/static"

run cmake -G Ninja -S "$top_srcdir/examples/cmake" -B "$scratch/cmake" -DCMAKE_PREFIX_PATH="$prefix"
run cmake --build "$scratch/cmake"
run ctest --test-dir "$scratch/cmake"
says '0 tests failed out of 2$'

run meson setup "$scratch/meson" "$top_srcdir/examples/meson"
run meson test -C "$scratch/meson"
says '^Ok: *1 *$'
