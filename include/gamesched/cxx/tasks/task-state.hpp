/*
 * A task's life.
 *
 *	           co_await                settle(), doom()           a paused owner
 *	running  ------------>  waiting  ------------------>  ready  ---------------->  held
 *	 | ^ ^                           <------------------   | |   <----------------
 *	 | | |     co_await                a link blocks it    | |     the pause ends
 *	 | | +-------------->  sleeping, until its node runs   | |
 *	 | +---------------------------------------------------+ | if doomed
 *	 v                       take_turn()                     v
 *	finished  ------------------------------------------->  gone
 *	                         retire()
 *
 *  1. A task that wakes or ends another only gives it a turn with a driver, so a chain of tasks
 *     does not deepen the stack.  One whose node runs needs no driver unless it then ends.
 *  2. A task neither goes on nor is destroyed while a link blocks it, as one to a part does.  The
 *     last such link to close gives it a turn.
 *  3. A doomed task never goes on.  It is not destroyed while it runs, nor while a task below it
 *     does, since that may use its locals.
 *  4. A wait is decided at the moment when a link's target ends, before any task is resumed.
 */
#ifndef GAMESCHED_CXX_TASK_STATE_HPP
#define GAMESCHED_CXX_TASK_STATE_HPP

#include <gamesched/cxx/tasks/driver.hpp>
#include <gamesched/cxx/tasks/frame.hpp>
#include <gamesched/cxx/tasks/wait-graph.hpp>
#include <optional>

namespace gamesched::detail
{
enum class no_value : char {};

/* What a task object holds.  The state is gone as soon as the coroutine has ended. */
struct task_handle {
	task_state *live = nullptr;
	bool was_cut_short = false; /* it was cancelled, or threw */
};

template <typename T> struct handle_with : task_handle {
	static_assert(
		std::is_object_v<T> && !std::is_const_v<T>,
		"a task_of gives a plain value: for none use task, for a reference a pointer");
	static_assert(alignof(T) <= frame_alignment, "a task's frame is aligned to only 64 bytes");

	/* Whether a task that is over has nothing for a waiter that expects a value. */
	bool lacks_value() const noexcept
	{
		return !value && !std::is_same_v<T, no_value>;
	}
	static void take_value(task_handle &to, void *from) noexcept
	{
		static_cast<handle_with &>(to).value.emplace(std::move(*static_cast<T *>(from)));
	}

	std::optional<T> value;
};

/* How a task or an event has ended, for its waiters. */
struct outcome {
	enum { was_over, from_task, from_event, cancelled } how = was_over;
	const void *value = nullptr;
	const task_state *task = nullptr;
	std::exception_ptr failure = nullptr;
};

/* Makes a call.  If that throws, the wait is over, and the task is to get the exception. */
template <typename Call>
bool attempt([[maybe_unused]] std::exception_ptr &failure, Call call) noexcept
{
#ifdef GAMESCHED_EXCEPTIONS_
	try {
		return call();
	} catch (...) {
		failure = std::current_exception();
		return true;
	}
#else
	return call();
#endif
}

/* A wait, race or join inside a race or a join is a task too, but has no coroutine. */
class task_state : public graph_node
{
public:
	enum state : unsigned char { running, sleeping, waiting, ready, held, finished, gone };

