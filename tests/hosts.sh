#!/bin/sh
# hosts.sh [NAME...]: runs the examples that live inside another library, loop or language.
# With no names it runs $SCHED_HOSTS, those that were built.  If $SCHED_ALL_HOSTS is set, one that
# was not built is a failure.
set -eu
# shellcheck source=tests/expect.sh
. "${top_srcdir:?}/tests/expect.sh"

input=$scratch/input

# saved_as FORM: copies standard input, as some editor or typist would have left it.
forms='plain no_last_newline crlf cr bom blanks upper_case comments cr_comments'
saved_as() {
	case $1 in
	plain) cat ;;
	no_last_newline) printf %s "$(cat)" ;;
	crlf) awk '{ printf "%s\r\n", $0 }' ;;
	cr) tr '\n' '\r' ;;
	cr_comments) saved_as comments | saved_as cr ;;
	bom) printf '\357\273\277' && cat ;;
	blanks) awk '{ sub(/ /, " \t"); printf "\n \t\n\t%s \n", $0 }' ;;
	upper_case) tr '[:lower:]' '[:upper:]' ;;
	comments) awk '{ printf "# round 9\n%s # round 9\n", $0 }' ;;
	*) fail "no such form: $1" ;;
	esac
}
unreadable='is over 255 bytes long, or has a NUL byte$'

short_script() {
	cat <<-EOF
		tap Left Shift
		press Space
		wait 12
		expect shots 1 1
		expect score -1 +1
		expect steps 10 10
	EOF
}

# script_refuses TEXT PATTERN: TEXT is for printf's %b, and comes after a line that is right.
script_refuses() {
	printf 'wait 1\r\n%b\r\nexpect steps 0 99\r\n' "$1" >"$input"
	refuses "^line 2: $2" bin/game --script "$input"
	says '^script: 0 passed, 1 failed$'
}

test_script_forms() {
	for form in $forms; do
		short_script | saved_as "$form" >"$scratch/$form"
		run bin/game --script "$scratch/$form"
		says '^script: 3 passed, 0 failed$'
		says '^best score 0 after 10 steps$'
	done
}

