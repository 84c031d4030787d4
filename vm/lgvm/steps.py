# SPDX-License-Identifier: GPL-2.0-or-later
"""Set-up steps: logged, shown while they run, and skipped once they are done."""

from __future__ import annotations

import fcntl
import hashlib
import os
import shlex
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NoReturn

from .layout import BUILD, CACHE

Command = Sequence["str | Path"]

QUIET_SECONDS = 3
LOG_TAIL_LINES = 40


class Failure(Exception):
    """Something the user should be told in a sentence, with no traceback."""


def say(message: str) -> None:
    """Talk on standard error: standard output belongs to the user's command."""
    print(message, file=sys.stderr, flush=True)


def main(function: Callable[[], int], failure_status: int = 1) -> NoReturn:
    """Run a command's main function and exit with its result."""
    try:
        sys.exit(function())
    except (Failure, OSError) as failure:
        say(f"{sys.argv[0]}: {failure}")
        sys.exit(failure_status)
    except KeyboardInterrupt:
        sys.exit(130)


def tail(path: Path, lines: int = LOG_TAIL_LINES) -> str:
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - 512 * lines))
        return "\n".join(file.read().decode(errors="replace").splitlines()[-lines:])


class Step:
    """A named piece of work whose commands share a log. Quick ones stay silent."""

    def __init__(self, title: str, log: Path) -> None:
        self.title = title
        self.log = log
        self.start = time.monotonic()
        self.shown_at: float | None = None
        log.parent.mkdir(parents=True, exist_ok=True)
        log.write_text("")

    def attempt(self, command: Command) -> bool:
        """Run a command and return whether it succeeded."""
        with self.log.open("a") as log:
            words = [str(word) for word in command]
            # How the build tree is entered is the same every time, and long.
            shown = words[words.index("--chdir") :] if words[0] == "bwrap" else words
            print("$", shlex.join(shown), file=log, flush=True)
            with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log) as job:
                while True:
                    try:
                        return job.wait(1) == 0
                    except subprocess.TimeoutExpired:
                        self._show_progress()

    def run(self, command: Command) -> None:
        if not self.attempt(command):
            self.fail()

    def fail(self, advice: str = "") -> NoReturn:
        self._clear_line()
        say(tail(self.log))
        raise Failure(f"the step '{self.title}' failed; its log is {self.log}. {advice}".strip())

    def finish(self) -> None:
        if self.shown_at is not None:
            self._clear_line()
            say(f"{self.title}: done in {time.monotonic() - self.start:.0f} s")

    def _clear_line(self) -> None:
        if sys.stderr.isatty():
            sys.stderr.write("\r\033[K")

    def _show_progress(self) -> None:
        now = time.monotonic()
        if now - self.start < QUIET_SECONDS:
            return
        line = f"{self.title}: {now - self.start:.0f} s  {tail(self.log, 1).strip()}"
        if sys.stderr.isatty():
            self._clear_line()
            sys.stderr.write(line[: shutil.get_terminal_size().columns - 1])
            sys.stderr.flush()
        elif self.shown_at is None or now - self.shown_at >= 30:
            say(line[:100])
        else:
            return
        self.shown_at = now


@contextmanager
def locked(path: Path, title: str) -> Iterator[None]:
    """Keep two runs from doing the same step at once."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            say(f"{title}: waiting for another run")
            fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def digest(*inputs: str | Path) -> str:
    """Return a short key for some strings and the contents of some files."""
    state = hashlib.sha256()
    for item in inputs:
        state.update(item.read_bytes() if isinstance(item, Path) else item.encode())
        state.update(b"\0")
    return state.hexdigest()[:12]


def files_under(paths: Iterable[Path]) -> Iterator[Path]:
    for path in paths:
        if path.is_file():
            yield path
        for folder, folders, names in os.walk(path):
            folders.sort()
            yield from (Path(folder, name) for name in sorted(names))


def fingerprint(paths: Iterable[Path]) -> str:
    """Return a key that changes when any file under these paths does."""
    stats = ((path, path.lstat()) for path in files_under(paths))
    return digest(*(f"{path} {stat.st_mtime_ns} {stat.st_size}" for path, stat in stats))


def once(stamp: Path, key: str, title: str, work: Callable[[Step], None]) -> None:
    """Do some work unless it last succeeded with the same key."""

    def done() -> bool:
        return stamp.exists() and stamp.read_text() == key

    if done():
        return
    with locked(stamp.with_name(f"{stamp.name}.lock"), title):
        if done():
            return
        stamp.unlink(missing_ok=True)
        step = Step(title, stamp.with_name(f"{stamp.name}.log"))
        work(step)
        stamp.write_text(key)
        step.finish()


def cached(
    name: str, key: str, title: str, work: Callable[[Step, Path], None], resumable: bool = False
) -> Path:
    """Return a folder of the cache, which `work` fills the first time that `key` is seen."""
    folder = CACHE / f"{name}-{key}"

    def fill(step: Step) -> None:
        if folder.exists() and not resumable:
            shutil.rmtree(folder)
        folder.mkdir(exist_ok=True)
        work(step, folder)

    stamp = CACHE / "steps" / folder.name
    if not folder.exists():
        stamp.unlink(missing_ok=True)
    once(stamp, key, title, fill)
    return folder


def built(name: str, key: str, title: str, work: Callable[[Step, Path], None]) -> Path:
    """Return a folder of build/, which `work` updates whenever `key` changes."""
    folder = BUILD / name
    stamp = BUILD / "steps" / name
    if not folder.exists():
        stamp.unlink(missing_ok=True)
        folder.mkdir(parents=True, exist_ok=True)
    once(stamp, key, title, lambda step: work(step, folder))
    return folder
