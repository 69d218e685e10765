/* sched_array_save(3): what is saved, and what a load does with it. */
#include "party.h"

#define DAY (86400 * SECOND)

TEST(parts_hang_on_any_element_without_a_directory)
{
	struct saved saved = { .size = 0 }, time;
	long size;

	party_busy();
	time = save_loop(LOOP);
	size = sched_array_save(party, PARTY, hero_parts, saved.bytes, sizeof(saved.bytes), NULL);
	expect_the_busy_future(LOOP);
	restore_loop(LOOP, time);
	party_blank();
	restore_loop(SPARE, time);
	GIVES(sched_array_load(party, PARTY, hero_parts, SPARE, saved.bytes, sizeof(saved.bytes),
			       NULL, 0),
	      size);
	EQ_PTR(sched_clock_parent(&party[0].time), &party[2].pet);
	EQ_PTR(sched_clock_parent(&party[1].pet), &party[0].pet);
	EQ_PTR(sched_node_owner(&party[0].cast), &party[1].life);
	EQ_PTR(sched_node_owner(&party[0].cooldown[1]), &party[2].life);
	EQ(sched_node_priority(&party[1].cooldown[1]), -3);
	expect_the_busy_future(SPARE);
}

TEST(a_load_replaces_whatever_the_parts_were_doing)
{
	struct saved saved, time;
	uint64_t digest;

	party_busy();
	saved = save_party();
	digest = digest_party();
	time = save_loop(LOOP);
	restore_loop(LOOP, time);
	party_born();

	/* Each clock that was above another is now below it. */
	OK(sched_clock_set_parent(&party[0].time, &party[1].pet));
	OK(sched_clock_set_parent(&party[2].time, &party[0].pet));
	OK(sched_owner_pause(&party[1].life));
	for (int i = 0; i < PARTY; i++) {
		OK(sched_owner_after(&party[i].life, &party[i].cast, &party[3].pet.update, 1));
		OK(sched_owner_after(OWNER, &party[i].cooldown[0], QUEUE, 1));
		OK(sched_node_each_tick(&party[i].cooldown[1], &party[i].time.fixed));
		OK(sched_node_set_priority(&party[i].cast, 9));
	}
	load_party(LOOP, saved);
	EQ(digest_party(), digest);
	EQ(sched_owner_count(OWNER), 0);
	TICK(SECOND, "");
	expect_the_busy_future(LOOP);
}

TEST(in_another_game_nothing_has_elapsed)
{
	struct saved saved;
	uint64_t digest;

	party_busy();
	saved = save_party();
	digest = digest_party();
	sched_loop_fini(LOOP);
	party_blank();
	RUNS(sched_loop_frame(SPARE, 40 * MS + 6 * STEP), "");
	load_party(SPARE, saved);
	EQ(digest_party(), digest);
	expect_the_busy_future(SPARE);
}

static void arm_ties(struct sched_queue *queue)
{
	static const int order[] = { 2, 0, 3, 1 };

	for (int i = 0; i < PARTY; i++) {
		OK(sched_node_after(&party[order[i]].cast, queue, MS));
		if (i == 1)
			OK(sched_node_after(A, queue, MS));
	}
}

TEST(ties_keep_their_order_and_go_to_the_back_in_another_game)
{
	struct saved saved, time, between;

	party_born();
	arm_ties(&GAME->update);
	saved = save_party();
	time = save_loop(LOOP);
	between = save_node(A);
	FRAME(MS, "gaAjd");
	restore_loop(LOOP, time);
	load_party(LOOP, saved);
	load_node(A, between);
	FRAME(MS, "gaAjd");

	OK(sched_node_after(A, &GAME->update, MS));
	load_party(LOOP, saved);
	OK(sched_node_after(B, &GAME->update, MS));
	FRAME(MS, "AgajdB");
}

TEST(ties_keep_their_order_on_a_standalone_queue_and_need_no_loop)
{
	struct saved saved, time, between;

	party_blank();
	arm_ties(QUEUE);
	saved = save_party();
	time = save_queue(QUEUE);
	between = save_node(A);
	TICK(MS, "gaAjd");
	restore_queue(QUEUE, time);
	load_party(NULL, saved);
	load_node(A, between);
	TICK(MS, "gaAjd");

	OK(sched_node_after(A, QUEUE, MS));
	load_party(NULL, saved);
	OK(sched_node_after(B, QUEUE, MS));
	TICK(2 * MS, "AgajdB");
}

