/* A timer that calls a member function of the object that it is in.  See gamesched-timer(3). */
#ifndef GAMESCHED_CXX_MEMBER_HPP
#define GAMESCHED_CXX_MEMBER_HPP

#include <gamesched/cxx/base/callback.hpp>
#include <gamesched/cxx/timers/verbs.hpp>
#include <type_traits>

namespace gamesched
{
namespace detail
{
template <typename Member, typename Class> Class *class_of(Member Class::*);
} // namespace detail

/*
 * It keeps its distance from the start of its object, which is the same in every object of the
 * class.  Only that class may move it, so it cannot end up anywhere else.
 */
template <auto Method, typename Class = std::remove_pointer_t<decltype(detail::class_of(Method))>>
class member_timer : public timer_base
{
public:
	explicit member_timer(Class *object) noexcept
	    : timer_base(due<call>, detail::name_of_method<Method>("gamesched::member_timer")),
	      offset_(reinterpret_cast<std::uintptr_t>(this) -
		      reinterpret_cast<std::uintptr_t>(object))
	{
		static_assert(std::is_invocable_v<decltype(Method), Class &>,
			      "a member_timer calls a member function that takes no argument");
		if (offset_ >= sizeof(Class))
			detail::die("member_timer",
				    "it is not a member of the object that it was given");
	}
	member_timer(Class *object, owner &of) noexcept : member_timer(object)
	{
		set_owner(of);
	}

private:
	friend Class;

	member_timer(member_timer &&) noexcept = default; /* it moves only with its object */
	member_timer &operator=(member_timer &&from) noexcept
	{
		if (this != &from)
			timer_base::operator=(static_cast<timer_base &&>(from));
		return *this;
	}

	static void call(hook &of)
	{
		auto &self = static_cast<member_timer &>(of);
		auto *object = reinterpret_cast<Class *>(reinterpret_cast<std::uintptr_t>(&self) -
							 self.offset_);

		detail::call_and_drop([object]() -> decltype(auto) { return (object->*Method)(); });
	}

	std::uintptr_t offset_;
};
} // namespace gamesched

#endif
