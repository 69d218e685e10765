/*
 * A task's life.
 *
 *	            suspend()           wake(), settle(),              take_turn(), under
 *	                                doom()                         a paused owner
 *	running  ------------>  waiting  ------------>  ready  ------------------>  paused
 *	  |  ^                           <------------   | |   <------------------
 *	  |  |                           a part is left  | |       unpause()
 *	  |  +-------------------------------------------+ |
 *	  |                   take_turn()                  | take_turn(), if doomed
 *	  v                                                v
 *	finished  ---------------------------------------> gone
 *	                          retire()
 *
 *  1. Only a driver resumes or destroys a task, at that task's turn.  Everything else just puts it
 *     in a driver's list.  So no chain of tasks that wake or end one another deepens the stack.
 *  2. A task neither goes on nor is destroyed while it has a part.  The last to go gives it a turn.
 *  3. A doomed task never goes on.  It is not destroyed while it runs, nor while a task below it
 *     does, since that may use its locals.
 *  4. A wait is decided at the moment when a link's target ends, before any task is resumed.
 *
 * `doomed' can be set in any state, and only chooses the arrow out of ready.  A task that rule 3
 * keeps from its turn is `blocked' until the running task gives it another.
 */
#ifndef GAMESCHED_CXX_TASK_STATE_HPP
#define GAMESCHED_CXX_TASK_STATE_HPP

#include <gamesched/cxx/tasks/deferred.hpp>
#include <gamesched/cxx/tasks/wait-graph.hpp>
#include <gamesched/cxx/timers/hook.hpp>

namespace gamesched::detail
{
class task_state;

/* What a task object holds.  The state is gone as soon as the coroutine has ended. */
class task_handle
{
public:
	task_state *live() const noexcept
	{
		return was_cut_short() ? nullptr : static_cast<task_state *>(state_);
	}
	/* Whether it was cancelled or threw. */
	bool was_cut_short() const noexcept
	{
		return state_ == this;
	}
	void point_at(task_state *state, bool cut_short = false) noexcept
	{
		state_ = cut_short ? static_cast<void *>(this) : state;
	}

	/* From before the first wait, when there is no frame() to leave through. */
	mutable std::exception_ptr failure;

private:
	void *state_ = nullptr; /* one word, since users size their pools by a frame */
};

/* How a task or an event has ended, for its waiters. */
struct outcome {
	enum { was_over, from_task, from_event, cancelled } how = was_over;
	const void *value = nullptr;
	const task_state *task = nullptr;
	std::exception_ptr failure = nullptr;
	int refusal = 0;
};

GAMESCHED_LINKS_LOCALS_

/* Gives tasks their turns.  It lives on the stack of the call that woke or ended the first. */
struct driver {
	driver() noexcept
	{
		urgent_end.join(turns);
	}
	driver(const driver &) = delete;
	driver &operator=(const driver &) = delete;

	inline void run() noexcept;
	void run_and_throw()
	{
		can_throw = true;
		run();
		rethrow(failure);
	}

	ring turns;
	ring urgent_end; /* a marker in turns: what goes before it comes straight after this turn */
	std::exception_ptr failure;
	bool can_throw = false;
};

GAMESCHED_LINKS_LOCALS_END_

class task_state : protected owned_task, protected hook, protected graph_node
{
public:
	/* Whether anything that it waits for can still happen. */
	bool can_go_on() noexcept
	{
		return !doomed && find_below([](task_state &each) { return each.is_alive(); });
	}
	sched_node *wait_node() noexcept
	{
		task_state *found =
			find_below([](task_state &each) { return sched_node_pending(&each.node); });

		return found ? &found->node : &of(deepest_part()).node;
	}

	/* Its parts share its owner, unless they have their own. */
	void set_owner(roster *to) noexcept
	{
		const sched_owner *before = sched_node_owner(&node);
		auto shares = [before](const wait_link &link) {
			return parts_only(link) &&
			       sched_node_owner(&of(*link.target).node) == before;
		};
		driver own;

		find(shares, [&](graph_node &each) { return of(each).join_owner(to, own), false; });
		own.run();
	}
	void end() noexcept final
	{
		driver own;

		doom(own);
		own.run();
	}

