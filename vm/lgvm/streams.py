# SPDX-License-Identifier: GPL-2.0-or-later
"""Carries the command's standard streams over ports, which have no end of file."""

from __future__ import annotations

import asyncio
import contextlib
import os
import socket
import threading
from typing import BinaryIO

CHUNK_BYTES = 64 * 1024


async def copy_output(reader: asyncio.StreamReader, target: BinaryIO, end_marker: bytes) -> None:
    """Copy everything before the marker, holding back only what may be its start."""
    held = b""
    while data := await reader.read(CHUNK_BYTES):
        text, ended, _ = (held + data).partition(end_marker)
        starts = (size for size in range(len(end_marker), 0, -1) if text.endswith(end_marker[:size]))
        keep = len(text) - (0 if ended else next(starts, 0))
        held = text[keep:]
        target.write(text[:keep])
        target.flush()
        if ended:
            return


def copy_input(source: int, port: socket.socket) -> None:
    """Send a descriptor's data in chunks, each after its length; an empty one is the end."""

    def pump() -> None:
        with contextlib.suppress(OSError):
            with contextlib.suppress(OSError):
                while data := os.read(source, CHUNK_BYTES):
                    port.sendall(b"%d\n%b" % (len(data), data))
            port.sendall(b"0\n")

    # A thread, because a regular file cannot be polled.
    threading.Thread(target=pump, daemon=True).start()
