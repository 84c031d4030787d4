# SPDX-License-Identifier: GPL-2.0-or-later
"""What the host provides: a few packages, and its settings for reaching Debian."""

from __future__ import annotations

import os
import platform
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from .layout import CACHE
from .steps import Failure, Step

KEYRING = Path("/usr/share/keyrings/debian-archive-keyring.gpg")
PROGRAMS = {"bwrap": "bubblewrap", "mmdebstrap": "mmdebstrap", "newuidmap": "uidmap"}
INHERITED_APT_OPTIONS = (
    "Acquire::Check-Valid-Until",
    "Acquire::Check-Date",
    "Acquire::http::Proxy",
    "Acquire::https::Proxy",
)


def _output(*command: str) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout


def _missing_packages() -> list[str]:
    missing = [package for program, package in PROGRAMS.items() if not shutil.which(program)]
    return missing if KEYRING.exists() else [*missing, "debian-archive-keyring"]


def _install(packages: list[str]) -> None:
    if not shutil.which("apt-get"):
        raise Failure("the emulator's set-up needs a Debian or Ubuntu host")
    sudo = [] if os.geteuid() == 0 else ["sudo", "-n"]
    if sudo and not (shutil.which("sudo") and _output(*sudo, "id", "-u").strip() == "0"):
        command = shlex.join(["sudo", "apt-get", "install", *packages])
        raise Failure(f"some host packages are missing. Run this, then try again:\n  {command}")
    apt = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get"]
    step = Step("Installing host packages", CACHE / "steps" / "host.log")
    # One broken third-party source fails the update, yet need not stop the install.
    step.attempt([*apt, "update"])
    step.run([*apt, "install", "-y", "--no-install-recommends", *packages])
    step.finish()


def prepare() -> None:
    """Install what the host lacks, and check that it can run the build tree."""
    if sys.platform != "linux" or platform.machine() != "x86_64":
        raise Failure("the emulator's set-up needs an x86-64 Linux host")
    if missing := _missing_packages():
        _install(missing)
    probe = ["bwrap", "--ro-bind", "/", "/", "--proc", "/proc", "--unshare-net", "true"]
    result = subprocess.run(probe, capture_output=True, text=True, check=False)
    if result.returncode:
        raise Failure(
            f"{result.stderr.strip()}\nThe build tree needs user namespaces. On Ubuntu, run:\n"
            "  sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0"
        )


def debian_mirror() -> str | None:
    """Return the host's Debian mirror, or None if it has none, as on Ubuntu."""
    if chosen := os.environ.get("LOONGGPU_MIRROR"):
        return chosen
    query = ("apt-get", "indextargets", "--format", "$(REPO_URI)")
    labelled = _output(*query, "Origin: Debian", "Label: Debian").split()
    # Before the first `apt-get update` there are no labels, only addresses.
    named = [uri for uri in _output(*query, "--no-release-info").split() if uri.endswith("/debian/")]
    if "ID=debian" not in Path("/etc/os-release").read_text().splitlines():
        named = []
    return next((uri for uri in labelled + named if uri.startswith("http")), None)


def apt_options() -> list[str]:
    """Return the host's own choices for apt, which mmdebstrap does not inherit."""
    lines = _output("apt-config", "dump", *INHERITED_APT_OPTIONS).splitlines()
    return [line for line in lines if not line.endswith('"";')]
