#!/bin/sh
# man-links.sh install|uninstall DIRECTORY TRANSFORM PAGE...
#
# The first name in a page's NAME section is its own.  Each of the others becomes a link to it.
# TRANSFORM is the sed script with which Automake renamed the pages, and it renames the links too.
# Each PAGE is a path from the top of the source.
set -eu
action=$1 directory=$2 transform=$3
shift 3
top=$(dirname "$0")/..

installed_names() {
	sed -e "$transform" | sed 's/$/.3/'
}

other_names() {
	sed -n '/^\.Sh NAME/,/^\.Nd/s/^\.Nm \([A-Za-z0-9_]*\).*/\1/p' "$1" | sed 1d
}

# link PAGE NAME.  Where case does not count, SCHED_NODE_INIT.3 already is sched_node_init.3.
link() (
	cd "$directory"
	if [ -h "./$2" ] || ! cmp -s "./$1" "./$2"; then
		rm -f "./$2"
		${LN_S:-ln -s} "$1" "./$2"
	fi
)

for source; do
	page=$(basename "$source" .3 | installed_names)
	other_names "$top/$source" | installed_names | while IFS= read -r name; do
		case $action in
		install) link "$page" "$name" ;;
		uninstall) rm -f "$directory/$name" ;;
		esac
	done
done
