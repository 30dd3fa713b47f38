"""What proposals would change, in words. The terminal, the site and the wiki only lay it out."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from regelwerk.blocks.changes import MeasureShift
from regelwerk.book.book import Book
from regelwerk.book.glossary import abbreviations_for
from regelwerk.book.names import definitions, page_definitions
from regelwerk.checks.proposals.impact import Impact
from regelwerk.checks.proposals.impact_text import RuleChange
from regelwerk.checks.publication import is_published
from regelwerk.document.diagnostics import Diagnostic, errors_in
from regelwerk.document.source import Location
from regelwerk.document.walk import plain_text
from regelwerk.expression.spelling.formulas import word_rule
from regelwerk.expression.syntax import Rule
from regelwerk.messages import Message, _, all_of, joined, ngettext, pgettext, sentences, translated
from regelwerk.proposals.model import Proposal

Pair = tuple[str | None, str | None]


class Effect(NamedTuple):
    """Its texts are messages, or an author's words."""

    page: str
    """By its name in the rules folder. A finding has only a place."""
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


class Group(NamedTuple):
    title: str
    labels: tuple[str, ...]
    """Of its effects' names."""
    effects: list[Effect]


def summary(impact: Impact, asked: Sequence[Proposal]) -> Iterator[str]:
    if not impact.proposals:
        yield _("It is adopted already, so it changes nothing more.")
        return
    numbers = {one.number for one in asked}
    if partners := [one for one in impact.proposals if one.partition(".")[0] not in numbers]:
        yield _("Shown together with {ids}, since they require each other.", ids=all_of(partners))
    if impact.needs:
        yield _("Needs {ids} first. What is shown here comes on top of that.", ids=all_of(impact.needs))
    if impact.needed_by:
        yield _("Rejecting it would block {ids}.", ids=all_of(impact.needed_by))
    if impact.is_complete:
        values, odds, new = len(impact.values), len(impact.odds), impact.examples
        moved = ngettext(
            "{count:,} value changes in today's examples.", "{count:,} values change in today's examples.", values
        )
        yield sentences(
            moved if values else _("No value changes in today's examples."),
            ngettext("{count:,} figure shifts in the odds.", "{count:,} figures shift in the odds.", odds)
            if odds
            else "",
            ngettext("{count:,} measure moves in the playtests.", "{count:,} measures move in the playtests.", clear)
            if (clear := sum(one.is_clear for one in impact.measures))
            else "",
            ngettext("It brings {count:,} new example.", "It brings {count:,} new examples.", new) if new else "",
        )


def verdict(impact: Impact) -> str:
    """Whether it can be accepted. It takes the whole impact, not what readers see of it."""
    if impact.blocked_by:
        ids = all_of(impact.blocked_by)
        return _("It cannot be accepted: it requires {ids}, which the group has rejected.", ids=ids)
    if not impact.is_complete:
        return _("It cannot be applied as it stands, so what is shown here is not all.")
    if errors := sum(one.fails for one in impact.values) + len(errors_in(impact.links + impact.problems)):
        return ngettext(
            "It cannot be accepted yet: {count:,} place below would be wrong. Mend that in the proposal.",
            "It cannot be accepted yet: {count:,} places below would be wrong. Mend them in the proposal.",
            errors,
        )
    rivals = [*dict.fromkeys(one for clash in impact.clashes for one in clash.proposals if one not in impact.proposals)]
    if doubts := [*_doubts(impact)]:
        return sentences(*doubts, _("It clashes with {ids}.", ids=all_of(rivals)) if rivals else "")
    return _("It breaks nothing, but clashes with {ids}.", ids=all_of(rivals)) if rivals else _("It breaks nothing.")


def _doubts(impact: Impact) -> Iterator[str]:
    """Where it means little that no example fails."""
    kept = [_("“{title}”", title=one.title or one.page) for one in impact.sections if one.keeps_its_rules]
    has_fields = any(
        one.gathers and one.name == cell.table for one in definitions(impact.after) for cell in impact.cells
    )
    if kept and not impact.rules:
        yield _(
            "It changes only the text, and leaves the rules in {sections} as they are. Check that the two still agree.",
            sections=all_of(kept),
        )
    elif impact.sections and not (impact.rules or impact.examples or has_fields) and definitions(impact.after):
        yield _("It changes only text and no rule that runs, so no example can tell whether it works.")
    if cells := sum(one.code == "proof-overview" for one in impact.problems):
        yield ngettext(
            "{count:,} cell of an overview would be out of date.",
            "{count:,} cells of overviews would be out of date.",
            cells,
        )
    if impact.mentions:
        yield ngettext(
            "No example fails, but {count:,} unmarked number in the text may still give the old value.",
            "No example fails, but {count:,} unmarked numbers in the text may still give the old value.",
            len(impact.mentions),
        )


