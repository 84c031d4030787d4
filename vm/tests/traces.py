#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-or-later
"""vm/compare-traces, on traces written by hand."""

import subprocess
import tempfile
from pathlib import Path

from harness import run_tests

TOOL = Path(__file__).resolve().parents[1] / "compare-traces"

DRIVER = """\
loonggpu_write gpu0 CONTROL 0x80 0x00000001
loonggpu_read gpu0 STATUS 0x4 0xd02ed02e
loonggpu_mailbox gpu0 MMU_DIRECTORY 0x00000206 0x40000000 0x00000000
loonggpu_mailbox gpu0 MMU_FLUSH 0x00000606 0x00000003 0x00000000
loonggpu_write dc0 PIPE0_CFG 0x1240 0x00000100
loonggpu_phase gpu0 submit
loonggpu_write gpu0 GPIPE_WPTR 0x18 0x00000010
loonggpu_packet gpu0 GPIPE.WRITE_REGISTER ring 0x00000081 0x00010028 0x40004000
loonggpu_packet gpu0 GPIPE.WRITE32 ring 0x00000010 0x00004000 0x00000000 0x00000001
loonggpu_interrupt gpu0 GPIPE_FENCE 0x00000001 0x00000000 0x00000000 0x00000000
"""


def compare(first, second, *options):
    with tempfile.TemporaryDirectory() as folder:
        for name, text in (("a", first), ("b", second)):
            if text is not None:
                Path(folder, name).write_text(text, encoding="latin-1")
        command = [TOOL, *options, "a", "b"]
        result = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    return result.returncode, (result.stdout + result.stderr).splitlines()


def test_addresses_polls_and_noise_are_no_difference():
    poll = "loonggpu_read gpu0 STATUS 0x4 0xd02ed02e\n"
    other = DRIVER.replace("0x4000", "0x7700").replace("0x18 0x00000010", "0x18 0x00000020")
    other = other.replace(poll, f"{poll}\xff not an event\n2026-01-02T03:04:05.678901Z {poll}")
    assert compare(DRIVER, other) == (0, ["load: 5 and 6 events", "submit: 4 and 4 events"])


def test_steps_and_values_are_reported_in_their_phase():
    other = DRIVER.replace("0x00000606 0x00000003", "0x00000606 0x00000001")
    other = other.replace("0x00010028", "0x00010018").replace("WRITE32 ring", "WRITE32 ib")
    other += "loonggpu_guest_error gpu0 GPIPE: read of 0x4000 faults\n"
    other += "loonggpu_write gpu0 ? 0xa0 0x00000007\n" * 2
    assert compare(DRIVER, other) == (1, [
        "load: 5 and 5 events",
        "- gpu0 mailbox MMU_FLUSH with 0x00000606 0x00000003 0x00000000",
        "+ gpu0 mailbox MMU_FLUSH with 0x00000606 0x00000001 0x00000000",
        "submit: 4 and 7 events",
        "- gpu0 packet GPIPE.WRITE32 in ring (x1): 0x00000010",
        "+ gpu0 packet GPIPE.WRITE32 in ib (x1): 0x00000010",
        "+ gpu0 guest_error GPIPE: read of N faults (x1)",
        "+ gpu0 write 0xa0 (x2): 0x00000007",
        "- gpu0 packet GPIPE.WRITE_REGISTER in ring with 0x00000081 0x00010028",
        "+ gpu0 packet GPIPE.WRITE_REGISTER in ring with 0x00000081 0x00010018",
    ])  # fmt: skip


def test_order_is_compared():
    lines = DRIVER.splitlines(keepends=True)
    other = "".join([*lines[1:4], lines[0], *lines[4:]])
    moved = "~ gpu0 write CONTROL comes after gpu0 mailbox MMU_FLUSH"
    assert compare(DRIVER, other, "--phase=load") == (1, ["load: 5 and 5 events", moved])


def test_device_and_counts():
    other = DRIVER.replace("gpu0 CONTROL", "gpu0 TRIGGER")
    expected = ["load: 1 and 1 events", "= dc0 write PIPE0_CFG (x1, x1)"]
    assert compare(DRIVER, other, "--device=dc0", "--phase=load", "--counts") == (0, expected)


def test_bad_input_names_its_cause():
    cases = (
        ("", (), "b has no loonggpu events"),
        (None, (), "No such file"),
        (DRIVER + "loonggpu_write gpu0 CONTROL", (), "b:11: this write event is cut short"),
        (DRIVER, ("--phase=modeset",), "neither trace has a phase modeset; they have load, submit"),
        (DRIVER, ("--device=gpu1",), "neither trace has a device gpu1; they have dc0, gpu0"),
    )
    for text, options, message in cases:
        status, lines = compare(DRIVER, text, *options)
        assert status == 2 and len(lines) == 1 and message in lines[0], lines


if __name__ == "__main__":
    run_tests("traces", globals())
