/* Saves and loads at the size that is given, for matrix.sh to count the instructions. */
#include <gamesched.hpp>
#include <list>
#include <memory>
#include <string>
#include <vector>

using namespace std::chrono_literals;
namespace gs = gamesched;

namespace
{
struct soldier {
	gs::clock time;
	gs::timer order;
};

constexpr gs::parts soldier_parts{ GAMESCHED_PART(soldier, time, 1),
				   GAMESCHED_PART(soldier, order, 2) };

template <std::size_t N> struct army {
	gs::clock times[N];
	gs::timer orders[N];
};

/* In an order that is neither that of their numbers nor that of their addresses. */
std::vector<gs::landmark> listed(std::vector<gs::owner> &squads)
{
	std::vector<gs::landmark> list;

	for (std::size_t i = 0; i < squads.size(); i++)
		list.emplace_back((i * 7 % squads.size()) << 20, squads[i * 13 % squads.size()]);
	return list;
}

/* Returns whether the copy came out the same. */
template <typename Parts, typename Objects>
bool copy(const Parts &list, Objects &from, Objects &to, gs::loop &loop,
	  const gs::directory &outside)
{
	std::vector<char> record(static_cast<std::size_t>(list.save(from, nullptr, 0).value()));
	std::uint64_t before = 0, after = 1;

	list.save(from, record.data(), record.size(), outside);
	list.load(to, loop, record.data(), record.size(), outside);
	list.digest(from, before, outside);
	list.digest(to, after, outside);
	return before == after;
}

template <std::size_t N> bool run(const std::string &shape)
{
	using whole = army<N>;
	gs::loop loop;
	std::vector<gs::owner> squads(N / 4);
	const gs::directory world = listed(squads);
	auto arm = [&](std::size_t i, gs::timer &order, gs::clock &time) {
		time.set_parent(loop.game());
		order.set_owner(squads[i % squads.size()]);
		order.after(time, 1s);
	};

	if (shape == "one-object") {
		constexpr gs::parts list{ GAMESCHED_PART(whole, times, 1),
					  GAMESCHED_PART(whole, orders, 2) };
		auto from = std::make_unique<whole>(), to = std::make_unique<whole>();

		for (std::size_t i = 0; i < N; i++)
			arm(i, from->orders[i], from->times[i * 31 % N]);
		return copy(list, *from, *to, loop, world);
	}
	std::list<soldier> from(N), to(N);
	std::vector<soldier *> men;

	from.reverse();
	to.reverse();
	for (soldier &each : from)
		men.push_back(&each);
	for (std::size_t i = 0; i < N; i++)
		arm(i, men[i]->order, men[shape == "scattered" ? i * 31 % N : i]->time);
	if (shape == "scattered")
		return copy(soldier_parts, from, to, loop, world);
	for (soldier &each : to) {
		if (!copy(soldier_parts, *men.back(), each, loop, world))
			return false;
		men.pop_back();
	}
	return shape == "one-by-one";
}
} // namespace

int main(int argc, char **argv) // NOLINT(bugprone-exception-escape): that fails the test too
{
	if (argc != 3)
		return 2;
	return !(argv[2] == std::string("large") ? run<20000>(argv[1]) : run<2000>(argv[1]));
}
