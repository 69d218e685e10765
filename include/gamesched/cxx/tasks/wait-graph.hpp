/* Which task waits for which.  Nothing here recurses, however long a chain of tasks is. */
#ifndef GAMESCHED_CXX_WAIT_GRAPH_HPP
#define GAMESCHED_CXX_WAIT_GRAPH_HPP

#include <gamesched/cxx/timers/any-task.hpp>
#include <span>

namespace gamesched::detail
{
/* A task is `above' those that it waits for, and all that they wait for. */
class graph_node : public any_task
{
protected:
	using any_task::any_task;
	~graph_node() = default;

	/* Every change to one of this task's links goes through here, to keep the count. */
	void set_link(wait_link &link, wait_link::kinds kind, graph_node *target = nullptr) noexcept
	{
		blocking_links_ += kind >= wait_link::to_part;
		blocking_links_ -= link.kind >= wait_link::to_part;
		link.kind = kind;
		link.target = target;
		if (target)
			link.join(target->waiters_);
		else
			link.leave();
	}
	static constexpr auto any_link = [](const wait_link &) { return true; };

	/* The first task that passes the test, of this one and those below it, depth first. */
	template <typename Follow, typename Test>
	graph_node *find(Follow follow, Test test) noexcept
	{
		for (walk below(*this, down); below.at; below.step(follow))
			if (!below.links_seen && test(*below.at))
				return below.at;
		return nullptr;
	}
	/* It looks from both ends in turn, so a long chain on only one side costs nothing. */
	template <typename Follow> bool is_at_or_above(graph_node &other, Follow follow) noexcept
	{
		walk below(*this, down), above(other, up);

		for (; below.at && above.at; below.step(follow), above.step(follow))
			if (below.at == &other || above.at == this)
				return true;
		return false;
	}

	/*
	 * The first part of the first part, and so on down.  A bookmark stays there, so that asking
	 * in each frame costs O(1) while states hand over to one another.
	 */
	graph_node &deepest_part() noexcept
	{
		graph_node *each = ring_of<graph_node>::pop(bookmark_);

		for (graph_node *part = each ? each : this; part; part = part->first_part())
			each = part;
		each->page_.leave();
		each->page_.join(bookmark_);
		return *each;
	}
	graph_node *first_part() const noexcept
	{
		for (const wait_link &link : links_)
			if (link.kind == wait_link::to_part)
				return static_cast<graph_node *>(link.target);
		return nullptr;
	}

	std::span<wait_link> links_{ &own_link, 1 }; /* or those of a race or a join */
	ring waiters_;
	ring bookmark_; /* holds the page_ of one task, or nothing */
	ring_of<graph_node> page_{ this };
	unsigned blocking_links_ = 0;

private:
	enum way { down, up };

	/* Comes to each task once.  Those that it has found form a circle, through next_found_. */
	struct walk {
		walk(graph_node &from, way to) noexcept : direction(to), first(&from)
		{
			at = newest = from.next_found_[to] = &from;
		}
		walk(const walk &) = delete;
		~walk()
		{
			for (graph_node *each = first; each->next_found_[direction];)
				each = std::exchange(each->next_found_[direction], nullptr);
		}

		/* Looks at one link, or moves on to the next task.  `at' is null at the end. */
		template <typename Follow> void step(Follow follow) noexcept
		{
			if (wait_link *link = next_link()) {
				if (link->target && follow(*link))
					add(direction == down ? link->target : link->waiter);
				return;
			}
			newest = at->next_found_[direction];
			at = newest == first ? nullptr : newest;
			links_seen = 0;
		}
		wait_link *next_link() noexcept
		{
			std::size_t index = links_seen++;

			if (direction == down)
				return index < at->links_.size() ? &at->links_[index] : nullptr;
			waiter = index ? waiter->next() : at->waiters_.next();
			return waiter == &at->waiters_ ? nullptr : static_cast<wait_link *>(waiter);
		}
		void add(any_task *task) noexcept
		{
			auto *found = static_cast<graph_node *>(task);

			if (found->next_found_[direction])
				return;
			found->next_found_[direction] = newest->next_found_[direction];
			newest = newest->next_found_[direction] = found;
		}

		way direction;
		graph_node *first, *at, *newest;
		std::size_t links_seen = 0;
		ring *waiter = nullptr;
	};

	graph_node *next_found_[2] = {};
};
} // namespace gamesched::detail

#endif
