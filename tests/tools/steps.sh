#!/bin/bash
# steps.sh COMMAND...: runs each from the top of the tree, even after one has failed, and ends with
# the result and the time of each.
#
# A command exits with 77 if it lacks the means to test something.  So does this, if none failed.
set -euo pipefail
cd "$(dirname "$0")/../.."
[ $# -gt 0 ] || {
	echo "usage: $0 COMMAND..." >&2
	exit 2
}

# row RESULT SECONDS NAME
row() {
	printf '%-10s %4d:%02d  %s\n' "$1" $(($2 / 60)) $(($2 % 60)) "$3"
}

rows=() outcome=0
for step; do
	echo "== $step"
	read -ra words <<<"$step"
	start=$SECONDS status=0
	"${words[@]}" || status=$?
	case $status in
	0) result=passed ;;
	77) result='NOT TESTED' outcome=$((outcome ? outcome : 77)) ;;
	*) result=FAILED outcome=1 ;;
	esac
	rows+=("$(row "$result" $((SECONDS - start)) "$step")")
	echo "== ${rows[-1]}"
done

printf '%s\n' '' "${rows[@]}"
row '' $SECONDS 'in all'
exit $outcome
