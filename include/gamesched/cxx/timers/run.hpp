/* Calling a node back, when the callback may destroy its timer, its queue or its loop. */
#ifndef GAMESCHED_CXX_RUN_HPP
#define GAMESCHED_CXX_RUN_HPP

#include <cstdint>
#include <gamesched/cxx/base/result.hpp>
#include <gamesched/cxx/base/ring.hpp>
#include <utility>

namespace gamesched::detail
{
inline void call_back(sched_node *node)
{
	/* Not a sched_fn, which a compiler may take for a C function that cannot throw. */
	void (*callback)(sched_node *) = node->fn;

	if (!GAMESCHED_UNLIKELY_(!callback))
		callback(node);
}

struct shared_block {
	virtual ~shared_block() = default;

	unsigned shares = 0;
};

/* Not a std::shared_ptr, whose count is atomic.  The static analyser knows it by its name. */
struct shared_pointer {
	shared_pointer() noexcept = default;
	explicit shared_pointer(shared_block *in) noexcept : block(in)
	{
		block->shares++;
	}
	shared_pointer(shared_pointer &&from) noexcept : block(std::exchange(from.block, nullptr))
	{
	}
	shared_pointer &operator=(shared_pointer from) noexcept
	{
		block = std::exchange(from.block, block);
		return *this;
	}
	~shared_pointer()
	{
		if (block && !--block->shares)
			delete block;
	}

	shared_block *block = nullptr;
};

GAMESCHED_LINKS_LOCALS_

/*
 * A run outside a pass.  A timer cannot tell whether its loop or queue has a wrapper, so it cannot
 * take a share.  Instead, a wrapper that ends looks for the runs, and gives them one.
 */
class immediate_run
{
public:
	/* The node must be pending. */
	explicit immediate_run(sched_node &of) noexcept
	    : node(&of), needed_(reinterpret_cast<std::uintptr_t>(of.queue->runner)),
	      outer_(std::exchange(innermost_, this))
	{
	}
	~immediate_run()
	{
		if (begun_)
			sched_dispatch_done_(begun_);
		innermost_ = outer_;
	}

	/* As sched_node_run(), but the run lasts until this object ends. */
	int call()
	{
		sched_runner_ *runner = nullptr;
		const int code = sched_dispatch_node_(node, &runner);

		if (code > 0) {
			begun_ = runner;
			call_back(node);
		}
		return code;
	}
	static void share_out(shared_block *block, std::size_t size) noexcept
	{
		for (immediate_run *each = innermost_; each; each = each->outer_)
			if (each->needed_ - reinterpret_cast<std::uintptr_t>(block) < size)
				each->share_ = shared_pointer(block);
	}
	static void forget(const sched_node &gone) noexcept
	{
		for (immediate_run *each = innermost_; each; each = each->outer_)
			if (each->node == &gone)
				each->node = nullptr;
	}

	sched_node *node; /* null once it has moved or died */

private:
	GAMESCHED_SHARED_ static inline thread_local immediate_run *innermost_ = nullptr;

	std::uintptr_t needed_; /* an address inside the loop or queue */
	immediate_run *outer_;
	sched_runner_ *begun_ = nullptr;
	shared_pointer share_;
};

GAMESCHED_LINKS_LOCALS_END_
} // namespace gamesched::detail

#endif
