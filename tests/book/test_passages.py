"""A patched page is parsed only around the change. The oracle parses all of it."""

import random

import pytest

from random_books import block, page, section
from regelwerk.book.links import anchors_of
from regelwerk.book.page import Page
from regelwerk.book.passages import PatchedPage, blocks_from
from regelwerk.document.ids import DEFAULT_NAMING
from regelwerk.document.source import Source, Span


def edited(before, rng):
    text = before.source.text
    cuts = range(len(text) + 1) if rng.random() < 0.3 else [0, *before.source.line_starts, len(text)]
    start = rng.choice(cuts)
    end = rng.choice([cut for cut in cuts if start <= cut <= start + rng.choice((0, 3, 80))])
    words = rng.choice(("", "x", "\n", "#", block(rng, 0.5), "\n\n".join(section(rng)))) + rng.choice(
        ("", "\n", "\n\n")
    )
    pieces = [
        before.source.piece(0, start),
        Source("p.md", words).piece(0, len(words)),
        before.source.piece(end, len(text)),
    ]
    return PatchedPage(before, Source.joined(before.path, pieces), Span(start, end))


@pytest.mark.parametrize("seed", range(4))
def test_any_edit_reads_as_it_does_in_the_whole_page(seed):
    rng, shared = random.Random(seed), 0
    for _ in range(60):
        patched = first = Page("a.md", Source("a.md", page(rng, rng.choice((0.05, 0.3)))), DEFAULT_NAMING)
        for _ in range(4):
            patched = edited(patched, rng)
            whole = Page("a.md", patched.source, DEFAULT_NAMING)
            assert repr([*blocks_from(patched, 0)]) == repr([*whole.document.children])  # with all spans
            assert [*patched.derived(anchors_of).items()] == [*anchors_of(whole).items()]
            assert patched.outline == whole.outline
            problems, known = (
                {one for passage in patched.passages for one in passage.outline.problems},
                {*first.outline.problems},
            )
            assert problems - known == {*whole.outline.problems} - known
            shared += len(patched.added) < len(patched.passages)
    assert shared > 100
