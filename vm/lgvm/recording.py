# SPDX-License-Identifier: GPL-2.0-or-later
"""Where QEMU writes the trace of vm/run --trace."""

from __future__ import annotations

import contextlib
import os
import subprocess
from collections.abc import Iterator
from pathlib import Path

from .options import Options
from .steps import Failure


@contextlib.contextmanager
def trace_sink(options: Options, scratch: Path) -> Iterator[Path | None]:
    """Yield the user's file, or a pipe to it that drops other devices' lines: QEMU cannot."""
    if not (options.trace and options.trace_devices):
        if options.trace:
            options.trace.touch()
        yield options.trace
        return

    pipe = scratch / "trace"
    os.mkfifo(pipe)
    # A phase is the whole machine's, whichever device was told of it.
    pattern = rf"^\S+ loonggpu(_phase |(_\w+|:) ({'|'.join(options.trace_devices)})[ :])"
    command = ["grep", "--text", "--line-buffered", "--extended-regexp", pattern]
    # Ours is the first writer and the last, so grep sees the end only after QEMU's.
    with pipe.open("r+b", buffering=0) as writer:
        with pipe.open("rb") as source, options.trace.open("wb") as file:
            grep = subprocess.Popen(command, stdin=source, stdout=file, start_new_session=True)
        try:
            yield pipe
        finally:
            writer.close()
            status = grep.wait()
    if status not in (0, 1):
        raise Failure(f"the trace '{options.trace}' is incomplete")
