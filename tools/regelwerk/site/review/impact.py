"""What a proposal would change beyond its words."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from html import escape

from regelwerk.book.book import Book
from regelwerk.book.glossary import abbreviations_for
from regelwerk.book.names import page_definitions
from regelwerk.checks.proposals.impact import Impact
from regelwerk.checks.proposals.impact_text import RuleChange
from regelwerk.checks.publishing import is_published
from regelwerk.document.walk import plain_text
from regelwerk.expression.spelling.formulas import word_rule
from regelwerk.expression.syntax import Rule
from regelwerk.site.html.tags import UNSEARCHED, tag
from regelwerk.site.review.changes import marked_words
from regelwerk.site.review.status_marks import page_link, page_title
from regelwerk.site.stage import Stage

_UNFOLDED_ROWS = 6


def impact_html(stage: Stage, here: str, impact: Impact) -> str:
    say, impact = stage.say, _on_published_pages(stage, impact)
    changes = {"added": say("neu", "new"), "changed": say("geändert", "changed"), "removed": say("entfällt", "removed")}
    fails = tag(
        "strong", say("Der Text nennt noch den alten Wert.", "The text still gives the old value."), "rw-failed"
    )
    sections = [
        [
            page_link(stage, here, one.page, one.anchor, _path(page_title(stage, one.page), one.title)),
            changes[one.change],
        ]
        for one in impact.sections
    ]
    rules = [[_rule(stage, impact, one), changes[one.change]] for one in impact.rules]
    cells = [[escape(_path(one.table, one.row, one.column)), _shift(one.old, one.new)] for one in impact.cells]
    values = [
        [
            f"{page_link(stage, here, one.page)}: {escape(one.subject)}",
            f"{_shift(one.old, one.new)} {fails * one.fails}",
        ]
        for one in impact.values
    ]
    odds = [[escape(_path(one.title, one.series, one.case)), _shift(one.old, one.new)] for one in impact.odds]
    findings = [*impact.links, *impact.problems, *(clash.diagnostic for clash in impact.clashes)]
    problems = [
        [tag("code", escape(str(one.location))), tag("span", escape(one.message), lang="en")] for one in findings
    ]
    groups = [
        _group(say("Abschnitte", "Sections"), sections),
        _group(say("Formeln, Tabellen und Aktionen", "Formulas, tables and actions"), rules),
        _group(say("Tabellenwerte", "Table cells"), cells),
        _group(say("Werte in Beispielen", "Values in examples"), values),
        _group(say("Chancen", "Odds"), odds),
        _group(say("Probleme", "Problems"), problems),
    ]
    return tag("div", [tag("p", _summary(stage, impact)), *groups], "rw-impact", **UNSEARCHED)


def _on_published_pages(stage: Stage, impact: Impact) -> Impact:
    """A published proposal changes no text of an excluded page, but may change its values or break its links."""
    addresses = stage.addresses
    return replace(
        impact,
        cells=tuple(one for one in impact.cells if not addresses.is_hidden(one.page)),
        values=tuple(one for one in impact.values if not addresses.is_hidden(one.page)),
        odds=tuple(one for one in impact.odds if not addresses.is_hidden(one.page)),
        links=tuple(one for one in impact.links if is_published(addresses.whole, one.location.path)),
        problems=tuple(one for one in impact.problems if is_published(addresses.whole, one.location.path)),
        clashes=tuple(one for one in impact.clashes if is_published(addresses.whole, one.location.path)),
    )


def _summary(stage: Stage, impact: Impact) -> list[str]:
    say, count = stage.say, impact.examples
    sentences = []
    if len(numbers := dict.fromkeys(number.partition(".")[0] for number in impact.proposals)) > 1:
        listed = ", ".join(numbers)
        sentences.append(
            say(
                f"Die Vorschläge {listed} gehen nur zusammen, deshalb steht hier ihre gemeinsame Wirkung.",
                f"Proposals {listed} only go together, so this is their joint effect.",
            )
        )
    if count:
        brings = say("Geprüfte Beispiele und Zahlen, die hinzukommen", "Checked examples and numbers that are added")
        sentences.append(f"{brings}: {count}.")
    if not impact.values and not impact.odds and not impact.problems:
        sentences.append(say("Kein Beispiel ändert sein Ergebnis.", "No example changes its result."))
    return sentences


def _group(label: str, rows: Sequence[Iterable[str]]) -> str:
    if not rows:
        return ""
    table = tag("table", tag("tbody", (tag("tr", (tag("td", cell) for cell in row)) for row in rows)), "rw-effects")
    summary = tag("summary", [label, tag("span", str(len(rows)), "rw-number")])
    return tag("details", [summary, table], "rw-fold", open=len(rows) <= _UNFOLDED_ROWS)


def _rule(stage: Stage, impact: Impact, rule: RuleChange) -> str:
    if rule.kind != "rule":
        kind = stage.say("Tabelle", "Table") if rule.kind == "table" else stage.say("Aktionskarte", "Action card")
        return f"{kind} {tag('em', escape(rule.name.replace('_', ' ')))}"
    old, new = (
        escape(_worded(stage, book, rule) or typed or "")
        for book, typed in ((impact.before, rule.old), (impact.after, rule.new))
    )
    if rule.old is None or rule.new is None:
        return old if rule.new is None else new
    return "<br>".join(marked_words(old, new))


def _worded(stage: Stage, book: Book, rule: RuleChange) -> str:
    definitions = page_definitions(book, book.pages[rule.page]) if rule.page in book.pages else ()
    body = next((one.body for one in definitions if one.name == rule.name), None)
    if not isinstance(body, Rule) or body.formula is None:
        return ""
    return plain_text(word_rule(body, stage.language, abbreviations_for(book, rule.page)))


def _shift(old: str | None, new: str | None) -> str:
    sides = (tag(name, escape(text)) for name, text in (("del", old), ("ins", new)) if text)
    return " → ".join(sides)


def _path(*steps: str) -> str:
    return " › ".join(dict.fromkeys(filter(None, steps)))
