#!/bin/bash
# Dumps and Chrome traces are JSON, whatever the names hold.
# shellcheck source=tests/script.sh
. "${top_srcdir:?}/tests/script.sh"
compile writer writer.c
/usr/bin/python3 "$top_srcdir/tests/json-check.py" "$scratch/writer"
