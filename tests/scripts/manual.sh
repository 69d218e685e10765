#!/bin/sh
# Every whole program in the manual and the README compiles, runs and prints what is shown.
set -eu

exec /usr/bin/python3 "${top_srcdir:?}/tests/scripts/manual.py" "$top_srcdir"/man/*.[357] \
	"$top_srcdir/README.md"
