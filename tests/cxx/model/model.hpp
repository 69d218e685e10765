/*
 * Runs a program by the rules of gamesched-task(3), gamesched-event(3) and gamesched-owner(3),
 * with no coroutine and none of the library.  It searches and recurses, and frees nothing.
 *
 * Where the pages leave the order open, it takes these:
 * 1. Woken tasks run first in, first out, within the call that woke them.
 * 2. A fire or a task's end settles the races of all its waiters before any of them runs.
 * 3. Endings come before the next resume: a task's parts, then the task, then its waiters.
 * 4. A call from inside a task or a destructor does its own work before it returns.
 * 5. An owner's cancel marks all its tasks, and then ends them in the order in which they joined.
 *    One that a destructor wakes meanwhile, by a fire or a resume, ends inside that call.
 * 6. A nested race or join passes its end upwards after its losers have ended, before any resume.
 * 7. A local task that its holder awaits ends like a part, and any other with that local.
 * 8. A race's losers end in the order of the arguments.  A loser that itself fires the winning
 *    event runs on to its next co_await, and the waiter goes on after that.
 * 9. If a destructor cancels an owner that is being cancelled, that call leaves the remaining tasks
 *    to the first.  If it destroys the owner, they end there, except that task and its parts.
 * 10. A waiter that is ended before it goes on, as in a pause, drops the exception it was to get.
 * At any other open point it calls unspecified(), and the logs are compared only up to there.
 */
#ifndef TESTS_CXX_MODEL_MODEL_HPP
#define TESTS_CXX_MODEL_MODEL_HPP

#include "program.hpp"

#include <algorithm>
#include <cerrno>
#include <deque>
#include <functional>
#include <map>
#include <utility>

class model
{
public:
	explicit model(const program &code) : code_(code)
	{
		for (auto &each : owners_)
			each = &all_owners_.emplace_back();
		for (int &each : events_)
			each = ++made_;
		for (int &each : clocks_)
			each = ++made_;
		try {
			for (const step &each : code.outside)
				outside(each);
			closing_ = true;
			for (const step &each : code.ending)
				outside(each);
			complete = true;
		} catch (open_point) {
		}
	}

	std::vector<entry> log;
	/* The fewest and most blocks of memory after each outside step. */
	std::vector<std::pair<int, int>> blocks_after;
	bool complete = false;
	/* How many names reach() is given. */
	static constexpr int features = 55;
	static inline std::map<std::string_view, long> reached, open_points;

private:
	struct open_point {
	};
	struct task;
	struct owner {
		int pauses = 0;
		std::vector<task *> tasks;
	};
	/* When the last timed wait was due.  It is `vague` if the pages leave that open. */
	struct beat {
		int clock = -1, due = 0;
		bool vague = false;
	};
	/* Besides the letters of a shape, 'a' is an after(). */
	struct wait {
		char kind;
		operands of;
		task *waiter;
		wait *parent = nullptr;
		std::vector<wait *> arguments = {};
		task *target = nullptr;
		owner *called_by = nullptr;
		bool live = true, frozen = false, decided = false;
		int event = 0, end = 0, left = 0;
	};
	struct task {
		int id;
		const script *code;
		size_t next = 0;
		enum {
			running,
			waiting,
			woken,
			held,
			blocked,
			dying,
			returned,
			stopped
		} state = running;
		/* An owner's cancel dooms a task some time before the ending comes to it. */
		bool doomed = false, come_to = false, ending = false, was_held_back = false;
		int value = 0, error = 0;
		owner *own = nullptr;
		task *whole = nullptr;
		std::vector<task *> parts = {}, named = {}, holds_back = {};
		std::vector<task *> locals = {}; /* those started for the current await */
		wait *awaited = nullptr;
		beat last = {};

		bool over() const
		{
			return state >= returned;
		}
	};
	/* The work of one call into the library. */
	struct work {
		std::deque<std::function<void()>> endings;
		std::deque<task *> woken;
		std::vector<int> errors;
	};
	using waits = std::vector<wait *>;

