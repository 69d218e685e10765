#!/bin/sh
# Two loops on two threads are clean under ThreadSanitizer, and one loop on two threads is not.
set -eu
: "${top_srcdir:?}" "${CC:=cc}"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

die() {
	echo "threads: $*" >&2
	exit 1
}

# The sanitizer of older compilers cannot start where the kernel randomises addresses widely.
run() {
	if setarch "$(uname -m)" -R true 2>/dev/null; then
		setarch "$(uname -m)" -R ./threads "$1"
	else
		./threads "$1"
	fi
}

# The library is compiled again, since the sanitizer sees only code that it instrumented.
$CC -std=c11 -fsanitize=thread -pthread -I"$top_srcdir/include" -o threads \
	"$top_srcdir/tests/standalone/threads.c" "$top_srcdir"/lib/*.c ||
	die "cannot build with -fsanitize=thread (with clang, Debian's libclang-rt-dev is needed)"

export TSAN_OPTIONS=halt_on_error=1
run apart || die "separate loops are not clean"
if run shared 2>report; then
	die "a shared loop went unreported"
fi
if ! grep -q 'ThreadSanitizer: data race' report || ! grep -q '#[0-9]* sched_' report; then
	die "a shared loop failed, but not with a race in the library: $(cat report)"
fi
