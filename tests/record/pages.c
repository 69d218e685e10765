/* The calls under the C++ header, for objects that lie in pages.  They act as for an array. */
#include "party.h"

/* The first object is alone on its page.  The others lie before it, with a stranger between. */
static struct hero heap[PARTY + 1];

static void *object_at(const struct sched_group *group, size_t index)
{
	LT(index, group->count);
	return &heap[index ? index - 1 : PARTY];
}

static const struct sched_group pages = { .parts = hero_parts, .count = PARTY, .at = object_at };

static struct saved save_pages(void)
{
	struct saved saved = { .size = 0 };
	long size = sched_group_save_(&pages, saved.bytes, sizeof(saved.bytes), &book.directory);

	GT(size, 0);
	saved.size = (size_t)size;
	return saved;
}

static long load_pages(struct saved saved)
{
	return sched_group_load_(&pages, SPARE, saved.bytes, saved.size, &book.directory, 0);
}

/* Puts the busy party in the pages, under SPARE. */
static struct saved fill_pages(void)
{
	struct saved saved;

	memset(heap, 0, sizeof(heap));
	for (size_t i = 0; i < COUNT_OF(heap); i++) {
		log_nodes(&heap[i].cast, "x");
		log_nodes(heap[i].cooldown, "yz");
	}
	party_busy();
	saved = save_party();
	restore_loop(SPARE, save_loop(LOOP));
	GIVES(load_pages(saved), saved.size);
	return saved;
}

TEST(pages_have_the_record_and_the_digest_of_an_array)
{
	struct saved saved = fill_pages();
	uint64_t digest;

	EQ_PTR(sched_clock_parent(&heap[PARTY].time), &heap[1].pet);
	EQ_PTR(sched_clock_parent(&heap[0].pet), &heap[PARTY].pet);
	EQ_PTR(sched_node_owner(&heap[0].cast), &heap[PARTY].life);
	SAME_BYTES(save_pages(), saved);
	EQ(sched_group_save_(&pages, NULL, 0, NULL),
	   sched_array_save(party, PARTY, hero_parts, NULL, 0, NULL));
	OK(sched_group_digest_(&pages, NULL, &digest));
	EQ(digest, digest_party());
	GIVES(sched_loop_frame(SPARE, 40 * MS), 4);
	GIVES(load_pages(saved), saved.size);
	OK(sched_group_digest_(&pages, NULL, &digest));
	EQ(digest, digest_party());
}

TEST(an_object_between_the_pages_is_outside)
{
	struct hero *stranger = &heap[PARTY - 1];
	struct saved saved;
	uint64_t digest;

	fill_pages();
	OK(sched_clock_init(&stranger->time, &heap[0].time));
	OK(sched_node_after(&stranger->cast, &heap[0].time.update, MS));
	OK(sched_node_after(&heap[2].cast, &stranger->time.update, MS));
	REFUSED(sched_group_digest_(&pages, NULL, &digest), ENXIO);
	book_enter(FREE_ID, SCHED_KIND_CLOCK, &stranger->time);
	saved = save_pages();
	GIVES(sched_node_cancel(&heap[2].cast), true);
	GIVES(load_pages(saved), saved.size);
	EQ_PTR(sched_node_clock(&heap[2].cast), &stranger->time);
	GIVES(sched_loop_frame(SPARE, MS), 2);
}

TEST(a_byte_copy_on_a_later_page_is_refused)
{
	struct saved saved = fill_pages();
	uint64_t digest;

	GIVES(sched_loop_frame(SPARE, MS), 0);
	heap[2] = heap[1];
	REFUSED(load_pages(saved), EFAULT);
	REFUSED(sched_group_save_(&pages, saved.bytes, sizeof(saved.bytes), NULL), EFAULT);
	REFUSED(sched_group_digest_(&pages, NULL, &digest), EFAULT);
}
