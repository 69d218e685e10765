#!/bin/bash
# The check of layers passes a sound tree, and names each kind of fault that is added to it.
# shellcheck source=tests/scripts/script.sh
. "${top_srcdir:?}/tests/scripts/script.sh"
cd "$scratch"

# add FILE LINE...
add() {
	mkdir -p "tree/${1%/*}"
	printf '%s\n' "${@:2}" >>"tree/$1"
}

# Two layers have a node.c, and a comment holds what would be a fault.
sound_tree() {
	rm -rf tree
	add include/api.h 'int low(void), left(void), right(void), high(void);' 'extern int count;'
	add lib/base/node.h '#include <api.h>' '/*' '#include "loop/node.h"' '*/'
	add lib/base/node.c '#include "node.h"' 'int low(void) { return 0; }'
	add lib/queue/left.h '#include "base/node.h"'
	add lib/queue/left.c '#include "queue/left.h"' 'int left(void) { return low(); }'
	add lib/queue/right.h '#include "queue/left.h"'
	add lib/queue/right.c '#include "queue/right.h"' 'int right(void) { return left(); }'
	add lib/loop/node.h '#include <api.h>'
	add lib/loop/node.c '#include "node.h"' 'int count;' 'int high(void) { return 1; }'
}

check() {
	/usr/bin/python3 -B "$top_srcdir/tests/tools/layers.py" tree >report 2>&1
}

# caught REPORT FILE LINE...: the tree fails once it has these lines too.  It is then made anew.
caught() {
	add "${@:2}"
	if check; then
		fail "this went unreported: $1"
	fi
	contains report "$1"
	sound_tree
}

sound_tree
check || fail "a sound tree is refused: $(cat report)"

caught 'outside the layers: lib/stray.c' lib/stray.c 'int stray;'
caught 'outside the layers: lib/misc/stray.h' lib/misc/stray.h ''
for name in '"loop/node.h"' '<loop/node.h>' '"../loop/node.h"'; do
	caught 'upward: lib/base/node.c includes lib/loop/node.h' lib/base/node.c "#include $name"
done
caught 'upward: lib/base/node.c uses high of lib/loop/node.c' \
	lib/base/node.c 'int up(void) { return high(); }'
caught 'upward: lib/base/node.c uses count of lib/loop/node.c' lib/base/node.c 'int *up = &count;'
caught 'upward: lib/base/node.h uses high of lib/loop/node.c' \
	lib/base/node.h 'static inline int up(void) { return high(); }'
caught 'circle: lib/queue/left.c includes lib/queue/right.h; lib/queue/right.h includes' \
	lib/queue/left.c '#include "right.h"'
caught 'circle: lib/queue/left.c uses right of lib/queue/right.c; lib/queue/right.h includes' \
	lib/queue/left.c 'int back(void) { return right(); }'
add lib/queue/third.c '#include <api.h>' 'int third(void) { return right(); }'
caught 'circle: lib/queue/left.c uses third of lib/queue/third.c; lib/queue/third.c uses right' \
	lib/queue/left.c 'int third(void);' 'int back(void) { return third(); }'
caught 'lib/base/node.c does not compile' lib/base/node.c '#error'
