#!/bin/bash
# The Check suites and the model must between them run every line of lib/, and 98% of its branches.
set -eu

top_srcdir=$(cd "$(dirname "$0")/../.." && pwd)
# shellcheck source=tests/tools/sources.sh
. "$top_srcdir/tests/tools/sources.sh"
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

rm -rf "$build"
mkdir -p "$build"
cd "$build"

# At -O0 nothing is inlined, so each branch of the source is counted once.  Assertions are
# off, since each has a branch that must never be taken.  The macro gives the code that -fexceptions
# does, without the edges for unwinding, which gcov would count as branches.
compile=(gcc -std=c11 -DTOP_SRCDIR="\"$top_srcdir\"")
compile_library "${compile[@]}" -O0 --coverage -D__EXCEPTIONS
"${compile[@]}" "${suite_includes[@]}" -O0 -o check "${suite_sources[@]}" ./*.o "${check[@]}" \
	-lgcov -lm
"${compile[@]}" "${library_includes[@]}" -O1 -o model "${model_sources[@]}" ./*.o -lgcov -lm
expect_assertions off check model
CK_FORK=no ./check
./model

gcovr --root "$top_srcdir" --filter "$top_srcdir/lib/" --json coverage.json .
/usr/bin/python3 "$top_srcdir/tests/tools/missed.py" "$top_srcdir" coverage.json
