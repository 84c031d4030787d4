# SPDX-License-Identifier: GPL-2.0-or-later
"""Answers tests that ask, through /dev/loonggpu-emulator, to work the emulated devices.

The guest is not trusted with QEMU's monitor: it reaches only the model's own properties.
"""

from __future__ import annotations

import asyncio
from collections.abc import Sequence

from .monitor import Monitor
from .steps import Failure

MAX_REQUEST_BYTES = 4096
_TRUTH = {"true": True, "on": True, "1": True, "false": False, "off": False, "0": False}


def _typed(kind: str, text: str) -> bool | int | str:
    try:
        if kind == "bool":
            return _TRUTH[text]
        return int(text, 0) if "int" in kind or kind == "size" else text
    except (KeyError, ValueError):
        raise Failure(f"'{text}' is not a valid {kind}") from None


class Control:
    def __init__(self, monitor: Monitor, devices: Sequence[str]) -> None:
        self._monitor = monitor
        self._devices = devices
        self._kinds: dict[str, dict[str, str]] = {}

    async def _kind(self, device: str, name: str) -> str:
        if device not in self._devices:
            raise Failure(f"no device {device}")
        if device not in self._kinds:
            inherited = await self._monitor.call("qom-list-properties", typename="pci-device")
            hidden = {entry["name"] for entry in inherited} | {"realized"}
            listed = await self._monitor.call("qom-list", path=device)
            self._kinds[device] = {p["name"]: p["type"] for p in listed if p["name"] not in hidden}
        if name not in self._kinds[device]:
            raise Failure(f"{device} has no property {name}")
        return self._kinds[device][name]

    async def _answer(self, words: list[str]) -> bytes:
        match words:
            case ["get", device, name]:
                await self._kind(device, name)
                value = await self._monitor.call("qom-get", path=device, property=name)
                return f"ok {str(value).lower() if isinstance(value, bool) else value}\n".encode()
            case ["set", device, name, text]:
                value = _typed(await self._kind(device, name), text)
                await self._monitor.call("qom-set", path=device, property=name, value=value)
                return b"ok\n"
            case ["screenshot", device, head] if device in self._devices:
                picture = await self._monitor.screenshot(device, int(_typed("int", head)), "ppm")
                return b"ok %d\n%b" % (len(picture), picture)
            case ["screenshot", device, _]:
                raise Failure(f"no device {device}")
        raise Failure("unknown request")

    async def serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        while True:
            try:
                line = await reader.readline()
                if not line:
                    return
                if len(line) > MAX_REQUEST_BYTES:
                    raise ValueError
                answer = await self._answer(line.decode(errors="replace").strip().split(maxsplit=3))
            except ValueError:
                answer = f"error a request has at most {MAX_REQUEST_BYTES} bytes\n".encode()
            except Failure as failure:
                answer = f"error {failure}\n".encode()
            writer.write(answer)
            await writer.drain()
