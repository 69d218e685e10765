-- Timers for LuaJIT and LÖVE, through the FFI.  Times are in seconds.  main.lua shows their use.
--
--   sched.frame(dt)                  runs what is due; call it from love.update
--   sched.count()                    how many timers are pending
--   sched.game, sched.real           the root clocks; sched.after, every, wait and clock use game
--   clock:after(delay, fn)           gives a timer, which is also fn's argument
--   clock:every(period, fn [, runs])
--   clock:after_fixed(...), clock:every_fixed(...)     the same, in the fixed steps
--   clock:wait(delay)                in a coroutine; gives false if something resumed it early
--   clock:clock([scale])             a clock under this one
--   clock:now(), clock:set_scale(scale), clock:pause(), clock:resume(), clock:close()
--   sched.cancel(timer), sched.pending(timer), sched.try_restart(timer, delay)
--
-- A timer is a number, so it makes no garbage.  The last three calls give false once it has ended.
-- Waits in a row on one clock do not drift, and one of 0 lasts until the next frame.
--
-- Compiled code must not call C that calls Lua back, so this takes the due nodes instead.
local ffi = require "ffi"
local band, abs, floor = require("bit").band, math.abs, math.floor

ffi.cdef [[
size_t sched_size(int kind);
const char *sched_strerror(long result);
int64_t sched_time_from_seconds(double seconds);
double sched_time_to_seconds(int64_t time);
void sched_loop_init(void *loop);
void *sched_loop_game(void *loop);
void *sched_loop_real(void *loop);
size_t sched_loop_count(void *loop);
int sched_loop_advance(void *loop, int64_t elapsed);
bool sched_loop_step_due(void *loop);
int sched_loop_take(void *loop, int phase, void *node);
int sched_node_after(void *node, void *queue, int64_t delay);
int sched_node_at(void *node, void *queue, int64_t end);
int sched_node_next_tick(void *node, void *queue);
int sched_node_every_n(void *node, void *queue, int64_t first, int64_t period, uint32_t runs);
int64_t sched_node_period(void *node);
uint32_t sched_node_runs_left(void *node);
bool sched_node_cancel(void *node);
int sched_clock_init(void *clock, void *parent);
int sched_clock_remove(void *clock);
void *sched_clock_queue(void *clock, int phase);
int64_t sched_clock_now(void *clock);
int sched_clock_set_scale(void *clock, double scale);
int sched_clock_pause(void *clock);
int sched_clock_resume(void *clock);
]]

-- Each platform and build system has its own name for the library.  On iOS it is in the program.
local function load_library()
	if pcall(function() return ffi.C.sched_size end) then return ffi.C end
	for _, name in ipairs { "libgamesched.so.3", "libgamesched.3.dylib", "libgamesched-3.dll",
				"gamesched-3.dll", "libgamesched.dll" } do
		local found, library = pcall(ffi.load, name)
		if found then return library end
	end
	return ffi.load "gamesched"
end

local C = load_library()
local NODE, CLOCK, LOOP = 1, 3, 5
local UPDATE, FIXED = 0, 1
local UNLIMITED = 2 ^ 32 - 1

local function check(result)
	if result < 0 then error(ffi.string(C.sched_strerror(result)), 3) end
	return result
end

-- sched_time_from_seconds(), with no call unless the product's rounding could matter.
local function flicks(seconds)
	local product = seconds * 705600000
	local nearest = floor(product + 0.5)

	if product >= 1 and product < 1e12 and abs(product - nearest) < 0.499 then
		return nearest
	end
	return C.sched_time_from_seconds(seconds)
end

local function words_in(kind) return math.ceil(tonumber(C.sched_size(kind)) / 8) end

-- Zero-filled and aligned.  The collector frees it, but never moves it.
local function allocate(words) return ffi.new("uint64_t[?]", words) end

local loop = allocate(words_in(LOOP))

C.sched_loop_init(loop)

-- The pool.  A slot has a node, and serves one timer after another.  A timer is its slot's number
-- plus a multiple of SLOTS, which rises as each ends, so an old one cannot reach a new one.

local SLOTS, LAST_TIMER = 2 ^ 24, 2 ^ 51 - 2 ^ 24 -- band() is exact up to 2^51
local ONCE, REPEATS, COUNTED = 0, 1, 2
local Slots = ffi.typeof "struct { void *node, *queue; double timer; int32_t next_free, mode; }[?]"
local Node = ffi.typeof("struct { uint64_t words[$]; int32_t number; }", words_in(NODE))
local pool = ffi.new "struct { int32_t free, size, armed; }" -- slot 0 stands for none
local taken = ffi.new(ffi.typeof("$ *[1]", Node))
local slots = Slots(1)
-- These keep nodes, functions and clocks from the collector.  A root clock is left out.
local blocks, functions, clocks = {}, {}, {}

