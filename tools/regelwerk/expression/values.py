"""What a formula can give."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from typing import TypeAlias

from regelwerk.document.ids import clean_id

_PLAIN_NAME = re.compile(r"[A-Za-z0-9]+(?:[ _-][A-Za-z0-9]+)*")
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"} | dict.fromkeys("\u00ad\u200b\u2060\ufeff"))


@dataclass(frozen=True, slots=True)
class Estimate:
    """A number that is known only within bounds, because exploding dice were cut off somewhere."""

    low: Fraction
    high: Fraction

    @property
    def value(self) -> Fraction:
        return (self.low + self.high) / 2

    @property
    def error(self) -> Fraction:
        return (self.high - self.low) / 2


@dataclass(frozen=True, slots=True)
class Distribution:
    """The results that a roll can have, in order, each with its chance."""

    chances: tuple[tuple[Value, Fraction], ...]
    cut: Fraction = Fraction(0)
    """The chance of the explosions that were not followed to their end. Each listed chance may be low by this much."""
    spelling: str = field(default="", compare=False)
    """The dice as they were typed, such as `2W6+1`, where they needed no names."""


Value: TypeAlias = "Fraction | bool | str | tuple[Value, ...] | Mapping[str, Value] | Estimate | Distribution"


def best_guess(number: Fraction | Estimate) -> Fraction:
    return number.value if isinstance(number, Estimate) else number


@lru_cache(maxsize=65536)
def name_key(name: str) -> str:
    """Names are equal if their keys are: `Größe` is `groesse`, as in a heading's anchor."""
    if _PLAIN_NAME.fullmatch(name):
        return name.lower().replace(" ", "_").replace("-", "_")
    return re.sub("[-_.:]+", "_", clean_id(name.replace("\u00ad", ""))) or name


@lru_cache(maxsize=65536)
def text_key(text: str) -> str:
    """Texts are equal if their keys are: `Schwere Rüstung ` is `schwere_ruestung`, but `+` is not `−`."""
    folded = unicodedata.normalize("NFC", text).casefold().translate(_UMLAUTS)
    return " ".join(re.sub(r"_|(?<=[^\W\d])-(?=[^\W\d])", " ", folded).split())
