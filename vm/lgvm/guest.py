# SPDX-License-Identifier: GPL-2.0-or-later
"""One run of a guest, from QEMU's start to the command's exit status."""

from __future__ import annotations

import asyncio
import contextlib
import re
import socket
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from . import machine, sleep, streams
from .console import Console
from .control import Control
from .monitor import Monitor
from .options import Options
from .steps import Failure, say

# Bad page, oops and warning, from the kernel's tainted-kernels.rst.
BAD_TAINTS = 1 << 5 | 1 << 7 | 1 << 9
PANIC_SECONDS = 3
QUIT_SECONDS = 10

Stream = tuple[asyncio.StreamReader, asyncio.StreamWriter]


class TimedOut(Failure):
    pass


class Guest:
    def __init__(self, options: Options, scratch: Path, end_marker: str) -> None:
        self._options = options
        self._scratch = scratch
        self._end_marker = end_marker.encode()
        self._console = Console(options.verbose)
        self._sockets = {name: socket.socketpair() for name in ("console", "monitor", *machine.PORTS)}
        self._streams: dict[str, Stream] = {}
        self._screen_saved = False

    def _channel_words(self) -> list[str]:
        words = ["-serial", "chardev:console", "-qmp", "chardev:monitor"]
        for name, (_, theirs) in self._sockets.items():
            words += ["-chardev", f"socket,id={name},fd={theirs.fileno()}"]
        return words

    async def _save_screen(self, monitor: Monitor) -> None:
        if self._options.screenshot and not self._screen_saved:
            self._screen_saved = True
            picture = await monitor.screenshot("dc0", self._options.head, "png")
            self._options.screenshot.write_bytes(picture)
            if pixels := self._options.screen_pixels:
                pixels.write_bytes(await monitor.screenshot("dc0", self._options.head, "ppm"))

    async def _command(self, monitor: Monitor) -> int:
        """Wait for the command to end and for all of its output."""
        await monitor.call("qmp_capabilities")
        if self._options.vnc:
            server = await monitor.call("query-vnc")
            say(f"The screen is at vnc://{server['host']}:{server['service']}")
        reader, writer = self._streams["status-port"]
        report = (await reader.read(4096)).decode(errors="replace").strip()
        if not report:
            raise ConnectionResetError
        if not (ended := re.fullmatch(r"exit (\d+) (\d+)", report)):
            raise Failure(f"the guest did not start: {report.removeprefix('error ')!r}")
        await self._save_screen(monitor)
        refused = await self._refusals(monitor)
        writer.write(b"\n")
        await self._output
        if int(ended[2]) & BAD_TAINTS and not self._console.trouble:
            self._console.trouble = f"taint flags {ended[2]}"
        # A command must not pass by overlooking a job that the model failed. QEMU has said why.
        if refused and not int(ended[1]):
            raise Failure(f"the command succeeded, but the model refused jobs: {refused}")
        return int(ended[1])

    async def _refusals(self, monitor: Monitor) -> int:
        gpus = [device for device in self._options.devices if device.startswith("gpu")]
        return sum([await monitor.call("qom-get", path=gpu, property="refusals") for gpu in gpus])

    async def _panic(self) -> int:
        await self._console.panicked.wait()
        # Time for the backtrace and the panic screen.
        await asyncio.sleep(PANIC_SECONDS)
        raise Failure(f"the guest's kernel panicked: {self._console.trouble}")

    async def _outcome(self, monitor: Monitor) -> int:
        racers = [asyncio.create_task(self._command(monitor)), asyncio.create_task(self._panic())]
        timeout = self._options.timeout
        done, pending = await asyncio.wait(racers, timeout=timeout, return_when="FIRST_COMPLETED")
        for task in pending:
            task.cancel()
        if not done:
            raise TimedOut(f"the guest timed out after {timeout} s")
        return done.pop().result()

    async def _supervise(self, qemu: subprocess.Popen[bytes]) -> int:
        for name, (ours, _) in self._sockets.items():
            if name != "stdin-port":
                self._streams[name] = await asyncio.open_connection(sock=ours)
        monitor = Monitor(*self._streams["monitor"], self._scratch)
        control = Control(monitor, self._options.devices)
        kernel_log, serial = self._streams["console"]
        log = asyncio.create_task(self._console.watch(kernel_log))
        waker = asyncio.create_task(
            sleep.cut_power_while_asleep(self._console, serial, monitor, self._options.devices)
        )
        requests = asyncio.create_task(control.serve(*self._streams["loonggpu-emulator"]))
        self._output = asyncio.gather(*(
            streams.copy_output(self._streams[f"{name}-port"][0], file.buffer, self._end_marker)
            for name, file in (("stdout", sys.stdout), ("stderr", sys.stderr))
        ))  # fmt: skip
        if not self._options.interactive:
            streams.copy_input(0, self._sockets["stdin-port"][0])
        try:
            return await self._outcome(monitor)
        except ConnectionError:
            raise Failure("QEMU ended before the command did") from None
        finally:
            with contextlib.suppress(Failure, OSError, asyncio.TimeoutError):
                await asyncio.wait_for(self._save_screen(monitor), QUIT_SECONDS)
            # A clean exit completes the trace and gives the terminal back.
            with contextlib.suppress(Failure, OSError, asyncio.TimeoutError):
                await asyncio.wait_for(monitor.call("quit"), QUIT_SECONDS)
                await asyncio.wait_for(log, QUIT_SECONDS)
                await asyncio.to_thread(qemu.wait, QUIT_SECONDS)
            helpers = (log, waker, requests, self._output)
            for task in helpers:
                task.cancel()
            await asyncio.gather(*helpers, return_exceptions=True)

    def run(self, words: Sequence[str], enter: Callable[[Sequence[str]], list[str]]) -> int:
        """Run QEMU's command line, wrapped by `enter`, and return the command's status."""
        descriptors = [theirs.fileno() for _, theirs in self._sockets.values()]
        terminal = self._options.interactive
        with subprocess.Popen(
            enter([*words, *self._channel_words()]),
            stdin=None if terminal else subprocess.DEVNULL,
            stdout=None if terminal else sys.stderr,
            pass_fds=descriptors,
        ) as qemu:
            try:
                for _, theirs in self._sockets.values():
                    theirs.close()
                status = asyncio.run(self._supervise(qemu))
                if self._console.trouble:
                    raise Failure(f"the guest's kernel complained: {self._console.trouble}")
            except Failure:
                self._console.explain()
                raise
            finally:
                qemu.kill()
        return status