	static void unspecified(bool here, std::string_view what)
	{
		if (here) {
			open_points[what]++;
			throw open_point();
		}
	}
	static void reach(std::string_view feature, bool here = true)
	{
		reached[feature] += here;
	}
	void note(std::string_view what, int who, int value = 0)
	{
		log.push_back({ what, who, value, now_ });
	}
	template <typename Test> waits live(Test test)
	{
		waits found;

		for (wait *each : begun_)
			if (each->live && test(*each))
				found.push_back(each);
		return found;
	}
	waits waiters_of(task *t)
	{
		return live([&](wait &w) { return w.target == t; });
	}
	static owner *owner_of(task *t)
	{
		return t->own || !t->whole ? t->own : owner_of(t->whole);
	}
	static bool paused(owner *o)
	{
		return o && o->pauses;
	}
	static bool lives(task *t)
	{
		return !t->over();
	}
	static long live_parts(task *t)
	{
		return std::count_if(t->parts.begin(), t->parts.end(), lives);
	}
	bool awaits(task *t, task *other, bool losers_too = true)
	{
		for (task *part : t->parts)
			if (losers_too && lives(part) && awaits(part, other))
				return true;
		return t == other || !live([&](wait &w) {
					      return w.waiter == t && w.target &&
						     awaits(w.target, other, losers_too);
				      }).empty();
	}
	/* The same, but a task that is ending still counts the named tasks that it awaited. */
	bool awaited(task *t, task *other)
	{
		std::vector<task *> found = { t };

		for (size_t i = 0; i < found.size(); i++)
			for (task &each : tasks_)
				if (lives(&each) && awaits(found[i], &each))
					for (task *named : each.named)
						if (!std::count(found.begin(), found.end(), named))
							found.push_back(named);
		return std::any_of(found.begin(), found.end(),
				   [&](task *each) { return awaits(each, other); });
	}
	static bool is_part(task *t, task *of)
	{
		return t && (t == of || is_part(t->whole, of));
	}
	static bool doomed_above(task *t)
	{
		return t && (t->doomed || doomed_above(t->whole));
	}
	/* Whether an ending that is under way has yet to reach it. */
	bool threatened(task *t)
	{
		if (t->whole && (t->whole->doomed || threatened(t->whole)))
			return true;
		for (wait *w : waiters_of(t))
			if (w->kind == 'l' && (w->waiter->doomed || threatened(w->waiter)))
				return true;
		for (task &other : tasks_)
			if (&other != t && (other.doomed || other.state == task::stopped) &&
			    awaits(t, &other, false))
				return true;
		return false;
	}

	/* A wait keeps its remaining time or ticks while its owner is paused. */
	void follow_pauses()
	{
		for (wait *w : live([](wait &) { return true; })) {
			bool frozen = paused(w->waiter ? owner_of(w->waiter) : w->called_by);

			if (frozen == std::exchange(w->frozen, frozen))
				continue;
			if (w->kind != 'w' && w->kind != 'a')
				w->left = std::max(w->left, 1);
			else if (frozen)
				w->left = std::max(w->end - now(*w), 0);
			else
				w->end = now(*w) + w->left;
		}
		for (task &t : tasks_)
			unspecified(t.state == task::held && !paused(owner_of(&t)),
				    "a held task leaves its owner");
	}
	int now(const wait &w) const
	{
		return now_[size_t(w.of.clock)];
	}

