# SPDX-License-Identifier: GPL-2.0-or-later
"""vm/demo, which is `make run`: describe an emulated 2K3000 and give it real work."""

from __future__ import annotations

import argparse
import shutil
import tempfile
from pathlib import Path

from .layout import BUILD, ROOT
from .options import parse
from .run import boot
from .steps import Failure

MAX_INPUT_BYTES = 64 << 20
SCRIPT = """
set -e
loonggpu-info
echo
loonggpu-roundtrip "./$1"
"""


def main() -> int:
    parser = argparse.ArgumentParser(description="Boot an emulated 2K3000 and run jobs on its GPU.")
    parser.add_argument("input", nargs="?", help="the file to copy through VRAM, up to 64 MiB")
    source = Path(parser.parse_args().input or ROOT / "uapi/loonggpu_drm.h")
    if not source.is_file():
        raise Failure(f"the input '{source}' is not a file")
    if source.stat().st_size > MAX_INPUT_BYTES:
        raise Failure(f"the input '{source}' is larger than {MAX_INPUT_BYTES >> 20} MiB")

    BUILD.mkdir(exist_ok=True)
    # A copy, so that the guest cannot write to the user's folder.
    with tempfile.TemporaryDirectory(dir=BUILD) as share:
        shutil.copyfile(source, Path(share, source.name))
        return boot(parse(["--share", share, "--", "sh", "-c", SCRIPT, "sh", source.name]))
