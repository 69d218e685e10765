/* How the C++ types find one another when one of them moves or dies. */
#ifndef GAMESCHED_CXX_RING_HPP
#define GAMESCHED_CXX_RING_HPP

#include <gamesched.h>

/* GCC sees a local join a ring, and does not see that its destructor leaves it. */
/* clang-format off */
#if defined(__GNUC__) && !defined(__clang__) && __GNUC__ >= 12
#define GAMESCHED_LINKS_LOCALS_                                                                    \
	_Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wdangling-pointer\"")
#define GAMESCHED_LINKS_LOCALS_END_ _Pragma("GCC diagnostic pop")
#else
#define GAMESCHED_LINKS_LOCALS_
#define GAMESCHED_LINKS_LOCALS_END_
#endif
/* clang-format on */

namespace gamesched::detail
{
GAMESCHED_LINKS_LOCALS_

/* A member of a circular list, or its head.  Who points at an object is no part of its value. */
class ring
{
public:
	ring() noexcept = default;
	/* As join(), for a ring that is new. */
	explicit ring(const ring *other) noexcept
	    : next_(const_cast<ring *>(other)), prev_(other->prev_)
	{
		other->prev_->next_ = this;
		other->prev_ = this;
	}
	ring(const ring &) = delete;
	ring &operator=(const ring &) = delete;
	~ring()
	{
		leave();
	}

	bool alone() const noexcept
	{
		return next_ == this;
	}
	ring *next() const noexcept
	{
		return next_;
	}
	void leave() noexcept
	{
		link(prev_, next_);
		link(this, this);
	}
	/* Goes just before another, which for a head is the back of its list. */
	void join(const ring &other) noexcept
	{
		leave();
		ring *before = other.prev_, *after = before->next_;

		link(before, this);
		link(this, after);
	}
	void replace(ring &other) noexcept
	{
		join(other);
		other.leave();
	}

private:
	static void link(ring *before, ring *after) noexcept
	{
		before->next_ = after;
		after->prev_ = before;
	}

	/*
	 * When a vector grows, libstdc++ moves each element through __restrict pointers.  Without
	 * volatile, a compiler assumes that no link leads back into the element, and drops stores.
	 */
	mutable ring *volatile next_ = this, *volatile prev_ = this;
};

GAMESCHED_LINKS_LOCALS_END_

/* A member that knows what it stands for.  A list of these has a plain ring for its head. */
template <typename T> struct ring_of : ring {
	explicit ring_of(T *of) noexcept : item(of)
	{
	}

	/* Takes out the first of a list, or gives null. */
	static T *pop(ring &head) noexcept
	{
		if (head.alone())
			return nullptr;
		auto *first = static_cast<ring_of *>(head.next());

		first->leave();
		return first->item;
	}

	T *item;
};

/* A pointer to a queue.  Copies share a ring, so that the queue's holder can correct them all. */
struct tracker {
	explicit tracker(sched_queue *to = nullptr) noexcept : queue(to)
	{
	}
	tracker(const tracker &from) noexcept : queue(from.queue), peers(&from.peers)
	{
	}
	tracker &operator=(const tracker &from) noexcept
	{
		if (this != &from) {
			peers.join(from.peers);
			queue = from.queue;
		}
		return *this;
	}

	/* Leaves the others to point where they did. */
	void reset(sched_queue *to = nullptr) noexcept
	{
		peers.leave();
		queue = to;
	}
	/* The queue is gone. */
	void expire() noexcept
	{
		while (!peers.alone())
			next()->reset();
		queue = nullptr;
	}
	/* The clock that this tracks has moved. */
	void follow(sched_clock *to, const sched_clock *from) noexcept
	{
		tracker *each = this;

		do {
			each->queue = each->queue == &from->fixed ? &to->fixed : &to->update;
			each = each->next();
		} while (each != this);
	}
	tracker *next() const noexcept
	{
		return sched_container_of(peers.next(), tracker, peers);
	}

	sched_queue *volatile queue; /* written through the ring, so volatile like its links */
	ring peers;
};

/* Lets the pieces of this header reach one another's private parts. */
struct access {
	template <typename T> static auto &core(T &wrapper) noexcept
	{
		return wrapper.core();
	}
};
} // namespace gamesched::detail

#endif
