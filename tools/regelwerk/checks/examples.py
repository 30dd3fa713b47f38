"""Running one claim or block among the scenes of its page."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial

from regelwerk.blocks.kind import kind_of
from regelwerk.blocks.parts import Parts
from regelwerk.blocks.run import Run
from regelwerk.book.book import Book
from regelwerk.book.names import noting_found
from regelwerk.checks.example_nodes import MAX_NAMED_SCENES, Example, Ran, Surroundings
from regelwerk.document import tree
from regelwerk.document.diagnostics import refusal
from regelwerk.document.source import Location
from regelwerk.expression.values import Value
from regelwerk.messages import _


def run_example(
    book: Book,
    example: Example,
    scope_page: str | None,
    around: Surroundings,
    out_of_steps: Location | None,
    parts: Parts | None = None,
) -> Ran:
    named, above, mentioned, has_no_name_left = around
    node, page = example.node, example.passage
    names = {one.example.name: _names(one) for one in named if one.outcomes[0].result is not None}
    failed = {key: one.errors for one in mentioned if one.errors for key in sorted(one.example.keys)}
    above_names, above_errors = (_names(above), above.errors) if above else ({}, ())
    run = Run(
        book,
        page,
        node,
        scope_page,
        above_names,
        above_errors,
        names,
        partial(_ranges, named),
        failed,
        out_of_steps,
        parts,
    )
    with noting_found() as found:
        if isinstance(node, tree.Claim):
            outcomes = [run.claim(node, page.source)]
        elif has_no_name_left and example.name_entry:
            message = _("More than {limit} scenes on this page have a name.", limit=MAX_NAMED_SCENES)
            hint = _("Name only those that claims refer to.")
            problem = refusal("limit-names", example.name_entry.location, message, hint)
            outcomes = [run.outcome(node.kind, run.scope(), problem)]
        else:
            outcomes = [*kind_of(node.kind).run(run)]
    return Ran(example, tuple(outcomes), frozenset(found), run.out_of_steps)


def _ranges(named: Sequence[Ran]) -> dict[str, Value]:
    results = ((one.example, one.outcomes[0].result) for one in named if one.outcomes[0].result is not None)
    return {one.name: ranges for one, result in results if (ranges := kind_of(one.label).ranges(result))}


def _names(ran: Ran) -> Mapping[str, Value]:
    result = ran.outcomes[0].result
    return {} if result is None else kind_of(ran.example.label).names(result)
