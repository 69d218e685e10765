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

template <typename T> using iterator = decltype(begin(std::declval<T &>()));
template <typename T> using pointee = decltype(*std::declval<T &>());
} // namespace lookup

template <template <typename> class Type, typename T, typename = void>
inline constexpr bool has = false;
template <template <typename> class Type, typename T>
inline constexpr bool has<Type, T, std::void_t<Type<T>>> = true;

/* The range is walked once, so its iterators need do no more than a range-for asks. */
class pages
{
public:
	/* Finds one object or a range, and makes them ready for C.  False means no memory. */
	template <typename Class, typename Objects>
	bool gather(const sched_part *of_each, Objects &objects)
	{
		static_assert(!std::is_pointer_v<Objects>, "give the object, or the whole array");
		parts_ = of_each;
		add<Class>(objects);
		each_timer([](hook &timer) { timer.prepare_for_record(); });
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
		each<hook, SCHED_KIND_NODE>(visit);
	}
	template <typename Visit> void each_owner(Visit visit) const
	{
		each<roster, SCHED_KIND_OWNER>(visit);
	}

private:
	/* Objects that follow one another in the range, and lie side by side in memory. */
	struct page {
		std::uintptr_t start;
		std::uintptr_t step; /* it wraps, in entity systems that iterate from the end */
		std::size_t first, length;
	};

	template <typename Core, sched_kind Kind, typename Visit> void each(Visit visit) const
	{
		for (const page &in : list_)
			for (std::size_t i = 0; i < in.length; i++)
				each_of<Core, Kind>(in.start + i * in.step, visit);
	}
	template <typename Core, sched_kind Kind, typename Visit>
	void each_of(std::uintptr_t object, Visit visit) const
	{
		for (const sched_part *part = parts_; part->kind; part++) {
			std::uintptr_t at = object + part->offset;

			for (std::size_t i = 0; part->kind == Kind && i < part->count; i++)
				visit(*reinterpret_cast<Core *>(at + i * part->stride));
		}
	}
	template <typename Class, typename T> void add(T &&given)
	{
		/* A copy would not do, and a volatile reference binds to no temporary. */
		if constexpr (std::is_convertible_v<T, volatile Class &>) {
			Class &object = given;

			add_at(reinterpret_cast<std::uintptr_t>(
				&reinterpret_cast<const char &>(object)));
		} else if constexpr (has<lookup::iterator, T>) {
			for (auto &&each : given)
				add<Class>(std::forward<decltype(each)>(each));
		} else {
			static_assert(has<lookup::pointee, T>,
				      "give an object, or a range of references or pointers to "
				      "such objects; for a load they cannot be const");
			if (given)
				add<Class>(*given);
		}
	}
	void add_at(std::uintptr_t at) noexcept
	{
		page *last = list_.size ? list_.end() - 1 : nullptr;

		if (last && last->length == 1 && at == last->start - parts_->object_size)
			last->step = at - last->start;
		if (last && at == last->start + last->length * last->step)
			last->length++;
		else
			list_.add({ at, parts_->object_size, count_, 1 });
		count_++;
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
