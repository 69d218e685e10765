AM_CPPFLAGS = -I$(srcdir)/include
AM_CFLAGS = $(C_FLAGS) $(WARNINGS)
AM_CXXFLAGS = -std=c++17 $(WARNINGS)
AM_LDFLAGS = -no-install
LDADD = libgamesched.la

# The library

lib_LTLIBRARIES = libgamesched.la
libgamesched_la_SOURCES = \
	lib/arm.c lib/base.h lib/chain.c lib/chain.h lib/check.c lib/chrome.c lib/clock.c \
	lib/clock.h lib/codec.c lib/codec.h lib/digest.c lib/dump.c lib/frame.c lib/intake.c \
	lib/intake.h lib/loop.c lib/loop.h lib/move.c lib/name.c lib/nest.c lib/nest.h \
	lib/node.c lib/node.h lib/order.c lib/order.h lib/overlap.c lib/owner.c lib/owner.h \
	lib/pace.c lib/pace.h lib/pass.c lib/pass.h lib/pause.c lib/place.h lib/print.c \
	lib/query.c lib/queue.c lib/queue.h lib/range.c lib/rbtree.c lib/rbtree.h \
	lib/record-clock.c lib/record-node.c lib/repeat.c lib/repeat.h lib/scale.c \
	lib/schedule.c lib/stats.c lib/summary.c lib/summary.h lib/text.c lib/text.h lib/time.c \
	lib/timeout.c
libgamesched_la_CPPFLAGS = $(AM_CPPFLAGS) -DSCHED_BUILD_
libgamesched_la_CFLAGS = $(AM_CFLAGS) $(LIBRARY_FLAGS)
libgamesched_la_LDFLAGS = -version-info $(ABI_VERSION) -no-undefined $(LIBRARY_LINK_FLAGS)

include_HEADERS = include/gamesched.h
pkginclude_HEADERS = \
	include/gamesched/check.h include/gamesched/clock.h include/gamesched/debug.h \
	include/gamesched/inspect.h include/gamesched/loop.h include/gamesched/node.h \
	include/gamesched/owner.h include/gamesched/print.h include/gamesched/private.h \
	include/gamesched/queue.h include/gamesched/record.h include/gamesched/time.h \
	include/gamesched/trace.h

pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = gamesched.pc
dist_pkgdata_DATA = lib/gamesched-gdb.py

# The manual

dist_man3_MANS = \
	man/SCHED_DEBUG.3 man/sched_clock_init.3 man/sched_clock_set_scale.3 \
	man/sched_loop_cancel_range.3 man/sched_loop_check.3 man/sched_loop_digest.3 \
	man/sched_loop_dump.3 man/sched_loop_frame.3 man/sched_loop_init.3 \
	man/sched_loop_set_limit.3 man/sched_loop_set_source.3 man/sched_loop_set_tracer.3 \
	man/sched_loop_stats.3 man/sched_loop_timeout.3 man/sched_loop_walk.3 \
	man/sched_node_after.3 man/sched_node_each_tick.3 man/sched_node_every.3 \
	man/sched_node_init.3 man/sched_node_move.3 man/sched_node_pause.3 \
	man/sched_node_remaining.3 man/sched_node_save.3 man/sched_node_set_name.3 \
	man/sched_owner_init.3 man/sched_queue_init.3 man/sched_schedule.3 man/sched_time.3
dist_man5_MANS = man/gamesched-records.5
dist_man7_MANS = \
	man/gamesched-gdb.7 man/gamesched-lifetimes.7 man/gamesched-performance.7 \
	man/gamesched-promises.7 man/gamesched-recipes.7 man/gamesched-time.7 \
	man/gamesched-troubleshooting.7 man/gamesched.7

# The first name in a page's NAME section is its own.  Each of the others becomes a link to it.
other_names = sed -n '/^\.Sh NAME/,/^\.Nd/s/^\.Nm \([A-Za-z0-9_]*\).*/\1.3/p' $(srcdir)/$$page | sed 1d

# Where case does not count, SCHED_NODE_INIT.3 already is sched_node_init.3.
install-data-hook:
	@for page in $(dist_man3_MANS); do \
		for name in `$(other_names)`; do \
			(cd "$(DESTDIR)$(man3dir)" && page=`basename $$page` && \
			 { test $$name -ef $$page || { rm -f $$name && $(LN_S) $$page $$name; }; }) || \
			exit 1; \
		done; \
	done

uninstall-hook:
	@for page in $(dist_man3_MANS); do \
		for name in `$(other_names)`; do rm -f "$(DESTDIR)$(man3dir)/$$name"; done; \
	done
	@for dir in "$(DESTDIR)$(pkgincludedir)" "$(DESTDIR)$(pkgdatadir)"; do \
		rmdir "$$dir" 2>/dev/null || :; \
	done

EXTRA_DIST = README.md dev man/bench.svg man/game.png

include examples/examples.am
include tests/tests.am
include tests/bench/bench.am
