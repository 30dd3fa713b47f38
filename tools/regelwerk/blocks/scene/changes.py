"""The values of a scene without and with a proposal."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from regelwerk.blocks.changes import ValueChange
from regelwerk.blocks.outcomes import Outcome, Wording
from regelwerk.expression.spelling.notation import format_value
from regelwerk.expression.values import Value
from regelwerk.messages import _, translated
from regelwerk.play.comparison import as_value
from regelwerk.play.record import Play
from regelwerk.play.sweep import Sweep

_STEP = re.compile(r"step (\d+)(?:: (\S+))?(?: \((.*)\))?")
"""The subject of an expectation, or of a value, in English."""
_REFUSED = re.compile(r"refused(?: by |$)")
_SHIFT = re.compile(r"(.+) \S+ → (.+)")
_Results = Sequence[Play | Sweep | None]
"""Old and new."""
_Cells = Mapping[str, tuple[str, str]]
"""By column, the old and the new text."""


class _Told(NamedTuple):
    wording: Wording
    spelt: tuple[str, str]


def scene_changes(page: str, old: Outcome, new: Outcome, language: str) -> Iterator[ValueChange]:
    """Each stated value that changes. Where a scene states none of them, whatever else changes in it."""
    title = "" if new.subject == "scene" else f"{new.subject}, "
    results = [one.result and one.result.result for one in (old, new)]
    was = {one.subject: one for one in old.comparisons}
    stated = [one for one in new.comparisons if one.subject in was and was[one.subject].actual != one.actual]
    for one in stated:
        place, actual = was[one.subject].location if one.holds else one.location, was[one.subject].actual
        told = _by_key(one.subject, actual, one.actual, results)
        told = _in_column(told, _changed_cells(one.subject, results)) or told
        yield ValueChange(new.kind, page, place, title + one.subject, actual, one.actual, not one.holds, *told)
    if stated:
        return
    before, after = (_values(one, language) for one in results)
    changed = {subject: value for subject, value in after.items() if before.get(subject, value) != value}
    fields = {"len", *results[1].state} if isinstance(results[1], Play) else set()
    seen: set[tuple[object, ...]] = set()
    for subject, value in changed.items():
        keyed, cells = _by_key(subject, before[subject], value, results), _changed_cells(subject, results)
        in_column = _in_column(keyed, cells)
        wording, spelt = in_column or _in_remarks(keyed, cells) or keyed
        key = keyed.wording.names, keyed.spelt
        is_echo = key in seen and not in_column  # a field keeps its value through the later steps
        if fields.intersection(keyed.wording.names[:1]):
            seen.add(key)
        said = None if is_echo else wording
        yield ValueChange(new.kind, page, old.location, title + subject, before[subject], value, False, said, spelt)


def _by_key(subject: str, old: str, new: str, results: _Results) -> _Told:
    old, new = (_("not allowed") if _REFUSED.match(translated(one, "en")) else one for one in (old, new))
    if not (step := _STEP.fullmatch(translated(subject, "en"))):
        return _Told(Wording(case=subject), (old, new))
    label = _("Step {number}", number=int(step[1]))
    if figure := next((text for result in results for text in _cells(result, int(step[1])).values()), ""):
        label += f" ({figure})"
    return _Told(Wording(label, step[3] or "", names=tuple(re.findall(r"\w+", step[2] or ""))), (old, new))


def _in_column(keyed: _Told, cells: _Cells) -> _Told | None:
    """Where readers see the value: as a cell, or after an arrow, as in „Ork: LP 8 → 3“."""
    old, new = keyed.spelt
    for heading, (was, now) in cells.items():
        if "→" not in was + now and all(map(_says, (was, now), (old, new))):
            return _Told(Wording(keyed.wording.label, column=heading), (was or old, now or new))
        before, after = _ends(was), _ends(now)
        for name in after:
            if (before.get(name), after[name]) == (old, new):
                return _Told(Wording(keyed.wording.label, column=name), keyed.spelt)
    return None


def _in_remarks(keyed: _Told, cells: _Cells) -> _Told | None:
    for heading, texts in cells.items():
        was, now = ([one for one in text.split("; ") if "→" not in one] for text in texts)
        old, new = ("; ".join(one for one in own if one not in other) for own, other in ((was, now), (now, was)))
        if bool(old) != bool(new):
            return _Told(Wording(keyed.wording.label, column=heading), (old, new))
    return None


def _says(cell: str, value: str) -> bool:
    return bool(re.search(rf"(?<![\w−]){re.escape(value)}(?!\w)", cell)) if cell else value == "0"


def _ends(cell: str) -> dict[str, str]:
    """`Ork: LP 8 → 3, Mut 2 → 1` gives 3 for `Ork: LP` and 1 for `Ork: Mut`."""
    found = {}
    for remark in cell.split("; "):
        figure, colon, changes = remark.rpartition(": ")
        for change in filter(None, map(_SHIFT.fullmatch, changes.split(", "))):
            found[figure + colon + change[1]] = change[2]
    return found


def _changed_cells(subject: str, results: _Results) -> _Cells:
    step = _STEP.fullmatch(translated(subject, "en"))
    was, now = (_cells(one, int(step[1])) if step and step[2] else {} for one in results)
    pairs = {heading: (was.get(heading, ""), now.get(heading, "")) for heading in (*now, *was)}
    return {heading: pair for heading, pair in pairs.items() if pair[0] != pair[1]}


def _cells(play: Play | Sweep | None, number: int) -> Mapping[str, str]:
    turn = play.steps[number - 1].turn if isinstance(play, Play) and number <= len(play.steps) else None
    return turn.cells if turn else {}


def _values(result: Play | Sweep | None, language: str) -> dict[str, str]:
    values: dict[str, Value | None] = {}
    match result:
        case Play(steps=steps):
            for number, step in enumerate(steps, 1):
                if step.turn and isinstance(entries := as_value(step.turn.values), Mapping):
                    single = (leaf for key, one in entries.items() for leaf in _leaves(key, one))
                    values |= {_("step {number}: {key}", number=number, key=key): one for key, one in single}
        case Sweep(labels=parameters, results=results):
            for case, outcome in zip(product(*parameters.values()), results, strict=True):
                named = zip(parameters, case, strict=True)
                values[", ".join(f"{name} = {format_value(one, language)}" for name, one in named)] = outcome
    return {subject: "refused" if one is None else format_value(one, language) for subject, one in values.items()}


def _leaves(path: str, value: Value) -> Iterator[tuple[str, Value]]:
    """Field by field, so that a new field is no change of those beside it."""
    if isinstance(value, Mapping):
        yield from (leaf for key, one in value.items() for leaf in _leaves(f"{path}.{key}", one))
    elif isinstance(value, tuple) and any(isinstance(one, Mapping) for one in value):
        yield f"len({path})", Fraction(len(value))
        yield from (leaf for place, one in enumerate(value, 1) for leaf in _leaves(f"{path}[{place}]", one))
    else:
        yield path, value
