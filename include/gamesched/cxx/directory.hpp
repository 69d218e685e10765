/* Lasting numbers for what lies outside a saved object.  See gamesched-parts(3). */
#ifndef GAMESCHED_CXX_DIRECTORY_HPP
#define GAMESCHED_CXX_DIRECTORY_HPP

#include <gamesched/cxx/clock.hpp>
#include <gamesched/cxx/owner.hpp>
#include <gamesched/cxx/queue.hpp>
#include <initializer_list>
#include <iterator>

namespace gamesched
{
/* A clock, queue or owner with its number.  It is for one call, and follows no move. */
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
	landmark(std::uint64_t id, owner &thing) noexcept
	    : id_(id), kind_(SCHED_KIND_OWNER), thing_(thing.c())
	{
	}

private:
	friend class directory;

	std::uint64_t id_;
	sched_kind kind_;
	void *thing_;
	const timeline *line_ = nullptr;
};

/* A saved part, or an element of one, that the loaded object has no place for. */
struct dropped_part {
	sched_kind kind;
	std::uint32_t number;
	std::size_t index;
};

/* A view of some landmarks: a list in braces, an array or a vector. */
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

	directory(const landmark *first, std::size_t count) noexcept : first_(first), count_(count)
	{
	}

	template <typename Test> const landmark *search(Test test) const noexcept
	{
		for (std::size_t i = 0; i < count_; i++)
			if (test(first_[i]))
				return &first_[i];
		return nullptr;
	}
	const landmark *entry_of(const void *thing) const noexcept
	{
		return search([=](const landmark &each) { return each.thing_ == thing; });
	}
	const timeline *line_of(const void *thing) const noexcept
	{
		const landmark *found = entry_of(thing);

		return found ? found->line_ : nullptr;
	}
	static bool name(sched_directory *of, sched_kind, const void *thing,
			 std::uint64_t *id) noexcept
	{
		const landmark *found = reinterpret_cast<directory *>(of)->entry_of(thing);

		if (found)
			*id = found->id_;
		return found;
	}
	static void *find(sched_directory *of, sched_kind kind, std::uint64_t id) noexcept
	{
		const landmark *found = reinterpret_cast<directory *>(of)->search(
			[=](const landmark &each) { return each.kind_ == kind && each.id_ == id; });

		return found ? found->thing_ : nullptr;
	}

	sched_directory c_{ name, find, nullptr }; /* first, for name() and find() */
	const landmark *first_ = nullptr;
	std::size_t count_ = 0;
};
} // namespace gamesched

#endif
