#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-or-later
# shellcheck shell=dash
# The guest's half of autoload.py.

# shellcheck source=vm/guest/root/usr/lib/checks.sh
. /usr/lib/checks.sh
group=autoload patience=0

display_7a1000=pci:v00000014d00007A06sv00000014sd00007A06bc03sc00i00

# As udev does at boot: by alias, and heeding the blacklist.
coldplug() {
	local device
	for device in "$@"; do
		modprobe -b "$(cat "/sys/bus/pci/devices/0000:00:06.$device/modalias")"
	done
}

# In the order of their loading.
loaded() {
	grep -Eo '^loong(gpu|son) ' /proc/modules | tr -d ' ' | tac | grep . || echo neither
}

# The drivers of the GPU and of the display.
owners() {
	driver_of 0
	driver_of 1
}

unload() {
	local module
	for module in loongson loonggpu; do
		[ ! -e /sys/module/$module ] || rmmod $module
	done
}

# first_contact LOAD-GPU UNLOAD LOAD-DISPLAY
first_contact() {
	coldplug 0 1
	expect first-contact-boot neither loaded
	$1
	expect first-contact-gpu-alone N cat /sys/module/loonggpu/parameters/display
	expect first-contact-gpu-bound loonggpu driver_of 0
	$2
	expect first-contact-unload neither loaded
	$3
	expect first-contact-display-alone N cat /sys/module/loonggpu/parameters/accel
	expect first-contact-display-bound loonggpu-dc driver_of 1
	unload

	# Such a board may hold a 9A1000 card.
	modprobe -b $display_7a1000
	expect first-contact-7a1000 loongson loaded
	unload

	# kmod reads the blacklist from there, so this saves a boot.
	mount --bind /dev/null /proc/cmdline
	coldplug 1
	expect ordinary-boot "loonggpu loonggpu-dc" owners
	unload
	modprobe -b $display_7a1000
	expect ordinary-boot-7a1000 "loonggpu loongson" loaded
	unload
	modprobe loongson
	expect mainline-by-name "loonggpu loonggpu-dc" owners
	unload

	# As after a kernel upgrade for which DKMS failed.
	rm "$(modinfo -n loonggpu)"
	depmod
	coldplug 1
	expect ours-missing "none loongson" owners
}

going_back() {
	coldplug 0 1
	expect going-back "none loongson" owners
}

rm /etc/modprobe.d/loongson.conf
cp modprobe.conf /etc/modprobe.d/loonggpu.conf
expect "kmod-for-$1" "kmod version *" modprobe --version
"$@"
