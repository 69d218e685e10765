#!/bin/bash
# The amalgamation builds alone with no flag, and offers exactly what the library does.
# shellcheck source=tests/scripts/script.sh
. "${top_srcdir:?}/tests/scripts/script.sh"
read -ra cxx <<<"${CXX:?}"
amalgamate=$top_srcdir/packaging/amalgamate.sh
strict=(-Werror -Wall -Wextra -Wpedantic -Wshadow -Wundef -Wvla -Wconversion -Wcast-qual)

# With a space in its path, as a game's folder may have.
flat="$scratch/third party"
"$amalgamate" "$flat"
cd "$flat"
files=$(find . -type f | LC_ALL=C sort | xargs)
[ "$files" = './gamesched.c ./gamesched.h ./gamesched.hpp' ] || fail "it wrote: $files"

globals() {
	nm -Pg --defined-only "$@" | awk '$1 !~ /^_/ { print $1 }' | LC_ALL=C sort
}

"${cc[@]}" -c gamesched.c 2>"$scratch/log" || fail "it needs a flag: $(cat "$scratch/log")"
[ ! -s "$scratch/log" ] || fail "it warns: $(cat "$scratch/log")"
globals -D "${SCHED_SHARED:?}" >"$scratch/exported"
contains "$scratch/exported" sched_loop_frame
globals gamesched.o | diff -u "$scratch/exported" - || fail "its symbols are not the library's"

# A project sets SCHED_DEBUG for all its files, this one among them.
"${cc[@]}" -std=c11 "${strict[@]}" -DSCHED_DEBUG -c gamesched.c -o debug.o
"${cc[@]}" -I. -DSCHED_DEBUG -o effect "$top_srcdir/examples/effect.c" debug.o
./effect >"$scratch/log"
contains "$scratch/log" '2500 ms: sparks is back in the pool'

"${cc[@]}" -std=c11 "${strict[@]}" -ffreestanding -fno-stack-protector -c gamesched.c -o bare.o
"${cc[@]}" -r -nostdlib -o linked bare.o "$("${cc[@]}" -print-libgcc-file-name)"
needs=$(nm -Pu linked | awk '$1 !~ /^(mem(cpy|set|move|cmp)|_GLOBAL_OFFSET_TABLE_)$/ { print $1 }')
[ -z "$needs" ] || fail "freestanding, it needs $needs"

# seen HEADER DIRECTORY COMPILER...: the lines and macros that the compiler gets, in any order.
seen() {
	echo "#include <$1>" | "${@:3}" -I"$2" -E -P -dD - | tr -d ' \t' |
		sed 's/"[^"]*\.hp*",[0-9]*/__FILE__,__LINE__/g' | LC_ALL=C sort -u
}

# same_header HEADER COMPILER...: so whatever is tested of the headers holds for the joined ones.
same_header() {
	seen "$1" "$top_srcdir/include" "${@:2}" >"$scratch/apart"
	seen "$1" "$flat" "${@:2}" >"$scratch/joined"
	contains "$scratch/joined" sched_loop_frame
	diff -u "$scratch/apart" "$scratch/joined" || fail "$1 differs for ${*:2}"
}

for option in -USCHED_DEBUG -DSCHED_DEBUG -ffreestanding; do
	same_header gamesched.h "${cc[@]}" -x c "$option"
done
for option in -USCHED_DEBUG -DSCHED_DEBUG -fno-exceptions; do
	same_header gamesched.hpp "${cxx[@]}" -x c++ -std=c++17 "$option"
	same_header gamesched.hpp "${cxx[@]}" -x c++ -std=c++20 "$option"
done
"${cxx[@]}" -std=c++20 -I. -o rpg "$top_srcdir"/examples/rpg/*.cpp gamesched.o
./rpg >"$scratch/log"
contains "$scratch/log" 'knight'

# A checkout with Windows' line ends gives the same files, and an unchanged one is not touched.
copy=$scratch/copy
mkdir "$copy"
cp -R "$top_srcdir"/{include,lib,packaging} "$copy"
chmod -R u+w "$copy"
find "$copy"/{include,lib} -name '*.[ch]*' -exec sed -i 's/$/\r/' {} +
touch -t 200001010000 gamesched.[ch]*
"$copy/packaging/amalgamate.sh" .
[ -z "$(find gamesched.[ch]* -newer gamesched.o)" ] || fail "an unchanged file was written again"

# refused DIRECTORY MESSAGE
refused() {
	! "$copy/packaging/amalgamate.sh" "$1" 2>"$scratch/log" || fail "no refusal: $2"
	contains "$scratch/log" "$2"
}

refused "$copy/include" 'would overwrite the headers'
rm "$copy/lib/base/base.h"
refused . 'cannot read lib/base/base.h'
[ gamesched.c -ot gamesched.o ] || fail "a failure replaced gamesched.c"
