"""What new proposals need of each other, as their links show."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from regelwerk.book.book import Book
from regelwerk.book.files.changes import Edit
from regelwerk.book.links import MissingAnchor, resolve
from regelwerk.book.outline import outline_of
from regelwerk.document import tree
from regelwerk.document.ids import anchor_of
from regelwerk.document.source import Span
from regelwerk.document.walk import plain_text
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.header_edits import set_requires
from regelwerk.proposals.model import Patch, Proposal, Status, id_order
from regelwerk.proposals.parts import body_blocks
from regelwerk.workflow.draft import Draft


def tie_together(draft: Draft, ids: Collection[str]) -> None:
    """A link to a heading that another proposal brings requires that one. A bold lead-in is given the anchor."""
    book, edits = draft.book, dict[object, Edit]()
    catalog = catalog_of(book)
    for own in (one for one in catalog.by_id.values() if one.id in ids and one.status.is_pending):
        required = list(own.requires)
        for page, anchor in _missing_anchors(book, own):
            patches = (
                one
                for one in catalog.patches_by_page.get(page, ())
                if catalog.by_id[one.proposal].status is not Status.REJECTED
            )
            found = [
                (patch, block)
                for patch in patches
                for block in _bringing(book, patch, anchor)
                if isinstance(block, tree.Heading) or patch.proposal in ids
            ]
            if len(found) != 1:
                continue
            patch, block = found[0]
            required += [patch.proposal] * (patch.proposal not in (own.id, *required))
            if isinstance(block, tree.Paragraph) and (
                last := patch.body.origin(Span(block.span.end - 1, block.span.end))
            ):
                file, end = last
                edits[file.path, end] = Edit(file, Span(end.end, end.end), f" {{#{anchor}}}")
        edits |= {(own.id, one.span): one for one in set_requires(own, sorted(required, key=id_order))}
    draft.edit(edits.values())


def _missing_anchors(book: Book, own: Proposal) -> Iterator[tuple[str, str]]:
    links = [(own.page, one) for one in own.page.outline.references if not own.is_item]
    for patch in own.patches:
        outline = outline_of(tree.Document(body_blocks(patch.body)), patch.body, book.settings.wiki.naming)
        links += [
            (book.pages.get(patch.place.page) or book.blank_page(patch.place.page), one) for one in outline.references
        ]
    for here, link in links:
        if isinstance(found := resolve(book, here, link.target), MissingAnchor):
            yield found.page.name, found.anchor


def _bringing(book: Book, patch: Patch, anchor: str) -> Iterator[tree.Block]:
    for block in body_blocks(patch.body) if patch.do != "substitute" else ():
        lead = block.children[:1] if isinstance(block, tree.Paragraph) else ()
        words = (
            block.children if isinstance(block, tree.Heading) else [one for one in lead if isinstance(one, tree.Styled)]
        )
        if words and anchor_of(plain_text(words), book.settings.wiki.naming) == anchor:
            yield block