TEST(each_queue_and_phase_has_its_own_arming_order)
{
	struct sched_queue *queues[] = { QUEUE, OTHER, &GAME->fixed, &GAME->update };
	struct saved saved;

	party_blank();
	book_enter(FREE_ID, SCHED_KIND_QUEUE, OTHER);
	for (int i = 0; i < PARTY; i++) {
		for (int armings = 0; armings < 100 * i; armings++)
			EQ(sched_node_after(&party[i].cast, queues[i], MS), 0);
		OK(sched_node_after(&party[i].cooldown[1], queues[i], MS));
		OK(sched_node_after(&party[(i + 1) % PARTY].cooldown[0], queues[i], MS));
		sched_node_cancel(&party[i].cast);
	}
	saved = save_party();
	for (int i = 0; i < PARTY; i++)
		OK(sched_node_after(NODE(i), queues[i], MS));
	load_party(LOOP, saved);
	TICK(MS, "Ace");
	RUNS(sched_queue_tick(OTHER, MS), "Bfh");
	FRAME(STEP, "CikDlb");
}

TEST(things_outside_are_named_by_the_directory)
{
	struct saved saved;

	party_born();
	world_nest(ZONE, GAME, 1);
	world_nest(HERO, GAME, 2);
	OK(sched_clock_set_parent(&party[1].time, ZONE));
	OK(sched_owner_after(OWNER, &party[2].cast, &ZONE->update, 2 * MS));
	OK(sched_owner_after(OWNER, &party[3].cast, QUEUE, 5));
	saved = save_party();
	book_enter(ZONE_ID, SCHED_KIND_CLOCK, HERO);
	book_enter(OWNER_ID, SCHED_KIND_OWNER, RIVAL);
	book_enter(QUEUE_ID, SCHED_KIND_QUEUE, OTHER);
	load_party(LOOP, saved);
	EQ_PTR(sched_clock_parent(&party[1].time), HERO);
	EQ(sched_owner_count(RIVAL), 2);
	FRAME(MS, "g");
	RUNS(sched_queue_tick(OTHER, 5), "j");
}

TEST(the_directory_is_asked_no_more_often_for_more_nodes_that_share_what_it_gives)
{
	int for_one = 0;

	party_blank();
	for (size_t count = 1; count <= PARTY; count++) {
		struct saved saved;

		OK(sched_owner_after(OWNER, &party[count - 1].cast, QUEUE, 5));
		saved = save_array(party, count, LIST(ONE(cast, 3)));
		book.finds = 0;
		EQ(try_party(count, LIST(ONE(cast, 3)), LOOP, saved, 0), saved.size);
		for_one = count == 1 ? book.finds : for_one;
		EQ(book.finds, for_one);
	}
}

TEST(neighbours_may_share_the_clock_of_either)
{
	for (int i = 0; i < 2; i++) {
		struct sched_clock *shared = &party[i].time;

		world_reset();
		party_born();
		OK(sched_node_after(&party[0].cast, &shared->update, MS));
		OK(sched_node_after(&party[1].cast, &shared->update, MS));
		EQ(digest_array(party, PARTY, LIST(ONE(time, 1), ONE(cast, 3))),
		   digest_array(party, PARTY, LIST(ONE(cast, 3), ONE(time, 1))));
		load_party(LOOP, save_party());
		EQ_PTR(sched_node_clock(&party[0].cast), shared);
		EQ_PTR(sched_node_clock(&party[1].cast), shared);
	}
}

TEST(the_digest_of_a_node_does_not_depend_on_which_was_looked_at_before_it)
{
	party_born();
	OK(sched_node_after(&party[0].cast, &party[1].time.update, MS));
	OK(sched_node_after(&party[0].cooldown[0], &GAME->update, MS));
	OK(sched_node_after(&party[1].cast, &party[1].time.update, MS));
	EQ(digest_array(party, PARTY, LIST(ONE(time, 1), ONE(cast, 3), COOLDOWNS(4))),
	   digest_array(party, PARTY, LIST(ONE(time, 1), COOLDOWNS(4), ONE(cast, 3))));
}

TEST(the_time_left_counts_from_the_last_reading_of_a_source)
{
	struct saved saved;

	party_blank();
	OK(sched_queue_set_source(QUEUE, ENGINE));
	test_world.engine.now = 70;
	OK(sched_node_after(&party[0].cast, QUEUE, 5));
	saved = save_party();
	party_blank();
	sched_queue_init(QUEUE, 0);
	load_party(NULL, saved);
	EQ(sched_node_end(&party[0].cast), 5);
}

TEST(a_neighbour_of_the_array_and_an_unlisted_member_are_outside)
{
	uint64_t digest;

	party_born();
	OK(sched_node_after(&party[1].cast, &party[0].pet.update, 1));
	EQ(sched_array_digest(party + 1, 2, hero_parts, NULL, &digest), -ENXIO);
	OK(sched_node_after(&party[1].cast, &party[3].time.update, 1));
	EQ(sched_array_digest(party + 1, 2, hero_parts, NULL, &digest), -ENXIO);
	OK(sched_node_after(&party[1].cast, &party[2].pet.update, 1));
	OK(sched_array_digest(party + 1, 2, hero_parts, NULL, &digest));
	EQ(sched_array_digest(party, PARTY, LIST(ONE(time, 1), ONE(cast, 3)), NULL, &digest),
	   -ENXIO);
}

