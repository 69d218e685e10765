#!/bin/sh
# gamesched-records(5) describes the bytes that the fixtures hold.
exec /usr/bin/python3 "${top_srcdir:?}/tests/scripts/format.py" "$top_srcdir"
