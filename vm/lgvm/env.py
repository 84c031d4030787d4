# SPDX-License-Identifier: GPL-2.0-or-later
"""vm/env: run a command in the build tree, in the current folder."""

from __future__ import annotations

import os
import sys
from pathlib import Path

from . import targets, tree
from .steps import Failure, say


def main() -> int:
    command = sys.argv[1:] or ["bash"]
    if command[0] in ("-h", "--help"):
        print("usage: vm/env [COMMAND...]\n\nRun COMMAND, or a shell, in the build environment.")
        return 0
    tree.require()
    try:
        targets.host_tools()
    except Failure as failure:
        # The command may well be the one that investigates.
        say(f"{sys.argv[0]}: the assembler and simulator are out of date: {failure}")
    here = Path.cwd()
    binds = {here: here} if here.parent != here and here.parts[1:] not in (("usr",), ("etc",)) else {}
    line = tree.enter(command, cwd=here, binds=binds, network=True)
    os.execvp(line[0], line)
