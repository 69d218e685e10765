#!/bin/sh
# Builds and runs standalone/scale.c, which needs about 1.5 GB of memory.
set -eu
: "${CC:=cc}"

top_srcdir=$(cd "$(dirname "$0")/.." && pwd)
build=$top_srcdir/.build/scale
rm -rf "$build"
mkdir -p "$build"
cd "$build"

# Only the library reports its basic blocks.
$CC -std=c11 -O2 -g -I"$top_srcdir/include" -fsanitize-coverage=trace-pc -c "$top_srcdir"/lib/*.c
# Binding symbols at the start keeps the dynamic linker off the stack that is measured.
$CC -std=c11 -O2 -g -I"$top_srcdir/include" -pthread -Wl,-z,now -o scale \
	"$top_srcdir"/tests/standalone/scale*.c ./*.o -lm
./scale
