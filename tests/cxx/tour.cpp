/* The shortest program that uses every kind of object.  Its status is the number of enemies left.
 */
#include <gamesched.hpp>
#include <vector>

using namespace std::chrono_literals;

// NOLINTBEGIN(performance-unnecessary-value-param,bugprone-*): as a user would first write it
struct enemy {
	explicit enemy(gamesched::clock_ref zone) : time(zone), poison(life)
	{
	}
	gamesched::clock time;
	gamesched::owner life;
	gamesched::timer poison;
};

gamesched::task intro(gamesched::clock_ref time, int &shot)
{
	for (shot = 0; shot < 3; shot++)
		co_await time.wait(1500ms);
}

int main()
{
	gamesched::loop loop;
	std::vector<enemy> enemies;
	int shot;

	enemies.emplace_back(loop.game());
	enemies[0].time.set_scale(0.5);
	enemies[0].poison.every(enemies[0].time, 1s, [&] { enemies.clear(); });
	enemies.emplace_back(loop.game());
	enemies[1].poison.after(loop.game(), 0.25s, [] {});
	enemies[1].life.cancel();

	gamesched::task scene = intro(loop.game(), shot);
	while (!scene.done())
		loop.frame(20ms);
	return enemies.size();
}
// NOLINTEND(performance-unnecessary-value-param,bugprone-*)