test_script_errors() {
	for frames in -5 5x 1.5 1,000 0x10 99999999999999999999; do
		script_refuses "wait $frames" ".* a whole number from 0 to .*, not \"$frames\"\$"
	done
	script_refuses 'wait' '.* a whole number from 0 to [0-9]*$'
	script_refuses 'wait5' '.* expect or reset, not "wait5"$'
	script_refuses 'wait 5 5' '.* the end of the line, not "5"$'
	script_refuses 'reset now' '.* the end of the line, not "now"$'
	script_refuses 'expect steps 4 4 junk' '.* the end of the line, not "junk"$'
	script_refuses 'expect steps 4 3' '.* a whole number from 4 to .*, not "3"$'
	script_refuses 'expect steps -99999999999999999999 4' '.* a whole number from -'
	script_refuses 'expect step 4 4' '.* a gauge'
	script_refuses 'press Nothing' 'not understood: .* a key, not "Nothing"$'
	script_refuses 'tap Left junk' '.* a key, not "Left junk"$'
	script_refuses 'tap # a comment' '.* a key$'
	script_refuses 'tap \033[2J' '.* not "\\x1b\[2J"$'
	script_refuses 'wait 1\00002' "$unreadable"
	script_refuses "wait $(printf %0251d 1)" "$unreadable"

	echo 'expect score 1 1' >"$input"
	refuses '^line 1: score is 0' bin/game --script "$input"
	printf 'tap Escape\ntap Up\ntap Return\nwait 1\nexpect score 1 1\n' >"$input"
	refuses '^line 5: not reached' bin/game --script "$input"
	for nothing in '' '\0357\0273\0277' '\n# wait 1\n'; do
		printf %b "$nothing" >"$input"
		refuses '^the script has no commands$' bin/game --script "$input"
	done
	refuses "^$scratch: " bin/game --script "$scratch"
	clear=$scratch/$(printf '\033')[2J
	refuses '/\\x1b\[2J: ' bin/game --script "$clear"
	echo 'wait 1' >"$input"
	refuses '/\\x1b\[2J/frame' bin/game --script "$input" --frame "$clear/frame"
}

# Frames 0 and 20 are drawn.  No texture outlives the reset, and the picture is none the worse.
test_device_reset() {
	cat >"$input" <<-EOF
		wait 1
		expect textures 1 999
		reset
		wait 1
		expect textures 0 0
		wait 20
		expect textures 1 999
	EOF
	run bin/game --script "$input" --frame "$scratch/reset.bmp"
	says '^script: 3 passed, 0 failed$'
	echo 'wait 22' >"$input"
	run bin/game --script "$input" --frame "$scratch/steady.bmp"
	cmp "$scratch/reset.bmp" "$scratch/steady.bmp" || fail "a reset changed the picture"
}

# plays NAME: every expectation of tests/NAME.script is met.
plays() {
	run bin/game --script "$top_srcdir/tests/$1.script" --frame "$scratch/frame.bmp"
	says "^script: $(grep -c '^expect' "$top_srcdir/tests/$1.script") passed, 0 failed\$"
}

# A game that is saved, played on and loaded ends in the same picture as one that just went on.
test_same_future() {
	before='wait 400\npress Right\npress S\npress Space\nwait 100\ntap F5\n'
	after='release Right\nwait 300\n'
	printf %b "$before" "$after" >"$input"
	run bin/game --script "$input" --frame "$scratch/straight.bmp"
	printf %b "$before" 'wait 150\ntap F9\n' "$after" >"$input"
	run bin/game --script "$input" --frame "$scratch/loaded.bmp"

	# The rows above the timeline, which is painted in a walk's order.  A BMP has them last.
	for game in straight loaded; do
		tail -c $((960 * 456 * 3)) "$scratch/$game.bmp" >"$scratch/$game"
	done
	cmp "$scratch/straight" "$scratch/loaded" || fail "a load changed the future"
}

# The gun's cooldown is 25 steps, so it fires in steps 1, 26 and so on to 501.
test_rate_of_fire() {
	printf 'press Space\nwait 606\nexpect steps 505 505\nexpect shots 21 21\n' >"$input"
	run bin/game --script "$input"
	says '^script: 2 passed, 0 failed$'
}

# A tap is over before the next step, and acts in that one alone.  One in the menu does not.
test_taps() {
	cat >"$input" <<-EOF
		tap Space
		wait 120
		expect shots 1 1
		tap S
		wait 2
		expect shock_ms 3900 4000
		tap Escape
		tap Space
		tap Escape
		wait 60
		expect shots 1 1
	EOF
	run bin/game --script "$input"
	says '^script: 3 passed, 0 failed$'
}

test_game() {
	plays game-haste
	plays game-save
	plays game-waves
	plays game

	# A blank frame would have at most three different bytes after its header.
	shades=$(od -An -tx1 -j 200 "$scratch/frame.bmp" | tr ' ' '\n' | sort -u | wc -l)
	[ "$shades" -gt 100 ] || fail "the frame has only $shades different bytes"

	test_script_forms
	test_script_errors
	test_device_reset
	test_same_future
	test_rate_of_fire
	test_taps
}

# await PATTERN: gives a running program half a minute to print it.
await() {
	tries=0
	until grep -q "$1" "$output" || [ "$tries" -eq 300 ]; do
		tries=$((tries + 1))
		sleep 0.1
	done
}

# The second round starts only once the first is over and the server has been idle for a while.
two_rounds() {
	echo 'round 3'
	await 'round over'
	sleep 0.5
	echo 'dance'
	echo 'round 2'
}

serve() {
	two_rounds | "$1"
}

# The count of wake-ups depends on the machine's load.
from_file() {
	served=0
	"$1" <"$2" >"$scratch/served" 2>&1 || served=$?
	sed '/^wake-ups: /d' "$scratch/served"
	return "$served"
}

test_server_forms() {
	for form in $forms; do
		printf 'round 1\nround 2\n' | saved_as "$form" >"$scratch/$form"
		run from_file "$1" "$scratch/$form"
		prints <<-EOF
			round over, 1 ticks so far
			round over, 3 ticks so far
			ticks: 3
		EOF
	done
	printf 'round %0249d' 10 | run "$1" # a pipe, and the longest line; 10 is not octal
	says '^ticks: 10$'
	run from_file "$1" /dev/null
	says '^ticks: 0$'
}

test_server_errors() {
	printf '%b\n' 'round 99999999999999999999' 'round -1' 'round 0' 'round 2x' 'round' '' \
		'round 2 3' 'rounds 2' '\033]0;"\\\a\0233' 'round 2\00003' \
		"round $(printf %0300d 29)" 'round 1' >"$input"
	refuses . from_file "$1" "$input"
	sed 's/ from 1 to [0-9]*//' "$output" >"$scratch/errors"
	mv "$scratch/errors" "$output"
	prints <<-'EOF'
		line 1: not understood: expected a whole number, not "99999999999999999999"
		line 2: not understood: expected a whole number, not "-1"
		line 3: not understood: expected a whole number, not "0"
		line 4: not understood: expected a whole number, not "2x"
		line 5: not understood: expected a whole number
		line 7: not understood: expected the end of the line, not "3"
		line 8: not understood: expected "round N", not "rounds 2"
		line 9: not understood: expected "round N", not "\x1b]0;\"\\\x07\x9b"
		line 10: is over 255 bytes long, or has a NUL byte
		line 11: is over 255 bytes long, or has a NUL byte
		round over, 1 ticks so far
		ticks: 1
	EOF
	refuses '^standard input' from_file "$1" "$scratch"
	printf '# a comment\rdance\r\n\r\nsing\r' >"$input"
	run from_file "$1" "$input"
	prints <<-'EOF'
		line 2: not understood: expected "round N", not "dance"
		line 4: not understood: expected "round N", not "sing"
		ticks: 0
	EOF
}

test_too_many_rounds() {
	awk 'BEGIN { while (n++ < 1025) print "round 100000" }' >"$input"
	: >"$output"
	"$1" <"$input" >"$output" 2>&1 &
	await refused
	kill $!
	wait $! 2>/dev/null || :
	echo 'line 1025: refused, as 1024 rounds are waiting' | prints
}

# Reads are of 256 bytes and these lines of 15, so a read ends at every place in one of them.
test_split_reads() {
	awk 'BEGIN { while (n++ < 256) printf "round 12345 x\r\n" }' >"$input"
	run from_file "$1" "$input"
	awk 'BEGIN {
		while (n++ < 256)
			print "line " n ": not understood: expected the end of the line, not \"x\""
		print "ticks: 0"
	}' | prints
}

