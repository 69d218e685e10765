#!/bin/bash
# The core needs no C library, and has no state but the default loop.
# shellcheck source=tests/script.sh
. "${top_srcdir:?}/tests/script.sh"
cd "$scratch"

# What some objects still need after the compiler's own support library has been linked in.
needs() {
	"${cc[@]}" -r -nostdlib -o linked "$@" "$("${cc[@]}" -print-libgcc-file-name)"
	nm -Pu linked >undefined
	awk '$1 !~ /^(mem(cpy|set|move|cmp)|_GLOBAL_OFFSET_TABLE_)$/ { print $1 }' undefined
}

# Without PIC, a constant table of pointers is read-only data and not counted as writable.
"${cc[@]}" -std=c11 -ffreestanding -fno-pic -fno-stack-protector -I"$top_srcdir/include" \
	-c "$top_srcdir"/lib/*.c || fail "the library does not compile"

needs ./*.o >with-stdio
grep -q fwrite with-stdio || fail "this test fails to see that print.c needs stdio"
rm print.o
needs ./*.o >outside
[ ! -s outside ] || fail "the core needs $(xargs <outside)"

nm -PA ./*.o | awk '$3 ~ /^[BbCDdGgSsVv]$/ { print $1 $2 }' | LC_ALL=C sort >writable
printf './schedule.o:%s\n' built_in built_in_ready chosen | diff -u - writable ||
	fail "the writable globals are not just the default loop's"
