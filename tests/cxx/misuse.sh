#!/bin/bash
# Each misuse of the C++ header fails to compile with its message, and its correction compiles.
# shellcheck source=tests/scripts/script.sh
. "${top_srcdir:?}/tests/scripts/script.sh"
read -ra cxx <<< "${CXX:?}"
cxx+=(-std=c++20 -I"$top_srcdir/include" -Werror=unused-result)

# Reading the headers would be most of the work of each case, so they are precompiled.
printf '#include <%s>\n' gamesched.hpp string > "$scratch/headers.hpp"
"${cxx[@]}" -x c++-header -o "$scratch/headers.hpp.gch" "$scratch/headers.hpp"

# compiles STATEMENTS
compiles() {
	cat > "$scratch/case.cpp" <<-END
		using namespace std::chrono_literals;
		namespace gs = gamesched;
		struct orc {
			void die() {}
			void hurt(int) {}
			gs::task think();
			int health;
			gs::clock time;
			gs::member_timer<&orc::die> doom{ this };
			gs::task plan;
		};
		struct zone { gs::clock time; };
		gs::task use(gs::loop &loop, gs::timer &t, orc &o, zone &z, const std::string &name)
		{
			$1
			co_return;
		}
	END
	LC_ALL=C "${cxx[@]}" -include "$scratch/headers.hpp" -fsyntax-only "$scratch/case.cpp" \
		2> "$scratch/log"
}

corrections=
while read -r wrong && read -r message && read -r right; do
	! compiles "$wrong" || fail "this compiles: $wrong"
	grep -qE "(error|note): .*($message)" "$scratch/log" ||
		fail "no '$message' for $wrong in: $(cat "$scratch/log")"
	corrections+="{ $right }"
done <<'END'
t.after(loop.game(), 2, [] {});
	deleted
	t.after(loop.game(), 2s, [] {});
loop.frame(0.016);
	deleted
	loop.frame(0.016s);
sched_node_after(t.c(), loop.game().c_queue(), 1.5);
	sched_time_from_seconds
	sched_node_after(t.c(), loop.game().c_queue(), sched_time_from_seconds(1.5));
sched_schedule(loop.c(), t.c(), 500 * SCHED_MS);
	sched_time_to_seconds
	sched_schedule(loop.c(), t.c(), 0.5);
[&] { SCHED_SCRIPT(t.c(), o.health) { SCHED_WAIT(1, 0.5); } };
	sched_time_from_seconds
	[&] { SCHED_SCRIPT(t.c(), o.health) { SCHED_WAIT(1, 0.5s); } };
t.cooldown(loop.game(), gs::flicks(0.08));
	no matching
	t.cooldown(loop.game(), 0.08s);
gs::world all(loop, { { 1, gs::parts{ GAMESCHED_PART(zone, time, 1) }, z } });
	deleted
	gs::parts list{ GAMESCHED_PART(zone, time, 1) }; gs::world all(loop, { { 1, list, z } });
char big[49] = {}; t.after(loop.game(), 1s, [big] {});
	too large for this timer: capture less
	char big[48] = {}; t.after(loop.game(), 1s, [big] {});
struct alignas(32) wide {} w; t.set_callback([w] {});
	over-aligned
	struct alignas(32) wide {} w; gs::basic_timer<32, 32> roomy([w] {});
t.after(loop.game(), 1s, [name] {});
	to drop the const
	t.after(loop.game(), 1s, [name = name] {});
t.after(loop.game(), 1s, [](int) {});
	takes no argument, or a reference to its timer
	t.after(loop.game(), 1s, [](gs::timer &) {});
t.after(loop.game(), 1s, [&] { return o.think(); });
	keep it in a variable
	t.after(loop.game(), 1s, [&] { o.plan = o.think(); });
t.set_callback([&](gs::timer &) -> gs::task_of<int> { co_return o.health; });
	keep it in a variable
	t.set_callback([&]() -> gs::task & { return o.plan; });
gs::task (*start)() = nullptr; gs::timer made(start);
	keep it in a variable
	int (*start)() = nullptr; gs::timer made(start);
gs::member_timer<&orc::think> mind(&o);
	keep it in a variable
	o.plan = o.think();
gs::owner life; life.after(loop.game(), 1s, [&] { return o.think(); });
	keep it in a variable
	gs::owner life; life.after(loop.game(), 1s, [&] { o.think().detach(life); });
