# shellcheck shell=sh
# Sourced by the tests of the examples: runs a program, and asserts on what it printed.

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
output=$scratch/output
: >"$output"

fail() {
	cat "$output" >&2
	echo "FAIL: $*" >&2
	exit 1
}

# run COMMAND...: it must succeed.
run() {
	echo "running $*"
	"$@" >"$output" 2>&1 || fail "$* exited with $?"
}

# prints: the last command's whole output is standard input.
prints() {
	diff -u - "$output" || fail "the output differs"
}

# says PATTERN: a line of the last command's output matches.
says() {
	grep -q -e "$1" "$output" || fail "no line matches: $1"
}

# refuses PATTERN COMMAND...: it must fail, without a crash, and say why.
refuses() {
	pattern=$1
	shift
	status=0
	"$@" >"$output" 2>&1 || status=$?
	[ "$status" -eq 1 ] || [ "$status" -eq 2 ] || fail "$* exited with $status"
	says "$pattern"
}

# build_with_library PROGRAM ARGUMENT...: compiles the library's sources in, with the same options.
build_with_library() {
	find "${top_srcdir:?}/lib" -name '*.c' >"$scratch/sources"
	while read -r source; do
		set -- "$@" "$source"
	done <"$scratch/sources"
	# shellcheck disable=SC2086 # CC may have options
	${CC:-cc} -std=c11 -I"$top_srcdir/include" -I"$top_srcdir/lib" -o "$@"
}
