/* Lasting numbers for what lies outside the saved objects.  See gamesched-parts(3). */
#ifndef GAMESCHED_CXX_DIRECTORY_HPP
#define GAMESCHED_CXX_DIRECTORY_HPP

#include <gamesched/cxx/timers/clock.hpp>
#include <gamesched/cxx/timers/owner.hpp>
#include <gamesched/cxx/timers/queue.hpp>
#include <initializer_list>
#include <iterator>

namespace gamesched
{
/* A clock, queue or owner with its number.  It follows no move. */
class landmark
{
public:
	landmark(std::uint64_t id, const clock_base &thing) noexcept
	    : id_(id), kind_(SCHED_KIND_CLOCK), thing_(thing.c()), line_(&thing)
	{
	}
	landmark(std::uint64_t id, const queue_base &thing) noexcept
	    : id_(id), kind_(SCHED_KIND_QUEUE), thing_(thing.c()), line_(&thing)
	{
	}
	/* A reference is copied, since it is often a temporary. */
	landmark(std::uint64_t id, const clock_ref &thing) noexcept
	    : id_(id), kind_(SCHED_KIND_CLOCK), thing_(thing.c()), copy_(thing)
	{
	}
	landmark(std::uint64_t id, const queue_ref &thing) noexcept
	    : id_(id), kind_(SCHED_KIND_QUEUE), thing_(thing.c()), copy_(thing)
	{
	}
	landmark(std::uint64_t id, owner &thing) noexcept
	    : id_(id), kind_(SCHED_KIND_OWNER), thing_(thing.c())
	{
	}

private:
	friend class directory;

	enum key { by_id, by_address };

	/* Positions in the list: the head of this position's bucket, and the next in a chain. */
	struct links {
		std::size_t head = SIZE_MAX, next = SIZE_MAX;
	};

	std::uint64_t value_of(key which) const noexcept
	{
		return which == by_id ? id_ : reinterpret_cast<std::uintptr_t>(thing_);
	}

	std::uint64_t id_;
	sched_kind kind_;
	void *thing_;
	mutable links index_[2];
	const timeline *line_ = nullptr;
	queue_ref copy_;
};

/* A saved part, or an element of one, that the loaded object has no place for. */
struct dropped_part {
	sched_kind kind;
	std::uint32_t number;
	std::size_t index;
};

/*
 * A view of some landmarks: a list in braces, an array or a vector.
 *
 * A long list is searched through two hash tables that are kept in the landmarks themselves, so
 * they need no memory and last from call to call.  The program may have changed the list since.  So
 * a table only says where to look, and the first miss in a call builds it again.
 */
class directory
{
public:
	directory() noexcept = default;
	directory(std::initializer_list<landmark> list) noexcept
	    : directory(list.begin(), list.size())
	{
	}
	template <typename List, typename = decltype(std::data(std::declval<const List &>()))>
	directory(const List &list) noexcept : directory(std::data(list), std::size(list))
	{
	}

private:
	template <typename, std::size_t> friend class parts;

	using key = landmark::key;

	/* Up to this many are compared in about the time that one is hashed. */
	static constexpr std::size_t few = 4;

	directory(const landmark *first, std::size_t count) noexcept : first_(first), count_(count)
	{
	}

	/* One multiplication alone would crowd some strides of addresses into a few buckets. */
	std::size_t &head_of(key which, std::uint64_t value) const noexcept
	{
		constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15U;

		value *= golden_ratio;
		value = (value ^ value >> 32) * golden_ratio;
		return first_[(value >> 32) * count_ >> 32].index_[which].head;
	}
	GAMESCHED_NOINLINE_ void build_index(key which) noexcept
	{
		for (std::size_t i = 0; i < count_; i++)
			first_[i].index_[which].head = SIZE_MAX;
		for (std::size_t i = count_; i--;)
			first_[i].index_[which].next =
				std::exchange(head_of(which, first_[i].value_of(which)), i);
		built_[which] = true;
	}
	/* A chain only goes up the list, which also ends one that is out of date. */
	template <key Which>
	const landmark *follow_chain(sched_kind kind, std::uint64_t value) const noexcept
	{
		const bool hashed = count_ > few;

		for (std::size_t i = hashed ? head_of(Which, value) : 0; i < count_;) {
			const landmark &each = first_[i];

			if (each.value_of(Which) == value && each.kind_ == kind)
				return &each;
			if (hashed && each.index_[Which].next <= i)
				break;
			i = hashed ? each.index_[Which].next : i + 1;
		}
		return nullptr;
	}
	template <key Which> const landmark *search(sched_kind kind, std::uint64_t value) noexcept
	{
		for (;; build_index(Which)) {
			const landmark *found = follow_chain<Which>(kind, value);

			if (found || built_[Which] || count_ <= few)
				return found;
		}
	}
	/* The kind matters here too, since a clock and its Update queue have one address. */
	const landmark *entry_of(sched_kind kind, const void *thing) noexcept
	{
		return search<landmark::by_address>(kind, reinterpret_cast<std::uintptr_t>(thing));
	}
	const timeline *line_of(sched_kind kind, const void *thing) noexcept
	{
		const landmark *found = entry_of(kind, thing);

		if (!found)
			return nullptr;
		return found->line_ ? found->line_ : &found->copy_;
	}
	static bool name(sched_directory *of, sched_kind kind, const void *thing,
			 std::uint64_t *id) noexcept
	{
		const landmark *found = reinterpret_cast<directory *>(of)->entry_of(kind, thing);

		if (found)
			*id = found->id_;
		return found;
	}
	static void *find(sched_directory *of, sched_kind kind, std::uint64_t id) noexcept
	{
		const landmark *found =
			reinterpret_cast<directory *>(of)->search<landmark::by_id>(kind, id);

		return found ? found->thing_ : nullptr;
	}

	sched_directory c_{ name, find, nullptr }; /* first, for name() and find() */
	const landmark *first_ = nullptr;
	std::size_t count_ = 0;
	bool built_[2] = {}; /* in this call, which has a copy of its own */
};
} // namespace gamesched

#endif