TEST(what_else_hangs_on_the_array_keeps_its_wait_and_follows_its_owner)
{
	struct saved saved;

	party_born();
	OK(sched_owner_pause(&party[3].life));
	saved = save_party();
	OK(sched_owner_resume(&party[3].life));
	FRAME(100 * MS, "");
	world_nest(PET, &party[1].pet, 2);
	OK(sched_node_after(A, &party[2].pet.update, 2 * MS));
	OK(sched_node_after(B, &PET->update, 2 * MS));
	OK(sched_owner_after(&party[3].life, C, &GAME->update, 1));
	load_party(LOOP, saved);
	EQ(sched_clock_now(&party[2].pet), 0);
	YES(sched_node_paused(C));
	FRAME(MS, "B");
	FRAME(MS, "A");
}

TEST(unused_elements_may_be_zero_filled_and_load_as_that)
{
	static const struct sched_clock zeros;
	struct saved saved;
	uint64_t digest;

	party_blank();
	memset(party, 0, sizeof(party));
	saved = save_party();
	digest = digest_party();
	party_busy();
	load_party(LOOP, saved);
	EQ(sched_loop_count(LOOP), 0);
	for (int i = 0; i < PARTY; i++) {
		EQ_MEM(&party[i].time, &zeros, sizeof(zeros));
		EQ_MEM(&party[i].pet, &zeros, sizeof(zeros));
	}
	EQ(digest_party(), digest);
	for (int i = 0; i < PARTY; i++) /* a record notes whether there is a callback */
		party[i].cast.fn = party[i].cooldown[0].fn = party[i].cooldown[1].fn = NULL;
	SAME_BYTES(save_party(), saved);
	load_party(NULL, saved);
}

TEST(a_dead_element_loads_detached_with_the_time_that_it_had)
{
	struct saved saved;

	party_born();
	OK(sched_clock_set_scale(&party[1].time, 2));
	FRAME(MS, "");
	OK(sched_object_fini(&party[1], hero_parts));
	saved = save_party();
	OK(sched_clock_init(&party[1].time, GAME));
	OK(sched_node_after(&party[1].cast, &party[1].time.update, 1));
	load_party(LOOP, saved);
	SAME_BYTES(save_party(), saved);
	FRAME(MS, "");
	OK(sched_clock_set_parent(&party[1].time, GAME));
	FRAME(MS, "");
	EQ(sched_clock_now(&party[1].time), 4 * MS);
}

TEST(a_loaded_clock_has_no_stray_bytes_for_a_snapshot_to_differ_in)
{
	party_born();
	load_party(LOOP, save_party());
	EQ(party[0].time.pace.rate.zero, 0);
	EQ(party[0].time.pace.before.zero, 0);
}

TEST(holds_are_kept_by_an_array_and_by_an_object)
{
	for (int i = 0; i < 4; i++) {
		struct sched_clock *pet = &party[0].pet;
		bool paused = i % 2, whole = i / 2;
		size_t count = whole ? PARTY : 1;
		struct saved held, released;

		world_reset();
		party_born();
		released = whole ? save_party() : save_hero(party);
		OK(sched_clock_hold(pet));
		OK(sched_clock_hold(pet));
		OK((paused ? sched_clock_pause : sched_clock_resume)(pet));
		FRAME(MS, "");
		held = whole ? save_party() : save_hero(party);
		EQ(try_party(count, hero_parts, LOOP, released, 0), released.size);
		EQ(sched_clock_holds(pet), 0);
		EQ(try_party(count, hero_parts, LOOP, held, 0), held.size);
		EQ(sched_clock_paused(pet), paused);
		OK(sched_clock_resume(pet));
		for (int holds = 2; holds >= 0; holds--) {
			EQ(sched_clock_holds(pet), holds);
			FRAME(MS, "");
			OK(sched_clock_release(pet));
		}
		EQ(sched_clock_now(pet), MS);
	}
}

TEST(the_padding_is_written_too)
{
	static const uint8_t zeros[PADDING];
	uint8_t buf[1024];
	long size;

	party_born();
	memset(buf, 0xa5, sizeof(buf));
	size = sched_object_save(party, hero_parts, buf, sizeof(buf));
	EQ(sched_record_check(buf, sizeof(buf)), size);
	EQ_MEM(buf + size - PADDING, zeros, PADDING);
	EQ(buf[size], 0xa5);
}

