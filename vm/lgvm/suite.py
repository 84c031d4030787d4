# SPDX-License-Identifier: GPL-2.0-or-later
"""Runs one suite of tests and counts its results."""

from __future__ import annotations

import re
import shlex
import subprocess
import time
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree

from . import targets, tree
from .layout import ROOT, VM, inside
from .options import parse
from .run import prepare

# For tests that go by the clock: the guest's then counts instructions, and ignores the host's load.
# It would race past any time limit while the GPU's threads work, so those stay off.
OWN_CLOCK = "--cpus 1 --qemu-arg=-icount --qemu-arg=shift=0,sleep=off --module-arg accel=0"
_RESULT = re.compile(r"^(PASS|FAIL|SKIP) \S.*$", re.MULTILINE)


@dataclass
class Outcome:
    counts: Counter[str] = field(default_factory=Counter)
    failures: list[str] = field(default_factory=list)
    seconds: float = 0

    def add(self, verdict: str, line: str) -> None:
        self.counts[verdict] += 1
        if verdict == "FAIL":
            self.failures.append(line)


def summary(counts: Counter[str]) -> str:
    return f"{counts['PASS']} passed, {counts['FAIL']} failed, {counts['SKIP']} skipped"


@dataclass(frozen=True)
class Suite:
    """A host command that prints a line `PASS|FAIL|SKIP name` for each test."""

    name: str
    command: tuple[str, ...]

    def prepare(self) -> None:
        """Build what the suite needs, so that suites side by side do not race to."""

    def _execute(self, log: Path) -> int:
        with log.open("w") as file:
            print("$", shlex.join(self.command), file=file, flush=True)
            return subprocess.call(self.command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=file, stderr=file)

    def _collect(self, log: Path, outcome: Outcome) -> None:
        for result in _RESULT.finditer(log.read_text(errors="replace")):
            outcome.add(result[1], result[0])

    def run(self, log: Path) -> Outcome:
        start = time.monotonic()
        status = self._execute(log)
        outcome = Outcome(seconds=time.monotonic() - start)
        self._collect(log, outcome)
        if status and not outcome.failures:
            outcome.add("FAIL", f"FAIL {self.name} ended with status {status}")
        if not outcome.counts:
            outcome.add("FAIL", f"FAIL {self.name} ran no test")
        return outcome


class GuestSuite(Suite):
    def prepare(self) -> None:
        options = parse(self.command[1:])
        _, kernel, _ = prepare(options)
        targets.user_space(options.arch)
        targets.module(kernel)


class UnitSuite(Suite):
    """Meson's tests in one of the host builds, which `command` names."""

    def _build(self) -> Path:
        name = self.command[0]
        plain = {"host": targets.host, "mesa": targets.mesa_scenes}
        return plain[name]() if name in plain else targets.sanitized(name)

    def prepare(self) -> None:
        self._build()

    def _execute(self, log: Path) -> int:
        (self._build() / "meson-logs/testlog.junit.xml").unlink(missing_ok=True)
        meson = ["meson", "test", "--no-rebuild", "--print-errorlogs", "--timeout-multiplier=10"]
        command = [*meson, "-C", str(inside(self._build())), *self.command[1:]]
        # Tests that compare with outside data look for it beside the checkout.
        shared = ROOT.parent / "shared"
        binds = {Path("/shared"): shared} if shared.is_dir() else {}
        return Suite(self.name, tuple(tree.enter(command, binds=binds)))._execute(log)

    def _collect(self, log: Path, outcome: Outcome) -> None:
        report = self._build() / "meson-logs/testlog.junit.xml"
        for case in ElementTree.parse(report).iter("testcase") if report.exists() else ():
            tags = {child.tag for child in case}
            verdict = "FAIL" if tags & {"failure", "error"} else "SKIP" if "skipped" in tags else "PASS"
            outcome.add(verdict, f"{verdict} {case.get('classname')}@{case.get('name')}")


def guest(name: str, options: str, command: str, timeout: int = 600) -> Suite:
    """Return a suite that runs a shell command under `vm/run OPTIONS`, from the project's root."""
    words = (str(VM / "run"), f"--timeout={timeout}", *shlex.split(options))
    return GuestSuite(name, (*words, "--", "sh", "-c", command))


def unit(build: str, *meson_arguments: str) -> Suite:
    return UnitSuite(f"unit-{build}", (build, *meson_arguments))


def script(name: str, *command: str) -> Suite:
    return Suite(name, command)
