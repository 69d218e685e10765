#!/bin/bash
# Dumps and Chrome traces are JSON, whatever the names hold.
# shellcheck source=tests/scripts/script.sh
. "${top_srcdir:?}/tests/scripts/script.sh"
compile writer writer.c
/usr/bin/python3 "$top_srcdir/tests/scripts/json-check.py" "$scratch/writer"
