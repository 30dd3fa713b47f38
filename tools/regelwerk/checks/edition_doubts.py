"""Slips by which an edition would publish what it is meant to leave out."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Collection, Iterator

from regelwerk.book.book import Book
from regelwerk.book.editions import Edition, Named, patterns_for
from regelwerk.book.exclusion import Exclusion
from regelwerk.book.page import Page
from regelwerk.checks.editions import audience_of, edition_named, house_rule_ids
from regelwerk.document import tree
from regelwerk.document.diagnostics import BookError, Diagnostic, collecting, error, errors_in, nearest, warning
from regelwerk.document.dialect import FENCE, VERBATIM
from regelwerk.document.source import Location, Span
from regelwerk.document.walk import walk
from regelwerk.messages import N_, _

_MARKERS = r"(?:[ \t>*+-]|(?:\d++[.)]|:)[ \t]|\[\^[^\]\n]++\]:)*+"
"""Of the quotes, list items, definitions and footnotes that start on a line."""
_HEAD = re.compile(
    rf"{FENCE}|{VERBATIM}|(?:^{_MARKERS}(?:!!+|\?\?\?+\+?|:::+)[ \t\u00a0{{.]*+|\[! *+|<(?:div|aside|wrap|section)\b"
    r"""(?:[^<>\n]*?\bclass=["']?| ++))(?P<kinds>\w[\w .-]*+)""",
    re.MULTILINE | re.IGNORECASE,
)
"""Whatever looks like the start of a box, outside code and comments."""
_HOW = N_("Start it with a line `!!! {word}`, and indent all its text by four spaces.")


def checked_edition(book: Book, name: str) -> Edition:
    """It is refused where a slip is all but certain."""
    edition = edition_named(book.settings, name)
    if errors := errors_in(doubts_about(book, edition)):
        raise BookError(*errors)
    return edition


def check_editions(book: Book) -> set[Diagnostic]:
    """Warnings, since the whole book is none the worse."""
    return {one.as_warning() for edition in book.settings.editions for one in doubts_about(book, edition)}


def doubts_about(book: Book, edition: Edition) -> list[Diagnostic]:
    found = [*_idle(book, edition)]
    with collecting(found):
        house_rule_ids(book, edition)
    for page in _pages(book) if edition.words else ():
        is_left_out = page.name in book.pages and edition.by_path.covers(page.name)
        if not (is_left_out or audience_of(page) & edition.kinds or book.settings.excludes(page.path)):
            found += _on_page(page, edition)
    return found


def _pages(book: Book) -> list[Page]:
    return [*book.pages.values(), *book.proposal_pages.values()]


def _idle(book: Book, edition: Edition) -> Iterator[Diagnostic]:
    files = [*book.pages, *book.media]
    folders = {folder + "/" for name in files for folder in _above(name)}
    used = {word for page in _pages(book) for word in (*audience_of(page), *page.derived(_heads).values())}
    used |= {
        word for page in book.proposal_pages.values() for word in edition.kinds if word in page.source.text.lower()
    }
    for one in edition.words:
        if one.text not in used:
            yield _matches_nothing(one, edition, [*used, *folders, *book.pages])
    for one in edition.paths:
        if not any(map(Exclusion("", patterns_for(one.text), one.location).covers, files)):
            yield _matches_nothing(one, edition, [*folders, *files, *used])


def _above(name: str) -> Iterator[str]:
    while name := posixpath.dirname(name):
        yield name


def _matches_nothing(given: Named, edition: Edition, known: Collection[str]) -> Diagnostic:
    message = _(
        "`{text}` matches no box, audience or file, so the edition `{name}` leaves nothing out for it.",
        text=given.text,
        name=edition.name,
    )
    last = posixpath.basename(given.text.rstrip("/")).removesuffix(".md").lower()
    elsewhere = (
        one for one in sorted(known) if posixpath.basename(one.rstrip("/")).removesuffix(".md").lower() == last
    )
    others = sorted(set(known) - edition.kinds)
    if meant := next(elsewhere, None) or nearest(given.text, others, cutoff=0.75):
        return error("edition-matches-nothing", given.location, message, _("Did you mean `{name}`?", name=meant))
    hint = _("Name a kind of box, or a page or folder as seen from inside the rules folder. Or remove it.")
    return warning("edition-matches-nothing", given.location, message, hint)


def _heads(page: Page) -> dict[Span, str]:
    """Each word, in lower case."""
    text = page.source.text
    heads = (one for one in _HEAD.finditer(text) if one["kinds"]) if re.search(r"!!|\?\?\?|:::|\[!|<", text) else ()
    words = (word for head in heads for word in re.compile(r"\w[\w-]*").finditer(text, *head.span("kinds")))
    return {Span(*word.span()): word[0].lower() for word in words}


def _on_page(page: Page, edition: Edition) -> Iterator[Diagnostic]:
    from regelwerk.markdown.left_out import kinds_of

    text, heads = page.source.text, page.derived(_heads)
    for word in sorted(audience_of(page)):
        yield from _near_miss(word, page.source.locate(max(0, text.lower().find("audience"))), edition)
    nodes = walk(page.document) if edition.kinds.intersection(heads.values()) else ()
    boxes = [
        one.span
        for one in nodes
        if isinstance(one, tree.Admonition | tree.Quote) and kinds_of(one, text) & edition.kinds
    ]
    for span, word in heads.items():
        place, box = page.source.locate(span), next((one for one in boxes if span.start in range(*one)), None)
        if box is None and word not in edition.kinds:
            yield from _near_miss(word, place, edition)
        elif box is None:
            message = _("This is not read as a box, so the edition `{name}` would show it.", name=edition.name)
            yield error("edition-would-show", place, message, _(_HOW, word=word))
        elif box and word in edition.kinds and "\n" not in text[slice(*box)] and _lacks_its_text(text, box):
            message = _(
                "The text below is not inside this box, so the edition `{name}` would show it.", name=edition.name
            )
            yield error("edition-would-show", place, message, _(_HOW, word=word))


def _lacks_its_text(text: str, box: Span) -> bool:
    """A box may be nothing but a title, if a blank line or the next item of a list follows it."""
    head, below = text[slice(*box)], text[box.end :]
    has_title = bool(re.search(r'["„“]|\]\S* +\S', head))
    is_item = re.fullmatch(r" *(?:[-+*]|\d+[.)]) +", text[text.rfind("\n", 0, box.start) + 1 : box.start])
    if has_title and is_item and re.match(rf"\n {{,{len(is_item[0]) - 2}}}(?:[-+*]|\d+[.)]) ", below):
        return False
    return bool(re.match(r"\n *\S|\n\s*\n +\S", below) if has_title else re.match(r"\s*[^#\s]", below))


def _near_miss(word: str, place: Location, edition: Edition) -> Iterator[Diagnostic]:
    if meant := nearest(word, sorted(edition.kinds), cutoff=0.75):
        message = _("The edition `{name}` shows this, since it leaves out no `{word}`.", name=edition.name, word=word)
        yield warning("edition-would-show", place, message, _("Did you mean `{name}`?", name=meant))
