"""What co-authors wrote on the pages of proposals, and no proposal has a place for.

A push writes those pages anew. So the sync state keeps these texts, and each page shows its own above its first
section, until someone deletes them there or the book says the same.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import NamedTuple

from regelwerk.document import tree
from regelwerk.dokuwiki.code_blocks import write_code
from regelwerk.messages import LANGUAGES, N_, _, translated, wordings
from regelwerk.wiki.merge.translation import Part, Translation, looks

INTRODUCTION = N_(
    "**Not taken over.** Someone wrote the following on this page, but it could not be carried into the rulebook. "
    "Put what should hold into the notes, then delete it here."
)


class Leftover(NamedTuple):
    proposal: str
    """The id of the proposal that it is about, unless its page says so."""
    text: str
    page: str = ""
    """The id of the page that shows it. It is empty for the overview."""

    def markup(self, language: str) -> str:
        lead = translated(_("At proposal {number}:", number=self.proposal), language) + "\n\n"
        return write_code(tree.CodeBlock(lead * bool(self.proposal) + self.text), may_indent=True)


def rehoused(leftovers: Sequence[Leftover], pages: Collection[str]) -> list[Leftover]:
    """The overview takes those whose page is gone."""
    return [one if one.page in pages else one._replace(page="") for one in leftovers]


def still_missing(leftovers: Sequence[Leftover], page: str, text: str) -> list[Leftover]:
    """Without those of this page of which its text has every line."""
    lines = _lines(text)
    return [one for one in leftovers if one.page != page or not (own := _lines(one.text)) or not own <= lines]


def with_leftovers(text: str, leftovers: Sequence[Leftover], language: str) -> str:
    if not leftovers:
        return text
    head, section, rest = text.partition("\n\n===== ")
    texts = [head, translated(_(INTRODUCTION), language), *(one.markup(language) for one in leftovers)]
    return "\n\n".join(texts) + section + rest


def without_leftovers(
    base: list[Part], theirs: list[Part], leftovers: Sequence[Leftover], translation: Translation
) -> tuple[list[Part], list[Part], list[Leftover]]:
    """Both texts without these, and those of them that someone has deleted in the wiki."""
    parts = translation.parts  # the book may have had another language when it was pushed
    shown = {one: {parts(one.markup(language))[0].look for language in LANGUAGES} for one in leftovers}
    own = {parts(text)[0].look for text in wordings(_(INTRODUCTION)).values()}.union(*shown.values())
    deleted = set(looks(base)) - set(looks(theirs))
    base, theirs = ([one for one in side if one.look not in own] for side in (base, theirs))
    return base, theirs, [one for one in leftovers if not shown[one].isdisjoint(deleted)]


def _lines(text: str) -> set[str]:
    return {"".join(line.split()) for line in text.split("\n")} - {""}
