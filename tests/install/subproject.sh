#!/bin/bash
# subproject.sh SOURCE: CMake and Meson games build an unpacked tarball's library as their own part.
set -eu
[ $# -eq 1 ] || {
	echo "usage: $0 SOURCE" >&2
	exit 2
}
source=$(cd "$1" && pwd)
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/expect.sh
. "$here/../expect.sh"
exec 3>&1 >/dev/null
build=$scratch/build

quietly() {
	run "$@"
	! grep -qi 'warning\|deprecat' "$output" || fail "$* warns"
}

# The shared library has the file name and the soname that libtool would give it.
has_abi_version() {
	local current revision age soname

	IFS=: read -r current revision age < <(
		sed -n 's/^AC_SUBST(\[ABI_VERSION\], \[\(.*\)\])$/\1/p' "$source/configure.ac")
	soname=libgamesched.so.$((current - age))
	run find "$build" -type f -name "$soname.$age.$revision" -exec readelf -d {} +
	says "SONAME.*\[$soname\]"
}

# plays KIND: the game and its plugin build with that kind of library, and catch the exception.
plays() {
	local kind=static program

	quietly ninja -C "$build"
	for program in game engine; do
		run "$build/$program"
		printf '%s\n' caught 'the next timer ran' | prints >&2
	done
	run readelf -d "$build/game"
	! grep -q 'NEEDED.*libgamesched' "$output" || kind=shared
	[ $kind = "$1" ] || fail "the library is $kind"
	[ $kind = static ] || has_abi_version
	rm -rf "$build"
}

# with_cmake KIND OPTION...
with_cmake() {
	quietly cmake -G Ninja -S "$here/game" -B "$build" -DCMAKE_BUILD_TYPE=Release "${@:2}"
	! grep -q '^CMAKE_PROJECT_VERSION:.*=.' "$build/CMakeCache.txt" ||
		fail "the game was given a version"
	plays "$1"
}

# with_meson KIND OPTION...: an installed copy is passed over.
with_meson() {
	quietly meson setup "$build" "$scratch/game" \
		--force-fallback-for=gamesched --buildtype=release -Db_lto=true "${@:2}"
	says "gamesched is $("$source/configure" --version | sed -n '1s/.* //p')\$"
	plays "$1"
}

# A tarball is no clone, so the repository is made here.
test_fetch_content() (
	local repository=$scratch/repository

	# shellcheck disable=SC2046 # a list of names
	unset $(git rev-parse --local-env-vars)
	export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
	run git init -b main "$repository"
	cp -R "$source"/{include,lib,packaging} "$repository"
	run git -C "$repository" add .
	run git -C "$repository" -c user.name=test -c user.email=test@example.org commit -m source
	with_cmake static -DREPOSITORY="file://$repository"
)

test_subdirectories() {
	local copy=$scratch/'third party [1]'

	mkdir "$copy"
	cp -R "$source"/{include,lib,packaging} "$copy"
	with_cmake shared -DFOLDER="$copy/packaging/cmake" -DBUILD_SHARED_LIBS=ON
	with_cmake static -DFOLDER="$source/amalgamation"
	with_cmake shared -DFOLDER="$source/amalgamation" -DBUILD_SHARED_LIBS=ON
	CC=gcc CXX=clang++ with_cmake static -DFOLDER="$source/amalgamation"
}

test_meson() {
	cp -R "$here/game" "$scratch/game"
	mkdir "$scratch/game/subprojects"
	cp -R "$source/amalgamation" "$scratch/game/subprojects/gamesched"
	with_meson static -Db_staticpic=false
	with_meson shared -Dgamesched:default_library=shared
}

test_own_build_files_stay() {
	local own=$scratch/own

	mkdir "$own"
	echo mine | tee "$own/CMakeLists.txt" >"$own/meson.build"
	run sh "$source/packaging/amalgamate.sh" "$own"
	run cat "$own/CMakeLists.txt" "$own/meson.build"
	printf '%s\n' mine mine | prints >&2
}

test_own_build_files_stay
test_fetch_content
test_subdirectories
test_meson
echo "install: FetchContent, add_subdirectory and a Meson subproject pass" >&3
