# shellcheck shell=bash disable=SC2154 # the variables are run.sh's
# Sourced by run.sh: the manual's links go where its pages go, and are named as they are.

root=$scratch/'a root'

# linked FOLDER LINK PAGE VARIABLE=VALUE...: installing twice gives that link, and no bad one.
linked() {
	local folder=$root$1

	run make install-data DESTDIR="$root" prefix=/usr "${@:4}"
	run make install-data DESTDIR="$root" prefix=/usr "${@:4}"
	[ "$(readlink "$folder/$2")" = "$3" ] || fail "with ${*:4}, $2 does not lead to $3"
	find "$root" -type l \( -xtype l -o ! -path "$folder/*" \) >"$output"
	[ ! -s "$output" ] || fail "with ${*:4}, those links dangle or stray"
	links=$(find "$root" -type l | wc -l)
	[ "$links" = "${usual_links:=$links}" ] || fail "$links links, and not $usual_links"
	uninstalls "$root" DESTDIR="$root" prefix=/usr "${@:4}"
}

test_links() {
	local man3=/usr/share/man/man3

	linked $man3 sched_version_number.3 sched_version.3
	linked $man3 x-sched_version_number.3 x-sched_version.3 'transform=s,^,x-,'
	linked $man3 sched_version_number-1.3 sched_version-1.3 'program_transform_name=s&$$&-1&'
	linked '/my pages' gs_version_number.3 gs_version.3 'man3dir=/my pages' 'transform=s/^sched/gs/'

	# With no directory, nothing is made or removed at the root.
	echo mine >"$root/sched_version_number.3"
	run make install-data DESTDIR="$root" prefix=/usr man3dir=
	find "$root" -type l >"$output"
	[ ! -s "$output" ] || fail "man3dir= made those links"
	run make uninstall DESTDIR="$root" prefix=/usr man3dir=
	run cat "$root/sched_version_number.3"
	says '^mine$'
}
