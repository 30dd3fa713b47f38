"""The index: glossary terms, headings, and the rows of tables that are pages."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from regelwerk.book.book import Book
from regelwerk.book.names import definitions
from regelwerk.book.tables.model import RuleTable
from regelwerk.pdf import markup
from regelwerk.pdf.markup import Code, Markup, call, joined, text

_MOST_PLACES = 12
"""A heading that stands more often, as "Actions" does below each monster, is part of a form."""
_NUMBERING = re.compile(r"^\d+(?:\.\d+)*[.)]\s+|^\d+(?:\.\d+)+\s+")


class Entry(NamedTuple):
    words: str
    label: Code
    is_main: bool = False
    """It is the page or row on that subject."""


def rows_that_are_pages(book: Book) -> Iterator[Entry]:
    for table in (one.body for one in definitions(book) if isinstance(one.body, RuleTable)):
        rows = table.rows if table.of_pages else ()
        yield from (Entry(row.title, markup.label(row.page.name), True) for row in rows if row.page)


def index_of(entries: Iterable[Entry], labels: Collection[str]) -> Markup:
    """Only what is printed counts."""
    by_term: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        words = _NUMBERING.sub("", " ".join(entry.words.split())).rstrip(": ")
        if entry.label in labels and any(map(str.isalpha, words)):
            by_term[words].append(entry._replace(words=words))
    parts = []
    for letter, terms in groupby(sorted(by_term, key=_order), lambda term: _order(term)[0]):
        lines = [line for term in terms if (line := _line(by_term[term]))]
        parts += [call("letter", letter), *lines] if lines else []
    return joined(parts, "\n")


def _line(entries: list[Entry]) -> Markup | None:
    main = [*dict.fromkeys(one.label for one in entries if one.is_main)]
    others = [one.label for one in entries if not one.is_main]
    others = others if len(others) <= _MOST_PLACES else []
    return call("entry", text(entries[0].words), main, others) if main or others else None


def _order(term: str) -> tuple[str, list[str], str]:
    """As in a dictionary, `Ä` is `A`. Numbers come first, by their size."""
    bare = "".join(one for one in unicodedata.normalize("NFKD", term.casefold()) if not unicodedata.combining(one))
    words = [word.zfill(12) if word.isdigit() else word for word in re.findall(r"\d+|[^\W\d_]+", bare)] or [""]
    return words[0][0].upper() if words[0][:1].isalpha() else "0–9", words, term
