"""The line below a heading that names the proposals which would change that section, or are house rules there.

Marks are no text of the book. A sync compares and merges pages without them.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from regelwerk.book.book import Book
from regelwerk.book.wiki_links import SECTION_WORDS
from regelwerk.document import tree
from regelwerk.document.ids import unique_anchors
from regelwerk.document.source import Source
from regelwerk.document.walk import plain_text

if TYPE_CHECKING:
    from regelwerk.proposals.model import Proposal

_LEADS = {"de": "✎ //Änderung vorgeschlagen://", "en": "✎ //Change proposed://"}
_HOUSE_LEADS = {"de": "✎ //Hausregel//", "en": "✎ //House rule//"}
"""A pull knows a mark by these, so they are part of the format and no messages."""
_LINK = rf"\[\[[^|\]\n]*:(?:{'|'.join(SECTION_WORDS.values()).lower()})_[0-9]+(?:#[^|\]\n]*)?\|[^\n]*?\]\]"
_LEAD = "|".join((*_LEADS.values(), *_HOUSE_LEADS.values()))
_MARK = re.compile(rf"^> *(?:{_LEAD})(?: *·? *{_LINK})* *(?P<rest>.*)(?P<end>\n*)", re.MULTILINE)


def without_marks(text: str) -> str:
    """What someone has typed behind a mark stays, as a paragraph."""

    def rest(mark: re.Match[str]) -> str:
        is_set_apart = not mark.start() or text.endswith("\n\n", 0, mark.start())
        if mark["rest"]:
            return "\n" * (not is_set_apart) + mark["rest"] + mark["end"]
        return "" if is_set_apart else mark["end"][1:]

    bare, count = _MARK.subn(rest, text) if "✎" in text else (text, 0)
    return bare.rstrip("\n") + text[len(text.rstrip("\n")) :] if count else text


def with_marks(book: Book, text: str, proposals: Mapping[str, Sequence[Proposal]], *, apply: bool = False) -> str:
    """The proposals are given by anchor. Those of no heading stand at the top, below the title.

    Those that `apply` are house rules. One that the book keeps back is marked without its name.
    """
    from regelwerk.dokuwiki.reader import read_wiki
    from regelwerk.wiki.review.pieces import fixed, proposal_link, separated

    blocks = read_wiki(Source("", text), book.settings.wiki.version).document.children
    headings = [block for block in blocks if isinstance(block, tree.Heading)]
    anchors = unique_anchors([plain_text(one.children) for one in headings], book.settings.wiki.naming)
    ends = {
        anchor: one.span.start + len(text[slice(*one.span)].rstrip())
        for anchor, one in zip(anchors, headings, strict=True)
    }
    top = next(iter(ends.values())) if headings and headings[0] is blocks[0] else 0
    places: dict[int, dict[Proposal, None]] = {}
    for anchor, listed in proposals.items():
        places.setdefault(ends.get(anchor, top), {}).update(dict.fromkeys(listed))
    for at, there in sorted(places.items(), key=lambda place: -place[0]):
        named = (proposal_link(book, one) for one in there if one.page.name in book.proposal_pages)
        links = fixed(tree.Paragraph(separated(" · ", named))).markup
        mark = f"> {(_HOUSE_LEADS if apply else _LEADS)[book.settings.language]} {links}".rstrip()
        text = f"{text[:at]}\n\n{mark}{text[at:]}" if at else f"{mark}\n\n{text}"
    return text
