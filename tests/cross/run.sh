#!/bin/bash
# Runs scenario.c on each target.  All must print what expected.txt holds.
#
#   run.sh [TARGET...]              every target, if none is named
#   run.sh --packages [TARGET...]   the Debian packages that they need
#
# When the results are meant to change, copy .build/cross/gcc-O2/result to expected.txt.
set -eu

here=$(cd "$(dirname "$0")" && pwd)
top_srcdir=$(cd "$here/../.." && pwd)
# shellcheck source=tests/tools/sources.sh
. "$top_srcdir/tests/tools/sources.sh"
# shellcheck source=tests/cross/windows.sh
. "$here/windows.sh"
build=$top_srcdir/.build/cross
all=(gcc-O2 gcc-O0 clang-O2 clang-O0 tcc musl i686 s390x mingw mingw-dll msvc msvc-plain
	no-calendar wasm cortex-m)
cflags=(-std=c11 -Wall -Wextra -Wpedantic -Werror "${library_includes[@]}")
# Wine gets a prefix of its own, and is kept from offering to fetch Mono and Gecko.
export WINEPREFIX=$build/wine-prefix WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml='

die() {
	echo "cross: $*" >&2
	exit 1
}

# Sets a target's packages, its compiler with flags, and what runs its programs.
describe() {
	runner=()
	program=scenario
	case $1 in
	gcc-O[02]) packages="gcc libc6-dev" cc=(gcc "${1#gcc}") ;;
	clang-O[02]) packages="clang libc6-dev" cc=(clang "${1#clang}") ;;
	no-calendar) packages="gcc libc6-dev" cc=(gcc -O2 -DSCHED_NO_CALENDAR) ;;
	tcc) packages="tcc libc6-dev" cc=(tcc -Wall -Werror) ;;
	musl) packages="musl-tools" cc=(musl-gcc -O2 -static) ;;
	i686)
		# The GNU dialect lets x87 registers keep excess precision: the harder case.
		packages="gcc-i686-linux-gnu libc6-dev-i386-cross"
		cc=(i686-linux-gnu-gcc -O2 -static -mfpmath=387 -fexcess-precision=fast)
		if [ "$(uname -m)" != x86_64 ]; then
			packages+=" qemu-user" runner=(qemu-i386)
		fi
		;;
	s390x)
		packages="gcc-s390x-linux-gnu libc6-dev-s390x-cross qemu-user"
		cc=(s390x-linux-gnu-gcc -O2 -static) runner=(qemu-s390x)
		;;
	mingw | mingw-dll)
		packages="gcc-mingw-w64-x86-64-win32 wine wine64"
		cc=(x86_64-w64-mingw32-gcc -O2) runner=(wine) program=scenario.exe
		[ "$1" = mingw ] || packages+=" autoconf automake libtool make cmake ninja-build"
		;;
	msvc | msvc-plain)
		packages="clang libc++-dev libclang-rt-dev gcc-mingw-w64-x86-64-win32 wine wine64"
		cc=(clang --driver-mode=cl --target=x86_64-pc-windows-msvc)
		runner=(wine) program=scenario.exe
		[ "$1" = msvc ] || cc+=(/DWITHOUT_CLANG)
		;;
	wasm) packages="emscripten nodejs" cc=(emcc -O2) runner=(node) program=scenario.js ;;
	cortex-m)
		packages="gcc-arm-none-eabi libnewlib-arm-none-eabi"
		cc=(arm-none-eabi-gcc -Os -mthumb -ffreestanding -ffunction-sections -fdata-sections
			-DSCHED_NO_CALENDAR)
		;;
	*) die "no target $1; there are: ${all[*]}" ;;
	esac
}

compile() {
	"${cc[@]}" "${cflags[@]}" "$@"
}

