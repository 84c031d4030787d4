#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-or-later
"""Which driver a 7A2000 gets at boot, with dist/modprobe.conf and the advice of docs/boards.md."""

import re
import shutil
import subprocess
import sys
import tempfile

from transcript import ROOT, blocks, commands

PAGE = "docs/boards.md"


def kernel_argument(pattern):
    return re.search(pattern, (ROOT / PAGE).read_text())[1]


def boot(argument, *words):
    with tempfile.TemporaryDirectory() as share:
        for name in ("dist/modprobe.conf", "vm/tests/autoload-guest.sh"):
            shutil.copy(ROOT / name, share)
        options = ["--board=7a2000", "--no-load", f"--kernel-arg={argument}", f"--share={share}"]
        return subprocess.call([ROOT / "vm/run", *options, "--", "sh", "autoload-guest.sh", *words])


def main():
    steps = next(commands(kind, text) for heading, kind, text in blocks(PAGE) if heading == "First contact")
    loads = [command.removeprefix("sudo ") for command, _ in steps if command.startswith("sudo modprobe")]
    statuses = [
        boot(kernel_argument(r"For the first try, boot with\s+`(.*?)`"), "first_contact", *loads),
        boot(kernel_argument(r"To go back for one boot, add\s+`(.*?)`"), "going_back"),
    ]
    sys.exit(any(statuses))


if __name__ == "__main__":
    main()
