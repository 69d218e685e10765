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
struct roots;
} // namespace detail

/* A clock, queue or owner with its number.  It follows no move. */
class landmark
{
public:
	landmark(std::uint64_t id, const clock_base &thing) noexcept
	    : id_(id), kind_(SCHED_KIND_CLOCK), thing_(thing.c()), line_(thing)
	{
	}
	landmark(std::uint64_t id, const queue_base &thing) noexcept
	    : id_(id), kind_(SCHED_KIND_QUEUE), thing_(thing.c()), line_(thing)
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
	queue_ref line_; /* for loaded timers to follow */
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
	friend detail::roots;

	/* Each landmark has two.  A clock and its Update queue differ only in their kind. */
	struct key {
		bool is_address;
		sched_kind kind;
		std::uint64_t value;
		std::size_t position = 0;
	};

	template <typename List> void copy(const List &list) noexcept
	{
		for (const landmark &each : list) {
			const auto address = reinterpret_cast<std::uintptr_t>(each.thing_);

			keys_.add({ false, each.kind_, each.id_, all_.size });
			keys_.add({ true, each.kind_, address, all_.size });
			all_.add(each);
		}
		std::qsort(keys_.begin(), keys_.size, sizeof(key), compare);
	}
	static int compare(const void *left, const void *right) noexcept
	{
		const auto *a = static_cast<const key *>(left),
			   *b = static_cast<const key *>(right);

		if (a->is_address != b->is_address)
			return a->is_address ? 1 : -1;
		return a->value == b->value ? a->kind - b->kind : a->value < b->value ? -1 : 1;
	}
	const landmark *find(const key &wanted) const noexcept
	{
		const void *at =
			std::bsearch(&wanted, keys_.begin(), keys_.size, sizeof(key), compare);

		return at ? all_.begin() + static_cast<const key *>(at)->position : nullptr;
	}
	const landmark *entry_of(sched_kind kind, const void *thing) const noexcept
	{
		return find({ true, kind, reinterpret_cast<std::uintptr_t>(thing) });
	}
	const timeline *line_of(sched_kind kind, const void *thing) const noexcept
	{
		const landmark *found = entry_of(kind, thing);

		return found ? &found->line_ : nullptr;
	}

	detail::list<landmark, 8> all_;
	detail::list<key, 16> keys_;
};

namespace detail
{
/* A directory as C sees it during one call. */
struct c_directory : sched_directory {
	explicit c_directory(const directory &given) noexcept
	    : of(given), failed(of.all_.failed || of.keys_.failed)
	{
		name = id_of;
		find = thing_of;
		dropped = nullptr;
	}

	static bool id_of(sched_directory *self, sched_kind kind, const void *thing,
			  std::uint64_t *id) noexcept
	{
		const landmark *found = static_cast<c_directory *>(self)->of.entry_of(kind, thing);

		if (found)
			*id = found->id_;
		return found;
	}
	static void *thing_of(sched_directory *self, sched_kind kind, std::uint64_t id) noexcept
	{
		const landmark *found =
			static_cast<c_directory *>(self)->of.find({ false, kind, id });

		return found ? found->thing_ : nullptr;
	}

	const directory &of;
	bool failed; /* to allocate */
};
} // namespace detail
} // namespace gamesched

#endif
