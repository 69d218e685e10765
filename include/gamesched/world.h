/* Saving and restoring a whole game.  See sched_world_save(3). */
#ifndef GAMESCHED_WORLD_H
#define GAMESCHED_WORLD_H

#include <gamesched/object.h>

SCHED_BEGIN_

/* A callback's lasting number.  Make it with the macros below: all fields are private. */
struct sched_callback {
	sched_fn *fn; /* NULL ends the list */
	uint32_t number;
	const char *name;
};

/* clang-format off */
#define SCHED_CALLBACK(fn, number) { (fn), (number), #fn }
#define SCHED_CALLBACKS_END { SCHED_NULL_, 0, SCHED_NULL_ }
/* clang-format on */

/* Objects of one type. */
struct sched_group {
	uint32_t number;
	const struct sched_part *parts;
	void *objects;
	size_t count;
	/* Gives an object, if they do not lie side by side.  objects is then the program's own. */
	void *(*at)(const struct sched_group *group, size_t index);
};

struct sched_world {
	struct sched_loop *loop;
	struct sched_queue *queue; /* a standalone one, in place of the loop */
	const struct sched_group *groups;
	size_t group_count;
	const struct sched_callback *callbacks;
	/* Returns true for a pending node that is in no group, and may be lost.  It may be NULL. */
	bool (*unsaved)(const struct sched_world *world, const struct sched_node *node);
	unsigned flags;
};

SCHED_API_ long sched_world_save(const struct sched_world *world, void *buf, size_t size);
SCHED_API_ long sched_world_restore(const struct sched_world *world, const void *buf, size_t size);
SCHED_API_ int sched_world_digest(const struct sched_world *world, uint64_t *digest);
SCHED_API_ const struct sched_node *sched_world_unlisted(const struct sched_world *world);

/* For the C++ header: a flag for a world whose nodes keep their callbacks, and need no list. */
#define SCHED_OWN_CALLBACKS_ 0x100U

/* For the same: the array calls, for the objects of a group. */
SCHED_API_ long sched_group_save_(const struct sched_group *group, void *buf, size_t size,
				  struct sched_directory *directory);
SCHED_API_ long sched_group_load_(const struct sched_group *group, struct sched_loop *loop,
				  const void *buf, size_t size, struct sched_directory *directory,
				  unsigned flags);
SCHED_API_ int sched_group_digest_(const struct sched_group *group,
				   struct sched_directory *directory, uint64_t *digest);

SCHED_END_

#endif
