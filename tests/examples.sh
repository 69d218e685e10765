#!/bin/sh
# The examples that need only libc: each must succeed, and print what its comments promise.
set -eu
# shellcheck source=tests/expect.sh
. "${top_srcdir:?}/tests/expect.sh"

run bin/effect
prints <<EOF
 500 ms: smoke is back in the pool
2500 ms: sparks is back in the pool
EOF

run bin/marker
prints <<EOF
 250 ms: danger at (3, 7)
 750 ms: loot at (12, 40)
 750 ms: exit at (60, 2)
EOF

run bin/spawner
prints <<EOF
1000 ms: minion 1
1900 ms: minion 2
2000 ms: overtime, 2200 ms to go
2700 ms: minion 3
3400 ms: minion 4
4000 ms: minion 5
4200 ms: round over
EOF

run bin/respawn
prints <<EOF
   0 ms: enabled
1000 ms: beep
2000 ms: beep
2500 ms: disabled
5500 ms: enabled
6500 ms: beep
EOF

run bin/packed
prints <<EOF
room for 2, 0 moved
room for 4, 2 moved
room for 8, 4 moved
1000 ms: entity 1 leaves slot 0 after 4 pulses
1200 ms: entity 3 leaves slot 2 after 4 pulses
1400 ms: entity 5 leaves slot 2 after 4 pulses
2100 ms: entity 2 leaves slot 1 after 4 pulses
2300 ms: entity 4 leaves slot 1 after 4 pulses
2500 ms: entity 6 leaves slot 0 after 4 pulses
EOF

# The stun puts the first slam off by 500 ms.  The twentieth shot is due at 500 + 19 * 170 ms.
run bin/boss
prints <<EOF
  20 ms: the boss sleeps
 520 ms: the boss winds up
 840 ms: the boss is stunned
2000 ms: the boss slams
2000 ms: the boss winds up
3000 ms: the boss slams
3000 ms: the boss is enraged
3000 ms: the boss winds up
3400 ms: the boss slams
3400 ms: the boss winds up
3740 ms: the boss falls
EOF

run bin/battle --virtual
says '^actors: 10000, of which 5300 fell to 22401 hits from 28827 shots$'
says 'the menu blinked 5 times on real time$'
says '^scenes: 4 passed, 0 failed$'
says '^callbacks run: 253351 in 371 frames$'
says '^scheduler time per frame.*: median [0-9.]* ms, worst [0-9.]* ms$'
says '^pending: 0$'
refuses 'usage' bin/battle --fast

run bin/rollback "$scratch/save"
prints <<EOF
peer 0: 1443 rollbacks, 6633 frames played again
frame 3600: 314 spawns, 295 deaths, as in a straight run
peer 1: 1452 rollbacks, 6529 frames played again
frame 3600: 314 spawns, 295 deaths, as in a straight run
EOF
run bin/rollback --resume "$scratch/save"
prints <<EOF
frame 7200: 612 spawns, 598 deaths, as in a straight run
EOF

# The fault is one flick, in frame 1000, in the attack of entity 1.
refuses '^desync in frame 1000,' bin/rollback --desync
says '^entity 1, part 3 (attack):$'
says '^< .* remaining=188160000 '
says '^> .* remaining=188160001 '
[ "$(grep -c '^<' "$output")" -eq 1 ] || fail "more than one part is blamed"

# damage OFFSET: the file starts with the game's dice, and has its world's record from byte 140.
damage() {
	cp "$scratch/save" "$scratch/damaged"
	printf 'oops' | dd of="$scratch/damaged" bs=1 seek="$1" conv=notrunc 2>/dev/null
}
damage 0
refuses 'a straight run differs' bin/rollback --resume "$scratch/damaged"
damage 500
refuses 'cannot restore' bin/rollback --resume "$scratch/damaged"
dd if="$scratch/save" of="$scratch/short" bs=500 count=1 2>/dev/null
refuses 'cannot restore' bin/rollback --resume "$scratch/short"
refuses 'cannot restore' bin/rollback --resume /dev/null
refuses 'cannot open' bin/rollback --resume "$scratch/absent"
refuses 'cannot write' bin/rollback "$scratch/absent/save"
refuses 'usage' bin/rollback --resume
