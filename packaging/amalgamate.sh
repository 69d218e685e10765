#!/bin/sh
# amalgamate.sh DIRECTORY: writes gamesched.c, gamesched.h and gamesched.hpp there.
# It needs only awk, and works in a source tree that was never configured.
set -eu
if [ $# -ne 1 ] || [ -z "$1" ]; then
	echo "usage: $0 DIRECTORY" >&2
	exit 2
fi
LC_ALL=C # for the order of the files
export LC_ALL
unset CDPATH

mkdir -p -- "$1"
out=$(cd -- "$1" && pwd -P)
cd -- "$(dirname -- "$0")/.."
if [ "$out" = "$(cd include && pwd -P)" ]; then
	echo "amalgamate: that would overwrite the headers in $out" >&2
	exit 1
fi
new=$out/.new$$
trap 'rm -f "$new"' EXIT

# write NAME FILE...: an output that has not changed keeps its date, so nothing is built again.
write() {
	name=$1
	shift
	${AWK:-awk} -f packaging/amalgamate.awk -v name="$name" "$@" >"$new"
	cmp -s "$new" "$out/$name" || mv -f "$new" "$out/$name"
}

write gamesched.c lib/*/*.c
write gamesched.h include/gamesched.h
write gamesched.hpp include/gamesched.hpp
