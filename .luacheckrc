std = "lua54"
max_line_length = 100
files["examples/luajit"].std = "luajit"
files["tests/bindings"].std = "luajit"
files["examples/engines/love"].std = "luajit+love"
files["tests/bindings/love-conf.lua"].std = "luajit+love"
files["tests/bench/bindings"].std = "min"

-- A variable that is there to be closed, and one that is cleared for the collector.
files["examples/lua/duel.lua"].ignore = { "211/swings" }
files["tests/lua/collection.lua"].ignore = { "311/timer" }
