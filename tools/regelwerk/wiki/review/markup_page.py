"""Each proposal's rule text as markup to paste, and the wiki's page of it. The site's buttons copy the same."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from regelwerk.book.book import Book
from regelwerk.document import tree
from regelwerk.dokuwiki.code_blocks import write_code
from regelwerk.messages import _
from regelwerk.presentation.proposals import step_of
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.model import Patch, Proposal, Status
from regelwerk.proposals.parts import starts_with_heading
from regelwerk.proposals.steps import Step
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
    has_text = any(offered(book, patch) for one in whole.with_items for patch in one.patches)
    for one in whole.with_items if has_text else ():
        yield heading(book, 2 + one.is_item, proposal_heading(book, one.id, one.title)[0])
        if not one.is_item:
            yield fixed(tree.Paragraph((proposal_link(book, one, _("Reasons, impact and notes")),)))
        for patch in one.patches:
            yield from offer_pieces(book, patch)


def offer_pieces(book: Book, patch: Patch) -> Iterator[Piece]:
    yield place_of(book, patch, _("Part {name}", name=patch.name) + " – " if patch.name else "")
    if replaces_blocks(book, patch) and offered(book, patch):
        yield fixed(tree.Paragraph(words(book, _("The passage then reads:"))))
    for text in offered(book, patch):
        yield Piece(write_code(tree.CodeBlock(text.markup), may_indent=True), "code", (text,))


def offered(book: Book, patch: Patch) -> list[Excerpt]:
    """Always whole blocks, as they will stand on their page: a few words or a row alone could be pasted nowhere."""
    return book.derived(_offered, patch)


def replaces_blocks(book: Book, patch: Patch) -> bool:
    """Whether its text is only a part of the blocks that are offered."""
    if (step := step_of(book, patch)) is None or step.stood:
        return patch.do == "substitute" or bool(_adopted_block(book, patch))
    return patch.do == "substitute" or not _own_blocks(step)


def _offered(book: Book, patch: Patch) -> list[Excerpt]:
    if (step := step_of(book, patch)) is None or step.stood:
        texts = _adopted_section(book, patch) or _adopted_block(book, patch)
        texts = texts or ([] if patch.do == "substitute" else [plain_text_of(book, patch)])
    elif replaces_blocks(book, patch):
        texts = [replace(after, top=0) for _before, after in sides_of(book, patch)]
    else:
        texts = [replace(plain_text_of(book, patch), page=step.after, blocks=_kept_heading(step) + _own_blocks(step))]
    return [text for text in texts if text.markup]


def _own_blocks(step: Step) -> list[tree.Block]:
    """Those that the patch's text makes on its page. None if it shares one with other text."""
    start, text = step.replacements[0].span.start, step.after.source.text
    end = start + len(step.replacements[0].text.text)
    spans = ((block, *block.span) for block in step.after.document.children)
    blocks = [block for block, first, last in spans if text[max(start, first) : min(end, last)].strip()]
    is_shared = blocks and (text[blocks[0].span.start : start] + text[end : blocks[-1].span.end]).strip()
    return [] if is_shared else blocks


def _kept_heading(step: Step) -> list[tree.Block]:
    """Of a section or page that is replaced. The wiki's editor holds it too, so a paste without it would delete it."""
    if step.patch.do != "replace" or step.target.kind not in ("section", "page"):
        return []
    above = range(step.target.span.start, step.replacements[0].span.start)
    return [one for one in step.after.document.children if isinstance(one, tree.Heading) and one.span.start in above]


def _adopted_section(book: Book, patch: Patch) -> list[Excerpt]:
    """The text of an adopted patch that kept its heading, with that heading, while the two stand together."""
    page, text = book.pages.get(patch.place.page), patch.body.text.strip()
    if not (page and text) or patch.do != "replace" or patch.place.block or starts_with_heading(patch):
        return []
    blocks, source = page.document.children, page.source.text
    end = (start := source.find(text)) + len(text)
    own = [at for at, one in enumerate(blocks) if start <= one.span.start < end]
    if source.count(text) != 1 or not own or not own[0] or not isinstance(blocks[own[0] - 1], tree.Heading):
        return []
    return [Excerpt(book, page, blocks[own[0] - 1 : own[-1] + 1], patch=patch)]


def _adopted_block(book: Book, patch: Patch) -> list[Excerpt]:
    """The one that holds the words or rows of an adopted patch, if there is no doubt which it is."""
    page, text = book.pages.get(patch.place.page), patch.body.text.strip()
    is_adopted = catalog_of(book).by_id[patch.proposal].status is Status.ADOPTED and not step_of(book, patch)
    if not (page and text and is_adopted):
        return []
    typed = ((block, page.source.text[slice(*block.span)].strip()) for block in page.document.children)
    blocks = [(block, own) for block, own in typed if text in own]
    is_part = len(blocks) == 1 and (patch.do == "substitute" or blocks[0][1] != text)
    return [Excerpt(book, page, [blocks[0][0]], patch=patch)] if is_part else []
