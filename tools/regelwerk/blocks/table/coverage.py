"""`roll:` and `domain:`: which values a table must cover, and how likely each row is."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import accumulate, chain, islice
from math import inf, prod

from regelwerk.blocks.table.digit_dice import as_digits, fits_digits
from regelwerk.book.tables.grid import Grid
from regelwerk.book.tables.index import KeyIndex
from regelwerk.book.tables.keys import Domain, End, Interval, Key, first_whole, last_whole, read_keys
from regelwerk.book.tables.model import Row
from regelwerk.document.data import Data
from regelwerk.document.diagnostics import Diagnostic, error, warning
from regelwerk.document.source import Placed
from regelwerk.expression.evaluation import Evaluation
from regelwerk.expression.meanings import UnknownName
from regelwerk.expression.syntax import Formula
from regelwerk.expression.syntax.parser import parse_formula
from regelwerk.expression.values import Distribution, text_key
from regelwerk.messages import _, joined

_LISTED = 12


class _Chances:
    """The chances of a roll's results, summed up so that a range takes one subtraction."""

    def __init__(self, roll: Distribution) -> None:
        numbers = [(result, chance) for result, chance in roll.chances if isinstance(result, Fraction)]
        self.words = {text_key(result): chance for result, chance in roll.chances if isinstance(result, str)}
        self.is_usable = len(numbers) + len(self.words) == len(roll.chances)
        self.cuts = [(result, 0) for result, _ in numbers]
        self.below = [Fraction(0), *accumulate(chance for _, chance in numbers)]
        self.cut_off = roll.cut

    def of(self, key: Key) -> Fraction:
        if isinstance(key, str):
            return self.words.get(key, Fraction(0))
        chance = self.below[bisect_left(self.cuts, key.stop)] - self.below[bisect_left(self.cuts, key.start)]
        return chance + self.cut_off if key.stop[0] == inf else chance


@dataclass(frozen=True, slots=True)
class _Demand:
    """What the block asks of one key column."""

    entry: Data
    entries: tuple[Data | None, Data | None]
    """Its `roll` and its `domain`."""
    domain: Domain
    roll: Formula | None
    chances: _Chances | None
    typed_roll: str = ""

    def reaches(self, key: Key) -> bool:
        if isinstance(key, str):
            return key in self.domain.words
        return any(self.domain.within(key)) or bool(self.chances and self.chances.of(key))


@dataclass(frozen=True, slots=True)
class Coverage:
    demands: tuple[_Demand | None, ...]
    language: str

    @property
    def rolls(self) -> tuple[Formula | None, ...]:
        return tuple(demand.roll if demand else None for demand in self.demands)

    @property
    def roll(self) -> str:
        return ", ".join(demand.typed_roll for demand in self.demands if demand and demand.roll)

    def is_whole(self, place: int) -> bool:
        """Whether only whole numbers are asked of this key column."""
        runs = demand.domain.runs if (demand := self.demands[place]) else ()
        return bool(runs) and all(abs(end) == inf or end % 1 == 0 for run in runs for end in run)

    def for_keys(self, columns: Sequence[Sequence[Sequence[Key]]]) -> Coverage:
        """With `W66` read as two digits, in each column whose keys fit that."""
        demands = list(self.demands)
        for place, (demand, column) in enumerate(zip(self.demands, columns, strict=True)):
            if demand and fits_digits(demand.typed_roll, chain.from_iterable(column)):
                demands[place] = _demand(*demand.entries, self.language, as_digits(demand.typed_roll))
        return replace(self, demands=tuple(demands))

    def includes_zero(self, place: int) -> bool:
        demand = self.demands[place]
        return bool(
            demand and demand.reaches(Interval((0, 0), (0, 1))) and not demand.reaches(Interval((100, 0), (100, 1)))
        )

    def chance(self, keys: Sequence[Sequence[Key]]) -> Fraction | None:
        """Where only some key columns are rolled, the others are taken as given."""
        pairs = zip(self.demands, keys, strict=True)
        rolled = [sum(map(demand.chances.of, set(cell))) for demand, cell in pairs if demand and demand.chances]
        return Fraction(prod(rolled)) if rolled else None

    def problems(self, rows: Sequence[Row], index: KeyIndex) -> Iterator[Diagnostic]:
        if not any(self.demands):
            return
        words = {key: word for row in rows for key, word in row.words.items()}
        for path, missing in index.gaps([demand.domain if demand else None for demand in self.demands]):
            if demand := self.demands[len(path)]:
                gap = spelt(missing, {}, self.language)
                if path:
                    message = _("No row for {keys} covers {gap}.", keys=spelt(path, words, self.language), gap=gap)
                else:
                    message = _("No row covers {gap}.", gap=gap)
                yield error("table-gap", demand.entry.location, message, _gap_hint(demand, rows, len(path)))
        for row in rows:
            for demand, keys, cell in zip(self.demands, row.keys, row.cells, strict=False):
                if demand and not any(map(demand.reaches, keys)):
                    if demand.roll:
                        message = _(
                            "The row `{row}` can never be rolled with {roll}.", row=cell.text, roll=demand.typed_roll
                        )
                    else:
                        message = _("The row `{row}` is outside the domain.", row=cell.text)
                    hint = _("Mend the key. If modifiers can lead here, give the whole range as `domain:`.")
                    yield warning("table-unreachable-row", cell.location, message, hint)


