/* The errors of sched_object_move(3) and sched_object_save(3), but for impossible values. */
#include "hero.h"

static uint8_t buf[1024];

#define SAVE(hero) sched_object_save_with(hero, hero_parts, buf, sizeof(buf), &book.directory)

/* All four calls refuse the list or the object, and change nothing. */
static void all_refuse(void *object, const struct sched_part *parts, int error)
{
	static struct hero to[2];
	struct saved saved = save_hero(hero_born(2, &SPARE->game));

	REFUSED(sched_object_move(to, object, parts), error);
	REFUSED(sched_object_fini(object, parts), error);
	REFUSED(sched_object_save(object, parts, buf, sizeof(buf)), error);
	if (error == EEXIST || !object || !parts) /* the length does not depend on the parts */
		REFUSED(sched_object_save(object, parts, NULL, 0), error);
	REFUSED(sched_object_load(object, parts, LOOP, saved.bytes, saved.size), error);
	sched_clock_fini(&SPARE->game);
}

#define LIST(...)	    ((const struct sched_part[]){ __VA_ARGS__, SCHED_PARTS_END })
#define ONE(member, number) SCHED_PART(struct hero, member, number)
#define COOLDOWNS(number)   SCHED_PART_ARRAY(struct hero, cooldown, number)

TEST(a_number_or_a_member_is_listed_once)
{
	struct hero *hero = hero_busy(0);

	all_refuse(hero, LIST(ONE(cast, 1), ONE(time, 2), ONE(life, 1)), EEXIST);
	all_refuse(hero, LIST(ONE(time, 0), ONE(pet, 0)), EEXIST);
	all_refuse(hero, LIST(ONE(cast, 1), ONE(time, 2), ONE(cast, 3)), EEXIST);
	all_refuse(hero, LIST(COOLDOWNS(1), ONE(cooldown[1], 2)), EEXIST);
	all_refuse(hero, LIST(ONE(cooldown[1], 2), COOLDOWNS(1)), EEXIST);
	OK(sched_object_fini(hero_blank(1), LIST(ONE(cooldown[1], 2), ONE(cooldown[0], 1))));
	FRAME(160 * MS, "yzx");
}

TEST(a_list_is_of_one_type_and_of_known_kinds)
{
	struct hero *hero = hero_busy(0);
	const struct sched_part good = COOLDOWNS(1);
	struct sched_part bad[2] = { good, good };

	all_refuse(NULL, hero_parts, EINVAL);
	all_refuse(hero, NULL, EINVAL);
	all_refuse(hero, LIST(ONE(cast, 1), SCHED_PART(struct probe, node, 2)), EINVAL);
	bad[0].kind = SCHED_KIND_QUEUE;
	bad[1].kind = -1;
	for (size_t i = 0; i < COUNT_OF(bad); i++)
		all_refuse(hero, LIST(bad[i]), EINVAL);
}

TEST(a_root_is_no_part)
{
	all_refuse(LOOP, LIST(SCHED_PART(struct sched_loop, real, 1)), EINVAL);
}

TEST(a_byte_copy_of_any_part_is_refused)
{
	struct hero *hero = hero_busy(0), *copy = hero_blank(1);

	*copy = *hero;
	all_refuse(copy, LIST(ONE(pet, 1)), EFAULT);
	all_refuse(copy, LIST(ONE(life, 1)), EFAULT);
	sched_node_init(&copy->cooldown[0], NULL);
	all_refuse(copy, LIST(COOLDOWNS(1)), EFAULT);
	FRAME(160 * MS, "yzx");
}

TEST(a_small_buffer_is_left_untouched)
{
	static const uint8_t zeros[sizeof(buf)];
	struct hero *hero = hero_busy(0);

	memset(buf, 0, sizeof(buf));
	for (size_t size = 0; size < save_hero(hero).size; size++)
		EQ(sched_object_save(hero, hero_parts, buf, size), -ENOBUFS);
	EQ_MEM(buf, zeros, sizeof(buf));
}

