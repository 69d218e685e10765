#!/bin/bash
# fixtures.sh BUILD: the suites in BUILD load the fixtures, and no released one has changed.
# shellcheck source=tests/compat/releases.sh
. "$(dirname "$0")/releases.sh"

run "$today/bin/suites"
say "the suites pass, and with them the fixtures load"

# That proves nothing if the fixtures were changed to suit the suites.
for release in "${releases[@]}"; do
	read -r version commit <<<"$release"
	unpack "$version" "$commit"
	mapfile -t fixtures < <(cd "$scratch/$version" && find tests/fixtures -type f ! -name README)
	[ ${#fixtures[@]} -gt 0 ] || fail "$version has no fixtures"
	for fixture in "${fixtures[@]}"; do
		run cmp "$scratch/$version/$fixture" "$top/$fixture"
	done
	say "the ${#fixtures[@]} fixtures of $version are unchanged"
done
