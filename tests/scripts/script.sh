# shellcheck shell=bash
# Sourced by the script tests that build something from tests/scripts/programs.
set -euo pipefail

programs=${top_srcdir:?}/tests/scripts/programs
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
read -ra cc <<< "${CC:?}"
read -ra libs <<< "${SCHED_LIBS:?}"
# shellcheck source=tests/tools/sources.sh
. "$top_srcdir/tests/tools/sources.sh"

fail() {
	echo "${0##*/}: $*" >&2
	exit 1
}

need() {
	command -v "$1" > /dev/null || fail "$1 is needed, and is not installed"
}

# Whether to make the slow builds too.
all_builds() {
	[ -z "${SCHED_ALL_BUILDS-}" ] || return 0
	echo 'Some builds are left to "./dev test all", which sets SCHED_ALL_BUILDS.'
	return 1
}

# Sets c_compilers and cxx_compilers, for tests whose result depends on the compiler.
# shellcheck disable=SC2034 # they are for the caller
find_compilers() {
	local name

	for name in gcc clang g++ clang++; do
		need $name
	done
	c_compilers=({gcc,clang}' -x c -std=c11')
	cxx_compilers=({g++,clang++}' -x c++ -std=c++11')
}

# compile PROGRAM SOURCE [FLAG]...
compile() {
	"${cc[@]}" -std=c11 -g "${library_includes[@]}" "${@:3}" -o "$scratch/$1" \
		"$programs/$2" "${libs[@]}" || fail "$2 does not build"
}

# compile_cxx PROGRAM SOURCE [FLAG]...
compile_cxx() {
	local cxx

	read -ra cxx <<< "${CXX:?}"
	"${cxx[@]}" -std=c++17 -g "${library_includes[@]}" "${@:3}" -o "$scratch/$1" \
		"$programs/$2" "${libs[@]}" || fail "$2 does not build"
}

# contains FILE TEXT
contains() {
	grep -qF -- "$2" "$1" || fail "no '$2' in: $(cat "$1")"
}
