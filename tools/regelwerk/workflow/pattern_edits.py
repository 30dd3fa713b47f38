"""What moving pages does to `pages:` tables: to their patterns, and to the keys of their rows."""

from __future__ import annotations

import json
import posixpath
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress

from regelwerk.blocks.kind import NamedPages, kind_of
from regelwerk.book.book import Book
from regelwerk.book.definitions import Definition
from regelwerk.book.files.changes import Edit
from regelwerk.book.names import definitions
from regelwerk.book.page import Page
from regelwerk.book.tables.model import RuleTable
from regelwerk.book.tables.page_rows import keys_of
from regelwerk.book.tables.patterns import Pattern
from regelwerk.document import tree
from regelwerk.document.data import Data
from regelwerk.document.diagnostics import BookError, Diagnostic, warning
from regelwerk.document.source import Location, Source, Span
from regelwerk.document.walk import walk
from regelwerk.expression.values import name_key
from regelwerk.messages import _
from regelwerk.proposals.catalog import catalog_of

_LOOK_UP = re.compile(r"""(?<!\w)(?P<table>\w+)\[\s*(?:(?P<bare>\w+)|"(?P<quoted>[^"\n]+)")\s*\]""")

_NEEDS_NO_QUOTES = re.compile(r"[\w./][\w./* -]*")

_NewKeys = Mapping[tuple[str, str], str]
"""By the keys of a table's name and of a row."""


def pattern_edits(book: Book, names: Mapping[str, str]) -> Iterator[Edit]:
    """`names` holds the new name of each page that moves."""
    keys = {(one.key, old): new for one in _tables(book) for old, new in _new_keys(one, names)}
    for home, text in _texts(book):
        for node in walk(text.document) if text.outline.executable else ():
            if isinstance(node, tree.Executable):
                with suppress(BookError):  # a broken block is the check's to report
                    yield from _in_block(
                        kind_of(node.kind).named_pages(node.body(text.source), home), home, names, keys
                    )
            if keys and isinstance(node, tree.Executable | tree.Claim):
                yield from _in_formulas(text.source, node.span, keys)


def changed_rows(before: Book, after: Book, names: Mapping[str, str]) -> Iterator[Diagnostic]:
    """A wildcard says where a table's pages lie, so a page that moves elsewhere is meant to leave it, or to join."""
    now = {(one.game, one.key): one for one in _tables(after)}
    for old in _tables(before):
        if (new := now.get((old.game, old.key))) is None:
            continue
        were, are = _pages(old), _pages(new)
        for name, new_name in names.items():
            if (name in were) != (new_name in are):
                if name in were:
                    message = _("Under its new name, this page is no longer a row of `{table}`.", table=new.name)
                else:
                    message = _("Under its new name, this page is a row of `{table}`.", table=new.name)
                hint = _(
                    "A pattern with `*` stays as it is, since it means other pages too. "
                    "If this is not meant, mend `pages:` at {place}.",
                    place=new.location.file_and_line,
                )
                yield warning("move-changes-rows", Location(after.settings.path_of(new_name)), message, hint)


def _tables(book: Book) -> list[Definition]:
    return [one for one in definitions(book) if one.gathers and isinstance(one.body, RuleTable)]


def _pages(definition: Definition) -> list[str]:
    assert isinstance(definition.body, RuleTable)
    return [row.page.name for row in definition.body.rows if row.page]


def _new_keys(definition: Definition, names: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    pages = _pages(definition)
    pairs = zip(keys_of(pages), keys_of([names.get(one, one) for one in pages]), strict=True)
    return ((old, new) for old, new in pairs if old != new)


def _texts(book: Book) -> Iterator[tuple[str, Page]]:
    """Each with the name of the page on which it stands, or would stand."""
    yield from book.pages.items()
    for proposal in catalog_of(book).pending:
        for patch in proposal.patches:
            yield patch.place.page, Page(patch.place.page, patch.body, book.settings.wiki.naming)


def _in_block(named: NamedPages, home: str, names: Mapping[str, str], keys: _NewKeys) -> Iterator[Edit]:
    for entry, pattern in named.patterns:
        if (new := _respelt(pattern, home, names)) != pattern.typed:
            yield from _retyped(entry, new if _NEEDS_NO_QUOTES.fullmatch(new) else json.dumps(new, ensure_ascii=False))
    for row, typed in named.rows.items():
        if new_key := keys.get((name_key(named.table), name_key(row))):
            yield from _retyped(typed, new_key)


def _respelt(pattern: Pattern, home: str, names: Mapping[str, str]) -> str:
    path, folder = names.get(pattern.path, pattern.path), posixpath.dirname(names.get(home, home))
    is_absolute = pattern.typed.lstrip("! ").startswith("/")
    if path == pattern.path and (is_absolute or folder == posixpath.dirname(home)):
        return pattern.typed
    return "!" * pattern.leaves_out + (f"/{path}" if is_absolute else posixpath.relpath(f"/{path}", f"/{folder}"))


def _retyped(entry: Data, text: str) -> Iterator[Edit]:
    if origin := entry.source.origin(entry.span):
        yield Edit(*origin, text)


def _in_formulas(source: Source, span: Span, keys: _NewKeys) -> Iterator[Edit]:
    for found in _LOOK_UP.finditer(source.text, *span):
        group = "bare" if found["bare"] else "quoted"
        new = keys.get((name_key(found["table"]), name_key(found[group])))
        if new and (origin := source.origin(Span(*found.span(group)))):
            yield Edit(*origin, new if group == "quoted" or new[0].isalpha() or new.isdigit() else f'"{new}"')
