"""Keeping the claims of a text through an edit that was made where only their values show."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from regelwerk.document import tree
from regelwerk.document.diagnostics import BookError
from regelwerk.document.source import Source, Span
from regelwerk.document.walk import find, rewrite
from regelwerk.markdown.inline_writer import write_inlines
from regelwerk.markdown.reader import read_markdown
from regelwerk.markdown.writer import write_blocks
from regelwerk.wiki.merge.word_edits import NO_MARK, followed

_AT_LINE_START = re.compile(r"(?:\A|\n)[-*+>\d.) \t]*\Z")
Shown = Callable[[tree.Claim], tuple[tree.Inline, ...]]


class _Claim(NamedTuple):
    span: Span
    """Where its words stand in the text without claims."""
    typed: str
    ending: str
    """From its closing bracket on."""


@dataclass(frozen=True, slots=True)
class Unclaimed:
    """Markdown with each claim replaced by what readers see."""

    text: str
    claims: tuple[_Claim, ...]

    @classmethod
    def of(cls, source: str, span: Span, nodes: Iterable[tree.Node], shown: Shown) -> Unclaimed:
        text, done, claims = "", span.start, []
        for claim in (claim for node in nodes for claim in find(node, tree.Claim)):
            if claim.span.start < done:
                continue
            words = source[slice(*claim.text_span)] if claim.children else write_inlines(shown(claim))
            text += source[done : claim.span.start]
            text += NO_MARK if _AT_LINE_START.search(text[-200:]) else ""
            ending = source[claim.text_span.end : claim.span.end]
            claims.append(_Claim(Span(len(text), len(text) + len(words)), source[slice(*claim.span)], ending))
            text, done = text + words, claim.span.end
        return cls(text + source[done : span.end], tuple(claims))

    def reclaimed(self, edited: str, *, frozen: bool = False) -> str:
        """The edited text with every claim that still has a place.

        A claim whose words were changed keeps its formula, so that the check holds the new words against it.
        With `frozen`, claims that only print their value get it as their words.
        """
        if not self.claims:
            return edited
        pieces, with_words, done = [], [], 0
        places = followed((claim.span for claim in self.claims), self.text, edited)
        for place, claim in sorted((place, claim) for place, claim in zip(places, self.claims, strict=True) if place):
            if place.start >= done and "\n\n" not in (words := edited[slice(*place)]):
                is_same = not frozen and words == self.text[slice(*claim.span)]
                pieces += [edited[done : place.start], claim.typed if is_same else f"[{words}{claim.ending}"]
                with_words += [edited[done : place.start], f"[{words}{claim.ending}"]
                done = place.end
        fits = _shown("".join(with_words) + edited[done:]) == _shown(edited)
        return ("".join(pieces) + edited[done:] if fits else edited).replace(NO_MARK, "")


def _shown(markdown: str) -> str | None:
    try:
        document = read_markdown(Source("", markdown.replace(NO_MARK, "x ")), front_matter=False).document
    except BookError:
        return None
    plain = rewrite(document, lambda node: node.children if isinstance(node, tree.Claim) else None)
    return write_blocks(plain.children)
