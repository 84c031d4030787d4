# SPDX-License-Identifier: GPL-2.0-or-later
"""The user's terminal, while a guest's command has it."""

from __future__ import annotations

import contextlib
import os
import signal
import socket
import termios
import threading
import tty
from collections.abc import Iterator

from .streams import CHUNK_BYTES

_STDIN = 0
_LINE_ENDS = (b"\r", b"\n")


def size() -> str:
    """Return the rows and the columns."""
    columns, rows = os.get_terminal_size(_STDIN)
    return f"{rows} {columns}"


def _keys() -> Iterator[bytes]:
    """Yield what is typed until a line starts with "~.", as for ssh. There "~~" stands for "~"."""
    line_start, escaped = True, False
    while data := os.read(_STDIN, CHUNK_BYTES):
        passed = bytearray()
        for key in (bytes([byte]) for byte in data):
            if escaped and key == b".":
                return
            if escaped and key != b"~":
                passed += b"~"
            escaped = line_start and key == b"~"
            line_start = key in _LINE_ENDS
            passed += b"" if escaped else key
        yield bytes(passed)


def _send_keys(port: socket.socket) -> None:
    with contextlib.suppress(OSError):
        for keys in _keys():
            port.sendall(keys)
        os.kill(os.getpid(), signal.SIGHUP)


@contextlib.contextmanager
def lent(port: socket.socket, *, for_logs_too: bool) -> Iterator[None]:
    """Send every key to a port, Ctrl-C included, and put the terminal back afterwards."""
    saved = termios.tcgetattr(_STDIN)
    try:
        tty.setraw(_STDIN, termios.TCSANOW)
        if for_logs_too:
            modes = termios.tcgetattr(_STDIN)
            modes[tty.OFLAG] = saved[tty.OFLAG]
            termios.tcsetattr(_STDIN, termios.TCSANOW, modes)
        threading.Thread(target=_send_keys, args=(port,), daemon=True).start()
        yield
    finally:
        # It may have hung up.
        with contextlib.suppress(termios.error):
            termios.tcsetattr(_STDIN, termios.TCSANOW, saved)
