/* Moving, saving and loading all the parts of an object.  See sched_object_move(3). */
#ifndef GAMESCHED_OBJECT_H
#define GAMESCHED_OBJECT_H

#include <gamesched/record.h>

/* The first three can be parts.  A directory is asked about owners, clocks and queues. */
enum sched_kind {
	SCHED_KIND_NODE = 1,
	SCHED_KIND_OWNER,
	SCHED_KIND_CLOCK,
	SCHED_KIND_QUEUE,
	SCHED_KIND_LOOP,
	SCHED_KIND_CALENDAR
};

/* One member of an object.  Make it with the macros below: all fields are private. */
struct sched_part {
	int kind; /* 0 ends the list */
	uint32_t number;
	size_t offset, count, stride;
	size_t object_size;
};

/* A member of any other type has no kind, and so does not compile. */
/* clang-format off */
#ifdef __cplusplus
template <typename T> struct sched_node_owner_or_clock_;
template <> struct sched_node_owner_or_clock_<sched_node> { enum { kind = SCHED_KIND_NODE }; };
template <> struct sched_node_owner_or_clock_<sched_owner> { enum { kind = SCHED_KIND_OWNER }; };
template <> struct sched_node_owner_or_clock_<sched_clock> { enum { kind = SCHED_KIND_CLOCK }; };
template <typename T> sched_node_owner_or_clock_<T> sched_one_(T *);
template <typename T, size_t N> sched_node_owner_or_clock_<T> sched_many_(T (*)[N]);
#define SCHED_MEMBER_(type, member) (static_cast<type *>(nullptr)->member)
#define SCHED_KIND_OF_ONE_(member) decltype(sched_one_(&member))::kind
#define SCHED_KIND_OF_MANY_(member) decltype(sched_many_(&member))::kind
#else
#define SCHED_MEMBER_(type, member) (((type *)0)->member)
#define SCHED_KIND_OF_(member, pointer)                                                            \
	_Generic(&member, struct sched_node pointer: SCHED_KIND_NODE,                              \
		 struct sched_owner pointer: SCHED_KIND_OWNER,                                     \
		 struct sched_clock pointer: SCHED_KIND_CLOCK)
#define SCHED_KIND_OF_ONE_(member) SCHED_KIND_OF_(member, *)
#define SCHED_KIND_OF_MANY_(member) SCHED_KIND_OF_(member, (*)[sizeof(member) / sizeof(member[0])])
#endif

#define SCHED_PART(type, member, number)                                                           \
	{ SCHED_KIND_OF_ONE_(SCHED_MEMBER_(type, member)), (number), offsetof(type, member), 1,    \
	  sizeof(SCHED_MEMBER_(type, member)), sizeof(type) }
#define SCHED_PART_ARRAY(type, member, number)                                                     \
	{ SCHED_KIND_OF_MANY_(SCHED_MEMBER_(type, member)), (number), offsetof(type, member),      \
	  sizeof(SCHED_MEMBER_(type, member)) / sizeof(SCHED_MEMBER_(type, member)[0]),            \
	  sizeof(SCHED_MEMBER_(type, member)[0]), sizeof(type) }
#define SCHED_PARTS_END { 0, 0, 0, 0, 0, 0 }
/* clang-format on */

SCHED_BEGIN_

/* What a save or a load must ask the program.  Any of the three may be NULL. */
struct sched_directory {
	/* Gives a lasting number for a clock, owner or queue outside the object, or returns false.
	 */
	bool (*name)(struct sched_directory *directory, enum sched_kind kind, const void *thing,
		     uint64_t *id);
	/* The reverse, or NULL.  It must give the same answer throughout a load. */
	void *(*find)(struct sched_directory *directory, enum sched_kind kind, uint64_t id);
	/* Hears, once a load has succeeded, of each saved part that the object no longer has. */
	void (*dropped)(struct sched_directory *directory, enum sched_kind kind, uint32_t number,
			size_t index);
};

SCHED_API_ int sched_object_move(void *to, void *from, const struct sched_part *parts);
SCHED_API_ int sched_object_fini(void *object, const struct sched_part *parts);

SCHED_API_ long sched_object_save(const void *object, const struct sched_part *parts, void *buf,
				  size_t size);
SCHED_API_ long sched_object_load(void *object, const struct sched_part *parts,
				  struct sched_loop *loop, const void *buf, size_t size);
SCHED_API_ long sched_object_save_with(const void *object, const struct sched_part *parts,
				       void *buf, size_t size, struct sched_directory *directory);
SCHED_API_ long sched_object_load_with(void *object, const struct sched_part *parts,
				       struct sched_loop *loop, const void *buf, size_t size,
				       struct sched_directory *directory);

/* Each node keeps the priority, late policy and cap that it has. */
#define SCHED_LOAD_KEEP_SETTINGS 1U

SCHED_API_ long sched_array_save(const void *array, size_t count, const struct sched_part *parts,
				 void *buf, size_t size, struct sched_directory *directory);
SCHED_API_ long sched_array_load(void *array, size_t count, const struct sched_part *parts,
				 struct sched_loop *loop, const void *buf, size_t size,
				 struct sched_directory *directory, unsigned flags);
SCHED_API_ int sched_array_digest(const void *array, size_t count, const struct sched_part *parts,
				  struct sched_directory *directory, uint64_t *digest);

SCHED_END_

#endif
