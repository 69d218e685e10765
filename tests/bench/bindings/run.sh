#!/bin/bash
# run.sh LIBRARY TOOLS: races each binding against a scanned list in the same language.
# tests/bindings/setup.sh has the arguments.
#
# The list keeps its deadlines side by side, knows a timer by its index, and allocates nothing.  It
# keeps no order within a frame, has no clocks, and does not check a handle.  On .NET it is also
# scanned with vector instructions.  Both sides draw the same delays, at 60 frames a second, and
# must have done the same work once the longest delay has passed.  Then each plays in turns of
# processor time.  The first half of those is for the compilers, and the rest is averaged.
set -euo pipefail
# shellcheck source=tests/bindings/setup.sh
. "$(dirname "$0")/../../bindings/setup.sh"

here=tests/bench/bindings
turns=8 turn=0.015

# The kind, the shortest and longest delay, and how often in a second each timer is disturbed.
# They are those of the named scenarios: expire, churn, watchdog, periodic, and the delays of short.
workloads=(
	'one-shots 0.05 10 0'
	'replacements 0.05 10 1.25'
	'restarts 5 5 1.25'
	'repeaters 0.05 10 0'
	'short-shots 0.02 0.8 0'
)

# Each of these prints lines of "operations SIDE COUNT" and "turn SIDE NANOSECONDS".
on_lua() {
	"$1" $here/race.lua binding "${@:2}"
	"$1" $here/race.lua list "${@:2}"
}

on_csharp() {
	DOTNET_TC_CallCountingDelayMs=0 "$1" "$scratch/$2.exe" "${@:3}"
}

# cell: makes a column of a race's output.
cell() {
	awk -v turns=$turns '
		$1 == "operations" { work[$2] = $3 }
		$1 == "turn" && ++seen[$2] > turns / 2 { time[$2] += $3 / (turns / 2) }
		END {
			if (!work["list"] || (work["binding"] / work["list"] - 1) ^ 2 > 1e-4) {
				print "the two sides did different work" >"/dev/stderr"
				exit 1
			}
			printf " %8.0f %8.0f %5.2fx", time["binding"], time["list"],
				time["list"] / time["binding"]
		}'
}

# race NAME COMMAND...
race() {
	local workload kind shortest longest rate count settling

	for workload in "${workloads[@]}"; do
		read -r kind shortest longest rate <<<"$workload"
		settling=$(awk -v seconds="$longest" 'BEGIN { print int(seconds * 60) + 1 }')
		printf '%-13s %-12s' "$1" "$kind"
		for count in 16 2000 100000; do
			"${@:2}" "$kind" $count "$shortest" "$longest" "$rate" \
				"$settling" $turns $turn | cell
		done
		echo
	done
}

printf '\nbindings: ns of processor time for a frame, ours and the list'"'"'s, and our speed\n'
printf '%26s%25s%25s%25s\n' '' '16 timers' '2,000' '100,000'
compile_lua_host
race LuaJIT on_lua luajit
race 'Lua 5.4' on_lua "$scratch/lua-host"

need_tools 'the speed of C#'
csharp dotnet scalar $here/Race.cs
csharp dotnet vectors -define:VECTORS $here/Race.cs
csharp mono mono $here/Race.cs
race .NET on_csharp dotnet scalar
race '.NET, vectors' on_csharp dotnet vectors
race Mono on_csharp mono mono