TEST(a_clock_with_large_numbers_has_a_longer_entry)
{
	const struct sched_part *parts = LIST(ONE(time, 1));
	uint8_t buf[256];
	struct saved saved;
	size_t usual;

	party_born();
	world_nest(ZONE, GAME, 1);
	OK(sched_clock_set_parent(&party[0].time, ZONE));
	OK(sched_clock_hold(&party[0].time));
	usual = save_parts(party, parts).size;
	OK(sched_clock_release(&party[0].time));
	OK(sched_clock_skip(&party[0].time, 5 * DAY));
	OK(sched_clock_skip(ZONE, 5 * DAY));
	OK(sched_clock_hold(&party[0].time));
	saved = save_parts(party, parts);
	GT(saved.size, usual);
	GE(sched_object_save(party, parts, NULL, 0), saved.size);
	REFUSED(sched_object_save_with(party, parts, buf, saved.size - 1, &book.directory),
		ENOBUFS);
	load_parts(&party[1], parts, LOOP, saved);
	EQ(sched_clock_now(&party[1].time), 10 * DAY);
	EQ(sched_clock_holds(&party[1].time), 1);
}

TEST(an_array_or_a_list_may_be_empty)
{
	static const struct sched_part none[] = { SCHED_PARTS_END };
	struct saved saved;

	party_busy();
	saved = save_array(NULL, 0, hero_parts);
	GIVES(sched_array_load(NULL, 0, hero_parts, NULL, saved.bytes, saved.size, NULL, 0),
	      saved.size);
	EQ(try_party(0, LIST(ONE(cast, 3)), LOOP, saved, 0), saved.size);
	EQ_STR(book.dropped, "");
	EQ(digest_array(NULL, 0, hero_parts), digest_array(party, 0, hero_parts));
	EQ(try_party(1, hero_parts, LOOP, saved, 0), -ERANGE);
	saved = save_array(party, PARTY, none);
	EQ(try_party(PARTY, none, LOOP, saved, 0), saved.size);
	load_party(LOOP, saved);
	expect_the_busy_future(LOOP);
}

TEST(a_member_with_no_elements_leaves_no_trace)
{
	struct sched_part parts[] = { COOLDOWNS(9), ONE(cast, 3), SCHED_PARTS_END };

	parts[0].count = 0;
	party_blank();
	OK(sched_node_after(&party[1].cast, QUEUE, 5));
	SAME_BYTES(save_array(party, PARTY, parts), save_array(party, PARTY, LIST(ONE(cast, 3))));
	EQ(digest_array(party, PARTY, parts), digest_array(party, PARTY, LIST(ONE(cast, 3))));
}

TEST(an_object_is_an_array_of_one)
{
	struct hero *hero = hero_busy(1);
	struct saved object = save_hero(hero), array = save_array(hero, 1, hero_parts);
	uint64_t digest = digest_array(hero, 1, hero_parts);

	party_blank();
	EQ(try_party(2, hero_parts, SPARE, object, 0), -ERANGE);
	EQ(try_party(1, hero_parts, SPARE, object, 0), object.size);
	EQ(digest_array(party, 1, hero_parts), digest);
	load_hero(&party[1], SPARE, array);
	EQ(digest_array(&party[1], 1, hero_parts), digest);
	EQ(try_hero(&party[2], SPARE, save_array(party, 2, hero_parts)), -ERANGE);
	RUNS(sched_loop_frame(SPARE, 160 * MS), "becfad");
}

TEST(an_object_of_version_2_is_an_array_of_one)
{
	struct saved saved = read_fixture(2, "object-busy");
	struct hero *hero = hero_blank(1);

	party_blank();
	world_nest(ZONE, GAME, 1);
	EQ(try_party(2, hero_parts, LOOP, saved, 0), -ERANGE);
	EQ(try_party(1, hero_parts, LOOP, saved, 0), saved.size);
	load_hero(hero, LOOP, saved);
	GT(sched_loop_count(LOOP), 0);
	EQ(digest_array(party, 1, hero_parts), digest_array(hero, 1, hero_parts));
}

TEST(equal_states_give_equal_bytes_whatever_their_address_and_past)
{
	static struct hero elsewhere[PARTY];
	struct saved saved, time;

	party_busy();
	saved = save_party();
	time = save_loop(LOOP);
	restore_loop(SPARE, time);
	for (int i = 0; i < PARTY; i++) {
		log_nodes(&elsewhere[i].cast, "x");
		log_nodes(elsewhere[i].cooldown, "yz");
	}
	GIVES(sched_array_load(elsewhere, PARTY, hero_parts, SPARE, saved.bytes, saved.size, NULL,
			       0),
	      saved.size);
	SAME_BYTES(save_array(elsewhere, PARTY, hero_parts), saved);
	sched_loop_fini(SPARE);

	/* What an idle node once did on a standalone queue is no part of its state. */
	sched_loop_fini(LOOP);
	party_blank();
	saved = save_party();
	OK(sched_node_every_n(&party[0].cast, QUEUE, 5, 7, 1));
	OK(sched_node_after_ticks(&party[1].cast, QUEUE, 9));
	OK(sched_node_pause(&party[1].cast));
	TICK(50, "a");
	GIVES(sched_node_cancel(&party[1].cast), true);
	SAME_BYTES(save_party(), saved);
}

