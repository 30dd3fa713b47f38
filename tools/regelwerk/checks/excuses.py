"""Findings that the author has looked at and wants to keep: by a comment in the page, or by a setting."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from regelwerk.book.book import Book
from regelwerk.book.page import Page
from regelwerk.document import tree
from regelwerk.document.diagnostics import Diagnostic, suggestion, warning
from regelwerk.document.source import Location, Span, holds
from regelwerk.document.walk import find
from regelwerk.messages import _

_COMMENT = re.compile(r"(?:<!--|%%)\s*regelwerk:?\s+ignore\b((?:[\s,]+[a-z]+(?:-[a-z]+)+\b)*).*?(?:-->|%%)", re.DOTALL)
_NEXT_BLOCK = re.compile(r"\s*(?:(```+|~~~+).*?\n[ >]*\1|.*?(?=\n[ >]*\n|\Z))", re.DOTALL)
_NEVER_EXCUSED = ("file-", "settings-", "wiki-conflict", "link-runs-code", "excuse-", "baseline-")
"""Going on in spite of these would lose or expose something."""


class _Excuse(NamedTuple):
    code: str
    place: Location
    lines: range


def can_be_excused(found: Diagnostic) -> bool:
    return not found.code.startswith(_NEVER_EXCUSED)


def without_excused(book: Book, findings: Iterable[Diagnostic]) -> list[Diagnostic]:
    """With a warning for each comment that excuses nothing."""
    left = sorted(findings)
    for page in (*book.standing.pages.values(), *book.proposal_pages.values()):
        text = page.source.text
        for excuse in _excuses(page) if (holds(text, "<!--") or holds(text, "%%")) and "ignore" in text else ():
            near = [one for one in left if one.location.path == excuse.place.path and one.location.line in excuse.lines]
            if found := next((one for one in near if one.code == excuse.code and can_be_excused(one)), None):
                left.remove(found)
            elif not book.applied:
                left.append(_unused(excuse, near))
    return sorted(one for one in left if not _is_ignored(book, one))


def _is_ignored(book: Book, found: Diagnostic) -> bool:
    settings = book.settings
    if not (settings.ignored_codes or settings.ignored_links) or not can_be_excused(found):
        return False
    targets = (found.location.marked, found.missing, settings.in_rules(found.missing)) if found.missing else ()
    return any(fnmatchcase(found.code, code) for code in settings.ignored_codes) or any(
        fnmatchcase(target, pattern) for pattern in settings.ignored_links for target in targets
    )


def _excuses(page: Page) -> Iterator[_Excuse]:
    """A comment is about its own line, or else, if it stands alone, about the block below it."""
    source, text = page.source, page.source.text
    for comment in _COMMENT.finditer(text):
        before = text[text.rfind("\n", 0, comment.start()) + 1 : comment.start()]
        shown = (one.span for one in find(page.document, tree.CodeBlock))
        if before.count("`") % 2 or any(start <= comment.start() < end for start, end in shown):
            continue
        place, below = source.locate(Span(*comment.span())), _NEXT_BLOCK.match(text, comment.end())
        is_alone = not before.strip(" >") and not text[comment.end() :].partition("\n")[0].strip()
        last = source.locate(below.end()).line if below and is_alone else place.line
        for code in re.findall(r"[a-z-]+", comment[1]) or [""]:
            yield _Excuse(code, place, range(place.line, last + 1))


def _unused(excuse: _Excuse, near: list[Diagnostic]) -> Diagnostic:
    if excuse.code:
        message = _("There is no finding `{code}` here that this comment could excuse.", code=excuse.code)
    else:
        message = _("This comment does not say which finding it excuses.")
    hint = suggestion(excuse.code, (one.code for one in near if can_be_excused(one))) or _("Remove it.")
    return warning("excuse-unused", excuse.place, message, hint)
