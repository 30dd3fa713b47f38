"""A range or an average that stands with its dice is the one that they give: `2–12 (2W6)`, `58 (10d10 + 3)`."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from math import ceil, floor
from typing import NamedTuple

from regelwerk.book.book import Book
from regelwerk.book.page import Page
from regelwerk.checks.proofreading.brackets import Bracket, Tally, brackets_in, label_of
from regelwerk.checks.proofreading.check import Check, Fact, FactsByPage, Finding
from regelwerk.checks.proofreading.dice import DIE, ROLL, read_roll
from regelwerk.checks.proofreading.row_keys import spelt
from regelwerk.checks.proofreading.shown import DASHES, HIDDEN, Shown
from regelwerk.document.diagnostics import warning
from regelwerk.document.source import Span
from regelwerk.messages import _

_NUMBER = r"[0-9]{1,3}(?:[.,][0-9]{3})+|[0-9]{1,6}(?:[.,]5)?"
_VALUE = rf"(?P<first>{_NUMBER})(?:\s?(?:[{DASHES}]|\sbis\s|\sto\s)\s?(?P<last>{_NUMBER}))?"
_UNIT = r"(?:\s?(?P<unit>[^\W\d_]{1,14}\.?(?: [^\W\d_]{1,14})?))?"
_ALONE = rf"(?<![\w.,/+×*%{HIDDEN}{DASHES[1:]}-])(?<![+×*/]\s)"
_AVERAGE = r"(?i:[Ø⌀∅]|avg\.?|average(?: of)?|mean|durchschnitt(?:lich)?|im (?:schnitt|mittel|durchschnitt)|mittelwert)"
_NO_AMOUNT = frozenset(
    ("level", "levels", "stufe", "stufen", "grad", "rang", "rank", "tier", "dc", "sg", "mw", "page", "seite", "s", "p")
) | frozenset(("or", "oder", "table", "tabelle", "room", "raum", "rolled", "rolls", "würfelt", "recharge", "on", "bei"))
_ORDINAL = r"(?i)\} (?:st|nd|rd|th|level|stufe|grad)\b"
_DELIBERATE = 3


class _Stated(NamedTuple):
    start: int
    end: int
    form: str
    """What stands where, such as `average, dice` or `dice, range hp`. Each form may mean something of its own."""
    label: str
    dice: str
    first: float
    last: float | None
    low: int
    high: int
    thrown: int
    sides: int
    has_bonus: bool

    @property
    def mean(self) -> float:
        return (self.low + self.high) / 2

    @property
    def is_rounded(self) -> bool:
        return self.last is None and self.first != self.mean > 1

    @property
    def holds(self) -> bool:
        if self.last is None:
            return abs(self.first - self.mean) < 1 or (self.mean < 1 and self.first in (0, 1))
        return self.last == self.high and (self.first == self.low or (self.low < 1 and self.first in (0, 1)))


def _gather(shown: Shown) -> Iterator[Fact]:
    for bracket in shown.derived(brackets_in):
        if re.search(DIE, bracket.inside):
            dice = re.fullmatch(rf"(?P<dice>{ROLL})(?: [^\W\d_]{{2,14}})?", bracket.inside)
            value = dice and re.search(rf"{_ALONE}{_VALUE}{_UNIT}$", bracket.before)
            if dice and value:
                unit = value["unit"] or dice[0][dice.end("dice") :]
                yield from _fact(shown, bracket, value.start(), value, dice["dice"], f"{{}} {unit}, dice")
        elif re.search(DIE, bracket.before):
            value = re.fullmatch(rf"(?P<said>{_AVERAGE}:?\s?)?{_VALUE}{_UNIT}", bracket.inside)
            dice = value and re.search(rf"{_ALONE}(?P<dice>{ROLL}){_UNIT}$", bracket.before)
            if dice and value:
                form = "said" if value["said"] else f"dice {dice['unit'] or ''}, {{}} {value['unit'] or ''}"
                yield from _fact(shown, bracket, dice.start(), value, dice["dice"], form)


def _fact(shown: Shown, bracket: Bracket, at: int, value: re.Match[str], dice: str, form: str) -> Iterator[Fact]:
    label = label_of(shown, bracket, at)
    is_share = re.search(r"[0-9½¼]\s$", bracket.before[:at]) and not dice[0].isdigit()  # `1/2 d8`
    if (roll := read_roll(dice)) and label not in _NO_AMOUNT and not is_share and not re.search(_ORDINAL, form):
        first, last = _number(value["first"]), _number(value["last"]) if value["last"] else None
        form = form.lower().format("average" if last is None else "range")
        said = roll.low, roll.high, len(roll.sides), roll.sides[0], roll.has_bonus
        yield *shown.span(bracket.start + at, bracket.end), form, label, dice, first, last, *said


def _number(text: str) -> float:
    return int(text[:-2]) + 0.5 if re.search("[.,]5$", text) else int(re.sub("[.,]", "", text))


class _Habits:
    def __init__(self, book: Book, facts: FactsByPage) -> None:
        self.book, self.tally = book, Tally()
        self.rounded: Counter[tuple[str, bool]] = Counter()
        self.dice: dict[Hashable, set[str]] = defaultdict(set)
        self.pages: dict[Hashable, set[str]] = defaultdict(set)
        self.surplus: dict[Hashable, set[str]] = defaultdict(set)
        for page, its_facts in facts.items():
            game = book.game_of(page.name)
            for one in map(_Stated._make, its_facts):
                self.tally.add(self.groups(page, game, one), holds := one.holds)
                if holds:
                    self.dice[game, one.form].add(one.dice)
                    self.rounded[game, one.first > one.mean] += one.is_rounded
                else:
                    self.pages[one.dice, one.first, one.last].add(page.name)
                    self.surplus[_surplus(one)].add(one.dice)

    def groups(self, page: Page, game: str, one: _Stated) -> tuple[Hashable, ...]:
        form = game, one.form
        return form, (form, one.thrown > 1), (form, "label", one.label), (form, "page", page.name)

    def rounds_up(self, game: str) -> bool | None:
        """None unless the book nearly always rounds one way."""
        down, up = self.rounded[game, False], self.rounded[game, True]
        return up > down if max(up, down) >= max(20, 15 * min(up, down)) else None

    def is_mistake(self, page: Page, one: _Stated) -> bool:
        game = self.book.game_of(page.name)
        if one.holds:
            return one.is_rounded and self.rounds_up(game) is (one.first < one.mean)
        if one.form == "said":
            return True
        form, kind, *narrower = self.groups(page, game, one)
        if any(map(self.tally.means_something_else, (form, kind, *narrower))) or self.is_deliberate(one):
            return False
        right, wrong = self.tally.right[form], self.tally.wrong[form]
        is_part = one.last is not None and one.low <= one.first <= one.last <= one.high
        if is_part and one.thrown == 1 and not one.has_bonus:  # `5–6 (W6)` is a chance
            return self.tally.right[kind] >= 10 * self.tally.wrong[kind]
        if re.match(r"average [^,]", one.form) and len(self.dice[form]) < _DELIBERATE:
            return False  # `2 daggers (1d4)` is right only by chance
        if right >= 3 * wrong:
            return True
        return wrong <= max(2, right) and _speaks_for_itself(one, is_alone=not right, is_part=is_part)

    def is_deliberate(self, one: _Stated) -> bool:
        """The most that the dice give. Or it recurs, as it is or as the same surplus for a kind of die."""
        if one.last is None and one.first == one.high and one.thrown > 1:
            return True
        is_surplus = one.last is None and one.first - one.mean >= 2 and len(self.surplus[_surplus(one)]) > _DELIBERATE
        return is_surplus or len(self.pages[one.dice, one.first, one.last]) >= _DELIBERATE


def _surplus(one: _Stated) -> Hashable:
    return one.form, one.sides, one.first - floor(one.mean)


def _speaks_for_itself(one: _Stated, *, is_alone: bool, is_part: bool) -> bool:
    """Where the book has too few such places to show what it means by them."""
    if one.last is not None:
        has_one_end = one.first == one.low or one.last == one.high
        return has_one_end and not (is_alone and is_part and not one.has_bonus)
    if is_alone:
        return one.form == "average , dice" and one.thrown > 1 and one.has_bonus and one.low <= one.first < one.high
    return one.thrown > 1 or one.has_bonus


def _judge(habits: _Habits, page: Page, facts: Sequence[Fact]) -> Iterator[Finding]:
    for one in map(_Stated._make, facts):
        if not habits.is_mistake(page, one):
            continue
        place, hint = page.source.locate(Span(one.start, one.end)), _("Mend the number or the dice.")
        if one.last is not None:
            ranges = {"actual": spelt([(one.low, one.high)]), "stated": spelt([(one.first, one.last)])}
            message = _("`{dice}` gives {actual}, not {stated}.", dice=one.dice, **ranges)
            yield Finding(warning("proof-dice-range", place, message, hint))
            continue
        message = _(
            "`{dice}` gives {actual:g} on average, not {stated:g}.", dice=one.dice, actual=one.mean, stated=one.first
        )
        if one.mean % 1 and (is_up := habits.rounds_up(habits.book.game_of(page.name))) is not None:
            usual = ceil(one.mean) if is_up else floor(one.mean)
            hint = _("Rounded as elsewhere in the book, that is {usual}. Mend the number or the dice.", usual=usual)
        yield Finding(warning("proof-dice-average", place, message, hint))


DICE_VALUES = Check("dice values", _gather, _judge, _Habits)
