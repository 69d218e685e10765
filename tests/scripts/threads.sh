#!/bin/bash
# Two loops on two threads are clean under ThreadSanitizer, and one loop on two threads is not.
# shellcheck source=tests/scripts/script.sh
. "${top_srcdir:?}/tests/scripts/script.sh"
cd "$scratch"

# The sanitizer of older compilers cannot start where the kernel randomises addresses widely.
run() {
	if setarch "$(uname -m)" -R true 2>/dev/null; then
		setarch "$(uname -m)" -R ./threads "$1"
	else
		./threads "$1"
	fi
}

# The library is compiled again, since the sanitizer sees only code that it instrumented.
"${cc[@]}" -std=c11 -fsanitize=thread -pthread "${library_includes[@]}" -o threads \
	"$programs/threads.c" "${library_sources[@]}" ||
	fail "cannot build with -fsanitize=thread (with clang, Debian's libclang-rt-dev is needed)"

export TSAN_OPTIONS=halt_on_error=1
run apart || fail "separate loops are not clean"
if run shared 2>report; then
	fail "a shared loop went unreported"
fi
if ! grep -q 'ThreadSanitizer: data race' report || ! grep -q '#[0-9]* sched_' report; then
	fail "a shared loop failed, but not with a race in the library: $(cat report)"
fi
