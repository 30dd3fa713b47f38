"""`must` and `except` as they are written in a `table` block."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from regelwerk.document.data import Data
from regelwerk.document.source import Location
from regelwerk.expression.syntax import Formula
from regelwerk.expression.syntax.parser import parse_formula
from regelwerk.messages import _

MAX_CONDITIONS = 100


class Condition(NamedTuple):
    name: str
    """Its formula, where the author gave it no name."""
    typed: Data

    def formula(self, language: str) -> Formula:
        return parse_formula(self.typed.excerpt(), language)


class Excuse(NamedTuple):
    row: str
    condition: str
    """Empty for all."""
    location: Location


def conditions_in(entries: dict[str, Data]) -> list[Condition]:
    if (must := entries.get("must")) is None:
        return []
    if isinstance(must.value, dict):
        found = [Condition(name, one) for name, one in must.entries().items()]
    else:
        found = []
        for one in must.one_or_more():
            named = one.entries().items() if isinstance(one.value, dict) else [(" ".join(one.text().split()), one)]
            found += (Condition(*pair) for pair in named)
    if len(found) > MAX_CONDITIONS:
        message = _("This table has more than {limit} conditions.", limit=MAX_CONDITIONS)
        raise must.refusal("limit-table-size", message, _("Join some of them with `and`."))
    return found


def excuses_in(entries: dict[str, Data]) -> Iterator[Excuse]:
    if (excuses := entries.get("except")) is None:
        return
    if not isinstance(excuses.value, dict) and not excuses.is_empty:
        raise excuses.refusal("must-wrong-excuse", _("Each row that is excused needs a reason."), _how())
    for row, given in excuses.entries().items():
        reasons = given.entries() if isinstance(given.value, dict) and given.value else {"": given}
        for condition, reason in reasons.items():
            place = given.keys[condition] if condition else excuses.keys[row]
            if not reason.text().strip():
                raise place.refusal("must-wrong-excuse", _("Each row that is excused needs a reason."), _how())
            yield Excuse(row, condition, place.location)


def _how() -> str:
    return _("Write a line such as `wolf: It is meant to be tough.` below `except:`.")