	void end_soon(task *t, work &call)
	{
		call.endings.emplace_back([this, t, &call] { end(t, call); });
	}
	/* It and its parts will never go on. */
	void doom(task *t)
	{
		if (t->over())
			return;
		t->doomed = t->come_to = true;
		for (wait *w : live([&](wait &each) {
			     return each.waiter == t && (each.kind == 'n' || each.kind == 'v');
		     }))
			t->named.push_back(w->target);
		for (wait *w :
		     live([&](wait &each) { return each.waiter == t && each.kind == 'l'; }))
			make_part(w->target, t);
		abandon(t->awaited, nullptr);
		for (task *part : t->parts)
			doom(part);
	}
	static void make_part(task *local, task *of)
	{
		reach("a local task ends like a part", lives(local));
		local->whole = of;
		of->parts.push_back(local);
	}
	/* Each destructor is a call of its own. */
	void destroy_local_tasks(task *t)
	{
		while (!t->locals.empty()) {
			task *local = t->locals.back();
			work call;

			t->locals.pop_back();
			reach("a local task ends with its scope", lives(local));
			if (lives(local))
				end_soon(local, call);
			finish(call);
		}
	}
	static bool has_doomed_part(task *t)
	{
		auto ends = [](task *part) {
			return lives(part) && (part->doomed || has_doomed_part(part));
		};

		return std::any_of(t->parts.begin(), t->parts.end(), ends) ||
		       std::any_of(t->locals.begin(), t->locals.end(), ends);
	}
	static bool has_live_part(wait *w)
	{
		return w->kind == 't' || w->kind == 'p'
			       ? lives(w->target)
			       : std::any_of(w->arguments.begin(), w->arguments.end(),
					     has_live_part);
	}
	/* A loser of an inner race loses `again` if the outer one is decided before it has ended.
	 */
	void abandon(wait *w, work *losers, bool again = false)
	{
		if (!w)
			return;
		if (w->live && (w->kind == 'n' || w->kind == 'v') && w->target && w->parent &&
		    w->parent->parent && (!losers || !w->parent->live))
			for (task &each : tasks_)
				unspecified(each.state == task::running && awaits(w->target, &each),
					    "a nested race ends while a task that it names runs");
		bool was_live = std::exchange(w->live, false);

		if ((was_live || again) && losers && (w->kind == 't' || w->kind == 'p') &&
		    lives(w->target)) {
			reach("a part loses");
			unspecified(has_doomed_part(w->target), "a loser has losers of its own");
			doom(w->target);
			end_soon(w->target, *losers);
		}
		for (wait *each : w->arguments)
			abandon(each, losers, was_live && w->decided);
	}
	/* The wait is over, and tells the race, join or task above it. */
	void settle(wait *w, int value, int error, beat last, work &call)
	{
		task *t = w->waiter;
		wait *above = w->parent;

		unspecified(t->doomed ? above != nullptr : threatened(t),
			    "a task is woken before an ending reaches it");
		reach("a fire reaches a task that its owner is ending", t->doomed);
		if (t->doomed)
			return end_soon(t, call);
		for (wait *each : w->arguments)
			abandon(each, &call);
		if (above && !w->arguments.empty() && !std::exchange(w->decided, true)) {
			call.endings.emplace_back([=, this, &call] {
				unspecified(w->live && has_live_part(w),
					    "a nested race has a running loser");
				if (w->live)
					settle(w, value, error, last, call);
			});
			return;
		}
		w->live = false;
		if (!above) {
			t->value = value;
			t->error = error;
			t->last = last;
			if (t->state == task::waiting) {
				t->state = task::woken;
				call.woken.push_back(t);
			}
			return;
		}

		waits &all = above->arguments;

		reach("a nested race or join ends", !w->arguments.empty());
		if (above->kind == '(')
			settle(above, int(std::find(all.begin(), all.end(), w) - all.begin()),
			       error, last, call);
		else if (error ||
			 std::none_of(all.begin(), all.end(), [](wait *a) { return a->live; }))
			settle(above, 0, error, last, call);
	}

