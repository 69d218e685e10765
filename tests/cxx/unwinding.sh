#!/bin/bash
# An exception from a callback crosses no C frame, so gamesched.c needs no flag for it.
# shellcheck source=tests/scripts/script.sh
. "${top_srcdir:?}/tests/scripts/script.sh"
for tool in gcc g++ clang clang++; do
	need $tool
done
cd "$scratch"
ulimit -c 0
"$top_srcdir/packaging/amalgamate.sh" .

for call in frame step run single_step tick; do
	printf '%s: caught %d, then ran 1\n' $call 1 $call 2
done > wanted
printf 'timer::%s: caught 3\n' run cooldown >> wanted

# catches CC CXX FLAG...
catches() {
	echo "$*"
	"$1" "${@:3}" -c gamesched.c
	"$2" "${@:3}" -std=c++17 -fasynchronous-unwind-tables -I. -o unwinding \
		"$top_srcdir/tests/cxx/unwinding.cpp" gamesched.o
	./unwinding > got || fail "an exception was not caught with $*"
	diff -u wanted got || fail "the wrong thing happened with $*"
}

# With no unwind tables for C, no exception can cross it, whatever is inlined.
catches gcc g++ -O0 -fno-asynchronous-unwind-tables -fno-unwind-tables
if all_builds; then
	catches gcc g++ -O2 -flto
	catches clang clang++ -O2 -flto
fi
