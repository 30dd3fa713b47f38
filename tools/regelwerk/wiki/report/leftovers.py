"""What the report says of text that no proposal has a place for."""

from __future__ import annotations

from regelwerk.document import tree
from regelwerk.document.source import Source
from regelwerk.document.walk import find, plain_text, walk
from regelwerk.dokuwiki.reader import read_wiki
from regelwerk.messages import _
from regelwerk.presentation.words import status_word
from regelwerk.proposals.model import Status
from regelwerk.proposals.reader import parse_status
from regelwerk.wiki.merge.leftovers import Leftover
from regelwerk.wiki.report.words import Words
from regelwerk.wiki.review.overview import STATUS_COLUMN


def not_carried(words: Words, leftover: Leftover, place: str, page: str) -> tuple[str, str]:
    """What happened at `place`, and the way out. `page` is the one that keeps the text."""
    document = _read(leftover.text)
    if leftover.proposal and not leftover.page and len(cells := [*find(document, tree.Cell)]) > STATUS_COLUMN:
        is_row = plain_text(cells[0].children).strip() == leftover.proposal
        if is_row and not parse_status(typed := plain_text(cells[STATUS_COLUMN].children)):
            return (
                _("{place} was set to {text}, which is no status.", place=place, text=words.quoted(typed)),
                _(
                    "Choose one of these on {page}: {statuses}. Then delete the row under “Not taken over” there.",
                    page=page,
                    statuses=", ".join(status_word(one, words.book.settings.language) for one in Status),
                ),
            )
    text = words.quoted(_as_shown(document) or leftover.text)
    return (
        _("A text at {place} could not be carried into the proposals: {text}", place=place, text=text),
        _(
            "It has no place there, or was changed in the rulebook too. It is kept under “Not taken over” on {page}: "
            "put what should hold where it belongs, then delete it there.",
            page=page,
        ),
    )


def _read(markup: str) -> tree.Document:
    return read_wiki(Source("", markup + "\n")).document


def _as_shown(document: tree.Document) -> str:
    """Rule text in a code block is markup too."""
    blocks = (_read(one.text) if isinstance(one, tree.CodeBlock) else one for one in document.children)
    kinds = (tree.Heading, tree.Paragraph, tree.Cell)
    return " ".join(
        plain_text(one.children) for block in blocks for one in walk(block) if isinstance(one, kinds)
    ).strip()
