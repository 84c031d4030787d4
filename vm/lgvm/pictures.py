# SPDX-License-Identifier: GPL-2.0-or-later
"""Just enough of PPM and PNG to judge a screenshot."""

from __future__ import annotations

import re
import struct
import zlib
from pathlib import Path

from .steps import Failure

Rows = list[bytes]
PIXEL_BYTES = 3
_PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_PNG_8_BIT_RGB = bytes([8, 2, 0, 0, 0])


def read_ppm(file: Path) -> Rows:
    data = file.read_bytes()
    if not (header := re.match(rb"P6\s+([1-9]\d*)\s+\d+\s+255\s", data)):
        raise Failure(f"{file} is not a binary PPM")
    pitch = int(header[1]) * PIXEL_BYTES
    return [data[start : start + pitch] for start in range(header.end(), len(data), pitch)]


def _paeth(left: int, above: int, corner: int) -> int:
    to_left, to_above, to_corner = abs(above - corner), abs(left - corner), abs(left + above - 2 * corner)
    if to_left <= to_above and to_left <= to_corner:
        return left
    return above if to_above <= to_corner else corner


def _unfilter(kind: int, line: bytes, previous: bytes) -> bytes:
    if kind == 0:
        return line
    if kind == 2:
        return bytes([(byte + above) & 0xFF for byte, above in zip(line, previous, strict=True)])
    row, above = bytearray(PIXEL_BYTES), bytes(PIXEL_BYTES) + previous
    for at, byte in enumerate(line):
        if kind == 1:
            guess = row[at]
        elif kind == 3:
            guess = (row[at] + previous[at]) // 2
        else:
            guess = _paeth(row[at], previous[at], above[at])
        row.append((byte + guess) & 0xFF)
    return bytes(row[PIXEL_BYTES:])


def read_png(file: Path) -> Rows:
    """Read the one kind of PNG that QEMU writes."""
    data = file.read_bytes()
    if not data.startswith(_PNG_SIGNATURE) or data[24:29] != _PNG_8_BIT_RGB:
        raise Failure(f"{file} is not a PNG with 8-bit RGB pixels")
    packed, at = [], len(_PNG_SIGNATURE)
    while at < len(data):
        size, name = struct.unpack_from(">I4s", data, at)
        packed += [data[at + 8 : at + 8 + size]] if name == b"IDAT" else []
        at += size + 12

    lines = zlib.decompress(b"".join(packed))
    pitch = int.from_bytes(data[16:20], "big") * PIXEL_BYTES
    rows = [bytes(pitch)]
    for start in range(0, len(lines), pitch + 1):
        rows.append(_unfilter(lines[start], lines[start + 1 : start + 1 + pitch], rows[-1]))
    return rows[1:]


def centred(rows: Rows, width: int, height: int, background: bytes) -> Rows:
    """Return a screen of that size, with a smaller picture in its middle."""
    spare_x, spare_y = width - len(rows[0]) // PIXEL_BYTES, height - len(rows)
    left, right = background * (spare_x // 2), background * (spare_x - spare_x // 2)
    above, below = [background * width] * (spare_y // 2), [background * width] * (spare_y - spare_y // 2)
    return [*above, *(left + row + right for row in rows), *below]
