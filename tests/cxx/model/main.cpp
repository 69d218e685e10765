/*
 * Random programs of tasks must do on the library what they do on the model.
 *
 *	model			the seeds of the test
 *	model FIRST COUNT	other seeds
 *	model SEED		one seed, with its whole log
 *
 * A line of a log has the times of the clocks, a task, what it did, and a value: for "does" that
 * is an op, and for "awaits" a shape.  MODEL_SEEDS="FIRST COUNT" gives matrix.sh other seeds.
 */
#include "library.hpp"
#include "model.hpp"

#include <cstdio>
#include <cstdlib>

static void print(const char *side, const std::vector<entry> &log, size_t from, size_t to)
{
	for (size_t i = from; i < std::min(to, log.size()); i++)
		std::printf("%s %4zu at %d, %d: %d %s %d\n", side, i, log[i].time[0],
			    log[i].time[1], log[i].who, log[i].what.data(), log[i].value);
}

static bool agrees(unsigned seed, bool verbose)
{
	program code(seed);
	model expected(code);
	library actual(code, expected.log.size());
	auto differs = std::mismatch(expected.log.begin(), expected.log.end(), actual.log.begin(),
				     actual.log.end());
	auto same = size_t(differs.first - expected.log.begin());
	const char *fault = nullptr;
	int locals = 0;

	for (size_t i = 0; i < std::min(expected.blocks_after.size(), actual.blocks_after.size());
	     i++)
		if (actual.blocks_after[i] < expected.blocks_after[i].first ||
		    actual.blocks_after[i] > expected.blocks_after[i].second)
			fault = "the wrong number of frames is in use";
	for (const entry &each : actual.log)
		locals += (each.what == "started") - (each.what == "destroyed");
	if (locals || actual.blocks)
		fault = "something is left at the end";
	if (same < expected.log.size() || (expected.complete && same < actual.log.size()))
		fault = "the logs differ";
	if (verbose) {
		print("both   ", actual.log, 0, same);
		print("model  ", expected.log, same, same + 10);
		print("library", actual.log, same, same + 10);
	}
	if (fault)
		std::printf("seed %u: %s, with %zu lines the same\n", seed, fault, same);
	model::reached["a program is compared to its end"] += expected.complete;
	return !fault;
}

int main(int argc, char **argv)
{
	auto first = unsigned(argc > 1 ? std::strtoul(argv[1], nullptr, 10) : 1);
	auto count = unsigned(argc > 2 ? std::strtoul(argv[2], nullptr, 10) : 1000);
	int faults = 0, missed = model::features;

	if (argc == 2)
		return !agrees(first, true);
	for (unsigned i = 0; i < count; i++)
		faults += !agrees(first + i, false);
	for (auto [what, times] : model::reached) {
		std::printf("%8ld %s\n", times, what.data());
		missed -= times > 0;
	}
	for (auto [what, times] : model::open_points)
		std::printf("%8ld open: %s\n", times, what.data());
	std::printf("%d of %u programs fail, and %d features were not reached\n", faults, count,
		    missed);
	return faults || missed;
}
