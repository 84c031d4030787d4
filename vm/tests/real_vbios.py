#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-or-later
"""The tables from two 7A2000 boards' firmware give a picture on HDMI and on VGA."""

import lzma
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from lgvm.layout import BUILD, ROOT, inside

SAMPLES = ROOT.parent / "shared/hardware/vbios-samples"
MONITORS = ("head0-monitor=800x600", "head1-monitor=800x600")


def check(name):
    sample = SAMPLES / f"7a2000-{name}.bin.xz"
    if not sample.exists():
        print(f"SKIP real-vbios-{name}@picture ../shared is absent", flush=True)
        return 0
    BUILD.mkdir(exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=BUILD) as image:
        image.write(lzma.decompress(sample.read_bytes()))
        image.flush()
        settings = (f"vbios-file={inside(Path(image.name))}", *MONITORS)
        words = [ROOT / "vm/run", "--board=7a2000", *(f"--set=dc0.{setting}" for setting in settings)]
        command = [*words, "--", "check-board", "real-vbios"]
        result = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    print(result.stdout.replace("board-real-vbios@", f"real-vbios-{name}@"), end="", flush=True)
    return result.returncode


if __name__ == "__main__":
    sys.exit(max(check(name) for name in ("reference", "evaluation")))
