#!/bin/bash
# The README's first program has a loop of its own, and so does not pay for the default loop.
# shellcheck source=tests/scripts/script.sh
. "${top_srcdir:?}/tests/scripts/script.sh"
find_compilers

awk '/^```c$/ { inside = 1; next } inside && /^```/ { exit } inside' "$top_srcdir/README.md" \
	> "$scratch/first.c"

# link SOURCE: with the static library, and lists the program's symbols.
link() {
	# shellcheck disable=SC2086 # it has options
	$compiler "${library_includes[@]}" -o "$scratch/program" "$1" -x none "${SCHED_ARCHIVE:?}"
	"$scratch/program" > "$scratch/output"
	nm -P "$scratch/program" > "$scratch/symbols"
}

default_loop='^_?(built_in|sched_loop_default) '
for compiler in "${c_compilers[@]}"; do
	link "$top_srcdir/examples/effect.c"
	[ "$(grep -Ec "$default_loop" "$scratch/symbols")" = 2 ] ||
		fail "this test fails to see the default loop in a program that uses it"

	link "$scratch/first.c"
	contains "$scratch/output" 'is ready at'
	contains "$scratch/symbols" 'sched_loop_frame T'
	! grep -E "$default_loop" "$scratch/symbols" || fail "$compiler links the default loop in"
done
