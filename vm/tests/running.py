# SPDX-License-Identifier: GPL-2.0-or-later
"""Starts vm/run as a shell starts a job, for tests that talk to it while it runs."""

import contextlib
import os
import signal
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# The guest's own time-out ends every wait of a test that has gone wrong.
TIMEOUT_SECONDS = 240


@contextlib.contextmanager
def job(*words, **streams):
    """Yield the running command. It leads a process group, with no signal ignored."""
    command = ["env", "--default-signal", ROOT / "vm/run", f"--timeout={TIMEOUT_SECONDS}", *words]
    streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    with subprocess.Popen(command, start_new_session=True, **streams) as process:
        try:
            yield process
        finally:
            process.kill()


def press_ctrl_c(process):
    os.killpg(process.pid, signal.SIGINT)


def read_until(stream, text):
    """Return what a pipe or a terminal gives, up to the end of `text`."""
    seen = bytearray()
    while not seen.endswith(text):
        byte = b""
        with contextlib.suppress(OSError):
            byte = os.read(stream.fileno(), 1)
        assert byte, f"{text} did not come after {bytes(seen[-2000:])}"
        seen += byte
    return bytes(seen)
