"""A step in words: who acts, at whom, in answer to what, and why they may.

A game says the last two with `answers` and `why`. Otherwise the conditions that the step met stand in for them.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from regelwerk.expression import syntax
from regelwerk.expression.compiled.records import Fields, slot
from regelwerk.expression.operands import NONE, Operand
from regelwerk.messages import _, translated
from regelwerk.play.machine import Figure
from regelwerk.play.program import WHO
from regelwerk.play.record import Account
from regelwerk.play.story import StepStory, speaks_of
from regelwerk.play.views import Snapshot


class Done(NamedTuple):
    """A step that was allowed."""

    number: int
    story: StepStory
    names: Fields
    """As they ended."""
    keys: Iterable[str]
    """Those of its move."""


def account_of(step: Done, earlier: Mapping[Fields, Done], before: Snapshot) -> Account:
    """`earlier` has each step by its names, and by those of the moves that it did."""
    story, who = step.story, getattr(step.names, slot(WHO))
    if story.answered or story.reasons:
        answered, met = [earlier.get(one) for one in story.answered], []
    else:
        read = (earlier.get(one) for one in _read_by_conditions(story, before) if isinstance(one, Fields))
        answered = [one for one in read if one and getattr(one.names, slot(WHO)) is not who]
        met = [story.name(needs.name.spelling) for needs, _names in story.met]
    causes = {one.number: one for one in answered if one and one.number < step.number}
    return Account(
        _deed(story, vars(step.names), step.keys, [getattr(one.names, slot(WHO)) for one in causes.values()]),
        tuple(_cause(one, bool(story.answered)) for one in causes.values()),
        tuple(dict.fromkeys(story.reasons)),
        tuple(dict.fromkeys(met)),
    )


def refused_account(story: StepStory, names: Mapping[str, Operand], keys: Iterable[str], reason: str) -> Account:
    return Account(_deed(story, names, keys), reasons=(reason,))


def _cause(step: Done, is_stated: bool) -> str:
    deed = _deed(step.story, vars(step.names), step.keys)
    if is_stated:
        text = _("In answer to step {number} ({deed}).", number=step.number, deed=deed)
    else:
        text = _("This depends on step {number} ({deed}).", number=step.number, deed=deed)
    return translated(text, step.story.language)


def _deed(story: StepStory, names: Mapping[str, Operand], keys: Iterable[str], answered: Sequence[Operand] = ()) -> str:
    """It aims at the first key that holds a figure, whether the scene gave it or the rules filled it in.

    A list of figures may mean anything, so it counts only where the game has not worded the action itself.
    """
    deed, known = story.deed(names), (names.get(slot(WHO)), *answered)
    for value in (names.get(slot(key)) for key in keys if "→" not in deed):
        entries = value if type(value) is tuple and not story.action else (value,)
        if figures := [one for one in entries if isinstance(one, Figure)]:
            aims = ", ".join(one.label for one in figures if one not in known and not speaks_of(deed, one))
            return f"{deed} → {aims}" if aims else deed
    return deed


def _read_by_conditions(story: StepStory, before: Snapshot) -> Iterator[Operand]:
    def value(node: syntax.Node, names: Fields) -> Operand:
        if isinstance(node, syntax.Name):
            return vars(names).get(slot(node.key), before.state.get(slot(node.key), NONE))
        if isinstance(node, syntax.Field) and isinstance(owner := value(node.target, names), Figure):
            return before.figures[owner].get(slot(node.name.key), NONE)
        return NONE

    return (value(node, names) for needs, names in story.met for node, _local in syntax.walk(needs.condition))
