"""Places to offer for a rule text, beyond those that its direction names."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from itertools import pairwise

from regelwerk.book.book import Book
from regelwerk.book.page import Page
from regelwerk.document import tree
from regelwerk.document.differences import overlap
from regelwerk.document.walk import plain_text
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.model import Unplaced
from regelwerk.proposals.parts import body_blocks, page_words, words_of
from regelwerk.proposals.patch_writer import Keys, block_keys, keys_around
from regelwerk.workflow.directions.readings import Readings
from regelwerk.workflow.directions.tokens import key_of

_SIMILAR = 0.4
_EACH_WAY = 3


def guesses(book: Book, text: Unplaced, found: Readings) -> Iterator[Keys]:
    """The likeliest first: what the text resembles, what its direction nearly names, and what shares its rare words."""
    pages = [book.pages[name] for name in found.pages] or list(book.pages.values())
    body = body_blocks(text.body)
    is_section = any(isinstance(block, tree.Heading) for block in body[:1])
    yield from _resembled(pages, body)
    for page, at in (*_nearly_named(pages, found.names), *_related(book, pages, text)):
        keys = {"page": page.name, **keys_around(page.document.children, at)}
        yield keys | {"do": "after" if is_section and "section" in keys else "end"}
    yield from ({"page": name, "do": "end"} for name in found.pages)


def _resembled(pages: Sequence[Page], body: Sequence[tree.Block]) -> Iterator[Keys]:
    if not body:
        return
    kind, *words = words_of(body[0])
    scored = [
        (overlap(Counter(words), Counter(there[1:])), number, at)
        for number, page in enumerate(pages)
        for at, there in enumerate(page.derived(page_words))
        if there[0] == kind
    ]
    for score, number, at in sorted(scored, key=lambda one: -one[0])[:_EACH_WAY]:
        blocks = pages[number].document.children
        keys = keys_around(blocks, at) if isinstance(blocks[at], tree.Heading) else block_keys(blocks, at)
        if keys and score >= _SIMILAR:
            yield {"page": pages[number].name, **keys, "do": "replace"}


def _nearly_named(pages: Sequence[Page], names: Sequence[str]) -> Iterator[tuple[Page, int]]:
    headings = [
        (key_of(plain_text([page.document.children[at]])), page, at) for page in pages for at in _headings(page)
    ]
    for name in reversed(names):
        close = get_close_matches(key_of(name), {key for key, _page, _at in headings}, _EACH_WAY)
        yield from [(page, at) for wanted in close for key, page, at in headings if key == wanted][:_EACH_WAY]


def _related(book: Book, pages: Sequence[Page], text: Unplaced) -> list[tuple[Page, int]]:
    wanted = set(key_of(f"{catalog_of(book).by_id[text.proposal].title} {text.where} {text.body.text}").split("_"))
    shared = {}
    for page in pages:
        words = page.derived(page_words)
        for start, end in pairwise([*_headings(page), len(words)]):
            shared[page, start] = wanted.intersection(
                key_of(" ".join(one for block in words[start:end] for one in block[1:])).split("_")
            )
    spread = Counter(word for words in shared.values() for word in words)
    scores = {place: sum(math.log(len(shared) / spread[word]) for word in words) for place, words in shared.items()}
    return sorted(filter(scores.__getitem__, scores), key=lambda place: -scores[place])[:_EACH_WAY]


def _headings(page: Page) -> list[int]:
    return [at for at, block in enumerate(page.document.children) if isinstance(block, tree.Heading)]
