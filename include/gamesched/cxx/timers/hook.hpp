/* A C node, with the ties that keep it safe while it is idle. */
#ifndef GAMESCHED_CXX_HOOK_HPP
#define GAMESCHED_CXX_HOOK_HPP

#include <gamesched/cxx/timers/roster.hpp>
#include <gamesched/cxx/timers/run.hpp>
#include <new>

namespace gamesched::detail
{
/*
 * An idle C node points at its owner and its last queue, and is told of neither's move or death.
 *
 *  1. A node's owner has the hook on its roster, and corrects the node at once.
 *  2. An idle node's queue is corrected from `last' before anything uses it.
 *  3. A hook whose owner is not built yet has none, and waits in a list for its constructor.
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
		immediate_run::forget(node);
		take(from);
		return *this;
	}
	~hook()
	{
		sched_node_cancel(&node);
		immediate_run::forget(node);
	}

	template <void (*Fire)(hook &)> static void due(sched_node *of)
	{
		Fire(*reinterpret_cast<hook *>(of));
	}
	static hook &on_roster(ring *entry) noexcept
	{
		return *sched_container_of(entry, hook, bound);
	}

	/* An owner starts a roster if C++ gave it: by bind(), a list of parts or a directory. */
	roster *owner_as_roster() const noexcept
	{
		return reinterpret_cast<roster *>(sched_node_owner(&node));
	}
	void bind(roster *to) noexcept
	{
		sched_node_set_owner(&node, to ? &to->c : nullptr);
		enrol(to);
	}
	void enrol(roster *to) noexcept
	{
		if (to)
			bound.join(to->hooks);
		else
			bound.leave();
	}
	GAMESCHED_NOINLINE_ void bind_when_built(roster &to) noexcept
	{
		alignas(ring) static thread_local unsigned char room[sizeof(ring)];

		if (roster::is_built(&to))
			return bind(&to);
		if (!early)
			early = ::new (room) ring;
		bind(nullptr);
		bound.join(*early);
		owner_to_come = &to;
	}
	static void bind_early_ones(roster &built) noexcept
	{
		for (ring *next = early ? early->next() : nullptr; next != early;) {
			hook &each = on_roster(std::exchange(next, next->next()));

			if (each.owner_to_come == &built)
				each.bind(&built);
		}
	}

	/* Tells the node what it has missed.  One that only C has armed is left to C. */
	void update_node() noexcept
	{
		if (is_tied && !sched_node_pending(&node))
			node.queue = last.queue ? last.queue : &dead_queue;
	}
	void tie(const tracker &where) noexcept
	{
		last = where;
		is_tied = true;
	}

	/* Makes one of the C calls that arm. */
	template <typename Call, typename... Rest>
	int arm(const tracker &where, Call call, Rest... rest) noexcept
	{
		sched_queue *on = where.queue;

		if (GAMESCHED_UNLIKELY_(on != last.queue))
			return tie_if_armed(where, call(&node, on, rest...));
		return call(&node, on, rest...);
	}
	/* Out of line, since a timer mostly stays with one queue. */
	GAMESCHED_NOINLINE_ int tie_if_armed(const tracker &where, int code) noexcept
	{
		if (sched_node_pending(&node) && node.queue == where.queue)
			tie(where);
		return code;
	}
	int then(sched_time delay) noexcept
	{
		if (GAMESCHED_UNLIKELY_(node.queue != last.queue || !node.queue) &&
		    !sched_node_pending(&node)) {
			/* Its clock has died, or only C knows which it was. */
			if (!last.queue && (is_tied || node.queue))
				return -EINVAL;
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
	void prepare_for_record() noexcept
	{
		update_node();
		const bool counts =
			is_tied || !node.queue || sched_node_pending(&node) || has_past();

		queue_before_load = counts ? node.queue : nullptr;
	}
	/* A load has changed the node's owner and queue.  line_of() finds its holder. */
	template <typename Find> void retie(Find line_of) noexcept
	{
		enrol(owner_as_roster());
		if (node.queue == queue_before_load || !(sched_node_pending(&node) || has_past()))
			return;
		const auto *line = line_of();

		tie(line ? access::core(*line) : tracker());
		last.queue = node.queue;
	}

	void take(hook &from) noexcept
	{
		immediate_run::forget(from.node);
		sched_node_move(&node, &from.node);
		sched_node_set_owner(&from.node, nullptr);
		bound.replace(from.bound);
		last = from.last;
		owner_to_come = from.owner_to_come;
		is_tied = from.is_tied;
		callback_came_later = from.callback_came_later;
	}

	/* C expects a node that has run to name a queue.  It refuses to arm on one of zeros. */
	static inline sched_queue dead_queue{};
	/* The list of rule 3.  It is made when first needed, and outlasts every static object. */
	GAMESCHED_SHARED_ static inline thread_local ring *early = nullptr;

	sched_node node{}; /* first, for due() and for lists of parts */
	tracker last;
	ring bound;
	union {
		roster *owner_to_come = nullptr; /* under rule 3 */
		sched_queue *queue_before_load;	 /* which may be gone, if only C knows it */
	};
	bool is_tied = false;		  /* `last' has been set */
	bool callback_came_later = false; /* than the timer's own, so a world cannot keep it */
};
} // namespace gamesched::detail

#endif
