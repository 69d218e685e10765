/* Timers for C++17, and tasks for C++20.  Start at gamesched-cxx(7). */
#ifndef GAMESCHED_HPP
#define GAMESCHED_HPP

#if __cplusplus < 201703L && !(defined(_MSVC_LANG) && _MSVC_LANG >= 201703L)
#error "<gamesched.hpp> needs C++17; older C++ can use <gamesched.h>"
#endif

#include <gamesched/cxx/saves/parts.hpp>
#include <gamesched/cxx/saves/world.hpp>
#include <gamesched/cxx/tasks/event.hpp>
#include <gamesched/cxx/timers/clock.hpp>
#include <gamesched/cxx/timers/loop.hpp>
#include <gamesched/cxx/timers/member.hpp>
#include <gamesched/cxx/timers/owner.hpp>
#include <gamesched/cxx/timers/queue.hpp>
#include <gamesched/cxx/timers/timer.hpp>

#if defined(__cpp_impl_coroutine) && __has_include(<coroutine>)
#include <gamesched/cxx/tasks/task.hpp>
#endif

#endif
