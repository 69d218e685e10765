-- A boss fight that reads from top to bottom.  module.h lists the calls.
local sched = require "gamesched"

local function say(text)
	print(("%4.1f s: %s"):format(sched.game:now(), text))
end

local boss = sched.clock()

sched.after(0.5, function()
	say "the boss wakes"
	local swings <close> = boss:every(1, function() say "it swings" end)
	sched.wait(2.2)
	say "it is frozen"
	boss:pause()
	sched.wait(1)
	say "it thaws, twice as fast"
	boss:resume()
	boss:set_scale(2)
	sched.wait(1)
	say "it falls"
end)
