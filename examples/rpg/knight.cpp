/* The knight uses whatever is off cooldown.  A cooldown is a timer with no callback. */
#include "rpg.hpp"

knight::knight(world &in) : home(in), time(in.battle)
{
	brain.each_tick(time.fixed());
}

void knight::act()
{
	if (home.enemies.empty() || !cast.done())
		return;
	if (stab_cooldown.cooldown(time, 1600ms).value())
		stab();
	else if (!frost_cooldown.pending())
		cast = cast_frost();
}

/* The potion wears off in the battle's time, which it does not speed up. */
void knight::drink_haste()
{
	home.say("the knight drinks haste");
	time.set_scale(2);
	haste.after(home.battle, 3s);
}

void knight::lose_haste()
{
	home.say("haste wears off");
	time.set_scale(1);
}

void knight::stab()
{
	enemy &target = home.enemies.front();

	home.say("the knight stabs " + target.name);
	target.add_poison();
	target.hurt(1);
}

/* A cast is a race between its time and a blow. */
gamesched::task knight::cast_frost()
{
	std::size_t first = co_await gamesched::when_any(time.wait(1500ms), struck);

	if (first == 1) {
		home.say("the blow breaks the spell");
		frost_cooldown.after(time, 10s);
		co_return;
	}
	home.say("frost holds every enemy for a second");
	for (enemy &each : home.enemies)
		each.actions.delay(1s);
	frost_cooldown.after(time, 2500ms);
}
