"""What proposals would change, in words. The terminal, the site and the wiki only lay it out."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from regelwerk.book.book import Book
from regelwerk.book.glossary import abbreviations_for
from regelwerk.book.names import definitions, page_definitions
from regelwerk.checks.proposals.impact import Impact
from regelwerk.checks.proposals.impact_text import RuleChange
from regelwerk.checks.publication import is_published, shown_findings
from regelwerk.document.diagnostics import errors_in
from regelwerk.document.walk import plain_text
from regelwerk.expression.spelling.formulas import word_rule
from regelwerk.expression.syntax import Rule
from regelwerk.messages import _, all_of, ngettext, sentences
from regelwerk.presentation.effects import Effect, Effects
from regelwerk.proposals.model import Proposal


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
        effects, odds, new = Effects(impact), len(impact.odds), impact.examples
        values, gone = len([*effects.values()]), len([*effects.removed_examples()])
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
            ngettext("It removes {count:,} example.", "It removes {count:,} examples.", gone) if gone else "",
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
    effects, where = Effects(impact), (_("Where"), _("What"))
    found = [
        Group(_("Sections"), (_("Section"),), [*effects.sections()]),
        Group(_("Rules"), (_("Rule"),), [*effects.rules()]),
        Group(_("Table cells"), (_("Table"), _("Row"), _("Column")), [*effects.cells()]),
        Group(_("Examples whose values change"), (_("Example"), _("What")), [*effects.values()]),
        Group(_("Examples that are removed"), (_("Example"), _("What")), [*effects.removed_examples()]),
        Group(_("Unmarked numbers that may be out of date"), (_("Text"), _("Rule")), [*effects.mentions()]),
        Group(_("Odds that shift"), (_("Odds"), _("Case")), [*effects.odds()]),
        Group(_("Playtests"), (_("Playtest"), _("Measure"), _("Case")), [*effects.measures()]),
        Group(_("Links that would break"), where, [*map(effects.finding, impact.links)]),
        Group(_("Problems"), where, [*map(effects.finding, impact.problems)]),
        Group(_("Clashes"), where, [effects.finding(one.diagnostic) for one in impact.clashes]),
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
        removed_examples=tuple(one for one in impact.removed_examples if is_published(whole, path_of(one[0]))),
        odds=tuple(one for one in impact.odds if is_published(whole, path_of(one.page))),
        measures=tuple(one for one in impact.measures if is_published(whole, path_of(one.page))),
        mentions=tuple(one for one in impact.mentions if is_published(whole, path_of(one.page))),
        links=tuple(shown_findings(whole, impact.links)),
        problems=tuple(shown_findings(whole, impact.problems)),
        clashes=tuple(one for one in impact.clashes if is_published(whole, one.location.path)),
    )


def _worded(impact: Impact, rule: RuleChange) -> RuleChange:
    def worded(book: Book, typed: str | None) -> str | None:
        definitions = page_definitions(book, book.pages[rule.page]) if typed and rule.page in book.pages else ()
        body = next((one.body for one in definitions if one.name == rule.name), None)
        if not isinstance(body, Rule) or body.formula is None:
            return typed
        return plain_text(word_rule(body, book.settings.language, abbreviations_for(book, rule.page)))

    if not rule.is_formula:
        return rule
    return replace(rule, old=worded(impact.before, rule.old), new=worded(impact.after, rule.new))
