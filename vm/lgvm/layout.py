# SPDX-License-Identifier: GPL-2.0-or-later
"""Where things are, on the host and inside the build tree."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
VM = ROOT / "vm"
BUILD = ROOT / "build"
CACHE = (Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "loonggpu").resolve()

# Builds see fixed paths, so that every checkout shares one compiler cache and
# no tool has to cope with a space in a folder's name.
ROOT_INSIDE = Path("/loonggpu")
CACHE_INSIDE = Path("/loonggpu-cache")

JOBS = len(os.sched_getaffinity(0))


def inside(path: Path) -> Path:
    """Return the name that a file of the cache or the checkout has in the build tree."""
    if path.is_relative_to(CACHE):
        return CACHE_INSIDE / path.relative_to(CACHE)
    return ROOT_INSIDE / path.relative_to(ROOT)


def read_list(path: Path) -> list[str]:
    """Return the words of a list file, without its comments."""
    lines = path.read_text().splitlines()
    return sorted(word for line in lines for word in line.partition("#")[0].split())


@dataclass(frozen=True)
class Arch:
    """A guest architecture, under the names that Debian, GNU and Linux give it."""

    name: str
    cpu: str
    kernel_arch: str

    @property
    def triplet(self) -> str:
        return f"{self.cpu}-linux-gnu"


LOONG64 = Arch("loong64", "loongarch64", "loongarch")
AMD64 = Arch("amd64", "x86_64", "x86")
ARCHES = {arch.name: arch for arch in (LOONG64, AMD64)}
