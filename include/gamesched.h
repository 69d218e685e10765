/* Intrusive timers for games, simulations and emulators.  Start at gamesched(7). */
#ifndef GAMESCHED_H
#define GAMESCHED_H

#include <gamesched/check.h>
#include <gamesched/clock.h>
#include <gamesched/dispatch.h>
#include <gamesched/foreign.h>
#include <gamesched/inspect.h>
#include <gamesched/loop.h>
#include <gamesched/node.h>
#include <gamesched/object.h>
#include <gamesched/owner.h>
#include <gamesched/queue.h>
#include <gamesched/record.h>
#include <gamesched/script.h>
#include <gamesched/time.h>
#include <gamesched/trace.h>
#include <gamesched/version.h>
#include <gamesched/world.h>

#if __STDC_HOSTED__
#include <gamesched/print.h>
#endif

/* These wrap a program's calls, and not the library's definitions. */
#ifndef SCHED_DEFINING_
#include <gamesched/checked.h>
#ifdef SCHED_DEBUG
#include <gamesched/debug.h>
#endif
#endif

#endif