TEST(a_clock_that_was_never_initialised_is_saved_as_that)
{
	static const struct sched_clock zeros;
	struct hero *hero = hero_busy(0);

	load_hero(hero, LOOP, save_hero(hero_blank(1)));
	EQ_MEM(&hero->time, &zeros, sizeof(zeros));
	EQ(sched_loop_count(LOOP), 0);
}

TEST(a_load_needs_bytes_and_a_loop_for_its_clocks)
{
	static struct sched_loop never_initialised;
	struct hero *hero = hero_busy(0);
	struct saved saved = save_hero(hero), on_real;

	REFUSED(sched_object_load(hero, hero_parts, LOOP, NULL, saved.size), EINVAL);
	EQ(try_hero(hero_blank(1), &never_initialised, saved), -EINVAL);
	EQ(try_hero(hero_blank(1), NULL, saved), -EINVAL);
	on_real = save_parts(hero, LIST(ONE(cooldown[1], 3), ONE(life, 2)));
	EQ(try_hero(hero_blank(1), NULL, on_real), -EINVAL);
}

/* Makes one part hang on something outside, and returns the id of that. */
static int reach_out(struct hero *hero, int way)
{
	switch (way) {
	case 0:
		OK(sched_clock_set_parent(&hero->pet, ZONE));
		return ZONE_ID;
	case 1:
		OK(sched_node_after(&hero->cast, &ZONE->fixed, 1));
		return ZONE_ID;
	case 2:
		OK(sched_node_after(&hero->cooldown[1], QUEUE, 1));
		return QUEUE_ID;
	default:
		OK(sched_node_set_owner(&hero->cooldown[1], OWNER));
		return OWNER_ID;
	}
}

TEST(without_the_directorys_help_nothing_outside_is_guessed)
{
	world_nest(ZONE, GAME, 1);
	for (int way = 0; way < 4; way++) {
		struct hero *hero = hero_born(0, GAME);
		int id = reach_out(hero, way);
		struct saved saved = save_hero(hero);

		memset(buf, 0, sizeof(buf));
		REFUSED(sched_object_save(hero, hero_parts, buf, sizeof(buf)), ENXIO);
		REFUSED(sched_object_load(hero, hero_parts, LOOP, saved.bytes, saved.size), ENXIO);
		load_hero(hero, LOOP, saved);
		book.entry[id].thing = NULL;
		REFUSED(SAVE(hero), ENXIO);
		EQ(try_hero(hero, LOOP, saved), -ENXIO);
		book.directory = (struct sched_directory){ NULL, NULL, NULL };
		REFUSED(SAVE(hero), ENXIO);
		EQ(try_hero(hero, LOOP, saved), -ENXIO);
		OK(sched_object_fini(hero, hero_parts));
	}
}

TEST(a_refused_save_leaves_an_older_one_whole)
{
	struct hero *hero = hero_busy(0);
	struct saved saved = save_hero(hero);

	EQ(SAVE(hero), saved.size);
	FRAME(MS, "");
	OK(sched_node_set_owner(&hero->cooldown[1], RIVAL));
	EQ(SAVE(hero), -ENXIO);
	EQ_MEM(buf, saved.bytes, saved.size);
}

/* What a load says when the directory gives that thing instead. */
static long load_given(int way, void *thing)
{
	struct hero *hero = hero_born(0, GAME);
	int id = reach_out(hero, way);
	struct saved saved = save_hero(hero);
	long result;

	book.entry[id].thing = thing;
	result = try_hero(hero, LOOP, saved);
	OK(sched_object_fini(hero, hero_parts));
	return result;
}

