/* Records and calls that are refused.  record_try() proves that each refusal changed nothing. */
#include "records.h"

/* One of each kind in version 1, and then each that the library writes. */
enum { SAMPLES = 7 };

static struct record any_sample(size_t i)
{
	size_t old = strlen(RECORD_KINDS);

	return i < old ? record_sample(RECORD_KINDS[i]) : record_saved(SAVED_KINDS[i - old]);
}

static int try_record(char kind, const struct record *record, size_t size)
{
	struct record_objects o;

	record_objects_init(&o);
	if (kind == 'N')
		sched_node_after(&o.node, &o.queue, 1);
	return record_try(&o, kind, record->bytes, size);
}

TEST(every_truncation_is_short_and_trailing_bytes_are_ignored)
{
	for (size_t i = 0; i < SAMPLES; i++) {
		struct record record = any_sample(i);
		char kind = (char)record.bytes[2];

		for (size_t size = 0; size < record.size; size++)
			if (try_record(kind, &record, size) != -EMSGSIZE)
				FAIL("kind %c cut to %zu bytes", kind, size);
		EQ(try_record(kind, &record, record.size), record.size);
		EQ(try_record(kind, &record, record.size + 1), record.size);
	}
}

TEST(every_flipped_bit_is_damage)
{
	for (size_t i = 0; i < SAMPLES; i++) {
		const struct record good = any_sample(i);
		char kind = (char)good.bytes[2];

		for (size_t bit = 0; bit < 8 * good.size; bit++) {
			struct record record = good;

			record.bytes[bit / 8] ^= 1 << bit % 8;
			if (try_record(kind, &record, record.size) != -EBADMSG)
				FAIL("kind %c with bit %zu flipped", kind, bit);
		}
	}
}

TEST(another_kind_is_told_apart)
{
	for (size_t i = 0; i < SAMPLES; i++) {
		struct record record = any_sample(i);
		char kind = (char)record.bytes[2];

		for (const char *other = RECORD_KINDS; *other; other++)
			if (*other != kind)
				EQ(try_record(*other, &record, record.size), -ENOMSG);
	}
}

static int try_envelope(char kind, size_t size, size_t offset, uint8_t value)
{
	struct record record = record_sample(kind);

	record.size = size ? size : record.size;
	record_patch(&record, 4, 2, record.size | (record.size ^ 0xff) << 8);
	record_patch(&record, offset, 1, value);
	return try_record(kind, &record, record.size);
}

TEST(a_good_checksum_does_not_excuse_a_bad_header)
{
	for (const char *kind = RECORD_KINDS; *kind; kind++) {
		size_t size = record_sample(*kind).size;

		EQ(try_envelope(*kind, 0, 0, 'g'), -EBADMSG);
		EQ(try_envelope(*kind, 0, 1, 's'), -EBADMSG);
		EQ(try_envelope(*kind, 0, 5, 0), -EBADMSG);
		EQ(try_envelope(*kind, 0, 3, 0), -EDOM);
		EQ(try_envelope(*kind, 0, 3, 1), size);
		EQ(try_envelope(*kind, 0, 3, 4), -EDOM);
		EQ(try_envelope(*kind, 0, 3, 5), -ENOTSUP);
		EQ(try_envelope(*kind, SCHED_RECORD_MAX, 3, 5), -ENOTSUP);
		EQ(try_envelope(*kind, size - 1, 3, 1), -EDOM);
		EQ(try_envelope(*kind, size + 1, 3, 1), -EDOM);
		EQ(try_envelope(*kind, 10, 3, 5), -ENOTSUP);
	}
}

TEST(a_header_alone_is_judged_when_it_is_whole)
{
	const struct record tiny = { { 'G', 'S', 'N', 1, 9, 9 ^ 0xff }, 6 };

	EQ(try_record('N', &tiny, 5), -EMSGSIZE);
	EQ(try_record('N', &tiny, 6), -EBADMSG);
}

TEST(a_small_buffer_is_left_untouched)
{
	static const uint8_t zeros[SCHED_RECORD_MAX];
	struct record_objects o;

	record_objects_init(&o);
	for (const char *kind = SAVED_KINDS; *kind; kind++) {
		uint8_t buf[SCHED_RECORD_MAX] = { 0 };
		size_t size = record_saved(*kind).size;

		EQ(record_save(&o, *kind, buf, 0), -ENOBUFS);
		EQ(record_save(&o, *kind, buf, size - 1), -ENOBUFS);
		EQ_MEM(buf, zeros, sizeof(buf));
		EQ(record_save(&o, *kind, buf, size), size);
		EQ_MEM(buf + size, zeros, sizeof(buf) - size);
		EQ(record_save(&o, *kind, NULL, 0), size);
	}
}

