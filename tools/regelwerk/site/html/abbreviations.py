"""Which terms of the glossary explain themselves in running text, and where they stand in it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from html import escape

from regelwerk.book.glossary import Term
from regelwerk.book.page import Page
from regelwerk.document import tree
from regelwerk.document.walk import find, plain_text
from regelwerk.site.html.tags import tag

_HEADING = re.compile(r"kürzel|abk(?:ürzung(?:en)?|\.)?|abbr(?:eviations?|\.)?|acronyms?", re.IGNORECASE)
_SHAPE = re.compile(r"[^\W\d]\w?|\w{1,5}\.|[^\W\d]+\d+|[^\Waeiouyäöü\d]+", re.IGNORECASE)
"""`Sp`, `Ini.`, `W12`, `Stk`."""
_PASSED = r"<[^>]*>|(?:&#x27;|’)[a-z]+|&#?\w+;"
"""Tags, entities, and what follows an apostrophe."""


def explainer(terms: Iterable[Term]) -> Callable[[str], str]:
    """From HTML to HTML. It also finds an abbreviation after a number (`2W6`), and before a plural's s (`NSCs`)."""
    marked = {escape(one.word): tag("abbr", escape(one.word), title=one.meaning) for one in terms if _is_short(one)}
    if not marked:
        return str
    words = "|".join(map(re.escape, sorted(marked, key=len, reverse=True)))
    pattern = re.compile(rf"{_PASSED}|(?<![^\W\d])(?:{words})(?=(?:(?<=[A-Z]{{2}})s)?(?!\w))")
    return lambda html: pattern.sub(lambda found: marked.get(found[0], found[0]), html)


def _is_short(term: Term) -> bool:
    has_capitals = term.word.isalnum() and sum(map(str.isupper, term.word)) > 1
    return has_capitals or bool(_SHAPE.fullmatch(term.word)) or term.word in term.page.derived(_headed_as_short)


def _headed_as_short(page: Page) -> frozenset[str]:
    columns = ([plain_text(row.children[:1]) for row in table.children] for table in find(page.document, tree.Table))
    return frozenset(word for column in columns if column and _HEADING.fullmatch(column[0]) for word in column[1:])