	/* It is true also if C has cancelled the one node that could wake it. */
	bool is_over() noexcept
	{
		graph_node *each = this, &deepest = deepest_part();

		if (doomed || of(&deepest).state_ != sleeping || sched_node_pending(&deepest.node))
			return doomed;
		while (each && each != &deepest && of(each).links_.size() == 1)
			each = of(each).first_part();
		return each == &deepest;
	}
	/* That of the first wait below it that is pending, or else an idle one. */
	sched_node *wait_node() noexcept
	{
		auto is_pending = [](graph_node &each) { return sched_node_pending(&each.node); };
		graph_node *found = of(&deepest_part()).find(any_link, is_pending);

		if (!found)
			found = find(any_link, is_pending);
		return found ? &found->node : &deepest_part().node;
	}
	/* Its parts share its owner, unless they have their own. */
	GAMESCHED_NOINLINE_ void set_owner(roster *to)
	{
		auto shares = [before = sched_node_owner(&node)](const wait_link &link) {
			return link.kind == wait_link::to_part &&
			       sched_node_owner(&link.target->node) == before;
		};
		ring were_held;

		find(shares, [&](graph_node &each) {
			if (each.doomed || of(&each).state_ == gone)
				return false;
			each.bind(to);
			to ? each.join(to->tasks) : each.leave();
			if (of(&each).state_ == held)
				each.own_link.join(were_held);
			return false;
		});
		tell(were_held, news::pause_ended);
	}
	GAMESCHED_NOINLINE_ void end() noexcept final
	{
		driver own;

		doom(own);
		own.run();
	}
	/* That of its last wait, unless only C holds it, when it may be gone. */
	sched_queue *last_queue() const noexcept
	{
		return last.peers.alone() ? nullptr : last.queue;
	}

	task_handle *handle = nullptr;

protected:
	task_state() noexcept : graph_node(due<wake>)
	{
	}
	~task_state() = default;

	static task_state &of(any_task *task) noexcept
	{
		return *static_cast<task_state *>(task);
	}
	roster *own_roster() const noexcept
	{
		return alone() ? nullptr : owner_as_roster();
	}
	bool is_paused() const noexcept
	{
		return sched_owner_paused(sched_node_owner(&node));
	}
	bool use_callback(const void *value) noexcept
	{
		return attempt(failure_, [&] { return callback_(context_, value); });
	}
	/* The step leaves it sleeping, waiting or finished.  after_run() must follow. */
	template <typename Step> void run(Step step) noexcept
	{
		state_ = running;
		had_turn_ = true;
		caller_ = std::exchange(running_task, this);
		step();
		running_task = caller_;
	}
	void after_run(driver &by) noexcept
	{
		for (ring *each = waiters_.next(); blocks_others_ && each != &waiters_;) {
			auto &link = *static_cast<wait_link *>(std::exchange(each, each->next()));

			if (link.kind == wait_link::to_running)
				unblock(link, by);
		}
		blocks_others_ = false;
		if (state_ == finished)
			retire(by);
		else if (doomed)
			doom(by);
	}
	GAMESCHED_NOINLINE_ void drive_after_run(bool may_throw)
	{
		driver own;

		after_run(own);
		own.run();
		if (may_throw)
			own.throw_failures();
	}
	void leave_handle() noexcept
	{
		if (!handle)
			return;
		*handle = { nullptr, doomed || failure_ };
		if (!handle->was_cut_short && value_)
			move_value_(*handle, value_);
		handle = nullptr;
	}
	void take_beat(const task_state &from) noexcept
	{
		last = from.last;
		beat_ = from.beat_;
		on_beat_ = from.on_beat_;
	}
	int arm_on_root(sched_queue *inner, sched_time delay) noexcept
	{
		while (inner && inner->parent)
			inner = inner->parent;
		return sched_node_after(&node, inner, delay);
	}

	/* Tells a list's waiters of an end, and only then lets them have turns.  See rule 4. */
	template <typename Clean>
	static void announce(ring &links, const outcome &what, driver &by, Clean clean_up) noexcept
	{
		ring told;
		bool is_taken = false;

		while (!links.alone()) {
			auto &link = *static_cast<wait_link *>(links.next());
			task_state &waiter = of(link.waiter);

			/* The bookmark moves up. */
			if (link.kind == wait_link::to_part && !of(link.target).page_.alone())
				waiter.page_.replace(of(link.target).page_);
			waiter.set_link(link, wait_link::to_dying);
			link.join(told);
			is_taken |= waiter.settle(link, what, by);
		}
		if (what.failure && !is_taken)
			by.thrown.all.push_back(what.failure);
		clean_up();
		while (!told.alone())
			unblock(*static_cast<wait_link *>(told.next()), by);
	}
	/* A link's target has ended.  Returns whether this task takes its exception, if any. */
	virtual bool settle(wait_link &link, const outcome &what, driver &by) noexcept
	{
		if (doomed && what.task && !last.queue)
			last = what.task->last; /* for a when_done() above */
		if (doomed || !ends_needed_)
			return false;
		if (what.how == outcome::cancelled)
			return doom(by), false;
		if (--ends_needed_ && !what.failure)
			return true;
		ends_needed_ = 0;
		winner_ = static_cast<unsigned char>(&link - links_.data());
		failure_ = what.failure;
		if (what.task)
			take_beat(*what.task);
		else if (what.how == outcome::from_event)
			on_beat_ = false;
		for (wait_link &loser : links_) {
			if (loser.kind == wait_link::to_part)
				of(loser.target).doom(by);
			else if (loser.kind != wait_link::to_dying)
				set_link(loser, wait_link::closed);
		}
		if (state_ == waiting)
			give_turn(by);
		if (callback_ && !failure_)
			use_callback(what.value);
		return true;
	}