TEST(the_digest_ignores_names_callbacks_arming_order_and_the_order_of_the_list)
{
	uint64_t digest;

	party_born();
	OK(sched_owner_after(&party[0].life, &party[1].cast, &party[2].pet.update, MS));
	OK(sched_node_after(&party[2].cooldown[1], &party[2].pet.update, MS));
	digest = digest_party();
	sched_node_cancel(&party[1].cast);
	sched_node_init(&party[1].cast, arm_again);
	OK(sched_owner_after(&party[0].life, &party[1].cast, &party[2].pet.update, MS));
	sched_clock_set_name(&party[2].pet, "wolf");
	sched_owner_set_name(&party[0].life, "druid");
	EQ(digest_party(), digest);
	EQ(digest_array(party, PARTY,
			LIST(ONE(pet, 5), COOLDOWNS(4), ONE(life, 2), ONE(cast, 3), ONE(time, 1))),
	   digest);
	NE(digest_array(party, PARTY,
			LIST(ONE(pet, 1), COOLDOWNS(4), ONE(life, 2), ONE(cast, 3), ONE(time, 5))),
	   digest);
}

/* Two peers, 0 and 1, that differ in one of five ways. */
static void diverge(int way, int peer)
{
	world_reset();
	party_born();
	if (way == 0)
		OK(sched_node_after(&party[peer].cast, &party[peer].time.fixed, SECOND));
	else if (way == 1)
		OK(sched_clock_pause(&party[peer].time));
	else if (way == 2)
		OK(sched_node_after(&party[0].cooldown[peer], &GAME->fixed, SECOND));
	else if (way == 3)
		OK(sched_owner_after(&party[0].life, &party[0].cast, &GAME->fixed, SECOND));
	if (way == 3 && peer)
		OK(sched_node_set_owner(&party[0].cast, NULL));
	if (way == 4 && peer)
		OK(sched_owner_pause(&party[0].life));
}

TEST(the_digest_knows_which_element_and_part_each_state_belongs_to)
{
	for (int way = 0; way < 5; way++) {
		uint64_t digest;

		diverge(way, 0);
		digest = digest_party();
		diverge(way, 1);
		NE(digest_party(), digest);
	}
}

TEST(the_digest_knows_each_field_of_a_node_that_is_like_the_one_before)
{
	static const struct {
		sched_time delay, period;
		uint32_t runs;
	} waits[] = { { 5, 7, 3 }, { 6, 7, 3 }, { 5, 8, 3 }, { 5, 7, 4 } };
	uint64_t first = 0;

	party_blank();
	OK(sched_node_after(&party[0].cast, QUEUE, 5));
	for (size_t i = 0; i < COUNT_OF(waits); i++) {
		OK(sched_node_every_n(&party[1].cast, QUEUE, waits[i].delay, waits[i].period,
				      waits[i].runs));
		first = i ? first : digest_party();
		EQ(digest_party() == first, !i);
	}
}

TEST(the_digest_tells_apart_the_owners_and_the_clocks_in_one_member)
{
	static struct guild {
		struct sched_owner owner[2];
		struct sched_clock clock[2];
	} guild[2];
	const struct sched_part *owners = LIST(SCHED_PART_ARRAY(struct guild, owner, 1));
	const struct sched_part *clocks = LIST(SCHED_PART_ARRAY(struct guild, clock, 1));

	memset(guild, 0, sizeof(guild));
	for (int i = 0; i < 2; i++) {
		OK(sched_owner_pause(&guild[i].owner[i]));
		OK(sched_clock_init(&guild[i].clock[i], GAME));
	}
	NE(digest_array(&guild[0], 1, owners), digest_array(&guild[1], 1, owners));
	NE(digest_array(&guild[0], 1, clocks), digest_array(&guild[1], 1, clocks));
}

TEST(the_digest_of_one_element_tells_which_has_changed)
{
	uint64_t digest;

	party_born();
	for (int i = 0; i < PARTY; i++)
		OK(sched_node_after(&party[i].cast, &party[i].pet.update, i == 2 ? 6 : 5));
	digest = digest_array(party, 1, hero_parts);
	for (int i = 0; i < PARTY; i++)
		EQ(digest_array(&party[i], 1, hero_parts) == digest, i != 2);
	NE(digest_array(party, 2, hero_parts), digest);
}

