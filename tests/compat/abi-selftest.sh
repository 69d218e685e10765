#!/bin/bash
# Changes today's library in ways that would break a program, and sees that abi.sh refuses each.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/expect.sh
. "$here/../expect.sh"
cd "$scratch"
"$here/../../packaging/amalgamate.sh" .
mkdir changed

# library FOLDER SONAME FLAG...
library() {
	${CC:-cc} -shared -fPIC -Wl,-soname,"libgamesched.so.$2" "${@:3}" -o "$1/lib.so" "$1/gamesched.c"
}

# change SED_SCRIPT [SONAME]
change() {
	sed "$1" gamesched.c >changed/gamesched.c
	sed "$1" gamesched.h >changed/gamesched.h
	! cmp -s <(cat gamesched.[ch]) <(cat changed/gamesched.[ch]) || fail "$1 changes nothing"
	library changed "${2:-1}" -g
}

compare=("$here/abi.sh" lib.so changed/lib.so)

refused() {
	change "$2"
	refuses 'the interface changed under the soname' "${compare[@]}"
	says "$1"
}

grow_owner='s/^struct sched_owner {/& long more;/'
swap_fields='/^struct sched_link_ {/,/^}/{ s/ end;/ rank;/; t; s/ rank;/ end;/; }'
library . 1 -g

refused 'struct sched_owner' "$grow_owner"
refused 'struct sched_link_' "$swap_fields"
refused 'sched_version_number' 's/long sched_version_number/short sched_version_number/'
refused 'Removed' 's/sched_version_number/sched_release_number/'
refused 'enum sched_format' 's/^enum sched_format {/& SCHED_FIRST_FORMAT,/'

change 's/^long sched_version_number/int sched_extra(void) { return 1; }\n&/'
run "${compare[@]}"
says 'is kept$'
change "$grow_owner" 2
run "${compare[@]}"
says 'may differ$'
refuses 'went back' "$here/abi.sh" changed/lib.so lib.so
library changed 1
refuses 'without -g' "${compare[@]}"
