#!/bin/sh
# SPDX-License-Identifier: MIT
# Writes words.h from scrub.asm. It is kept in the tree, since kbuild has no shader assembler.
#
#   words.sh LOONGGPU-AS [--check]
set -eu
here=$(dirname "$0")
flat=$(mktemp)
trap 'rm -f "$flat"' EXIT
"$1" "$here/scrub.asm" -o "$flat"

header() {
	printf '/* SPDX-License-%s: MIT */\n' Identifier
	echo '/* Made from scrub.asm by words.sh. Do not edit. */'
	od -An -v -w24 -tx4 --endian=little "$flat" | sed 's/ \([0-9a-f]*\)/0x\1, /g; s/ $//'
}

if [ "${2-}" = --check ]; then
	header | diff -u "$here/words.h" -
else
	header >"$here/words.h"
fi