TEST(a_save_and_a_digest_change_nothing_and_read_no_source)
{
	uint8_t before[sizeof(party)];
	struct saved saved;
	uint64_t digest;

	party_busy();
	OK(sched_loop_follow(LOOP, ENGINE));
	saved = save_party();
	digest = digest_party();
	test_world.engine.now += SECOND;
	memcpy(before, party, sizeof(before));
	world_remember(0);
	SAME_BYTES(save_party(), saved);
	EQ(digest_party(), digest);
	world_refused("a save and a digest", 0, 0);
	EQ_MEM(party, before, sizeof(before));
}

static struct saved inside, inside_time;
static uint64_t inside_digest;

static void save_inside(struct sched_node *node)
{
	(void)node;
	inside = save_party();
	inside_time = save_loop(LOOP);
	inside_digest = digest_party();
}

TEST(a_save_inside_a_callback_holds_the_rest_of_the_pass)
{
	party_born();
	for (int i = 0; i < PARTY; i++)
		OK(sched_node_after(&party[i].cast, &party[i].pet.fixed, (2 * i + 1) * MS));
	OK(sched_node_each_tick(&party[0].cooldown[0], &party[1].time.update));
	OK(sched_node_after(A, &GAME->fixed, 4 * MS));
	probe_calls(A, save_inside);
	FRAME(STEP, "adAgjb");
	restore_loop(LOOP, inside_time);
	load_party(LOOP, inside);
	EQ(digest_party(), inside_digest);
	SAME_BYTES(save_party(), inside);
	FRAME(0, "gjbb");
}

TEST(an_idle_node_takes_one_byte_and_a_pending_one_about_fifteen)
{
	static struct probe shots[1000];
	static uint8_t bytes[20 * COUNT_OF(shots)];
	const struct sched_part *parts = LIST(SCHED_PART(struct probe, node, 1));
	long size = sched_array_save(shots, COUNT_OF(shots), parts, bytes, sizeof(bytes), NULL);

	GT(size, 0);
	LT(size, 1100);
	for (size_t i = 0; i < COUNT_OF(shots); i++)
		EQ(sched_node_after(&shots[i].node, &GAME->fixed, (sched_time)i * MS), 0);
	size = sched_array_save(shots, COUNT_OF(shots), parts, bytes, sizeof(bytes), NULL);
	GT(size, 0);
	LT(size, 18000);
	sched_clock_fini(GAME);
}

TEST(the_most_distant_ends_make_the_round_trip)
{
	static const sched_time ends[] = { -INT64_MAX, -INT64_MAX + 1, -1, INT64_MAX - 1, NEVER };

	for (size_t i = 0; i < 2 * COUNT_OF(ends); i++) {
		struct saved saved, object, time;
		uint64_t digest, of_loop;

		world_reset();
		party_born();
		FRAME(i % 2 ? 100 * MS : 0, "");
		OK(sched_node_at(&party[0].cast, &party[0].pet.update, ends[i / 2]));
		OK(sched_node_at(&party[1].cast, &GAME->fixed, ends[i / 2]));
		saved = save_party();
		object = save_hero(party);
		time = save_loop(LOOP);
		digest = digest_party();
		of_loop = loop_digest(LOOP);
		restore_loop(LOOP, time);
		load_party(LOOP, saved);
		EQ(digest_party(), digest);
		EQ(loop_digest(LOOP), of_loop);
		SAME_BYTES(save_party(), saved);
		load_hero(party, LOOP, object);
		EQ(loop_digest(LOOP), of_loop);
		SAME_BYTES(save_hero(party), object);
	}
}

TEST(a_short_wait_that_reaches_the_end_of_time_is_loaded_as_one_for_ever)
{
	struct saved saved;

	party_blank();
	sched_queue_init(QUEUE, NEVER - SECOND);
	OK(sched_node_after(&party[0].cast, QUEUE, MS));
	OK(sched_node_after(&party[1].cast, QUEUE, 2 * SECOND));
	saved = save_party();
	party_blank();
	sched_queue_init(QUEUE, 0);
	load_party(LOOP, saved);
	EQ(sched_node_end(&party[0].cast), MS);
	EQ(sched_node_end(&party[1].cast), NEVER);
}

TEST(a_tie_keeps_its_order_over_more_armings_than_three_bytes_count)
{
	for (uint64_t armings = (1 << 24) - 4; armings <= 1 << 24; armings++) {
		struct saved saved;

		world_reset();
		party_blank();
		OK(sched_node_after(&party[1].cast, QUEUE, MS));
		QUEUE->as.own.root.seq += armings;
		OK(sched_node_after(&party[0].cast, QUEUE, MS));
		saved = save_party();
		EQ(check_saved(saved), saved.size);
		load_party(LOOP, saved);
		TICK(MS, "da");
	}
}

