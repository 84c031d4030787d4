# SPDX-License-Identifier: GPL-2.0-or-later
"""Carries the command's standard streams over ports, which have no end of file.

Each has a thread: a regular file cannot be polled, and a reader that stalls must not stall the runner.
"""

from __future__ import annotations

import asyncio
import contextlib
import os
import select
import socket
import threading
from collections.abc import Callable, Iterator

CHUNK_BYTES = 64 * 1024


def _until_marker(port: socket.socket, end_marker: bytes) -> Iterator[bytes]:
    """Yield everything before the marker, holding back only what may be its start."""
    held = b""
    with contextlib.suppress(ConnectionError):
        while data := port.recv(CHUNK_BYTES):
            text, ended, _ = (held + data).partition(end_marker)
            starts = (size for size in range(len(end_marker), 0, -1) if text.endswith(end_marker[:size]))
            keep = len(text) - (0 if ended else next(starts, 0))
            held = text[keep:]
            yield text[:keep]
            if ended:
                return


def _write_all(target: int, data: bytes) -> None:
    while data:
        try:
            data = data[os.write(target, data) :]
        except BlockingIOError:
            select.select([], [target], [])


class Output:
    """Copies a port to a descriptor. If that fails it calls `on_error`, and discards the rest."""

    def __init__(
        self, port: socket.socket, target: int, end_marker: bytes, on_error: Callable[[], None]
    ) -> None:
        self.error: OSError | None = None
        self.ended = asyncio.Event()
        self._loop = asyncio.get_running_loop()
        chunks = _until_marker(port, end_marker)
        threading.Thread(target=self._pump, args=(chunks, target, on_error), daemon=True).start()

    def _in_loop(self, function: Callable[[], None]) -> None:
        # The run may be over.
        with contextlib.suppress(RuntimeError):
            self._loop.call_soon_threadsafe(function)

    def _pump(self, chunks: Iterator[bytes], target: int, on_error: Callable[[], None]) -> None:
        for data in chunks:
            try:
                _write_all(target, b"" if self.error else data)
            except OSError as error:
                self.error = error
                self._in_loop(on_error)
        self._in_loop(self.ended.set)


def copy_input(source: int, port: socket.socket) -> None:
    """Send a descriptor's data in chunks, each after its length; an empty one is the end."""

    def pump() -> None:
        with contextlib.suppress(OSError):
            with contextlib.suppress(OSError):
                while data := os.read(source, CHUNK_BYTES):
                    port.sendall(b"%d\n%b" % (len(data), data))
            port.sendall(b"0\n")

    threading.Thread(target=pump, daemon=True).start()
