-- What examples/luajit promises.
local sched = require "gamesched"
local util = require "jit.util"

local log

local function note(word) return function() log[#log + 1] = word end end
local function play(seconds) for _ = 1, seconds * 60 do sched.frame(1 / 60) end end
local function collect() for _ = 1, 8 do collectgarbage() end end
local function weak(...) return setmetatable({ ... }, { __mode = "v" }) end

local function same(got, want)
	if got ~= want then error(("got %s, not %s"):format(tostring(got), tostring(want)), 2) end
end

local function logged(want) same(table.concat(log, " "), want) end

local function fails(pattern, ...)
	local ok, why = pcall(...)
	assert(not ok and why:find(pattern), "no error like " .. pattern .. ": " .. tostring(why))
end

local function test(name, body)
	log = {}
	body()
	same(sched.count(), 0)
	print("luajit: " .. name)
end

test("the frame loop is compiled, and goes on running timers", function()
	local file = debug.getinfo(sched.frame).source
	local recorded, compiled, runs = {}, {}, 0
	local function record(_, fn, pc)
		local at = util.funcinfo(fn, pc)
		if at.source == file then recorded[at.currentline] = true end
	end
	local function trace(what)
		if what == "start" then recorded = {} end
		for line in pairs(what == "stop" and recorded or {}) do compiled[line] = true end
	end

	jit.attach(record, "record")
	jit.attach(trace, "trace")
	local timer = sched.every(1 / 60, function() runs = runs + 1 end)
	play(1000)
	sched.cancel(timer)
	jit.attach(record)
	jit.attach(trace)
	same(runs, 60000)

	local number, found = 0, 0
	for line in io.lines(file:sub(2)) do
		number = number + 1
		if line:find "C%.sched_loop_take" or line:find "C%.sched_loop_advance"
			or line:find "xpcall" then
			assert(compiled[number], "never compiled: " .. line)
			found = found + 1
		end
	end
	same(found, 3)
end)

test("after, every and cancel", function()
	local runs = 0

	sched.after(0.6, note "once")
	sched.cancel(sched.after(0.1, note "cancelled"))
	sched.every(0.25, function(timer)
		runs = runs + 1
		note(runs)()
		if runs == 3 then sched.cancel(timer) end
	end)
	play(2)
	logged "1 2 once 3"
end)

test("fixed steps run before Update", function()
	sched.after(0.001, note "update")
	sched.game:after_fixed(0.04, note "fixed")
	local steps = sched.game:every_fixed(1 / 60, note "step")
	sched.frame(3 / 60)
	sched.cancel(steps)
	logged "step step fixed step update"
end)

test("clocks scale, pause and nest", function()
	local fast = sched.clock()
	local faster = fast:clock()

	fast:set_scale(2)
	faster:set_scale(2)
	faster:after(4, note "faster")
	sched.real:after(0.5, note "real")
	sched.game:pause()
	play(1)
	sched.game:resume()
	logged "real"
	play(1)
	logged "real faster"
	same(fast:now(), 2)
end)

test("a coroutine waits, and survives a collection", function()
	coroutine.wrap(function()
		sched.wait(1)
		note "first"()
		sched.clock():wait(1)
		note "second"()
	end)()
	for _, want in ipairs { "first", "first second" } do
		collect()
		play(1)
		logged(want)
	end
end)

test("a wait that is resumed early leaves no timer", function()
	local resume = coroutine.wrap(function() sched.wait(1) end)
	resume()
	same(sched.count(), 1)
	resume()
end)

test("a wait that cannot yield leaves no timer to end the next one early", function()
	coroutine.wrap(function()
		fails("yield across", string.gsub, "1", ".", function() sched.wait(1) end)
		sched.wait(2)
		note "woke"()
	end)()
	play(1)
	logged ""
	play(1)
	logged "woke"
end)

test("a wait cannot suspend the frame", function()
	fails("coroutine of its own", sched.wait, 1)
	sched.after(0, function() sched.wait(1) end)
	fails("coroutine of its own", coroutine.wrap(sched.frame), 1 / 60)
end)

test("a pending timer keeps its clocks through a collection, and then lets go", function()
	local seen = weak(sched.clock(2), note "ran")

	seen[1]:clock():after(2, seen[2])
	collect()
	play(1)
	logged "ran"
	collect()
	same(next(seen), nil)
	play(1)
end)

test("a clock that is collected leaves its parent", function()
	local parent = sched.clock()

	for _ = 1, 1000 do parent:clock() end
	collect()
	-- Closing walks the clocks under it, so first overwrite the memory that they had.
	for i = 1, 5000 do log[i] = ("\255"):rep(i % 2000) .. i end
	parent:close()
	log = {}
	sched.after(0, note "ran")
	play(1)
	logged "ran"
end)

test("a stale timer has no power over the one that has its node", function()
	local ran, cancelled = sched.after(0, note "old"), sched.after(1, note "never")
	local none, counted = sched.every(1, note "never", 0), sched.every(0.1, note "old", 2)
	local used = {}

	sched.cancel(cancelled)
	play(1)
	for _ = 1, 1000 do used[sched.after(1, note "new") % 2 ^ 24] = true end
	for _, timer in ipairs { ran, cancelled, none, counted } do
		assert(used[timer % 2 ^ 24])
		same(sched.pending(timer) or sched.try_restart(timer, 9), false)
		same(sched.cancel(timer), false)
	end
	play(1)
	same(#log, 1003)
end)

test("a slot that has run out of timers is retired", function()
	local first = sched.after(1, print)
	local timer, uses = first, 0

	repeat
		assert(sched.cancel(timer))
		timer, uses = sched.after(1, print), uses + 1
	until timer % 2 ^ 24 ~= first % 2 ^ 24 or uses > 2 ^ 27
	assert(uses > 2 ^ 26 and uses <= 2 ^ 27)
	same(sched.pending(first), false)
	same(sched.count(), 1)
	sched.cancel(timer)
end)

test("100 waits of 0.02 s take 2 s, and half that on sched.clock(2)", function()
	for name, clock in pairs { game = sched.game, fast = sched.clock(2) } do
		coroutine.wrap(function()
			for _ = 1, 100 do assert(clock:wait(0.02)) end
			note(name)()
		end)()
	end
	for _, want in ipairs { { 59, "" }, { 1, "fast" }, { 59, "fast" }, { 1, "fast game" } } do
		for _ = 1, want[1] do sched.frame(1 / 60) end
		logged(want[2])
	end
end)

test("a wait without end never ends", function()
	local resume = coroutine.wrap(function() note(tostring(sched.wait(math.huge)))() end)

	resume()
	play(1)
	resume()
	logged "false"
end)

test("frames go on after a callback has yielded, whether or not it is resumed", function()
	for _, is_resumed in ipairs { false, true } do
		local frame = coroutine.create(sched.frame)

		log = {}
		sched.after(0, function() error "before" end)
		sched.after(0, function() coroutine.yield() note "resumed"() end)
		sched.after(0, note "left")
		sched.after(1.5, note "later")
		assert(coroutine.resume(frame, 0.25))
		fails("before", sched.frame, 0.25)
		play(0.5)
		logged "left"
		if is_resumed then assert(coroutine.resume(frame)) end
		play(0.5)
		logged(is_resumed and "left resumed later" or "left later")
	end
end)

test("every error is seen, and loses no other timer", function()
	sched.game:after_fixed(0, function() error "one" end)
	sched.after(0, function() error() end)
	sched.after(0, note "between")
	coroutine.wrap(function()
		sched.wait(0)
		error "two"
	end)()
	sched.after(0, note "last")
	sched.after(1, note "later")
	fails("one.*two.*\nnil$", sched.frame, 1 / 60)
	logged "between last"
	play(1)
	logged "between last later"
end)

test("a frame inside a callback is refused", function()
	local before = sched.real:now()

	sched.after(0, function() sched.frame(1) end)
	sched.after(0, note "next")
	fails("inside a frame", sched.frame, 0.25)
	logged "next"
	same(math.floor((sched.real:now() - before) * 100 + 0.5), 25)
	sched.after(0, function() coroutine.wrap(sched.frame)(1) end)
	fails("inside a frame", coroutine.wrap(sched.frame), 0.25)
end)

test("closing a clock ends its timers and waits, even from one of them", function()
	local zone = sched.clock()
	local waiter = weak(coroutine.create(function() zone:wait(1) note "woke"() end))

	coroutine.resume(waiter[1])
	zone:every(0.5, function() zone:close() end)
	local timer = zone:after(0.5, note "never")
	zone:clock():after(1, note "child")
	play(2)
	logged "child"
	same(sched.pending(timer), false)
	collect()
	same(waiter[1], nil)
	zone:close()
	fails("not valid", zone.after, zone, 1, print)
end)

test("bad arguments change nothing", function()
	fails("needs a function", sched.after, 1)
	fails("not valid", sched.after, 0 / 0, print)
	fails("not valid", sched.every, 0, print)
	fails("arithmetic", sched.after, "soon", print)
	fails("whole number", sched.every, 1, print, -1)
	fails("whole number", sched.every, 1, print, 1.5)
	fails("0 or more", coroutine.wrap(sched.wait), -1)
	fails("number expected", sched.cancel, nil)
	fails("not valid", sched.clock, -1)
	fails("out of range", sched.frame, -1)
	fails("not valid", sched.game.close, sched.game)
	fails("nest too deeply", function()
		local clock = sched.game
		for _ = 1, 100 do clock = clock:clock() end
	end)
	sched.frame(0)
end)

test("100,000 timers run in order, and nothing leaks", function()
	local function round()
		local runs, last, clock = 0, 0, nil

		for i = 1, 100000 do
			local delay = 1 + i * 7919 % 100000
			if i % 10 == 1 then clock = sched.clock() end
			local timer = clock:after(delay / 50000, function()
				assert(delay > last)
				runs, last = runs + 1, delay
			end)
			if i % 4 == 0 then sched.cancel(timer) end
		end
		collect()
		same(sched.count(), 75000)
		play(2)
		same(runs, 75000)
		jit.flush()
		collect()
		return collectgarbage "count"
	end
	local first = round()
	local growth = math.max(round(), round()) - first

	-- In kilobytes.  The clocks of a round alone take over ten times as much.
	assert(growth < 500, "grew by " .. growth)
end)

test("an old copy of the module may be collected", function()
	package.loaded.gamesched = nil
	require("gamesched").clock():after(1, print)
	require("gamesched").clock()
	package.loaded.gamesched = sched
	collect()
	sched.after(0, note "ran")
	play(1)
	logged "ran"
end)

-- The interpreter must also be able to close with timers pending.
sched.clock():clock():every(1, print)
