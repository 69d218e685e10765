-- Timers and clocks run when they should.
local sched = require "gamesched"

local function says(text)
	return function() print(("%.3f %s"):format(sched.real:now(), text)) end
end

sched.after(1, says "first of a tie")
sched.game:after(1, says "second of a tie")
sched.after(0, says "no delay")

local never = sched.after(0.5, says "cancelled")
assert(never:remaining() == 0.5 and sched.cancel(never) == true)
assert(never:remaining() == nil and never:cancel() == false)

local runs = 0
sched.every(0.25, function(timer)
	runs = runs + 1
	says("run " .. runs)()
	assert(runs < 3 or timer:cancel())
end)

local victim
sched.after(1.5, function(timer) assert(victim:cancel() and not timer:cancel()) end)
victim = sched.after(1.5, says "cancelled in its own frame")

sched.clock(0.5):clock(0.5):after(0.5, says "at a quarter of the speed")

local hero = sched.clock()
hero:after(3, says "hasted from 2 s")
sched.after(2, function() hero:set_scale(4) end)

sched.after(4, says "after a pause of 1 s")
sched.after(3, function()
	sched.game:pause()
	sched.real:wait(1)
	sched.game:resume()
end)

assert(sched.after(math.huge, says "without end"):remaining() == math.huge)
