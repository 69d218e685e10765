#!/bin/bash
# Seconds do not compile where flicks are wanted, nor flicks where seconds are.
# shellcheck source=tests/scripts/script.sh
. "${top_srcdir:?}/tests/scripts/script.sh"
find_compilers
log=$scratch/log
strict=(-Werror -Wall -Wextra -Wpedantic -Wshadow -Wundef -Wvla -Wconversion -Wcast-qual)

# The time goes in place of the @.
take_flicks=(
	'sched_clock_skip(&LOOP->game, @)'
	'sched_loop_advance(LOOP, @)'
	'sched_loop_frame(LOOP, @)'
	'sched_loop_set_frame_cap(LOOP, @)'
	'sched_loop_set_step(LOOP, @)'
	'sched_node_after(NODE, QUEUE, @)'
	'sched_node_after_if_earlier(NODE, QUEUE, @)'
	'sched_node_after_if_later(NODE, QUEUE, @)'
	'sched_node_at(NODE, QUEUE, @)'
	'sched_node_cooldown(NODE, QUEUE, @)'
	'sched_node_every(NODE, QUEUE, @, 1)'
	'sched_node_every(NODE, QUEUE, 1, @)'
	'sched_node_every_n(NODE, QUEUE, @, 1, 2)'
	'sched_node_every_n(NODE, QUEUE, 1, @, 2)'
	'sched_node_set_duration(NODE, @)'
	'sched_node_set_period(NODE, @)'
	'sched_node_set_remaining(NODE, @)'
	'sched_node_then(NODE, @)'
	'sched_owner_after(OWNER, NODE, QUEUE, @)'
	'sched_owner_delay(OWNER, @)'
	'sched_owner_pause_for(OWNER, NODE, QUEUE, @)'
	'sched_queue_init(QUEUE, @)'
	'sched_queue_take(QUEUE, @, &game->taken)'
	'sched_queue_tick(QUEUE, @)'
	'sched_time_to_ns(@)'
	'sched_time_to_poll(@)'
	'sched_time_to_seconds(@)'
	'SCHED_SCRIPT(NODE, game->step) { SCHED_WAIT(1, @); }'
	'{ struct sched_queue queue = SCHED_QUEUE_INIT(@); sched_queue_clear(&queue); }'
)
take_seconds=(
	'sched_schedule(NULL, NODE, @)'
	'sched_schedule_fixed(LOOP, NODE, @)'
	'sched_time_from_seconds(@)'
)

# Each parameter of a public function that is a time has a line above.
cat "$top_srcdir"/include/gamesched/*.h | tr '\n\t;' '  \n' |
	sed -n 's/.*SCHED_API_ [^(]*\(sched_[a-z_]*[a-z]\)(\(.*\))$/\1 \2/p' |
	awk '{ name = $1; for (n = gsub(/sched_time |double seconds/, ""); n; n--) print name }' |
	LC_ALL=C sort > "$scratch/declared"
printf '%s\n' "${take_flicks[@]}" "${take_seconds[@]}" | grep -o '^sched_[a-z_]*' | LC_ALL=C sort |
	diff -u "$scratch/declared" - || fail "the calls that take a time are not those listed here"

# build CALLS FLAG...
build() {
	# shellcheck disable=SC2086 # it has options
	$compiler "${library_includes[@]}" -fsyntax-only -DCALLS="$1" "${@:2}" "$programs/calls.c"
}

# refused CALL TIME FLAG...: with warnings off, and with no source quoted in the message.
refused() {
	local quiet=-fno-diagnostics-show-caret

	[[ $compiler != clang* ]] || quiet=-fno-caret-diagnostics
	! build "${1/@/$2}" -w $quiet "${@:3}" 2> "$log" ||
		fail "$compiler accepts ${1/@/$2} ${*:3}"
	contains "$log" sched_time_from_seconds
}

right=
for time in 0 TEN SCHED_NEVER '500 * SCHED_MS' 'sched_time_from_seconds(1.5)' '(sched_time)1.5' \
	game-\>{time,shared,whole,bits}; do
	right+=$(printf '%s; ' "${take_flicks[@]/@/$time}")
done
for time in 1.5 0.5f 2 -1 TEN 'sched_time_to_seconds(game->time)' game-\>{fraction,whole,bits}; do
	right+=$(printf '%s; ' "${take_seconds[@]/@/$time}")
done

for compiler in "${c_compilers[@]}" "${cxx_compilers[@]}"; do
	for option in -USCHED_DEBUG -DSCHED_DEBUG; do
		build "$right" "${strict[@]}" $option ||
			fail "$compiler $option warns of a right unit"
	done
	for call in "${take_flicks[@]}"; do
		refused "$call" 1.5
	done
	for call in "${take_seconds[@]}"; do
		refused "$call" '500 * SCHED_MS'
	done
	for time in 0.016f 1.5L 'game->fraction' '0.5 * SCHED_SECOND'; do
		refused 'sched_loop_frame(LOOP, @)' "$time"
	done
	for time in game-\>{time,shared} 500LL '500ULL * SCHED_MS'; do
		refused 'sched_schedule(NULL, NODE, @)' "$time"
	done
	# The debug aid has its own macros for these.
	refused 'sched_loop_frame(LOOP, @)' 1.5 -DSCHED_DEBUG
	refused 'sched_queue_tick(QUEUE, @)' 1.5 -DSCHED_DEBUG
	refused 'sched_schedule(NULL, NODE, @)' SCHED_MS -DSCHED_DEBUG
	refused 'sched_schedule_fixed(NULL, NODE, @)' SCHED_MS -DSCHED_DEBUG
done
