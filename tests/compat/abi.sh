#!/bin/bash
# abi.sh OLD NEW: fails if two shared libraries have one soname, and NEW changes OLD's interface.
# New functions are welcome.  Both must have been built with -g.
set -euo pipefail
[ $# -eq 2 ] || {
	echo "usage: $0 OLD NEW" >&2
	exit 2
}

die() {
	echo "abi: $*" >&2
	exit 1
}

soname() {
	LC_ALL=C readelf -d "$1" | sed -n 's/.*(SONAME).*\[\(.*\)\]$/\1/p' | grep . ||
		die "$1 has no soname"
}

# Without debugging information abidiff would compare the names alone, and pass.
for library; do
	readelf -S "$library" | grep '\.debug_info' >/dev/null || die "$library was built without -g"
done
old=$(soname "$1")
new=$(soname "$2")
if [ "$old" != "$new" ]; then
	[ "${new##*.}" -gt "${old##*.}" ] || die "the soname went back from $old to $new"
	echo "the soname went from $old to $new, so the interface may differ"
	exit
fi

status=0
abidiff --no-default-suppression --no-added-syms --leaf-changes-only "$1" "$2" >&2 || status=$?
[ $((status & 3)) = 0 ] || die "abidiff could not compare $1 with $2"
[ $status = 0 ] || die "the interface changed under the soname $new: see ABI_VERSION in configure.ac"
echo "the interface of $new is kept"
