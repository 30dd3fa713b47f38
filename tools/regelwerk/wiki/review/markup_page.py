"""The page with each proposal's rule text as markup to paste."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from regelwerk.book.book import Book
from regelwerk.document import tree
from regelwerk.dokuwiki.code_blocks import write_code
from regelwerk.messages import _
from regelwerk.presentation.proposals import step_of
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.model import Patch, Proposal
from regelwerk.wiki.addresses import proposal_heading
from regelwerk.wiki.review.changes import place_of, plain_text_of, sides_of
from regelwerk.wiki.review.pieces import Excerpt, Piece, fixed, heading, proposal_link, words


def markup_pieces(book: Book) -> list[Piece]:
    """Empty if there is nothing to paste."""
    sections = [piece for whole in catalog_of(book).proposals for piece in section_pieces(book, whole)]
    introduction = _(
        "Here is the rule text of each proposal as wiki markup. Pasting it into its page adopts the proposal, as does "
        "setting its status in the overview."
    )
    head = [heading(book, 1, _("Markup to paste")), fixed(tree.Paragraph(words(book, introduction)))]
    return head + sections if sections else []


def section_pieces(book: Book, whole: Proposal) -> Iterator[Piece]:
    texts = {patch: offered(book, patch) for one in whole.with_items for patch in one.patches}
    for one in whole.with_items if any(texts.values()) else ():
        yield heading(book, 2 + one.is_item, proposal_heading(book, one.id, one.title)[0])
        if not one.is_item:
            yield fixed(tree.Paragraph((proposal_link(book, one, _("Reasons, impact and notes")),)))
        for patch in one.patches:
            yield place_of(book, patch, _("Part {name}", name=patch.name) + " – " if patch.name else "")
            if patch.do == "substitute" and texts[patch]:
                yield fixed(tree.Paragraph(words(book, _("The passage then reads:"))))
            for text in texts[patch]:
                goal = text if patch.do == "substitute" else _in_place(book, patch) or text
                yield Piece(write_code(tree.CodeBlock(text.markup), may_indent=True), "code", (goal, text))


def _in_place(book: Book, patch: Patch) -> Excerpt | None:
    """All the blocks that hold the patch's text on its page."""
    if (step := step_of(book, patch)) is None or step.stood:
        return None
    start = step.replacements[0].span.start
    end = start + len(step.replacements[0].text.text)
    blocks = [block for block in step.after.document.children if block.span.end > start and block.span.start < end]
    return replace(plain_text_of(book, patch), page=step.after, blocks=blocks)


def offered(book: Book, patch: Patch) -> list[Excerpt]:
    """Of a substitution, the whole blocks that it changes: its few words alone could not be pasted anywhere."""
    return book.derived(_offered, patch)


def _offered(book: Book, patch: Patch) -> list[Excerpt]:
    if patch.do == "substitute":
        texts = [replace(after, top=0) for _before, after in sides_of(book, patch)]
    else:
        texts = [plain_text_of(book, patch)]
    return [text for text in texts if text.markup]
