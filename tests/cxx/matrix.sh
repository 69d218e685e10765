#!/bin/bash
# The C++ tests pass with both compilers, both standard libraries and each memory checker.
# The slowest builds and the counts of instructions are made only if SCHED_ALL_BUILDS is set.
# shellcheck source=tests/scripts/script.sh
. "${top_srcdir:?}/tests/scripts/script.sh"
for tool in gcc g++ clang clang++ valgrind; do
	need $tool
done
cd "$scratch"
ulimit -c 0

here=$top_srcdir/tests/cxx
strict=(-I"$top_srcdir/include" -Werror -Wall -Wextra -Wpedantic -Wshadow -Wundef -Wvla
	-Wconversion -Wcast-qual)
sanitize=(-g1 "-fsanitize=address,undefined" -fno-sanitize-recover=all)
# GCC warns of a lambda in any coroutine that is not in the main file.
gxx=(g++ -Wno-subobject-linkage -Wno-psabi)
bare=(-fno-exceptions -fno-rtti)
export ASAN_OPTIONS=detect_stack_use_after_return=1

# One unit for each standard, since most of the time goes on the standard headers.
printf '#include "%s"\n' "$here"/{harness,values,timers,lifetimes,saves,scripts,ranges,later,names}.cpp \
	"$here"/{frames,rates,worlds}.cpp > c++17.cpp
printf '#include "%s"\n' c++17.cpp "$here"/{tasks,races,endings,chains,failures,random,model/mended}.cpp > c++20.cpp

"$top_srcdir/packaging/amalgamate.sh" joined

# library NAME COMPILER [FLAG]...: a sanitizer sees only code that it instrumented.
library() {
	mkdir "$1"
	"${@:2}" -std=c11 -fexceptions -c -o "$1/gamesched.o" joined/gamesched.c || fail "no $1 library"
}

# The sanitizer of older compilers cannot start where the kernel randomises addresses widely.
run() {
	if setarch "$(uname -m)" -R true 2>/dev/null; then
		setarch "$(uname -m)" -R "$@"
	else
		"$@"
	fi
}

# aborts TEST TEXT
aborts() {
	! (run ./tests "$1") 2> log || fail "$1 went unreported"
	contains log "$2"
}

# passes LIBRARY STANDARD COMPILER [FLAG]...
passes() {
	echo "${*:2}"
	"${@:3}" -std="$2" "${strict[@]}" -o tests "$2.cpp" "$1"/*.o || fail "that does not build"
	(ulimit -s 256 && run ./tests) || fail "a test fails"
	aborts alone_an_error_is_ignored 'gamesched::clock::set_scale: An argument is missing'
	aborts alone_a_member_timer_is_outside_its_object 'not a member of the object'
	[ "$2" = c++17 ] || aborts alone_a_pool_dies_before_its_task 'must outlive its tasks'
}

library plain gcc -g
library clang clang "${sanitize[@]}"

passes plain c++20 "${gxx[@]}"
passes clang c++20 clang++ -stdlib=libc++ "${sanitize[@]}"
passes plain c++17 "${gxx[@]}" "${bare[@]}" -DSCHED_DEBUG

library memory clang -fsanitize=memory
clang++ -std=c++17 -fsanitize=memory -I"$top_srcdir/include" -o unbuilt "$here/unbuilt-owner.cpp" \
	memory/*.o
run ./unbuilt || fail "MemorySanitizer objects to a timer that is declared before its owner"
! run ./unbuilt with-a-fault 2> log || fail "MemorySanitizer sees nothing"
contains log use-of-uninitialized-value

# agrees LIBRARY COMPILER [FLAG]...: model/main.cpp tells how to run more seeds, or replay one.
agrees() {
	echo "the model of tasks: ${*:2}"
	"${@:2}" -std=c++20 "${strict[@]}" "${sanitize[@]}" -o model "$here/model/main.cpp" "$1"/*.o ||
		fail "that does not build"
	run ./model "${seeds[@]}" || fail "the tasks and their model disagree"
}

read -ra seeds <<<"${MODEL_SEEDS:-}"
agrees clang clang++ -stdlib=libc++

all_builds || exit 0

library gcc gcc "${sanitize[@]}"
passes gcc c++20 "${gxx[@]}" "${sanitize[@]}"
agrees gcc "${gxx[@]}"
agrees clang clang++ -stdlib=libstdc++
passes plain c++20 clang++ -O2 "${bare[@]}"
passes plain c++20 "${gxx[@]}" -O2

# The tests count allocations in an operator new of their own, which valgrind must leave alone.
# Some declare a timer before its owner, which gamesched-owner(3) says that valgrind reports.
printf '%s\n' '{' unbuilt-owner Memcheck:Cond 'fun:*bind_when_built*' '}' > known
valgrind -q --error-exitcode=1 --leak-check=full --soname-synonyms=somalloc=nouserintercepts \
	--suppressions=known ./tests || fail "valgrind found a fault"

# instructions SHAPE SIZE
instructions() {
	valgrind -q --tool=callgrind --callgrind-out-file=counts ./work "$@" || fail "$* goes wrong"
	sed -n 's/^summary: //p' counts
}

# Ten times the parts may take 13 times the work, as n log n does here.
"${gxx[@]}" -std=c++17 -O1 "${strict[@]}" -o work "$here/work.cpp" plain/*.o
for shape in one-object scattered one-by-one; do
	small=$(instructions $shape small)
	large=$(instructions $shape large)
	echo "$shape: $small instructions, and $large for ten times the parts"
	[ "$large" -le $((13 * small)) ] || fail "the work for $shape grows too fast"
done

"$here/task-work.sh"

for compiler in g++ "clang++ -stdlib=libc++"; do
	$compiler -std=c++20 "${strict[@]}" -Wno-conversion -o tour "$here/tour.cpp" plain/*.o
	./tour || fail "the tour leaves $? enemies with $compiler"
done
