#!/bin/bash
# The core needs no C library, and has no state but the default loop.
# shellcheck source=tests/scripts/script.sh
. "${top_srcdir:?}/tests/scripts/script.sh"
cd "$scratch"

# What some objects still need after the compiler's own support library has been linked in.
needs() {
	"${cc[@]}" -r -nostdlib -o linked "$@" "$("${cc[@]}" -print-libgcc-file-name)"
	nm -Pu linked >undefined
	awk '$1 !~ /^(mem(cpy|set|move|cmp)|_GLOBAL_OFFSET_TABLE_)$/ { print $1 }' undefined
}

# Without PIC, a constant table of pointers is read-only data and not counted as writable.
compile_library "${cc[@]}" -std=c11 -ffreestanding -fno-pic -fno-stack-protector ||
	fail "the library does not compile"

needs ./*.o >with-stdio
grep -q fwrite with-stdio || fail "this test fails to see that print.c needs stdio"
rm "$(object_of "$(library_file print.c)")"
needs ./*.o >outside
[ ! -s outside ] || fail "the core needs $(xargs <outside)"

# A compiler adds a number, or the function's name, to that of a static local.
nm -PA ./*.o | awk '$3 ~ /^[BbCDdGgSsVv]$/ { print $1 $2 }' |
	sed 's/\.[0-9]*$//; s/:.*\./:/' | LC_ALL=C sort >writable
{
	echo "./$(object_of "$(library_file loop.c)"):chosen"
	echo "./$(object_of "$(library_file schedule.c)"):built_in"
} | diff -u - writable ||
	fail "the writable globals are not just the default loop's"
