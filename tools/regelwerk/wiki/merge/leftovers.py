"""What co-authors wrote on the proposals page, and no proposal has a place for.

A push writes that page anew. So the sync state keeps these texts, and the page shows them above its overview, until
someone deletes them there or the book says the same.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from regelwerk.document import tree
from regelwerk.dokuwiki.code_blocks import write_code
from regelwerk.messages import N_, _, translated

INTRODUCTION = N_(
    "**Not taken over.** Someone wrote the following on this page, but it could not be carried into the rulebook. "
    "Put what should hold into the notes, then delete it here."
)


class Leftover(NamedTuple):
    proposal: str
    """The id of the section that it stood in, which is empty above the first proposal."""
    text: str

    def markup(self, language: str) -> str:
        lead = translated(_("At proposal {number}:", number=self.proposal), language) + "\n\n"
        return write_code(tree.CodeBlock(lead * bool(self.proposal) + self.text), may_indent=True)


def still_missing(leftovers: Sequence[Leftover], page: str) -> list[Leftover]:
    """Without those of which the page has every line."""
    lines = _lines(page)
    return [one for one in leftovers if not (own := _lines(one.text)) or not own <= lines]


def with_leftovers(page: str, leftovers: Sequence[Leftover], language: str) -> str:
    if not leftovers:
        return page
    head, overview, rest = page.partition("\n\n===== ")
    texts = [head, translated(_(INTRODUCTION), language), *(one.markup(language) for one in leftovers)]
    return "\n\n".join(texts) + overview + rest


def _lines(text: str) -> set[str]:
    return {"".join(line.split()) for line in text.split("\n")} - {""}
