#!/bin/sh
# The RPG tells its story across a save, and its enemies die in their own timers without a fault.
set -eu
# shellcheck source=tests/expect.sh
. "${top_srcdir:?}/tests/expect.sh"

run valgrind -q --error-exitcode=1 --leak-check=full bin/rpg
prints <<EOF
 0.04 s  the knight stabs the rat
 0.50 s  casting frost [##........]
 1.00 s  casting frost [######....]
 1.04 s  the rat suffers poison x1
 1.50 s  casting frost [#########.]
 1.56 s  frost holds every enemy for a second
 1.64 s  the knight stabs the rat
 1.64 s  the rat dies
 1.64 s  (the ground shakes)
 3.14 s  (an ogre breaks down the gate)
 3.64 s  the knight drinks haste
 4.44 s  the knight stabs the wolf
 5.00 s  casting frost [#.........]
 5.02 s  the wolf hits the knight, who has 27
 5.02 s  the blow breaks the spell
 5.24 s  the knight stabs the wolf
 5.44 s  the wolf suffers poison x2
 5.50 s  (the game is saved)
 5.50 s  (the game is restored)
 5.64 s  the ogre hits the knight, who has 24
 6.04 s  the knight stabs the wolf
 6.04 s  the wolf dies
 6.64 s  haste wears off
 7.04 s  the knight stabs the ogre
 7.64 s  the ogre hits the knight, who has 21
 8.04 s  the ogre suffers poison x1
 8.64 s  the knight stabs the ogre
 9.04 s  the ogre suffers poison x2
 9.04 s  the ogre dies
 9.06 s  the knight has won
EOF