# There are 11 reasons to wake: 3 lines, their end, 5 ticks and 2 results.  A busy machine merges
# some.  A timer in whole milliseconds may come a little early and be set again, which is $2 more.
# Ticking through the idle time would add at least 18.
test_server() {
	: >"$output" # or await might see the last program's
	run serve "bin/$1"
	says '^round over, 3 ticks so far$'
	says '^round over, 5 ticks so far$'
	says 'not "dance"$'
	wakeups=$(sed -n 's/^wake-ups: //p' "$output")
	[ "$wakeups" -le $((11 + $2)) ] || fail "$1 woke $wakeups times"
	echo "$1 woke $wakeups times"

	test_server_forms "bin/$1"
	test_server_errors "bin/$1"
	test_too_many_rounds "bin/$1"
	test_split_reads "bin/$1"
}

# The order holds under any load.  A lost wake-up or cancel would sleep for an hour or for ever.
alarms_ring() {
	run timeout 300 "$@"
	prints <<-EOF
		the loop's bell rings
		the network's door rings
		cancelled: 1001
	EOF
}

test_threads() {
	alarms_ring bin/threads

	# The library is compiled again, since the sanitizer sees only code that it instrumented.
	build_with_library "$scratch/threads" -g -fsanitize=thread -pthread \
		"$top_srcdir/examples/threads.c" ||
		fail "cannot build with -fsanitize=thread"

	# The sanitizer of older compilers cannot start where the kernel randomises addresses widely.
	set -- setarch "$(uname -m)" -R
	"$@" true 2>/dev/null || set --
	alarms_ring "$@" "$scratch/threads"
}

hosts=${*:-${SCHED_HOSTS?name the hosts to run, or set SCHED_HOSTS}}
for host in $hosts; do
	case $host in
	game) test_game ;;
	uv) test_server uv 8 ;; # the timers, and the pass that finds nothing left
	poll) test_server poll 0 ;;
	threads) test_threads ;;
	lua) "$top_srcdir/tests/lua/run.sh" ;;
	*) fail "no such host: $host" ;;
	esac
done

[ $# -eq 0 ] || exit 0
: >"$output"
for host in game uv poll threads lua; do
	case " $hosts " in
	*" $host "*) continue ;;
	esac
	echo "NOT TESTED: $host was not built, since configure did not find what it needs"
	[ -z "${SCHED_ALL_HOSTS-}" ] || fail "SCHED_ALL_HOSTS is set, and $host is missing"
done
