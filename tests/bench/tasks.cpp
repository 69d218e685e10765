/*
 * What a task's wait costs against coroutines that are scheduled by hand, what waiting tasks cost
 * in a frame with nothing due, and what it costs to end them.
 *
 * "bench-tasks GAME COUNT RESUMES" plays one game, for callgrind --toggle-collect='*counted*'.
 */
#include "task-crowd.hpp"
#include "task-rivals.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <ctime>

namespace
{
constexpr std::size_t few = 100, many = 100000;

template <typename Work> double nanoseconds(Work work)
{
	std::clock_t start = std::clock();

	work();
	return static_cast<double>(std::clock() - start) * 1e9 / CLOCKS_PER_SEC;
}

/* Each figure is the best of five. */
double idle_frame(std::string_view kind, std::size_t count)
{
	crowd tasks(kind, count);
	std::size_t frames = kind == "until" ? 10 * many / count : 200000;
	double best = 1e18;

	for (int round = 0; round < 5; round++)
		best = std::min(best, nanoseconds([&] {
					for (std::size_t i = 0; i < frames; i++)
						tasks.frame();
				}));
	return best / static_cast<double>(frames);
}

double ending(std::string_view kind, std::size_t count)
{
	double best = 1e18;

	for (int round = 0; round < 5; round++) {
		crowd tasks(kind, count);

		best = std::min(best, nanoseconds([&] { tasks.end(); }));
	}
	return best / static_cast<double>(count);
}

template <typename Game> [[gnu::noinline]] long counted(Game &game, long resumes)
{
	long before = game.resumes;

	while (game.resumes - before < resumes)
		game.frame();
	return game.resumes - before;
}

/* The cost of one resume, once the game has run for as long as its longest wait. */
template <typename Game> double resume(std::size_t count, long resumes, int rounds = 5)
{
	Game game(count);
	double best = 1e18;
	long done = 0;

	for (int frame = 0; frame < 60; frame++)
		game.frame();
	while (rounds--) {
		double time = nanoseconds([&] { done = counted(game, resumes); });

		best = std::min(best, time / static_cast<double>(done));
	}
	return best;
}

template <typename Ours, typename Rival> void compare(const char *wait, const char *rival)
{
	for (std::size_t count : { std::size_t(16), std::size_t(2000), many }) {
		double ours = resume<Ours>(count, 1000000), theirs = resume<Rival>(count, 1000000);

		std::printf("%-12s %-8s %8zu %9.1f %9.1f %7.2fx\n", wait, rival, count, ours,
			    theirs, ours / theirs);
	}
}

bool play_one(std::string_view game, std::size_t count, long resumes)
{
	auto play = game == "wait"	   ? resume<rivals::tasks<true>>
		    : game == "next_frame" ? resume<rivals::tasks<false>>
		    : game == "heap"	   ? resume<rivals::heap>
		    : game == "vector"	   ? resume<rivals::vector>
					   : nullptr;

	return play && count && resumes > 0 &&
	       std::printf("%.1f ns\n", play(count, resumes, 1)) > 0;
}
} // namespace

int main(int argc, char **argv) // NOLINT(bugprone-exception-escape): that fails the run too
{
	if (argc > 1) {
		if (argc == 4 && play_one(argv[1], std::strtoul(argv[2], nullptr, 10),
					  std::strtol(argv[3], nullptr, 10)))
			return 0;
		std::fputs("usage: bench-tasks [wait|next_frame|heap|vector COUNT RESUMES]\n",
			   stderr);
		return 2;
	}
	std::printf("\nA resume of a C++ task, and of a coroutine handle, in ns\n");
	std::printf("%-12s %-8s %8s %9s %9s %8s\n", "co_await", "by hand", "tasks", "ours",
		    "by hand", "ratio");
	compare<rivals::tasks<true>, rivals::heap>("wait", "heap");
	compare<rivals::tasks<false>, rivals::vector>("next_frame", "vector");
	std::printf("\nC++ tasks, in ns %19s %27s\n", "an idle frame", "ending, for each task");
	std::printf("%-12s %11zu %11zu %15zu %11zu\n", "waiting for", few, many, many / 10, many);
	for (std::string_view kind : crowd::kinds)
		std::printf("%-12s %11.0f %11.0f %15.0f %11.0f\n", kind.data(),
			    idle_frame(kind, few), idle_frame(kind, many), ending(kind, many / 10),
			    ending(kind, many));
}