/* Patched games. */

TEST(a_flag_keeps_the_settings_of_the_build)
{
	struct sched_node *idle = &party[1].cast, *pending = &party[2].cast;
	struct saved saved;
	uint64_t digest;

	party_born();
	OK(sched_node_set_priority(pending, 7));
	OK(sched_node_set_late_policy(pending, SCHED_LATE_SKIP));
	OK(sched_node_every(pending, &GAME->update, MS, MS));
	OK(sched_node_after(&party[0].cast, &GAME->update, MS));
	saved = save_party();
	digest = digest_party();
	for (int i = 1; i <= 2; i++) {
		OK(sched_node_set_priority(&party[i].cast, -5));
		OK(sched_node_set_late_policy(&party[i].cast, SCHED_LATE_CATCH_UP));
		OK(sched_node_set_catch_up_cap(&party[i].cast, 3));
	}
	EQ(try_party(PARTY, hero_parts, LOOP, saved, SCHED_LOAD_KEEP_SETTINGS), saved.size);
	EQ(sched_node_priority(idle), -5);
	EQ(sched_node_priority(pending), -5);
	NO(sched_node_pending(idle));
	FRAME(10 * MS, "gagg");
	GIVES(sched_node_cancel(pending), true);
	OK(sched_node_every(idle, &GAME->update, MS, MS));
	FRAME(10 * MS, "ddd");

	load_party(LOOP, saved);
	EQ(digest_party(), digest);
	FRAME(10 * MS, "ag");
}

TEST(a_patched_step_is_set_again_after_the_load)
{
	struct saved saved, time;

	party_born();
	OK(sched_loop_set_step(LOOP, 2 * STEP));
	OK(sched_node_after(&party[0].cast, &party[0].time.fixed, 5 * STEP));
	FRAME(2 * STEP, "");
	saved = save_party();
	time = save_loop(LOOP);
	restore_loop(LOOP, time);
	EQ(try_party(PARTY, hero_parts, LOOP, saved, SCHED_LOAD_KEEP_SETTINGS), saved.size);
	OK(sched_loop_set_step(LOOP, STEP));
	FRAME(2 * STEP, "");
	FRAME(STEP, "a");
}

TEST(members_may_be_reordered_and_added)
{
	static struct sequel {
		struct sched_node cooldown[3];
		struct sched_clock pet, mount, time;
		struct sched_node cast;
		struct sched_owner guild, life;
	} sequel[PARTY];
	static const struct sched_part parts[] = {
		SCHED_PART(struct sequel, guild, 0), SCHED_PART_ARRAY(struct sequel, cooldown, 4),
		SCHED_PART(struct sequel, pet, 5),   SCHED_PART(struct sequel, mount, 7),
		SCHED_PART(struct sequel, cast, 3),  SCHED_PART(struct sequel, life, 2),
		SCHED_PART(struct sequel, time, 1),  SCHED_PARTS_END,
	};
	struct saved saved;

	party_busy();
	saved = save_party();
	memset(sequel, 0, sizeof(sequel));
	for (int i = 0; i < PARTY; i++) {
		log_nodes(&sequel[i].cast, "x");
		log_nodes(sequel[i].cooldown, "012");
	}
	OK(sched_clock_init(&sequel[1].mount, &SPARE->game));
	OK(sched_node_after(&sequel[2].cooldown[2], &sequel[1].mount.update, 77));
	OK(sched_node_set_owner(&sequel[2].cast, &sequel[2].guild));
	GIVES(sched_array_load(sequel, PARTY, parts, SPARE, saved.bytes, saved.size,
			       &book.directory, 0),
	      saved.size);
	EQ_STR(book.dropped, "");
	EQ_PTR(sched_clock_parent(&sequel[0].time), &sequel[2].pet);
	EQ_PTR(sched_node_owner(&sequel[0].cast), &sequel[1].life);
	EQ_PTR(sched_node_owner(&sequel[2].cast), &sequel[2].guild);
	EQ_PTR(sched_node_clock(&sequel[1].cooldown[0]), &sequel[1].pet);
	WAITS(&sequel[1].cooldown[0], 140 * MS, 60 * MS);
	WAITS(&sequel[2].cooldown[2], 77, 77);
}

