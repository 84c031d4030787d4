#!/bin/sh
# SPDX-License-Identifier: MIT
#
# usage: symbols.sh LIBRARY HEADER...
#
# The library must export exactly the functions that its public headers
# declare, each with a version: other libraries for this GPU may share the
# process.
set -eu

library=$1
shift

exports=$(nm --dynamic --defined-only "$library" | awk '$2 != "A" { print $3 }')
declared=$(sed -nE '/^static/d; s/^[a-z].*[ *](lgpu_[a-z0-9_]+)\(.*/\1/p' "$@")
unmatched=$(printf '%s\n' "$exports" "$declared" | sed 's/@.*//' | sort | uniq -u)
unversioned=$(echo "$exports" | sed '/^lgpu_.*@LGPU_/d')

# usage: report NUMBER NAME OFFENDERS
report() {
	if [ -z "$3" ]; then
		echo "ok $1 $2"
	else
		echo "not ok $1 $2"
		echo "$3" | sed 's/^/# /'
	fi
}

echo 1..2
report 1 exports-equal-declarations "$unmatched"
report 2 exports-are-prefixed-and-versioned "$unversioned"
