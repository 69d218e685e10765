/* Plays the components of the recipe in EnTT.  run.sh has its output, and defines WITH_ENTT. */
#include "../../examples/engines/components.hpp"

#ifdef WITH_ENTT
#include <cstdio>
#include <entt/entt.hpp>
#include <vector>

int main()
{
	gamesched::loop loop;
	entt::registry registry;
	std::vector<entt::entity> all(3000);
	int damage = 0, shields = 0;

	registry.create(all.begin(), all.end());
	for (entt::entity entity : all) {
		registry.emplace<poisoned>(entity, loop.game());
		registry.emplace<shielded>(entity, &loop.c()->game.update);
	}
	/* Each death moves the last component into the gap. */
	for (int frame = 0; frame < 1000; frame++) {
		registry.destroy(all[frame]);
		loop.frame(std::chrono::milliseconds(4));
		if (frame == 400)
			registry.view<shielded>().each([&](shielded &shield) {
				shields += sched_node_pending(&shield.ends);
			});
	}
	registry.view<poisoned>().each([&](poisoned &poison) { damage += poison.damage; });
	std::printf("%d shields, %d damage, %zu pending\n", shields, damage, loop.count());
}
#endif
