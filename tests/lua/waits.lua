-- wait(), and scripts that resume or close a coroutine that is waiting.
local sched = require "gamesched"

local function say(...)
	print(("%.3f"):format(sched.game:now()), ...)
end

coroutine.wrap(function()
	for _ = 1, 100 do
		assert(sched.wait(0.04) == true)
	end
	say "100 waits of 40 ms"
end)()

coroutine.wrap(function()
	for _ = 1, 6 do sched.wait(0) end
	say "6 frames"
end)()

coroutine.wrap(function()
	for _ = 1, 400 do sched.wait(0.0005) end
	say "400 waits of 0.5 ms"
end)()

-- Counted from its frame, at 0.317 s, the wait would end at 0.367.
sched.after(0.301, function()
	sched.wait(0.049)
	say "a wait counts from when its timer was due"
end)

coroutine.wrap(function()
	local slow = sched.clock(0.5)
	sched.wait(0.5)
	assert(pcall(slow.wait, slow, 0.5))
	sched.wait(0.25)
	say "two clocks"
end)()

local early = coroutine.create(function()
	sched.wait(0.25)
	say("resumed early", sched.wait(1))
	say("the old wait is gone", sched.wait(2))
	say("a plain yield", coroutine.yield(1, 2, 3))
end)
assert(coroutine.resume(early))
sched.after(0.5, function() assert(coroutine.resume(early, "ignored")) end)
sched.after(3, function() assert(coroutine.resume(early, "by hand")) end)

local closed = coroutine.create(function()
	local _ <close> = sched.every(0.75, function() say "until closed" end)
	sched.wait(100)
	say "not reached"
end)
assert(coroutine.resume(closed))
sched.after(1, function() assert(coroutine.close(closed)) end)

-- The calls of a repeater overlap.
local calls = 0
sched.every(2, function(timer)
	calls = calls + 1
	local call = calls
	if call == 2 then timer:cancel() end
	sched.wait(3)
	say("call", call)
end)
