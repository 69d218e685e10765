#!/bin/bash
# last-release.sh BUILD: the library in BUILD has the last release's interface, or a later soname.
# shellcheck source=tests/compat/releases.sh
. "$(dirname "$0")/releases.sh"

run "$here/abi-selftest.sh"
say "abidiff refuses each of the changes made to try it"

read -r version commit <<<"${releases[-1]}"
unpack "$version" "$commit"
cd "$scratch/$version"
[ -x configure ] || run autoreconf -fi
run ./configure --disable-static
run make -j "$(getconf _NPROCESSORS_ONLN)" libgamesched.la
run "$here/abi.sh" .libs/libgamesched.so "$today/.libs/libgamesched.so"
say "$version: $(tail -n 1 "$output")"
