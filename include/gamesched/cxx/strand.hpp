/* The state of a task between its waits, and the rules by which it goes on or ends. */
#ifndef GAMESCHED_CXX_STRAND_HPP
#define GAMESCHED_CXX_STRAND_HPP

#include <exception>
#include <gamesched/cxx/owner.hpp>
#include <gamesched/cxx/timeline.hpp>

namespace gamesched::detail
{
class strand;

/* What a task object holds.  The strand is gone as soon as the coroutine has ended. */
struct strand_handle {
	strand *live = nullptr;
	std::exception_ptr
		failure; /* from before the first wait, when there is no frame() to leave */
};

/*
 *  1. Only drive() resumes a coroutine.  It takes strands from a list on its own stack, so a
 *     long chain of tasks that wake one another takes no more stack than one.
 *  2. A frame is not destroyed while it runs, nor while a task that it awaits does, since that may
 *     use its locals.  It is doomed instead, and drive() destroys it.
 *  3. A strand that waits on nothing pending will never go on, and counts as done.
 */
class strand : private hook, private tenant
{
public:
	using frame_call = void(void *frame);
	using condition = bool(void *context);

	strand(frame_call *resume_frame, frame_call *destroy_frame) noexcept
	    : hook(only<wake>, "gamesched::task"), tenant(evicted), resume_(resume_frame),
	      destroy_(destroy_frame)
	{
	}
	strand(const strand &) = delete;
	strand &operator=(const strand &) = delete;
	~strand()
	{
		if (handle)
			handle->live = nullptr;
	}

	bool done() const noexcept
	{
		const strand *each = this;

		while (!each->doomed_ && each->awaited_)
			each = each->awaited_;
		return each->doomed_ ||
		       (each->state_ == waiting && !sched_node_pending(&each->node));
	}
	sched_node *wait_node() noexcept
	{
		return &innermost().node;
	}

	/* A task that is part of this one shares its owner, unless it has its own. */
	void set_owner(roster *to) noexcept
	{
		const sched_owner *before = sched_node_owner(&node);

		for (strand *each = this; each && sched_node_owner(&each->node) == before;
		     each = each->part()) {
			each->bind(to);
			if (to)
				each->lease.join(to->tasks);
			else
				each->lease.leave();
		}
	}

	void end() noexcept
	{
		if (state_ == dying)
			return;
		for (strand *each = this; each; each = each->part()) {
			each->doomed_ = true;
			sched_node_cancel(&each->node);
		}
		if (strand &inner = innermost(); inner.state_ == running)
			turn_.join(inner.driver_->turns); /* rule 2 */
		else
			destroy();
	}

	// NOLINTBEGIN(clang-analyzer-core.uninitialized.*): it never sees a promise constructed
	/* Each of these begins a wait, and returns false if the coroutine is to go straight on. */
	bool wait_for_time(const wait &what) noexcept
	{
		if (what.amount == SCHED_BAD_TIME)
			return refuse(-EINVAL);
		if (doomed_)
			return true;
		if (on_beat_ && what.where.queue == last.queue)
			return began(arm_from(last, beat_, what.amount));
		return began(arm(what.where, [&](sched_node *own, sched_queue *on) {
			return sched_node_after(own, on, what.amount);
		}));
	}
	bool wait_for_ticks(const wait &what, condition *test = nullptr, void *context = nullptr)
	{
		if (what.amount < 0)
			return refuse(-EINVAL);
		if (!doomed_ && (!what.amount || (test && test(context))))
			return doomed_;
		if (doomed_)
			return true;
		int code = arm(what.where, [&](sched_node *own, sched_queue *on) {
			return sched_node_after_ticks(own, on, what.amount);
		});

		if (!code && (test || on_update())) {
			poll_ = { test, context, what.amount, sched_queue_now(last.queue) };
			code = sched_node_each_tick(&node, last.queue);
		}
		counts_ticks = true;
		return began(code);
	}
	bool wait_for_task(strand_handle &other, bool as_part) noexcept
	{
		strand *target = other.live;

		failure_ = std::exchange(other.failure, nullptr);
		if (doomed_ || !target)
			return doomed_;
		if (&target->innermost() == this)
			return refuse(-EDEADLK);
		awaited_ = target;
		awaits_part_ = as_part;
		place_.join(target->waiters_);
		if (as_part)
			adopt(*target);
		return true;
	}
	// NOLINTEND(clang-analyzer-core.uninitialized.*)
	void suspend() noexcept
	{
		state_ = waiting;
		on_beat_ = false;
	}
	/* Raises, inside the coroutine, whatever went wrong with its wait. */
	void check()
	{
		if (refusal_)
			raise("task", std::exchange(refusal_, 0));
		rethrow(failure_);
	}
	static void rethrow([[maybe_unused]] std::exception_ptr &failure)
	{
#ifdef GAMESCHED_EXCEPTIONS_
		if (failure)
			std::rethrow_exception(std::exchange(failure, nullptr));
#endif
	}

	strand_handle *handle = nullptr;

protected:
	void fail() noexcept
	{
		failure_ = std::current_exception();
	}

	/* The coroutine has returned or thrown, and its locals are gone. */
	void finish() noexcept
	{
		if (failure_ && !driver_)
			handle->failure = failure_;
		else if (failure_ && (doomed_ || waiters_.alone()) && !driver_->failure)
			driver_->failure = failure_;
		while (strand *waiter = ring_of<strand>::pop(waiters_))
			hand_over(*waiter);
		state_ = dying;
	}

