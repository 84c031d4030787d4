#!/bin/sh
# SPDX-License-Identifier: MIT
#
# usage: page.sh GENERATOR PAGE [--update]
#
# Checks the generated part of the instruction reference, or rewrites it. Prints TAP.
set -eu

page=$2
new=$(mktemp)
trap 'rm "$new"' EXIT

sed '/^<!-- Generated/q' "$page" >"$new"
echo 1..3
"$1" >>"$new"
echo "ok 1 every-instruction-has-a-meaning"
[ "${3-}" != --update ] || cat "$new" >"$page"
cmp -s "$new" "$page" || printf 'not '
echo "ok 2 page-is-current"

for modifier in $(sed '1,/^<!-- Generated/d' "$new" | awk -F'|' '/^\| `/ { print $4 }' | tr ' ' '\n' | sort -u); do
	sed '/^<!-- Generated/q' "$new" | grep -q "^| [^|]*\`${modifier}[\`:]" || missing="${missing-} $modifier"
done
echo "${missing+not }ok 3 every-modifier-is-explained${missing-}"
