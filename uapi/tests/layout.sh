#!/bin/sh
# SPDX-License-Identifier: MIT
#
# usage: layout.sh CHECKER HEADER
#
# Holds the header against the layout that existing user space was built with.
# That record and its checker are outside test data, so they may be absent.

echo 1..1
if [ ! -x "$1" ]; then
	echo "ok 1 uapi-layout # SKIP no reference layout: $1 is absent"
elif "$1" "$2" >&2; then
	echo "ok 1 uapi-layout"
else
	echo "not ok 1 uapi-layout"
fi
