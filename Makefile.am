AM_CPPFLAGS = -I$(srcdir)/include
AM_CFLAGS = $(C_FLAGS) $(WARNINGS)
AM_CXXFLAGS = -std=c++17 $(WARNINGS)
AM_LDFLAGS = -no-install
LDADD = libgamesched.la

# The library

lib_LTLIBRARIES = libgamesched.la
libgamesched_la_SOURCES = \
	lib/base/base.h lib/base/ratio.c lib/base/ratio.h lib/base/time.c lib/base/version.c \
	lib/order/calendar.c lib/order/calendar.h lib/order/cursor.c lib/order/cursor.h \
	lib/order/order.c lib/order/order.h lib/order/rbtree.c lib/order/rbtree.h \
	lib/order/slot.c lib/order/slot.h lib/queue/ahead.c lib/queue/ahead.h lib/queue/arm.c \
	lib/queue/arm.h lib/queue/edit.c lib/queue/aside.c lib/queue/aside.h \
	lib/queue/motion.c lib/queue/motion.h lib/queue/move.c \
	lib/queue/nest.c lib/queue/nest.h lib/queue/node.c lib/queue/node.h lib/queue/owner.c \
	lib/queue/pace.c lib/queue/pace.h lib/queue/pass.c lib/queue/pass.h lib/queue/pause.c \
	lib/queue/query.c lib/queue/queue.c lib/queue/repeat.c lib/queue/repeat.h \
	lib/queue/run.c lib/queue/runner.h lib/queue/wait.c lib/queue/wait.h lib/queue/walk.c \
	lib/queue/walk.h lib/loop/advance.c lib/loop/advance.h \
	lib/loop/calendar.c lib/loop/clock.c lib/loop/clock.h lib/loop/frame.c \
	lib/loop/loop.c lib/loop/loop.h lib/loop/move.c lib/loop/range.c lib/loop/scale.c \
	lib/loop/schedule.c lib/loop/skip.c lib/loop/timeout.c lib/loop/timeout.h \
	lib/base/error.c lib/queue/script.c lib/record/layout.c \
	lib/record/array-digest.c lib/record/body.c lib/record/body.h lib/record/clock.c \
	lib/record/clock.h lib/record/codec.c lib/record/codec.h lib/record/digest.c \
	lib/record/entry.h lib/record/load.c lib/record/loop.c lib/record/loop.h \
	lib/record/mix.h lib/record/node.c lib/record/node.h lib/record/object.c \
	lib/record/parts.c lib/record/parts.h lib/record/plan.c lib/record/plan.h \
	lib/record/save.c lib/record/scan.c lib/record/scan.h lib/record/verify.c \
	lib/record/verify.h \
	lib/inspect/audit.c lib/inspect/audit.h lib/inspect/check.c \
	lib/inspect/chrome.c lib/inspect/dump.c lib/inspect/name.c lib/inspect/print.c \
	lib/inspect/stats.c lib/inspect/summary.c lib/inspect/summary.h lib/inspect/text.c \
	lib/inspect/text.h lib/inspect/line.c lib/inspect/line.h lib/inspect/record.c \
	lib/inspect/ties.c lib/inspect/ties.h
libgamesched_la_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/lib -DSCHED_BUILD_
libgamesched_la_CFLAGS = $(AM_CFLAGS) $(LIBRARY_FLAGS)
libgamesched_la_LDFLAGS = -version-info $(ABI_VERSION) -no-undefined $(LIBRARY_LINK_FLAGS)

include_HEADERS = include/gamesched.h
pkginclude_HEADERS = \
	include/gamesched/check.h include/gamesched/clock.h include/gamesched/debug.h \
	include/gamesched/dispatch.h include/gamesched/foreign.h \
	include/gamesched/inspect.h include/gamesched/loop.h include/gamesched/node.h \
	include/gamesched/object.h include/gamesched/owner.h include/gamesched/print.h \
	include/gamesched/private.h include/gamesched/queue.h include/gamesched/record.h \
	include/gamesched/script.h \
	include/gamesched/time.h include/gamesched/trace.h include/gamesched/version.h

pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = gamesched.pc
dist_pkgdata_DATA = lib/inspect/gamesched-gdb.py

# The manual

dist_man3_MANS = \
	man/sched_queue_take.3 man/sched_array_save.3 man/sched_record_check.3 \
	man/SCHED_DEBUG.3 man/sched_clock_init.3 man/sched_clock_set_scale.3 \
	man/sched_loop_cancel_range.3 man/sched_loop_check.3 man/sched_loop_digest.3 \
	man/sched_loop_dump.3 man/sched_loop_frame.3 man/sched_loop_init.3 \
	man/sched_loop_recover.3 man/sched_loop_set_limit.3 man/sched_loop_set_source.3 \
	man/sched_loop_set_tracer.3 man/sched_loop_stats.3 man/sched_loop_timeout.3 \
	man/sched_loop_walk.3 man/sched_node_after.3 man/sched_node_each_tick.3 \
	man/sched_node_every.3 man/sched_node_init.3 man/sched_node_move.3 \
	man/sched_node_pause.3 man/sched_node_remaining.3 man/sched_node_save.3 \
	man/sched_node_set_duration.3 man/sched_node_set_name.3 man/sched_node_set_priority.3 \
	man/sched_node_then.3 man/sched_object_move.3 man/sched_object_save.3 \
	man/sched_owner_init.3 man/sched_queue_init.3 man/sched_queue_set_calendar.3 \
	man/sched_queue_set_chain_limit.3 man/sched_schedule.3 man/sched_time.3 \
	man/sched_version.3 man/SCHED_SCRIPT.3 man/sched_size.3
dist_man5_MANS = man/gamesched-records.5
dist_man7_MANS = \
	man/gamesched-building.7 man/gamesched-engines.7 man/gamesched-internals.7 \
	man/gamesched-gdb.7 man/gamesched-lifetimes.7 man/gamesched-performance.7 \
	man/gamesched-promises.7 man/gamesched-recipes.7 man/gamesched-rollback.7 \
	man/gamesched-time.7 man/gamesched-troubleshooting.7 man/gamesched.7

EXTRA_DIST = \
	.ci/run .clang-format .clang-tidy NEWS README.md dev man/bench.svg man/game.png

include examples/examples.am
include tests/tests.am
include tests/record/record.am
include tests/recipes/recipes.am
include tests/model/model.am
include tests/bench/bench.am
include tests/cxx/cxx.am
include examples/lua/lua.am
include tests/bindings/bindings.am
include tests/compat/compat.am
include tests/install/install.am
include packaging/amalgamation.am
include packaging/html.am
include packaging/install.am
