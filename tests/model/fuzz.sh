#!/bin/bash
# Runs the libFuzzer targets under AddressSanitizer and UBSan, each for SECONDS.
# usage: fuzz.sh [SECONDS [api|record|object|world]]
set -eu

seconds=${1:-900}
targets=${2:-api record object world}
case $#:$seconds:$targets in
[3-9]:* | *:*[!0-9]*:* | *:0*:*) targets= ;;
esac
case $targets in
api | record | object | world | 'api record object world') ;;
*)
	echo "usage: $0 [SECONDS [api|record|object|world]]" >&2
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

# Each .hex file, and each run of "bytes" lines in a scene, as one line of hex.
fixture_bytes() {
	find "$top_srcdir/tests/fixtures" \( -name '*.hex' -o -name '*.scene' \) -exec awk '
		function flush() { if (hex != "") print hex; hex = "" }
		FNR == 1 { flush() }
		FILENAME ~ /hex$/ { sub(/#.*/, ""); gsub(/[ \t]/, ""); hex = hex $0; next }
		$1 == "bytes" { hex = hex $2; next }
		{ flush() }
		END { flush() }' {} + | LC_ALL=C sort -u
}

# seeds_for TARGET: inputs in hex, one to a line.
#   record: action 2, where to load (one input for each phase), the size, and the record.
#   object: action 5, how many objects (one input for each count), the size, and the record.
seeds_for() {
	local hex size choice

	while read -r hex; do
		while [[ $1 = record && $hex =~ ^4753(4e|4f|51|43|4c)..(..) ]]; do
			size=${BASH_REMATCH[2]}
			for choice in 15 1e; do
				echo "02$choice$size${hex:0:2*16#$size}"
			done
			hex=${hex:2*16#$size}
		done
		size=$((${#hex} / 2))
		if [[ $1 = object && $hex = 47534a* && $size -lt 4096 ]]; then
			for choice in 00 01 02; do
				printf '05%s%02x%02x%s\n' $choice $((size % 256)) $((size / 256)) "$hex"
			done
		fi
	done < <(fixture_bytes)
}

# Nothing writes the old versions, so only the fixtures lead a fuzzer into their readers.
seed() {
	local escaped count=0

	while read -r escaped; do
		count=$((count + 1))
		printf %b "$escaped" >"corpus-$1/fixture-$count"
	done < <(seeds_for "$1" | sed 's/../\\x&/g')
	echo "fuzz: $count inputs from the fixtures"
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
	if [ "$target" = record ] || [ "$target" = object ]; then
		seed "$target"
	fi
done

fuzz() {
	echo "fuzz: $1 for $seconds s; the log is $PWD/$1.log"
	if ! "./fuzz-$1" -max_total_time="$seconds" -timeout=20 -max_len=4500 -len_control=20 \
		-artifact_prefix="$PWD/$1-" "corpus-$1" 2>"$1.log"; then
		tail -n 60 "$1.log" >&2
		echo "fuzz: to replay, run $PWD/fuzz-$1 on the input named above" >&2
		return 1
	fi
	grep -HE 'DONE|^Done' "$1.log"
}

# Each has a processor to itself.
export -f fuzz
export seconds
xargs -n 1 -P "$(getconf _NPROCESSORS_ONLN)" bash -c 'fuzz "$@"' bash <<<"$targets"
