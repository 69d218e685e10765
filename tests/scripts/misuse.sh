#!/bin/bash
# The debug aid names each misuse, under valgrind and under AddressSanitizer.
# shellcheck source=tests/scripts/script.sh
. "${top_srcdir:?}/tests/scripts/script.sh"
need valgrind
ulimit -c 0
# DWARF 4, since valgrind cannot read all that clang writes in version 5.
compile plain misuse.c -DSCHED_DEBUG -O1 -gdwarf-4
compile asan misuse.c -DSCHED_DEBUG -O1 -fsanitize=address
log=$scratch/log

plain() {
	"$scratch/plain" "$1"
}

memcheck() {
	valgrind -q --read-inline-info=no --error-exitcode=1 "$scratch/plain" "$1"
}

asan() {
	ASAN_OPTIONS=symbolize=0 "$scratch/asan" "$1"
}

# caught CHECKER CASE REPORT: NODE in the report stands for the address and names of the node.
caught() {
	local status=0 node

	("$1" "$2"; exit) 2> "$log" || status=$?
	[ "$status" = 134 ] || fail "$2 under $1 ended with $status, not an abort: $(cat "$log")"
	node="node $(sed -n 's/^armed //p' "$log") (explode, fuse\\x1b)"
	contains "$log" "gamesched: ${3/NODE/"$node"}"
}

for checker in memcheck asan; do
	caught $checker free-node 'sched_queue_tick: a node was freed while pending: NODE'
	grep -Eq "free'd|freed by" "$log" || fail "$checker did not say where the node was freed"
	caught $checker free-owner 'sched_loop_run: the owner of a pending node was freed: NODE'
	caught $checker free-clock 'sched_loop_single_step: a clock was freed while attached'
done
caught asan leave-scope 'sched_loop_frame: a node was freed while pending: NODE'

for checker in plain memcheck asan; do
	caught $checker init-pending 'sched_node_init: a pending node would be overwritten: NODE'
	caught $checker move-onto 'sched_node_move: a pending node would be overwritten: NODE'
	if ! $checker correct > "$log" 2>&1 || [ -s "$log" ]; then
		fail "a correct program is not silent under $checker: $(cat "$log")"
	fi
done

# Flicks in a double get past the compiler.  They draw one warning for their line.
compile units units.c
"$scratch/units" 2> "$log" || fail "the check of units changed a time: $(cat "$log")"
grep -n ' is taken as ' "$programs/units.c" |
	sed -E 's,^([0-9]+):.*/\* (.*) \*/,gamesched: units.c:\1: wrong unit? \2,' |
	diff -u - <(sed -E 's, .*/units, units,; s/;.*//' "$log") || fail "the warnings differ"

compile errors errors.c
"$scratch/errors" || fail "a NULL node did not give -EINVAL"
