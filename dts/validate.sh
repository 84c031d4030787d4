#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-or-later
# Check the bindings, their examples and the emulator's boards with dt-schema.

set -eu
cd "$(dirname "$0")"
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

compile() {
	cpp -nostdinc -undef -x assembler-with-cpp -I. "$1" | dtc -@ -q -o "$2"
}

# These tools report findings but exit with zero.
silently() {
	"$@" >"$work/findings" 2>&1 || echo "$1 failed" >>"$work/findings"
	if grep . "$work/findings"; then exit 1; fi
}

silently dt-doc-validate bindings
dt-mk-schema -j bindings >"$work/schema.json"

for binding in bindings/*.yaml; do
	dt-extract-example "$binding" >"$work/example.dts"
	compile "$work/example.dts" "$work/$(basename "$binding" .yaml).dtb"
done

compile tests/host.dts "$work/host"
for board in emulator/*.dtso; do
	compile "$board" "$work/board"
	fdtoverlay -i "$work/host" -o "$work/$(basename "$board" .dtso).dtb" "$work/board"
done

# The kernel's own bindings, such as the connectors', are not at hand.
validate() {
	dt-validate -s "$work/schema.json" -l loongson "$@" 2>&1
}

silently validate "$work"/*.dtb

# The schemas must apply to these nodes at all.
cp "$work/3b6000m.dtb" "$work/spoilt"
fdtput "$work/spoilt" /pcie/gpu@6,0 stray-one
fdtput "$work/spoilt" /pcie/display@6,1/ports/port@0/endpoint data-lanes 0 1 2
validate "$work/spoilt" >"$work/findings"
if ! grep -q stray-one "$work/findings" || ! grep -q data-lanes "$work/findings"; then
	echo "the bindings accept a spoilt tree"
	exit 1
fi