TEST(what_the_directory_gives_is_checked)
{
	static struct sched_queue zeros;
	struct sched_clock clock_copy;
	struct sched_owner owner_copy;

	world_nest(ZONE, GAME, 1);
	world_nest(HERO, &SPARE->game, 1);
	world_nest(PET, GAME, 1);
	sched_clock_fini(PET);
	OK(sched_owner_after(RIVAL, A, OTHER, 1));
	clock_copy = *ZONE;
	owner_copy = *RIVAL;
	for (int way = 0; way < 2; way++) {
		EQ(load_given(way, PET), -EINVAL);
		EQ(load_given(way, CLOCK(3)), -EINVAL);
		EQ(load_given(way, &clock_copy), -EFAULT);
		EQ(load_given(way, HERO), -EXDEV);
		EQ(load_given(way, &SPARE->real), -EXDEV);
		GT(load_given(way, REAL), 0);
	}
	EQ(load_given(2, &GAME->update), -EINVAL);
	EQ(load_given(2, &ZONE->update), -EINVAL);
	EQ(load_given(2, &zeros), -EINVAL);
	EQ(load_given(3, &owner_copy), -EFAULT);
	GT(load_given(3, RIVAL), 0);
}

TEST(an_object_lies_in_one_loop)
{
	struct hero *hero = hero_born(0, GAME), *other = hero_born(1, &SPARE->game);

	EQ(try_hero(other, LOOP, save_hero(hero)), -EXDEV);
	OK(sched_node_after(&hero->cast, &SPARE->real.update, 1));
	REFUSED(SAVE(hero), EXDEV);
	GIVES(sched_node_cancel(&hero->cast), true);
	GT(SAVE(hero), 0);
	sched_clock_fini(&hero->pet);
	OK(sched_clock_set_parent(&hero->pet, &SPARE->game));
	REFUSED(SAVE(hero), EXDEV);
}

struct attempt {
	struct hero *hero;
	struct sched_loop *loop;
	struct saved saved;
	long result;
};

static void attempt(void *context)
{
	struct attempt *a = context;

	a->result = try_hero(a->hero, a->loop, a->saved);
}

static long load_in_frame(struct sched_loop *loop, struct sched_queue *queue, struct attempt a)
{
	during_frame(loop, queue, attempt, &a);
	return a.result;
}

static long load_in_tick(struct sched_queue *queue, struct attempt a)
{
	during_cut(queue, F, attempt, &a);
	sched_node_cancel(F);
	return a.result;
}

TEST(no_load_inside_a_pass_of_the_loop)
{
	struct hero *hero = hero_born(0, GAME);
	struct attempt a = { hero, LOOP, save_hero(hero), 0 };

	EQ(load_in_frame(LOOP, &GAME->fixed, a), -EBUSY);
	EQ(load_in_frame(LOOP, &REAL->update, a), -EBUSY);
	GT(load_in_frame(SPARE, &SPARE->game.update, a), 0);
	GT(load_in_tick(QUEUE, a), 0);
}

TEST(no_load_inside_a_pass_of_any_queue_that_it_would_change)
{
	struct hero *hero = hero_born(0, GAME);
	struct attempt a = { hero, LOOP, save_hero(hero), 0 };

	OK(sched_node_after(&hero->cast, QUEUE, SECOND));
	EQ(load_in_tick(QUEUE, a), -EBUSY); /* it would leave the queue */
	a.saved = save_hero(hero);
	GIVES(sched_node_cancel(&hero->cast), true);
	EQ(load_in_tick(QUEUE, a), -EBUSY); /* it would join it */
	OK(sched_node_after(&hero->cast, &SPARE->game.update, SECOND));
	EQ(load_in_frame(SPARE, &SPARE->game.update, a), -EBUSY);
}

TEST(no_load_takes_a_node_with_no_owner_out_of_a_pass)
{
	struct hero *hero = hero_born(0, GAME);
	struct attempt a = { hero, LOOP, save_hero(hero), 0 };

	OK(sched_node_set_owner(&hero->cast, NULL));
	OK(sched_node_after(&hero->cast, QUEUE, SECOND));
	EQ(load_in_tick(QUEUE, a), -EBUSY);
}

TEST(every_truncation_is_short)
{
	struct hero *hero = hero_busy(0);
	struct saved saved = save_hero(hero);

	FRAME(MS, "");
	while (saved.size--)
		EQ(try_hero(hero, LOOP, saved), -EMSGSIZE);
}

