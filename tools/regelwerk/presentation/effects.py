"""Each single thing that a proposal changes, named as readers know it."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from regelwerk.blocks.changes import CellChange, MeasureShift
from regelwerk.blocks.outcomes import CLAIM, Wording
from regelwerk.book.actions import Action
from regelwerk.book.book import Book
from regelwerk.book.definitions import CARD, RULE, TABLE
from regelwerk.book.glossary import abbreviations_for
from regelwerk.book.names import definitions
from regelwerk.checks.proposals.impact import Impact
from regelwerk.checks.proposals.impact_text import RuleChange
from regelwerk.checks.results import results_of
from regelwerk.document.diagnostics import BookError, Diagnostic
from regelwerk.document.source import Location, Source
from regelwerk.document.walk import plain_text
from regelwerk.expression.spelling.formulas import word_formula, word_name
from regelwerk.expression.syntax.parser import parse_formula
from regelwerk.messages import Message, _, joined, pgettext, translated
from regelwerk.presentation.spots import Spot, spot_of

Pair = tuple[str | None, str | None]


class Effect(NamedTuple):
    """Its texts are messages, or an author's words."""

    page: str
    """By its name in the rules folder. A finding outside the rules has only a place."""
    names: tuple[str, ...]
    """What it concerns, from wide to narrow."""
    place: Location | None = None
    anchor: str = ""
    change: str = ""
    values: Pair | None = None
    """Old and new."""
    formulas: tuple[str, str] | None = None
    """Old and new, in place of names."""
    remark: str = ""
    is_fault: bool = False
    """Whether the remark tells of something to mend."""


