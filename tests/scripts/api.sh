#!/bin/sh
# The headers, the shared library and the manual describe the same interface.
set -eu
export LC_ALL=C

: "${top_srcdir:?}" "${CC:?}" "${SCHED_SHARED:?}"
include=$top_srcdir/include
man=$top_srcdir/man
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
status=0

# From here on the arguments are the reference pages of the C calls.
set --
for page in "$man"/*.3; do
	case ${page##*/} in
	gamesched-*) ;;
	*) set -- "$@" "$page" ;;
	esac
done

fail()
{
	echo "api: $*" >&2
	status=1
}

# compile ARGUMENT...: CC may hold flags of its own.
compile()
{
	# shellcheck disable=SC2086
	$CC -std=c11 -I"$include" "$@"
}

# same A B: two lists in the scratch directory hold the same names, each as often.
same()
{
	[ -s "$scratch/$1" ] || fail "the list of $1 is empty"
	(cd "$scratch" && diff -U0 "$1" "$2" >&2) || fail "$1 and $2 differ"
}

# section TITLE PAGE...
section()
{
	title=$1
	shift
	awk -v title=".Sh $title" '/^\.Sh / { inside = $0 == title; next } inside' "$@"
}

names_in()
{
	section NAME "$@" | awk '$1 == ".Nm" { print $2 }' | sort
}

public()
{
	grep -i '^sched_.*[^_]$' | sort -u
}

# What the compiler sees, so that a function which lacks SCHED_API_ is listed too.  A name before
# a parenthesis is a function, unless it is a typedef or the type of a pointer to one.
list_functions()
{
	compile -E -P "$include/gamesched.h" | grep -v '^typedef' |
		grep -o '[A-Za-z0-9_]*([^*]' | sed 's/(.*//' | public
}

# Read from the text, since some are conditional.  SCHED_DEBUG is only ever tested.
list_macros()
{
	sed -nE 's/^# *(define|ifdef) +([A-Za-z0-9_]+).*/\2/p' "$include/gamesched.h" \
		"$include"/gamesched/*.h | public
}

# The SYNOPSIS sections as C.  A declaration or a definition may be repeated only if it agrees.
# A value that changes with each release is shown as "...".
synopses_as_c()
{
	echo '#include <gamesched.h>'
	section SYNOPSIS "$@" | awk '
		{ macro = $1; name = $2; sub(/^[^ ]* /, "") }
		(macro == ".Fd" && $NF != "...") || macro == ".Vt" { print }
		macro == ".Fn" && type {
			sub(/^[^ ]* /, ""); gsub(/" "/, ", "); gsub(/"/, "")
			print type " (" name ")(" $0 ");"
		}
		{ type = macro == ".Ft" ? $0 : "" }'
}

check_lists()
{
	list_functions >"$scratch/functions"
	nm -D --defined-only "$SCHED_SHARED" | awk '{ sub(/@.*/, "", $3); print $3 }' |
		grep -vxE '_init|_fini|_edata|_end|__bss_start|sched(_[a-z]+)+_' | sort >"$scratch/exports"
	same functions exports

	# sched_time is the one type with a page of its own.
	{ cat "$scratch/functions"; list_macros; echo sched_time; } | sort -u >"$scratch/headers"
	names_in "$@" >"$scratch/pages"
	same headers pages
}

check_synopses()
{
	synopses_as_c "$@" >"$scratch/synopses.c"
	compile -pedantic-errors -Werror -fsyntax-only "$scratch/synopses.c" ||
		fail "a SYNOPSIS disagrees with the headers"
	sed -n 's/^[^#(]* (\([a-z0-9_]*\))(.*/\1/p' "$scratch/synopses.c" |
		sort >"$scratch/prototypes"
	same functions prototypes
}

