/* The time of a C++ timer over that of the C calls, for the same work in the same run. */
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <gamesched.hpp>
#include <vector>

using namespace std::chrono_literals;

namespace
{
constexpr double target = 1.1;
constexpr std::size_t judged_count = 2000;
constexpr int rounds = 21;
constexpr long operations = 200000;
constexpr gamesched::flicks frame_time{ SCHED_SECOND / 60 };

struct game {
	std::uint32_t draw()
	{
		state = state * 6364136223846793005U + 1442695040888963407U;
		return static_cast<std::uint32_t>(state >> 32);
	}
	std::chrono::milliseconds delay()
	{
		return std::chrono::milliseconds(100 + draw() % 2048);
	}
	sched_time c_delay()
	{
		return delay().count() * SCHED_MS;
	}

	gamesched::loop loop;
	sched_queue *queue = &loop.c()->game.update;
	std::uint64_t state = 1;
	long runs = 0;
};

/* The contenders.  Each is an entity with a timer, which finds its game and counts its runs. */
struct in_c {
	explicit in_c(game &of) : world(&of)
	{
		sched_node_init(&node, run);
	}
	~in_c()
	{
		cancel();
	}

	static void run(sched_node *due)
	{
		in_c *self = sched_container_of(due, in_c, node);

		self->world->runs++;
		if (!self->repeats)
			self->after();
	}
	void after()
	{
		sched_node_after(&node, world->queue, world->c_delay());
	}
	void every()
	{
		sched_time period = world->c_delay();

		repeats = true;
		sched_node_every(&node, world->queue, period, period);
	}
	void cancel()
	{
		sched_node_cancel(&node);
	}

	sched_node node;
	game *world;
	bool repeats = false;
};

auto again(game *in)
{
	return [in](gamesched::timer &self) {
		in->runs++;
		self.after(in->loop.game(), in->delay());
	};
}

/* Like the C node, this keeps its callback.  If Fresh, it is given it again when pushed back. */
template <bool Fresh> struct with_lambda {
	explicit with_lambda(game &of) : world(&of), timer(again(world))
	{
	}

	void after()
	{
		if constexpr (Fresh)
			timer.after(world->loop.game(), world->delay(), again(world));
		else
			timer.after(world->loop.game(), world->delay());
	}
	void every()
	{
		timer.every(world->loop.game(), world->delay(), [in = world] { in->runs++; });
	}
	void cancel()
	{
		timer.cancel();
	}

	game *world;
	gamesched::timer timer;
};

struct with_member {
	explicit with_member(game &of) : world(&of)
	{
	}

	void run()
	{
		world->runs++;
		if (!repeats)
			after();
	}
	void after()
	{
		timer.after(world->loop.game(), world->delay());
	}
	void every()
	{
		repeats = true;
		timer.every(world->loop.game(), world->delay());
	}
	void cancel()
	{
		timer.cancel();
	}

	gamesched::member_timer<&with_member::run> timer{ this };
	game *world;
	bool repeats = false;
};

/* The C nodes get the C frame, since the C++ one is part of what a C++ timer costs. */
template <typename Entity> void frame(game &world)
{
	if constexpr (std::is_same_v<Entity, in_c>)
		sched_loop_frame(world.loop.c(), frame_time.count());
	else
		world.loop.frame(frame_time);
}

enum workload { rearm, periodic, push_back, arm_cancel };
const char *const names[] = { "re-arm", "periodic", "push back", "cancel, arm" };

struct outcome {
	double ns;
	std::uint64_t digest;
};

template <typename Entity> void disturb(game &world, std::vector<Entity> &all, workload work)
{
	for (long i = 1; i <= operations; i++) {
		Entity &chosen = all[std::uint64_t{ world.draw() } * all.size() >> 32];

		if (work == arm_cancel)
			chosen.cancel();
		chosen.after();
		if (i % 1024 == 0)
			frame<Entity>(world);
	}
}

int add_end(sched_node *node, void *context)
{
	auto *digest = static_cast<std::uint64_t *>(context);

	*digest = *digest * 3 + static_cast<std::uint64_t>(sched_node_end(node));
	return 0;
}

template <typename Entity> outcome measure(workload work, std::size_t count)
{
	game world;
	std::vector<Entity> all;

	all.reserve(count);
	while (all.size() < count)
		work == periodic ? all.emplace_back(world).every()
				 : all.emplace_back(world).after();
	std::clock_t start = std::clock(); /* processor time, which other programs disturb less */

	if (work == push_back || work == arm_cancel)
		disturb(world, all, work);
	else
		while (world.runs < operations)
			frame<Entity>(world);
	double took = static_cast<double>(std::clock() - start) * 1e9 / CLOCKS_PER_SEC;

	std::uint64_t digest = 0;

	sched_loop_walk(world.loop.c(), add_end, &digest);
	return { took / operations, digest };
}

double median(std::vector<double> &values)
{
	std::sort(values.begin(), values.end());
	return values[values.size() / 2];
}

using contender = outcome(workload, std::size_t);
contender *const contenders[] = { measure<with_member>, measure<with_lambda<false>>,
				  measure<with_lambda<true>> };
constexpr std::size_t columns = std::size(contenders);

/* The contenders take turns, so that a slow spell of the machine falls on them all. */
void compare(workload work, std::size_t count, double *worst)
{
	std::vector<double> times, ratios[columns];

	for (int round = 0; round < rounds; round++) {
		outcome c = measure<in_c>(work, count);

		times.push_back(c.ns);
		for (std::size_t i = 0; i < columns; i++) {
			outcome cxx = contenders[i](work, count);

			if (cxx.digest != c.digest) {
				std::fprintf(stderr, "bench-cxx: %s: the work differs\n",
					     names[work]);
				std::exit(1);
			}
			ratios[i].push_back(cxx.ns / c.ns);
		}
	}
	std::printf("%-12s %7zu %8.1f", names[work], count, median(times));
	for (std::size_t i = 0; i < columns; i++) {
		std::printf(" %10.2fx", median(ratios[i]));
		if (count == judged_count)
			worst[i] = std::max(worst[i], median(ratios[i]));
	}
	std::puts("");
}
} // namespace

int main()
{
	double worst[columns] = {};

	std::printf("\nC++ timers over the C calls: the median of %d rounds\n", rounds);
	std::printf("%-12s %7s %8s %11s %11s %11s\n", "workload", "timers", "C, ns", "member",
		    "lambda", "new lambda");
	for (workload work : { rearm, periodic, push_back, arm_cancel })
		for (std::size_t count : { 16U, 2000U, 100000U })
			compare(work, count, worst);
	std::printf("within %.2fx at %-13zu", target, judged_count);
	for (double ratio : worst)
		std::printf(" %11s", ratio <= target ? "yes" : "NO");
	std::puts("");
}
