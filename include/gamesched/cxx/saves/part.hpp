/* One member of an object, described for the C object calls.  See gamesched-parts(3). */
#ifndef GAMESCHED_CXX_PART_HPP
#define GAMESCHED_CXX_PART_HPP

#include <gamesched/cxx/timers/verbs.hpp>
#include <type_traits>
#include <utility>

/* Every compiler can take offsetof() in a class with virtual functions, but two of them warn. */
/* clang-format off */
#ifdef SCHED_GNU_
#define GAMESCHED_ANY_LAYOUT_(...)                                                                 \
	_Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Winvalid-offsetof\"")    \
	__VA_ARGS__ _Pragma("GCC diagnostic pop")
#define GAMESCHED_OFFSET_(type, member) __builtin_offsetof(type, member)
#else
#define GAMESCHED_ANY_LAYOUT_(...) __VA_ARGS__
#define GAMESCHED_OFFSET_(type, member) offsetof(type, member)
#endif

#define GAMESCHED_PART(type, member, number)                                                       \
	[] {                                                                                       \
		GAMESCHED_ANY_LAYOUT_(constexpr auto at_ = GAMESCHED_OFFSET_(type, member);)       \
		return ::gamesched::detail::describe<type, decltype(type::member), at_>(number);   \
	}()
/* clang-format on */

namespace gamesched::detail
{
/* Each element of a member starts with its C object. */
template <typename Class> struct part {
	sched_part c;
};

template <typename T, typename = void> struct element {
	using type = T;
	static constexpr std::size_t count = 1;
};
template <typename T, std::size_t N> struct element<T[N]> : element<T> {
	static constexpr std::size_t count = N * element<T>::count;
};
/* A std::array, without its header. */
template <template <typename, std::size_t> class Array, typename T, std::size_t N>
struct element<Array<T, N>, std::enable_if_t<std::tuple_size<Array<T, N>>::value == N>>
    : element<T[N]> {
};

template <typename T> constexpr sched_kind kind_of() noexcept
{
	static_assert(
		std::is_base_of_v<timer_base, T> || std::is_same_v<T, owner> ||
			std::is_same_v<T, clock>,
		"a part is a timer, an owner, a clock or an array of them; a task cannot be saved");
	static_assert(!std::is_polymorphic_v<T>, "a part cannot have virtual functions");
	if (std::is_same_v<T, owner>)
		return SCHED_KIND_OWNER;
	return std::is_same_v<T, clock> ? SCHED_KIND_CLOCK : SCHED_KIND_NODE;
}

template <typename Class, typename Member, std::size_t Offset>
constexpr part<Class> describe(std::uint32_t number) noexcept
{
	using one = typename element<Member>::type;

	return { { kind_of<one>(), number, Offset, element<Member>::count, sizeof(one),
		   sizeof(Class) } };
}
} // namespace gamesched::detail

#endif
