#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-or-later
"""That a suite fails when it should: its skips, its missing tests, and the guests' helpers."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from unittest import mock

from harness import run_tests

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from lgvm import skips, suite
from lgvm.layout import VM
from lgvm.steps import Failure

GUEST = VM / "guest/root/usr"
LISTED = "[lg100] no units\ncompute@store\n"
SKIPPED = "PASS a@b\nSKIP compute@store no units (0.10 s)\n"


def read(text):
    with tempfile.NamedTemporaryFile() as file:
        Path(file.name).write_bytes(text.encode())
        return skips.read(Path(file.name))


def run(output, listed="", *, traits=("lg100",), required=(), status=0, ci=""):
    # The log starts with the command, whose lines must not count as results.
    command = ("sh", "-c", f'printf %b "$0"; exit {status}', output.replace("\n", "\\n"))
    with tempfile.NamedTemporaryFile() as log, mock.patch.dict(os.environ, CI=ci):
        return suite.Suite("trial", command, required, traits).run(Path(log.name), read(listed))


def assert_fails(outcome, *words):
    assert len(outcome.failures) == 1, outcome.failures
    assert all(word in outcome.failures[0] for word in words), outcome.failures


def refusal(action):
    try:
        action()
    except Failure as failure:
        return str(failure)
    raise AssertionError("it was accepted")


def shell(script, *arguments):
    result = subprocess.run(["sh", "-c", script, *arguments], capture_output=True, text=True, check=False)
    return result.returncode, result.stdout.splitlines()


def test_listed_skip():
    assert run(SKIPPED, LISTED).counts == {"PASS": 1, "SKIP": 1}


def test_unlisted_skip():
    assert_fails(run(SKIPPED), "compute@store", "does not expect: no units")


def test_skip_for_another_reason():
    assert_fails(run("PASS a@b\nSKIP compute@store no driver\n", LISTED), "does not expect: no driver")


def test_entry_for_another_suite():
    assert_fails(run(SKIPPED, LISTED, traits=("lg200",)), "does not expect")
    assert not run("PASS compute@store\n", LISTED, traits=("lg200",)).failures


def test_conditions():
    cases = {"trial": True, "lg200|lg100": True, "lg100 full": False, "!full": True, "!a|lg100": False}
    for conditions, applies in cases.items():
        assert bool(run(SKIPPED, LISTED.replace("lg100", conditions)).failures) != applies, conditions


def test_listed_test_passes():
    assert_fails(run("PASS compute@store\n", LISTED), "compute@store passed", ":2 expects")


def test_listed_test_is_gone():
    assert_fails(run("PASS a@b\n", LISTED), "compute@store did not run")


def test_glob_and_exception():
    output, listed = f"{SKIPPED}PASS compute@refuses\n", "[lg100] no units\ncompute@*\n"
    assert_fails(run(output, listed), "compute@refuses passed")
    listed += "!compute@refuses\n"
    assert not run(output, listed).failures
    assert_fails(run(f"{SKIPPED}SKIP compute@refuses no units\n", listed), "refuses skipped")
    assert_fails(run(SKIPPED, listed), "refuses did not run")


def test_outside_data_is_optional_except_in_ci():
    listed = "[trial !ci] no units\n?compute@store\n"
    assert not run(SKIPPED, listed).failures
    assert not run("PASS compute@store\n", listed).failures
    assert_fails(run(SKIPPED, listed, ci="true"), "does not expect")


def test_only_skips():
    assert_fails(run("SKIP compute@store no units\n", LISTED), "passed no test")
    assert_fails(run(""), "passed no test")


def test_exit_status():
    assert_fails(run("PASS a@b\n", status=3), "status 3")


def test_planned_test_has_no_result():
    assert run("PLAN a@b\nPASS a@b\n").counts == {"PASS": 1}
    assert_fails(run("PLAN a@b\nPLAN a@c\nPLAN d@e\nPASS a@b\n"), "a@c has no result", ": 2")


def test_missing_binary():
    assert not run("HAVE slow@*\nPASS a@b\n", required=("a@*", "slow@*")).failures
    assert_fails(run("PASS a@b\n", required=("a@*", "slow@*")), "slow@* is missing")


def test_driver_suite_knows_its_machine_and_binaries():
    made = suite.driver("trial", "--board 2k2000 --arch amd64 --kernel debug", "--full")
    assert set(made.traits) == {"driver", "lg100", "amd64", "board=2k2000", "kernel=debug", "full"}
    assert {"core_info@*", "core_nomem@*"} <= set(made.required)


def test_bad_lists():
    for text in ("a@b", "[] why", "[lg100]", "[lg100] why\nno-binary", "[lg100] why\na@b c@d"):
        assert f":{len(text.splitlines())}: expected" in refusal(lambda text=text: read(text))
    suites = [{"lg100"}, {"lg200"}]
    assert "trait lg300" in refusal(lambda: skips.check_conditions(read("[!lg300] why"), suites))
    assert "no suite meets" in refusal(lambda: skips.check_conditions(read("[lg100 lg200] why"), suites))


def test_list_saved_on_windows():
    assert not run(SKIPPED, "\ufeff" + LISTED.replace("\n", " \r\n")).failures


def test_in_turn_keeps_every_status():
    assert shell(suite.in_turn("exit 3", "echo later")) == (3, ["later"])
    assert shell(suite.in_turn("true", "false", "true")) == (1, [])
    assert shell(suite.in_turn("true", "true")) == (0, [])


def test_only_observations_are_repeated():
    start = '. "$0"; group=g; second_time() { [ -e "$1" ] && echo yes || ! : >"$1"; }; '
    with tempfile.TemporaryDirectory() as folder:
        arguments = (GUEST / "lib/checks.sh", folder)
        acted = shell(start + 'succeeds act second_time "$1/a"', *arguments)
        assert acted == (1, ["FAIL g@act ended with status 1"])
        assert shell(start + 'expect look yes second_time "$1/b"', *arguments) == (0, ["PASS g@look"])


def kunit(*lines):
    with tempfile.TemporaryDirectory() as folder:
        results = Path(folder, "pll/results")
        results.parent.mkdir()
        results.write_text("\n".join(["KTAP version 1", "1..1", "    # Subtest: pll", *lines, ""]))
        return shell('awk -f "$0" "$1"', GUEST / "lib/ktap.awk", results)


def test_kunit_skip_is_no_pass():
    lines = ["    1..2", "    ok 1 a # SKIP why", "        ok 1 16 KiB # SKIP so", "        ok 2 4 KiB"]
    expected = ["SKIP pll@a why", "SKIP pll@16_KiB so", "PASS pll@b"]
    assert kunit(*lines, "    ok 2 b", "ok 1 pll") == (0, expected)


def test_kunit_failures():
    assert kunit("    1..1", "    not ok 1 a") == (1, ["FAIL pll@a"])
    assert kunit("    1..2", "    ok 1 a") == (1, ["PASS pll@a", "FAIL pll@* reported 1 of 2 cases"])
    assert kunit("ok 1 pll # SKIP") == (1, ["SKIP pll@pll", "FAIL pll@* reported 0 of 0 cases"])


if __name__ == "__main__":
    run_tests("verdicts", globals())
