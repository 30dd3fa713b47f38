"""A playtest's measures without and with a proposal."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from regelwerk.blocks.changes import MeasureShift
from regelwerk.blocks.outcomes import Outcome
from regelwerk.expression.spelling.notation import format_decimal
from regelwerk.play.playtest.intervals import difference, interval
from regelwerk.play.playtest.measures import Playtest, digits_of, spelt_measure
from regelwerk.play.playtest.tally import Tally
from regelwerk.play.sweep import case_text


def shifts(page: str, old: Outcome, new: Outcome, language: str) -> Iterator[MeasureShift]:
    was: Playtest = old.result
    now: Playtest = new.result
    before = {case_text(case.parameters, language): case.tallies for case in was.cases}
    for name in now.measures:
        for case in now.cases:
            text = case_text(case.parameters, language)
            if (first := before.get(text, {}).get(name)) is not None:
                second = case.tallies[name]
                values = (spelt_measure(first, language)[0], spelt_measure(second, language)[0])
                change = _change(first, second, language)
                yield MeasureShift(page, old.location, new.subject, name, text, *(*values, *change), first == second)


def _change(old: Tally, new: Tally, language: str) -> tuple[str, str, bool, bool]:
    """The difference and its interval, whether these are percentage points, and whether it is more than chance."""
    if not old.count or not new.count:
        return "", "", False, old.count != new.count
    change, is_share = difference(old, new), old.is_share and new.is_share
    digits = digits_of(interval(old), is_share)

    def signed(number: float) -> str:
        return "+" * (number > 0) + format_decimal(Fraction(number) * (100 if is_share else 1), language, digits)

    reach = f"{signed(change.low)} … {signed(change.high)}"
    return signed(change.value), reach, is_share, not change.low <= 0 <= change.high