	void end(task *t, work &call)
	{
		if (t->over())
			return;
		doom(t);
		reach("a running task is ended", t->state == task::running);
		unspecified(t->state == task::running && live_parts(t),
			    "a loser's destructor cancels a waiter that did not wait");
		if (t->state == task::running || t->state == task::dying)
			return;
		unspecified(t->ending, "a task is ended from its part's destructor");
		t->ending = true;
		for (task *part : t->parts) {
			unspecified(busy(part) && live_parts(t) > 1,
				    "a running part has others beside it");
			end(part, call);
		}
		t->ending = false;
		if (live_parts(t)) {
			t->state = task::blocked;
			return;
		}
		for (task *other : t->named) {
			unspecified(other->doomed && lives(other) && other->state != task::running,
				    "a task is used as it ends");
			for (task &each : tasks_) {
				unspecified(each.state == task::dying && awaited(other, &each),
					    "a task is used as it ends");
				if (each.state == task::running && awaited(other, &each)) {
					reach("a task outlives its cancel for a named task");
					unspecified(std::exchange(t->was_held_back, true),
						    "an ending is held back a second time");
					return each.holds_back.push_back(t);
				}
			}
		}
		t->state = task::dying;
		destroy_local_tasks(t);
		destroy_local(t);
		t->state = task::stopped;
		for (task &other : tasks_)
			unspecified(lives(&other) &&
					    std::count(other.named.begin(), other.named.end(), t),
				    "a task is to end for two reasons");
		for (wait *w : waiters_of(t)) {
			reach("a waiter ends with a task");
			if (w->live)
				lose_argument(w, call);
		}
		unblock(t->whole, call);
	}
	void lose_argument(wait *w, work &call)
	{
		unspecified(w->parent && w->parent->parent && live_parts(w->waiter),
			    "a nested argument is cancelled beside parts");
		unspecified(doomed_above(w->waiter) || has_doomed_part(w->waiter),
			    "a task is to end for two reasons");
		for (task &other : tasks_)
			for (task *above = w->waiter->whole; above; above = above->whole)
				unspecified(other.state == task::dying &&
						    awaits(above, &other, false),
					    "a task is to end for two reasons");
		doom(w->waiter);
		end_soon(w->waiter, call);
	}
	static bool busy(task *t)
	{
		return t->state == task::running || t->state == task::dying ||
		       std::any_of(t->parts.begin(), t->parts.end(), busy);
	}
	/* A task that had to wait for a running part can now end, or go on. */
	void unblock(task *t, work &call)
	{
		if (!t || t->state != task::blocked || t->ending || live_parts(t))
			return;
		reach(t->doomed ? "a task outlives its cancel for a part"
				: "a loser fires the winner");
		t->state = task::woken;
		t->doomed ? end_soon(t, call) : call.woken.push_back(t);
	}
	void destroy_local(task *t)
	{
		destructors_++;
		call_back("destroyed", t->id, t->code->last);
		destructors_--;
	}

	static void end_all(work &call)
	{
		for (auto &each : std::exchange(call.endings, {})) {
			each();
			end_all(call);
		}
	}
	void finish(work &call)
	{
		while (!call.endings.empty() || !call.woken.empty()) {
			if (!call.endings.empty()) {
				end_all(call);
				continue;
			}

			task *t = call.woken.front();

			call.woken.pop_front();
			if (t->state == task::woken && !t->doomed)
				resume(t, call);
		}
		reach("several exceptions at once", call.errors.size() > 1);
		if (call.errors.size() > 1)
			throw number_of_failures(call.errors);
		if (!call.errors.empty())
			throw int(call.errors[0]);
	}
	void resume(task *t, work &call)
	{
		unspecified(threatened(t), "a task is woken before an ending reaches it");
		if (live_parts(t)) {
			t->state = task::blocked;
		} else if (!paused(owner_of(t))) {
			run(t, call);
		} else {
			reach("a paused waiter is held");
			t->state = task::held;
			t->last = {};
		}
	}

