/* Where the objects of a range lie, as a group for the C calls that save, load and digest them. */
#ifndef GAMESCHED_CXX_PAGES_HPP
#define GAMESCHED_CXX_PAGES_HPP

#include <gamesched/cxx/base/list.hpp>
#include <gamesched/cxx/timers/hook.hpp>
#include <string> /* for std::begin(), at no cost since <system_error> needs it */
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
	/* Finds one object or a range, and makes them ready for C.  False means no memory. */
	template <typename Class, typename Objects>
	bool gather(const sched_part *of_each, Objects &objects)
	{
		parts_ = of_each;
		if constexpr (std::is_convertible_v<Objects &, const Class &>) {
			const std::uintptr_t at = address_of<Class>(objects);

			add_page(at, at, sizeof(Class));
		} else {
			static_assert(is_range_of<Objects, Class>,
				      "give an object, or a range of references to such objects; "
				      "for a load they cannot be const");
			add_range<Class>(objects);
		}
		each_timer([](hook &timer) { timer.update_node(); });
		return !list_.failed;
	}

	/* C is quicker with objects that lie side by side. */
	sched_group c(std::uint32_t number = 0) noexcept
	{
		const page *only = list_.begin();

		if (list_.size == 1 && only->step == parts_->object_size)
			return { number, parts_, reinterpret_cast<void *>(only->start), count_,
				 nullptr };
		return { number, parts_, this, count_, object_at };
	}

	template <typename Visit> void each_timer(Visit visit) const
	{
		for (const page &in : list_)
			for (std::size_t i = 0; i < in.length; i++)
				each_timer_of(in.start + i * in.step, visit);
	}

private:
	/* Objects that follow one another in the range, and lie side by side in memory. */
	struct page {
		std::uintptr_t start;
		std::uintptr_t step; /* it wraps, in entity systems that iterate from the end */
		std::size_t first, length;
	};

	template <typename Visit> void each_timer_of(std::uintptr_t object, Visit visit) const
	{
		for (const sched_part *part = parts_; part->kind; part++) {
			std::uintptr_t at = object + part->offset;

			for (std::size_t i = 0; part->kind == SCHED_KIND_NODE && i < part->count;
			     i++)
				visit(*reinterpret_cast<hook *>(at + i * part->stride));
		}
	}
	template <typename Class> static std::uintptr_t address_of(Class &object) noexcept
	{
		return reinterpret_cast<std::uintptr_t>(
			&reinterpret_cast<const unsigned char &>(object));
	}
	template <typename Class, typename Range> void add_range(Range &range)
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
				if (first)
					add_page(first, last, step);
				first = last = at;
				step = sizeof(Class);
			}
		}
		if (first)
			add_page(first, last, step);
	}
	void add_page(std::uintptr_t first, std::uintptr_t last, std::uintptr_t step) noexcept
	{
		const std::size_t length =
			(first < last ? last - first : first - last) / parts_->object_size + 1;

		list_.add({ first, step, count_, length });
		count_ += length;
	}

	/* No page is empty, so the search spans only as many as there are objects to spare. */
	static void *object_at(const sched_group *group, std::size_t index) noexcept
	{
		const auto &self = *static_cast<const pages *>(group->objects);
		const std::size_t used = self.list_.size, spare = self.count_ - used;
		const std::size_t low = index > spare ? index - spare : 0;
		const page *in = self.list_.begin() + low;

		for (auto left = (index < used ? index + 1 : used) - low; left > 1;
		     left -= left / 2)
			in += in[left / 2].first <= index ? left / 2 : 0;
		return reinterpret_cast<void *>(in->start + (index - in->first) * in->step);
	}

	const sched_part *parts_ = nullptr;
	std::size_t count_ = 0;
	list<page, 32> list_;
};
} // namespace gamesched::detail

#endif
