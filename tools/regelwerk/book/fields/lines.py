"""A paragraph or cell as the lines that readers see, and the labelled values in such a line."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from regelwerk.book.fields.model import Field
from regelwerk.document import tree
from regelwerk.document.source import Span
from regelwerk.document.walk import plain_text

_LONGEST_MARKUP = 300
_LABEL = re.compile(r"(?=[^\W\d_])(?:[^\s:,;!?]+ ){0,4}[^\s:,;!?]+")
_LONGEST_LABEL = 50
_BEFORE_COLON = re.compile(r"\s*([^:]{1,50}?)\s*:(?!//)(?=\D|(?<=\D:))")
_NEXT_LABEL = re.compile(r"(?:[,;|·•]\s|\s\s)\s*([^\W\d_][^\s:,;]*(?: [^\s:,;]+)?):\s*(?=[-−–+]?\d)")
_SHORT_VALUE = re.compile(r"\W*\d\S*(?: \S+){0,3}\s*[,;|·•/]?\s*")
_AMOUNT = r"[-−–+]?\d[^\s,;]*(?:,\d+)?(?: ?\([^()]{1,40}\))?"
_WORD = r"[A-ZÄÖÜ][^\W\d_]{1,19}"
_PAIRS = (
    re.compile(rf"\s*(?P<value>{_AMOUNT}) (?P<label>{_WORD})(?: ?\([^()]{{1,40}}\))?(?:[,;.]\s*|\s*\Z)"),
    re.compile(rf"\s*(?P<label>{_WORD}) (?P<value>{_AMOUNT})(?:\s*[,;|·•/]\s*|\s+|\Z)"),
)
_FEWEST_PAIRS = 3


@dataclass(slots=True)
class Line:
    text: str = ""
    starts: list[tuple[int, int]] = field(default_factory=list)
    """Where each piece starts, as shown and as typed."""
    bold: list[tuple[int, int]] = field(default_factory=list)
    claims: list[tuple[int, tree.Claim]] = field(default_factory=list)
    is_wrapped: bool = False
    """Readers see it run on from the line above."""

    def field(self, label: str, start: int = 0, end: int | None = None) -> Field:
        part = self.text[start:end]
        stop = start + len(part.rstrip())
        claim = next((one for at, one in self.claims if start <= at and (end is None or at < end)), None)
        start = min(stop, start + len(part) - len(part.lstrip()))
        first, last = self._typed(start), self._typed(stop - 1) + 1 if stop > start else self._typed(start)
        if claim is None:
            return Field(label, " ".join(part.split()), first, max(first, last))
        said = plain_text(claim.children), claim.formula, claim.formula_span.start, claim.formula_span.end
        first = first if said[0] else min(first, claim.span.start)
        return Field(label, " ".join(part.split()), first, max(last, claim.span.end), None, said)

    def _typed(self, offset: int) -> int:
        shown, typed = next(one for one in reversed(self.starts) if one[0] <= offset)
        return typed + offset - shown


class _Reader:
    """Plain text has no positions in the tree, so it is looked for in the source, piece after piece."""

    def __init__(self, typed: str, span: Span) -> None:
        self.typed, self.at, self.end = typed, span.start, span.end
        self.lines = [Line(starts=[(0, self.at)])]

    def read(self, nodes: Iterable[tree.Inline], is_bold: bool) -> None:
        for node in nodes:
            line = self.lines[-1]
            if type(node) is tree.Text or type(node) is tree.Code:
                if not self.find(node.text, 0):
                    for word in re.finditer(r"[A-Za-z0-9]+|[()]", node.text):  # it holds an escape or an entity
                        self.find(word[0], word.start())
                start, line.text = len(line.text), line.text + node.text
                if is_bold:
                    first = line.bold.pop()[0] if line.bold and line.bold[-1][1] == start else start
                    line.bold.append((first, len(line.text)))
            elif type(node) is tree.SoftBreak or type(node) is tree.LineBreak:
                self.lines.append(Line(starts=[(0, self.at)], is_wrapped=type(node) is tree.SoftBreak))
            elif type(node) is tree.Styled:
                if node.style not in ("strike", "sup"):
                    self.read(node.children, is_bold or node.style == "strong")
                elif (found := self.typed.find(text := plain_text(node.children), self.at, self.end)) >= 0:
                    self.at = found + len(text)
            else:
                if type(node) is tree.Claim:
                    line.claims.append((len(line.text), node))
                self.read(getattr(node, "children", ()), is_bold)
                self.at = max(self.at, getattr(node, "span", (0, 0))[1])

    def find(self, text: str, offset: int) -> bool:
        found = self.typed.find(text, self.at, min(self.end, self.at + len(text) + _LONGEST_MARKUP))
        if found >= 0:
            self.lines[-1].starts.append((len(self.lines[-1].text) + offset, found))
            self.at = found + len(text)
        return found >= 0


def lines_of(nodes: Iterable[tree.Inline], typed: str, span: Span) -> list[Line]:
    reader = _Reader(typed, span)
    reader.read(nodes, False)
    return reader.lines


def as_one(lines: list[Line]) -> Line:
    whole, *others = lines
    for line in others:
        shift = len(whole.text) + 1
        whole = Line(
            f"{whole.text} {line.text}",
            [*whole.starts, *((shown + shift, typed) for shown, typed in line.starts)],
            [*whole.bold, *((start + shift, end + shift) for start, end in line.bold)],
            [*whole.claims, *((at + shift, claim) for at, claim in line.claims)],
        )
    return whole


def label_in(text: str) -> str:
    """The empty text for what is too long, or no name."""
    label = " ".join(text.replace("[[", "").replace("]]", "").split()).rstrip(":. ")
    return label if len(label) <= _LONGEST_LABEL and _LABEL.fullmatch(label) else ""


def after_bold_labels(line: Line) -> Iterator[Field]:
    """`**MU** 12 **KL** 11` holds two. A bold word in a sentence is no label."""
    text = line.text
    if not line.bold or text[: line.bold[0][0]].strip() or not (label := label_in(text[slice(*line.bold[0])])):
        return
    start = _past_colon(text, line.bold[0][1])
    for first, last in line.bold[1:]:
        has_colon = ":" in text[first : last + 1]
        follows_number = _SHORT_VALUE.fullmatch(text, start, first) and re.match(
            r"\W*\d|\s*[-−–—](?!\s*\w)", text[last:]
        )
        if (has_colon or follows_number) and (following := label_in(text[first:last])):
            yield line.field(label, start, start + len(text[start:first].rstrip(" \u00a0,;|·•/")))
            label, start = following, _past_colon(text, last)
    yield line.field(label, start)


def _past_colon(text: str, offset: int) -> int:
    return offset + len(colon[0]) if (colon := re.match(r"\s*:|\s+[–—-](?=\s+[^\W\d])", text[offset:])) else offset


def after_colons(line: Line) -> Iterator[Field]:
    """`Heiler: 16`, and `LK: 15, Abwehr: 12`."""
    if not (found := _BEFORE_COLON.match(line.text + " ")) or not (label := label_in(found[1])):
        return
    start = found.end()
    for following in _NEXT_LABEL.finditer(line.text, start):
        if _SHORT_VALUE.fullmatch(line.text, start, following.start()):
            yield line.field(label, start, following.start())
            label, start = following[1], following.end()
    yield line.field(label, start)


def in_stat_line(line: Line) -> list[Field]:
    """`MU 12 KL 11 IN 13`, or `6 HP, 1 Armor, 16 STR`."""
    for pattern in _PAIRS:
        pairs, offset = [], 0
        while found := pattern.match(line.text, offset):
            pairs.append(found)
            offset = found.end()
        if len(pairs) >= _FEWEST_PAIRS:
            return [line.field(one["label"], *one.span("value")) for one in pairs]
    return []
