# SPDX-License-Identifier: GPL-2.0-or-later
"""Watches the guest kernel's log for signs that something went wrong."""

from __future__ import annotations

import asyncio
import collections
import re

from .steps import say

REPORT_LINES = 80
CONTEXT_LINES = 30
MAX_LINE_BYTES = 4096
_TROUBLE = re.compile(
    r"\] *(WARNING: |BUG: |Oops|UBSAN: |Kernel panic|kernel BUG|Call Trace:|INFO: .*(blocked|lock|key)"
    r"|-+\[ cut here|CPU \d+ Unable to handle|.*general protection fault)"
)


class Console:
    def __init__(self, verbose: bool) -> None:
        self._verbose = verbose
        self._recent: collections.deque[str] = collections.deque(maxlen=CONTEXT_LINES)
        self._report: list[str] = []
        self.trouble: str | None = None
        self.panicked = asyncio.Event()
        self.asleep = asyncio.Event()

    def take(self, line: str) -> None:
        if self._verbose:
            say(line)
        if _TROUBLE.search(line):
            if not self._report:
                self._report = list(self._recent)[-5:]
            # The marker that opens a warning does not say what it is about.
            if self.trouble is None or "cut here" in self.trouble:
                self.trouble = line.partition("]")[2].strip()
        if self.trouble and len(self._report) < REPORT_LINES:
            self._report.append(line)
        if "] Kernel panic" in line:
            self.panicked.set()
        elif line.endswith("] PM: suspend-to-idle"):
            self.asleep.set()
        elif line.endswith("] PM: resume from suspend-to-idle"):
            self.asleep.clear()
        self._recent.append(line)

    async def watch(self, reader: asyncio.StreamReader) -> None:
        pending = b""
        while data := await reader.read(MAX_LINE_BYTES):
            *lines, pending = (pending[-MAX_LINE_BYTES:] + data).split(b"\n")
            for line in lines:
                text = line.decode(errors="replace")
                self.take("".join(letter for letter in text if letter.isprintable()))

    def explain(self) -> None:
        """Show the first report, or else the end of the log."""
        if not self._verbose and (lines := self._report or self._recent):
            say("\n".join(lines))
