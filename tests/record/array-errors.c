/* The errors of sched_array_save(3), but for impossible values. */
#include "party.h"

/* A save and a digest both refuse, and leave what they were to write as it was. */
static void both_refuse(const void *array, size_t count, const struct sched_part *parts, int error)
{
	static uint8_t buf[8192], before[sizeof(buf)];
	uint64_t digest = 7;

	memset(buf, 0xa5, sizeof(buf));
	memcpy(before, buf, sizeof(buf));
	REFUSED(sched_array_save(array, count, parts, buf, sizeof(buf), &book.directory), error);
	REFUSED(sched_array_save(array, count, parts, buf, 600, &book.directory), error);
	REFUSED(sched_array_digest(array, count, parts, &book.directory, &digest), error);
	EQ_MEM(buf, before, sizeof(buf));
	EQ(digest, 7);
}

TEST(a_bad_list_is_refused)
{
	const struct {
		const struct sched_part *parts;
		int error;
	} lists[] = {
		{ NULL, EINVAL },
		{ LIST(ONE(cast, 1), SCHED_PART(struct probe, node, 2)), EINVAL },
		{ LIST(ONE(cast, 1), ONE(time, 2), ONE(life, 1)), EEXIST },
		{ LIST(ONE(cooldown[1], 2), COOLDOWNS(1)), EEXIST },
	};
	struct saved saved;

	party_busy();
	saved = save_party();
	for (size_t i = 0; i < COUNT_OF(lists); i++) {
		both_refuse(party, PARTY, lists[i].parts, lists[i].error);
		both_refuse(party, 0, lists[i].parts, lists[i].error);
		REFUSED(sched_array_save(party, PARTY, lists[i].parts, NULL, 0, NULL),
			lists[i].error);
		EQ(try_party(PARTY, lists[i].parts, LOOP, saved, 0), -lists[i].error);
	}
}

TEST(a_bad_argument_is_refused)
{
	static struct sched_loop never_initialised;
	struct saved saved;

	party_busy();
	saved = save_party();
	both_refuse(NULL, PARTY, hero_parts, EINVAL);
	both_refuse(LOOP, 1, LIST(SCHED_PART(struct sched_loop, real, 1)), EINVAL);
	REFUSED(sched_array_digest(party, PARTY, hero_parts, NULL, NULL), EINVAL);
	REFUSED(sched_array_load(NULL, PARTY, hero_parts, LOOP, saved.bytes, saved.size, NULL, 0),
		EINVAL);
	REFUSED(sched_array_load(party, PARTY, hero_parts, LOOP, NULL, saved.size, NULL, 0),
		EINVAL);
	for (unsigned flag = 2; flag; flag *= 2)
		EQ(try_party(PARTY, hero_parts, LOOP, saved, flag | 1), -EINVAL);
	sched_loop_fini(LOOP);
	party_blank();
	EQ(try_party(PARTY, hero_parts, NULL, saved, 0), -EINVAL);
	EQ(try_party(PARTY, hero_parts, &never_initialised, saved, 0), -EINVAL);
}

TEST(the_count_is_that_of_the_record_and_within_reason)
{
	struct saved saved;

	party_born();
	saved = save_array(party, 2, hero_parts);
	for (size_t count = 0; count <= PARTY; count++)
		EQ(try_party(count, hero_parts, LOOP, saved, 0),
		   count == 2 ? (long)saved.size : -ERANGE);
	for (size_t count = SIZE_MAX; count > INT32_MAX; count /= 2) {
		both_refuse(party, count, hero_parts, ERANGE);
		EQ(try_party(count, hero_parts, LOOP, saved, 0), -ERANGE);
	}

	/* A hero has six parts, and 20 million are about the most. */
	GT(sched_array_save(NULL, 3000000, hero_parts, NULL, 0, NULL), 0);
	for (size_t count = INT32_MAX; count > 4200000; count /= 2)
		EQ(sched_array_save(NULL, count, hero_parts, NULL, 0, NULL), -ERANGE);
}

TEST(a_byte_copy_in_the_last_element_is_refused)
{
	const struct sched_part *lists[] = { LIST(ONE(time, 1)), LIST(ONE(life, 1)),
					     LIST(ONE(cast, 1)) };
	struct saved saved[COUNT_OF(lists)];

	party_blank();
	for (size_t i = 0; i < COUNT_OF(lists); i++)
		saved[i] = save_array(party, PARTY, lists[i]);
	OK(sched_clock_init(&party[0].time, GAME));
	OK(sched_owner_after(&party[0].life, &party[0].cast, &GAME->update, 1));
	book_enter(OWNER_ID, SCHED_KIND_OWNER, &party[0].life);
	party[PARTY - 1] = party[0];
	for (size_t i = 0; i < COUNT_OF(lists); i++) {
		both_refuse(party, PARTY, lists[i], EFAULT);
		EQ(try_party(PARTY, lists[i], LOOP, saved[i], 0), -EFAULT);
	}
	FRAME(1, "a");
}

