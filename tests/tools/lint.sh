#!/bin/bash
# Runs the formatters and linters over every source file and script.
#
#   lint.sh         all of them, but for clang's slow analyser on the files in tests/
#   lint.sh tests   that analyser on those files
set -euo pipefail
case $* in
'' | tests) ;;
*)
	echo "usage: $0 [tests]" >&2
	exit 2
	;;
esac
cd "$(dirname "$0")/../.."
top_srcdir=.
# shellcheck source=tests/tools/sources.sh
. "$top_srcdir/tests/tools/sources.sh"

sources() {
	find include lib packaging tests examples .ci -type f \( "$@" \) | sort
}

# The headers are checked through the files that include them.  The slow C++ goes first.
units() {
	sources -name '*.cpp'
	sources -name '*.c'
}

# tidy [OPTION]: on the files that standard input names.
tidy() {
	local flags

	read -ra flags <<<"$(pkg-config --cflags check sdl2 libuv lua5.4 | sed 's/-I/-isystem /g')"
	flags+=("${suite_includes[@]}" -DTOP_SRCDIR='"."' -I.build/recipes -Itests/bindings/unreal)
	/usr/bin/python3 -B tests/scripts/recipes.py .build/recipes
	sed 's/\.c$/& -- -std=c11/; s/\.cpp$/& -- -std=c++20/' |
		xargs -P "$(getconf _NPROCESSORS_ONLN)" -L 1 \
			clang-tidy --quiet "${flags[@]/#/--extra-arg=}" "$@" 2>&1 |
		sed '/^[0-9]* warnings\? generated\.$/d'
}

if [ "$*" = tests ]; then
	units | grep '^tests/' | tidy
	echo "lint: clang-tidy passes on tests/, with its analyser"
	exit
fi

sources -name '*.[ch]' -o -name '*.[ch]pp' | xargs clang-format --dry-run -Werror
echo "lint: clang-format passes"

units | grep -v '^tests/' | tidy
units | grep '^tests/' | tidy '--checks=-clang-analyzer-*'
echo "lint: clang-tidy passes"

tests/tools/layers.py

sources -name '*.sh' -o -name run | xargs shellcheck -x dev
echo "lint: shellcheck passes"

sources -name '*.lua' | xargs luacheck --quiet --no-color
echo "lint: luacheck passes"

sources -name '*.py' -o -name '*.pyi' | xargs /usr/bin/flake8 --max-line-length 100
sources -name '*.py' |
	MYPYPATH=tests/tools/stubs xargs /usr/bin/mypy --strict --cache-dir=.build/mypy
echo "lint: flake8 and mypy pass"
