#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
# `make install`, `make uninstall` and a plain Meson build, in a copy of the sources.
# Run it with vm/env, which stands in for a machine with its own toolchain.
# shellcheck disable=SC2329 # the tests are called by name

set -u
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/source"
tar -c --exclude=./build --exclude=./.git --exclude=./vm . | tar -x -C "$work/source"
cd "$work/source" || exit

headers=(/usr/src/linux-headers-*-amd64)
root="$work/a root"
settings=(KDIR="${headers[0]}" DESTDIR="$root" PREFIX=/opt/gpu)
status=0

installs() {
	make -j"$(nproc)" install "${settings[@]}" &&
		[ "$(modinfo -F name "$root/lib/modules/${headers[0]#*headers-}"/updates/*)" = loonggpu ] &&
		[ -x "$root/opt/gpu/bin/loonggpu-info" ] &&
		[ -f "$root/opt/gpu/share/man/man1/loonggpu-info.1" ] &&
		grep -rx --include=loonggpu.pc prefix=/opt/gpu "$root/opt/gpu" &&
		! find "$root" -path '*firmware*' -name '*.bin' | grep .
}

uninstalls_only_its_own() {
	touch "$root/opt/gpu/bin/other" &&
		make uninstall "${settings[@]}" &&
		[ "$(find "$root" ! -type d)" = "$root/opt/gpu/bin/other" ]
}

names_missing_headers() {
	! make module KDIR=/absent 2>"$work/log" && grep 'No kernel headers in /absent' "$work/log"
}

simulator_builds_alone() {
	meson setup -Ddriver=false -Dunit_tests=disabled -Doptimization=0 --prefix="$work/pc" build/pc &&
		meson install -C build/pc &&
		echo exit >"$work/empty.s" &&
		"$work/pc/bin/loonggpu-as" "$work/empty.s" -o "$work/empty.bin" &&
		"$work/pc/bin/loonggpu-sim" "$work/empty.s" --global 32 --local 32
}

for name in installs uninstalls_only_its_own names_missing_headers simulator_builds_alone; do
	if "$name"; then
		echo "PASS install@$name"
	else
		echo "FAIL install@$name"
		status=1
	fi
done
exit $status