TEST(a_small_buffer_is_left_untouched)
{
	static const uint8_t zeros[1024];
	uint8_t buf[sizeof(zeros)] = { 0 };

	party_busy();
	for (size_t size = save_party().size; size--;)
		EQ(sched_array_save(party, PARTY, hero_parts, buf, size, NULL), -ENOBUFS);
	EQ_MEM(buf, zeros, sizeof(buf));
}

/* Makes a part of the last hero hang on something outside, and returns the id of that. */
static int reach_out(int way)
{
	struct hero *last = &party[PARTY - 1];

	world_reset();
	party_busy();
	world_nest(ZONE, GAME, 1);
	OK(way == 0   ? sched_clock_init(&last->pet, ZONE)
	   : way == 1 ? sched_node_after(&last->cooldown[1], &ZONE->fixed, SECOND)
	   : way == 2 ? sched_node_after(&last->cooldown[1], QUEUE, SECOND)
		      : sched_node_set_owner(&last->cooldown[1], OWNER));
	return way < 2 ? ZONE_ID : way == 2 ? QUEUE_ID : OWNER_ID;
}

TEST(one_thing_without_a_name_spoils_the_whole_call)
{
	for (int way = 0; way < 4; way++) {
		int id = reach_out(way);
		struct saved saved = save_party();

		FRAME(MS, "");
		REFUSED(sched_array_load(party, PARTY, hero_parts, LOOP, saved.bytes, saved.size,
					 NULL, 0),
			ENXIO);
		book.entry[id].thing = NULL;
		both_refuse(party, PARTY, hero_parts, ENXIO);
		EQ(try_party(PARTY, hero_parts, LOOP, saved, 0), -ENXIO);
		book.directory = (struct sched_directory){ NULL, NULL, NULL };
		both_refuse(party, PARTY, hero_parts, ENXIO);
		EQ(try_party(PARTY, hero_parts, LOOP, saved, 0), -ENXIO);
	}
}

TEST(what_the_directory_gives_is_checked)
{
	static const struct {
		void *thing;
		int way, error;
	} gifts[] = {
		{ CLOCK(3), 0, EINVAL },      { CLOCK(3), 1, EINVAL },
		{ PET, 0, EFAULT },	      { PET, 1, EFAULT },
		{ &SPARE->real, 0, EXDEV },   { &SPARE->game, 1, EXDEV },
		{ &GAME->update, 2, EINVAL }, { RIVAL, 3, EFAULT },
		{ &party[3].pet, 0, ELOOP },
	};

	for (size_t i = 0; i < COUNT_OF(gifts); i++) {
		int id = reach_out(gifts[i].way);
		struct saved saved = save_party();

		*PET = *ZONE;
		*RIVAL = party[0].life;
		book.entry[id].thing = gifts[i].thing;
		EQ(try_party(PARTY, hero_parts, LOOP, saved, 0), -gifts[i].error);
	}
}

TEST(nothing_is_hung_on_a_clock_that_the_same_load_detaches)
{
	for (int way = 0; way < 2; way++) {
		int id = reach_out(way);
		struct saved saved = save_party();

		OK(sched_clock_init(&party[3].time, GAME));
		book.entry[id].thing = &party[3].time;
		EQ(try_party(PARTY, hero_parts, LOOP, saved, 0), -EDOM);
	}
}

TEST(a_wait_that_had_a_callback_is_not_given_to_a_node_with_none)
{
	struct saved saved;

	party_busy();
	saved = save_party();
	FRAME(MS, "");
	party[2].cast.fn = NULL;
	EQ(try_party(PARTY, hero_parts, LOOP, saved, 0), -ENXIO);
	load_party(LOOP, save_party());

	/* An idle node needs none. */
	party[2].cast.fn = arm_again;
	party[3].cast.fn = NULL;
	load_party(LOOP, saved);

	/* Nor does one that is dropped. */
	EQ(try_party(PARTY, LIST(ONE(time, 1), COOLDOWNS(4), ONE(pet, 5)), LOOP, saved, 0),
	   saved.size);
}

