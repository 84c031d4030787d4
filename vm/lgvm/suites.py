# SPDX-License-Identifier: GPL-2.0-or-later
"""What `make check` and `make check-full` run. The longest suites come first."""

from . import display_suites
from .suite import OWN_CLOCK, guest, script, unit

_SYNCOBJ = "check-igt syncobj_basic syncobj_wait syncobj_timeline syncobj_eventfd"
_WITH_SW_SYNC = "--kernel debug --arch amd64 --image full --module-arg display=0"
_SEVERAL_GPUS = "loonggpu-tests '*every-gpu' between-gpus others-keep-working"
_ALL_THEN_LEAKS = "loonggpu-tests --full --times {}; status=$?; check-leaks && exit $status"
# LoongArch's debug kernel takes ten seconds to reload the module, so these are left to amd64's.
_NO_ENDURANCE = "--exclude '*@100-*' --exclude '*@20-cycles-*'"
# Without the emulator's controls, the tests behave as on a real board.
_FIRST_CONTACT = "rm /dev/loonggpu-emulator && loonggpu-tests --first-contact"

QUICK = [
    guest("2k3000", "--board 2k3000", "loonggpu-tests"),
    guest("2k3000-amd64", "--board 2k3000 --arch amd64 --set gpu0.dvfs=true", "loonggpu-tests"),
    guest("7a2000", "--board 7a2000", "loonggpu-tests"),
    guest("9a1000", "--board 9a1000", "loonggpu-tests"),
    guest("cards", "--card --card", f"{_SEVERAL_GPUS} && {_FIRST_CONTACT}"),
    script("runner", "vm/tests/runner.py"),
    script("docs", "vm/tests/docs.py"),
    script("autoload", "vm/tests/autoload.py"),
    unit("host"),
    unit("asan"),
    unit("tsan"),
    unit("fuzz", "--suite=fuzz"),
    script("devices", "vm/tests/devices.py"),
    script("traces", "vm/tests/traces.py"),
    *display_suites.QUICK,
]

SLOW = [
    script("packages", "vm/tests/packages.py"),
    guest("debug-amd64", "--kernel debug --arch amd64", _ALL_THEN_LEAKS.format(""), 7200),
    guest("debug", "--kernel debug", _ALL_THEN_LEAKS.format(_NO_ENDURANCE), 7200),
    guest("3b6000m-acpi", "--board 3b6000m --boot acpi", "loonggpu-tests"),
    guest("syncobj", f"{_WITH_SW_SYNC} {OWN_CLOCK}", _SYNCOBJ, 3600),
    guest("backports", "--kernel backports --arch amd64", "loonggpu-tests"),
    script("kernel-builds", "vm/tests/kernel_builds.py"),
    script("install", "vm/env", "vm/tests/install.sh"),
    guest("2k2000", "--board 2k2000", "loonggpu-tests"),
    unit("mesa", "--suite=mesa"),
    *display_suites.SLOW,
]
