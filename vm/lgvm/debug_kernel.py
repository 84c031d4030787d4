# SPDX-License-Identifier: GPL-2.0-or-later
"""A small LTS kernel with the debugging options that Debian's lacks."""

from __future__ import annotations

import shutil
from pathlib import Path

from . import archive, tree
from .layout import AMD64, JOBS, VM, Arch, inside
from .steps import Failure, Step, cached, digest

SERIES = "6.12"
SUITE = "trixie"


def source() -> Path:
    def unpack(step: Step, folder: Path) -> None:
        package = folder / "package"
        with archive.opened(step, folder, "deb", SUITE, AMD64) as suite:
            suite.unpack([f"linux-source-{SERIES}"], package, dependencies=False)
        tarball = inside(package / f"usr/src/linux-source-{SERIES}.tar.xz")
        step.run(tree.enter(["tar", "-xf", tarball, "-C", inside(folder), "--strip-components=1",
                             "--no-same-owner"]))  # fmt: skip
        shutil.rmtree(package)

    return cached("linux-source", SERIES, f"Fetching Linux {SERIES}", unpack)


def make_variables(arch: Arch) -> list[str]:
    return [f"ARCH={arch.kernel_arch}", f"CROSS_COMPILE={arch.triplet}-"]


def _check_options(wanted: str, config: Path) -> None:
    """Kconfig drops an option whose dependencies are not met, without a word."""
    actual = set(config.read_text().splitlines())
    options = (line for line in wanted.splitlines() if line.startswith("CONFIG_"))
    if lost := [line for line in options if line not in actual]:
        raise Failure(f"the debug kernel's configuration lost {', '.join(lost)}")


def build(arch: Arch) -> Path:
    """Return the kernel's build folder."""
    kconfig = VM / "kernel" / "Kconfig"
    wanted = "".join((VM / "kernel" / f"{name}.config").read_text() for name in ("debug", arch.name))
    sources = source()

    def compile_kernel(step: Step, folder: Path) -> None:
        tree.require("kernel")
        menus = (sources / "Kconfig").read_text() + kconfig.read_text()
        (folder / "Kconfig.loonggpu").write_text(menus)
        (folder / "wanted.config").write_text(wanted)
        make = [
            "make", f"-j{JOBS}", "-C", str(inside(sources)), f"O={inside(folder)}",
            "KBUILD_KCONFIG=Kconfig.loonggpu", "KBUILD_BUILD_USER=loonggpu",
            "KBUILD_BUILD_HOST=loonggpu", *make_variables(arch),
        ]  # fmt: skip
        step.run(tree.enter([*make, "KCONFIG_ALLCONFIG=wanted.config", "allnoconfig"]))
        _check_options(wanted, folder / ".config")
        image = "bzImage" if arch == AMD64 else "vmlinux"
        step.run(tree.enter([*make, image, "modules"], variables={"CCACHE_DISABLE": "1"}))
        step.run(tree.enter([*make, "modules_install", "INSTALL_MOD_PATH=root"]))

    title = f"Building the {arch.name} debug kernel"
    key = digest(SERIES, wanted, kconfig)
    return cached(f"linux-debug-{arch.name}", key, title, compile_kernel, resumable=True)
