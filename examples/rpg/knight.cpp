/* The knight uses whatever is off cooldown.  A cooldown is a timer with no callback. */
#include "rpg.hpp"

knight::knight(world &in) : home(in), time(in.battle)
{
	brain.each_tick(time.fixed(), [this] { act(); });
}

void knight::act()
{
	if (home.enemies.empty() || cast.pending())
		return;
	if (!stab_cooldown.pending())
		stab();
	else if (!frost_cooldown.pending())
		cast_frost();
}

/* The potion wears off in the battle's time, which it does not speed up. */
void knight::drink_haste()
{
	home.say("the knight drinks haste");
	time.set_scale(2);
	haste.after(home.battle, 3s, [this] {
		home.say("haste wears off");
		time.set_scale(1);
	});
}

void knight::stab()
{
	enemy &target = home.enemies.front();

	home.say("the knight stabs " + target.name);
	stab_cooldown.after(time, 1600ms);
	target.add_poison();
	target.hurt(1);
}

void knight::cast_frost()
{
	frost_cooldown.after(time, 20s);
	cast.after(time, 1500ms, [this] {
		home.say("frost holds every enemy for a second");
		for (enemy &each : home.enemies)
			each.actions.delay(1s);
	});
}
