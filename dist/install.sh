#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-or-later
# `make install` and `make uninstall`, which set KDIR, PREFIX and DESTDIR.

set -eu

build=build/native
stage=$PWD/$build/stage

die() {
	echo "$*" >&2
	exit 1
}

release=$(sed -n 's/^#define UTS_RELEASE "\(.*\)"/\1/p' "$KDIR/include/generated/utsrelease.h")
[ -n "$release" ] || die "No kernel headers in $KDIR: install them, or set KDIR."
modules=$DESTDIR/lib/modules/$release/updates
options=$DESTDIR/etc/modprobe.d/loonggpu.conf

# Both verbs work from a staged copy, so that uninstalling needs no record of an installation.
stage_user_space() {
	command -v meson >/dev/null || die "The library and tools need Meson; see docs/boards.md."
	if [ -f $build/build.ninja ]; then
		meson configure --prefix="$PREFIX" $build
	else
		meson setup --prefix="$PREFIX" -Dexamples=false -Dunit_tests=disabled $build
	fi
	rm -rf "$stage"
	meson install --quiet -C $build --destdir "$stage"
}

install_all() {
	# Kbuild signs and compresses as the kernel wants, but takes no path with a space.
	make -s -C "$KDIR" M="$PWD" INSTALL_MOD_PATH="$PWD/$build/module" INSTALL_MOD_DIR=updates \
		DEPMOD=true modules_install
	install -D -m 644 -t "$modules" "$build/module/lib/modules/$release/updates"/loonggpu.ko*
	install -D -m 644 dist/modprobe.conf "$options"
	(cd "$stage" && find . ! -type d) | while IFS= read -r file; do
		mkdir -p "$DESTDIR/${file%/*}"
		cp -P --remove-destination "$stage/$file" "$DESTDIR/$file"
	done
}

uninstall_all() {
	rm -f "$modules"/loonggpu.ko* "$options"
	(cd "$stage" && find . ! -type d) | while IFS= read -r file; do
		rm -f "$DESTDIR/$file"
	done
	(cd "$stage" && find . -depth -type d -name 'loonggpu*') | while IFS= read -r folder; do
		[ ! -d "$DESTDIR/$folder" ] || rmdir --ignore-fail-on-non-empty "$DESTDIR/$folder"
	done
}

umask 022
stage_user_space
"$1_all"
if [ -z "$DESTDIR" ]; then
	depmod "$release"
	ldconfig
fi
