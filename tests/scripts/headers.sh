#!/bin/bash
# The headers stand alone in C and C++, and their macros accept and refuse what they should.
# shellcheck source=tests/scripts/script.sh
. "${top_srcdir:?}/tests/scripts/script.sh"
read -ra cxx <<< "${CXX:?}"
strict=(-I"$top_srcdir/include" -Werror -Wall -Wextra -Wpedantic -Wshadow -Wundef -Wvla
	-Wconversion -Wcast-qual)

# build STANDARD ARGUMENT...
build() {
	if [ "$1" = c11 ]; then
		"${cc[@]}" -std=c11 -Wstrict-prototypes -Wmissing-prototypes -x c "${@:2}"
	else
		"${cxx[@]}" -std="$1" -x c++ "${@:2}"
	fi
}

# Each header comes first in a file of its own, twice, and <sched.h> follows it.
for header in "$top_srcdir"/include/gamesched.h "$top_srcdir"/include/gamesched/*.h; do
	name=${header#"$top_srcdir"/include/}
	printf '#include <%s>\n' "$name" "$name" sched.h > "$scratch/${name##*/}.c"
done

for standard in c11 c++11 c++17; do
	build $standard "${strict[@]}" -D_GNU_SOURCE -fsyntax-only "$scratch"/*.h.c ||
		fail "a header does not stand alone as $standard"
	build $standard "${strict[@]}" -o "$scratch/macros" "$programs/macros.c" -x none "${libs[@]}" ||
		fail "the macros do not compile as $standard"
	"$scratch/macros" || fail "the macros misbehave as $standard"
	build $standard "${strict[@]}" -D_GNU_SOURCE -DSCHED_DEBUG -include sched.h -fsyntax-only \
		"$programs/macros.c" || fail "the debug aid does not compile as $standard"
done

# The pieces of the C++ header stand alone too, and all of it survives the macros of a game.
for header in "$top_srcdir"/include/gamesched/cxx/*/*.hpp; do
	name=${header#"$top_srcdir"/include/}
	standard=c++17
	[[ $name != */tasks/* ]] || standard=c++20
	printf '#include <%s>\n' "$name" "$name" | build $standard "${strict[@]}" -fsyntax-only - ||
		fail "$name does not stand alone"
done
windows=('min(a, b)' 'max(a, b)' near far small interface hyper pascal cdecl IN OUT OPTIONAL CONST
	VOID ERROR DELETE IGNORE 'Yield()' GetObject)
unreal=({check,checkf,checkSlow,verify,verifyf,ensure,ensureAlways,unimplemented,TEXT}'(...)'
	{LIKELY,UNLIKELY}'(x)' PI INDEX_NONE FORCEINLINE RESTRICT CONSTEXPR ABSTRACT)
qt=(signals slots emit forever 'foreach(a, b)')
x11=(None Status Bool True False Always Success Above Below)
apple=('require(a, b)' nil YES NO)
{
	grep -h '^#include <[a-z_]*>' "$top_srcdir"/include/gamesched/cxx/*/*.hpp
	printf '#define %s @\n' "${windows[@]}" "${unreal[@]}" "${qt[@]}" "${x11[@]}" "${apple[@]}" I
	echo '#include <gamesched.hpp>'
} > "$scratch/macros.cpp"
for option in -USCHED_DEBUG -DSCHED_DEBUG; do
	build c++20 "${strict[@]}" $option -fsyntax-only "$scratch/macros.cpp" ||
		fail "the C++ header does not compile after the macros of an engine or a platform"
done

# As C++17 it reads nothing of tasks but events, and no standard header that is slow to compile.
build c++17 -I"$top_srcdir/include" -MM "$top_srcdir/include/gamesched.hpp" |
	grep -o 'gamesched/cxx/[a-z/-]*\.hpp' > "$scratch/read"
[ "$(grep /tasks/ "$scratch/read")" = gamesched/cxx/tasks/event.hpp ] ||
	fail "C++17 reads the headers of tasks: $(cat "$scratch/read")"
! (cd "$top_srcdir/include" && xargs cat) < "$scratch/read" |
	grep -E '^#include <(algorithm|functional|iterator|memory|optional|tuple|vector)>' ||
	fail "C++17 reads those standard headers"

# macros_of FILE
macros_of() {
	build c++20 -I"$top_srcdir/include" -dM -E "$1" | sed 's/^#define \([^ (]*\).*/\1/' | sort
}

# It brings no macro but its own and those of the standard headers.
grep -rh '^#include <[a-z_]*\(\.h\)\?>' "$top_srcdir"/include/gamesched | grep -v gamesched \
	> "$scratch/standard.cpp"
comm -13 <(macros_of "$scratch/standard.cpp") <(macros_of "$top_srcdir/include/gamesched.hpp") \
	> "$scratch/added"
contains "$scratch/added" GAMESCHED_PART
! grep -viE '^(game)?sched_' "$scratch/added" || fail "the C++ header defines those foreign macros"
! build c++14 "${strict[@]}" -E "$top_srcdir/include/gamesched.hpp" > /dev/null 2> "$scratch/log" ||
	fail "the C++ header accepts c++14"
contains "$scratch/log" 'needs C++17'

# container STANDARD POINTER OUTER MEMBER: without -Werror, so a mere warning is no refusal.
container() {
	build "$1" -I"$top_srcdir/include" -fsyntax-only -DPOINTER="$2" -DOUTER="$3" -DMEMBER="$4" \
		"$programs/container.c" 2> "$scratch/log"
}

while IFS='|' read -r verdict pointer outer member; do
	for standard in c11 c++11; do
		got=refused
		container $standard "$pointer" "$outer" "$member" && got=accepted
		[ $got = "$verdict" ] ||
			fail "$standard $got $pointer * as $member of $outer: $(cat "$scratch/log")"
	done
done <<END
accepted|struct sched_node|struct actor|nodes[1]
accepted|struct sched_node|const struct actor|node
accepted|const struct sched_owner|const struct actor|owner
refused|struct sched_node|struct actor|owner
refused|struct sched_node|struct actor|health
refused|struct sched_node|struct actor|nodes
refused|void|struct actor|node
refused|const struct sched_node|struct actor|node
END
