#!/bin/sh
# Compares the library with the model at length, from a seed that is new each time unless given.
# usage: soak.sh [OPERATIONS [SEED]]
set -eu

operations=${1:-1000000000}
seed=${2:-$(date +%s)000}
top_srcdir=$(cd "$(dirname "$0")/../.." && pwd)
build=$top_srcdir/.build/soak

set --
for source in "$top_srcdir"/tests/model/*.c "$top_srcdir"/lib/*.c; do
	case ${source##*/} in
	fuzz-*) ;;
	*) set -- "$@" "$source" ;;
	esac
done
mkdir -p "$build"
"${CC:-cc}" -std=c11 -O2 -g -I"$top_srcdir/include" -o "$build/model" "$@" -lm
echo "soak: $build/model -s $seed -n $operations"
exec "$build/model" -s "$seed" -n "$operations" -t 60