	void *frame_ = nullptr;

private:
	struct driver {
		ring turns;
		std::exception_ptr failure;
	};

	struct polling {
		condition *test;
		void *context;
		std::int64_t passes; /* still to count, if there is no test */
		sched_time seen;
	};

	strand *part() const noexcept
	{
		return awaits_part_ ? awaited_ : nullptr;
	}
	strand &innermost() noexcept
	{
		strand *each = this;

		while (each->awaited_)
			each = each->awaited_;
		return *each;
	}
	bool on_update() const noexcept
	{
		return sched_node_clock(&node) && sched_node_phase(&node) == SCHED_UPDATE;
	}

	bool refuse(int code) noexcept
	{
		refusal_ = code;
		return false;
	}
	/* The arguments were good, so -EINVAL means that the clock has gone: rule 3. */
	bool began(int code) noexcept
	{
		return !code || code == -EINVAL || refuse(code);
	}

	/* A part began its first wait before it knew of us, and so counted from now, not our beat.
	 */
	void adopt(strand &child) noexcept
	{
		strand *first = &child;

		if (!lease.alone() && !sched_node_owner(&child.node))
			child.set_owner(reinterpret_cast<roster *>(sched_node_owner(&node)));
		while (!first->driver_ && first->part())
			first = first->part();
		if (!on_beat_ || first->driver_ || first->counts_ticks ||
		    first->last.queue != last.queue)
			return;
		sched_time length = sched_node_duration(&first->node);
		sched_time due_at = sched_node_end(&first->node);

		if (sched_node_pending(&first->node) && due_at != SCHED_NEVER &&
		    due_at - length > beat_)
			first->arm_from(last, beat_, length);
	}
	void hand_over(strand &waiter) noexcept
	{
		waiter.awaited_ = nullptr;
		waiter.doomed_ = waiter.doomed_ || doomed_;
		waiter.failure_ = failure_;
		waiter.last = last;
		waiter.beat_ = beat_;
		waiter.on_beat_ = on_beat_;
		waiter.state_ = ready;
		waiter.turn_.join(driver_->turns);
	}

	void destroy() noexcept
	{
		strand *child = part();
		ring orphans;

		state_ = dying;
		place_.leave();
		turn_.leave();
		awaited_ = nullptr;
		while (strand *waiter = ring_of<strand>::pop(waiters_)) {
			waiter->awaited_ = nullptr;
			waiter->place_.join(orphans);
		}
		if (child)
			child->end();
		destroy_(frame_);
		while (strand *waiter = ring_of<strand>::pop(orphans))
			waiter->end();
	}
	static void evicted(tenant &of) noexcept
	{
		static_cast<strand &>(of).end();
	}

	/* Tick nodes on an Update queue go on while their clock is stopped, and a task must not. */
	bool poll_is_over() noexcept
	{
		sched_time now = sched_queue_now(sched_node_queue(&node));

		if (std::exchange(poll_.seen, now) == now && on_update() &&
		    sched_clock_effective_scale(sched_node_clock(&node)) <= 0)
			return false;
		if (!poll_.test)
			return !--poll_.passes;
#ifdef GAMESCHED_EXCEPTIONS_
		try {
			return poll_.test(poll_.context);
		} catch (...) {
			fail();
			return true;
		}
#else
		return poll_.test(poll_.context);
#endif
	}
	/* Another task's end does not wake one whose owner is paused. */
	bool held_back() noexcept
	{
		return state_ == ready && sched_owner_paused(sched_node_owner(&node)) &&
		       !arm(last, [](sched_node *own, sched_queue *on) {
			       return sched_node_after(own, on, 0);
		       });
	}
	void take_turn(driver &by) noexcept
	{
		if (doomed_)
			return end();
		if (held_back())
			return suspend();
		driver_ = &by;
		state_ = running;
		if ((poll_.passes && !poll_is_over()) || doomed_)
			return suspend();
		poll_.passes = 0;
		sched_node_cancel(&node);
		resume_(frame_);
	}
	static void drive(strand &first)
	{
		driver own;

		for (strand *each = &first; each; each = ring_of<strand>::pop(own.turns))
			each->take_turn(own);
		rethrow(own.failure);
	}
	static void wake(hook &of)
	{
		auto &self = static_cast<strand &>(of);

		self.on_beat_ = !self.counts_ticks;
		self.beat_ = sched_node_end(&self.node);
		drive(self);
	}

	frame_call *resume_, *destroy_;
	driver *driver_ = nullptr; /* the last to resume it; null until its first wait is over */
	strand *awaited_ = nullptr;
	ring waiters_;
	ring_of<strand> place_{ this }; /* among the waiters of awaited_ */
	ring_of<strand> turn_{ this };	/* in a driver's list */
	polling poll_{};
	sched_time beat_ = 0; /* when the last wait was due to end, on the queue of `last' */
	std::exception_ptr failure_;
	int refusal_ = 0;
	enum : unsigned char { running, waiting, ready, dying } state_ = running;
	bool on_beat_ = false, awaits_part_ = false, doomed_ = false;
};
} // namespace gamesched::detail

#endif