build_scenario() {
	case $1 in
	tcc)
		"$top_srcdir/packaging/amalgamate.sh" .
		"${cc[@]}" -std=c11 -dD -E -o macros gamesched.c
		grep -q 'define SCHED_API_' macros || die "$1 does not list its macros"
		! grep 'define SCHED_GNU_' macros || die "$1 is taken for GNU C"
		"${cc[@]}" -std=c11 -I. -DSCHED_DEBUG -c "$top_srcdir/examples/effect.c"
		"${cc[@]}" -c gamesched.c
		"${cc[@]}" -std=c11 -I. -o "$program" "$here/scenario.c" gamesched.o
		;;
	mingw-dll) build_with_dll ;;
	msvc | msvc-plain)
		"$top_srcdir/packaging/amalgamate.sh" .
		build_as_msvc "$1"
		;;
	wasm)
		# A node that is not Debian's does not look where Debian's Emscripten has its modules.
		export NODE_PATH=${NODE_PATH:+$NODE_PATH:}/usr/share/nodejs
		# One file, since older Emscripten cannot load a .wasm under a newer node.
		compile -sSINGLE_FILE -o "$program" "$here/scenario.c" "${library_sources[@]}"
		;;
	*) compile -o "$program" "$here/scenario.c" "${library_sources[@]}" ;;
	esac
}

run_scenario() {
	local status=0

	"${runner[@]}" "./$program" >output 2>errors || status=$?
	[ "$status" = 0 ] || die "$1: exit status $status: $(cat output errors)"
	tr -d '\r' <output >result
}

# The scenario needs stdio, so here the library is only linked: whole, and for a lone queue.
link_firmware() {
	local link=("-mcpu=$1" --specs=nano.specs -nostartfiles "-Wl,--entry=main")

	compile_library compile "-mcpu=$1"
	rm "$(object_of "$(library_file print.c)")"
	compile "-mcpu=$1" -c "$here/firmware.c"
	compile "${link[@]}" -o "$1-whole.elf" ./*.o
	compile "${link[@]}" -Wl,--gc-sections -o "$1-queue.elf" ./*.o
	arm-none-eabi-nm "$1-whole.elf" >symbols
	grep -q ' T sched_loop_dump$' symbols || die "$1: the whole library was not linked"
	if grep -E 'alloc|sbrk|printf|puts|putc|fwrite|fflush|impure|_(free|write)(_r)?$' symbols |
		grep -v ' sched_'; then
		die "$1: the library needs a heap or stdio"
	fi
	if arm-none-eabi-nm "$1-queue.elf" | grep -E 'sched__(calendar_(file|prepare)|slot_)'; then
		die "$1: a bare queue pays for a calendar"
	fi
	if [ "$1" = cortex-m4 ]; then
		arm-none-eabi-size "$1-queue.elf" | awk 'NR == 2 { exit ($1 + $2 > 14 * 1024) }' ||
			die "$1: a bare queue takes more flash than gamesched-promises(7) says"
	fi
	arm-none-eabi-size "$1-whole.elf" "$1-queue.elf" | awk 'NR > 1 {
		sub(/\.elf$/, "", $6)
		printf "%-16s no heap, no stdio; %d bytes of flash, %d of RAM\n", $6, $1 + $2, $2 + $3
	}'
}

run_target() {
	local tool

	for tool in "${cc[0]}" "${runner[@]}"; do
		command -v "$tool" >/dev/null || die "$1 needs $tool (Debian: $packages)"
	done
	rm -rf "${build:?}/$1"
	mkdir -p "$build/$1"
	cd "$build/$1"
	if [ "$1" = cortex-m ]; then
		link_firmware cortex-m0
		link_firmware cortex-m4
		return
	fi
	build_scenario "$1"
	run_scenario "$1"
	first=${first:-$1}
	if ! diff -u "$build/$first/result" result; then
		failures+=("$1 differs from $first")
	elif ! diff -u "$here/expected.txt" result; then
		failures+=("$1 differs from expected.txt")
	else
		printf '%-16s same callbacks, records and digest\n' "$1"
	fi
}

if [ "${1-}" = --packages ]; then
	shift
	needed=
	for target in "${@:-${all[@]}}"; do
		describe "$target"
		needed+=" $packages"
	done
	xargs -n 1 <<<"$needed" | sort -u | xargs
	exit
fi

failures=()
for target in "${@:-${all[@]}}"; do
	describe "$target"
	run_target "$target"
done
[ ${#failures[@]} = 0 ] || die "$(printf '%s; ' "${failures[@]}")results are in $build"
