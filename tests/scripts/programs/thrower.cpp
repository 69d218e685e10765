// Throws through the C API from each place where a program's code runs, and writes a trace.
#include <gamesched.h>

#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <string>

namespace
{

const sched_time step = SCHED_SECOND / 60;
sched_loop loop = SCHED_LOOP_INIT(loop);
sched_queue queue = SCHED_QUEUE_INIT(0);
sched_node bad, good, outer;
std::string ran;

void require(bool holds, const std::string &what)
{
	if (holds)
		return;
	std::fprintf(stderr, "%s\n", what.c_str());
	std::exit(EXIT_FAILURE);
}

[[noreturn]] void fail(sched_node *)
{
	ran += '!';
	throw std::runtime_error("a script failed");
}

void work(sched_node *)
{
	ran += 'w';
}

template <typename Call> void survive(Call call)
{
	try {
		call();
	} catch (const std::runtime_error &) {
		require(!sched_loop_recover(&loop) && !sched_queue_recover(&queue), "no recovery");
		ran += 'r';
	}
}

void catch_inside(sched_node *)
{
	survive([] { sched_node_run(&bad); });
}

void frame()
{
	require(sched_loop_frame(&loop, step) >= 0, "a frame was refused");
}

void arm(sched_queue *on)
{
	sched_node_after(&bad, on, 0);
	sched_node_after(&good, on, 0);
}

void expect(const char *place, const char *wanted)
{
	frame();
	require(ran == wanted, std::string(place) + " gave " + ran + ", not " + wanted);
	require(!sched_loop_check(&loop, nullptr) && !sched_queue_check(&queue, nullptr) &&
			!sched_loop_count(&loop) && !sched_queue_count(&queue),
		std::string(place) + " left something behind");
	ran.clear();
}

void throw_from_passes()
{
	arm(&loop.game.fixed);
	survive(frame);
	expect("a fixed step", "!rw");

	arm(&loop.game.update);
	survive(frame);
	expect("an Update pass", "!rw");

	arm(&queue);
	survive([] { sched_queue_tick(&queue, 0); });
	sched_queue_tick(&queue, 0);
	expect("a tick", "!rw");

	sched_node_set_priority(&good, 1);
	arm(&loop.real.update);
	sched_node_every_n(&bad, &loop.real.update, -1, 1, 3);
	sched_node_set_late_policy(&bad, SCHED_LATE_CATCH_UP);
	for (int i = 0; i < 3; i++)
		survive(frame);
	expect("one failure after another", "!rw!r!r");
}

void throw_from_immediate_runs()
{
	arm(&loop.game.update);
	survive([] { sched_node_run(&bad); });
	survive([] { sched_schedule_fixed(&loop, &bad, 0); });
	expect("an immediate run", "!r!rw");

	sched_node_after(&outer, &loop.game.update, 0);
	arm(&loop.game.update);
	expect("a run inside a callback", "!rw");
}

void throw_from_questions()
{
	sched_owner owner = SCHED_OWNER_INIT([](sched_owner *) -> bool { fail(nullptr); });
	sched_visit_fn *visit = [](sched_node *node, void *) -> int { fail(node); };

	sched_node_set_owner(&bad, &owner);
	arm(&loop.game.update);
	survive([&] { sched_loop_walk(&loop, visit, nullptr); });
	survive([&] { sched_queue_walk(&loop.game.update, visit, nullptr); });
	survive([&] { sched_owner_walk(&owner, visit, nullptr); });
	survive(frame);
	expect("three visitors and a liveness test", "!r!r!r!rw");
	sched_node_set_owner(&bad, nullptr);
}

} // namespace

int main()
{
	sched_source wall = { [](sched_source *) -> sched_time { return 0; } };
	sched_chrome chrome;

	sched_node_init(&bad, fail);
	sched_node_init(&good, work);
	sched_node_init(&outer, catch_inside);
	sched_chrome_begin(&chrome, &wall, sched_write_file, stdout);
	for (sched_tracer *tracer : { static_cast<sched_tracer *>(nullptr), &chrome.tracer }) {
		sched_loop_set_tracer(&loop, tracer);
		sched_queue_set_tracer(&queue, tracer);
		throw_from_passes();
		throw_from_immediate_runs();
		throw_from_questions();
	}
	return sched_chrome_end(&chrome) < 0;
}