def groups(impact: Impact) -> list[Group]:
    """Those that are not empty."""
    sections = [
        Effect(
            one.page,
            (one.title or _("(top of the page)"),),
            anchor=one.anchor,
            change=_change(one.change),
            remark=_("only the text, not its rules") if one.keeps_its_rules else "",
        )
        for one in impact.sections
    ]
    cells = [Effect(one.page, (one.table, one.row, one.column), values=(one.old, one.new)) for one in impact.cells]
    wrong = _("the text would be wrong")
    values = [
        Effect(one.page, (one.subject,), one.location, values=(one.old, one.new), remark=wrong if one.fails else "")
        for one in impact.values
    ]
    odds = [
        Effect(
            one.page,
            (joined(", ", filter(None, (one.title, one.series))), one.case),
            one.location,
            values=(one.old, one.new),
        )
        for one in impact.odds
    ]
    mentions = [
        Effect(one.page, (one.text, one.name), one.location, values=(one.old, one.new)) for one in impact.mentions
    ]
    found = [
        Group(_("Sections"), (_("Section"),), sections),
        Group(_("Rules"), (_("Rule"),), [*map(_rule, impact.rules)]),
        Group(_("Table cells"), (_("Table"), _("Row"), _("Column")), cells),
        Group(_("Examples whose values change"), (_("Example"),), values),
        Group(_("Unmarked numbers that may be out of date"), (_("Text"), _("Rule")), mentions),
        Group(_("Odds that shift"), (_("Odds"), _("Case")), odds),
        Group(_("Playtests"), (_("Playtest"), _("Measure"), _("Case")), [*_measures(impact.measures)]),
        Group(_("Links that would break"), (_("What"),), [*map(_finding, impact.links)]),
        Group(_("Problems"), (_("What"),), [*map(_finding, impact.problems)]),
        Group(_("Clashes"), (_("What"),), [_finding(one.diagnostic) for one in impact.clashes]),
    ]
    return [group for group in found if group.effects]


def as_published(impact: Impact, whole: Book) -> Impact:
    """With rules as readers see them, and nothing of the pages that the whole book keeps back.

    A published proposal changes no text of an excluded page, but may change its values or break its links.
    """
    path_of = whole.settings.path_of
    return replace(
        impact,
        rules=tuple(_worded(impact, one) for one in impact.rules),
        cells=tuple(one for one in impact.cells if is_published(whole, path_of(one.page))),
        values=tuple(one for one in impact.values if is_published(whole, path_of(one.page))),
        odds=tuple(one for one in impact.odds if is_published(whole, path_of(one.page))),
        measures=tuple(one for one in impact.measures if is_published(whole, path_of(one.page))),
        mentions=tuple(one for one in impact.mentions if is_published(whole, path_of(one.page))),
        links=tuple(one for one in impact.links if is_published(whole, one.location.path)),
        problems=tuple(one for one in impact.problems if is_published(whole, one.location.path)),
        clashes=tuple(one for one in impact.clashes if is_published(whole, one.location.path)),
    )


def _measures(shifts: Sequence[MeasureShift]) -> Iterator[Effect]:
    """A sweep in which a measure never moves clearly takes one line."""
    for _key, same in groupby(shifts, lambda one: (one.location, one.measure)):
        first, *others = cases = [*same]
        names = first.title, first.measure.replace("_", " ")
        if others and not any(one.is_clear for one in cases):
            every = _("all {count:,} cases", count=len(cases))
            yield Effect(first.page, (*names, every), first.location, remark=_("no clear difference"))
            continue
        for one in cases:
            yield Effect(one.page, (*names, one.case), one.location, values=(one.old, one.new), remark=_shift(one))


def _shift(shift: MeasureShift) -> str:
    if not shift.is_clear:
        return _("no clear difference")
    if shift.in_points:
        return _("{change} percentage points ({interval})", change=shift.difference, interval=shift.interval)
    return shift.difference and f"{shift.difference} ({shift.interval})"


def _change(change: str) -> str:
    added, removed = pgettext("impact", "added"), pgettext("impact", "removed")
    return {"added": added, "removed": removed}.get(change, pgettext("impact", "changed"))


def _rule(rule: RuleChange) -> Effect:
    if rule.is_formula and rule.old and rule.new:
        return Effect(rule.page, ("",), change=_change(rule.change), formulas=(rule.old, rule.new))
    name = (rule.new or rule.old or "") if rule.is_formula else _(rule.noun) + f" {rule.name}"
    return Effect(rule.page, (name,), change=_change(rule.change))


def _finding(found: Diagnostic) -> Effect:
    """Below its first line, a failed example lists the rules that it used."""
    first_line = Message(lambda language: translated(found.message, language).partition("\n")[0])
    return Effect("", (first_line if found.code.endswith("-failed") else found.message,), found.location)


def _worded(impact: Impact, rule: RuleChange) -> RuleChange:
    def worded(book: Book, typed: str | None) -> str | None:
        definitions = page_definitions(book, book.pages[rule.page]) if typed and rule.page in book.pages else ()
        body = next((one.body for one in definitions if one.name == rule.name), None)
        if not isinstance(body, Rule) or body.formula is None:
            return typed
        return plain_text(word_rule(body, book.settings.language, abbreviations_for(book, rule.page)))

    if not rule.is_formula:
        return replace(rule, name=rule.name.replace("_", " "))
    return replace(rule, old=worded(impact.before, rule.old), new=worded(impact.after, rule.new))
