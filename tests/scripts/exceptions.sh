#!/bin/bash
# A C++ exception may pass through the C API, and recovery then leaves a trace well formed.
# shellcheck source=tests/scripts/script.sh
. "${top_srcdir:?}/tests/scripts/script.sh"
compile_cxx thrower thrower.cpp -O1
"$scratch/thrower" > "$scratch/trace" || fail "the program did not recover"

# Each run as its callback's name, with the runs inside it in brackets.
runs=$(/usr/bin/python3 -c '
import json, sys
for event in json.load(sys.stdin):
    print({"B": event.get("name", "") + "(", "E": ")"}.get(event["ph"], ""), end="")
' < "$scratch/trace")
wanted='fail()work()fail()work()fail()work()fail()work()fail()fail()'
wanted+='fail()fail()work()catch_inside(fail())work()work()'
[ "$runs" = "$wanted" ] || fail "the trace has $runs, not $wanted"