	task_state *host_ = this;    /* the task in whose frame this one is */
	state state_ = running;	     /* from here to caller_ is what a wait uses: 64 bytes */
	bool had_turn_ = false;	     /* false while it runs inside the call that made it */
	bool on_beat_ = false;	     /* its next timed wait counts from beat_ */
	bool counts_ticks_ = false;  /* in its last wait */
	bool polls_ = false;	     /* it is in an until() */
	bool blocks_others_ = false; /* one of its waiters' links is to_running */
	bool is_part_ = false;
	unsigned char winner_ = 0;
	unsigned ends_needed_ = 0; /* how many more links must end to decide the wait */
	sched_time beat_ = 0;	   /* when the last wait was due, on the queue of `last' */
	frame_handle frame_{};
	std::exception_ptr failure_;
	task_state *caller_ = nullptr; /* while it runs: the next running task down the stack */
	void *value_ = nullptr;	       /* that it has returned */
	void (*move_value_)(task_handle &to, void *value) = nullptr;
	/* The test of an until(), or what copies a value to where the coroutine will find it. */
	bool (*callback_)(void *context, const void *value) = nullptr;
	void *context_ = nullptr;

private:
	friend driver;

	/* Its node has run.  This is the usual way for a task to go on, so it is kept short. */
	static void wake(hook &woken)
	{
		auto &self = static_cast<task_state &>(woken);

		if (GAMESCHED_UNLIKELY_(self.state_ != sleeping)) {
			if (self.state_ != held)
				return; /* C has run a node that is not the wait */
			self.own_link.leave();
		}
		self.beat_ = self.node.due;
		self.on_beat_ = !self.counts_ticks_ && self.node.queue == self.last.queue;
		self.run([&self] { self.go_on(); });
		if (GAMESCHED_UNLIKELY_(self.state_ == finished || self.doomed ||
					self.blocks_others_))
			self.drive_after_run(true);
	}
	GAMESCHED_NOINLINE_ void tell_all(ring &links, news what, const void *value) final
	{
		std::optional<driver> own;
		driver *outer = innermost_driver;
		driver &by = outer && outer->depth >= driver::most_depth ? *outer : own.emplace();
		ring told; /* a task that begins to wait meanwhile is not told */

		told.replace(links);
		if (what == news::event_fired)
			announce(told, { outcome::from_event, value }, by, [] {});
		else if (what == news::event_died)
			announce(told, { outcome::cancelled }, by, [] {});
		while (!told.alone()) {
			task_state &each = of(static_cast<wait_link *>(told.next())->waiter);

			each.own_link.leave();
			if (what == news::pause_ended || (each.state_ == held && each.is_paused()))
				each.give_turn(by); /* which holds it again, if it is paused */
			else if (!sched_node_pending(&each.node))
				each.doom(by);
		}
		if (own)
			own->run();
		if (own && (what == news::event_fired || what == news::pause_ended))
			own->throw_failures();
	}