@dataclass(frozen=True)
class Effects:
    impact: Impact

    def sections(self) -> Iterator[Effect]:
        for one in self.impact.sections:
            if one.old_title and one.change == "removed":
                continue
            remarks = [
                _("until now “{title}”", title=one.old_title) if one.old_title else "",
                _("only the text, not its rules") if one.keeps_its_rules else "",
            ]
            change = pgettext("impact", "renamed") if one.old_title and one.change == "added" else _change(one.change)
            title, remark = one.title or _("(top of the page)"), joined(", ", filter(None, remarks))
            yield Effect(one.page, (title,), anchor=one.anchor, change=change, remark=remark)

    def rules(self) -> Iterator[Effect]:
        """The clauses of procedures have no names that readers know, so they are counted by section."""
        for page, rules in groupby(self.impact.rules, lambda one: one.page):
            clauses: dict[tuple[str, str, str], Counter[str]] = defaultdict(Counter)
            for one in rules:
                if one.kind in (RULE.word, TABLE.word, CARD.word):
                    yield self._rule(one)
                else:
                    spot = self._spot(page, one.location, is_new=one.new is not None)
                    clauses[one.noun, spot.section, spot.anchor][one.change] += 1
            for (noun, section, anchor), changes in clauses.items():
                name = _capitalised(_("{noun} in “{section}”", noun=_(noun), section=section) if section else _(noun))
                change = _change(next(iter(changes)) if len(changes) == 1 else "changed")
                yield Effect(page, (name,), anchor=anchor, change=change)

    def cells(self) -> Iterator[Effect]:
        for one in self.impact.cells:
            yield Effect(one.page, (self._table(one), one.row, one.column), values=(one.old, one.new))

    def values(self) -> Iterator[Effect]:
        found: dict[tuple[object, ...], Effect] = {}
        for one in self.impact.values:
            if one.wording is None:
                continue
            spot = self._spot(one.page, one.location)
            names = self._example(spot, one.wording, one.kind, one.subject)
            effect = Effect(one.page, names, one.location, spot.anchor, values=one.spelt)
            if one.fails:
                effect = effect._replace(remark=_("the text would be wrong"), is_fault=True)
            elif one.spelt[0] == one.spelt[1]:
                effect = effect._replace(values=None, remark=_("the text still holds"))
            found.setdefault((one.page, one.location.line, names, effect.values, one.fails), effect)
        return iter(found.values())

    def removed_examples(self) -> Iterator[Effect]:
        """An example with a title takes one line, if nothing is left of it."""
        found: dict[tuple[str, tuple[str, ...]], Effect] = {}
        for page, outcome in self.impact.removed_examples:
            spot = self._spot(page, outcome.location)
            names = self._example(spot, outcome.wording, outcome.kind, "")
            if spot.title and spot.title not in self.impact.after.derived(_titles, page):
                names = (spot.title, "")
            found.setdefault((page, names), Effect(page, names, outcome.location, spot.anchor))
        return iter(found.values())

    def mentions(self) -> Iterator[Effect]:
        stated = {one.subject: one for one in self.impact.values}
        for one in self.impact.mentions:
            spot = self._spot(one.page, one.location, is_new=True)
            text = _("“{text}”", text=spot.sentence) if spot.sentence else joined(", ", spot.labels) or spot.section
            name = self._titled(one.page, one.name)
            if one.name not in self._defined and (value := stated.get(one.name)):
                name = self._example(self._spot(value.page, value.location), value.wording, value.kind, one.name)[1]
            yield Effect(one.page, (text, name), one.location, spot.anchor, values=(one.old, one.new))

    def odds(self) -> Iterator[Effect]:
        for one in self.impact.odds:
            title = self._titled(one.page, one.title) if one.title in self._defined else one.title
            names = joined(", ", filter(None, (title, one.series))), one.case
            yield Effect(
                one.page, names, one.location, self._spot(one.page, one.location).anchor, "", (one.old, one.new)
            )

    def measures(self) -> Iterator[Effect]:
        """A sweep in which a measure never moves clearly takes one line."""
        for _key, same in groupby(self.impact.measures, lambda one: (one.location, one.measure)):
            first, *others = cases = [*same]
            page, spot = first.page, self._spot(first.page, first.location)
            names = spot.title or spot.section, self._name(page, first.measure)
            if others and not any(one.is_clear for one in cases):
                every = _("all {count:,} cases", count=len(cases))
                yield Effect(page, (*names, every), first.location, spot.anchor, remark=_("no clear difference"))
                continue
            for one in cases:
                case = self._case(page, one.case)
                yield Effect(page, (*names, case), one.location, spot.anchor, "", (one.old, one.new), None, _shift(one))

    def finding(self, found: Diagnostic) -> Effect:
        """Below its first line, a failed example or a clash goes into what only the files show."""
        pages = [*filter(None, [self.impact.after.settings.in_rules(found.location.path)]), *self._pages]
        spot = spot_of(self.impact.after, pages, found.location)
        if spot and found.code.endswith("-failed") and (wrong := self._wrong_value(spot, found)):
            return wrong
        is_short = found.code.endswith(("-failed", "-clash"))
        message = Message(lambda language: self._without_code(translated(found.message, language), language, is_short))
        page, anchor, where = (spot.page, spot.anchor, spot.title or spot.section) if spot else ("", "", "")
        return Effect(page, (where, message), found.location, anchor)

    def _wrong_value(self, spot: Spot, found: Diagnostic) -> Effect | None:
        after = self.impact.after
        for outcome in results_of(after, after.pages[spot.page]).outcomes:
            if outcome.wording and (wrong := outcome.comparisons[:1]) and wrong[0].location == found.location:
                names = self._example(spot, outcome.wording, outcome.kind, outcome.subject)
                remark = _("the rules give {value}, not {text}", value=outcome.spelt, text=wrong[0].expected or "–")
                return Effect(spot.page, names, found.location, spot.anchor, remark=remark, is_fault=True)
        return None

    def _without_code(self, message: str, language: str, is_short: bool) -> str:
        def quoted(code: re.Match[str]) -> str:
            page = self.impact.after.pages.get(code[1])
            return translated(_("“{text}”", text=page.title if page else code[1]), language)

        return re.sub("`([^`]+)`", quoted, " ".join((message.partition("\n")[0] if is_short else message).split()))

    def _example(self, spot: Spot, wording: Wording | None, kind: str, subject: str) -> tuple[str, str]:
        """Its title, and which of its values is meant."""
        page, wording = spot.page, wording or Wording()
        names = (_("number") if one == "len" else self._name(page, one) for one in wording.names)
        parts = [wording.label, self._case(page, wording.case), wording.column, *names]
        if kind == CLAIM:
            parts = [_("“{text}”", text=spot.sentence)] if spot.sentence else [*spot.labels]
        if not any(parts):
            parts = [self._formula(page, wording.formula) if wording.formula else subject]
        return spot.title or spot.section, joined(", ", filter(None, parts))

    def _rule(self, rule: RuleChange) -> Effect:
        if rule.is_formula and rule.old and rule.new:
            return Effect(rule.page, ("",), change=_change(rule.change), formulas=(rule.old, rule.new))
        named = _capitalised(_(rule.noun)) + " " + _("“{text}”", text=self._titled(rule.page, rule.name))
        name = (rule.new or rule.old or "") if rule.is_formula else named
        return Effect(rule.page, (name,), change=_change(rule.change))

    def _table(self, cell: CellChange) -> str:
        return self._titled(cell.page, cell.table) if cell.table in self._defined else cell.table

    def _spot(self, page: str, place: Location, *, is_new: bool = False) -> Spot:
        """In today's text, if it is there."""
        books = (self.impact.before, self.impact.after)
        spots = (spot_of(book, [page], place) for book in (reversed(books) if is_new else books))
        return next(filter(None, spots), Spot(page))

    def _titled(self, page: str, name: str) -> str:
        after = self.impact.after
        return self._card_titles.get((after.game_of(page), name)) or self._name(page, name)

    def _name(self, page: str, name: str) -> str:
        book = self.impact.after
        words = word_name(name, book.settings.language, abbreviations_for(book, page))
        return words[:1].upper() + words[1:]

    def _case(self, page: str, case: str) -> str:
        """`gelbe_würfel = 4` reads „Gelbe Würfel: 4“."""
        return re.sub(r"(\w+) = ", lambda named: f"{self._name(page, named[1])}: ", case)

    def _formula(self, page: str, typed: str) -> str:
        book, language = self.impact.after, self.impact.after.settings.language
        with suppress(BookError):
            formula = parse_formula(Source("", typed), language)
            return plain_text(word_formula(formula, language, abbreviations_for(book, page)))
        return typed

    @cached_property
    def _pages(self) -> list[str]:
        return [*dict.fromkeys(one.page for one in self.impact.sections)]

    @cached_property
    def _defined(self) -> set[str]:
        return {one.name for book in (self.impact.before, self.impact.after) for one in definitions(book)}

    @cached_property
    def _card_titles(self) -> dict[tuple[str, str], str]:
        every = (one for book in (self.impact.before, self.impact.after) for one in definitions(book))
        return {(one.game, one.name): one.body.title for one in every if isinstance(one.body, Action)}


def _titles(book: Book, page: str) -> set[str]:
    """Of the page's examples."""
    outcomes = results_of(book, book.pages[page]).outcomes
    return {spot.title for one in outcomes if (spot := spot_of(book, [page], one.location))}


def _shift(shift: MeasureShift) -> str:
    if not shift.is_clear:
        return _("no clear difference")
    if shift.in_points:
        return _("{change} percentage points ({interval})", change=shift.difference, interval=shift.interval)
    return shift.difference and f"{shift.difference} ({shift.interval})"


def _change(change: str) -> str:
    added, removed = pgettext("impact", "added"), pgettext("impact", "removed")
    return {"added": added, "removed": removed}.get(change, pgettext("impact", "changed"))


def _capitalised(message: str) -> str:
    return Message(lambda language: (text := translated(message, language))[:1].upper() + text[1:])
