# SPDX-License-Identifier: GPL-2.0-or-later
"""Holds a suite's skips against vm/skips.list, whose format is in docs/testing.md."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from .layout import VM
from .steps import Failure

LIST = VM / "skips.list"
_HEADING = re.compile(r"\[([^\]]*\S[^\]]*)\]\s+(\S.*)")
_ENTRY = re.compile(r"([!?]?)([^\s@]+@\S+)")


class Result(NamedTuple):
    verdict: str
    name: str
    remark: str = ""

    def __str__(self) -> str:
        return " ".join(self).rstrip()


@dataclass(frozen=True)
class Entry:
    place: str
    pattern: str
    may_pass: bool


@dataclass
class Section:
    """Tests that skip for one reason, in the suites that meet every condition."""

    place: str
    conditions: list[str]
    reason: str
    entries: list[Entry] = field(default_factory=list)
    exceptions: list[Entry] = field(default_factory=list)

    def applies(self, traits: Collection[str]) -> bool:
        return all(_has(traits, word.lstrip("!")) != word.startswith("!") for word in self.conditions)

    def covers(self, entry: Entry, name: str) -> bool:
        excepted = any(fnmatchcase(name, exception.pattern) for exception in self.exceptions)
        return fnmatchcase(name, entry.pattern) and not excepted

    def explains(self, skip: Result) -> bool:
        # Upstream IGT and Meson's report give no reason to compare.
        same_reason = not skip.remark or skip.remark.startswith(self.reason)
        return same_reason and any(self.covers(entry, skip.name) for entry in self.entries)


def _has(traits: Collection[str], choices: str) -> bool:
    return any(choice in traits for choice in choices.split("|"))


def read(path: Path = LIST) -> list[Section]:
    sections: list[Section] = []
    for number, text in enumerate(path.read_text(encoding="utf-8-sig").splitlines(), 1):
        place, line = f"{path.name}:{number}", text.strip()
        if not line or line.startswith("#"):
            continue
        if heading := _HEADING.fullmatch(line):
            sections.append(Section(place, heading[1].split(), heading[2]))
        elif sections and (entry := _ENTRY.fullmatch(line)):
            kind = sections[-1].exceptions if entry[1] == "!" else sections[-1].entries
            kind.append(Entry(place, entry[2], may_pass=entry[1] == "?"))
        else:
            raise Failure(f"{place}: expected `[CONDITION...] REASON`, or `BINARY@SUBTEST` below one")
    return sections


def check_conditions(sections: Sequence[Section], suites: Sequence[Collection[str]]) -> None:
    """Refuse a section that no run would find stale, given the traits of all suites."""
    known = set().union(*suites)
    for section in sections:
        words = {choice for word in section.conditions for choice in word.lstrip("!").split("|")}
        if unknown := words - known:
            raise Failure(f"{section.place}: no suite has the trait {min(unknown)}")
        if not any(section.applies(traits) for traits in suites):
            raise Failure(f"{section.place}: no suite meets these conditions")


def _stale(section: Section, results: Sequence[Result]) -> Iterator[Result]:
    for entry in section.entries + section.exceptions:
        if not any(fnmatchcase(result.name, entry.pattern) for result in results):
            yield Result("FAIL", entry.pattern, f"did not run, yet {entry.place} lists it")
    for entry in section.entries:
        for result in results:
            if result.verdict == "PASS" and not entry.may_pass and section.covers(entry, result.name):
                yield Result("FAIL", result.name, f"passed, yet {entry.place} expects it to skip")


def judge(results: Sequence[Result], sections: Sequence[Section], traits: Collection[str]) -> list[Result]:
    """Return the results with each unlisted skip made a failure, and one more for each stale entry."""
    sections = [section for section in sections if section.applies(traits)]
    judged = [
        Result("FAIL", result.name, f"skipped, which {LIST.name} does not expect: {result.remark}")
        if result.verdict == "SKIP" and not any(section.explains(result) for section in sections)
        else result
        for result in results
    ]
    return judged + [failure for section in sections for failure in _stale(section, results)]
