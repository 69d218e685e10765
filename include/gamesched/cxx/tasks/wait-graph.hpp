/* Which task waits for which.  Nothing here recurses, however long a chain of tasks is. */
#ifndef GAMESCHED_CXX_WAIT_GRAPH_HPP
#define GAMESCHED_CXX_WAIT_GRAPH_HPP

#include <cstdint>
#include <gamesched/cxx/base/ring.hpp>
#include <utility>

namespace gamesched::detail
{
class graph_node;

/* One task or event that a task waits for.  It is in that one's list of waiters. */
struct wait_link : ring {
	enum : unsigned char {
		closed,
		to_event,
		to_named, /* a task that lives on without the waiter */
		to_part,  /* a task that does not */
		closing,  /* the target is over, but its destructors may still run */
	} kind = closed;
	graph_node *waiter = nullptr;
	union {
		graph_node *target = nullptr;
		ring *afterwards; /* while closing: the turns that follow */
	};

	bool to_task() const noexcept
	{
		return kind == to_named || kind == to_part;
	}
	void close() noexcept
	{
		leave();
		kind = closed;
	}
};

/* The parts form trees.  A cycle must pass through a doomed task's link to a named one. */
class graph_node
{
protected:
	struct link_range {
		wait_link *first, *past;

		wait_link *begin() const noexcept
		{
			return first;
		}
		wait_link *end() const noexcept
		{
			return past;
		}
	};

	link_range links() const noexcept
	{
		return { links_, links_ + link_count_ };
	}
	/* Until there are none, the task can neither go on nor be destroyed. */
	bool has_parts() const noexcept
	{
		for (const wait_link &link : links())
			if (link.kind == wait_link::to_part || link.kind == wait_link::closing)
				return true;
		return false;
	}

	/*
	 * The first task that passes the test, of this one and those below it, depth first.  The
	 * tasks that have been reached form a circular list, so this is not reentrant.
	 */
	template <typename Follow, typename Test>
	graph_node *find(Follow follow, Test test) noexcept
	{
		graph_node *found = next_reached_ = this;

		while (found && !test(*found)) {
			graph_node *before = found;

			for (wait_link &link : found->links()) {
				if (!link.to_task() || link.target->next_reached_ || !follow(link))
					continue;
				link.target->next_reached_ = before->next_reached_;
				before = before->next_reached_ = link.target;
			}
			found = found->next_reached_ == this ? nullptr : found->next_reached_;
		}
		for (graph_node *each = this; each->next_reached_;)
			each = std::exchange(each->next_reached_, nullptr);
		return found;
	}
	static bool all_links(const wait_link &) noexcept
	{
		return true;
	}
	static bool parts_only(const wait_link &link) noexcept
	{
		return link.kind == wait_link::to_part;
	}

	template <typename Follow> bool is_below(graph_node &target, Follow follow) noexcept
	{
		if (waiters_.alone())
			return &target == this;
		return target.find(follow, [this](graph_node &each) { return &each == this; });
	}

	/*
	 * A task is marked when it runs, and so are all above it.  A search for a running task
	 * skips what is not marked, and clears the marks if it finds none.  So ending a chain of
	 * named tasks, from either end, takes linear time.
	 */
	void mark() noexcept
	{
		if (std::exchange(marked_, true))
			return;
		for (graph_node *top = this; top;) {
			ring &above = top->waiters_;

			top = std::exchange(top->next_reached_, nullptr);
			for (ring *each = above.next(); each != &above; each = each->next()) {
				graph_node *waiter = static_cast<wait_link *>(each)->waiter;

				if (!std::exchange(waiter->marked_, true))
					waiter->next_reached_ = std::exchange(top, waiter);
			}
		}
	}
	template <typename Test> graph_node *find_marked(Test test) noexcept
	{
		auto is_marked = [](const wait_link &link) { return link.target->marked_; };
		graph_node *found = marked_ ? find(is_marked, test) : nullptr;

		if (!found)
			find(is_marked, [](graph_node &each) { return each.marked_ = false; });
		return found;
	}

	/*
	 * The first part of the first part, and so on down.  It is remembered, so that asking in
	 * each frame costs O(1) while states hand over to one another.
	 */
	graph_node &deepest_part() noexcept
	{
		graph_node *each = deepest_ ? deepest_ : this;

		while (graph_node *part = each->first_part())
			each = part;
		remember_deepest(each);
		return *each;
	}
	/* Must be called before a task leaves the graph. */
	void hand_back_deepest() noexcept
	{
		graph_node *parent = nullptr;

		remember_deepest(nullptr);
		for (ring *each = waiters_.next(); each != &waiters_; each = each->next())
			if (parts_only(*static_cast<wait_link *>(each)))
				parent = static_cast<wait_link *>(each)->waiter;
		if (deepest_of_)
			deepest_of_->remember_deepest(parent);
	}

	ring waiters_;
	wait_link own_link_;		/* serves a wait for one task or event */
	wait_link *links_ = &own_link_; /* or those of a race or a join */

private:
	graph_node *first_part() const noexcept
	{
		for (const wait_link &link : links())
			if (parts_only(link))
				return link.target;
		return nullptr;
	}
	void remember_deepest(graph_node *part) noexcept
	{
		if (deepest_)
			deepest_->deepest_of_ = nullptr;
		deepest_ = part == this ? nullptr : part;
		if (!deepest_)
			return;
		if (part->deepest_of_)
			part->deepest_of_->deepest_ = nullptr;
		part->deepest_of_ = this;
	}

	graph_node *next_reached_ = nullptr;
	graph_node *deepest_ = nullptr, *deepest_of_ = nullptr;
	bool marked_ = true;

protected:
	std::uint8_t link_count_ = 1;
};
} // namespace gamesched::detail

#endif
