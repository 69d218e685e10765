/* All that owners, clocks and events know of tasks, so that C++17 parses none of the rest. */
#ifndef GAMESCHED_CXX_ANY_TASK_HPP
#define GAMESCHED_CXX_ANY_TASK_HPP

#include <cstring>
#include <gamesched/cxx/timers/hook.hpp>

namespace gamesched::detail
{
class any_task;

/* A task's entry in the list of waiters of an event, of an owner or of another task. */
struct wait_link : ring {
	/* While a link is of one of the last three kinds, its waiter can neither go on nor end. */
	enum kinds : unsigned char {
		closed,
		to_event,
		to_named,   /* a task that lives on without the waiter */
		to_part,    /* a task that does not */
		to_running, /* a task that may use the waiter's locals until its next wait */
		to_dying,   /* a task or event that is over, but whose destructors may still run */
	} kind = closed;
	any_task *waiter = nullptr, *target = nullptr;
};

enum class news { event_fired, event_died, clock_died, pause_ended };

class any_task : public owned_task, public hook
{
public:
	static constexpr const char *callback_name = "gamesched::task";

	/* Empties a list of links, and runs or ends their tasks.  Only those that run can throw. */
	static void tell(ring &links, news what, const void *value = nullptr)
	{
		if (!links.alone())
			static_cast<wait_link *>(links.next())
				->waiter->tell_all(links, what, value);
	}

	wait_link own_link; /* serves every wait but a race or a join */

protected:
	explicit any_task(sched_fn *on_due) noexcept : hook(on_due, callback_name)
	{
		own_link.waiter = this;
	}
	~any_task() = default;

private:
	/* It uses nothing of *this, and is virtual only to lead into the C++20 headers. */
	virtual void tell_all(ring &links, news what, const void *value) = 0;
};

/* An owner::after().  It is armed only once, so `last' is free to link it into a list below. */
struct any_call : owned_task, hook {
	static constexpr char kind[] = "gamesched::owner::after";

	using hook::hook;

protected:
	~any_call() = default;
};

/* Tasks that were woken in a pause, which a load may end.  Unless released, they go back. */
class held_tasks
{
public:
	~held_tasks()
	{
		while (!links_.alone())
			links_.next()->join(
				owner_of(*static_cast<wait_link *>(links_.next())).paused);
	}

	void add(roster &owner) noexcept
	{
		while (!owner.paused.alone())
			owner.paused.next()->join(links_);
	}
	void add_those_beside(const wait_link &held) noexcept
	{
		add(owner_of(held));
	}
	/* Those that are still paused are held again.  The rest may do anything. */
	void release()
	{
		any_task::tell(links_, news::pause_ended);
	}

private:
	static roster &owner_of(const wait_link &held) noexcept
	{
		return *held.waiter->owner_as_roster();
	}

	ring links_;
};

/*
 * C tells nobody when it cancels a node.  So this notes the tasks and calls that wait on a queue or
 * under a clock, and at the end of its scope ends those whose waits have been cancelled meanwhile.
 */
class dying_waits
{
public:
	explicit dying_waits(sched_queue *queue) noexcept
	{
		add(queue);
	}
	explicit dying_waits(sched_clock *clock, sched_clock *another = nullptr) noexcept
	{
		add(clock);
		add(another);
	}
	/* A task that is held has finished its wait, so a restore does not end it. */
	dying_waits(sched_clock *clock, held_tasks &spared) noexcept : spared_(&spared)
	{
		add(clock);
	}
	~dying_waits() // NOLINT(bugprone-exception-escape): this news throws nothing
	{
		any_task::tell(tasks_, news::clock_died);
		while (!calls_.alone()) {
			hook *each = sched_container_of(calls_.next(), hook, last.peers);

			each->last.reset();
			if (!sched_node_pending(&each->node))
				static_cast<any_call *>(each)->end();
		}
	}

private:
	static int note(sched_node *node, void *context) noexcept
	{
		auto &self = *static_cast<dying_waits *>(context);
		auto *each = reinterpret_cast<hook *>(node);
		const char *name = node->fn_name ? node->fn_name : "";

		if (!std::strncmp(name, any_call::kind, sizeof(any_call::kind) - 1)) {
			each->last.peers.join(self.calls_);
		} else if (!std::strcmp(name, any_task::callback_name)) {
			wait_link &link = static_cast<any_task *>(each)->own_link;

			if (link.kind != wait_link::closed)
				return 0;
			if (self.spared_ && !link.alone())
				self.spared_->add_those_beside(link);
			else
				link.join(self.tasks_);
		}
		return 0;
	}
	void add(sched_queue *queue) noexcept
	{
		if (sched_queue_count(queue))
			sched_queue_walk(queue, note, this);
	}
	void add(sched_clock *clock) noexcept
	{
		if (!clock)
			return;
		add(&clock->fixed);
		add(&clock->update);
		for (sched_clock *child = clock->children; child; child = child->next)
			add(child);
	}

	ring tasks_, calls_;
	held_tasks *spared_ = nullptr;
};
} // namespace gamesched::detail

#endif
