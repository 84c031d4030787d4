# SPDX-License-Identifier: GPL-2.0-or-later
"""The suites that run mesa/tests/gl/ and a game on our Mesa."""

from __future__ import annotations

from . import targets, tree
from .api_suite import TESTS, ApiSuite, glib_tests, on_host
from .suite import Suite


class _OpenGLSuite(ApiSuite):
    api = "opengl"
    build_programs = targets.opengl_programs


class _GameSuite(_OpenGLSuite):
    def prepare(self) -> None:
        super().prepare()
        tree.require("game")


def _opengl(name: str, options: str, groups: str) -> Suite:
    command = " ".join([glib_tests(f"{TESTS}/opengl-tests"), *(f"-p=/{group}" for group in groups.split())])
    required = tuple(f"opengl@{group}/*" for group in groups.split())
    return _OpenGLSuite(name, on_host(options, command), required)


QUICK = [
    _opengl("opengl-api", "", "stencil batches blending edges geometry programs shapes sharing textures"),
    _opengl("opengl-api-9a1000", "--board 9a1000 --evidenced", "batches edges programs shapes sharing"),
]

SLOW = [
    _opengl("opengl-resets", "--evidenced", "resets"),
    _GameSuite("game", ("vm/tests/game.py",), ("game@*",)),
]
