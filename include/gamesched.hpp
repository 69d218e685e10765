/* Timers for C++17, and tasks for C++20.  Start at gamesched-cxx(7). */
#ifndef GAMESCHED_HPP
#define GAMESCHED_HPP

#if __cplusplus < 201703L && !(defined(_MSVC_LANG) && _MSVC_LANG >= 201703L)
#error "<gamesched.hpp> needs C++17; older C++ can use <gamesched.h>"
#endif

#include <gamesched/cxx/clock.hpp>
#include <gamesched/cxx/event.hpp>
#include <gamesched/cxx/loop.hpp>
#include <gamesched/cxx/member.hpp>
#include <gamesched/cxx/owner.hpp>
#include <gamesched/cxx/parts.hpp>
#include <gamesched/cxx/queue.hpp>
#include <gamesched/cxx/task.hpp>
#include <gamesched/cxx/timer.hpp>
#include <gamesched/cxx/world.hpp>

#endif
