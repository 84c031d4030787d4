#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-or-later
"""Terminals, signals, packages and debuggers under vm/run: the cases that need a boot each."""

import contextlib
import os
import pty
import re
import signal
import subprocess
import tempfile
import termios
import time
from pathlib import Path

from harness import run_tests
from running import ROOT, job, press_ctrl_c, read_until


@contextlib.contextmanager
def on_terminal(*words):
    """Yield vm/run on a terminal of 31 rows and 97 columns, and that terminal's other side."""
    master, slave = pty.openpty()
    termios.tcsetwinsize(master, (31, 97))
    modes = termios.tcgetattr(master)
    with open(master, "r+b", buffering=0) as screen:
        with job(*words, stdin=slave, stdout=slave, stderr=slave) as process:
            os.close(slave)
            yield process, screen
        assert termios.tcgetattr(master) == modes


def test_shell_has_the_terminal():
    with on_terminal() as (process, screen):
        read_until(screen, b"# ")
        screen.write(b"echo size $(stty size).\r")
        assert re.search(rb"size 31 97\.", read_until(screen, b"7.\r\n"))

        screen.write(b"sh -c 'trap \"stty size\" WINCH; echo rea\"\"dy; while :; do sleep 1; done'\r")
        read_until(screen, b"ready")
        termios.tcsetwinsize(screen, (50, 132))
        # The terminal is not its controlling one, so the kernel does not do this.
        process.send_signal(signal.SIGWINCH)
        read_until(screen, b"50 132")
        screen.write(b"\x03")
        read_until(screen, b"# ")

        screen.write(b"suspend-cycle; echo awa''ke\r")
        read_until(screen, b"awake")
        screen.write(b"seq 20000; exit 9\r")
        read_until(screen, b"\n1\r\n")
        # A terminal that falls behind loses nothing.
        time.sleep(3)
        assert read_until(screen, b"20000\r\n") == b"".join(b"%d\r\n" % n for n in range(2, 20001))
        assert process.wait() == 9


def test_command_gets_a_terminal_and_tilde_dot_leaves():
    script = "trap '' INT HUP; stty size; read -r line; echo \"<$line>\"; sleep 1000"
    with on_terminal("--tty", "--", "sh", "-c", script) as (process, screen):
        read_until(screen, b"31 97\r\n")
        screen.write(b"~~.a~.\r")
        read_until(screen, b"<~.a~.>")
        screen.write(b"~.")
        assert process.wait() == -signal.SIGHUP


def test_closed_pipe_gives_the_commands_status():
    with job("--", "loonggpu-kernels") as process:
        assert process.stdout.readline()
        process.stdout.close()
        errors = process.stderr.read()
        # It may have written everything by then.
        assert process.wait() in (0, 141) and b"vm/run:" not in errors, errors


def test_full_disk_is_reported():
    with open("/dev/full", "wb") as full, job("--", "yes", stdout=full) as process:
        assert b"standard output: No space left on device" in process.stderr.read()
        assert process.wait() == 125


def test_repeated_ctrl_c_ends_a_command_that_ignores_it():
    # Nobody reads the output either.
    with job("--", "sh", "-c", "trap '' INT; yes") as process:
        read_until(process.stdout, b"y\n")
        while process.poll() is None:
            press_ctrl_c(process)
            time.sleep(0.5)
        assert process.returncode == -signal.SIGINT
        assert b"Traceback" not in process.stderr.read()


def test_termination_keeps_the_screenshot():
    with tempfile.TemporaryDirectory() as folder:
        picture = Path(folder, "a.png")
        with job("--screenshot", picture, "--", "sh", "-c", "echo ready; sleep 1000") as process:
            read_until(process.stdout, b"ready\n")
            process.terminate()
            assert process.wait() == -signal.SIGTERM
        assert picture.read_bytes().startswith(b"\x89PNG")


def test_ctrl_c_ends_a_guest_that_has_not_started_its_command():
    with job("--gdb", "--", "echo", "ran") as process:
        read_until(process.stderr, b"vm/gdb")
        press_ctrl_c(process)
        output, errors = process.communicate()
        assert (process.returncode, output) == (-signal.SIGINT, b"") and b"Traceback" not in errors, errors


def test_wrong_package_gets_apts_message():
    with job("--package", "strace,gdb.minimal", "--", "true") as process:
        assert b"E: Unable to locate package gdb.minimal" in process.stderr.read()
        assert process.wait() == 125


def test_strace_sees_the_programs_calls():
    with job("--package", "gdb,strace", "--", "strace", "loonggpu-first") as process:
        output, errors = process.communicate()
        assert (process.returncode, output) == (0, b"The LG200 wrote 0xc0ffee\n"), errors
        assert re.search(rb'openat\(.*"/dev/dri/renderD128"', errors) and b"ioctl(" in errors


def debug_the_module(*options):
    with job("--gdb", *options, "--", "loonggpu-first") as process:
        read_until(process.stderr, b"vm/gdb")
        assert (ROOT / "build/gdb").stat().st_mode & 0o077 == 0
        with job("--gdb", *options, "--", "true") as second:
            assert b"already" in second.stderr.read() and second.wait() == 125
        commands = ["break cs.c:loonggpu_cs_ioctl", "continue", "print drm->driver->name", "next"]
        commands += ["list loonggpu_cs_ioctl", "detach"]
        words = [ROOT / "vm/gdb", "-batch", *(f"-ex={command}" for command in commands)]
        result = subprocess.run(words, input="", capture_output=True, text=True, check=False)
        assert re.search(r"Breakpoint 1.* loonggpu_cs_ioctl \(.*\) at \S+\.c:\d+", result.stdout), result
        assert re.search(r'\$1 = .*"loonggpu"', result.stdout), result
        assert "int loonggpu_cs_ioctl(struct" in result.stdout, result
        assert "rejected" not in result.stderr and "Cannot" not in result.stderr, result
        assert process.stdout.read() == b"The LG200 wrote 0xc0ffee\n"
        assert process.wait() == 0


def test_gdb_stops_in_the_module():
    debug_the_module()


def test_gdb_stops_in_the_module_on_amd64():
    debug_the_module("--arch", "amd64")


def test_ctrl_c_works_in_gdb_and_after_a_suspend():
    with job("--gdb", "--", "sh", "-c", "suspend-cycle && echo awake && sleep 1000") as process:
        read_until(process.stderr, b"vm/gdb")
        words = [ROOT / "vm/gdb", "-batch", "-ex=continue", "-ex=detach"]
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        with subprocess.Popen(words, start_new_session=True, **pipes) as gdb:
            read_until(process.stdout, b"awake\n")
            press_ctrl_c(gdb)
            output = gdb.stdout.read()
        assert b"received signal SIGINT" in output and b"detached" in output, output
        press_ctrl_c(process)
        assert process.wait() == -signal.SIGINT


def test_gdb_needs_a_guest():
    result = subprocess.run([ROOT / "vm/gdb"], input="", capture_output=True, text=True, check=False)
    assert result.returncode == 125 and "vm/run --gdb" in result.stderr, result


if __name__ == "__main__":
    run_tests("sessions", globals())
