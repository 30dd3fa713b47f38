"""What a playtest gave."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property

from regelwerk.document.diagnostics import Diagnostic
from regelwerk.expression.spelling.notation import format_decimal, format_percent
from regelwerk.expression.values import Estimate, Value
from regelwerk.play.playtest.intervals import CLAIMED, Interval, interval
from regelwerk.play.playtest.plan import CASES
from regelwerk.play.playtest.tally import Tally
from regelwerk.play.record import Play, View


@dataclass(frozen=True, slots=True)
class Case:
    parameters: Mapping[str, Value]
    """Empty without a sweep. A table's row goes by its name."""
    tallies: Mapping[str, Tally]


@dataclass(frozen=True)
class Playtest:
    name: str
    title: str
    runs: int
    """Of each case."""
    seed: int
    cases: Sequence[Case]
    """The last parameter changes fastest."""
    warnings: Sequence[Diagnostic]
    typical: Callable[[], tuple[Case, Play] | None] = field(compare=False)
    """Plays a run whose measures lie near the means."""

    @property
    def parameters(self) -> list[str]:
        return list(self.cases[0].parameters)

    @property
    def measures(self) -> list[str]:
        return list(self.cases[0].tallies)

    @cached_property
    def names(self) -> dict[str, Value]:
        """What a claim reads."""
        return self._names(lambda tally: Estimate(tally.mean, tally.mean))

    @cached_property
    def ranges(self) -> dict[str, Value]:
        """The same, as wide as chance leaves it."""
        return self._names(_claimed)

    def _names(self, value: Callable[[Tally], Value]) -> dict[str, Value]:
        def measured(case: Case) -> Mapping[str, Value]:
            return View(lambda: {name: one for name, one in case.tallies.items() if one.count}, value)

        if not self.parameters:
            return dict(measured(self.cases[0]))
        listed = tuple({**case.parameters, **measured(case)} for case in self.cases)
        return {name: _by_parameters(listed, self.parameters, name) for name in self.measures} | dict.fromkeys(
            CASES, listed
        )


def _claimed(tally: Tally) -> Estimate:
    reach = interval(tally, CLAIMED)
    if reach.low == reach.high:
        return Estimate(tally.mean, tally.mean)
    return Estimate(min(tally.mean, Fraction(reach.low)), max(tally.mean, Fraction(reach.high)))


def _by_parameters(cases: Sequence[Mapping[str, Value]], parameters: Sequence[str], name: str) -> dict[str, Value]:
    """For `duell.sieg[3]`, or `duell.sieg[3][1]`."""
    first, *others = parameters
    groups: dict[str, list[Mapping[str, Value]]] = {}
    for case in (one for one in cases if name in one):
        groups.setdefault(str(case[first]), []).append(case)
    return {key: _by_parameters(same, others, name) if others else same[0][name] for key, same in groups.items()}


def digits_of(reach: Interval, is_share: bool) -> int:
    """As many decimals as say something."""
    width = (reach.high - reach.low) * (100 if is_share else 1)
    if not width:
        return 0 if reach.value.is_integer() or is_share else 2
    return next((digits for digits in range(3) if width * 10**digits >= 5), 3 - is_share)


def spelt(number: float, is_share: bool, digits: int, language: str) -> str:
    exact = Fraction(number)
    return format_percent(exact, language, digits) if is_share else format_decimal(exact, language, digits)


def spelt_measure(tally: Tally, language: str) -> tuple[str, str]:
    """The value, and its interval. Both are a dash if no run gave it a value."""
    if not tally.count:
        return "–", "–"
    reach = interval(tally)
    digits = digits_of(reach, tally.is_share)
    scale = 100 if tally.is_share else 1
    low, high = (format_decimal(Fraction(end) * scale, language, digits) for end in (reach.low, reach.high))
    unit = format_percent(Fraction(1), language).removeprefix("100") if tally.is_share else ""
    return spelt(reach.value, tally.is_share, digits, language), f"{low}{' … ' if '−' in low else '–'}{high}{unit}"
