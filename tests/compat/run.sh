#!/bin/bash
# run.sh BUILD: holds the library in BUILD to every release in releases.txt.
#
# A release's source comes from git, or else from $SCHED_RELEASES/gamesched-VERSION.tar.gz.
# If one is in neither place, the rest is still checked, and the exit status is 77.
set -euo pipefail
[ $# -eq 1 ] || {
	echo "usage: $0 BUILD" >&2
	exit 2
}
today=$(cd "$1" && pwd)
here=$(cd "$(dirname "$0")" && pwd)
top=$(cd "$here/../.." && pwd)
# shellcheck source=tests/expect.sh
. "$top/tests/expect.sh"
exec 3>&1 >/dev/null
make=(make -j "$(getconf _NPROCESSORS_ONLN)")

say() {
	echo "compat: $*" >&3
}

# unpack VERSION COMMIT: into $work/source.  A tarball may lie inside someone else's repository.
unpack() {
	local tarball=${SCHED_RELEASES-}/gamesched-$1.tar.gz

	mkdir -p "$work/source"
	if [ -e "$top/.git" ] && git -C "$top" cat-file -e "$2^{commit}" 2>/dev/null; then
		git -C "$top" archive "$2" | tar -x -C "$work/source" || fail "cannot unpack $2"
		run autoreconf -fi "$work/source"
	elif [ -n "${SCHED_RELEASES-}" ]; then
		run tar -xzf "$tarball" -C "$work/source" --strip-components 1
	elif [ ! -e "$top/.git" ]; then
		absent+=("$1, because this is not a git clone")
		return 1
	elif [ "$(git -C "$top" rev-parse --is-shallow-repository)" = true ]; then
		absent+=("$1, because this clone is shallow: run git fetch --unshallow")
		return 1
	else
		fail "this clone has all its history, but not the commit of $1: $2"
	fi
}

# The release's own Makefile builds its examples twice: as they were, and with today's library.
build_examples() {
	mkdir "$work/old"
	cd "$work/old"
	run ../source/configure
	cp -Rp "$work/old" "$work/new"
	run "${make[@]}" all examples
	cd "$work/new"
	run "${make[@]}" -o libgamesched.la examples AM_CPPFLAGS="-I$top/include" \
		LDADD="$today/libgamesched.la"
	! grep -r source/include/ examples --include='*.Po' >"$output" ||
		fail "the old headers were used"
	run diff <(ls -A "$work/old/bin") <(ls -A bin)
}

# play PROGRAM: its output, less what depends on the machine's speed.
# shellcheck disable=SC2317 # run calls it
play() {
	case ${1##*/} in
	battle) "$1" --virtual | grep -v '^scheduler time' ;;
	game) "$1" --script "$work/source/tests/game.script" ;;
	lua) "$1" "$work/source/examples/lua/duel.lua" ;;
	threads) "$1" | sort ;;
	rollback) "$1" "$1.save" ;;
	poll | uv) printf 'round 2\n' | "$1" | grep -v '^wake-ups' ;;
	*) "$1" </dev/null ;;
	esac
}

# same_output PROGRAM: it runs on today's library, and prints what $scratch/expected holds.
same_output() {
	run ldd "$1"
	says "libgamesched.* => $today/"
	run play "$1"
	prints <"$scratch/expected"
}

compare_examples() {
	local programs=("$work"/old/bin/*) program soname

	for program in "${programs[@]}"; do
		run play "$program"
		says .
		cp "$output" "$scratch/expected"
		same_output "$work/new/bin/${program##*/}"
		# While the soname stays, it need not even be compiled again.
		soname=$(ldd "$program" | awk '/libgamesched/ { print $1 }')
		if [ -e "$today/.libs/$soname" ]; then
			cp "$program" "$scratch"
			LD_LIBRARY_PATH=$today/.libs same_output "$scratch/${program##*/}"
		fi
	done
	say "$1: these print the same with today's library: ${programs[*]##*/}"
}

# The suite of fixtures proves nothing if they were changed to suit it.
compare_records() {
	local fixture

	run "$work/old/bin/rollback" --resume "$work/old/bin/rollback.save"
	cp "$output" "$scratch/expected"
	run "$work/new/bin/rollback" --resume "$work/old/bin/rollback.save"
	prints <"$scratch/expected"
	for fixture in "$work"/source/tests/fixtures/*/*; do
		run cmp "$fixture" "$top/${fixture#"$work/source/"}"
	done
	say "$1: a game that it saved plays on the same, and its fixtures are unchanged"
}

run env CK_RUN_SUITE=record/fixtures.c "$today/bin/suites"
say "the fixtures of old records load"
run "$here/abi-selftest.sh"
say "abidiff refuses each of the changes made to try it"

absent=()
mapfile -t releases < <(grep '^[^#]' "$here/releases.txt")
[ ${#releases[@]} -gt 0 ] || fail "releases.txt lists no release"
for release in "${releases[@]}"; do
	read -r version commit <<<"$release"
	work=$scratch/$version
	unpack "$version" "$commit" || continue
	(
		build_examples
		run "$here/abi.sh" "$work/old/.libs/libgamesched.so" "$today/.libs/libgamesched.so"
		say "$version: $(tail -n 1 "$output")"
		compare_examples "$version"
		compare_records "$version"
	)
done

[ ${#absent[@]} -gt 0 ] || exit 0
printf 'compat: NOT TESTED: the examples and the interface of %s\n' "${absent[@]}" >&2
echo "compat: or set SCHED_RELEASES to a folder that holds gamesched-VERSION.tar.gz" >&2
exit 77
