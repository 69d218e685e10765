#!/bin/bash
# The manual's recipes, taken from its text, compile and do what it says.
# shellcheck source=tests/scripts/script.sh
. "${top_srcdir:?}/tests/scripts/script.sh"
cd "$scratch"

drivers=$top_srcdir/tests/recipes
flags=(-std=c11 -g -Wall -Wextra -Wconversion -Wcast-qual -Werror -I"$top_srcdir/include" -I.)

# drive NAME [FLAG]...
drive() {
	"${cc[@]}" "${flags[@]}" -o "$1" "$drivers/$1.c" "${libs[@]}" "${@:2}" ||
		fail "$1.c does not build"
	"./$1" || fail "$1.c failed"
	echo "$1.c passes"
}

drive_libuv() {
	local uv

	if [[ " ${SCHED_HOSTS?} " != *" uv "* ]]; then
		echo "NOT TESTED: the recipe for libuv, since configure did not find it"
		[ -z "${SCHED_ALL_HOSTS-}" ] || fail "SCHED_ALL_HOSTS is set, and libuv is missing"
		return
	fi
	read -ra uv <<<"$(pkg-config --cflags --libs libuv)"
	drive libuv "${uv[@]}"
}

/usr/bin/python3 -B "$top_srcdir/tests/scripts/recipes.py" .
for build in 1 2; do
	"${cc[@]}" "${flags[@]}" -shared -fPIC -DBUILD=$build -o "build-$build.so" \
		"$drivers/reload-module.c"
done
for source in "$drivers"/*.c; do
	name=$(basename "$source" .c)
	case $name in
	libuv) drive_libuv ;;
	reload) drive reload -ldl ;;
	reload-module) ;;
	*) drive "$name" ;;
	esac
done
