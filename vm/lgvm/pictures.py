# SPDX-License-Identifier: GPL-2.0-or-later
"""Just enough of PPM to judge a screenshot."""

from __future__ import annotations

import re
from pathlib import Path

from .steps import Failure

Rows = list[bytes]
PIXEL_BYTES = 3


def read_ppm(file: Path) -> Rows:
    data = file.read_bytes()
    if not (header := re.match(rb"P6\s+([1-9]\d*)\s+\d+\s+255\s", data)):
        raise Failure(f"{file} is not a binary PPM")
    pitch = int(header[1]) * PIXEL_BYTES
    return [data[start : start + pitch] for start in range(header.end(), len(data), pitch)]


def centred(rows: Rows, width: int, height: int, background: bytes) -> Rows:
    """Return a screen of that size, with a smaller picture in its middle."""
    spare_x, spare_y = width - len(rows[0]) // PIXEL_BYTES, height - len(rows)
    left, right = background * (spare_x // 2), background * (spare_x - spare_x // 2)
    above, below = [background * width] * (spare_y // 2), [background * width] * (spare_y - spare_y // 2)
    return [*above, *(left + row + right for row in rows), *below]
