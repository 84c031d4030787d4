#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-or-later
# The guest's half of packages.py: systemd runs it at each of two boots.

check() {
	name=$1
	shift
	if "$@"; then
		echo "PASS packages@$name"
	else
		echo "FAIL packages@$name"
	fi
}

dkms_built_the_module() {
	dkms status loonggpu | grep ': installed' && modinfo -n loonggpu | grep /updates/dkms/
}

# An empty package stands in for Loongson's, whose module has the same name.
vendor_package_is_refused() {
	mkdir -p /tmp/vendor/DEBIAN
	printf '%s\n' 'Package: loonggpu-kernel-dkms' 'Version: 1' 'Architecture: all' \
		'Maintainer: none' 'Description: stand-in' >/tmp/vendor/DEBIAN/control
	dpkg-deb --build /tmp/vendor /tmp/vendor.deb &&
		dpkg -i /tmp/vendor.deb 2>&1 | grep 'loonggpu-dkms conflicts with loonggpu-kernel-dkms'
}

loaded_by_itself() {
	udevadm settle --timeout=600
	[ "$(cat /sys/class/drm/card*/device/gpu_info/cu_count)" = 2 ]
}

example_runs() {
	# shellcheck disable=SC2046 # pkg-config prints several words
	cc -o /tmp/first /usr/share/doc/libloonggpu-dev/examples/first.c \
		$(pkg-config --cflags --libs loonggpu) &&
		[ "$(/tmp/first)" = 'The LG200 wrote 0xc0ffee' ]
}

removal_leaves_nothing() {
	dpkg --purge loonggpu-dkms loonggpu-tools loonggpu-tests libloonggpu-dev libloonggpu1 &&
		! find /usr /etc /var/lib/dkms -name '*loonggpu*' ! -path '/usr/lib/firmware/*' | grep .
}

if [ ! -e /root/installed ]; then
	check install dpkg -i /mnt/*.deb
	check dkms-builds dkms_built_the_module
	check vendor-package vendor_package_is_refused
	check no-firmware-shipped test ! -e /usr/lib/firmware/loonggpu
	mkdir -p /usr/lib/firmware/loonggpu
	cp /mnt/*.bin /usr/lib/firmware/loonggpu
	touch /root/installed
else
	check loads-at-boot loaded_by_itself
	check example example_runs
	check tests loonggpu-tests 'cs_basic@write*'
	check removal removal_leaves_nothing
fi
echo 'The checks of this boot have ended.'
