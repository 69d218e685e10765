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
