/* Lasting numbers for what lies outside the saved objects.  See gamesched-parts(3). */
#ifndef GAMESCHED_CXX_DIRECTORY_HPP
#define GAMESCHED_CXX_DIRECTORY_HPP

#include <gamesched/cxx/base/list.hpp>
#include <gamesched/cxx/timers/clock.hpp>
#include <gamesched/cxx/timers/owner.hpp>
#include <initializer_list>

namespace gamesched
{
namespace detail
{
struct c_directory;
} // namespace detail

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
	friend detail::c_directory;

	std::uint64_t id_;
	sched_kind kind_;
	void *thing_;
	const timeline *line_ = nullptr;
	queue_ref copy_;
};

/* A saved part, or an element of one, that the loaded object has no place for. */
struct dropped_part {
	sched_kind kind;
	std::uint32_t number;
	std::size_t index;
};

/* A copy of some landmarks, sorted by number and by address. */
class directory
{
public:
	directory(std::initializer_list<landmark> list = {}) noexcept
	{
		copy(list);
	}
	template <typename List, typename = decltype(landmark(std::declval<const List &>()[0]))>
	directory(const List &list) noexcept
	{
		copy(list);
	}

private:
	friend detail::c_directory;

	/* The kind counts in an address too, since a clock and its Update queue have the same. */
	struct key {
		std::uint64_t value;
		sched_kind kind;
		std::size_t position;
	};
	using index = detail::list<key, 8>;

	template <typename List> void copy(const List &list) noexcept
	{
		for (const landmark &each : list) {
			by_id_.add({ each.id_, each.kind_, all_.size });
			by_address_.add({ reinterpret_cast<std::uintptr_t>(each.thing_), each.kind_,
					  all_.size });
			all_.add(each);
		}
		for (const index *keys : { &by_id_, &by_address_ })
			std::qsort(keys->begin(), keys->size, sizeof(key), compare);
	}
	static int compare(const void *left, const void *right) noexcept
	{
		const key &a = *static_cast<const key *>(left),
			  &b = *static_cast<const key *>(right);

		return a.value == b.value ? a.kind - b.kind : a.value < b.value ? -1 : 1;
	}
	const landmark *search(const index &in, const key &wanted) const noexcept
	{
		const void *found =
			std::bsearch(&wanted, in.begin(), in.size, sizeof(key), compare);

		return found ? all_.begin() + static_cast<const key *>(found)->position : nullptr;
	}

	detail::list<landmark, 8> all_;
	index by_id_, by_address_;
};

namespace detail
{
/* A directory as C sees it during one call. */
struct c_directory : sched_directory {
	explicit c_directory(const directory &given) noexcept
	    : sched_directory{ id_of, thing_of, nullptr }, of(given)
	{
	}

	bool failed() const noexcept
	{
		return of.all_.failed || of.by_id_.failed || of.by_address_.failed;
	}
	const landmark *entry_of(sched_kind kind, const void *thing) const noexcept
	{
		return of.search(of.by_address_,
				 { reinterpret_cast<std::uintptr_t>(thing), kind, 0 });
	}
	const timeline *line_of(sched_kind kind, const void *thing) const noexcept
	{
		const landmark *found = entry_of(kind, thing);

		return !found ? nullptr : found->line_ ? found->line_ : &found->copy_;
	}
	static bool id_of(sched_directory *self, sched_kind kind, const void *thing,
			  std::uint64_t *id) noexcept
	{
		const landmark *found = static_cast<c_directory *>(self)->entry_of(kind, thing);

		if (found)
			*id = found->id_;
		return found;
	}
	static void *thing_of(sched_directory *self, sched_kind kind, std::uint64_t id) noexcept
	{
		const directory &in = static_cast<c_directory *>(self)->of;
		const landmark *found = in.search(in.by_id_, { id, kind, 0 });

		return found ? found->thing_ : nullptr;
	}

	const directory &of;
};
} // namespace detail
} // namespace gamesched

#endif
