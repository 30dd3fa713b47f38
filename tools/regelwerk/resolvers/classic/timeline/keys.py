"""The keys of a step, and which values are possible whatever the rules say."""

from __future__ import annotations

from collections.abc import Mapping

from regelwerk.document.data import Data
from regelwerk.expression.spelling.notation import parse_number
from regelwerk.messages import _
from regelwerk.resolvers.base import Entry, impossible
from regelwerk.resolvers.classic.timeline.board import Board

_FIGURES = ("who", "target", "ally")
_GROUPS_OF_FIGURES = ("leaves", "passes", "enters")
_AMOUNTS = ("vz", "faster", "style", "feint", "meters", "gs", "distance")
_FLAGS = (
    *("success", "aimed", "unseen", "behind", "calm", "wins", "retreat", "full_speed"),
    *("armed", "noticed", "prepared", "falls", "consent", "in_reach"),
)
_OTHERS = ("does", "event", "eg", "mg", "sight", "with", "field", "holds", "weapon", "trigger", "at")
STEP_KEYS = (*_FIGURES, *_GROUPS_OF_FIGURES, *_AMOUNTS, *_FLAGS, *_OTHERS)


def check_values(step: Entry, board: Board) -> None:
    """Before any rule can refuse the step, so that `expect: refused` hides no slip."""
    for key, value in step.fields.items():
        if key in _FIGURES:
            board.figure(value)
        elif key in _GROUPS_OF_FIGURES:
            board.several(value)
        elif key in _AMOUNTS:
            value.integer(0)
        elif key in _FLAGS:
            value.flag()
        elif key == "sight":
            grade(value)
    degrees(step.fields)
    if all(key in step and step.fields[key].flag() for key in ("retreat", "full_speed")):
        message = _("An ordered retreat is no move at full speed.")
        raise impossible(step["full_speed"], message, _("Keep either `retreat` or `full_speed`."))


def grade(value: Data | None) -> int:
    """A whole number that may be roman, such as `− II`."""
    if value is None:
        return 0
    number = parse_number(value.text(), "en")
    if number is None or number.denominator != 1:
        raise value.refusal(
            "yaml-wrong-value", _("`{value}` is no grade.", value=value.value), _("Write it like `2`, `II` or `− I`.")
        )
    return int(number)


def degrees(fields: Mapping[str, Data]) -> tuple[int, int]:
    """The degrees of success and of failure of one check."""
    eg, mg = grade(fields.get("eg")), grade(fields.get("mg"))
    for key, degree, outcome in (("eg", eg, True), ("mg", mg, False)):
        if degree < 0:
            raise impossible(
                fields[key], _("A degree is never negative."), _("Use `eg` for success, and `mg` for failure.")
            )
        if degree and "success" in fields and fields["success"].flag() != outcome:
            raise impossible(fields[key], _("`{key}` contradicts `success`.", key=key), _("Remove one of them."))
    if eg and mg:
        raise impossible(fields["mg"], _("A check cannot both succeed and fail."), _("Keep either `eg` or `mg`."))
    return eg, mg
