"""Executable blocks as the site shows them: cards, formulas, checked examples and their pictures."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from html import escape
from typing import TYPE_CHECKING

from regelwerk.blocks.outcomes import Outcome
from regelwerk.document import tree
from regelwerk.document.diagnostics import BookError
from regelwerk.document.walk import plain_text
from regelwerk.messages import _, pgettext
from regelwerk.site.html.listings import folded_listing
from regelwerk.site.html.tags import UNSEARCHED, tag

if TYPE_CHECKING:
    from regelwerk.site.html.blocks import Writer


def executable_html(writer: Writer, node: tree.Executable) -> str:
    if node.kind == "procedure":
        words = (
            "figure|state|move|part|before|after|instead|timeline|needs|impossible|roll|let|if|else|for|do|once|say|bar"
        )
        label = writer.stage.say(_("Procedure"))
        return writer.slot(folded_listing(label, node.text, words.split("|")))
    if node.kind == "action":
        with suppress(BookError):
            return _card(writer, node)
    blocks = writer.presenter.block(node)
    match node.kind, blocks:
        case "rules", (tree.List() as formulas,):
            return writer.item_list(formulas, "rw-formulas")
        case "example" | "scene" | "odds", (*caption, tree.Table() as table):
            return _example(writer, node, caption, table)
    return " ".join(writer.draft(blocks))


def _card(writer: Writer, node: tree.Executable) -> str:
    action, table = writer.presenter.card(node)
    say = writer.stage.say
    kind = say(_("Reaction")) if action.kind == "reaction" else say(pgettext("kind of card", "Action"))
    rows = tuple(row for row in table.children if plain_text(row.children[1:]) != kind or row is not table.children[0])
    table = replace(table, children=rows)  # the head says it
    head = [tag("strong", escape(action.title or _spelt_out(action.name))), tag("span", kind, "rw-card-kind")]
    return tag(
        "div", [tag("p", head, "rw-card-head"), writer.table(table, "rw-card-rows")], f"rw-card rw-{action.kind}"
    )


def _spelt_out(name: str) -> str:
    return name[:1].upper() + name[1:].replace("_", " ")


def _example(writer: Writer, node: tree.Executable, caption: list[tree.Block], table: tree.Table) -> str:
    say = writer.stage.say
    title = " ".join(writer.inlines(block.children) for block in caption if isinstance(block, tree.Paragraph))
    if not title:
        title = tag("strong", say(_("Odds")) if node.kind == "odds" else say(_("Example")))
    parts = [
        tag(
            "p",
            [tag("span", title), verdict(writer, writer.presenter.results.by_block.get(node.span, ()))],
            "rw-example-head",
        ),
        writer.slot(_picture(writer, node)),
        writer.block(table),
    ]
    return tag("div", parts, f"rw-example rw-example-{node.kind}")


def verdict(writer: Writer, outcomes: Sequence[Outcome]) -> str:
    say = writer.stage.say
    if not all(outcome.passed for outcome in outcomes):
        words, css = say(_("differs from the rules")), "rw-failed"
    elif any(outcome.is_test for outcome in outcomes):
        words, css = say(_("checked")), "rw-checked"
    else:
        words, css = say(_("computed")), "rw-checked"
    title = say(_("Worked out from the rules of this book."))
    return writer.slot(tag("span", words, f"rw-verdict {css}", title=title, **UNSEARCHED))


def _picture(writer: Writer, node: tree.Executable) -> str:
    from regelwerk.play.record import Play
    from regelwerk.site.html.pictures import odds_html, timeline_html

    results, language = writer.presenter.results, writer.stage.language
    if (scene := results.scenes.get(node.span)) and isinstance(scene.result, Play):
        return timeline_html(scene.result, scene.title, language)
    return odds_html(results.odds[node.span], language) if node.span in results.odds else ""
