#!/bin/bash
# The Check suites and the model must between them run every line of lib/, and 98% of its branches.
set -eu

top_srcdir=$(cd "$(dirname "$0")/../.." && pwd)
build=$top_srcdir/.build/coverage

die() {
	echo "coverage: $*" >&2
	exit 1
}

for tool in gcc gcov gcovr pkg-config; do
	command -v $tool >/dev/null || die "$tool is missing (Debian: gcc gcovr pkg-config)"
done
pkg-config check || die "Check is missing (Debian: check)"
read -ra check <<<"$(pkg-config --cflags --libs check)"

model=()
for source in "$top_srcdir"/tests/model/*.c; do
	[[ ${source##*/} == fuzz-* ]] || model+=("$source")
done

rm -rf "$build"
mkdir -p "$build"
cd "$build"

# At -O0 nothing is inlined, so each branch of the source is counted once.
compile=(gcc -std=c11 -I"$top_srcdir/include" -DTOP_SRCDIR="\"$top_srcdir\"")
"${compile[@]}" -O0 --coverage -c "$top_srcdir"/lib/*.c
"${compile[@]}" -O0 -o check "$top_srcdir"/tests/*.c ./*.o "${check[@]}" -lgcov -lm
"${compile[@]}" -O1 -o model "${model[@]}" ./*.o -lgcov -lm
CK_FORK=no ./check
./model

gcovr --root "$top_srcdir" --filter "$top_srcdir/lib/" --json coverage.json .
/usr/bin/python3 "$top_srcdir/tests/tools/missed.py" "$top_srcdir" coverage.json