TEST(objects_without_a_record_are_refused)
{
	struct record_objects o;
	uint8_t buf[SCHED_RECORD_MAX] = { 0 };
	struct sched_clock *clocks[] = { NULL, &o.loop.game, &o.loop.real, &o.clock };
	struct sched_queue *queues[] = { NULL, &o.loop.game.update, &o.clock.fixed };

	record_objects_init(&o);
	for (const char *kind = RECORD_KINDS; *kind; kind++)
		EQ(record_load(&o, *kind, NULL, sizeof(buf)), -EINVAL);
	sched_clock_fini(&o.clock);
	for (size_t i = 0; i < COUNT_OF(clocks); i++)
		EQ(sched_clock_load(clocks[i], buf, sizeof(buf)), -EINVAL);
	for (size_t i = 0; i < COUNT_OF(queues); i++) {
		EQ(sched_queue_save(queues[i], buf, sizeof(buf)), -EINVAL);
		EQ(sched_queue_load(queues[i], buf, sizeof(buf)), -EINVAL);
	}
	EQ(sched_node_load(NULL, &o.queue, buf, sizeof(buf)), -EINVAL);
	EQ(sched_owner_load(NULL, buf, sizeof(buf)), -EINVAL);
	EQ(sched_loop_save(NULL, buf, sizeof(buf)), -EINVAL);
	EQ(sched_loop_load(NULL, buf, sizeof(buf)), -EINVAL);
}

TEST(a_pending_record_needs_a_usable_queue_of_its_phase)
{
	enum { FLAGS = 6, FIXED = 1, PENDING = 32 };
	struct record_objects o;
	struct record update = record_sample('N'),
		      fixed = record_with(update, FLAGS, 1, PENDING | FIXED);

	record_objects_init(&o);
	sched_node_after(&o.node, &o.loop.game.fixed, 1);
	sched_clock_fini(&o.clock);
	EQ(record_try(&o, 'N', fixed.bytes, fixed.size), -EINVAL);
	EQ(sched_node_load(&o.node, &o.loop.real.fixed, update.bytes, update.size), -EINVAL);
	EQ(sched_node_load(&o.node, &o.clock.update, update.bytes, update.size), -EINVAL);
	EQ(sched_node_load(&o.node, NULL, update.bytes, update.size), -EINVAL);
	EQ(sched_node_end(&o.node), 1);
}

TEST(nothing_is_loaded_into_a_byte_copy)
{
	struct record_objects o, copy;
	struct record node = record_sample('N');

	record_objects_init(&o);
	sched_owner_after(&o.owner, &o.node, &o.queue, 1);
	memcpy(&copy, &o, sizeof(o));
	LT(sched_node_load(&o.node, &copy.clock.update, node.bytes, node.size), 0);
	EQ_MEM(&copy, &o, sizeof(o));
	for (const char *kind = "NOC"; *kind; kind++) {
		struct record record = record_sample(*kind);

		EQ(record_try(&copy, *kind, record.bytes, record.size), -EFAULT);
	}
}

static void expect_not_empty(struct record_objects *o, const char *kinds)
{
	for (; *kinds; kinds++) {
		struct record record = record_sample(*kinds);

		EQ(record_try(o, *kinds, record.bytes, record.size), -ENOTEMPTY);
		EQ(record_try(o, *kinds, record.bytes, 1), -EMSGSIZE);
	}
}

TEST(a_container_with_pending_nodes_is_refused)
{
	struct record_objects o;

	record_objects_init(&o);
	sched_owner_after(&o.owner, &o.node, &o.queue, 1);
	expect_not_empty(&o, "OQ");
	sched_node_after(&o.node, &o.clock.update, 1);
	expect_not_empty(&o, "CL");
	sched_node_after(&o.node, &o.clock.fixed, 1);
	expect_not_empty(&o, "CL");
}

static void expect_busy(struct record_objects *o, const char *kinds)
{
	for (; *kinds; kinds++) {
		struct record record = record_sample(*kinds);

		EQ(record_try(o, *kinds, record.bytes, record.size), -EBUSY);
		EQ(record_try(o, *kinds, record.bytes, 1), -EBUSY);
	}
}

static void load_in_tick(void *o)
{
	expect_busy(o, "NQ");
}

TEST(a_load_in_a_tick_is_refused)
{
	struct record_objects o;
	struct sched_node held;

	record_objects_init(&o);
	during_cut(&o.queue, &held, load_in_tick, &o);
}

static void load_in_frame(void *context)
{
	struct record_objects *o = context;
	struct sched_queue *queues[] = { &o->clock.update, &o->loop.real.fixed };
	struct record record = record_sample('N');
	struct sched_node idle = SCHED_NODE_INIT(NULL);

	for (size_t i = 0; i < COUNT_OF(queues); i++) {
		EQ(sched_node_load(&idle, queues[i], record.bytes, record.size), -EBUSY);
		sched_owner_after(&o->owner, &o->node, queues[i], SCHED_SECOND);
		expect_busy(o, "NOCL");
		sched_node_cancel(&o->node);
	}
	/* A queue outside the loop is not in a tick. */
	EQ(record_load(o, 'N', record.bytes, record.size), record.size);
}

TEST(a_load_in_either_phase_of_a_frame_is_refused)
{
	struct record_objects o;

	record_objects_init(&o);
	during_frame(&o.loop, &o.loop.game.update, load_in_frame, &o);
	during_frame(&o.loop, &o.loop.game.fixed, load_in_frame, &o);
}
