/* Components with timers, for an entity system that moves them properly, as EnTT does. */
#ifndef COMPONENTS_HPP
#define COMPONENTS_HPP

#include <gamesched.hpp>

/* A member_timer follows its component. */
struct poisoned {
	explicit poisoned(const gamesched::clock_ref &time)
	{
		dose.every_n(time, std::chrono::seconds(1), 3);
	}

	void suffer()
	{
		damage++;
	}

	int damage = 0;
	gamesched::member_timer<&poisoned::suffer> dose{ this };
};

/* A C node cannot follow.  EnTT leaves in place a component that has no move. */
struct shielded {
	explicit shielded(sched_queue *queue)
	{
		sched_node_after(&ends, queue, 2 * SCHED_SECOND);
	}

	shielded(shielded &&) = delete;

	~shielded()
	{
		sched_node_cancel(&ends);
	}

	sched_node ends = SCHED_NODE_INIT(nullptr);
};

#endif
