#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-or-later
"""Installs the packages on an ordinary Debian system, boots it again, and uses them."""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from lgvm import deb, machine, options, payload, steps, targets, tree
from lgvm.layout import AMD64, BUILD, VM, inside, read_list

# DKMS compiles the module on an emulated processor.
BOOT_SECONDS = 3600


def installed_system():
    packages = read_list(VM / "packages/system.list")

    def install(step, folder):
        tarball = folder / "root.tar"
        boot_files = [f"--customize-hook=download /{name} {name}" for name in ("vmlinuz", "initrd.img")]
        command = tree.mmdebstrap(tarball, f"--include={','.join(packages)}", *boot_files)
        step.run(["env", "-C", folder, *command])
        step.run(tree.enter(["mkfs.ext4", "-q", "-d", inside(tarball), inside(folder / "root.img"), "4G"]))
        tarball.unlink()

    tree.require("deb")
    return steps.cached("system", steps.digest(*packages), "Installing a Debian system", install)


def boot(system, disk, share):
    board = options.parse(["--arch=amd64"])
    job = "mount -t 9p share /mnt && sh /mnt/packages-guest.sh >/dev/kmsg 2>&1"
    arguments = [
        *machine.kernel_arguments(AMD64, verbose=False), "root=/dev/vda", "rw", "printk.devkmsg=on",
        "printk.time=0", "TERM=dumb", "systemd.show_status=no", "systemd.default_device_timeout_sec=600",
        f"systemd.run=\"/bin/sh -c '{job}'\"", "systemd.run_success_action=poweroff",
        "systemd.run_failure_action=poweroff",
    ]  # fmt: skip
    words = [
        *machine.base(targets.emulator(AMD64), board), *machine.gpu_devices(board), "-serial", "stdio",
        "-kernel", inside(system / "vmlinuz"), "-initrd", inside(system / "initrd.img"),
        "-append", " ".join(arguments), "-drive", f"if=virtio,format=raw,cache=unsafe,file={inside(disk)}",
        "-virtfs", f"local,path={inside(share)},mount_tag=share,security_model=none,readonly=on",
    ]  # fmt: skip
    log = ""
    line = tree.enter(["timeout", str(BOOT_SECONDS), *words])
    with subprocess.Popen(line, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True,
                          errors="replace") as qemu:  # fmt: skip
        for text in qemu.stdout:
            print(text, end="", flush=True)
            log += text
    if "The checks of this boot have ended." not in log or "FAIL " in log:
        raise steps.Failure("the guest's checks failed or did not finish")


def main():
    packages = [file for file in deb.packages() if not re.search("_loong64|-dbgsym_", file.name)]
    system = installed_system()
    with tempfile.TemporaryDirectory(dir=BUILD) as scratch:
        disk, share = Path(scratch, "root.img"), Path(scratch, "share")
        subprocess.run(["cp", "--sparse=always", system / "root.img", disk], check=True)
        share.mkdir()
        for file in (*packages, VM / "tests/packages-guest.sh"):
            shutil.copy(file, share)
        (share / "lg200_cp.bin").write_bytes(payload.PLACEHOLDER_FIRMWARE)
        boot(system, disk, share)
        boot(system, disk, share)
    return 0


steps.main(main)
