# shellcheck shell=bash
# Sourced by the bindings' tests and benchmark, which both take these arguments:
#
#   LIBRARY   the folder of the shared library
#   TOOLS     where ./dev has installed the .NET SDK and EnTT, if it could

[ $# -eq 2 ] || {
	echo "usage: $0 LIBRARY TOOLS" >&2
	exit 2
}
library=$(cd "$1" && pwd)
tools=$(realpath -m "$2")
cd "$(dirname "${BASH_SOURCE[0]}")/../.." || exit
# shellcheck source=tests/expect.sh
. tests/expect.sh
[ -e "$library/libgamesched.so" ] || fail "$library has no libgamesched.so"
export LD_LIBRARY_PATH=$library LUA_PATH="$PWD/examples/luajit/?.lua;;"

# compile COMPILER NAME ARGUMENT...: links a program in $scratch to the shared library.
compile() {
	"$1" -Wall -Wextra -Werror -Iinclude -o "$scratch/$2" "${@:3}" -L"$library" -lgamesched
}

compile_lua_host() {
	local lua

	read -ra lua <<<"$(pkg-config --cflags --libs lua5.4)"
	compile cc lua-host -std=c11 -O2 tests/bindings/lua-host.c examples/lua/module.c \
		examples/text/escape.c "${lua[@]}"
}

# need_tools WHAT: without them, ends the script and says what is left out.
need_tools() {
	if [ ! -x "$tools/lib/dotnet/dotnet" ]; then
		echo "bindings: NOT TESTED: $1, since that is installed with micromamba" >&2
		exit 77
	fi
	# shellcheck source=tests/bindings/dotnet.sh
	. tests/bindings/dotnet.sh
}
