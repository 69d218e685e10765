/* Where the objects of a range lie, as a group for the C calls that save, load and digest them. */
#ifndef GAMESCHED_CXX_PAGES_HPP
#define GAMESCHED_CXX_PAGES_HPP

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <gamesched/cxx/timers/hook.hpp>
#include <iterator>
#include <new>
#include <type_traits>

namespace gamesched::detail
{
namespace lookup
{
using std::begin;

template <typename Range> using element = decltype(*begin(std::declval<Range &>()));
} // namespace lookup

/* A range that yields copies would not do, and a volatile reference binds to no temporary. */
template <typename Range, typename T, typename = void> inline constexpr bool is_range_of = false;
template <typename Range, typename T>
inline constexpr bool is_range_of<Range, T, std::void_t<lookup::element<Range>>> =
	std::is_convertible_v<lookup::element<Range>, volatile T &>;

/* The range is walked once, so its iterators need do no more than a range-for asks. */
class pages
{
public:
	pages() noexcept // NOLINT(*-member-init,*.UninitializedObject): room_ is filled as needed
	{
	}
	pages(const pages &) = delete;
	pages &operator=(const pages &) = delete;
	~pages()
	{
		release();
	}

	/* Finds one object or a range, and makes them ready for C.  False means no memory. */
	template <typename Class, typename Objects>
	bool gather(const sched_part *list, Objects &objects)
	{
		parts_ = list;
		if constexpr (std::is_convertible_v<Objects &, const Class &>) {
			const std::uintptr_t at = address_of<Class>(objects);

			add_page(at, at, sizeof(Class));
		} else {
			static_assert(is_range_of<Objects, Class>,
				      "give an object, or a range of references to such objects; "
				      "for a load they cannot be const");
			if (!add_range<Class>(objects))
				return false;
		}
		each_timer([](hook &timer) { timer.update_node(); });
		return true;
	}

	/* C is quicker with objects that lie side by side. */
	sched_group c(std::uint32_t number = 0) noexcept
	{
		if (used_ == 1 && list_->step == parts_->object_size)
			return { number, parts_, reinterpret_cast<void *>(list_->start), count_,
				 nullptr };
		return { number, parts_, this, count_, object_at };
	}

	template <typename Visit> void each_timer(Visit visit) const
	{
		each_object([&](std::uintptr_t object) { each_timer_of(object, visit); });
	}
	template <typename Visit> void each_object(Visit visit) const
	{
		for (const page *in = list_; in != list_ + used_; in++)
			for (std::size_t i = 0; i < in->length; i++)
				visit(in->start + i * in->step);
	}
	template <typename Visit> void each_timer_of(std::uintptr_t object, Visit visit) const
	{
		for (const sched_part *part = parts_; part->kind; part++)
			for (std::size_t i = 0; part->kind == SCHED_KIND_NODE && i < part->count;
			     i++)
				visit(*reinterpret_cast<hook *>(object + part->offset +
								i * part->stride));
	}

private:
	/* Objects that follow one another in the range, and lie side by side in memory. */
	struct page {
		std::uintptr_t start;
		std::uintptr_t step; /* it wraps, in entity systems that iterate from the end */
		std::size_t first, length;
	};

	/* With more pages than this, the list moves from the stack to the heap. */
	static constexpr std::size_t few = 32;

	template <typename Class> static std::uintptr_t address_of(Class &object) noexcept
	{
		return reinterpret_cast<std::uintptr_t>(
			&reinterpret_cast<const unsigned char &>(object));
	}
	template <typename Class, typename Range> bool add_range(Range &range)
	{
		std::uintptr_t first = 0, last = 0, step = 0;

		for (auto &&object : range) {
			const std::uintptr_t at = address_of<Class>(object);

			if (at == last + step) {
				last = at;
			} else if (first == last && at == last - sizeof(Class)) {
				last = at;
				step = 0 - sizeof(Class);
			} else {
				if (first && !add_page(first, last, step))
					return false;
				first = last = at;
				step = sizeof(Class);
			}
		}
		return !first || add_page(first, last, step);
	}
	bool add_page(std::uintptr_t first, std::uintptr_t last, std::uintptr_t step) noexcept
	{
		const std::size_t length =
			(first < last ? last - first : first - last) / parts_->object_size + 1;

		if (used_ == capacity_ && !grow())
			return false;
		list_[used_++] = { first, step, count_, length };
		count_ += length;
		return true;
	}
	GAMESCHED_NOINLINE_ bool grow() noexcept
	{
		auto *larger = new (std::nothrow) page[4 * capacity_];

		if (!larger)
			return false;
		std::copy_n(list_, used_, larger);
		release();
		list_ = larger;
		capacity_ *= 4;
		return true;
	}
	void release() noexcept
	{
		if (list_ != room_)
			delete[] list_;
	}

	/* No page is empty, so the search spans only as many as there are objects to spare. */
	static void *object_at(const sched_group *group, std::size_t index) noexcept
	{
		const auto &self = *static_cast<const pages *>(group->objects);
		const std::size_t spare = self.count_ - self.used_;
		const std::size_t low = index > spare ? index - spare : 0;
		const page *in = self.list_ + low;

		for (auto left = (std::min)(index + 1, self.used_) - low; left > 1;
		     left -= left / 2)
			in += in[left / 2].first <= index ? left / 2 : 0;
		return reinterpret_cast<void *>(in->start + (index - in->first) * in->step);
	}

	const sched_part *parts_ = nullptr;
	page *list_ = room_;
	std::size_t used_ = 0, capacity_ = few, count_ = 0;
	page room_[few];
};
} // namespace gamesched::detail

#endif
