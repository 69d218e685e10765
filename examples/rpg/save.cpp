/* A save holds the game's own fields, and one record for all its timers and clocks. */
#include "rpg.hpp"

constexpr gamesched::parts world_parts{ GAMESCHED_PART(world, battle, 1),
					GAMESCHED_PART(world, story, 2) };
constexpr gamesched::parts knight_parts{ GAMESCHED_PART(knight, time, 1),
					 GAMESCHED_PART(knight, brain, 2),
					 GAMESCHED_PART(knight, stab_cooldown, 3),
					 GAMESCHED_PART(knight, frost_cooldown, 4),
					 GAMESCHED_PART(knight, haste, 5) };
constexpr gamesched::parts enemy_parts{ GAMESCHED_PART(enemy, actions, 1),
					GAMESCHED_PART(enemy, swing, 2),
					GAMESCHED_PART(enemy, poison, 3) };

static gamesched::world timers_of(world &game)
{
	return { game.loop,
		 { { 1, world_parts, game },
		   { 2, knight_parts, game.hero },
		   { 3, enemy_parts, game.enemies } } };
}

save_file save(world &game)
{
	const gamesched::world timers = timers_of(game);
	save_file file{ {}, {}, game.hero.health, game.story_step, game.cutscene_step };

	for (const enemy &each : game.enemies)
		file.enemies.push_back({ each.name, each.health, each.stacks });
	file.timers.resize(static_cast<std::size_t>(timers.save(nullptr, 0).value()));
	file.timers.resize(static_cast<std::size_t>(
		timers.save(file.timers.data(), file.timers.size()).value()));
	return file;
}

/* Whatever the enemies' constructors arm, the restore replaces. */
void restore(world &game, const save_file &file)
{
	game.enemies.clear();
	for (const save_file::foe &each : file.enemies)
		game.enemies.emplace_back(game, each.name, each.health).stacks = each.stacks;
	game.hero.health = file.health;
	game.story_step = file.story_step;
	game.cutscene_step = file.cutscene_step;
	timers_of(game).restore(file.timers.data(), file.timers.size());
}
