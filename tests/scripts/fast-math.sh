#!/bin/bash
# A NaN is refused even if the library is built with -ffast-math, as a game may build it.
# shellcheck source=tests/scripts/script.sh
. "${top_srcdir:?}/tests/scripts/script.sh"
find_compilers

# Only the files that know of doubles are compiled again.  Their objects come before the library.
mapfile -t sources < <(grep -lw double "${library_sources[@]}")
for compiler in "${c_compilers[@]}"; do
	# shellcheck disable=SC2086 # it has options
	$compiler -O2 -ffast-math "${library_includes[@]}" -o "$scratch/nan" "$programs/nan.c" \
		"${sources[@]}" -x none "${SCHED_ARCHIVE:?}"
	"$scratch/nan" || fail "a NaN gets past the library that $compiler built"
done