	task *start(const operands &it)
	{
		int id = int(tasks_.size()) + 1;
		task *t = &tasks_.emplace_back(task{ id, &code_.of(id, it.script) });
		work call;

		if (!running_.empty() && !paused(owner_of(running_.back())))
			t->last = running_.back()->last;
		note("started", id);
		int error = run(t, call);

		reach("a task throws before its first wait", error);
		finish(call);
		return t;
	}
	/* Gives the exception that has left the task, if any. */
	int run(task *t, work &call)
	{
		int error = 0;

		t->state = task::running;
		running_.push_back(t);
		for (; !error && t->next < t->code->steps.size(); t->next++) {
			const step &it = t->code->steps[t->next];

			try {
				if (it.what != op::await) {
					act(it, t->id);
					continue;
				}
				if (!t->awaited && !await(t, it, call)) {
					running_.pop_back();
					release(t, call);
					return 0;
				}
				t->awaited = nullptr;
				if (t->error)
					throw std::exchange(t->error, 0);
				reach(shapes[it.shape]);
				note("resumed", t->id, t->value);
				destroy_local_tasks(t);
			} catch (int thrown) {
				destroy_local_tasks(t);
				reach("an await throws", it.what == op::await);
				if (it.catches && it.what != op::raise)
					note("caught", t->id, thrown);
				else
					error = thrown;
			}
		}
		destroy_local(t);
		running_.pop_back();
		release(t, call);
		leave(t, error, call);
		return error;
	}
	void release(task *t, work &call)
	{
		unspecified(t->holds_back.size() + t->doomed > 1,
			    "the order of endings that a running task held back");
		for (task *each : std::exchange(t->holds_back, {}))
			end_soon(each, call);
	}
	void leave(task *t, int error, work &call)
	{
		waits waiters = waiters_of(t);

		unspecified(t->doomed && !waiters.empty(), "a cancelled task returns to a waiter");
		t->state = error || t->doomed ? task::stopped : task::returned;
		if (error && std::all_of(waiters.begin(), waiters.end(),
					 [](wait *w) { return doomed_above(w->waiter); }))
			call.errors.push_back(error);
		reach("a task has several waiters", waiters.size() > 1);
		auto state = std::exchange(t->state, task::returned);
		for (wait *w : waiters) {
			if (w->live)
				settle(w, w->kind == 'p' || w->kind == 'v' ? 1000 + t->id : 0,
				       error, t->last, call);
		}
		t->state = state;
		unblock(t->whole, call);
	}