TEST(every_flipped_bit_is_damage)
{
	struct hero *hero = hero_busy(0);
	struct saved saved = save_hero(hero);

	FRAME(MS, "");
	for (size_t bit = 0; bit < 8 * saved.size; bit++) {
		saved.bytes[bit / 8] ^= 1 << bit % 8;
		EQ(try_hero(hero, LOOP, saved), -EBADMSG);
		saved.bytes[bit / 8] ^= 1 << bit % 8;
	}
}

TEST(other_kinds_and_versions_are_told_apart)
{
	struct hero *hero = hero_busy(0);
	struct saved saved = save_hero(hero), head = saved;

	EQ(try_hero(hero, LOOP, save_loop(LOOP)), -ENOMSG);
	EQ(try_hero(hero, LOOP, read_fixture(1, "node-once")), -ENOMSG);
	REFUSED(sched_node_load(A, QUEUE, saved.bytes, saved.size), ENOMSG);
	REFUSED(sched_loop_load(SPARE, saved.bytes, saved.size), ENOMSG);
	EQ(try_hero(hero, LOOP, forged(saved, 3, 1, 5)), -ENOTSUP);
	EQ(try_hero(hero, LOOP, forged(saved, 3, 1, 1)), -EDOM);
	EQ(try_hero(hero, LOOP, forged(saved, 3, 1, 0)), -EDOM);
	head.bytes[4]++;
	head.bytes[5]--;
	seal(head.bytes, HEAD_SIZE + 1);
	EQ(try_hero(hero, LOOP, head), -EDOM);
}

static struct saved claiming(struct saved saved, uint32_t length)
{
	forge_put(saved.bytes + HEAD_LENGTH, 4, length);
	seal(saved.bytes, HEAD_SIZE);
	return saved;
}

TEST(a_huge_length_is_not_believed)
{
	struct hero *hero = hero_busy(0);
	struct saved saved = save_hero(hero);

	EQ(try_hero(hero, LOOP, claiming(saved, INT32_MAX - HEAD_SIZE)), -EMSGSIZE);
	EQ(try_hero(hero, LOOP, claiming(saved, INT32_MAX - HEAD_SIZE + 1)), -EMSGSIZE);
	EQ(try_hero(hero, LOOP, claiming(saved, UINT32_MAX)), -EMSGSIZE);
}

TEST(clocks_do_not_hang_in_a_circle)
{
	struct hero *hero = hero_busy(0);
	struct saved saved = old_busy_hero();

	EQ(try_hero(hero, LOOP, forged_ref(saved, TIME_AT, REF_PART, PART_ID(1, 0))), -ELOOP);
	EQ(try_hero(hero, LOOP, forged_ref(saved, TIME_AT, REF_PART, PART_ID(5, 0))), -ELOOP);
	world_nest(ZONE, GAME, 1);
	OK(sched_clock_set_parent(&hero->time, ZONE));
	saved = save_hero(hero);
	OK(sched_clock_set_parent(&hero->time, GAME));
	OK(sched_clock_set_parent(ZONE, &hero->pet));
	EQ(try_hero(hero, LOOP, saved), -ELOOP);
	book.entry[ZONE_ID].thing = &hero->time;
	EQ(try_hero(hero, LOOP, saved), -ELOOP);
}

TEST(a_circle_of_dropped_clocks_is_refused_too)
{
	struct hero *hero = hero_busy(0);
	struct saved saved = forged_ref(old_busy_hero(), TIME_AT, REF_PART, PART_ID(5, 0));

	REFUSED(sched_object_load(hero, LIST(ONE(cast, 3)), LOOP, saved.bytes, saved.size), ELOOP);
}