def _gap_hint(demand: _Demand, rows: Sequence[Row], place: int) -> str:
    roll = demand.typed_roll
    misfits = [row.cells[place].text for row in rows if not fits_digits(roll, row.keys[place])]
    if 0 < 2 * len(misfits) < len(rows):
        return _(
            "If `{roll}` means one die for each digit, mend the key `{misfits}`, which those dice cannot show.",
            roll=roll,
            misfits=misfits[0],
        )
    return _("Add a row, or widen a range.")


def spelt(keys: Iterable[Key], words: Mapping[str, str], language: str) -> str:
    shown = [
        f"`{words.get(key, key)}`" if isinstance(key, str) else key.spelt(language) for key in islice(keys, _LISTED + 1)
    ]
    listed = joined(", ", shown[:_LISTED])
    return _("{listed} and more", listed=listed) if len(shown) > _LISTED else listed


def read_coverage(fields: dict[str, Data], titles: Sequence[str], keys: Grid, language: str) -> Coverage:
    rolls, domains = (_by_column(fields.get(name), titles, keys, language) for name in ("roll", "domain"))
    return Coverage(tuple(_demand(*entries, language) for entries in zip(rolls, domains, strict=True)), language)


def _by_column(entry: Data | None, titles: Sequence[str], keys: Grid, language: str) -> list[Data | None]:
    """A single value is meant for the first key column that holds numbers; `{Column: value}` says which is meant."""
    if entry is None:
        return [None] * len(titles)
    if isinstance(entry.value, dict):
        given = entry.fields(optional=titles)
        return [given.get(title) for title in titles]
    numeric = (at for at in range(len(titles)) if isinstance(read_keys(keys[0][at].text, language)[0], Interval))
    meant = next(numeric, 0)
    return [entry if place == meant else None for place in range(len(titles))]


def _demand(roll: Data | None, domain: Data | None, language: str, digits: str | None = None) -> _Demand | None:
    runs: list[tuple[End, End]] = []
    words: list[str] = []
    formula = chances = None
    typed = ""
    if roll:
        formula = parse_formula(Placed(digits, roll.location) if digits else roll.excerpt(), language)
        typed = roll.text().strip() if digits else formula.text
        chances = _chances(formula, roll, language)
        runs += [(number, number) for number, _ in chances.cuts]
        words += chances.words
    for part in domain.one_or_more() if domain else ():
        for key in read_keys(part.text(), language, 0):
            if isinstance(key, Interval) and key.start < key.stop:
                runs.append((key.start[0],) * 2 if key.start[0] == key.stop[0] else (first_whole(key), last_whole(key)))
            elif isinstance(key, str) and domain and isinstance(domain.value, tuple):
                words.append(part.text())
            else:
                hint = _("Write a range such as `0–10` or `ab 1`, or a list such as `[Wald, Berg]`.")
                raise part.refusal("table-wrong-domain", _("`{text}` is no range of numbers.", text=part.text()), hint)
    entry = domain or roll
    return _Demand(entry, (roll, domain), Domain.of(runs, words), formula, chances, typed) if entry else None


def _chances(formula: Formula, entry: Data, language: str) -> _Chances:
    hint = _("Write dice and numbers only, such as `2W6` or `W20 + 1`. For values that are not rolled, use `domain:`.")
    try:
        roll = Evaluation(formula, language=language).value()
    except UnknownName as unknown:
        raise entry.refusal(
            "table-wrong-roll", _("`roll:` cannot use the name `{name}`.", name=unknown.name), hint
        ) from None
    if not isinstance(roll, Distribution) or not (chances := _Chances(roll)).is_usable:
        raise entry.refusal("table-wrong-roll", _("`{text}` is no roll that picks a row.", text=formula.text), hint)
    return chances
