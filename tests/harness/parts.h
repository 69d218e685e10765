/* Lists of parts by which a lone node, owner or clock is saved as an object. */
#ifndef TESTS_PARTS_H
#define TESTS_PARTS_H

#include <gamesched.h>

extern const struct sched_part lone_node[], lone_owner[], lone_clock[];

#endif