TEST(a_dropped_part_is_told_once_and_what_hung_on_it_goes_up)
{
	const struct sched_part *fewer = LIST(ONE(time, 1), ONE(cast, 3), ONE(cooldown[0], 4));
	struct saved saved;

	party_busy();
	saved = save_party();
	sched_loop_fini(LOOP);
	party_blank();
	EQ(try_party(PARTY, fewer, SPARE, saved, 0), saved.size);
	EQ(strlen(book.dropped), strlen("o2.0 n4.1 c5.0 "));
	YES(strstr(book.dropped, "o2.0 ") && strstr(book.dropped, "n4.1 ") &&
	    strstr(book.dropped, "c5.0 "));
	EQ_PTR(sched_clock_parent(&party[0].time), &party[2].time);
	EQ_PTR(sched_node_clock(&party[1].cooldown[0]), &party[0].time);
	EQ(sched_node_remaining(&party[1].cooldown[0]), 60 * MS);
	EQ_PTR(sched_node_owner(&party[0].cast), NULL);
	NO(sched_node_paused(&party[2].cooldown[0]));

	EQ(try_party(PARTY, LIST(COOLDOWNS(4)), SPARE, saved, 0), saved.size);
	EQ_PTR(sched_node_queue(&party[0].cooldown[0]), &SPARE->game.fixed);
	EQ_PTR(sched_node_queue(&party[1].cooldown[0]), &SPARE->game.update);
}

TEST(an_owner_may_have_more_pauses_than_a_byte_counts)
{
	struct saved saved;

	party_blank();
	for (int i = 0; i < 256; i++)
		EQ(sched_owner_pause(&party[1].life), 0);
	saved = save_party();
	party_blank();
	load_party(LOOP, saved);
	for (int i = 0; i < 256; i++) {
		YES(sched_owner_paused(&party[1].life));
		EQ(sched_owner_resume(&party[1].life), 0);
	}
	NO(sched_owner_paused(&party[1].life));
}

TEST(each_node_on_its_own_clock_is_in_the_time_that_the_clock_is_in)
{
	struct saved saved;

	party_born();
	for (int i = 0; i < PARTY; i++) {
		OK(sched_clock_set_parent(&party[i].time, i % 2 ? REAL : GAME));
		OK(sched_node_every(&party[i].cast, &party[i].time.update, STEP, STEP));
	}
	saved = save_party();
	load_party(LOOP, saved);
	for (int i = 0; i < PARTY; i++)
		EQ(sched_node_late_policy(&party[i].cast),
		   i % 2 ? SCHED_LATE_SKIP : SCHED_LATE_CATCH_UP);
}

TEST(a_node_that_ran_on_a_dropped_clock_cannot_follow_on)
{
	struct saved saved;

	party_born();
	OK(sched_node_after(&party[0].cooldown[0], &party[0].time.update, 1));
	OK(sched_node_after(&party[0].cooldown[1], &party[0].pet.update, 2));
	FRAME(2, "bc");
	saved = save_party();
	sched_clock_fini(&party[0].pet);
	EQ(try_party(PARTY, LIST(ONE(time, 1), COOLDOWNS(4)), LOOP, saved, 0), saved.size);
	OK(sched_node_then(&party[0].cooldown[0], 1));
	EQ(sched_node_then(&party[0].cooldown[1], 1), -ENOENT);
}

/* A node runs in a loop, whose memory then becomes the queue that is returned. */
static struct sched_queue *queue_in_place_of_loop(struct sched_node *node)
{
	static union {
		struct sched_loop loop;
		struct sched_queue queue;
	} block;

	party_blank();
	sched_loop_init(&block.loop);
	OK(sched_node_after(node, &block.loop.game.update, 1));
	EQ(sched_loop_frame(&block.loop, 1), 1);
	sched_loop_fini(&block.loop);
	sched_queue_init(&block.queue, 0);
	book_enter(QUEUE_ID, SCHED_KIND_QUEUE, &block.queue);
	return &block.queue;
}

TEST(a_queue_may_lie_where_the_loop_was_that_an_idle_node_last_ran_in)
{
	for (int idle = 0; idle < 2; idle++) {
		struct sched_queue *queue = queue_in_place_of_loop(&party[idle].cast);
		struct sched_node *waiting = &party[!idle].cast;

		OK(sched_node_after(waiting, queue, 5));
		load_party(LOOP, save_party());
		EQ_PTR(sched_node_queue(waiting), queue);
		WAITS(waiting, 5, 5);
	}
}

TEST(a_run_on_a_queue_that_lies_where_a_loop_was_is_no_run_in_game_time)
{
	struct sched_queue *queue = queue_in_place_of_loop(&party[0].cast);

	OK(sched_node_after(&party[1].cast, queue, 5));
	EQ(sched_queue_tick(queue, 5), 1);
	restore_loop(LOOP, save_loop(LOOP));
	load_party(LOOP, save_party());
	EQ(sched_node_then(&party[1].cast, 1), -ENOENT);
}
