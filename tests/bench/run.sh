#!/bin/bash
# run.sh BUILD [PART...]: runs parts of the benchmark, or all, and keeps the output in BUILD.
set -euo pipefail

build=$1
shift
[ $# -gt 0 ] ||
	set -- named drawn calls shared emulator clocks frames rollback cxx tasks instructions \
		sizes bindings

print_instructions() {
	local cases name played

	cases=$("$build/bin/bench" counted)
	printf '\ninstructions, with those of the caller\n'
	for name in $cases; do
		played=$(valgrind -q --tool=callgrind --toggle-collect='counted_*' \
			--callgrind-out-file="$build/callgrind.$name" "$build/bin/bench" counted "$name")
		awk -v times="${played%% *}" -v what="${played#* }" '
			/^(summary|totals):/ { total = $2 }
			END { printf "%-42s %5.0f\n", what, total / times; exit !total }
		' "$build/callgrind.$name"
	done
}

run_part() {
	case $1 in
	instructions) print_instructions ;;
	shared) LD_LIBRARY_PATH=$build/.libs "$build/bin/bench" shared "$build/.libs/bench-shared.so" ;;
	cxx) "$build/bin/bench-cxx" ;;
	tasks) "$build/bin/bench-tasks" ;;
	bindings) "$(dirname "$0")/../../dev" bindings bench || [ $? = 77 ] ;; # it says NOT TESTED
	amalgamated) "$build/bin/bench-amalgamated" named ;;
	*) "$build/bin/bench" "$1" ;;
	esac
}

for part; do
	run_part "$part"
done | tee "$build/bench.txt"
if grep -q '^drawn workloads' "$build/bench.txt"; then
	"$(dirname "$0")/chart.py" <"$build/bench.txt" >"$build/bench.svg"
	printf '\nThe chart is in %s\n' "$build/bench.svg"
fi
