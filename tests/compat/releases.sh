# shellcheck shell=bash
# Sourced by the checks against earlier releases, whose one argument is a build folder.
set -euo pipefail
[ $# -eq 1 ] || {
	echo "usage: $0 BUILD" >&2
	exit 2
}
# shellcheck disable=SC2034 # for whoever sources this
today=$(cd "$1" && pwd)
here=$(cd "$(dirname "$0")" && pwd)
top=$(cd "$here/../.." && pwd)
# shellcheck source=tests/expect.sh
. "$top/tests/expect.sh"
exec 3>&1 >/dev/null

mapfile -t releases < <(grep '^[^#]' "$here/releases.txt")
[ ${#releases[@]} -gt 0 ] || fail "releases.txt lists no release"

say() {
	echo "compat: $*" >&3
}

not_tested() {
	echo "compat: NOT TESTED against $1, because $2" >&2
	echo "compat: SCHED_RELEASES may name a folder that holds gamesched-$1.tar.gz" >&2
	exit 77
}

# unpack VERSION COMMIT: into $scratch/VERSION, from git or else from a tarball in $SCHED_RELEASES.
# This tree may itself be a tarball that lies inside someone else's repository.
unpack() {
	local folder=$scratch/$1

	mkdir "$folder"
	if [ -e "$top/.git" ] && git -C "$top" cat-file -e "$2^{commit}" 2>/dev/null; then
		git -C "$top" archive "$2" | tar -x -C "$folder" || fail "cannot unpack $2"
	elif [ -n "${SCHED_RELEASES-}" ]; then
		run tar -xzf "$SCHED_RELEASES/gamesched-$1.tar.gz" -C "$folder" --strip-components 1
	elif [ ! -e "$top/.git" ]; then
		not_tested "$1" "this is not a git clone"
	elif [ "$(git -C "$top" rev-parse --is-shallow-repository)" = true ]; then
		not_tested "$1" "this clone is shallow: run git fetch --unshallow"
	else
		fail "this clone has all its history, but not the commit of $1: $2"
	fi
}
