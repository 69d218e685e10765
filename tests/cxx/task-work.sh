#!/bin/bash
# Waiting tasks cost an idle frame nothing, but for until(), and ending them takes linear work.
# So does all that a program can do along a chain of tasks.
# shellcheck source=tests/scripts/script.sh
. "${top_srcdir:?}/tests/scripts/script.sh"
for tool in gcc g++ valgrind; do
	need $tool
done
cd "$scratch"

compile_library gcc -std=c11 -O1 || fail "no library"
for program in task-work chain-work; do
	g++ -std=c++20 -O1 -Wno-subobject-linkage -I"$top_srcdir/include" -o $program \
		"$top_srcdir/tests/cxx/$program.cpp" ./*.o
done

# instructions KIND COUNT: those of the idle frames, then those of the ending.
instructions() {
	valgrind -q --tool=callgrind --toggle-collect='counted_*' --dump-after=counted_idle \
		--callgrind-out-file=counts ./task-work "$@" || fail "$* goes wrong"
	sed -n 's/^totals: //p' counts.1 counts | xargs
}

kinds=$(./task-work)
[ -n "$kinds" ] || fail "there are no kinds"
for kind in $kinds; do
	read -r idle ending <<<"$(instructions "$kind" 300)"
	read -r more_idle more_ending <<<"$(instructions "$kind" 3000)"
	echo "$kind: idle $idle and $more_idle, ending $ending and $more_ending"
	if [ "$kind" = until ]; then
		[ "$more_idle" -gt $((5 * idle)) ] || fail "the count does not see polling"
	else
		[ "$more_idle" -le $((idle + idle / 20)) ] || fail "an idle frame grows: $kind"
	fi
	[ "$more_ending" -le $((12 * ending)) ] || fail "ending is not linear: $kind"
done

# chain_instructions KIND LENGTH
chain_instructions() {
	valgrind -q --tool=callgrind --toggle-collect=counted --callgrind-out-file=counts \
		./chain-work "$@" || fail "$* goes wrong"
	sed -n 's/^totals: //p' counts
}

kinds=$(./chain-work)
[ -n "$kinds" ] || fail "there are no kinds of chain"
for kind in $kinds; do
	short=$(chain_instructions "$kind" 1000)
	long=$(chain_instructions "$kind" 10000)
	echo "$kind: $short, and $long for ten times the length"
	[ "$long" -gt $((5 * short)) ] || fail "the count does not see the chain: $kind"
	[ "$long" -le $((12 * short)) ] || fail "the work is not linear: $kind"
done
