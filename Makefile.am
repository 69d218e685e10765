AM_CPPFLAGS = -I$(srcdir)/include
AM_CFLAGS = $(C_FLAGS) $(WARNINGS)
AM_CXXFLAGS = -std=c++17 $(WARNINGS)
AM_LDFLAGS = -no-install
LDADD = libgamesched.la

# The library

lib_LTLIBRARIES = libgamesched.la
libgamesched_la_SOURCES = \
	lib/base/base.h lib/base/error.c lib/base/ratio.c lib/base/ratio.h lib/base/time.c \
	lib/base/version.c \
	lib/order/audit.c lib/order/audit.h lib/order/calendar.c lib/order/calendar.h \
	lib/order/cursor.c lib/order/cursor.h lib/order/order.c lib/order/order.h \
	lib/order/rbtree.c lib/order/rbtree.h lib/order/slot.c lib/order/slot.h \
	lib/queue/ahead.c lib/queue/ahead.h lib/queue/arm.c lib/queue/arm.h lib/queue/aside.c \
	lib/queue/aside.h lib/queue/cancel.c lib/queue/carry.c lib/queue/carry.h \
	lib/queue/edit.c lib/queue/motion.c lib/queue/motion.h lib/queue/move.c lib/queue/nest.c \
	lib/queue/nest.h lib/queue/node.c lib/queue/node.h lib/queue/owner.c lib/queue/owned.h \
	lib/queue/pace.c lib/queue/pace.h lib/queue/pass.c lib/queue/pass.h lib/queue/pause.c \
	lib/queue/pause.h lib/queue/query.c lib/queue/queue.c lib/queue/repeat.c \
	lib/queue/repeat.h lib/queue/run.c lib/queue/runner.h lib/queue/script.c \
	lib/queue/wait.c lib/queue/wait.h lib/queue/walk.c lib/queue/walk.h \
	lib/loop/advance.c lib/loop/advance.h lib/loop/calendar.c lib/loop/check.c \
	lib/loop/check.h lib/loop/clock.c lib/loop/clock.h lib/loop/cooldown.c lib/loop/frame.c \
	lib/loop/loop.c lib/loop/loop.h lib/loop/move.c lib/loop/range.c lib/loop/scale.c \
	lib/loop/schedule.c lib/loop/skip.c lib/loop/source.c lib/loop/timeout.c \
	lib/loop/timeout.h \
	lib/record/body.c lib/record/body.h lib/record/codec.c lib/record/codec.h \
	lib/record/digest.c lib/record/fields.h lib/record/layout.c lib/record/load.c \
	lib/record/object.c lib/record/old-load.c lib/record/old.c lib/record/old.h \
	lib/record/parts.c lib/record/parts.h lib/record/plan.c lib/record/plan.h \
	lib/record/present.c lib/record/present.h lib/record/nodes.c lib/record/nodes.h lib/record/save.c \
	lib/record/scan.c lib/record/scan.h lib/record/settle.c lib/record/settle.h \
	lib/record/time.c lib/record/time.h lib/record/world.c \
	lib/inspect/chrome.c lib/inspect/dump.c lib/inspect/line.c lib/inspect/line.h \
	lib/inspect/name.c lib/inspect/print.c lib/inspect/record.c lib/inspect/stats.c \
	lib/inspect/summary.c lib/inspect/summary.h lib/inspect/text.c lib/inspect/text.h \
	lib/inspect/ties.c lib/inspect/ties.h
libgamesched_la_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/lib -DSCHED_BUILD_
libgamesched_la_CFLAGS = $(AM_CFLAGS) $(LIBRARY_FLAGS)
libgamesched_la_LDFLAGS = -version-info $(ABI_VERSION) -no-undefined $(LIBRARY_LINK_FLAGS)

include_HEADERS = include/gamesched.h
pkginclude_HEADERS = \
	include/gamesched/check.h include/gamesched/checked.h include/gamesched/clock.h \
	include/gamesched/debug.h include/gamesched/dispatch.h include/gamesched/foreign.h \
	include/gamesched/inspect.h include/gamesched/loop.h include/gamesched/node.h \
	include/gamesched/object.h include/gamesched/owner.h include/gamesched/print.h \
	include/gamesched/private.h include/gamesched/queue.h include/gamesched/record.h \
	include/gamesched/script.h include/gamesched/time.h include/gamesched/trace.h \
	include/gamesched/units.h include/gamesched/version.h include/gamesched/world.h

pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = gamesched.pc
dist_pkgdata_DATA = lib/inspect/gamesched-gdb.py

EXTRA_DIST = \
	.ci/run .clang-format .clang-tidy NEWS README.md dev man/bench.svg man/game.png

include man/man.am
include examples/examples.am
include tests/tests.am
include tests/scripts/scripts.am
include tests/record/record.am
include tests/record/world.am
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
