#!/bin/bash
# Runs the libFuzzer targets under AddressSanitizer and UBSan, each for SECONDS.
# usage: fuzz.sh [SECONDS [api|record|object]]
set -eu

seconds=${1:-900}
targets=${2:-api record object}
case $#:$seconds:$targets in
[3-9]:* | *:*[!0-9]*:* | *:0*:*) targets= ;;
esac
case $targets in
api | record | object | 'api record object') ;;
*)
	echo "usage: $0 [SECONDS [api|record|object]]" >&2
	exit 2
	;;
esac

top_srcdir=$(cd "$(dirname "$0")/../.." && pwd)
# shellcheck source=tests/tools/sources.sh
. "$top_srcdir/tests/tools/sources.sh"
model=$top_srcdir/tests/model
if ! command -v clang >/dev/null; then
	echo "$0: needs clang and libFuzzer (Debian: clang libclang-rt-dev)" >&2
	exit 1
fi
mkdir -p "$top_srcdir/.build/fuzz"
cd "$top_srcdir/.build/fuzz"

compile() {
	clang -std=c11 -O2 -g -fno-sanitize-recover=all -I"$top_srcdir/include" "$@"
}

# Makes two inputs for fuzz-record of each record in the fixtures that is not of an object: one for
# each phase.  An input reads: action 2, where to load, the size, and the record.
seed_records() {
	local file hex size where count=0

	while read -r file; do
		hex=$(sed 's/#.*//' "$file" | tr -d '[:space:]')
		while [[ $hex =~ ^4753(4e|4f|51|43|4c)..(..) ]]; do
			size=${BASH_REMATCH[2]}
			for where in 15 1e; do
				printf %b "$(fold -w 2 <<<"02$where$size${hex:0:2*16#$size}" |
					sed 's/^/\\x/' | tr -d '\n')" >"$1/fixture-$count-$where"
			done
			hex=${hex:2*16#$size}
			count=$((count + 1))
		done
	done < <(find "$top_srcdir/tests/fixtures" -name '*.hex' | LC_ALL=C sort)
	echo "fuzz: $count records from the fixtures"
	[ "$count" -gt 0 ]
}

# Only the library steers the fuzzer: new paths through the model are of no interest.
rm -rf lib driver
mkdir lib driver
(cd lib && compile_library compile -DSCHED_ASSERTIONS -fsanitize=fuzzer-no-link,address,undefined)

for target in $targets; do
	if [ "$target" = api ]; then
		(cd driver && compile -fsanitize=address,undefined -c "$model"/model-*.c \
			"$model"/ops-*.c "$model/crew.c" "$model/driver.c" "$model/generate.c" \
			"$model/program.c" "$model/world.c")
		set -- driver/*.o
	else
		set --
	fi
	compile -fsanitize=address,undefined -c "$model/fuzz-$target.c"
	compile -fsanitize=fuzzer,address,undefined -o "fuzz-$target" "fuzz-$target.o" \
		"$@" lib/*.o -lm
	expect_assertions on "fuzz-$target"
	mkdir -p "corpus-$target"
	if [ "$target" = record ]; then
		seed_records corpus-record
	fi
	echo "fuzz: $target for $seconds s; the log is $PWD/$target.log"
	if ! "./fuzz-$target" -max_total_time="$seconds" -timeout=20 -max_len=3000 -len_control=20 \
		-artifact_prefix="$PWD/$target-" "corpus-$target" 2>"$target.log"; then
		tail -n 60 "$target.log" >&2
		echo "fuzz: to replay, run $PWD/fuzz-$target on the input named above" >&2
		exit 1
	fi
	grep -E 'DONE|^Done' "$target.log"
done
