# SPDX-License-Identifier: GPL-2.0-or-later
"""vm/deb, which is `make deb`: Debian packages, checked by lintian."""

from __future__ import annotations

import argparse
import platform
import shutil
from collections.abc import Sequence
from pathlib import Path

from . import targets, tree
from .layout import AMD64, BUILD, LOONG64, ROOT, inside
from .steps import Step, built, fingerprint

_NAMES = ("README.md", "debian", "dkms.conf", "docs", *targets.MODULE_SOURCES)
_MESON_TOPS = (path.relative_to(ROOT).parts[0] for path in targets.MESON_SOURCES)
SOURCES = [ROOT / name for name in sorted({*_NAMES, *_MESON_TOPS})]


def _copy_sources(folder: Path) -> None:
    def products(_: str, names: Sequence[str]) -> list[str]:
        return [name for name in names if targets.BUILD_PRODUCT.search(name)]

    folder.mkdir(parents=True)
    for source in SOURCES:
        if source.is_dir():
            shutil.copytree(source, folder / source.name, ignore=products)
        else:
            shutil.copy(source, folder)


def _build(step: Step, folder: Path) -> None:
    shutil.rmtree(folder)
    source = folder / "loonggpu"
    _copy_sources(source)
    command = ["dpkg-buildpackage", "--no-sign"]
    if platform.machine() != AMD64.cpu:
        # A board has no build tree, and needs no packages but its own.
        step.run(["env", "-C", source, *command, "--build=binary"])
        return
    tree.require()
    tree.require("deb")
    cross = ["--build=any", f"--host-arch={LOONG64.name}", "--build-profiles=cross,nocheck"]
    step.run(tree.enter([*command, "--build=binary"], cwd=inside(source)))
    step.run(tree.enter([*command, *cross], cwd=inside(source), variables={"DEB_BUILD_OPTIONS": "nocheck"}))
    changes = map(inside, folder.glob("*.changes"))
    step.run(tree.enter(["lintian", "--allow-root", "--fail-on=error,warning", *changes]))


def packages() -> list[Path]:
    folder = built("deb", fingerprint(SOURCES), "Building the packages", _build)
    return [Path(shutil.copy(package, BUILD)) for package in sorted(folder.glob("*.deb"))]


def main() -> int:
    argparse.ArgumentParser(description="Build Debian packages, and say where they are.").parse_args()
    print(*packages(), sep="\n")
    return 0
