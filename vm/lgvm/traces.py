# SPDX-License-Identifier: GPL-2.0-or-later
"""vm/compare-traces: how two drivers differ in what they do to the chip, phase by phase.

Drivers put things at different addresses and poll for different lengths of time, so a trace is
reduced to its steps: each register, mailbox command, packet and interrupt, in the order of first
use, with the values that are not addresses, cursors or data.
"""

from __future__ import annotations

import argparse
import difflib
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from .steps import Failure

FIRST_PHASE = "load"
SHOWN_VALUES = 6

# QEMU can put a time in front.
_EVENT = re.compile(r"(?:\S+[ :])?loonggpu_(\w+) (\S+) (\S.*)")
_REMARKS = ("guest_error", "unimplemented", "refusal", "guess")
_PLACED = re.compile(r"[WR]PTR|CURSORS|BASE|ADDR|DIRECTORY|SAFE_PAGE|_BIND|_UNBIND|DATA|COUNTER|DOORBELL")
# The mailbox event says what went through these.
_MAILBOX_REGISTERS = ("COMMAND", "ARG0", "ARG1")


@dataclass
class Step:
    count: int = 0
    values: dict[str, None] = field(default_factory=dict)  # an ordered set


Phase = dict[str, Step]


def _reduce(kind: str, text: str) -> tuple[str, str]:
    """Return the name of an event's step, and the part of its values that can be compared."""
    if kind in _REMARKS:
        return re.sub(r"0x[0-9a-f]+", "N", text), ""
    name, *words = text.split()
    if kind in ("read", "write"):
        offset, value = words
        comparable = name not in _MAILBOX_REGISTERS and not _PLACED.search(name)
        return (offset if name == "?" else name), (value if comparable else "")
    if kind == "mailbox":
        return name, " ".join(words[:1] if _PLACED.search(name) else words)
    if kind == "packet":
        place, header, *body = words
        # Both generations' register writes are the only three-dword packets with opcode 0x81.
        register = body[:1] if header.endswith("81") and len(body) == 2 else []
        return f"{name} in {place}", " ".join([header, *register])
    return name, ""


def parse(lines: Iterable[str], source: str) -> dict[str, Phase]:
    phases: dict[str, Phase] = {}
    phase = FIRST_PHASE
    for number, line in enumerate(lines, 1):
        event = _EVENT.match(line)
        if not event:
            continue
        kind, device, text = event.groups()
        if kind == "phase":
            phase = text
            phases.setdefault(phase, {})
            continue
        try:
            name, value = _reduce(kind, text)
        except ValueError:
            raise Failure(f"{source}:{number}: this {kind} event is cut short") from None
        step = phases.setdefault(phase, {}).setdefault(f"{device} {kind} {name}", Step())
        step.count += 1
        if value:
            step.values[value] = None
    if not phases:
        raise Failure(f"{source} has no loonggpu events; make one with vm/run --trace")
    return phases


def _list(values: list[str]) -> str:
    more = len(values) - SHOWN_VALUES
    return ", ".join(values[:SHOWN_VALUES]) + (f" and {more} more" if more > 0 else "")


def _alone(sign: str, name: str, step: Step) -> str:
    return f"{sign} {name} (x{step.count}){': ' if step.values else ''}{_list(list(step.values))}"


def differences(first: Phase, second: Phase) -> Iterator[str]:
    yield from (_alone("-", name, step) for name, step in first.items() if name not in second)
    yield from (_alone("+", name, step) for name, step in second.items() if name not in first)

    shared = [name for name in first if name in second]
    for name in shared:
        for sign, one, other in (("-", first, second), ("+", second, first)):
            own = [value for value in one[name].values if value not in other[name].values]
            if own:
                yield f"{sign} {name} with {_list(own)}"

    reordered = [name for name in second if name in first]
    matcher = difflib.SequenceMatcher(a=shared, b=reordered, autojunk=False)
    for change, _, _, start, end in matcher.get_opcodes():
        for index in range(start, end) if change != "equal" else ():
            yield f"~ {reordered[index]} comes {f'after {reordered[index - 1]}' if index else 'first'}"


def _load(path: Path) -> dict[str, Phase]:
    with path.open(errors="replace") as lines:
        return parse(lines, str(path))


def _select(phase: Phase, device: str | None) -> Phase:
    return {name: step for name, step in phase.items() if device in (None, name.split()[0])}


def _require(what: str, name: str, known: list[str]) -> None:
    if name not in known:
        raise Failure(f"neither trace has a {what} {name}; they have {', '.join(known)}")


def main() -> int:
    parser = argparse.ArgumentParser(
        description="Compare two traces of vm/run --trace, phase by phase.",
        epilog="A line starts with - for what only FIRST does, + for what only SECOND does, and ~ for what"
        " SECOND first does at another point. The exit status is 1 if there is any.",
    )
    parser.add_argument("first", type=Path, metavar="FIRST")
    parser.add_argument("second", type=Path, metavar="SECOND")
    parser.add_argument("--phase", action="append", help="only this phase; may be repeated")
    parser.add_argument("--device", help="only this device, such as gpu0 or dc0")
    parser.add_argument("--counts", action="store_true", help="add = lines that count the shared steps")
    arguments = parser.parse_args()

    traces = _load(arguments.first), _load(arguments.second)
    known = list(traces[0] | traces[1])
    devices = {name.split()[0] for trace in traces for phase in trace.values() for name in phase}
    for title in arguments.phase or ():
        _require("phase", title, known)
    if arguments.device:
        _require("device", arguments.device, sorted(devices))

    differ = False
    for title in arguments.phase or known:
        first, second = (_select(trace.get(title, {}), arguments.device) for trace in traces)
        totals = [sum(step.count for step in phase.values()) for phase in (first, second)]
        lines = list(differences(first, second))
        differ |= bool(lines)
        if arguments.counts:
            shared = (name for name in first if name in second)
            lines += [f"= {name} (x{first[name].count}, x{second[name].count})" for name in shared]
        print(f"{title}: {totals[0]} and {totals[1]} events", *lines, sep="\n")
    return int(differ)