# Each page is named after its first name, and its SYNOPSIS shows the names that it has.
check_page()
{
	file=${1##*/}
	section NAME "$1" | grep -m1 '^\.Nm' | grep -qxE "\.Nm ${file%.3}( ,)?" ||
		fail "$file is not named after its first name"
	names_in "$1" >"$scratch/NAME"
	section SYNOPSIS "$1" | awk '
		$1 == ".Fn" { print $2 }
		$1 == ".Fd" { print $3 }
		$1 == ".Vt" { print $(NF - 1) }' | sort >"$scratch/SYNOPSIS"
	cmp -s "$scratch/NAME" "$scratch/SYNOPSIS" || fail "$file: NAME and SYNOPSIS differ"
}

# The names of the public functions outside namespace detail, by the layout that clang-format keeps.
list_cxx_functions()
{
	awk '
		/^namespace (gamesched::)?detail/ { hidden = 1 }
		/^} \/\/ namespace (gamesched::)?detail/ || FNR == 1 { hidden = 0; open = 1 }
		/class task_base / { hidden = 0 } # the members of task and task_of
		{ gsub(/task_base/, "task") }
		/^(private|protected):/ { open = 0 }
		/^public:/ { open = 1 }
		/^};/ { open = 1 }
		/^{/ { in_function = last ~ /\)( noexcept)?$/ }
		/^}/ { in_function = 0 }
		{ in_macro = last ~ /\\$/; last = $0 }
		in_macro { next }
		!hidden && open && /^\tclass [a-z_]+$/ { print $2 }
		!hidden && open && !in_function && /^\t?[a-z[]/ &&
		!/^\t?(static_assert|using|enum)/ &&
		match($0, /[a-z_]+\(/) { print substr($0, RSTART, RLENGTH - 1) }
	' "$include"/gamesched/cxx/*/*.hpp | grep -vx -e decltype -e alignof -e bool -e '.*_' |
		sort -u
}

# Overloads and classes aside, the C++ pages show the functions that the header has.
check_cxx()
{
	list_cxx_functions >"$scratch/methods"
	section SYNOPSIS "$man"/gamesched-*.3 | grep -v '^\.' | grep -o '[a-z_][a-z_]*(' | tr -d '(' |
		grep -vx bool | sort -u >"$scratch/cxx-synopses"
	same methods cxx-synopses
}

# Both the pages and the headers' comments refer to pages.
check_references()
{
	{
		sed 's/$/ 3/' "$scratch/pages"
		for page in "$man"/*.[57] "$man"/gamesched-*.3; do
			echo "${page##*/}" | tr . ' '
		done
	} | sort -u >"$scratch/targets"
	{
		grep -h '^\.' "$man"/*.[357] | grep -oE '\bXr (\( )?[^ ]+ [0-9]' |
			sed -E 's/Xr (\( )?//'
		grep -rhoE '[A-Za-z_-]+\([357]\)' "$include" | sed 's/(\(.\))/ \1/'
	} | grep -iE '^(sched_|gamesched)' | sort -u |
		comm -23 - "$scratch/targets" >"$scratch/dead"
	[ ! -s "$scratch/dead" ] || fail "no such page: $(cat "$scratch/dead")"
}

# In a heading, mandoc takes a word such as "In" or "An" for a macro, and does not warn.
check_rendering()
{
	mandoc -Tascii "$man"/*.[357] | sed "s/.$(printf '\b')//g" >"$scratch/text"
	sed -n '/\\/!s/^\.Ss /   /p' "$man"/*.[357] | grep -vxFf "$scratch/text" >&2 &&
		fail "those headings are not shown as they are written"
	[ "$(wc -w <"$scratch/text")" -le 24000 ] || fail "the manual has over 24,000 words"
}

for tool in nm mandoc; do
	command -v "$tool" >/dev/null || fail "$tool is needed, and is not installed"
done
[ "$status" = 0 ] || exit 1

check_lists "$@"
check_synopses "$@"
check_cxx
for page; do
	check_page "$page"
done
check_references
check_rendering
mandoc -Tlint -Wwarning "$man"/*.[357] || fail "mandoc found faults"
exit "$status"