	/* An event has fired or died.  A task that begins to wait meanwhile is not told. */
	static void tell_all(ring &waiters, const outcome &what, driver &by) noexcept
	{
		ring told, closing;

		told.replace(waiters);
		announce(told, closing, what, by);
		close(closing, by);
	}
	/* An owner's pause has ended. */
	static void unpause_all(ring &paused_tasks, driver &by) noexcept
	{
		ring unpaused;

		unpaused.replace(paused_tasks);
		while (task_state *each = ring_of<task_state>::pop(unpaused))
			each->unpause(by);
	}
	void set_handle(task_handle *to) noexcept
	{
		handle_ = to;
	}

protected:
	/* The test of an until(), or what copies a value to where the coroutine will find it. */
	struct callback {
		bool (*call)(void *context, const void *value);
		void *context;
	};

	enum state : unsigned char { running, waiting, ready, blocked, paused, finished, gone };
	enum waker : unsigned char { by_node, by_task, by_event };

	/* A wait, race or join inside a race or a join is a task with no frame. */
	explicit task_state(bool has_frame) noexcept
	    : hook(due<wake>, "gamesched::task"), has_frame_(has_frame)
	{
	}
	~task_state() = default;

	virtual void resume() noexcept = 0;
	virtual void destroy() noexcept = 0;
	virtual const void *value() const noexcept
	{
		return nullptr;
	}
	virtual void move_value_to(task_handle &) noexcept
	{
	}

	static task_state &of(graph_node &node) noexcept
	{
		return static_cast<task_state &>(node);
	}
	/* Null also under a plain C owner. */
	roster *own_roster() const noexcept
	{
		return alone() ? nullptr : reinterpret_cast<roster *>(sched_node_owner(&node));
	}

	/* Calls the user's code.  If that throws, the wait is over, and the task gets the
	 * exception. */
	template <typename Call> bool attempt(Call call) noexcept
	{
#ifdef GAMESCHED_EXCEPTIONS_
		try {
			return call();
		} catch (...) {
			failure_ = std::current_exception();
			return true;
		}
#else
		return call();
#endif
	}
	template <typename Step> void run(driver &by, Step step) noexcept
	{
		state_ = running;
		mark();
		step();
		while (task_state *each = ring_of<task_state>::pop(turn_))
			each->give_turn(by); /* rule 3 no longer stops it */
		if (state_ == finished)
			return retire(by);
		state_ = waiting;
		if (doomed)
			doom(by);
	}
	void leave_handle() noexcept
	{
		task_handle *handle = std::exchange(handle_, nullptr);

		if (!handle)
			return;
		handle->point_at(nullptr, doomed || failure_);
		if (!doomed && !failure_)
			move_value_to(*handle);
	}

	/* Returns whether any waiter took the outcome. */
	static bool announce(ring &waiters, ring &closing, const outcome &what, driver &by) noexcept
	{
		bool taken = false;

		while (!waiters.alone()) {
			auto &link = *static_cast<wait_link *>(waiters.next());

			link.join(closing);
			link.kind = wait_link::closing;
			link.afterwards = &by.turns;
			taken |= of(*link.waiter).settle(link, what, by);
		}
		return taken;
	}
	static void close(ring &closing, driver &by) noexcept
	{
		while (!closing.alone()) {
			auto &link = *static_cast<wait_link *>(closing.next());
			task_state &waiter = of(*link.waiter);

			link.close();
			if (waiter.state_ == waiting && (waiter.doomed || !waiter.ends_needed_))
				waiter.give_turn(by);
		}
	}

	/* The small fields come first, to fill the space that graph_node leaves. */
	state state_ = running;
	waker woken_ = by_node;	       /* what ended the last wait */
	std::uint8_t ends_needed_ = 0; /* how many more links must end to decide the wait */
	std::uint8_t winner_ = 0;
	bool has_frame_, is_part_ = false;
	bool had_turn_ = false;	    /* false while it runs inside the call that made it */
	bool on_beat_ = false;	    /* its next timed wait counts from beat_ */
	bool polls_ = false;	    /* it is in an until() */
	bool counts_ticks_ = false; /* in its last wait */
	int refusal_ = 0;
	task_handle *handle_ = nullptr;
	union {
		sched_time beat_ = 0; /* when the last wait was due, on the queue of `last' */
		task_state *blocker_; /* while blocked: the running task */
	};
	std::exception_ptr failure_;
	callback callback_{};

private:
	friend driver;

