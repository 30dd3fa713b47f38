"""Whether book and wiki agree on how ids and markup are read."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from regelwerk.book.book import Book
from regelwerk.document.diagnostics import Diagnostic, error, has_errors, warning
from regelwerk.document.ids import SEPCHARS
from regelwerk.document.source import Location
from regelwerk.dokuwiki.versions import has_new_parser, is_read_alike, year_of
from regelwerk.messages import _, sentences
from regelwerk.wiki.transport.connection import Connection, WikiDown
from regelwerk.wiki.transport.probe import probed_settings


def for_version_of(book: Book, connection: Connection) -> Book:
    """The wiki's own word on its version goes before the setting."""
    year, wiki = year_of(connection.version), book.settings.wiki
    if not year or is_read_alike(year, wiki.version):
        return book
    settings = replace(book.settings, wiki=replace(wiki, version=year))
    return replace(book, settings=settings, base=book.base and replace(book.base, settings=settings))


def check_first_contact(book: Book, connection: Connection) -> list[Diagnostic]:
    """Raises where every page or id would come out wrong, and returns the warnings about the rest."""
    theirs = probed_settings(connection, book.settings.wiki.namespace)
    found = [*_of_naming(book, theirs)]
    if has_new_parser(year_of(connection.version)):
        found += _of_syntax(theirs.get("syntax", "dw"), connection.address.location)
    if has_errors(found):
        raise WikiDown(*found)
    return found


def _of_naming(book: Book, theirs: dict[str, str]) -> Iterator[Diagnostic]:
    naming, place = book.settings.wiki.naming, Location(book.settings.config_file or "mkdocs.yml")
    ours = {
        "deaccent": str(naming.deaccent),
        "sepchar": naming.sepchar,
        "useslash": str(naming.useslash).lower(),
        "start": naming.start,
    }
    for key, own in ours.items():
        if (value := theirs.get(key, own)) == own:
            continue
        message = _(
            "The wiki's setting `{key}` is `{value}`, but the book's is `{own}`.", key=key, value=value, own=own
        )
        typed = f'"{value}"' if key == "sepchar" else value
        hint = _("Put `{key}: {value}` under `wiki:` in the book's settings.", key=key, value=typed)
        if key == "sepchar" and value not in SEPCHARS:
            hint = _("A book can only follow a wiki whose `sepchar` is `_`, `-` or `.`.")
        if key in ("deaccent", "sepchar"):
            effect = _("Pages and headings would get other ids there, so nothing was synced.")
            yield error("wiki-other-setting", place, sentences(message, effect), hint)
        else:
            yield warning("wiki-other-setting", place, sentences(message, _("Links may lead elsewhere there.")), hint)


def _of_syntax(syntax: str, place: Location) -> Iterator[Diagnostic]:
    message = _("The wiki reads pages as Markdown: its setting `syntax` is `{syntax}`.", syntax=syntax)
    hint = _("Ask an administrator to set it to `dw`.")
    if syntax == "dw+md":
        effect = _("Text with `*`, `#` or backticks may look different there.")
        yield warning("wiki-syntax", place, sentences(message, effect), hint)
    elif syntax != "dw":
        effect = _("It would show the book's pages wrongly, so nothing was synced.")
        yield error("wiki-syntax", place, sentences(message, effect), hint)