gs::parts{ GAMESCHED_PART(zone, time, 1) }.load(z, loop, "", 0, {}, [&](auto) { return o.think(); });
	keep it in a variable
	gs::parts{ GAMESCHED_PART(zone, time, 1) }.load(z, loop, "", 0, {}, [](auto) {});
gs::member_timer<&orc::hurt> pain(&o);
	member function that takes no argument
	o.hurt(1);
auto stray = std::move(o.doom);
	private
	auto whole = std::move(o);
gs::timer copy = t;
	deleted
	gs::timer moved = std::move(t);
zone copy = z;
	deleted
	gs::clock child(z.time);
gs::parts list{ GAMESCHED_PART(orc, plan, 1) };
	a task cannot be saved
	gs::parts list{ GAMESCHED_PART(orc, doom, 1) };
gs::parts list{ GAMESCHED_PART(orc, time, 1), GAMESCHED_PART(zone, time, 2) };
	belong to one class
	gs::parts list{ GAMESCHED_PART(orc, time, 1), GAMESCHED_PART(orc, doom, 2) };
gs::parts list{ GAMESCHED_PART(zone, time, 1) }; orc *all[] = { &o }; list.save(all, nullptr, 0);
	a range of references or pointers
	gs::parts list{ GAMESCHED_PART(zone, time, 1) }; zone *all[] = { &z }; list.save(all, nullptr, 0);
struct copies { zone operator*(); void operator++(); bool operator!=(copies); copies begin(), end(); }; gs::parts{ GAMESCHED_PART(zone, time, 1) }.save(copies(), nullptr, 0);
	a range of references or pointers
	gs::parts{ GAMESCHED_PART(zone, time, 1) }.save(z, nullptr, 0);
gs::parts list{ GAMESCHED_PART(zone, time, 1) }; zone all[2]; list.save(&all[0], nullptr, 0);
	the whole array
	gs::parts list{ GAMESCHED_PART(zone, time, 1) }; zone all[2]; list.save(all, nullptr, 0);
gs::parts list{ GAMESCHED_PART(zone, time, 1) }; const zone all[2]; list.load(all, loop, "", 0);
	cannot be const
	gs::parts list{ GAMESCHED_PART(zone, time, 1) }; zone all[2]; list.load(all, loop, "", 0);
sched_part part = SCHED_PART(zone, time, 1);
	sched_node_owner_or_clock_
	gs::parts list{ GAMESCHED_PART(zone, time, 1) };
loop.game().wait(1s);
	nodiscard
	co_await loop.game().wait(1s);
use(loop, t, o, z, name);
	nodiscard
	co_await use(loop, t, o, z, name);
gs::when_any(loop.game().wait(1s), o.plan);
	nodiscard
	co_await gs::when_any(loop.game().wait(1s), o.plan);
co_await gs::when_any(o.plan, 2s);
	take tasks, events and waits
	co_await gs::when_any(o.plan, loop.game().wait(2s));
co_await gs::when_all(gs::event<>());
	temporary or const cannot be awaited
	gs::event<> kept; co_await gs::when_all(kept);
gs::task_of<gs::timer> made; co_await made;
	await std::move
	gs::task_of<gs::timer> made; co_await std::move(made);
gs::owner life; life.after(loop.game(), 1s, [](int) {});
	takes no argument
	gs::owner life; life.after(loop.game(), 1s, [] {});
struct pool : gs::task_memory { void *allocate(size_t); void deallocate(void *, size_t) noexcept; }; [](pool) -> gs::task { co_return; };
	take it by reference
	[](gs::task_pool<1024> &) -> gs::task { co_return; };
[](gs::task_memory &&) -> gs::task_of<int> { co_return 1; };
	take it by reference
	[](gs::task_memory &) -> gs::task_of<int> { co_return 1; };
struct alignas(128) page {}; gs::task_of<page> made;
	aligned to only 64
	struct alignas(64) line {}; gs::task_of<line> made;
co_await 1s;
	deleted
	co_await loop.game().wait(1s);
co_await std::suspend_always();
	await_transform
	co_await loop.game().next_frame();
END
[ -n "$corrections" ] || fail "no case was read"
compiles "$corrections" || fail "a correction does not compile: $(cat "$scratch/log")"
