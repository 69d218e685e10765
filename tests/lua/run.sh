#!/bin/sh
# The Lua module's scripts, each in bin/lua and again under valgrind.  hosts.sh runs this.
set -eu
# shellcheck source=tests/expect.sh
. "${top_srcdir:?}/tests/expect.sh"

command -v valgrind >/dev/null || fail "valgrind is needed"

# build_host NAME FILE
# valgrind can run neither a sanitizer's build nor all the DWARF 5 that clang writes.
build_host() {
	# shellcheck disable=SC2046 # the flags are words
	build_with_library "$scratch/$1" -gdwarf-4 "$top_srcdir/$2" \
		"$top_srcdir/examples/lua/module.c" "$top_srcdir/examples/text/escape.c" \
		$(pkg-config --cflags --libs lua5.4) || fail "cannot build $2"
}
build_host lua examples/lua/main.c
build_host bare tests/lua/bare.c

checked() {
	valgrind -q --error-exitcode=99 --leak-check=full --errors-for-leak-kinds=all \
		"$scratch/lua" "$@"
}

# plays SCRIPT [refuses PATTERN]: it prints standard input, and succeeds unless said otherwise.
plays() {
	script=$top_srcdir/$1
	shift
	[ $# -gt 0 ] || set -- run
	cat >"$scratch/expected"
	for host in bin/lua checked; do
		"$@" "$host" "$script"
		prints <"$scratch/expected"
	done
}

plays examples/lua/duel.lua <<'EOF'
 0.5 s: the boss wakes
 1.5 s: it swings
 2.5 s: it swings
 2.7 s: it is frozen
 3.7 s: it thaws, twice as fast
 4.1 s: it swings
 4.6 s: it swings
 4.7 s: it falls
pending: 0, and 0 after closing
EOF

plays tests/lua/timers.lua <<'EOF'
0.017 no delay
0.250 run 1
0.500 run 2
0.750 run 3
1.000 first of a tie
1.000 second of a tie
2.000 at a quarter of the speed
2.250 hasted from 2 s
5.000 after a pause of 1 s
pending: 1, and 0 after closing
EOF

plays tests/lua/waits.lua <<'EOF'
0.100	6 frames
0.200	400 waits of 0.5 ms
0.350	a wait counts from when its timer was due
0.500	resumed early	false
0.750	until closed
1.750	two clocks
2.500	the old wait is gone	true
3.000	a plain yield	by hand
4.000	100 waits of 40 ms
5.000	call	1
7.000	call	2
pending: 0, and 0 after closing
EOF

plays tests/lua/errors.lua refuses '^plain$' <<'EOF'
the script itself
plain
next
\x1b[2J
next
nil
next
object
next
error
next
C stack overflow
next
next
after a wait
run 1
run 2
pending: 0, and 0 after closing
EOF

run "$scratch/bare" 'require "gamesched".after(0, function() error("seen \27[2J", 0) end)'
prints <<'EOF'
seen \x1b[2J
EOF

plays tests/lua/warnings.lua <<'EOF'
in @pieces \x1b[2J
@not a control message
shown
pending: 0, and 0 after closing
EOF

plays tests/lua/arguments.lua <<'EOF'
66 refused, at 1.0
pending: 0, and 0 after closing
EOF

plays tests/lua/collection.lua <<'EOF'
incremental	the clock has been finished; a finalizer cannot make a clock; timer; clocks; repeater; coroutine; revived
survivors	0
generational	the clock has been finished; a finalizer cannot make a clock; timer; clocks; repeater; coroutine; revived
survivors	0
2000	armed	2000	ended
pending: 0, and 0 after closing
EOF

plays tests/lua/closing.lua <<'EOF'
before_its_clock	true	false
after_a_busy_clock	true	false
after_an_idle_clock	false	false
pending: 4, and 0 after closing
EOF

refuses '^usage' bin/lua
refuses '^cannot open .*/\\x1b\[2J' checked "$scratch/$(printf '\033')[2J"
echo 'require "gamesched".after(1, ' >"$scratch/cut.lua"
refuses 'cut.lua:2: unexpected symbol' checked "$scratch/cut.lua"
