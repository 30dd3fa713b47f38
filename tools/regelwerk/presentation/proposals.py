"""A patch as readers see it: its place in words, and its rule text."""

from __future__ import annotations

import re

from regelwerk.book.book import Book
from regelwerk.book.glossary import abbreviations_for
from regelwerk.book.links import relative_target
from regelwerk.book.page import Page
from regelwerk.document import tree
from regelwerk.document.diagnostics import BookError
from regelwerk.document.language import in_language
from regelwerk.document.source import Source
from regelwerk.expression.spelling.formulas import word_name
from regelwerk.proposals.applying import Step
from regelwerk.proposals.bodies import shifted
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.model import Patch
from regelwerk.proposals.overlay import own_overlay
from regelwerk.proposals.parts import find_part

# A thing in the accusative, dative and genitive, and in English.
_THINGS = {
    "page": ("die Seite", "der Seite", "der Seite", "the page"),
    "section": ("den Abschnitt", "dem Abschnitt", "des Abschnitts", "the section"),
    "paragraph": ("den Absatz", "dem Absatz", "des Absatzes", "the paragraph"),
    "table": ("die Tabelle", "der Tabelle", "der Tabelle", "the table"),
    "list": ("die Liste", "der Liste", "der Liste", "the list"),
    "block": ("den Block", "dem Block", "des Blocks", "the block"),
    "part": ("den Text", "dem Text", "des Textes", "the text"),
}
# The German words with the case that they take, and the English ones.
_OPERATIONS = {
    "before": ("vor", 1, "before"),
    "after": ("nach", 1, "after"),
    "start": ("am Anfang", 2, "at the start of"),
    "end": ("am Ende", 2, "at the end of"),
    "replace": ("ersetzt", 0, "replaces"),
    "substitute": ("in", 1, "in"),
}


def step_of(book: Book, patch: Patch) -> Step | None:
    """How the patch changes its page on its proposal's own overlay. None once it is adopted, or if it has no place."""
    base = book.standing
    overlay = own_overlay(base, catalog_of(base).by_id[patch.proposal])
    return next((step for step in overlay.steps if step.patch is patch), None)


def rule_text(book: Book, patch: Patch) -> tuple[Book, Page]:
    """The patch's text with the heading levels of its place, as a page of its own, and the book to present it in.

    The page has the target page's name and path, so its links and names resolve as they will there.
    """
    base = book.standing
    overlay = own_overlay(base, catalog_of(base).by_id[patch.proposal]).book
    level = step.level if (step := step_of(base, patch)) else _adopted_level(base, patch)
    try:
        body = patch.body if level is None or patch.do == "substitute" else shifted(patch, level)
    except BookError:
        body = patch.body
    source = Source.joined(f"{base.settings.rules}/{patch.place.page}", [body.piece(0, len(body.text))])
    return overlay, Page(patch.place.page, source, base.settings.wiki.naming)


def place_in_words(book: Book, patch: Patch) -> tuple[tree.Inline, ...]:
    """„Kampf, Abschnitt „Parade“: ersetzt den Absatz „Dauer“.“ Its link starts from the proposal's file."""
    language, place = book.settings.language, patch.place
    page = book.pages.get(place.page)
    if page is None or patch.do == "create":
        return (tree.Text(in_language(language, "Neue Seite ", "New page ")), tree.Code(place.page), tree.Text("."))
    link = tree.Link(relative_target(patch.location.path, page.path), (tree.Text(page.title),))
    within = ""
    if place.block and (place.section or place.part):
        within = f", {_thing(book, patch, 'part' if place.part else 'section', 0).partition(' ')[2]}"
    return (link, tree.Text(f"{within}: {_operation(book, patch)}."))


def _operation(book: Book, patch: Patch) -> str:
    language, place = book.settings.language, patch.place
    kind = place.block[0] if place.block else "part" if place.part else "section" if place.section else "page"
    do = {"before": "start", "after": "end"}.get(patch.do, patch.do) if kind == "page" else patch.do
    german, case, english = _OPERATIONS[do]
    if do == "replace" and not patch.body.text:
        german, english = "streicht", "removes"
    words = f"{in_language(language, german, english)} {_thing(book, patch, kind, case)}"
    if patch.until:
        words += in_language(language, " bis vor ", " up to ") + _quoted(patch.until, language)
    if do == "substitute" and re.fullmatch(r"\{.*:.*\}", patch.old):  # a scene's `expect`, which readers never see
        return _in(words) + in_language(language, " wird das Beispiel nachgerechnet", ", the example is recomputed")
    if do == "substitute":
        typed = patch.old, patch.body.text
        read = tuple(map(_as_read, typed))
        old, new = (_quoted(text, language) for text in (typed if read[0] == read[1] else read))
        words = _in(words) + in_language(language, f" wird {old} zu {new}", f", {old} becomes {new}")
        words += in_language(language, f" ({patch.count}-mal)", f" ({patch.count} times)") if patch.count > 1 else ""
    return words


def _thing(book: Book, patch: Patch, kind: str, case: int) -> str:
    language, place = book.settings.language, patch.place
    words = in_language(language, _THINGS[kind][case], _THINGS[kind][3])
    if kind == "section":
        if place.occurrence:
            article, _, noun = words.partition(" ")
            words = f"{article} {_ordinal(place.occurrence, language)} {noun}"
        return f"{words} {_quoted(' › '.join(step.strip() for step in place.section.split('>')), language)}"
    if kind == "part" and place.part:
        number, name = place.part
        words += in_language(language, f" von Vorschlag {number}", f" of proposal {number}")
        return words + (in_language(language, f" (Teil {name})", f" (part {name})") if name else "")
    if place.block and place.block[1].lower() not in ("", "true"):
        wanted = place.block[1]
        if place.block[0] != "paragraph" and wanted.isidentifier():
            wanted = word_name(wanted, language, abbreviations_for(book, place.page))
        return f"{words} {wanted}" if wanted.isdigit() else f"{words} {_quoted(wanted.rstrip('.:'), language)}"
    return words


def _in(words: str) -> str:
    return (
        words.replace("in dem ", "im ", 1)
        .replace("in der Seite", "auf der Seite", 1)
        .replace("in the page", "on the page")
    )


def _as_read(markdown: str) -> str:
    """Without bold marks and the formulas of claims."""
    return re.sub(r"\[([^\]]+)\]\{=[^}]*\}", r"\1", markdown).replace("**", "")


def _ordinal(number: int, language: str) -> str:
    words = in_language(language, ("ersten", "zweiten", "dritten"), ("first", "second", "third"))
    return words[number - 1] if number <= len(words) else in_language(language, f"{number}.", f"no. {number}")


def _quoted(text: str, language: str) -> str:
    return in_language(language, f"„{text}“", f"“{text}”")


def _adopted_level(book: Book, patch: Patch) -> int | None:
    blocks = find_part(book.pages[patch.place.page], patch) if patch.place.page in book.pages else ()
    return min((block.level for block in blocks if isinstance(block, tree.Heading)), default=None)
