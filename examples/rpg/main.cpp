/*
 * A small RPG, played by itself: hasted cooldowns, a stacking poison, a cast that a blow can
 * break, a cutscene, enemies in a vector and a save.  The cast is a task, so it needs C++20.
 */
#include "rpg.hpp"

#include <cstdio>

void world::say(const std::string &text) const
{
	std::printf("%5.2f s  %s\n", gamesched::to_seconds(loop.game().now()), text.c_str());
}

world::world()
{
	loop.set_step(20ms);
	story.after(loop.game(), 0s);
}

void world::bring_in_ogre()
{
	SCHED_SCRIPT(story.c(), cutscene_step) {
		battle.pause();
		say("(the ground shakes)");
		SCHED_WAIT(1, 1500 * SCHED_MS);
		say("(an ogre breaks down the gate)");
		enemies.emplace_back(*this, "the ogre", 5);
		SCHED_WAIT(2, 500 * SCHED_MS);
		battle.resume();
	}
}

void world::tell_story()
{
	SCHED_SCRIPT(story.c(), story_step) {
		enemies.emplace_back(*this, "the rat", 3);
		enemies.emplace_back(*this, "the wolf", 5);
		SCHED_WAIT_UNTIL(1, enemies.size() < 2);
		SCHED_CALL(2, cutscene_step, bring_in_ogre());
		hero.drink_haste();
		SCHED_WAIT_UNTIL(3, enemies.empty());
		say("the knight has won");
	}
}

static void draw_cast_bar(const world &game)
{
	double progress = sched_node_progress(game.hero.cast.c());
	std::string bar(static_cast<std::size_t>(progress * 10), '#');

	bar.resize(10, '.');
	game.say("casting frost [" + bar + "]");
}

static void play_until(world &game, gamesched::flicks end)
{
	while (game.story.pending() && game.loop.game().now() < end) {
		game.loop.frame(20ms);
		if (!game.hero.cast.done() && game.loop.game().now() % 500ms == 0s)
			draw_cast_bar(game);
	}
}

/* A task cannot be saved, so the player stops at a moment when the knight is not casting. */
static save_file play_first_evening()
{
	world game;

	play_until(game, 5500ms);
	game.say("(the game is saved)");
	return save(game);
}

static void play()
{
	const save_file file = play_first_evening();
	world game;

	restore(game, file);
	game.say("(the game is restored)");
	play_until(game, gamesched::never);
}

int main()
{
	try {
		play();
	} catch (const std::exception &error) {
		std::fprintf(stderr, "rpg: %s\n", error.what());
		return 1;
	}
}
