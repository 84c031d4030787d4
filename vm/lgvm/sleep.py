# SPDX-License-Identifier: GPL-2.0-or-later
"""Makes suspend real. The emulated machines can only idle, which would leave the GPU its state."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence

from .console import Console
from .monitor import Monitor

WAKE_INTERVAL_SECONDS = 0.2


async def cut_power_while_asleep(
    console: Console, serial: asyncio.StreamWriter, monitor: Monitor, devices: Sequence[str]
) -> None:
    """Each time that the guest's log says it is asleep, cut the devices' power and wake it."""
    while await console.asleep.wait():
        for device in devices:
            if device != "chipcfg":
                await monitor.call("qom-set", path=device, property="power-cut", value=True)
        while console.asleep.is_set():
            serial.write(b"\n")
            await asyncio.sleep(WAKE_INTERVAL_SECONDS)
