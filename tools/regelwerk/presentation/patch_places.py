"""A patch's place in words."""

from __future__ import annotations

import re

from regelwerk.book.book import Book
from regelwerk.book.glossary import abbreviations_for
from regelwerk.book.links import relative_target
from regelwerk.document import tree
from regelwerk.expression.spelling.formulas import word_name
from regelwerk.messages import N_, _, ngettext, pgettext, translated
from regelwerk.presentation.unseen_edits import edits_unseen
from regelwerk.proposals.model import Patch

_PHRASES = {
    "page": {
        "before": N_("at the start of the page"),
        "after": N_("at the end of the page"),
        "start": N_("at the start of the page"),
        "end": N_("at the end of the page"),
        "replace": N_("replaces the page"),
        "delete": N_("removes the page"),
        "substitute": N_("on the page"),
    },
    "section": {
        "before": N_("before the section {name}"),
        "after": N_("after the section {name}"),
        "start": N_("at the start of the section {name}"),
        "end": N_("at the end of the section {name}"),
        "replace": N_("replaces the section {name}"),
        "delete": N_("removes the section {name}"),
        "substitute": N_("in the section {name}"),
    },
    "nth section": {
        "before": N_("before the {nth} section {name}"),
        "after": N_("after the {nth} section {name}"),
        "start": N_("at the start of the {nth} section {name}"),
        "end": N_("at the end of the {nth} section {name}"),
        "replace": N_("replaces the {nth} section {name}"),
        "delete": N_("removes the {nth} section {name}"),
        "substitute": N_("in the {nth} section {name}"),
    },
    "part": {
        "before": N_("before the text of proposal {name}"),
        "after": N_("after the text of proposal {name}"),
        "start": N_("at the start of the text of proposal {name}"),
        "end": N_("at the end of the text of proposal {name}"),
        "replace": N_("replaces the text of proposal {name}"),
        "delete": N_("removes the text of proposal {name}"),
        "substitute": N_("in the text of proposal {name}"),
    },
    "paragraph": {
        "before": N_("before the paragraph {name}"),
        "after": N_("after the paragraph {name}"),
        "start": N_("at the start of the paragraph {name}"),
        "end": N_("at the end of the paragraph {name}"),
        "replace": N_("replaces the paragraph {name}"),
        "delete": N_("removes the paragraph {name}"),
        "substitute": N_("in the paragraph {name}"),
    },
    "table": {
        "before": N_("before the table {name}"),
        "after": N_("after the table {name}"),
        "start": N_("at the start of the table {name}"),
        "end": N_("at the end of the table {name}"),
        "replace": N_("replaces the table {name}"),
        "delete": N_("removes the table {name}"),
        "substitute": N_("in the table {name}"),
    },
    "list": {
        "before": N_("before the list {name}"),
        "after": N_("after the list {name}"),
        "start": N_("at the start of the list {name}"),
        "end": N_("at the end of the list {name}"),
        "replace": N_("replaces the list {name}"),
        "delete": N_("removes the list {name}"),
        "substitute": N_("in the list {name}"),
    },
    "block": {
        "before": N_("before the block {name}"),
        "after": N_("after the block {name}"),
        "start": N_("at the start of the block {name}"),
        "end": N_("at the end of the block {name}"),
        "replace": N_("replaces the block {name}"),
        "delete": N_("removes the block {name}"),
        "substitute": N_("in the block {name}"),
    },
}
"""By what is meant, and what is done with it. In German each takes its own case."""


def place_in_words(book: Book, patch: Patch, language: str = "") -> tuple[tree.Inline, ...]:
    """„Kampf, Abschnitt „Parade“: ersetzt den Absatz „Dauer“.“ Its link starts from the proposal's file."""
    language, place = language or book.settings.language, patch.place
    page = book.pages.get(place.page)
    if page is None or patch.do == "create":
        return tree.Text(translated(_("New page") + " ", language)), tree.Code(place.page), tree.Text(".")
    link = tree.Link(relative_target(patch.location.path, page.path), (tree.Text(page.title),))
    within = ", " + _surroundings(patch) if place.block and (place.section or place.part) else ""
    return link, tree.Text(translated(within + ": " + _operation(book, patch, language) + ".", language))


def _surroundings(patch: Patch) -> str:
    if patch.place.part:
        return _("text of proposal {name}", name=_part(*patch.place.part))
    if number := patch.place.occurrence:
        return _("{nth} section {name}", nth=_nth(number, has_article=False), name=_section(patch))
    return _("section {name}", name=_section(patch))


def _operation(book: Book, patch: Patch, language: str) -> str:
    kind, name = _meant(book, patch, language)
    nth = _nth(patch.place.occurrence or 1, has_article=True)
    phrase = _(_PHRASES[kind]["delete" if patch.deletes else patch.do], name=name, nth=nth)
    where = translated(phrase, language).rstrip()  # a block may have no name
    if patch.until:
        return _("{where} up to {end}", where=where, end=_quoted(patch.until))
    if patch.do != "substitute":
        return where
    if edits_unseen(book, patch):
        return _("{where}, in text that readers do not see", where=where)
    if re.fullmatch(r"\{.*:.*\}", patch.old):  # a scene's `expect`, which readers never see
        return _("{where}, the example is recomputed", where=where)
    typed = tuple(map(book.settings.dialect.without_comments, (patch.old, patch.body.text)))
    read = tuple(map(_as_read, typed))
    old, new = map(_quoted, typed if read[0] == read[1] else read)
    return ngettext(
        "{where}, {old} becomes {new}",
        "{where}, {old} becomes {new} ({count} times)",
        patch.count,
        where=where,
        old=old,
        new=new,
    )


def _meant(book: Book, patch: Patch, language: str) -> tuple[str, str]:
    """Its key in `_PHRASES`, and its name."""
    place = patch.place
    if place.block:
        kind, wanted = place.block
        if wanted.lower() in ("", "true"):
            return kind, ""
        if kind != "paragraph" and wanted.isidentifier():
            wanted = word_name(wanted, language, abbreviations_for(book, place.page))
        return kind, wanted if wanted.isdigit() else _quoted(wanted.rstrip(".:"))
    if place.part:
        return "part", _part(*place.part)
    if place.section:
        return "nth section" if place.occurrence else "section", _section(patch)
    return "page", ""


def _section(patch: Patch) -> str:
    return _quoted(" › ".join(step.strip() for step in patch.place.section.split(">")))


def _part(number: str, name: str) -> str:
    return _("{id} (part {name})", id=number, name=name) if name else number


def _nth(number: int, has_article: bool) -> str:
    if has_article:
        words = (
            pgettext("the … section", "first"),
            pgettext("the … section", "second"),
            pgettext("the … section", "third"),
        )
    else:
        words = pgettext("… section", "first"), pgettext("… section", "second"), pgettext("… section", "third")
    return words[number - 1] if number <= len(words) else pgettext("… section", "no. {number}", number=number)


def _as_read(markdown: str) -> str:
    """Without bold marks, the targets of links and the formulas of claims."""
    return re.sub(r"(?<!!)\[([^\]]+)\](?:\{=[^}]*\}|\([^()]*\))", r"\1", markdown).replace("**", "")


def _quoted(text: str) -> str:
    return _("“{text}”", text=text)
