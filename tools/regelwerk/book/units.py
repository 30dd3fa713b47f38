"""What declared units are worth, and amounts in them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from regelwerk.expression.spelling.notation import parse_number

UNITS = "<units>"
"""The key that all lines of `units` blocks share."""
_AMOUNT = re.compile(r"((?:[-−+]\s?)?[\d½¼¾⅓⅔][\d\s.,'’/½¼¾⅓⅔]*?)\s?([^\W\d_½¼¾⅓⅔²³]+[²³]?|[€$£])\.?")
_BETWEEN = re.compile(r"(?:[\s,*]|\b(?:und|and)\b)*")


class Amount(NamedTuple):
    number: Fraction
    unit: str


Line = tuple[Amount, ...]
"""Amounts of equal worth."""


def amounts_in(text: str, language: str) -> Iterator[tuple[Amount, re.Match[str]]]:
    for found in _AMOUNT.finditer(text[:200]):
        if (number := parse_number(found[1], language)) is not None:
            yield Amount(number, found[2]), found


def is_same_unit(one: str, other: str) -> bool:
    """Also `Meile` and `Meilen`."""
    short, long = sorted((one.casefold(), other.casefold()), key=len)
    return short == long or (len(short) > 2 and long.removeprefix(short) in ("e", "n", "s", "en", "es"))


class Units:
    """Each is worth so many of the smallest unit that it is linked with."""

    def __init__(self, lines: Sequence[Line]) -> None:
        groups: list[dict[str, Fraction]] = []
        self.contradicting: list[Line] = []
        for line in lines:
            group = {unit: 1 / number for number, unit in line}
            touched = [other for other in groups if other.keys() & group.keys()]
            ratios = [{group[unit] / other[unit] for unit in other.keys() & group.keys()} for other in touched]
            if len(group) < len(line) or any(len(its) > 1 for its in ratios):
                self.contradicting.append(line)
                continue
            for other, (ratio,) in zip(touched, ratios, strict=True):
                group |= {unit: worth * ratio for unit, worth in other.items()}
            groups = [*(other for other in groups if other not in touched), group]
        self._worths = {unit: worth / min(group.values()) for group in groups for unit, worth in group.items()}
        self._kinds = {unit: min(group, key=group.__getitem__) for group in groups for unit in group}

    def declared(self, unit: str) -> str | None:
        """`KM` and `km` may both be declared. Otherwise case does not count."""
        alike = [unit] if unit in self._worths else [one for one in self._worths if is_same_unit(one, unit)]
        return alike[0] if len(alike) == 1 else None

    def smallest(self, unit: str) -> str | None:
        return self._kinds.get(self.declared(unit) or "")

    def factor(self, text: str, language: str) -> Fraction:
        """Of the one declared unit in a text; else 1."""
        units = {self.declared(amount.unit) for amount, _found in amounts_in(text, language)} - {None}
        return self._worths[str(units.pop())] if len(units) == 1 else Fraction(1)

    def worth(self, text: str, language: str, *, among_words: bool = False) -> Fraction | None:
        """Of `2 GM`, or of `2 GM 5 SM`. None for any other text."""
        found = [*amounts_in(text, language)]
        if not found or len(kinds := {self.smallest(one.unit) for one, _found in found}) > 1 or None in kinds:
            return None
        rest = _AMOUNT.sub("", text)
        if re.search(r"\d", rest) if among_words else not _BETWEEN.fullmatch(rest):
            return None
        return sum((one.number * self._worths[str(self.declared(one.unit))] for one, _found in found), Fraction(0))


@lru_cache(maxsize=64)
def _units(lines: tuple[Line, ...]) -> Units:
    return Units(lines)


def units_of(bodies: Iterable[object]) -> Units:
    return _units(tuple(body for body in bodies if isinstance(body, tuple)))
