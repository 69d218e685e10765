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

# Examples: "make examples" or "make check" builds those whose libraries configure found.

examples = bin/effect bin/marker bin/spawner bin/respawn bin/packed bin/battle bin/rollback
bin_effect_SOURCES = examples/effect.c
bin_marker_SOURCES = examples/marker.c
bin_spawner_SOURCES = examples/spawner.c
bin_respawn_SOURCES = examples/respawn.c
bin_packed_SOURCES = examples/packed.c
bin_battle_SOURCES = \
	examples/battle/army.c examples/battle/battle.h examples/battle/director.c \
	examples/battle/main.c
bin_rollback_SOURCES = \
	examples/rollback/main.c examples/rollback/save.c examples/rollback/world.c \
	examples/rollback/world.h

hosts =
if HOST_GAME
hosts += bin/game
endif
bin_game_SOURCES = \
	examples/game/draw.c examples/game/draw.h examples/game/font.c examples/game/game.h \
	examples/game/input.c examples/game/main.c examples/game/rules.c examples/game/scene.c \
	examples/game/script.c examples/game/timeline.c examples/game/world.c
bin_game_CPPFLAGS = $(AM_CPPFLAGS) $(SDL_CFLAGS)
bin_game_LDADD = $(LDADD) $(SDL_LIBS) -lchipmunk -lm

if HOST_UV
hosts += bin/uv
endif
bin_uv_SOURCES = examples/server/uv.c examples/server/server.c examples/server/server.h
bin_uv_CPPFLAGS = $(AM_CPPFLAGS) $(UV_CFLAGS)
bin_uv_LDADD = $(LDADD) $(UV_LIBS)

if HOST_POLL
hosts += bin/poll
endif
bin_poll_SOURCES = examples/server/poll.c examples/server/server.c examples/server/server.h

if HOST_ACTOR
hosts += bin/actor
endif
bin_actor_SOURCES = examples/actor.cpp

examples: $(examples) $(hosts)
.PHONY: examples

# Tests

if HAVE_CHECK
check_PROGRAMS = $(examples) $(hosts) bin/model bin/suites
TESTS = bin/suites bin/model $(script_tests)
else
check-local:
	@echo "make check needs Check and pkg-config: install them and run configure again" >&2; exit 1
endif

# The tree and the order are private, so their tests get a copy of their own.
bin_suites_SOURCES = lib/order.c lib/overlap.c lib/rbtree.c \
	tests/budget.c tests/cases.c tests/chain.c tests/check.c tests/chrome.c tests/clock.c \
	tests/cooldown.c tests/digest.c tests/dump-names.c tests/dump.c tests/frame.c \
	tests/intake.c tests/loop.c tests/main.c tests/move.c tests/name.c tests/node.c \
	tests/order.c tests/owner.c tests/pause.c tests/probe.c tests/probe.h tests/queue.c \
	tests/range.c tests/rbtree.c tests/record-errors.c tests/record-fixtures.c \
	tests/record-values.c tests/record.c tests/records.c tests/records.h tests/repeat.c \
	tests/scale.c tests/schedule.c tests/scope.c tests/seal.h tests/source.c tests/stage.c \
	tests/stage.h tests/stats.c tests/suite.h tests/ticks.c tests/time.c tests/timeout.c \
	tests/trace.c tests/trees.c tests/trees.h tests/walk.c
bin_suites_CPPFLAGS = $(AM_CPPFLAGS) $(CHECK_CFLAGS) -DTOP_SRCDIR='"$(abs_top_srcdir)"'
bin_suites_LDADD = $(LDADD) $(CHECK_LIBS) -lm

bin_model_SOURCES = \
	tests/model/driver.c tests/model/driver.h tests/model/generate.c tests/model/main.c \
	tests/model/model-clock.c tests/model/model-node.c tests/model/model-pass.c \
	tests/model/model-query.c tests/model/model-record.c tests/model/model.h \
	tests/model/ops-ask.c tests/model/ops-clock.c tests/model/ops-loop.c \
	tests/model/ops-node.c tests/model/ops-record.c tests/model/program.c \
	tests/model/program.h tests/model/world.c
bin_model_LDADD = $(LDADD) -lm