-- A clock's finalizer needs these, even after the module has been reloaded.
debug.getregistry()[loop] = { C, blocks, clocks }

local function grow()
	local size = pool.size
	local count = math.min(math.max(floor(size / 2), 16), SLOTS - 1 - size)

	if count == 0 then error "too many timers" end
	local block, larger = ffi.new(ffi.typeof("$[?]", Node), count), Slots(1 + size + count)

	ffi.copy(larger, slots, ffi.sizeof(slots))
	blocks[#blocks + 1], slots = block, larger
	for number = size + 1, size + count do
		local slot, node = slots[number], block + (number - size - 1)

		functions[number], clocks[number] = false, false
		node.number, slot.node, slot.timer = number, node, number
		slot.next_free, pool.free = pool.free, number
	end
	pool.size = size + count
end

-- Most cancels make way for a new timer, and arming a node again needs no cancel.  So the node of
-- the last timer to be cancelled stays armed until this is called, or its slot is occupied.
local function settle()
	if pool.armed == 0 then return end
	C.sched_node_cancel(slots[pool.armed].node)
	pool.armed = 0
end

-- The slot that the next timer will have.  Arm its node, and if that works, occupy it.
local function spare_slot(fn)
	if type(fn) ~= "function" then error("a timer needs a function", 3) end
	if pool.free == 0 then grow() end
	return slots[pool.free]
end

local function occupy(slot, clock, queue, mode, fn)
	local number = pool.free

	if pool.armed == number then pool.armed = 0 end
	pool.free, slot.queue, slot.mode, functions[number] = slot.next_free, queue, mode, fn
	if clock.numbers then clocks[number], clock.numbers[number] = clock, true end
	return slot.timer
end

-- A slot that has run out of timers is not used again.
local function vacate(slot, number)
	local clock = clocks[number]

	if clock then clocks[number], clock.numbers[number] = false, nil end
	functions[number], slot.timer = false, slot.timer + SLOTS
	if slot.timer < LAST_TIMER then slot.next_free, pool.free = pool.free, number end
end

local function find(timer)
	local number = band(timer, SLOTS - 1)

	if functions[number] and slots[number].timer == timer then return slots[number], number end
end

-- Timers

local sched = {}

function sched.pending(timer) return find(timer) ~= nil end

function sched.cancel(timer)
	local slot, number = find(timer)

	if not number then return false end
	settle()
	pool.armed = number
	vacate(slot, number)
	return true
end

function sched.try_restart(timer, delay)
	local slot, number = find(timer)

	if not number then return false end
	if slot.mode == ONCE then
		check(C.sched_node_after(slot.node, slot.queue, flicks(delay)))
	else
		check(C.sched_node_every_n(slot.node, slot.queue, flicks(delay),
			C.sched_node_period(slot.node), C.sched_node_runs_left(slot.node)))
	end
	return true
end

local function after(clock, queue, delay, fn)
	local slot = spare_slot(fn)

	check(C.sched_node_after(slot.node, queue, flicks(delay)))
	return occupy(slot, clock, queue, ONCE, fn)
end

local function every(clock, queue, period, fn, runs)
	local slot, time = spare_slot(fn), flicks(period)

	if runs and not (runs >= 0 and runs < UNLIMITED and runs % 1 == 0) then
		error("runs must be a whole number, 0 or more", 2)
	end
	check(C.sched_node_every_n(slot.node, queue, time, time, runs or UNLIMITED))
	local timer = occupy(slot, clock, queue, runs and COUNTED or REPEATS, fn)
	if runs == 0 then sched.cancel(timer) end
	return timer
end

-- Clocks

local Clock = {}
Clock.__index = Clock

function Clock:after(delay, fn) return after(self, self.update, delay, fn) end
function Clock:after_fixed(delay, fn) return after(self, self.fixed, delay, fn) end
function Clock:every(period, fn, runs) return every(self, self.update, period, fn, runs) end
function Clock:every_fixed(period, fn, runs) return every(self, self.fixed, period, fn, runs) end
function Clock:now() return C.sched_time_to_seconds(C.sched_clock_now(self.c)) end
function Clock:set_scale(scale) check(C.sched_clock_set_scale(self.c, scale)) end
function Clock:pause() check(C.sched_clock_pause(self.c)) end
function Clock:resume() check(C.sched_clock_resume(self.c)) end

local function new_clock(c, is_real, parent)
	return setmetatable({
		c = c, is_real = is_real, parent = parent, numbers = parent and {} or false,
		update = C.sched_clock_queue(c, UPDATE), fixed = C.sched_clock_queue(c, FIXED),
	}, Clock)
end

-- A clock that is dropped lives on for as long as it has timers, or clocks under it.
function Clock:clock(scale)
	local c = allocate(words_in(CLOCK))

	check(C.sched_clock_init(c, self.c))
	local clock = new_clock(ffi.gc(c, C.sched_clock_remove), self.is_real, self)
	if scale then clock:set_scale(scale) end
	return clock
end

-- Cancels its timers and waits, and gives its clocks to its parent.  A root cannot be closed.
function Clock:close()
	check(C.sched_clock_remove(self.c))
	for number in pairs(self.numbers) do vacate(slots[number], number) end
end

local game = new_clock(C.sched_loop_game(loop), false)

sched.game, sched.real = game, new_clock(C.sched_loop_real(loop), true)

function sched.after(delay, fn) return after(game, game.update, delay, fn) end
function sched.every(period, fn, runs) return every(game, game.update, period, fn, runs) end
function sched.wait(delay) return game:wait(delay) end
function sched.clock(scale) return game:clock(scale) end

function sched.count()
	settle()
	return tonumber(C.sched_loop_count(loop))
end

-- Waits

local frame_thread -- the coroutine that is in sched.frame, or true for the main one
local woken, woken_on, woken_at -- the coroutine that a wait is resuming, its clock and its end

-- As SCHED_WAIT(): from the end of the last wait, unless that is a whole wait ago in wall time.
local function end_of_wait(clock, thread, time)
	local start = C.sched_clock_now(clock.c)

	if woken == thread and woken_on == clock and woken_at
		and not (clock.is_real and start - woken_at >= time) then
		start = woken_at
	end
	return start + time > start and start + time or 0x7fffffffffffffffLL
end

function Clock:wait(delay)
	local thread, is_main = coroutine.running()

	if not thread or is_main or thread == frame_thread then
		error("wait needs a coroutine of its own", 2)
	end
	if delay ~= delay or delay < 0 then error("seconds must be 0 or more", 2) end

	local due = delay > 0 and end_of_wait(self, thread, flicks(delay))
	local function wake()
		woken, woken_on, woken_at = thread, self, due
		local ok, why = coroutine.resume(thread)
		woken, woken_on = nil, nil
		if not ok then error(debug.traceback(thread, why), 0) end
	end
	local slot = spare_slot(wake)

	check(due and C.sched_node_at(slot.node, self.update, due)
		or C.sched_node_next_tick(slot.node, self.update))
	local timer = occupy(slot, self, self.update, ONCE, wake)
	local yielded, why = pcall(coroutine.yield) -- it fails under a C function, such as require
	local was_early = sched.cancel(timer)

	if not yielded then error(why, 2) end
	return not was_early
end

-- Frames

local errors -- boxed, since one may be nil

-- Gives false if a callback yielded, and another frame has been run meanwhile.
local function pass(phase, thread)
	while check(C.sched_loop_take(loop, phase, taken)) > 0 do
		local number = taken[0].number
		local slot, fn = slots[number], functions[number]
		local timer, mode = slot.timer, slot.mode

		if mode == ONCE or mode == COUNTED and C.sched_node_runs_left(slot.node) == 0 then
			vacate(slot, number)
		end
		local ok, why = xpcall(fn, debug.traceback, timer)
		if not ok then
			errors = errors or {}
			errors[#errors + 1] = { why }
		end
		if frame_thread ~= thread then return false end
		settle()
	end
	return true
end

local function raise_errors()
	local all = errors

	errors = nil
	for i, boxed in ipairs(all) do all[i] = tostring(boxed[1]) end
	error(table.concat(all, "\n"), 0)
end

-- Runs the fixed steps and then Update.  Errors in callbacks are raised as one, once all have run.
-- If a callback yields the coroutine that called this, the next frame takes over what is left.
function sched.frame(dt)
	local thread = coroutine.running() or true
	local other = frame_thread == true and "running"
		or frame_thread and coroutine.status(frame_thread)

	-- The library cannot tell this from a caller that has stopped taking.
	if other == "running" or other == "normal" then
		error("frame was called from inside a frame", 2)
	end
	check(C.sched_loop_advance(loop, flicks(dt)))
	frame_thread = thread
	settle()
	while C.sched_loop_step_due(loop) do
		if not pass(FIXED, thread) then return end
	end
	if not pass(UPDATE, thread) then return end
	frame_thread = nil
	if errors then raise_errors() end
end

return sched