	wait *begin(const wait &w)
	{
		return begun_.emplace_back(&all_waits_.emplace_back(w));
	}
	/* Makes the tree of a shape, and starts its parts. */
	wait *parse(task *t, const char *&shape, const operands *&leaf, waits &leaves)
	{
		wait *w = &all_waits_.emplace_back(wait{ *shape++, {}, t });

		if (w->kind >= 'a') {
			w->of = *leaf++;
			if (w->kind == 't' || w->kind == 'p' || w->kind == 'l')
				t->locals.push_back(w->target = start(w->of));
			leaves.push_back(w);
			return w;
		}
		while (*shape != ')' && *shape != ']')
			w->arguments.emplace_back(parse(t, shape, leaf, leaves))->parent = w;
		shape++;
		return w;
	}
	/* Whether the task goes straight on. */
	bool await(task *t, const step &it, work &call)
	{
		const char *shape = shapes[it.shape].data();
		const operands *leaf = it.leaves.data();
		waits leaves, over, failed;
		wait *root = parse(t, shape, leaf, leaves);
		int error = 0;

		note("awaits", t->id, it.shape);
		t->awaited = root;
		t->parts.clear();
		t->named.clear();
		for (wait *w : leaves)
			unspecified(w->target && awaits(w->target, t),
				    "a new part already awaits its waiter");
		for (wait *w : leaves) {
			if (w->target && w->kind != 'l') {
				t->parts.push_back(w->target);
				w->target->whole = t;
			}
		}
		for (wait *w : leaves)
			if (w->kind == 'n' || w->kind == 'v')
				w->target = slots_[w->kind == 'v' ? w->of.value_slot()
								  : w->of.plain_slot()];
		if (t->doomed || threatened(t)) {
			unspecified(!t->doomed, "a task is woken before an ending reaches it");
			unspecified(live_parts(t) > 1,
				    "a cancelled task has started several parts");
			return give_up(t, leaves, call);
		}
		for (wait *w : leaves) {
			bool alone = w == root, valued = w->kind == 'p' || w->kind == 'v';
			task *other = w->target;

			unspecified(other && lives(other) && other->doomed,
				    "a task is used as it ends");
			if (w->kind == 'v' && !other)
				error = -EINVAL;
			else if (other && awaits(other, t))
				error = -EDEADLK;
			else if (!other || other->state != task::stopped || (alone && !valued)) {
				if (other ? other->over()
					  : w->kind == 'n' || (w->kind == 'k' && !w->of.count) ||
						    (w->kind == 'u' && flags_[w->of.flag]))
					over.push_back(w);
				continue;
			}
			failed.push_back(w);
		}
		unspecified(failed.size() > 1 || (!failed.empty() && !over.empty() &&
						  shapes[it.shape].find('(') != size_t(-1)),
			    "a failed argument beside one that is over");
		reach("a task would wait for itself", error == -EDEADLK);
		unspecified(!failed.empty() && failed[0]->parent && failed[0]->parent->parent &&
				    live_parts(t) > 1,
			    "a nested argument is cancelled beside parts");
		if (!failed.empty() && !error)
			return give_up(t, leaves, call);

		work losers;
		beat last = t->last;

		last.vague |= !over.empty();
		for (wait *w : leaves)
			if (!std::count(over.begin(), over.end(), w) && !error)
				arm(w, t->last);
		follow_pauses();
		if (error)
			settle(failed[0], 0, error, last, losers);
		finish(losers);
		for (wait *w : over) {
			if (w->live)
				settle(w,
				       w->kind == 'p' || w->kind == 'v' ? 1000 + w->target->id : 0,
				       0, last, losers);
			finish(losers);
		}
		unspecified(t->doomed, "a loser's destructor cancels a waiter that did not wait");
		if (root->live) {
			t->state = task::waiting;
			return false;
		}
		unspecified(live_parts(t),
			    "a race that is over at once has a loser that cannot end yet");
		return true;
	}
	/* A race or join still names its tasks. */
	bool give_up(task *t, const waits &leaves, work &call)
	{
		for (wait *w : leaves) {
			if (!w->target)
				continue;
			if (w->parent && w->kind == 'l')
				make_part(w->target, t);
			if (w->parent && w->target->whole != t && !awaits(w->target, t))
				t->named.push_back(w->target);
		}
		t->doomed = true;
		t->state = task::waiting;
		end_soon(t, call);
		return false;
	}
	void arm(wait *w, beat last)
	{
		bool late = w->kind == 'w' && last.clock == clocks_[w->of.clock] &&
			    last.due != now(*w) && !paused(owner_of(w->waiter));

		unspecified(late && last.vague, "the time that a wait counts from");
		reach("a wait catches up", late);
		w->end = (late ? last.due : now(*w)) + w->of.count + 1;
		w->left = w->kind == 'k' ? w->of.count : 1;
		w->event = w->kind == 'e' ? events_[w->of.event] : 0;
		begun_.push_back(w);
	}

	/* The order of a pass is in gamesched-time(7). */
	wait *next_due()
	{
		waits ticks =
			live([&](wait &w) { return !w.frozen && counts_ticks(w) && !w.left; });
		waits timed = live([&](wait &w) {
			return !w.frozen && (w.kind == 'w' || w.kind == 'a') && w.end <= now(w);
		});
		wait *first = nullptr;

		if (!ticks.empty())
			return ticks[0];
		for (wait *w : timed) {
			unspecified(stopped_[w->of.clock], "a wait is due on a stopped clock");
			unspecified(w->end <= restarted_[w->of.clock] && timed.size() > 1,
				    "a wait was due before its clock restarted");
			if (!first || w->end - now(*w) < first->end - now(*first))
				first = w;
		}
		return first;
	}
	static bool counts_ticks(wait &w)
	{
		return w.kind == 'k' || w.kind == 'u';
	}
	void pass()
	{
		broken_ = true;
		while (wait *w = next_due()) {
			work call;

			if (w->kind == 'a') {
				w->live = false;
				reach("after() calls");
				call_back("called", 0, code_.tasks[w->of.script].last);
			} else if (w->kind == 'u' && !flags_[w->of.flag]) {
				w->left = 1;
			} else {
				settle(w, 0, 0,
				       { w->kind == 'w' ? clocks_[w->of.clock] : -1, w->end },
				       call);
			}
			finish(call);
		}
		broken_ = false;
	}
	void frame(int elapsed)
	{
		if (broken_)
			pass();
		for (size_t i = 0; i < clocks; i++)
			now_[i] += stopped_[i] ? 0 : elapsed;
		for (wait *w :
		     live([](wait &each) { return counts_ticks(each) && !each.frozen; })) {
			reach("a stopped clock holds a wait", stopped_[w->of.clock]);
			w->left -= !stopped_[w->of.clock];
		}
		pass();
	}

