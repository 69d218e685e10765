/* A C node, with the ties that keep it safe while it is idle. */
#ifndef GAMESCHED_CXX_HOOK_HPP
#define GAMESCHED_CXX_HOOK_HPP

#include <cstddef>
#include <cstdint>
#include <gamesched/cxx/timers/roster.hpp>
#include <utility>

namespace gamesched::detail
{
/*
 * An idle C node points at its owner and its last queue, and is told of neither's move or death.
 *
 *  1. A node's owner has the hook on its roster, and corrects the node at once.
 *  2. An idle node's queue is corrected from `last' before anything uses it.
 */
struct hook {
	hook(sched_fn *on_due, const char *fn_name) noexcept
	{
		sched_node_init_named(&node, on_due, fn_name);
	}
	hook(hook &&from) noexcept
	{
		take(from);
	}
	hook &operator=(hook &&from) noexcept
	{
		sched_node_cancel(&node);
		take(from);
		return *this;
	}
	~hook()
	{
		sched_node_cancel(&node);
	}

	template <void (*Fire)(hook &)> static void due(sched_node *of)
	{
		Fire(*reinterpret_cast<hook *>(of));
	}
	static hook &on_roster(ring *entry) noexcept
	{
		return *sched_container_of(entry, hook, bound);
	}

	void bind(roster *to) noexcept
	{
		sched_node_set_owner(&node, to ? &to->c : nullptr);
		enrol(to);
	}
	void enrol(roster *to) noexcept
	{
		owner_to_come = 0;
		if (to)
			bound.join(to->hooks);
		else
			bound.leave();
	}
	/* For constructors.  An owner that is not built yet is further on in the same object. */
	GAMESCHED_NOINLINE_ void bind_when_built(roster *to) noexcept
	{
		auto gap = reinterpret_cast<std::uintptr_t>(to) -
			   reinterpret_cast<std::uintptr_t>(this);

		if (gap > UINT32_MAX || roster::constructed(to))
			bind(to);
		else
			owner_to_come = static_cast<std::uint32_t>(gap);
	}
	void settle() noexcept
	{
		if (owner_to_come)
			bind_when_built(reinterpret_cast<roster *>(
				reinterpret_cast<std::uintptr_t>(this) + owner_to_come));
	}

	/* Tells the node what it has missed.  One that only C has armed is left to C. */
	void update_node() noexcept
	{
		settle();
		if (is_tied && !sched_node_pending(&node))
			node.queue = last.queue;
	}
	void tie(const tracker &where) noexcept
	{
		last = where;
		is_tied = true;
	}

	/* Makes one of the C calls that arm.  It returns `success' if it did. */
	template <typename Call> int arm(const tracker &where, Call call, int success = 0) noexcept
	{
		sched_queue *on = where.queue;

		if (GAMESCHED_UNLIKELY_(on != last.queue || owner_to_come))
			return tie_and_arm(where, call, success);
		return call(&node, on);
	}
	/* Out of line, since a timer mostly stays with one queue. */
	template <typename Call>
	GAMESCHED_NOINLINE_ int tie_and_arm(const tracker &where, Call call, int success) noexcept
	{
		settle();
		int code = call(&node, where.queue);

		if (code == success && sched_node_pending(&node))
			tie(where);
		return code;
	}
	/* Arms for a wait that began at start, which is not in the future. */
	int arm_from(const tracker &where, sched_time start, sched_time delay) noexcept
	{
		return arm(where, [=](sched_node *own, sched_queue *on) {
			return sched_node_wait_from_(own, on, start, delay);
		});
	}
	int then(sched_time delay) noexcept
	{
		settle();
		if (GAMESCHED_UNLIKELY_(node.queue != last.queue || !node.queue) &&
		    !sched_node_pending(&node)) {
			if (!last.queue && (is_tied || node.queue))
				return -EINVAL; /* its clock has died, or only C knows which it was
						 */
			node.queue = last.queue;
		}
		return sched_node_then(&node, delay);
	}

	/* Whether an idle node knows its last run.  With no queue, the call only says which. */
	bool has_past() noexcept
	{
		sched_queue *on = std::exchange(node.queue, nullptr);
		const int code = sched_node_then(&node, 0);

		node.queue = on;
		return code != -ENOENT;
	}
	/* A load has given the node another owner and queue.  line_of() gives the queue's holder.
	 */
	template <typename Find> void retie(Find line_of) noexcept
	{
		/* Whether a list of parts or a directory gave it, an owner starts a roster. */
		enrol(reinterpret_cast<roster *>(sched_node_owner(&node)));
		if (node.queue == last.queue || !(sched_node_pending(&node) || has_past()))
			return;
		const auto *line = line_of();

		tie(line ? access::core(*line) : tracker());
		last.queue = node.queue;
	}

	void take(hook &from) noexcept
	{
		from.settle();
		sched_node_move(&node, &from.node);
		sched_node_set_owner(&from.node, nullptr);
		bound.replace(from.bound);
		last = from.last;
		owner_to_come = 0;
		is_tied = from.is_tied;
		callback_came_later = from.callback_came_later;
	}

	sched_node node{}; /* first, for due() and for lists of parts */
	/* What each run and arming needs comes next, to share the node's last cache line. */
	std::uint32_t owner_to_come = 0;  /* in bytes from here */
	bool is_tied = false;		  /* `last' has been set */
	bool callback_came_later = false; /* than the timer itself, so a world cannot keep it */
	tracker last;
	ring bound;
};

/* sched_node_clock(), also for an idle node whose queue is known to be alive. */
inline sched_clock *clock_of(const sched_node &node) noexcept
{
	sched_queue *on = node.queue;

	if (on->kind == SCHED_ALONE_)
		return nullptr;
	return sched_node_phase(&node) == SCHED_FIXED ? sched_container_of(on, sched_clock, fixed)
						      : sched_container_of(on, sched_clock, update);
}
} // namespace gamesched::detail

#endif
