"""A text in which other tools' syntax is masked, with all positions unchanged."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal

from regelwerk.document import tree
from regelwerk.document.diagnostics import refusal
from regelwerk.document.dialect import FENCE, VERBATIM
from regelwerk.document.source import Location, Source, Span
from regelwerk.messages import _

MAX_MARKS = 200_000
UNSEEN = "<!-- -->"
"""What readers do not see becomes an empty comment of HTML. Outputs leave that out, and a pull keeps it."""

_FIRST = 0x40000
"""A mask holds its number as one character from here on, where Unicode has none."""
_OPEN, _FILL, _CLOSE = "\u2e02", chr(_FIRST - 1), "\u2e03"  # punctuation outside, so that `**` pairs as it did
MASK = re.compile(f"{_OPEN}?([{chr(_FIRST)}-{chr(_FIRST + MAX_MARKS)}]){_FILL}*+{_CLOSE}?|{_FILL}++{_CLOSE}?")


@dataclass(frozen=True, slots=True)
class Mark:
    span: Span
    nodes: tuple[tree.Inline, ...]
    """What it becomes in running text."""
    block: tree.Block | None = None
    """What it becomes alone on a line, where it also ends the block above."""
    role: Literal["", "opens", "closes", "styles"] = ""
    """For the blocks around it."""
    classes: tuple[str, ...] = ()
    title: str = ""
    in_html: bool = False
    """Whether it stays in raw HTML, as the part of an address does."""


Rule = tuple[str, Callable[["Masked", re.Match[str]], Iterable[Mark]]]
"""A pattern, whose groups have names that no other rule uses, and the marks for a match."""


def unseen(span: Span, *, as_block: bool = False) -> Mark:
    return Mark(span, (tree.Raw("html", UNSEEN, span),), tree.RawBlock("html", UNSEEN, span) if as_block else None)


def is_unseen(node: tree.Node) -> bool:
    return isinstance(node, tree.Raw | tree.RawBlock) and node.text == UNSEEN


def span_of(found: re.Match[str], group: str | int = 0) -> Span:
    return Span(*found.span(group))


class Masked(Source):
    def __init__(self, source: Source, start: int, rules: Sequence[Rule], metadata: Span | None = None) -> None:
        self.original, self.metadata, self._rules = source, metadata, tuple(rules)
        self.dialect = source.dialect
        self.marks: list[Mark] = []
        parts, done = [], 0
        for mark in self.marks_in(Span(start, len(source.text))):
            if len(self.marks) == MAX_MARKS:
                message = _("This page has more than {limit:,} marks of another tool.", limit=MAX_MARKS)
                raise refusal("limit-marks", source.locate(mark.span), message, _("Split it into several pages."))
            parts += [source.text[done : mark.span.start], _mask(len(self.marks), mark)]
            self.marks.append(mark)
            done = mark.span.end
        super().__init__(source.path, "".join([*parts, source.text[done:]]), dialect=source.dialect)

    def locate(self, where: Span | int) -> Location:
        return self.original.locate(where)

    def marks_in(self, span: Span) -> Iterator[Mark]:
        for found in _scanner(self._rules).finditer(self.original.text, *span) if self._rules else ():
            if (name := found.lastgroup or "").startswith("rule"):
                yield from self._rules[int(name[4:])][1](self, found)

    def around(self, found: re.Match[str], inner: str, tag: str, *first: tree.Inline) -> Iterator[Mark]:
        """For a match whose group `inner` is Markdown, and is shown in this HTML tag, if any."""
        before, after = Span(found.start(), found.start(inner)), Span(found.end(inner), found.end())
        yield Mark(before, (*first, tree.Raw("html", f"<{tag}>", before)) if tag else first)
        yield from self.marks_in(span_of(found, inner))
        yield Mark(after, (tree.Raw("html", f"</{tag}>", after),) if tag else (), role="closes")

    def mark_of(self, mask: re.Match[str]) -> Mark | None:
        """None for the tail of a mask that a column's edge has cut off."""
        number = ord(mask[1]) - _FIRST if mask[1] else len(self.marks)
        return self.marks[number] if number < len(self.marks) else None

    def only_mark(self, text: str) -> Mark | None:
        mask = MASK.fullmatch(text.strip())
        return self.mark_of(mask) if mask else None

    def typed_text(self, text: str) -> str:
        """For code and targets, where no such syntax counts."""
        return MASK.sub(lambda mask: self._typed(self.mark_of(mask)), text)

    def html_text(self, text: str) -> str:
        """Of the same length, so that the links in it keep their places."""

        def in_html(mask: re.Match[str]) -> str:
            mark = self.mark_of(mask)
            if mark and mark.in_html:
                return self._typed(mark).replace('"', "'")
            is_gone = not mark or (mark.nodes and all(map(is_unseen, mark.nodes)))
            return " " * len(mask[0]) if is_gone else self._typed(mark)

        return MASK.sub(in_html, text)

    def _typed(self, mark: Mark | None) -> str:
        return self.original.text[slice(*mark.span)] if mark else ""


def _mask(number: int, mark: Mark) -> str:
    sign, length = chr(_FIRST + number), mark.span.end - mark.span.start
    if length == 2:
        return _OPEN + sign if mark.role == "closes" else sign + _CLOSE
    return sign if length == 1 else _OPEN + sign + _FILL * (length - 3) + _CLOSE


@cache
def _scanner(rules: tuple[Rule, ...]) -> re.Pattern[str]:
    patterns = "|".join(f"(?P<rule{number}>{pattern})" for number, (pattern, _marks) in enumerate(rules))
    return re.compile(rf"{FENCE}|(?=[!$%:<=\[\\^`{{~])(?:{patterns}|{VERBATIM})", re.MULTILINE)
