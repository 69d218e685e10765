/* An enemy swings until it dies, which it may do inside one of its own timers. */
#include "rpg.hpp"

enemy::enemy(world &in, std::string called, int hit_points)
    : home(&in), name(std::move(called)), health(hit_points)
{
	swing.every(in.battle, 2s);
}

void enemy::attack()
{
	home->say(name + " hits the knight, who has " + std::to_string(home->hero.health -= 3));
	home->hero.struck.fire();
}

/* A new dose adds a stack and renews the count, and the beat goes on undisturbed. */
void enemy::add_poison()
{
	stacks = poison.pending() ? stacks + 1 : 1;
	if (poison.pending())
		poison.set_runs_left(3);
	else
		poison.every_n(home->battle, 1s, 3);
}

void enemy::suffer()
{
	home->say(name + " suffers poison x" + std::to_string(stacks));
	hurt(stacks);
}

void enemy::hurt(int damage)
{
	std::vector<enemy> &all = home->enemies;

	health -= damage;
	if (health > 0)
		return;
	home->say(name + " dies");
	all.erase(all.begin() + (this - all.data()));
}
