-- The loop keeps time in LÖVE.  Put ../../luajit/gamesched.lua beside this file, and run: love .
local sched = require "gamesched"

local sparks, text = 0, ""

local function say(line)
	text = line
	print(line)
end

local function fuse()
	local burning = sched.every(0.01, function() sparks = sparks + 1 end)

	for count = 3, 1, -1 do
		say(("%d, after %d sparks"):format(count, sparks))
		sched.wait(0.201)
	end
	sched.cancel(burning)
	say(("bang, after %d sparks"):format(sparks))
	sched.real:wait(0.5)
	love.event.quit()
end

function love.load() coroutine.wrap(fuse)() end
function love.update(dt) sched.frame(dt) end
function love.draw() love.graphics.print(text, 20, 20) end

function love.focus(focused)
	if focused then sched.game:resume() else sched.game:pause() end
end
