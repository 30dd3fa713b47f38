"""The pending proposals that would bring a missing name, move, part or field."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from regelwerk.book.book import Book
from regelwerk.document import tree
from regelwerk.document.diagnostics import Diagnostic
from regelwerk.document.fences import fence_of
from regelwerk.document.walk import find
from regelwerk.expression.values import name_key
from regelwerk.messages import _, one_of

_UNKNOWN = (
    "name-unknown",
    "procedure-unknown-move",
    "procedure-unknown-field",
    "yaml-unknown-key",
    "scene-unknown-value",
)


def naming_proposals(book: Book, found: Iterable[Diagnostic], name: str = "") -> tuple[Diagnostic, ...]:
    """The findings, with such a proposal as their hint. Without `name`, each is about the word that it marks."""
    return tuple(_naming(book, one, name or one.location.marked) if one.code in _UNKNOWN else one for one in found)


def proposals_defining(book: Book, name: str) -> list[str]:
    """Those outside this book."""
    return [one for one in book.standing.derived(_bringers).get(name_key(name), ()) if one not in book.applied]


def _naming(book: Book, found: Diagnostic, name: str) -> Diagnostic:
    if not (bringers := proposals_defining(book, name)):
        return found
    hint = _(
        "Proposal {any} would bring it: try `--with {first}`, or list it under `requires`.",
        any=one_of(bringers),
        first=bringers[0],
    )
    return replace(found, hint=hint)


def _bringers(book: Book) -> dict[str, dict[str, None]]:
    from regelwerk.proposals.catalog import catalog_of  # a book whose names are all known never needs these
    from regelwerk.proposals.parts import body_blocks
    from regelwerk.proposals.places import defined_names

    found: dict[str, dict[str, None]] = defaultdict(dict)
    for patch in (patch for proposal in catalog_of(book).pending for patch in proposal.patches):
        for node in find(tree.Document(body_blocks(patch.body)), tree.Executable):
            for name in (*defined_names(node), *fence_of(node.kind).declares(node.text)):
                found[name_key(name)][patch.proposal] = None
    return found
