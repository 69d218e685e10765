# shellcheck shell=bash disable=SC2154 # the variables are run.sh's
# Sourced by run.sh: the CMake package.

user=$scratch/user

# ask WORDS OPTION...: configures a project with find_package(gamesched WORDS), and no other copy.
ask() {
	cmake -G Ninja -S "$here/user" -B "$user" -U 'gamesched*' -UCMAKE_PREFIX_PATH -DASK="$1" \
		-DCMAKE_IGNORE_PREFIX_PATH='/;/usr;/usr/local' -DCMAKE_FIND_USE_PACKAGE_REGISTRY=OFF \
		"${@:2}"
}

# links OPTION TARGET=KIND...: those are all the targets, and each gives a program of that kind.
links() {
	local pair kind

	rm -f "$user"/with-*
	run ask '' "$1"
	run cmake --build "$user"
	[ "$(find "$user" -maxdepth 1 -name 'with-*' | wc -l)" = $(($# - 1)) ] ||
		fail "the targets are not just ${*:2}"
	for pair in "${@:2}"; do
		run "$user/with-${pair%=*}"
		says '^2500 ms: sparks is back in the pool$'
		run readelf -d "$user/with-${pair%=*}"
		kind=static
		! grep -q 'NEEDED.*libgamesched' "$output" || kind=shared
		[ $kind = "${pair#*=}" ] || fail "gamesched::${pair%=*} is $kind"
	done
}

test_versions() {
	local where=-DCMAKE_PREFIX_PATH=$scratch/prefix version major words

	version=$(sed -n 's/^Version: //p' gamesched.pc)
	major=${version%%.*}
	for words in '' "$major" "$major.0" "$version" "$version EXACT" "1.0...$version" \
		'1.0...<99' 'COMPONENTS shared static' 'OPTIONAL_COMPONENTS other'; do
		run ask "$words" "$where"
	done
	for words in 0.9 $((major - 1)) "$((major - 1)).2" 99 "$version.1" '1.0.0 EXACT' \
		"1.0...<$version" 0.1...1.0 98...99; do
		refuses "version: $version\$" ask "$words" "$where"
	done
	refuses 'no other library is installed' ask 'COMPONENTS other' "$where"

	printf '%s\n' 'set(CMAKE_SIZEOF_VOID_P 2)' >"$scratch/narrow.cmake"
	refuses 'byte pointers' ask '' "$where" -DCMAKE_PROJECT_INCLUDE="$scratch/narrow.cmake"
	rm -r "$user"
}

# moved VARIABLE=VALUE...: installs for /opt/games under DESTDIR, and moves the result to $moved.
moved=$scratch/'moved & renamed'
moved() {
	rm -rf "$scratch/staged" "$moved"
	run make install DESTDIR="$scratch/staged" prefix=/opt/games man3dir= "$@"
	mv "$scratch/staged/opt/games" "$moved"
	! grep -r -e /opt/games -e "$scratch" --include='*.cmake' "$moved" >"$output" ||
		fail "the package names an absolute path"
}

test_layouts() {
	local all=(gamesched=shared shared=shared static=static) multiarch

	moved
	links -DCMAKE_PREFIX_PATH="$moved" "${all[@]}"
	# A distribution may put the static library in a package of its own.
	rm "$moved"/lib/*.a
	links -DCMAKE_PREFIX_PATH="$moved" gamesched=shared shared=shared
	rm "$moved"/lib/*.so*
	refuses 'no library is installed' ask '' -DCMAKE_PREFIX_PATH="$moved"
	rm "$moved/include/gamesched.h"
	refuses 'gamesched.h is not installed' ask '' -DCMAKE_PREFIX_PATH="$moved"

	# Debian's CMake does not look in lib64 by itself.
	moved libdir=/opt/games/lib64
	links -Dgamesched_DIR="$moved/lib64/cmake/gamesched" "${all[@]}"

	multiarch=$(${CC:-cc} -print-multiarch)
	moved libdir="/opt/games/lib/$multiarch"
	links -DCMAKE_PREFIX_PATH="$moved" "${all[@]}"
	# As /lib leads to /usr/lib, with no /include beside it.
	mkdir "$scratch/root"
	ln -s "$moved/lib" "$scratch/root/lib"
	links -DCMAKE_PREFIX_PATH="$scratch/root" "${all[@]}"

	moved includedir='/opt/games//lib/../R&D headers/.' cmakedir=/opt/games/share/gamesched/
	links -DCMAKE_PREFIX_PATH="$moved" "${all[@]}"

	moved cmakedir=
	[ -z "$(find "$scratch/staged" "$moved" -name '*.cmake')" ] ||
		fail "cmakedir= did not leave the package out"
}

# A game that ships the shared library beside itself runs once the prefix has gone.
test_bundle() {
	local bundle=$scratch/bundle

	moved
	links -DCMAKE_PREFIX_PATH="$moved" gamesched=shared shared=shared static=static
	run cmake --install "$user" --prefix "$bundle"
	rm -r "$moved"
	find "$bundle" -xtype l >"$output"
	[ ! -s "$output" ] || fail "those links dangle"
	run ldd "$bundle/with-gamesched"
	says "libgamesched\.so\.[0-9]* => $bundle/"
	run "$bundle/with-gamesched"
	says '^2500 ms: sparks is back in the pool$'
}

# test_only KIND OTHER: for a build with one kind of library.
test_only() {
	moved
	links -DCMAKE_PREFIX_PATH="$moved" "gamesched=$1" "$1=$1"
	refuses "no $2 library is installed" ask "COMPONENTS $2" -DCMAKE_PREFIX_PATH="$moved"
}

test_amalgamated_example() {
	run cmake -G Ninja -S "$source/examples/cmake" -B "$scratch/joined" \
		-DAMALGAMATION=../../amalgamation
	run cmake --build "$scratch/joined"
	run ctest --test-dir "$scratch/joined"
	says '0 tests failed out of 2$'
}
