// Boost.Intrusive multiset: a red-black tree that keeps equal keys in order, with no safety checks.
#define NDEBUG
#include <boost/intrusive/set.hpp>
#include <cstdint>

namespace bi = boost::intrusive;

struct timer {
	bi::set_member_hook<bi::link_mode<bi::normal_link>> hook;
	int64_t end, period;
	bool pending;

	bool operator<(const timer &other) const
	{
		return end < other.end;
	}
};
#include "by-hand.h"

static bi::multiset<timer, bi::member_hook<timer, decltype(timer::hook), &timer::hook>,
		    bi::constant_time_size<false>>
	set;

static timer *set_first()
{
	return set.empty() ? nullptr : &*set.begin();
}

// A node that sorts last is appended without a descent.
static void set_insert(timer *node)
{
	if (!set.empty() && !(*node < *set.rbegin()))
		set.push_back(*node);
	else
		set.insert(*node);
}

static void set_erase(timer *node)
{
	set.erase(set.iterator_to(*node));
}

const struct contender on_boost = { "Boost", true, false, open_run, play, close_run };
