#!/bin/bash
# run.sh LIBRARY TOOLS: tests the bindings, and the recipes of gamesched-engines(7).  See setup.sh.
set -euo pipefail
# shellcheck source=tests/bindings/setup.sh
. "$(dirname "$0")/setup.sh"

export MALLOC_PERTURB_=165 # glibc then overwrites what is freed, so that a later use shows
here=tests/bindings recipes=examples/engines

# Memory that is freed too soon can hang a list as well as crash it.
plays() {
	run timeout 300 "$@"
}

test_guide_names_the_recipes() {
	local path

	sed -n 's/^\.\(It \)\?Pa \(examples[^ ]*\).*/\2/p' man/gamesched-engines.7 >"$output"
	for path in "$recipes"/*; do
		says "^$path\$"
	done
	while read -r path; do
		[ -e "$path" ] || fail "the guide names $path, which is not there"
	done <"$output"
}

# What C prints is the measure for the rest, so its own landmarks are checked.
play_scenario_in_c() {
	compile cc scenario -std=c11 $here/scenario.c
	plays "$scratch/scenario"
	cp "$output" "$scratch/scenario.txt"
	says '^112 walk 100$'     # 2 s
	says '^12 buzz 400$'      # 0.2 s
	says '^56 haste$'         # 1 s at twice the speed, for the second time
	says '^120 sparks 22440$' # 1,000 of the 2,500 that the stall's 250 ms owe
	says '^400 sparks 70740$' # and none is lost
	[ "$(grep -c '^120 beat' "$output")" = 25 ] || fail "game time lost a beat"
	[ "$(grep -c '^120 blink' "$output")" = 1 ] || fail "wall time did not skip"
	[ "$(grep -c '^120 fade' "$output")" = 1 ] || fail "a wait in wall time caught up"
	[ "$(grep -c 'dose\|never' "$output")" = 3 ] || fail "counted runs are wrong"
}

plays_scenario() {
	plays "$@"
	prints <"$scratch/scenario.txt"
}

# under_each_name COMMAND...: it finds the library by any one name that a build gives it.  On Linux,
# LuaJIT cannot open a name that does not start with "lib".
under_each_name() {
	local abi name

	abi=$(readelf -d "$library/libgamesched.so" | sed -n 's/.*SONAME.*\.so\.\(.*\)\]/\1/p')
	cat >"$scratch/expected"
	for name in libgamesched{.so,".so.$abi",".$abi.dylib","-$abi.dll",.dll} "gamesched-$abi.dll"
	do
		[[ $1 != luajit || $name == lib* ]] || continue
		mkdir "$scratch/only"
		cp "$library/libgamesched.so" "$scratch/only/$name"
		LD_LIBRARY_PATH=$scratch/only plays "$@"
		prints <"$scratch/expected"
		rm -r "$scratch/only"
	done
}

# As on iOS, the library is in the program, and no file of it can be found.
linked_in() {
	cp "$library/libgamesched.so" "$scratch/part-of-the-program"
	plays env -u LD_LIBRARY_PATH LD_PRELOAD="$scratch/part-of-the-program" "$@"
}

test_lua() {
	compile_lua_host
	plays_scenario "$scratch/lua-host" $here/scenario.lua
	plays_scenario luajit $here/scenario.lua
	plays_scenario luajit -joff $here/scenario.lua
	plays luajit $here/luajit.lua
	under_each_name luajit examples/luajit/main.lua <<-EOF
		1.0 s: the boss swings
		1.5 s: it is enraged
		1.7 s: the boss swings
		2.1 s: the boss swings
		2.3 s: it falls
	EOF
	linked_in luajit examples/luajit/main.lua
	says '^2.3 s: it falls$'
}

# LÖVE runs on the real clock.  Timers run in time order, so no load changes these counts.
test_love() {
	mkdir "$scratch/love"
	cp $recipes/love/main.lua examples/luajit/gamesched.lua "$scratch/love"
	cp $here/love-conf.lua "$scratch/love/conf.lua"
	plays env -u LUA_PATH XDG_DATA_HOME="$scratch" SDL_VIDEODRIVER=dummy love "$scratch/love"
	prints <<-EOF
		3, after 0 sparks
		2, after 20 sparks
		1, after 40 sparks
		bang, after 60 sparks
	EOF
}

# At half speed, 2 s take 200 frames, and 50 more are paused.
test_unreal() {
	compile c++ unreal -std=c++20 -fno-exceptions -fno-rtti -fsanitize=address \
		-I$here/unreal $here/unreal/play.cpp $recipes/unreal/TimerSubsystem.cpp
	plays setarch "$(uname -m)" -R "$scratch/unreal"
	prints <<-EOF
		menu in frame 75
		20 burnt in frame 250
		250 steps, 0 burnt after EndPlay
	EOF
}

# Of 3,000 entities 401 have died by the count of shields, and 2,000 live to take three doses.
test_entt() {
	compile c++ entities -std=c++17 -DWITH_ENTT -isystem "$tools/include" $here/entities.cpp
	plays "$scratch/entities"
	echo '2599 shields, 6000 damage, 0 pending' | prints
}

# build_project FILE OPTION...: that is the program of a default project.  A warning fails.
build_project() {
	cp "$1" "$scratch/Game/Program.cs"
	plays dotnet build "$scratch/Game" -o "$scratch/built" -warnaserror --disable-build-servers \
		"${@:2}"
}

test_default_project() {
	plays dotnet new console --no-restore --no-update-check -o "$scratch/Game"
	grep -q '<Nullable>enable' "$scratch/Game/Game.csproj" || fail "nullable is not on"
	cp "${binding[@]}" "$scratch/Game"
	# These two rules ask for helpers that Mono and Unity lack.
	build_project examples/csharp/Main.cs -p:AnalysisLevel=latest-recommended \
		-p:NoWarn=CA1510%3BCA1513
	under_each_name dotnet "$scratch/built/Game.dll" <<-EOF
		500 ms: the boss lands
		2000 ms: the hasted hero strikes first
	EOF
	build_project $here/Program.cs
	plays dotnet "$scratch/built/Game.dll"
	printf '%s\n' 'fuse at 11' 'real time 2' | prints
}

# test_unity RUNNER RUNTIME OPTION...: game time is 1 s after frame 96, and the stall adds a sixth.
test_unity() {
	csharp "$2" unity "${@:3}" -define:UNITY_2020_2_OR_NEWER \
		$here/Unity.cs $recipes/UnityTimers.cs
	"$1" "$2" "$scratch/unity.exe"
	prints <<-EOF
		menu in frame 32, step 12
		door in frame 64, step 25
		fuse in frame 96, step 50
		116 beats, 58 steps
	EOF
}

# The real clock is a frame behind.  The fuse takes 120 short steps, and 15 more at scale 0.
test_godot() {
	csharp dotnet godot $here/Godot.cs $recipes/GodotTimers.cs
	plays dotnet "$scratch/godot.exe"
	prints <<-EOF
		door in frame 32, step 15
		menu in frame 81, step 30
		hit-stop in frame 113, step 37
		fuse in frame 320, step 135
		after a suspend in frame 324, step 167
	EOF
}

test_csharp() {
	csharp "$1" scenario $here/Scenario.cs
	plays_scenario "$1" "$scratch/scenario.exe"
	csharp "$1" tests $here/Tests.cs
	plays "$1" "$scratch/tests.exe"
	test_unity plays "$1"
}

test_guide_names_the_recipes
play_scenario_in_c
test_lua
test_love
test_unreal
echo "bindings: Lua, LuaJIT, LÖVE and the stand-in for Unreal pass"

need_tools 'what takes .NET or EnTT'
test_entt
test_default_project
test_csharp dotnet
test_csharp mono
test_unity linked_in mono -define:UNITY_IOS
test_godot
echo "bindings: .NET, Mono, EnTT and the stand-ins for Unity and Godot pass"
