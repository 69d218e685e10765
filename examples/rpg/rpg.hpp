/* A knight, his enemies and their world.  No class has a destructor or a move of its own. */
#ifndef RPG_HPP
#define RPG_HPP

#include <gamesched.hpp>
#include <string>
#include <vector>

using namespace std::chrono_literals;

struct world;

/* Enemies live in a vector, so their timers call members: a captured `this' would go stale. */
struct enemy {
	enemy(world &in, std::string called, int hit_points);

	void add_poison();
	void suffer();
	void attack();
	void hurt(int damage);

	world *home;
	std::string name;
	int health, stacks = 0;
	gamesched::owner actions; /* what a frost holds up; poison is not among them */
	gamesched::member_timer<&enemy::attack> swing{ this, actions };
	gamesched::member_timer<&enemy::suffer> poison{ this };
};

/* The knight stays where he is, so his lambda and his task may hold `this'. */
struct knight {
	explicit knight(world &in);

	void act();
	void drink_haste();
	void lose_haste();
	void stab();
	gamesched::task cast_frost();

	world &home;
	int health = 30;
	gamesched::clock time; /* haste speeds this up, and so every cooldown and cast */
	gamesched::timer brain{ [this] { act(); } }, stab_cooldown, frost_cooldown;
	gamesched::member_timer<&knight::lose_haste> haste{ this };
	gamesched::event<> struck;
	gamesched::task cast;
};

struct world {
	world();

	void say(const std::string &text) const;
	void tell_story();
	void bring_in_ogre();

	gamesched::loop loop;
	gamesched::clock battle{ loop.game() }; /* a cutscene stops it */
	std::vector<enemy> enemies;
	knight hero{ *this };
	/* A script, which can be saved. */
	gamesched::member_timer<&world::tell_story> story{ this };
	int story_step = 0, cutscene_step = 0;
};

/* The library's record of every timer and clock, and the game's own fields. */
struct save_file {
	struct foe {
		std::string name;
		int health, stacks;
	};

	std::vector<char> timers;
	std::vector<foe> enemies;
	int health, story_step, cutscene_step;
};

save_file save(world &game);
void restore(world &game, const save_file &file);

#endif