	/* What ends goes ahead of what resumes, so that a tree of parts ends depth first. */
	void give_turn(driver &by) noexcept
	{
		state_ = ready;
		sched_node_cancel(&node);
		turn_.join(doomed || !frame_.handle ? by.urgent_end : by.resumes);
	}
	static void unblock(wait_link &link, driver &by) noexcept
	{
		task_state &waiter = of(link.waiter);

		waiter.set_link(link, wait_link::closed);
		if (waiter.state_ == waiting && (waiter.doomed || !waiter.ends_needed_))
			waiter.give_turn(by);
	}
	void take_turn(driver &by) noexcept
	{
		state_ = waiting;
		if (blocking_links_)
			return;
		if (doomed)
			return retire(by);
		sched_owner *owner = frame_.handle && own_roster() ? &own_roster()->c : nullptr;

		if (sched_owner_paused(owner))
			return hold(*own_roster());
		run([&] {
			if (owner && owner->alive &&
			    !attempt(failure_, [=] { return owner->alive(owner); }))
				doomed = true;
			go_on();
		});
		after_run(by);
	}
	void go_on() noexcept
	{
		if (GAMESCHED_UNLIKELY_(polls_)) {
			polls_ = !use_callback(nullptr);
			if (polls_)
				return void(state_ = sleeping);
			sched_node_cancel(&node);
		}
		if (GAMESCHED_UNLIKELY_(doomed || !frame_.handle))
			state_ = doomed ? waiting : finished;
		else
			frame_.call(frame_handle::resume);
	}
	/*
	 * It waits for owner::resume().  Only nodes hear of a pause that ends in C, as a stun does,
	 * so it arms its own too, beside the stun's timer, which is the one that is not paused.
	 */
	void hold(roster &owner) noexcept
	{
		sched_queue *inner = last_queue();
		auto note_stun = [](sched_node *each, void *found) {
			if (sched_node_paused(each))
				return 0;
			*static_cast<sched_queue **>(found) = sched_node_queue(each);
			return 1;
		};

		if (!owner.c.pauses)
			sched_owner_walk(&owner.c, note_stun, &inner);
		arm_on_root(inner, 0);
		own_link.join(owner.paused);
		state_ = held;
		on_beat_ = counts_ticks_ = false;
	}

	/* Dooms it and all its parts, and gives each a turn, from the top down. */
	void doom(driver &by) noexcept
	{
		ring to_do, marker;

		turn_.join(to_do);
		while (task_state *each = ring_of<task_state>::pop(to_do)) {
			each->doomed = true;
			if (each->dismissed) /* or owner::cancel() would walk its parts again */
				each->leave();
			marker.join(*to_do.next());
			for (wait_link &link : each->links_) {
				each->let_go(link);
				if (link.kind == wait_link::to_part)
					of(link.target).turn_.join(marker);
			}
			marker.leave();
			if (each->own_link.kind == wait_link::closed)
				each->own_link.leave();
			if (each->state_ == running)
				sched_node_cancel(&each->node);
			else if (each->state_ != gone)
				each->give_turn(by);
		}
	}
	/* What becomes of a doomed task's link to an event or a named task. */
	void let_go(wait_link &link) noexcept
	{
		if (link.kind == wait_link::to_event)
			set_link(link, wait_link::closed);
		if (link.kind != wait_link::to_named)
			return;
		task_state &target = of(link.target), *user = nullptr;

		/* A local's destructor would end it anyway, but one level deeper in the stack. */
		if (host_->doomed && host_->frame_.holds(target.handle))
			return set_link(link, wait_link::to_part, &target);
		for (task_state *each = running_task; each; each = each->caller_)
			if (target.is_at_or_above(*each, any_link))
				user = each; /* rule 3: the outermost runs for longest */
		set_link(link, user ? wait_link::to_running : wait_link::closed, user);
		if (user)
			user->blocks_others_ = true;
	}
	void retire(driver &by) noexcept
	{
		outcome what{ doomed ? outcome::cancelled : outcome::from_task, value_, this,
			      state_ == finished ? failure_ : nullptr };

		state_ = gone;
		sched_node_cancel(&node);
		leave();
		bind(nullptr);
		announce(waiters_, what, by, [this] {
			leave_handle();
			if (frame_.handle)
				frame_.call(frame_handle::destroy);
		});
	}

	ring_of<task_state> turn_{ this }; /* in a driver's list, while it is ready */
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