TEST(an_array_lies_in_one_loop)
{
	struct saved saved;

	party_busy();
	saved = save_party();
	OK(sched_node_after(&party[3].cast, &SPARE->game.update, 1));
	both_refuse(party, PARTY, hero_parts, EXDEV);
	GIVES(sched_node_cancel(&party[3].cast), true);
	OK(sched_clock_init(&party[3].pet, &SPARE->game));
	both_refuse(party, PARTY, hero_parts, EXDEV);
	EQ(try_party(PARTY, hero_parts, LOOP, saved, 0), -EXDEV);
}

static void load_in_vain(void *saved)
{
	EQ(try_party(PARTY, hero_parts, LOOP, *(struct saved *)saved, 0), -EBUSY);
}

TEST(no_load_inside_a_pass_that_it_would_change)
{
	struct saved idle, armed;

	party_born();
	idle = save_party();
	during_frame(LOOP, &GAME->fixed, load_in_vain, &idle);
	during_frame(LOOP, &REAL->update, load_in_vain, &idle);
	OK(sched_node_after(&party[3].cast, QUEUE, SECOND));
	armed = save_party();
	during_cut(QUEUE, F, load_in_vain, &idle);
	sched_node_cancel(F);
	sched_node_cancel(&party[3].cast);
	during_cut(QUEUE, F, load_in_vain, &armed);
}

TEST(clocks_of_many_elements_are_not_nested_too_deeply_nor_in_a_circle)
{
	struct sched_clock *deep = world_tower(SCHED_CLOCK_DEPTH - 2 * PARTY + 1, 1);
	struct saved saved;

	party_born();
	for (int i = 0; i < PARTY; i++)
		OK(sched_clock_set_parent(&party[i].time, i < 3 ? &party[i + 1].pet : ZONE));
	saved = save_party();
	book.entry[ZONE_ID].thing = deep;
	EQ(try_party(PARTY, hero_parts, LOOP, saved, 0), -ELOOP);
	book.entry[ZONE_ID].thing = deep - 1;
	load_party(LOOP, saved);

	/* A clock that is no part counts as well. */
	OK(sched_clock_set_parent(&party[0].time, GAME));
	world_nest(deep + 1, &party[0].pet, 1);
	EQ(try_party(PARTY, hero_parts, LOOP, saved, 0), -ELOOP);
	book.entry[ZONE_ID].thing = deep + 1;
	EQ(try_party(PARTY, hero_parts, LOOP, saved, 0), -ELOOP);
}

TEST(nothing_else_is_lost_with_a_clock_that_loads_zero_filled)
{
	struct saved saved;

	party_busy();
	saved = save_party();
	OK(sched_clock_init(&party[3].time, GAME));
	OK(sched_node_after(A, &party[3].time.fixed, 1));
	EQ(try_party(PARTY, hero_parts, LOOP, saved, 0), -EDOM);
	GIVES(sched_node_cancel(A), true);
	world_nest(PET, &party[3].time, 1);
	EQ(try_party(PARTY, hero_parts, LOOP, saved, 0), -EDOM);
	sched_clock_fini(PET);
	load_party(LOOP, saved);
}

static void refused_by_load_and_check(struct saved saved, int error)
{
	EQ(try_party(PARTY, hero_parts, LOOP, saved, 0), -error);
	EQ(check_saved(saved), -error);
}

TEST(every_truncation_is_short_and_every_flipped_bit_is_damage)
{
	struct saved saved;

	party_busy();
	saved = save_party();
	FRAME(MS, "");
	for (size_t bit = 0; bit < 8 * saved.size; bit++) {
		saved.bytes[bit / 8] ^= 1 << bit % 8;
		refused_by_load_and_check(saved, EBADMSG);
		saved.bytes[bit / 8] ^= 1 << bit % 8;
	}
	while (saved.size--)
		refused_by_load_and_check(saved, EMSGSIZE);
}

TEST(other_kinds_and_versions_are_told_apart)
{
	struct saved saved;

	party_busy();
	saved = save_party();
	EQ(try_party(PARTY, hero_parts, LOOP, save_loop(LOOP), 0), -ENOMSG);
	EQ(try_party(1, hero_parts, LOOP, read_fixture(1, "node-once"), 0), -ENOMSG);
	REFUSED(sched_node_load(A, QUEUE, saved.bytes, saved.size), ENOMSG);
	REFUSED(sched_loop_load(SPARE, saved.bytes, saved.size), ENOMSG);
	refused_by_load_and_check(forged(saved, 2, 1, 'Z'), ENOMSG);
	refused_by_load_and_check(forged(saved, 3, 1, 5), ENOTSUP);
	refused_by_load_and_check(forged(saved, 3, 1, 255), ENOTSUP);
	for (int version = 0; version < 4; version++)
		refused_by_load_and_check(forged(saved, 3, 1, version), EDOM);
}