	bool is_alive() const noexcept
	{
		bool alive =
			sched_node_pending(&node) ||
			(state_ == paused ? sched_owner_paused(sched_node_owner(&node))
					  : state_ != waiting || (!ends_needed_ && has_parts()));

		for (const wait_link &link : links())
			alive = alive || link.kind == wait_link::to_event;
		return alive && !doomed;
	}
	template <typename Test> task_state *find_below(Test test) noexcept
	{
		auto ask = [&](graph_node &each) { return test(of(each)); };
		graph_node *found = of(deepest_part()).find(all_links, ask);

		return static_cast<task_state *>(found ? found : find(all_links, ask));
	}

	/* What ends goes ahead of what resumes, so that a tree of parts ends depth first. */
	void give_turn(driver &by) noexcept
	{
		state_ = ready;
		turn_.join(doomed || !has_frame_ ? by.urgent_end : by.turns);
	}
	static void wake(hook &woken)
	{
		auto &self = static_cast<task_state &>(woken);
		driver own;

		if ((self.state_ != waiting && self.state_ != paused) || self.ends_needed_)
			return; /* C has run or armed a node that is not the wait */
		if (sched_node_queue(&self.node) == self.last.queue) {
			self.on_beat_ = !self.counts_ticks_;
			self.beat_ = self.node.due;
		} else { /* C has moved it to another queue */
			self.last.reset();
		}
		self.woken_ = by_node;
		self.give_turn(own);
		own.run_and_throw();
	}

	/* A link's target has ended.  Returns whether the task still cared. */
	bool settle(wait_link &link, const outcome &what, driver &by) noexcept
	{
		mark();
		if (doomed || !ends_needed_)
			return false;
		if (what.how == outcome::cancelled)
			return doom(by), false;
		if (--ends_needed_ && !what.failure && !what.refusal)
			return true;
		ends_needed_ = 0;
		winner_ = static_cast<std::uint8_t>(&link - links_);
		failure_ = what.failure;
		refusal_ = what.refusal;
		take_beat(what);
		for (wait_link &loser : links()) {
			if (loser.kind == wait_link::to_part)
				of(*loser.target).doom(by);
			else if (loser.kind != wait_link::closing)
				loser.close();
		}
		if (state_ == waiting)
			give_turn(by);
		if (callback_.call && !failure_)
			attempt([&] { return callback_.call(callback_.context, what.value); });
		return true;
	}
	void take_beat(const outcome &what) noexcept
	{
		woken_ = what.how == outcome::from_event ? by_event : by_task;
		if (what.how == outcome::from_event) {
			last.reset();
			on_beat_ = false;
		} else if (const task_state *from = what.task) {
			last = from->last;
			beat_ = from->beat_;
			on_beat_ = from->on_beat_;
			if (!from->has_frame_ && from->woken_ == by_event)
				woken_ = by_event;
		}
	}

	/* Links to named tasks stay until its turn, for rule 3. */
	void doom(driver &by) noexcept
	{
		find(parts_only, [&by](graph_node &reached) {
			task_state &each = of(reached);

			each.doomed = true;
			if (each.dismissed) /* or cancel() would walk its parts again */
				each.leave();
			sched_node_cancel(&each.node);
			for (wait_link &link : each.links())
				if (link.kind == wait_link::to_event)
					link.close();
			if (each.state_ != running && each.state_ < finished)
				each.give_turn(by);
			return false;
		});
	}
	/*
	 * If a task at or below this one is on the stack, puts this one's turn after that.  The
	 * search stops at a task that is blocked already, so a chain is not walked for each link.
	 */
	bool step_back() noexcept
	{
		return find_marked([this](graph_node &reached) {
			task_state &each = of(reached);

			if (each.state_ == running || each.state_ == blocked) {
				blocker_ = each.state_ == running ? &each : each.blocker_;
				state_ = blocked;
				return turn_.join(blocker_->turn_), true;
			}
			for (wait_link &link : each.links()) {
				if (link.kind == wait_link::closing) {
					state_ = ready;
					return turn_.join(*link.afterwards), true;
				}
			}
			return false;
		});
	}

