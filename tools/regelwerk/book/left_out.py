"""Where the parts stand that an edition leaves out."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator

from regelwerk.book.book import Book
from regelwerk.book.page import Page
from regelwerk.document import tree
from regelwerk.document.fences import fence_of
from regelwerk.document.source import Location, Source, Span
from regelwerk.document.walk import find


def hidden_boxes(page: Page) -> list[Span]:
    return page.derived(_hidden_boxes) if page.source.without else []


def in_hidden_box(page: Page, span: Span) -> bool:
    return any(box.start <= span.start < box.end for box in hidden_boxes(page))


def without_secrets(page: Page) -> str:
    """Its text as typed, but for hidden boxes, comments and the definitions of link targets, which may serve a box."""
    edges = [0, *(edge for span in hidden_boxes(page) for edge in span), len(page.source.text)]
    text = "\n".join(page.source.text[edges[at] : edges[at + 1]] for at in range(0, len(edges), 2))
    return re.sub(r"(?m)^ {0,3}\[[^^\]\n][^\]\n]*\]:.*", "", page.source.dialect.without_comments(text))


def leaves_out_file(book: Book, path: str) -> bool:
    """By its path or its audience, and not because the whole book excludes it."""
    return book.whole is not None and book.settings.excludes(path) and not book.whole.settings.excludes(path)


def leaves_out(book: Book, place: Location) -> bool:
    if book.whole is None:
        return False
    boxes = book.derived(_hidden_lines).get(place.path, ())
    return leaves_out_file(book, place.path) or any(place.line in lines for lines in boxes)


def _hidden_boxes(page: Page) -> list[Span]:
    """Also those in the text of a patch."""
    spans = [box.span for box in find(page.document, tree.Admonition) if box.hidden]
    for fence in find(page.document, tree.Executable):
        if fence_of(fence.kind).is_patch:
            spans += _boxes_in_patch(fence, page.source)
    return sorted(spans)


def _boxes_in_patch(fence: tree.Executable, file: Source) -> Iterator[Span]:
    from regelwerk.markdown.reader import read_markdown

    content = fence.body(file)
    if keys := re.search(r"(?m)^---[^\S\n]*\n", content.text):
        text = content.excerpt(keys.end(), len(content.text))
        for box in find(read_markdown(text, front_matter=False).document, tree.Admonition):
            if box.hidden and (typed := text.origins(box.span)):
                yield Span(typed[0][1].start, typed[-1][1].end)


def _hidden_lines(book: Book) -> dict[str, list[range]]:
    """By the file in which they are typed."""
    lines = defaultdict(list)
    for page in (*book.pages.values(), *book.proposal_pages.values()):
        for text, file, offset in (piece for span in hidden_boxes(page) for piece in page.source.typed(span)):
            if text.strip():
                lines[file.path].append(range(file.locate(offset).line, file.locate(offset + len(text) - 1).line + 1))
    return lines
