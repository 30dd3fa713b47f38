"""All that is wrong with a page's definitions, whether or not an example uses them."""

from __future__ import annotations

from regelwerk.blocks.kind import kind_of
from regelwerk.book.book import Book
from regelwerk.book.names import clash, namesakes, page_definitions, read_definitions
from regelwerk.book.page import Page
from regelwerk.document.diagnostics import Diagnostic


def check_definitions(book: Book, page: Page) -> list[Diagnostic]:
    if not (found := read_definitions(book, page)):
        return []
    from regelwerk.book.scope import scope_for  # a book without rules never needs the evaluator

    problems = [problem for definition in found for problem in definition.problems]
    named = page_definitions(book, page)
    for label in dict.fromkeys(one.label for one in named):
        problems += kind_of(label).faults(book, [one for one in named if one.label == label])
    for definition in (one for one in named if not one.is_shared):
        first, *others = namesakes(book, definition.game, definition.key) or (definition,)
        if first != definition or definition in others:
            problems.append(clash(first, definition))
    if not (problems := problems + scope_for(book, page.name).problems_of(named)):
        return []
    from regelwerk.blocks.bringers import naming_proposals

    return list(dict.fromkeys(naming_proposals(book, problems)))
