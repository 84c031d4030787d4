# SPDX-License-Identifier: GPL-2.0-or-later
"""vm/check: run the test suites, and total their results."""

from __future__ import annotations

import argparse
import fnmatch
import functools
import os
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from . import skips
from .layout import BUILD, JOBS, ROOT
from .steps import Failure, tail
from .suite import Outcome, Suite, summary
from .suites import QUICK, SLOW

LOGS = BUILD / "check"
# Each guest takes 2 GiB.
MAX_PARALLEL = 4


def _run(expected_skips: list[skips.Section], suite: Suite) -> Outcome:
    log = LOGS / f"{suite.name}.log"
    outcome = suite.run(log, expected_skips)
    lines = [f"{suite.name} ({outcome.seconds:.0f} s): {summary(outcome.counts)}"]
    if outcome.failures:
        lines += [tail(log), *outcome.failures, f"The whole log is {log}"]
    print("\n".join(lines), flush=True)
    return outcome


def main() -> int:
    parser = argparse.ArgumentParser(description="Run the test suites.")
    parser.add_argument("--full", action="store_true", help="add the slow suites")
    parser.add_argument("--list", action="store_true", help="name the suites and run nothing")
    parser.add_argument("patterns", nargs="*", metavar="SUITE", help="a name or a glob")
    arguments = parser.parse_args()

    suites = SLOW + QUICK if arguments.full or arguments.patterns else QUICK
    patterns = arguments.patterns or ["*"]
    suites = [s for s in suites if any(fnmatch.fnmatch(s.name, pattern) for pattern in patterns)]
    if not suites:
        raise Failure("no suite has that name; try --full --list")
    if arguments.list:
        print("\n".join(suite.name for suite in suites))
        return 0

    expected_skips = skips.read()
    traits = [{suite.name, *suite.traits, *ci} for suite in SLOW + QUICK for ci in ([], ["ci"])]
    skips.check_conditions(expected_skips, traits)
    os.chdir(ROOT)
    for suite in suites:
        suite.prepare()
    LOGS.mkdir(parents=True, exist_ok=True)
    print(f"Running {len(suites)} suites; their logs are in {LOGS}", flush=True)
    with ThreadPoolExecutor(min(JOBS, MAX_PARALLEL)) as pool:
        outcomes = pool.map(functools.partial(_run, expected_skips), suites)
        total = sum((outcome.counts for outcome in outcomes), Counter[str]())
    print(summary(total))
    return 1 if total["FAIL"] else 0
