#!/bin/bash
# sanitized-tasks.sh CC CXX: the tests of tasks and their model pass under that compiler's
# sanitizers.  Each release has had its own way to free the frame of a coroutine.
set -euo pipefail
cc=${1:?} cxx=${2:?}
top=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
ulimit -c 0

here=$top/tests/cxx
sanitize=(-g1 "-fsanitize=address,undefined" -fno-sanitize-recover=all)
runtime=$(dirname "$("$cxx" -print-file-name=libasan.so)")
export ASAN_OPTIONS=detect_stack_use_after_return=1

"$top/packaging/amalgamate.sh" joined
"$cc" -std=c11 "${sanitize[@]}" -c joined/gamesched.c
printf '#include "%s"\n' "$here"/{harness,tasks,races,endings,chains,failures,model/mended}.cpp \
	> tests.cpp

for source in tests.cpp "$here/model/main.cpp"; do
	"$cxx" -std=c++20 -pthread -I"$top/include" "${sanitize[@]}" -Wl,-rpath,"$runtime" \
		-Wno-unknown-warning-option -Wno-subobject-linkage -o program "$source" gamesched.o
	(ulimit -s 256 && ./program > log) || { cat log; exit 1; }
	tail -n 1 log
done
