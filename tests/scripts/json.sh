#!/bin/bash
# Dumps and Chrome traces are JSON, whatever the names hold, and a trace outlives a crash.
# shellcheck source=tests/scripts/script.sh
. "${top_srcdir:?}/tests/scripts/script.sh"
ulimit -c 0
compile writer writer.c
/usr/bin/python3 "$top_srcdir/tests/scripts/json-check.py" "$scratch/writer"
