-- Every timer here but the last few is due in the same frame, and none is lost.
local sched = require "gamesched"

local function fails(fn)
	sched.after(1, fn)
	sched.after(1, function() print "next" end)
end

fails(function() error("plain", 0) end)
fails(function() error("\27[2J", 0) end)
fails(function() error() end)
fails(function() error(setmetatable({}, { __tostring = function() return "object" end })) end)
fails(function() error(setmetatable({}, { __tostring = function(self) error(self) end })) end)
fails(function()
	local function deeper() return #string.gsub("x", "x", deeper) end
	deeper()
end)
fails(coroutine.yield)

sched.after(2, function()
	local _ <close> = sched.every(1, function() print "outlived its variable" end)
	sched.wait(0.5)
	error("after a wait", 0)
end)

local runs = 0
sched.every(3, function(timer)
	runs = runs + 1
	if runs == 2 then timer:cancel() end
	error("run " .. runs, 0)
end)

error("the script itself", 0)
