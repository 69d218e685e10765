#!/bin/sh
# hosts.sh [NAME...]: runs the examples that live inside another library, loop or language.
# With no names it runs $SCHED_HOSTS, those that were built.  If $SCHED_ALL_HOSTS is set, one that
# was not built is a failure.
set -eu
# shellcheck source=tests/expect.sh
. "${top_srcdir:?}/tests/expect.sh"

test_game() {
	script=$top_srcdir/tests/game.script
	run bin/game --script "$script" --frame "$scratch/frame.bmp"
	says "^script: $(grep -c '^expect' "$script") passed, 0 failed\$"

	# A blank frame would have at most three different bytes after its header.
	shades=$(od -An -tx1 -j 200 "$scratch/frame.bmp" | tr ' ' '\n' | sort -u | wc -l)
	[ "$shades" -gt 100 ] || fail "the frame has only $shades different bytes"

	echo 'expect score 1 1' >"$scratch/wrong"
	refuses 'line 1: score is 0' bin/game --script "$scratch/wrong"
	echo 'press Nothing' >"$scratch/wrong"
	refuses 'line 1: not understood' bin/game --script "$scratch/wrong"
}

# The second round starts only once the first is over and the server has been idle for a while.
two_rounds() {
	echo 'round 3'
	tries=0
	until grep -q 'round over' "$output" || [ "$tries" -eq 300 ]; do
		tries=$((tries + 1))
		sleep 0.1
	done
	sleep 0.5
	echo 'dance'
	echo 'round 2'
}

serve() {
	two_rounds | "$1"
}

# There are 11 reasons to wake: 3 lines, their end, 5 ticks and 2 results.  A busy machine merges
# some.  A timer in whole milliseconds may come a little early and be set again, which is $2 more.
# Ticking through the idle time would add at least 18.
test_server() {
	run serve "bin/$1"
	says '^round over, 3 ticks so far$'
	says '^round over, 5 ticks so far$'
	says 'not "dance"$'
	wakeups=$(sed -n 's/^wake-ups: //p' "$output")
	[ "$wakeups" -le $((11 + $2)) ] || fail "$1 woke $wakeups times"
	echo "$1 woke $wakeups times"
}

test_actor() {
	run bin/actor
	prints <<-EOF
		1.0 s: knight attacks
		1.0 s: goblin attacks
		goblin is gone, timers cancelled: 2
		2.5 s: knight attacks
		knight is gone, timers cancelled: 1
	EOF
}

hosts=${*:-${SCHED_HOSTS?name the hosts to run, or set SCHED_HOSTS}}
for host in $hosts; do
	case $host in
	game) test_game ;;
	uv) test_server uv 8 ;; # the timers, and the pass that finds nothing left
	poll) test_server poll 0 ;;
	actor) test_actor ;;
	*) fail "no such host: $host" ;;
	esac
done

[ $# -eq 0 ] || exit 0
: >"$output"
for host in game uv poll actor; do
	case " $hosts " in
	*" $host "*) continue ;;
	esac
	echo "NOT TESTED: $host was not built, since configure did not find what it needs"
	[ -z "${SCHED_ALL_HOSTS-}" ] || fail "SCHED_ALL_HOSTS is set, and $host is missing"
done
