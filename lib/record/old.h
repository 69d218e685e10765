/* Reading versions 1 to 3, as the entries of today.  Nothing writes them any more. */
#ifndef SCHED_OLD_H
#define SCHED_OLD_H

#include "record/fields.h"

/* The bytes of an entry in version 2, where the kinds are mixed. */
static inline size_t fixed_entry_size(int kind)
{
	return kind == SCHED_KIND_NODE ? 71 : kind == SCHED_KIND_CLOCK ? 66 : 4;
}

/* Reads what follows the table.  Returns whether that is sound. */
bool sched__old_count_objects(struct section *section, const uint8_t **at);

/* As in body.h, but given a state of zeros.  A node's end is always what is left, unless FAR_END.
 */
uint32_t sched__old_clock(const struct section *section, const uint8_t **at,
			  struct clock_state *state);
uint32_t sched__old_owner(const struct section *section, const uint8_t **at,
			  struct owner_state *state);
uint32_t sched__old_node(const struct section *section, const uint8_t **at, struct context *context,
			 struct node_state *state);

/* The fields of a record whose letter is L or Q.  Returns false if they cannot be. */
bool sched__old_time(int letter, int version, const uint8_t *at, struct time_state *time);

/* The record of a single part. */
struct single {
	uint32_t pieces;
	struct context context;
	struct node_state node;
	struct owner_state owner;
	struct clock_state clock;
};

/* The letter is N, O or C.  Returns the error. */
int sched__read_single(int letter, const void *buf, size_t size, struct single *single);

#endif
