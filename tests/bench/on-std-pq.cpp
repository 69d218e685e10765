// std::priority_queue of ends and sequence numbers.  A cancel leaves its entry behind, to be
// dropped when it comes to the top, or when such entries are half of all.
#include <algorithm>
#include <cstdint>
#include <queue>
#include <vector>

namespace
{
struct timer {
	uint64_t seq; // of its one live entry, or 0
	int64_t end, period;
	void (*fn)(timer *node);
};
} // namespace
#include "by-hand.h"

namespace
{
struct entry {
	bool is_stale() const
	{
		return node->seq != seq;
	}
	// The greatest is on top, so the later entry is the lesser.
	bool operator<(const entry &other) const
	{
		return other.end < end + (other.seq < seq);
	}

	sched_time end;
	uint64_t seq;
	timer *node;
};

struct entries : std::priority_queue<entry> {
	void purge()
	{
		c.erase(std::remove_if(c.begin(), c.end(),
				       [](const entry &e) { return e.is_stale(); }),
			c.end());
		std::make_heap(c.begin(), c.end());
	}
} heap;

uint64_t last_seq;
} // namespace

static void queue_open()
{
}

static void queue_close()
{
	heap = {};
}

static sched_time queue_next()
{
	while (!heap.empty() && heap.top().is_stale())
		heap.pop();
	return heap.empty() ? SCHED_NEVER : heap.top().end;
}

static timer *set_due(sched_time now)
{
	while (!heap.empty() && heap.top().end <= now) {
		entry first = heap.top();

		heap.pop();
		if (!first.is_stale())
			return first.node;
	}
	return nullptr;
}

static void set_insert(timer *node, sched_time end)
{
	node->end = end;
	node->seq = ++last_seq;
	heap.push({ end, node->seq, node });
	if (heap.size() > 2 * std::size_t{ run.plan.is.pending })
		heap.purge();
}

static void set_move(timer *node, sched_time end)
{
	set_insert(node, end);
}

static void set_erase(timer *node)
{
	node->seq = 0;
}

// With more timers, a run would end before it had paid for the entries that it left behind.
static bool can_play(const workload *cell)
{
	return cell->disturbed == 0 || cell->pending <= 50000;
}

const struct contender on_std_pq = { "std-pq", true, true, can_play, open_run, play, close_run };
