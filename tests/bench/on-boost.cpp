// Boost.Intrusive multiset: a red-black tree that keeps equal keys in order, with no safety checks.
#define NDEBUG
#include <boost/intrusive/set.hpp>
#include <cstdint>

namespace bi = boost::intrusive;

struct timer {
	bi::set_member_hook<bi::link_mode<bi::normal_link>> hook;
	int64_t end, period;
	void (*fn)(timer *node);

	bool operator<(const timer &other) const
	{
		return end < other.end;
	}
};
#include "by-hand.h"

static bi::multiset<timer, bi::member_hook<timer, decltype(timer::hook), &timer::hook>,
		    bi::constant_time_size<false>>
	set;

static void queue_open()
{
}

static void queue_close()
{
	set.clear();
}

static sched_time queue_next()
{
	return set.empty() ? SCHED_NEVER : set.begin()->end;
}

static timer *set_due(sched_time now)
{
	return queue_next() <= now ? &*set.begin() : nullptr;
}

// A node that sorts last is appended without a descent.
static void set_insert(timer *node, sched_time end)
{
	node->end = end;
	if (!set.empty() && !(*node < *set.rbegin()))
		set.push_back(*node);
	else
		set.insert(*node);
}

static void set_erase(timer *node)
{
	set.erase(set.iterator_to(*node));
}

static void set_move(timer *node, sched_time end)
{
	set_erase(node);
	set_insert(node, end);
}

const struct contender on_boost = { "boost", true, true, nullptr, open_run, play, close_run };
