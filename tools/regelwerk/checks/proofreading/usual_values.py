"""Where the bracket after a value always follows from it, it does so everywhere: `5 (−3)`, `Good (+3)`, `3 (W8)`."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from regelwerk.book.book import Book
from regelwerk.book.page import Page
from regelwerk.checks.proofreading.brackets import Tally, brackets_in, label_of
from regelwerk.checks.proofreading.check import Check, Fact, FactsByPage, Finding
from regelwerk.checks.proofreading.shown import DASHES, HIDDEN, Shown
from regelwerk.document.diagnostics import warning
from regelwerk.document.source import Span
from regelwerk.messages import _, ngettext

_UNIT = r"(?:\s?(?P<unit>[^\W\d_]{1,12}\.?|['’′%]))?"
_INSIDE = rf"(?:(?P<sign>[{DASHES}+±])\s?|(?P<die>1?[WwDd]))?(?P<number>[0-9]+(?:[.,\s][0-9]+)*){_UNIT}"
_KEY = rf"(?<![\w.,/+×*{HIDDEN}{DASHES[1:]}-])(?<![+×*/]\s)(?P<key>[0-9]+(?:[.,/][0-9]+)?|[½¼⅛⅓]){_UNIT}$"
_WORD = r"(?<![\w-])(?P<key>[^\W\d_]{3,20})(?P<unit>)$"
_WORDS, _BARE, _SIGNED = "word", " ()", " (±)"
"""Forms: `Good (+3)`, `9 (10)`, `5 (−3)`. Others have their units in them."""
_ENOUGH = 20
"""Places that agree, before a form counts as a rule of the book."""
_COMMON = 3
_RUNGS = 4

_Form = tuple[str, str]


def _gather(shown: Shown) -> Iterator[Fact]:
    for bracket in shown.derived(brackets_in):
        if not (inside := re.fullmatch(_INSIDE, bracket.inside)):
            continue
        is_signed = bool(inside["sign"]) and not inside["unit"]
        if front := re.search(_KEY, bracket.before):
            mark = "±" if inside["sign"] else "d" if inside["die"] else ""
            form = f"{front['unit'] or ''} ({mark}{inside['unit'] or ''})"
        elif is_signed and (front := re.search(_WORD, bracket.before)):
            form = _WORDS
        else:
            continue
        value = _bare(inside["number"])
        value = "-" * (value != "0" and inside["sign"] not in (None, "+", "±")) + value
        start, label = bracket.start + front.start(), label_of(shown, bracket, front.start())
        form = form.lower().replace(".", "")
        yield (
            *shown.span(start, bracket.end),
            form,
            _bare(front["key"].lower()),
            value,
            label,
            shown.text[start : bracket.end],
        )


def _bare(number: str) -> str:
    return number if number.isalnum() else re.sub(r"[.,\s](?=[0-9]{3}\b)", "", number).replace(",", ".")


class _Habits:
    def __init__(self, book: Book, facts: FactsByPage) -> None:
        self.book, self.tally = book, Tally()
        self.values: dict[tuple[_Form, str], Counter[str]] = defaultdict(Counter)
        self.spellings: dict[tuple[_Form, str, str], str] = {}
        self.scales: dict[_Form, list[tuple[float, float, str]]] = {}
        places: Counter[tuple[_Form, str, str, str]] = Counter()
        for page, its_facts in facts.items():
            game = book.game_of(page.name)
            for _start, _end, form, key, value, label, typed in its_facts:
                places[(game, form), key, value, label] += 1
                self.spellings.setdefault(((game, form), key, value), typed)
        for (form, key, value, _label), count in places.items():
            self.values[form, key][value] += count
        self.usual = {key: values.most_common(1)[0] for key, values in self.values.items()}
        for (form, key, value, label), count in places.items():
            if self.values[form, key].total() > 1:
                self.tally.add([(form, label)], value == self.usual[form, key][0], count)
        for form, label in {(form, label) for form, _key, _value, label in places}:
            if not self.tally.means_something_else((form, label)):
                self.tally.add([form], True, self.tally.right[form, label])
                self.tally.add([form], False, self.tally.wrong[form, label])

    def is_mistake(self, form: _Form, key: str, value: str, label: str) -> bool:
        usual, count = self.usual.get((form, key), (value, 0))
        if value == usual or self.tally.means_something_else((form, label)):
            return False
        values, right, wrong = self.values[form, key], self.tally.right[form], self.tally.wrong[form]
        if values[value] > 1 and count < 16 * values[value]:  # both are in use
            return False
        if form[1] == _WORDS:
            return count >= 8 * (values.total() - count) and form in self.ladders
        least = 10 if form[1] == _BARE else 2 if right >= 100 + 20 * wrong else 5
        if right < _ENOUGH or right < 12 * wrong or count < least:
            return False
        is_known = self.tally.right[form, label] > 0 or form[1] not in (_BARE, _SIGNED)
        return count >= 2 * (values.total() - count) and (is_known or _is_slip(value, usual))

    def outranked_by(self, form: _Form, key: str, value: str, label: str) -> str | None:
        """For a key too rare to have a usual value: the common one next to it, if this value is on its wrong side."""
        if not self.tally.right[form, label] or self.usual.get((form, key), ("", 0))[1] >= _COMMON:
            return None
        if form not in self.scales:
            self.scales[form] = self.scale(form)
        place, size, scale = _size(key), _size(value), self.scales[form]
        if place is None or size is None or not scale:
            return None
        at = bisect_left(scale, (place,))
        if at and size < scale[at - 1][1]:
            return scale[at - 1][2]
        return scale[at][2] if at < len(scale) and size > scale[at][1] else None

    def scale(self, form: _Form) -> list[tuple[float, float, str]]:
        """The common keys with their usual values, where the two rise together throughout."""
        if form[1] == _BARE or self.tally.right[form] < 100 + 20 * self.tally.wrong[form]:
            return []
        common = ((key, usual) for (its, key), (usual, count) in self.usual.items() if its == form and count >= _COMMON)
        sized = ((_size(key), _size(usual), key) for key, usual in common)
        scale = sorted((place, size, key) for place, size, key in sized if place is not None and size is not None)
        sizes = [size for _place, size, _key in scale]
        return scale if len(set(sizes)) > _RUNGS and sizes == sorted(sizes) else []

    @cached_property
    def ladders(self) -> set[_Form]:
        """Where words each stand for a number of their own, as names of skills or weapons do not."""
        rungs = defaultdict(set)
        for (form, key), (usual, count) in self.usual.items():
            if form[1] == _WORDS and count >= 4 and count >= 0.85 * self.values[form, key].total():
                rungs[form].add(usual)
        steady = (form for form in rungs if self.tally.right[form] >= 6 * self.tally.wrong[form])
        return {form for form in steady if len(rungs[form]) >= _RUNGS}


def _size(number: str) -> float | None:
    above, _slash, below = number.partition("/")
    try:
        return float(above) / float(below or 1)
    except (ValueError, ZeroDivisionError):
        return None


def _is_slip(value: str, usual: str) -> bool:
    one, other = _size(value), _size(usual)
    return one is not None and other is not None and (abs(one - other) <= 2 or one == -other)


def _judge(habits: _Habits, page: Page, facts: Sequence[Fact]) -> Iterator[Finding]:
    game = habits.book.game_of(page.name)
    for start, end, form, key, value, label, typed in facts:
        if habits.is_mistake((game, form), key, value, label):
            usual, count = habits.usual[(game, form), key]
            message = ngettext(
                "Here stands `{typed}`, but {count} other place has `{usual}`.",
                "Here stands `{typed}`, but {count:,} other places have `{usual}`.",
                count,
                typed=typed,
                usual=habits.spellings[(game, form), key, usual],
            )
        elif common := habits.outranked_by((game, form), key, value, label):
            usual, count = habits.usual[(game, form), common]
            message = _(
                "`{typed}` does not fit with `{usual}`, which {count:,} other places have.",
                typed=typed,
                usual=habits.spellings[(game, form), common, usual],
                count=count,
            )
        else:
            continue
        hint = _("Mend the value in the brackets, or the one in front of them.")
        yield Finding(warning("proof-unusual-value", page.source.locate(Span(start, end)), message, hint))


USUAL_VALUES = Check("usual values", _gather, _judge, _Habits)
