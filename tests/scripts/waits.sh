#!/bin/bash
# A sound script draws no warning, and the compiler refuses one that could not be resumed.
# shellcheck source=tests/scripts/script.sh
. "${top_srcdir:?}/tests/scripts/script.sh"
find_compilers
log=$scratch/log
strict=(-Werror -Wall -Wextra -Wpedantic -Wimplicit-fallthrough -Wshadow -Wconversion -Wcast-qual)

# build FLAG...
build() {
	# shellcheck disable=SC2086 # it has options
	$compiler "${library_includes[@]}" -c -o "$scratch/script.o" "$@" "$programs/script.c"
}

# refused FLAG...: each line of input is a definition, and then a pattern for its error.
refused() {
	local misuse reason

	while IFS='|' read -r misuse reason; do
		! build "$@" -D"$misuse" 2> "$log" || fail "$compiler $* accepts $misuse"
		grep -Eq "error: .*($reason)" "$log" ||
			fail "$misuse: no '$reason' in: $(cat "$log")"
	done
}

# No variable here is in scope at a wait.
sound='switch (boss->shot) { case 1: break; } SCHED_WAIT(4, 0);'
sound+=' for (int i = 0; i < 3; i++) { shoot(i); } SCHED_WAIT(5, 1);'
sound+=' { int shot = roll(); shoot(shot); } SCHED_WAIT_UNTIL(6, roll());'
sound+=' if (roll()) SCHED_CALL(7, boss->cast_step, cast(boss)); else SCHED_WAIT(8, 1);'
sound+=' int last = roll(); shoot(last)'

lost='jump|uninitialized'
for compiler in "${c_compilers[@]}" "${cxx_compilers[@]}"; do
	for flag in -O0 -O2 -DSCHED_DEBUG -ffreestanding; do
		build "${strict[@]}" $flag -DSTATEMENT="$sound" ||
			fail "a script does not compile with $compiler $flag"
	done

	refused -w <<-'END'
		STATEMENT=SCHED_WAIT(3, 1)|duplicate case
		STATEMENT=SCHED_WAIT_TICKS(1, 1)|duplicate case
		STATEMENT=SCHED_WAIT_UNTIL(2, 1)|duplicate case
		STATEMENT=SCHED_CALL(1, boss->cast_step, cast(boss))|duplicate case
		STATEMENT=SCHED_WAIT(0, 1)|positive int
		STATEMENT=SCHED_WAIT_TICKS(-1, 1)|positive int
		STATEMENT=SCHED_WAIT_UNTIL(-5, 1)|positive int
		STATEMENT=SCHED_CALL(0, boss->cast_step, cast(boss))|positive int
		STATEMENT=SCHED_WAIT(0x80000000, 1)|positive int
		STATEMENT=SCHED_WAIT(boss->shot, 1)|constant
		STATEMENT=switch (boss->shot) { case 9: SCHED_WAIT(4, 1); }|duplicate case|narrow
		STATEMENT=switch (boss->mood) { default: SCHED_WAIT_TICKS(4, 1); }|duplicate case|narrow
		STATEMENT=switch (boss->letter) { case 9: SCHED_WAIT_UNTIL(4, 1); }|duplicate case|narrow
		STATEMENT=} { SCHED_WAIT(4, 1)|sched_run_
		STEP=short|compatible|convert|initialize
	END

	# A local that lives across a wait.  In C, clang looks for one only when asked to warn.
	flags=()
	[[ $compiler != 'clang '* ]] || flags=(-Wall)
	for level in -O0 -O2; do
		refused $level "${flags[@]}" <<-END
			STATEMENT=for (int i = 0; i < 3; i++) SCHED_WAIT(4, 1)|$lost
			STATEMENT=for (int i = 0; i < 3; i++) SCHED_WAIT_UNTIL(4, roll())|$lost
			STATEMENT=for (int i = 0; i < 3; i++) SCHED_CALL(4, boss->cast_step, cast(boss))|$lost
			STATEMENT=int shot = roll(); SCHED_WAIT_TICKS(4, 1); shoot(shot)|$lost
			STATEMENT=int least = roll(); SCHED_WAIT_UNTIL(4, roll() > least)|$lost
		END
	done
done

# A jump of the program's own is left alone.
jump='if (roll()) goto out; int shot = roll(); shoot(shot); out:'
for compiler in "${c_compilers[@]}"; do
	build "${strict[@]}" -DSTATEMENT="$jump" || fail "$compiler objects to a goto"
done
