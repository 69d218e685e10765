/*
 * The C part of a loop or a queue, and the calls that run its callbacks.
 *
 *  1. The C library only hands nodes over.  They are called from here, so an exception crosses no
 *     C frame, and a destructor puts the C part in order.
 *  2. A callback may move or destroy the wrapper.  So the C part is on the heap, the wrapper and
 *     each call under way have a share in it, and the last to end frees it.
 */
#ifndef GAMESCHED_CXX_STORAGE_HPP
#define GAMESCHED_CXX_STORAGE_HPP

#include <climits>
#include <cstdint>
#include <gamesched/cxx/base/ring.hpp>
#include <gamesched/cxx/tasks/deferred.hpp>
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
	void (*destroy)(shared_block *) noexcept;
	unsigned shares = 0;
};

/* Not a std::shared_ptr, whose count is atomic. */
class share
{
public:
	share() noexcept = default;
	explicit share(shared_block *in) noexcept : block_(in)
	{
		block_->shares++;
	}
	share(share &&from) noexcept : block_(std::exchange(from.block_, nullptr))
	{
	}
	share &operator=(share from) noexcept
	{
		std::swap(block_, from.block_);
		return *this;
	}
	~share()
	{
		if (block_ && !--block_->shares)
			block_->destroy(block_);
	}

	shared_block *get() const noexcept
	{
		return block_;
	}

private:
	shared_block *block_ = nullptr;
};

class immediate_run;

GAMESCHED_SHARED_ inline thread_local immediate_run *innermost_run = nullptr;

/*
 * A run outside a pass.  A timer cannot tell whether its loop or queue has a wrapper, so it cannot
 * take a share.  Instead, a wrapper that ends looks for the runs, and gives them one.
 */
class immediate_run
{
public:
	/* sched_node_run(), for a node that is pending. */
	static int of(sched_node &node)
	{
		immediate_run run(*sched_node_queue(&node));
		sched_runner_ *runner = nullptr;
		int code = sched_dispatch_node_(&node, &runner);

		if (code > 0) {
			run.begun_ = runner;
			call_back(&node);
		}
		return code;
	}
	static void share_out(shared_block *block, std::size_t size) noexcept
	{
		for (immediate_run *each = innermost_run; each; each = each->outer_)
			if (each->needed_ - reinterpret_cast<std::uintptr_t>(block) < size)
				each->share_ = share(block);
	}

	immediate_run(const immediate_run &) = delete;
	immediate_run &operator=(const immediate_run &) = delete;

private:
	GAMESCHED_LINKS_LOCALS_
	explicit immediate_run(const sched_queue &on) noexcept
	    : needed_(reinterpret_cast<std::uintptr_t>(on.runner)), outer_(innermost_run)
	{
		innermost_run = this;
	}
	GAMESCHED_LINKS_LOCALS_END_
	~immediate_run()
	{
		if (begun_)
			sched_dispatch_done_(begun_);
		innermost_run = outer_;
	}

	std::uintptr_t needed_; /* an address inside the loop or queue */
	immediate_run *outer_;
	sched_runner_ *begun_ = nullptr;
	share share_;
};

template <typename C, int (*Recover)(C *)> class storage
{
public:
	storage() : share_(new block)
	{
	}
	storage(storage &&) noexcept = default;
	storage &operator=(storage &&from) noexcept
	{
		storage old(std::move(*this));

		share_ = std::move(from.share_);
		return *this;
	}
	~storage()
	{
		if (share_.get())
			immediate_run::share_out(share_.get(), sizeof(block));
	}

	C *get() const noexcept
	{
		return share_.get() ? &static_cast<block *>(share_.get())->c : nullptr;
	}

	/* A frame, a tick or the like, which begin() starts.  *this may be gone afterwards. */
	template <typename Begin> long run(Begin begin) const
	{
		auto *own = static_cast<block *>(share_.get());
		sched_dispatch_ work;

		if (!own)
			return -EINVAL;
		long code = begin(&own->c, &work);

		if (code > 0)
			code = run_passes(own, work);
		throw_deferred();
		return code;
	}

private:
	struct block : shared_block {
		block() noexcept : shared_block{ dispose }
		{
		}

		static void dispose(shared_block *unused) noexcept
		{
			delete static_cast<block *>(unused);
		}

		C c;
	};

	struct recovery {
		~recovery()
		{
			if (unfinished)
				Recover(unfinished);
		}

		C *unfinished;
	};

	/* Out of line, so that an idle frame pays for none of it. */
	GAMESCHED_NOINLINE_ static long run_passes(block *own, sched_dispatch_ &work)
	{
		const share kept(own);
		recovery guard{ &own->c };
		std::int64_t runs = 0;

		while (work.next_pass(&work)) {
			for (sched_node *node = work.next_node(&work); node; runs++) {
				call_back(node);
				node = work.next_node(&work);
			}
		}
		guard.unfinished = nullptr;
		return runs < LONG_MAX ? static_cast<long>(runs) : LONG_MAX;
	}

	share share_;
};
} // namespace gamesched::detail

#endif