	void take_turn(driver &by) noexcept
	{
		state_ = waiting;
		if (has_parts() || (!doomed && pause_with_owner()))
			return;
		if (!doomed)
			return run(by, [this] { go_on(); });
		if (!step_back())
			retire(by);
	}
	void go_on() noexcept
	{
		sched_owner *owner = sched_node_owner(&node);

		had_turn_ = true;
		if (polls_ &&
		    !attempt([this] { return callback_.call(callback_.context, nullptr); }))
			return;
		if (woken_ == by_event && has_frame_ && owner && owner->alive &&
		    !attempt([owner] { return owner->alive(owner); }))
			return;
		if (doomed)
			return;
		if (polls_ || woken_ != by_node)
			sched_node_cancel(&node);
		resume();
	}
	void retire(driver &by) noexcept
	{
		outcome what{ doomed ? outcome::cancelled : outcome::from_task, value(), this,
			      state_ == finished ? failure_ : nullptr, refusal_ };
		ring closing;

		state_ = gone;
		sched_node_cancel(&node);
		leave();
		bind(nullptr);
		for (wait_link &link : links())
			link.close();
		hand_back_deepest();
		if (!announce(waiters_, closing, what, by) && what.failure) {
			if (by.failure || !by.can_throw)
				defer(what.failure);
			else
				by.failure = what.failure;
		}
		leave_handle();
		destroy();
		close(closing, by);
	}

	/* A pause stops nodes by itself.  This stops a task that something else has woken. */
	bool pause_with_owner() noexcept
	{
		if (woken_ == by_node || !has_frame_ ||
		    !sched_owner_paused(sched_node_owner(&node)))
			return false;
		int code = arm(last, [](sched_node *own, sched_queue *on) {
			return sched_node_after(own, on, 0);
		});

		if (code)
			code = wait_out_stun();
		counts_ticks_ = false;
		if (roster *owner = own_roster())
			turn_.join(owner->paused);
		else if (code)
			return false;
		state_ = paused;
		on_beat_ = false;
		return true;
	}
	/*
	 * Only nodes hear of the end of a pause_for().  A task with no queue of its own waits on
	 * the root above the timer of that pause, which is the one of its owner's that is not
	 * paused.
	 */
	int wait_out_stun() noexcept
	{
		sched_queue *root = nullptr;
		auto note_root = [](sched_node *each, void *found) {
			sched_queue *on = sched_node_queue(each);

			while (on->parent)
				on = on->parent;
			*static_cast<sched_queue **>(found) = on;
			return sched_node_paused(each) ? 0 : 1;
		};

		if (!sched_node_owner(&node)->pauses) /* otherwise resume() leads back here */
			sched_owner_walk(sched_node_owner(&node), note_root, &root);
		return sched_node_after(&node, root, 0);
	}
	/* One whose node is still pending goes on when that runs. */
	void unpause(driver &by) noexcept
	{
		const sched_owner *of_task = sched_node_owner(&node);

		if (!(of_task && of_task->pauses) && !sched_node_pending(&node)) {
			last.reset();
			give_turn(by);
		} else if (roster *owner = own_roster()) {
			turn_.join(owner->paused);
		} else {
			turn_.leave();
		}
	}
	void join_owner(roster *to, driver &by) noexcept
	{
		if (doomed || state_ == gone)
			return;
		bind(to);
		if (to)
			join(to->tasks);
		else
			leave();
		if (state_ == paused)
			unpause(by);
	}

	/* Ready: in a driver's list.  Paused: in its owner's.  Running: heads those that it blocks.
	 */
	ring_of<task_state> turn_{ this };
};

inline void driver::run() noexcept
{
	for (;;) {
		urgent_end.leave();
		task_state *next = ring_of<task_state>::pop(turns);

		urgent_end.join(*turns.next());
		if (!next)
			return;
		next->take_turn(*this);
	}
}
} // namespace gamesched::detail

#endif
