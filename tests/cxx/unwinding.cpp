/* Throws from a callback under each call that runs one, and prints what became of it. */
#include <gamesched.hpp>

using namespace std::chrono_literals;

namespace
{
/* The second node must be left by the first call, and be run by the next. */
template <typename Call>
void throw_under(const char *name, const gamesched::timeline &where, Call call)
{
	for (bool plain : { false, true }) {
		gamesched::timer thrower, second;
		sched_node node;
		int caught = 0;

		sched_node_init(&node, [](sched_node *) { throw 2; });
		if (plain)
			sched_node_after(&node, where.c_queue(), 0);
		else
			thrower.after(where, 0s, [] { throw 1; });
		second.after(where, 0s);
		try {
			call();
		} catch (int number) {
			caught = number;
		}
		std::printf("%s: caught %d, then ran %ld\n", name, caught, call().value());
	}
}
} // namespace

int main() // NOLINT(bugprone-exception-escape): that would be the failure
{
	gamesched::loop loop;
	gamesched::queue queue;
	gamesched::timer timer;

	throw_under("frame", loop.game(), [&] { return loop.frame(1ms); });
	throw_under("step", loop.game().fixed(), [&] { return loop.frame(50ms); });
	throw_under("run", loop.game(), [&] { return loop.run(SCHED_UPDATE); });
	throw_under("single_step", loop.game().fixed(), [&] { return loop.single_step(); });
	throw_under("tick", queue, [&] { return queue.tick(1s); });
	timer.after(loop.game(), 1s, [] { throw 3; });
	try {
		timer.run();
	} catch (int number) {
		std::printf("timer::run: caught %d\n", number);
	}
	timer.after(loop.game(), 0s);
	try {
		timer.cooldown(loop.game(), 1s);
	} catch (int number) {
		std::printf("timer::cooldown: caught %d\n", number);
	}
}
