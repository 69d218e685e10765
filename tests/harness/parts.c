#include "parts.h"

struct with_node {
	struct sched_node node;
};

struct with_owner {
	struct sched_owner owner;
};

struct with_clock {
	struct sched_clock clock;
};

const struct sched_part lone_node[] = { SCHED_PART(struct with_node, node, 1), SCHED_PARTS_END };
const struct sched_part lone_owner[] = { SCHED_PART(struct with_owner, owner, 1), SCHED_PARTS_END };
const struct sched_part lone_clock[] = { SCHED_PART(struct with_clock, clock, 1), SCHED_PARTS_END };