	void bind(task *t, owner *o)
	{
		if (!t)
			return;
		unspecified(lives(t) && (t->doomed || threatened(t)), "a task is used as it ends");
		if (t->own)
			std::erase(t->own->tasks, t);
		if ((t->own = o))
			o->tasks.push_back(t);
		follow_pauses();
	}
	void cancel(owner *o, work &call)
	{
		for (wait *w : live([&](wait &each) { return each.called_by == o; }))
			w->live = false;
		for (task *t : o->tasks) {
			reach("an owner ends a task", lives(t));
			unspecified(t->doomed && t->state > task::running && t->state < task::dying,
				    "an owner is cancelled as its tasks end");
			t->doomed |= lives(t);
			end_soon(t, call);
		}
	}
	/* A new one takes its place.  Its tasks end in the order in which they would have run. */
	void kill_clock(int clock, work &call)
	{
		waits lost = live([&](wait &w) {
			return w.of.clock == clock && (w.kind == 'w' || counts_ticks(w));
		});
		auto order = [](wait *w) {
			return counts_ticks(*w) ? std::pair(0, w->left) : std::pair(1, w->end);
		};

		for (wait *w : lost) {
			unspecified(w->waiter->state == task::running || threatened(w->waiter),
				    "a task is to end for two reasons");
			for (wait *other : lost)
				unspecified(other->waiter != w->waiter &&
						    (w->parent || w->frozen || stopped_[clock]),
					    "the order of endings with a clock");
		}
		std::stable_sort(lost.begin(), lost.end(),
				 [&](wait *a, wait *b) { return order(a) < order(b); });
		for (wait *w : lost) {
			reach(w->parent ? "the clock of an argument dies" : "a task's clock dies");
			if (w->live)
				lose_argument(w, call);
		}
		for (wait *w : live([&](wait &each) { return each.kind == 'a'; }))
			if (w->of.clock == clock)
				w->live = false;
		clocks_[clock] = ++made_;
		now_[size_t(clock)] = restarted_[clock] = 0;
		stopped_[clock] = false;
	}
	void act(const step &it, int who)
	{
		task *&slot = slots_[it.slot % slots], *old = nullptr;
		owner *&o = owners_[std::max(it.owner, 0)];
		waits listeners = live([&](wait &w) { return w.event == events_[it.event]; });
		bool named = slot && lives(slot);
		work call;

		note("does", who, int(it.what));
		switch (it.what) {
		case op::raise:
			throw int(who);
		case op::start:
			reach("a destructor starts a task", destructors_);
			old = start(it);
			std::swap(old, slot);
			break;
		case op::spawn:
			old = start(it);
			bind(std::exchange(old, nullptr), o);
			break;
		case op::bind:
			bind(slot, it.count ? o : nullptr);
			break;
		case op::detach:
			bind(slot, o);
			slot = nullptr;
			break;
		case op::cancel:
			reach("a destructor ends a task", named && destructors_);
			old = slot;
			break;
		case op::drop:
			old = std::exchange(slot, nullptr);
			break;
		case op::ask:
			unspecified(named && (slot->doomed || threatened(slot)),
				    "a task is used as it ends");
			reach(named ? "done() is false" : "done() is true");
			note("done", who, !named);
			break;
		case op::fire:
			fired_++;
			for (wait *w : listeners)
				unspecified(w->waiter->doomed && listeners.size() > 1,
					    "a task is to end for two reasons");
			reach(destructors_ ? "a destructor fires"
			      : who	   ? "a task fires"
					   : "a fire from outside",
			      !listeners.empty());
			for (wait *w : listeners)
				if (w->live)
					settle(w, fired_, 0, {}, call);
			break;
		case op::kill_event:
			reach("an awaited event dies", !listeners.empty());
			events_[it.event] = ++made_;
			for (wait *w : listeners)
				unspecified(threatened(w->waiter),
					    "a task is to end for two reasons");
			for (wait *w : listeners)
				lose_argument(w, call);
			break;
		case op::kill_clock:
			kill_clock(it.clock, call);
			break;
		case op::flip:
			flags_[it.flag] ^= true;
			break;
		case op::pause:
			o->pauses++;
			follow_pauses();
			break;
		case op::resume:
			o->pauses -= o->pauses > 0;
			for (task &t : tasks_) {
				bool held = t.state == task::held;

				if (owner_of(&t) != o || paused(o))
					continue;
				if (held && doomed_above(&t) && !t.come_to)
					end_soon(&t, call);
				if (held) {
					t.state = task::woken;
					call.woken.push_back(&t);
				}
			}
			unspecified(call.woken.size() > 1, "the order of held tasks");
			reach("resume() runs a task", !call.woken.empty());
			follow_pauses();
			break;
		case op::cancel_owner:
			cancel(o, call);
			break;
		case op::kill_owner:
			cancel(std::exchange(o, &all_owners_.emplace_back()), call);
			break;
		case op::after:
			begin({ 'a', it, nullptr })->called_by = o;
			begun_.back()->end = now(*begun_.back()) + it.count + 1;
			follow_pauses();
			break;
		case op::start_clock:
			if (stopped_[it.clock])
				restarted_[it.clock] = now_[size_t(it.clock)];
			[[fallthrough]];
		case op::stop_clock:
			stopped_[it.clock] = it.what == op::stop_clock;
			break;
		case op::frame:
			frame(it.count);
			break;
		/* A move changes nothing. */
		case op::move_task:
			reach("an awaited task moves", named && !waiters_of(slot).empty());
			break;
		case op::move_event:
			reach("an awaited event moves", !listeners.empty());
			break;
		case op::move_owner:
			reach("an owner moves with tasks",
			      std::any_of(o->tasks.begin(), o->tasks.end(), lives));
			break;
		default:
			reach("a clock moves with waits", !live([&](wait &w) {
								   return w.kind == 'w' &&
									  w.of.clock == it.clock;
							   }).empty());
		}
		if (old)
			end_soon(old, call);
		finish(call);
	}
	bool attempt(const step &it, int who)
	{
		try {
			act(it, who);
			return true;
		} catch (int thrown) {
			reach(it.what == op::frame ? "a frame throws" : "a call throws");
			note("caught", who, thrown);
			return false;
		}
	}
	void call_back(std::string_view what, int who, const step &it)
	{
		note(what, who);
		if (!closing_ && it.what != op::nothing)
			attempt(it, who);
	}
	void outside(step it)
	{
		while (!attempt(it, 0) && it.what == op::frame)
			it.count = 0;
		note("step", 0);

		/* A task that is over may keep its frame for as long as an object holds it. */
		int fewest = int(live([](wait &w) { return w.kind == 'a'; }).size()), kept = 0;

		for (task &t : tasks_) {
			fewest += lives(&t);
			kept += lives(&t) ? int(t.parts.size()) - int(live_parts(&t))
					  : int(std::count(slots_, slots_ + slots, &t));
		}
		blocks_after.emplace_back(fewest, fewest + kept);
	}

	const program &code_;
	std::deque<task> tasks_;
	std::deque<wait> all_waits_;
	std::deque<owner> all_owners_;
	waits begun_;
	std::vector<task *> running_;
	task *slots_[slots] = {};
	owner *owners_[owners];
	std::array<int, clocks> now_ = {};
	/* Each event and clock that is made has a new number. */
	int events_[events], clocks_[clocks], restarted_[clocks] = {}, made_ = 0, fired_ = 0,
					      destructors_ = 0;
	bool stopped_[clocks] = {}, flags_[flags] = {}, closing_ = false, broken_ = false;
};

#endif