script_tests = \
	tests/api.sh tests/examples.sh tests/format.sh tests/freestanding.sh tests/gdb.sh \
	tests/headers.sh tests/hosts.sh tests/json.sh tests/manual.sh tests/misuse.sh \
	tests/threads.sh
AM_TESTS_ENVIRONMENT = \
	export top_srcdir='$(abs_top_srcdir)' CC='$(CC)' CXX='$(CXX)' \
	SCHED_LIBS='-L$(abs_builddir)/.libs -Wl,-rpath,$(abs_builddir)/.libs -lgamesched' \
	SCHED_SHARED='$(abs_builddir)/.libs/libgamesched.so' \
	SCHED_HOSTS="`echo $(hosts) | sed 's,bin/,,g'`";

# The benchmark: "./dev bench" builds it.  The module is our contender again, on the shared library.

EXTRA_PROGRAMS = bin/bench
bin_bench_SOURCES = \
	tests/bench/bench.h tests/bench/by-hand.h tests/bench/cells.c tests/bench/clocks.c \
	tests/bench/main.c tests/bench/on-boost.cpp tests/bench/on-libev.c \
	tests/bench/on-libuv.c tests/bench/on-loop.c tests/bench/on-queue.c \
	tests/bench/on-tree-h.c tests/bench/records.c tests/bench/system.c \
	tests/bench/workload.h
bin_bench_CPPFLAGS = $(AM_CPPFLAGS) $(UV_CFLAGS)
bin_bench_LDFLAGS = -static -Wl,--export-dynamic-symbol=allocate
bin_bench_LDADD = $(LDADD) $(UV_LIBS) -lev -ldl -lm

EXTRA_LTLIBRARIES = bench-shared.la
bench_shared_la_SOURCES = tests/bench/on-queue.c
bench_shared_la_LDFLAGS = -module -shared -avoid-version -rpath $(abs_builddir)
bench_shared_la_LIBADD = libgamesched.la

CLEANFILES = $(EXTRA_PROGRAMS) $(EXTRA_LTLIBRARIES)

EXTRA_DIST = README.md dev $(script_tests) \
	examples/cmake/CMakeLists.txt examples/game/picture.script examples/meson/meson.build \
	man/bench.svg man/game.png tests/bench/chart.py tests/bench/run.sh \
	tests/cross/expected.txt tests/cross/firmware.c tests/cross/run.sh \
	tests/cross/scenario.c tests/expect.sh tests/fixtures/v1/clock-paused.hex \
	tests/fixtures/v1/clock-scaled.hex tests/fixtures/v1/loop.hex \
	tests/fixtures/v1/node-after-ticks.hex tests/fixtures/v1/node-chained.hex \
	tests/fixtures/v1/node-counted.hex tests/fixtures/v1/node-each-tick.hex \
	tests/fixtures/v1/node-fixed.hex tests/fixtures/v1/node-idle.hex \
	tests/fixtures/v1/node-never.hex tests/fixtures/v1/node-once.hex \
	tests/fixtures/v1/node-owner-paused.hex tests/fixtures/v1/node-paused-ticks.hex \
	tests/fixtures/v1/node-paused.hex tests/fixtures/v1/node-periodic.hex \
	tests/fixtures/v1/node-restart.hex tests/fixtures/v1/node-stopped-clock.hex \
	tests/fixtures/v1/node-tie.hex tests/fixtures/v1/owner.hex tests/fixtures/v1/queue.hex \
	tests/format.py tests/game.script tests/installed.sh tests/json-check.py tests/manual.py \
	tests/model/fuzz-api.c tests/model/fuzz-record.c tests/model/fuzz.h tests/model/fuzz.sh \
	tests/model/soak.sh tests/programs/container.c \
	tests/programs/debuggee.c tests/programs/debuggee.txt tests/programs/macros.c \
	tests/programs/misuse.c tests/programs/writer.c tests/scale.sh tests/script.sh \
	tests/standalone/scale-cases.c tests/standalone/scale.c tests/standalone/scale.h \
	tests/standalone/threads.c tests/stubs/gdb.pyi tests/tools/coverage.sh \
	tests/tools/lint.sh tests/tools/missed.py tests/tools/mutants.py tests/tools/mutate.py \
	tests/tools/survivors.txt tests/tools/switch.c tests/tools/switch.h
