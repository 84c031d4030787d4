# SPDX-License-Identifier: GPL-2.0-or-later
"""vm/gdb, and the folder in which `vm/run --gdb` leaves it a socket, the symbols and a script."""

from __future__ import annotations

import contextlib
import fcntl
import os
import shutil
import signal
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path

from . import tree
from .layout import BUILD, LOONG64, Arch, inside
from .steps import Failure

# Whoever reaches QEMU's stub has its monitor too, so the folder is the user's alone.
FOLDER = BUILD / "gdb"
_LOCK = BUILD / "gdb.lock"
_SOCKET = FOLDER / "socket"
_MODULE = FOLDER / "loonggpu.ko"
_KERNEL = FOLDER / "vmlinux"
_SCRIPT = FOLDER / "attach.gdb"
# gdb rejects QEMU's description of this CPU. Its built-in one numbers the registers alike.
_LOONG64_SETTINGS = ("set architecture Loongarch64", "set remote target-features-packet off")


@contextlib.contextmanager
def _claimed() -> Iterator[bool]:
    """Yield whether no other guest has the folder."""
    BUILD.mkdir(exist_ok=True)
    with _LOCK.open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            yield False
        else:
            yield True


@contextlib.contextmanager
def offered(module: Path, kernel_image: Path) -> Iterator[list[str]]:
    """Fill the folder for one run, and yield the words that make QEMU listen in it."""
    with _claimed() as ours:
        if not ours:
            raise Failure("--gdb: a guest of this checkout is being debugged already")
        shutil.rmtree(FOLDER, ignore_errors=True)
        FOLDER.mkdir(mode=0o700)
        try:
            # A copy, because the next build replaces the module.
            shutil.copyfile(module, _MODULE)
            built_in = (up for up in kernel_image.parents if (up / "Module.symvers").exists())
            if (folder := next(built_in, None)) and (folder / "vmlinux").exists():
                shutil.copyfile(folder / "vmlinux", _KERNEL)
            socket = f"socket,id=gdb,path={inside(_SOCKET)},server=on,wait=off"
            yield ["-chardev", socket, "-gdb", "chardev:gdb"]
        finally:
            shutil.rmtree(FOLDER)


def describe_module(sections: Mapping[str, str], arch: Arch) -> None:
    """Write the script, given the addresses of the module's sections."""
    # What runs only at load has been freed, and others now have its addresses.
    places = [f"-s {name} {address}" for name, address in sections.items() if not name.startswith(".init")]
    lines = [
        *([f"file {inside(_KERNEL)}"] if _KERNEL.exists() else []),
        *(_LOONG64_SETTINGS if arch == LOONG64 else ()),
        f"target remote {inside(_SOCKET)}",
        f"pipe with confirm off -- add-symbol-file {inside(_MODULE)} {' '.join(places)} | cat >/dev/null",
    ]
    _SCRIPT.write_text("".join(f"{line}\n" for line in lines))


def main() -> int:
    if sys.argv[1:2] in (["-h"], ["--help"]):
        print("usage: vm/gdb [GDB-OPTION...]\n\nAttach gdb to the kernel of a guest of vm/run --gdb.")
        return 0
    with _claimed() as unused:
        if unused or not _SCRIPT.exists():
            raise Failure("no guest is ready; start one with vm/run --gdb, and wait until it says so")
    tree.require("gdb")
    # Ctrl-C is for gdb, and would end the sandbox around it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gdb = ["env", "--default-signal", "gdb-multiarch", "-q", "-x", str(inside(_SCRIPT)), *sys.argv[1:]]
    line = tree.enter(gdb)
    return os.execvp(line[0], line)