TEST(clocks_are_not_nested_too_deeply)
{
	struct sched_clock *deep = world_tower(SCHED_CLOCK_DEPTH - 1, 1);
	struct hero *hero = hero_born(0, ZONE);
	struct saved saved = save_hero(hero);

	book.entry[ZONE_ID].thing = deep;
	EQ(try_hero(hero, LOOP, saved), -ELOOP);
	book.entry[ZONE_ID].thing = deep - 1;
	EQ(try_hero(hero, LOOP, saved), saved.size);

	/* A stranger under the object counts as well. */
	OK(sched_clock_set_parent(&hero->time, GAME));
	world_nest(deep + 1, &hero->pet, 1);
	EQ(try_hero(hero, LOOP, saved), -ELOOP);
	OK(sched_clock_set_parent(deep + 1, &hero->time));
	EQ(try_hero(hero, LOOP, saved), saved.size);
	OK(sched_clock_set_parent(&hero->time, GAME));
	world_nest(deep + 2, deep + 1, 1);
	EQ(try_hero(hero, LOOP,
		    forged_ref(forged_ref(old_born_hero(), TIME_AT, REF_OUTSIDE, ZONE_ID), PET_AT,
			       REF_GAME, 0)),
	   -ELOOP);
}

TEST(nothing_hangs_on_a_detached_clock)
{
	struct hero *hero = hero_born(0, GAME);
	struct saved idle = old_born_hero(), lone_pet = forged_ref(idle, PET_AT, REF_NONE, 0);

	EQ(try_hero(hero, LOOP, forged_ref(idle, TIME_AT, REF_NONE, 0)), -EDOM);
	EQ(try_hero(hero, LOOP, forged_ref(old_busy_hero(), PET_AT, REF_NONE, 0)), -EDOM);
	EQ(try_hero(hero, LOOP, lone_pet), lone_pet.size);
	EQ_PTR(sched_clock_parent(&hero->pet), NULL);
}

TEST(a_fault_of_the_record_is_told_before_one_of_the_game)
{
	struct hero *hero = hero_busy(0);
	struct saved lost = forged_ref(old_busy_hero(), CAST_AT, REF_OUTSIDE, IDS);

	EQ(try_hero(hero, LOOP, lost), -ENXIO);
	EQ(try_hero(hero, LOOP, forged_ref(lost, CAST_AT + 9, REF_GAME, 0)), -EDOM);
}

TEST(no_stranger_is_lost_with_a_clock_that_loads_detached)
{
	struct hero *hero = hero_born(0, GAME);
	struct saved lone_pet = forged_ref(old_born_hero(), PET_AT, REF_NONE, 0);

	OK(sched_node_after(A, &hero->pet.fixed, 1));
	EQ(try_hero(hero, LOOP, lone_pet), -EDOM);
	OK(sched_node_pause(A));
	OK(sched_node_set_queue(A, &hero->pet.update));
	EQ(try_hero(hero, LOOP, lone_pet), -EDOM);
	GIVES(sched_node_cancel(A), true);
	world_nest(PET, &hero->pet, 1);
	EQ(try_hero(hero, LOOP, lone_pet), -EDOM);
}

TEST(an_outside_clock_needs_a_loop)
{
	struct saved saved;

	world_nest(ZONE, GAME, 1);
	saved = save_hero(hero_born(0, ZONE));
	EQ(try_hero(hero_blank(1), NULL, saved), -EINVAL);
}

static void load_in_vain(void *hero)
{
	EQ(try_hero(hero, LOOP, forged(old_born_hero(), LIFE_AT, 4, 1)), -EBUSY);
}

TEST(no_stranger_is_paused_inside_its_pass)
{
	struct hero *hero = hero_born(0, GAME);

	OK(sched_owner_after(&hero->life, A, OTHER, SECOND));
	during_cut(OTHER, F, load_in_vain, hero);
}

TEST(the_length_needs_no_directory)
{
	struct hero *hero;

	world_nest(ZONE, GAME, 1);
	hero = hero_born(0, ZONE);
	GE(sched_object_save(hero, hero_parts, NULL, 0), save_hero(hero).size);
}

/* With no stride, one node stands in for the gigabytes of a real array. */
TEST(a_record_is_under_two_gibibytes)
{
	struct sched_part parts[] = { ONE(cast, 1), SCHED_PARTS_END };

	parts[0].stride = 0;
	parts[0].count = INT32_MAX / 64;
	EQ(sched_object_save(hero_blank(0), parts, NULL, 0), -ERANGE);
}
