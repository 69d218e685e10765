#!/bin/bash
# sanitized-tasks.sh GCC G++: the tests of tasks and their model pass under that GCC's sanitizers.
# Each release of GCC has had its own way to free the frame of a coroutine.
set -euo pipefail
gcc=${1:?} gxx=${2:?}
top=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
ulimit -c 0

here=$top/tests/cxx
sanitize=(-g1 "-fsanitize=address,undefined" -fno-sanitize-recover=all)
runtime=$(dirname "$("$gxx" -print-file-name=libasan.so)")
export ASAN_OPTIONS=detect_stack_use_after_return=1

"$top/packaging/amalgamate.sh" joined
"$gcc" -std=c11 "${sanitize[@]}" -c joined/gamesched.c
printf '#include "%s"\n' "$here"/{harness,tasks,races,endings,chains,failures,model/mended}.cpp \
	> tests.cpp

for source in tests.cpp "$here/model/main.cpp"; do
	"$gxx" -std=c++20 -I"$top/include" -Wno-subobject-linkage "${sanitize[@]}" \
		-Wl,-rpath,"$runtime" -o program "$source" gamesched.o
	(ulimit -s 256 && ./program > log) || { cat log; exit 1; }
	tail -n 1 log
done
