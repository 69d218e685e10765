/* sched_object_save(3): objects that hang on each other load in any order. */
#include "hero.h"

static struct hero *horse, *rider;
static struct saved kept_loop, kept_horse, kept_rider;

static void save_both(void)
{
	kept_loop = save_loop(LOOP);
	kept_horse = save_hero(horse);
	kept_rider = save_hero(rider);
}

static void mount(void)
{
	horse = hero_born(0, GAME);
	rider = hero_born(1, GAME);
	book_enter(FREE_ID, SCHED_KIND_CLOCK, &horse->time);
	book_enter(FREE_ID + 1, SCHED_KIND_OWNER, &horse->life);
}

static void load_rider_first(void)
{
	restore_loop(LOOP, kept_loop);
	OK(sched_clock_set_parent(&horse->time, GAME));
	load_hero(rider, LOOP, kept_rider);
	load_hero(horse, LOOP, kept_horse);
}

static void arm_again_and_save(struct sched_node *node)
{
	log_letter('x');
	arm_again(node);
	save_both();
}

TEST(a_node_stays_set_aside_when_its_clock_is_loaded_after_it)
{
	mount();
	OK(sched_loop_set_chain_limit(LOOP, 0));
	sched_node_init(&rider->cast, arm_again_and_save);
	OK(sched_node_after(&rider->cast, &horse->time.update, 1));
	FRAME(5, "x");
	load_rider_first();
	FRAME(0, "x");
}

TEST(an_overdue_node_stays_late_whenever_its_paused_owner_is_loaded)
{
	mount();
	OK(sched_node_set_owner(&rider->cast, &horse->life));
	OK(sched_node_at(&rider->cast, &GAME->update, -7));
	save_both();
	OK(sched_owner_pause(&horse->life));
	restore_loop(LOOP, kept_loop);
	load_hero(horse, LOOP, kept_horse);
	load_hero(rider, LOOP, kept_rider);
	FRAME(0, "x");
	EQ(sched_node_late(&rider->cast), 7);

	OK(sched_owner_pause(&horse->life));
	load_rider_first();
	FRAME(0, "x");
	EQ(sched_node_late(&rider->cast), 7);
}

/* A rider hangs on its horse's pet, and its cast belongs to the horse's life. */
static void enter_horse(struct hero *steed)
{
	book_enter(FREE_ID, SCHED_KIND_CLOCK, &steed->pet);
	book_enter(FREE_ID + 1, SCHED_KIND_OWNER, &steed->life);
}

TEST(objects_load_in_either_order)
{
	struct hero *hero[2] = { hero_busy(0), NULL };
	struct saved loop, saved[2];
	uint64_t digest;

	hero[1] = hero_born(1, &hero[0]->pet);
	OK(sched_owner_after(&hero[0]->life, &hero[1]->cast, &hero[1]->time.update, 30 * MS));
	OK(sched_node_after(&hero[1]->cooldown[0], &hero[0]->pet.update, 45 * MS));
	FRAME(10 * MS, "");
	OK(sched_owner_pause(&hero[0]->life));
	enter_horse(hero[0]);
	loop = save_loop(LOOP);
	saved[0] = save_hero(hero[0]);
	saved[1] = save_hero(hero[1]);
	digest = loop_digest(LOOP);
	for (int first = 0; first < 2; first++) {
		restore_loop(LOOP, loop);
		hero[0] = hero_born(0, REAL);
		hero[1] = hero_blank(1);
		enter_horse(hero[0]);
		load_hero(hero[first], LOOP, saved[first]);
		load_hero(hero[!first], LOOP, saved[!first]);
		EQ(loop_digest(LOOP), digest);
		EQ(sched_node_remaining(&hero[1]->cast), 15 * MS);
		FRAME(20 * MS - 1, "");
		FRAME(1, "y");
	}
}

TEST(the_directory_may_give_one_of_the_objects_own_clocks)
{
	struct hero *hero = hero_busy(0);
	struct saved saved = forged_ref(old_busy_hero(), PET_AT, REF_OUTSIDE, FREE_ID);

	book_enter(FREE_ID, SCHED_KIND_CLOCK, &hero->time);
	load_hero(hero, LOOP, saved);
	EQ_PTR(sched_clock_parent(&hero->pet), &hero->time);
	FRAME(160 * MS, "yzx");
}

TEST(a_stun_that_is_loaded_later_gives_back_no_time_from_before_its_load)
{
	mount();
	FRAME(100, "");
	OK(sched_owner_after(&horse->life, &rider->cast, &GAME->update, 1000));
	OK(sched_owner_pause_for(&horse->life, &horse->cast, &GAME->update, 10));
	OK(sched_node_at(&horse->cast, &GAME->update, 10));
	save_both();
	load_rider_first();
	FRAME(0, "x");
	EQ(sched_node_remaining(&rider->cast), 1000);
	FRAME(200, "");
	load_hero(horse, LOOP, kept_horse);
	FRAME(0, "x");
	EQ(sched_node_remaining(&rider->cast), 800);
}

/* The rider has been stunned for 50, by a stun that ended 30 ago.  Only the rider is loaded. */
static void load_the_rider_of_a_late_stun(bool over_the_stun)
{
	world_reset();
	mount();
	OK(sched_owner_after(&horse->life, &rider->cast, &GAME->update, 1000));
	OK(sched_owner_pause_for(&horse->life, &horse->cast, &GAME->update, 100));
	FRAME(50, "");
	OK(sched_node_at(&horse->cast, &GAME->update, 20));
	save_both();
	if (!over_the_stun)
		YES(sched_node_cancel(&horse->cast));
	load_hero(rider, LOOP, kept_rider);
}

static void expect_left_after_the_stun(sched_time left)
{
	load_hero(horse, LOOP, kept_horse);
	FRAME(0, "x");
	EQ(sched_node_remaining(&rider->cast), left);
}

TEST(a_late_stun_gives_back_its_lateness_however_long_after_it_is_loaded)
{
	load_the_rider_of_a_late_stun(false);
	expect_left_after_the_stun(970);

	load_the_rider_of_a_late_stun(false);
	FRAME(200, "");
	expect_left_after_the_stun(770);
}

TEST(a_late_stun_that_is_loaded_over_itself_is_no_longer_for_that)
{
	load_the_rider_of_a_late_stun(true);
	expect_left_after_the_stun(970);
}

TEST(a_late_stun_gives_nothing_back_to_a_later_pause_or_wait)
{
	load_the_rider_of_a_late_stun(false);
	OK(sched_node_set_remaining(&rider->cast, 200));
	expect_left_after_the_stun(200);

	load_the_rider_of_a_late_stun(false);
	OK(sched_owner_pause(&horse->life));
	OK(sched_owner_resume(&horse->life));
	expect_left_after_the_stun(1000);
}

TEST(a_stun_that_is_loaded_later_does_not_give_back_the_time_for_which_a_node_has_run)
{
	mount();
	OK(sched_owner_after(&horse->life, &rider->cast, &GAME->update, 1000));
	OK(sched_owner_pause_for(&horse->life, &horse->cast, &GAME->update, 10));
	OK(sched_node_at(&horse->cast, &GAME->update, -100));
	save_both();
	YES(sched_node_cancel(&horse->cast));
	load_hero(rider, LOOP, kept_rider);
	FRAME(200, "");
	expect_left_after_the_stun(800);
}
