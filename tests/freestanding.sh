#!/bin/sh
# The core needs no C library, and has no state but the default loop.
set -eu
: "${top_srcdir:?}" "${CC:=cc}"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

die() {
	echo "freestanding: $*" >&2
	exit 1
}

# What some objects still need after the compiler's own support library has been linked in.
needs() {
	$CC -r -nostdlib -o linked "$@" "$($CC -print-libgcc-file-name)"
	nm -Pu linked >undefined
	awk '$1 !~ /^(mem(cpy|set|move|cmp)|_GLOBAL_OFFSET_TABLE_)$/ { print $1 }' undefined
}

# Without PIC, a constant table of pointers is read-only data and not counted as writable.
$CC -std=c11 -ffreestanding -fno-pic -fno-stack-protector -I"$top_srcdir/include" \
	-c "$top_srcdir"/lib/*.c || die "the library does not compile"

needs ./*.o >with-stdio
grep -q fwrite with-stdio || die "this test fails to see that print.c needs stdio"
rm print.o
needs ./*.o >outside
[ ! -s outside ] || die "the core needs $(xargs <outside)"

nm -PA ./*.o | awk '$3 ~ /^[BbCDdGgSsVv]$/ { print $1 $2 }' | LC_ALL=C sort >writable
printf './schedule.o:%s\n' built_in built_in_ready chosen | diff -u - writable ||
	die "the writable globals are not just the default loop's"
