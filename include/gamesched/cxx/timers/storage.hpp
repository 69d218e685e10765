/*
 * The C part of a loop or a queue, and the calls that run its callbacks.
 *
 *  1. An exception crosses the C library only if that was built for it.  Otherwise the library only
 *     hands nodes over, and they are called from here.  A destructor puts the C part in order.
 *  2. A callback may move or destroy the wrapper.  So the C part is on the heap, the wrapper and
 *     each call under way have a share in it, and the last to end frees it.
 */
#ifndef GAMESCHED_CXX_STORAGE_HPP
#define GAMESCHED_CXX_STORAGE_HPP

#include <climits>
#include <cstdint>
#include <gamesched/cxx/timers/run.hpp>

namespace gamesched::detail
{
template <typename C, auto Recover> class storage
{
public:
	storage() : share_(new block)
	{
	}
	storage(storage &&) noexcept = default;
	~storage()
	{
		if (share_.block)
			immediate_run::share_out(share_.block, sizeof(block));
	}

	void swap(storage &other) noexcept
	{
		share_.block = std::exchange(other.share_.block, share_.block);
	}
	C *get() const noexcept
	{
		return share_.block ? &static_cast<block *>(share_.block)->c : nullptr;
	}

	/* A frame, a tick or the like, which begin() starts.  *this may be gone afterwards. */
	template <typename Begin, typename... With> long run(Begin begin, With... with) const
	{
		auto *own = static_cast<block *>(share_.block);
		sched_dispatch_ work;
		const int code = own ? begin(&own->c, with..., &work) : -EINVAL;

		return code > 0 ? run_passes(own, work) : code;
	}

private:
	struct block : shared_block {
		C c;
	};

	/* Out of line, so that an idle frame pays for none of it. */
	GAMESCHED_NOINLINE_ static long run_passes(block *own, sched_dispatch_ &work)
	{
		const shared_pointer kept(own);
		bool finished = false;
		const at_exit recovery{ [&] {
			if (!finished)
				Recover(&own->c);
		} };
		std::int64_t runs = 0;

		while (work.next_pass(&work)) {
			if (work.run_nodes)
				runs += work.run_nodes(&work);
			else
				for (sched_node *node; (node = work.next_node(&work)); runs++)
					call_back(node);
		}
		finished = true;
		return runs < LONG_MAX ? static_cast<long>(runs) : LONG_MAX;
	}

	shared_pointer share_;
};
} // namespace gamesched::detail

#endif
