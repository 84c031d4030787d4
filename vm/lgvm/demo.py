# SPDX-License-Identifier: GPL-2.0-or-later
"""vm/demo, which is `make run`: describe an emulated 2K3000 and give it real work."""

from __future__ import annotations

import argparse
import shutil
import tempfile
from pathlib import Path

from . import pictures
from .layout import BUILD, ROOT
from .options import parse
from .run import boot
from .steps import Failure

MAX_INPUT_BYTES = 64 << 20
SCREENSHOT = BUILD / "run.png"
SCREEN = (1024, 768)
# What loonggpu-show puts around a picture.
BACKGROUND = bytes.fromhex("202830")
# The picture stays up, for the screenshot, because loonggpu-show outlives the script.
SCRIPT = """
set -e
loonggpu-info
echo
loonggpu-roundtrip "input/$1"
loonggpu-kernels --large --picture picture.ppm matmul-i8 mandelbrot
{ loonggpu-show picture.ppm & } | { read -r shown && echo "$shown"; }
"""


def _verify_screen(picture: Path, screen: Path) -> None:
    expected = pictures.centred(pictures.read_ppm(picture), *SCREEN, BACKGROUND)
    name = SCREENSHOT.relative_to(ROOT)
    if pictures.read_ppm(screen) != expected:
        raise Failure(f"the screen, saved as {name}, does not show the picture")
    print(f"Screenshot: {name} shows that picture, pixel for pixel")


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
        Path(share, "input").mkdir()
        shutil.copyfile(source, Path(share, "input", source.name))
        picture = Path(share, "picture.ppm")
        screen = ["--set", f"dc0.head0-monitor={SCREEN[0]}x{SCREEN[1]}", "--screenshot", str(SCREENSHOT)]
        options = parse([*screen, "--share", share, "--", "sh", "-c", SCRIPT, "sh", source.name])
        options.screen_pixels = Path(share, "screen.ppm")
        status = boot(options)
        if not status:
            _verify_screen(picture, options.screen_pixels)
        return status
