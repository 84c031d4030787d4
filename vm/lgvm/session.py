# SPDX-License-Identifier: GPL-2.0-or-later
"""The conversation with guest-init about the user's command.

The guest says, in this order, or else `error TEXT`:

    section NAME ADDRESS, ..., loaded    with --gdb; the answer is `go`
    terminal                             if it has one; the answer is `ROWS COLUMNS`
    started                              now it obeys `interrupt`, `close STREAM` and `size ROWS COLUMNS`
    exit STATUS TAINTS                   the answer is `done`
"""

from __future__ import annotations

import asyncio
import contextlib
import functools
import re
import signal
import socket
from collections.abc import Mapping

from . import debugger, streams, terminal
from .monitor import Monitor
from .options import Options
from .steps import Failure, say

# The ports that threads serve.
STREAM_PORTS = ("stdin-port", "stdout-port", "stderr-port")
MAX_SECTIONS = 1000
_OUTPUTS = (("stdout", 1, "standard output"), ("stderr", 2, "standard error"))


class Session:
    def __init__(
        self,
        options: Options,
        status_port: tuple[asyncio.StreamReader, asyncio.StreamWriter],
        ports: Mapping[str, socket.socket],
        end_marker: bytes,
    ) -> None:
        self._options = options
        self._reader, self._writer = status_port
        self._keyboard = ports["stdin-port"]
        self.running = False
        self._outputs = {
            title: streams.Output(
                ports[f"{name}-port"], target, end_marker, functools.partial(self.tell, f"close {name}")
            )
            for name, target, title in _OUTPUTS
        }
        if not options.interactive:
            streams.copy_input(0, ports["stdin-port"])

    def tell(self, request: str) -> None:
        if not self._writer.is_closing():
            self._writer.write(f"{request}\n".encode())

    async def _report(self) -> str:
        try:
            line = await self._reader.readline()
        except ValueError:
            raise Failure("the guest's report is too long") from None
        if not line:
            raise ConnectionResetError
        return line.decode(errors="replace").strip()

    async def _expect(self, pattern: str) -> re.Match[str]:
        report = await self._report()
        if not (match := re.fullmatch(pattern, report, re.ASCII)):
            raise Failure(f"the guest did not start: {report.removeprefix('error ')!r}")
        return match

    async def _hold_for_debugger(self, monitor: Monitor) -> None:
        sections = {}
        for _ in range(MAX_SECTIONS):
            # These words go into a script for gdb, so nothing else may pass.
            report = await self._expect(r"section ([.\w][-.\w]*) (0x[0-9a-f]+)|loaded")
            if not report[1]:
                break
            sections[report[1]] = report[2]
        await monitor.call("stop")
        debugger.describe_module(sections, self._options.arch)
        self.tell("go")
        say("The guest is stopped, with the module loaded. Attach with vm/gdb, and continue.")

    def _resize(self) -> None:
        with contextlib.suppress(OSError):
            self.tell(f"size {terminal.size()}")

    async def run(self, monitor: Monitor, cleanup: contextlib.ExitStack) -> tuple[int, int]:
        """Wait for the command to end. Return its status and the kernel's taints."""
        if self._options.gdb:
            await self._hold_for_debugger(monitor)
        if self._options.interactive:
            # Until now Ctrl-C was the runner's. The guest waits, so that it shows nothing too early.
            await self._expect("terminal")
            cleanup.enter_context(terminal.lent(self._keyboard, for_logs_too=self._options.verbose))
            self.tell(terminal.size())
        await self._expect("started")
        self.running = True
        if self._options.interactive:
            asyncio.get_running_loop().add_signal_handler(signal.SIGWINCH, self._resize)
            self._resize()
        ended = await self._expect(r"exit (\d{1,3}) (\d{1,20})")
        self.running = False
        return int(ended[1]), int(ended[2])

    async def drain(self) -> None:
        for output in self._outputs.values():
            await output.ended.wait()

    async def finish(self) -> None:
        """End what the command left running, and wait for all of the output."""
        self.tell("done")
        await self.drain()
        for title, output in self._outputs.items():
            if output.error and not isinstance(output.error, ConnectionError):
                raise Failure(f"cannot write to {title}: {output.error.strerror}")
