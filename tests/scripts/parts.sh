#!/bin/bash
# A list of parts compiles, in C and C++, only if each member is a node, an owner or a clock.
# shellcheck source=tests/scripts/script.sh
. "${top_srcdir:?}/tests/scripts/script.sh"
read -ra cxx <<< "${CXX:?}"

# build STANDARD LIST ARGUMENT...
build() {
	local compiler=("${cxx[@]}" -x c++)

	[ "$1" != c11 ] || compiler=("${cc[@]}" -x c)
	"${compiler[@]}" -std="$1" -I"$top_srcdir/include" -DLISTED="$2" "$programs/parts.c" "${@:3}"
}

good=
number=0
for member in node 'grid[1][0]' wrapper.node 'wrappers[1].node' owner clock; do
	good+="SCHED_PART(struct actor, $member, $((number += 1))),"
done
for member in nodes one 'grid[0]' owners clocks; do
	good+="SCHED_PART_ARRAY(struct actor, $member, $((number += 1))),"
done

for standard in c11 c++11 c++17; do
	build $standard "${good%,}" -Werror -Wall -Wextra -Wpedantic -Wshadow -Wundef -Wvla \
		-Wconversion -Wcast-qual -o "$scratch/parts" -x none "${libs[@]}" ||
		fail "a good list does not compile as $standard"
	"$scratch/parts" || fail "a good list is refused as $standard"
done

# refused MACRO MEMBER...: with warnings off, so that only an error counts.
refused() {
	local member standard

	for member in "${@:2}"; do
		for standard in c11 c++11; do
			! build $standard "$1(struct actor, $member, 1)" -w -fsyntax-only 2> /dev/null ||
				fail "$standard accepts $member in $1"
		done
	done
}

# Each refusal differs from this only in its macro and its member.
build c11 "SCHED_PART(struct actor, node, 1)" -w -fsyntax-only
build c++11 "SCHED_PART_ARRAY(struct actor, nodes, 1)" -w -fsyntax-only
refused SCHED_PART health bytes pointer queue loop wrapper clock.update nodes one owners clocks
refused SCHED_PART_ARRAY node owner clock pointer pointers bytes grid queues wrappers
