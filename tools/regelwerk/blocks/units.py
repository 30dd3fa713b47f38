"""`units`: what coins and measures are worth in each other."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from regelwerk.blocks.changes import Change
from regelwerk.blocks.kind import Kind, RunsNothing, TakesNoCells
from regelwerk.blocks.shown import Shown, View
from regelwerk.book.book import Book
from regelwerk.book.definitions import Block, Definition, Sort
from regelwerk.book.scope import Scope
from regelwerk.book.units import UNITS, Line, amounts_in
from regelwerk.document import nodes
from regelwerk.document.diagnostics import Diagnostic, error
from regelwerk.document.fences import Telltale
from regelwerk.document.source import Span
from regelwerk.messages import N_, _

_SAMPLE = "1 GM = 10 SM = 100 KM"
_SORT = Sort("units", N_("units"))


class UnitsBlock(RunsNothing, TakesNoCells, Kind):
    noun = N_("Units")
    telltale = Telltale(r"^[^\S\n]*[\d.,]+ ?[^\s\d=]+ *= *[\d.,]+ ?[^\s\d=]", _SAMPLE)

    def define(self, block: Block) -> Iterator[Definition]:
        source = block.body
        for found in re.finditer(r"(?m)^[^\S\n]*([^\s#](?:[^#\n]*[^\s#])?)", source.text):
            span, text = Span(*found.span(1)), " ".join(found[1].split())
            line = block.definition(_SORT, text, UNITS, source.locate(span), text, source.typed(span))
            if amounts := _read(text, block.language):
                yield replace(line, body=amounts)
            else:
                message = _("This does not say which amounts are worth the same.")
                hint = _("Write it like `{example}`.", example=_SAMPLE)
                yield replace(line, problems=(error("units-wrong-line", line.location, message, hint),))

    def faults(self, book: Book, definitions: Sequence[Definition]) -> Iterable[Diagnostic]:
        wrong = Scope(book, definitions[0].game).names.units().contradicting
        message = _("This gives a unit another worth than it already has.")
        hint = _("Mend this line, or the one that it contradicts.")
        return [error("units-wrong-line", one.location, message, hint) for one in definitions if one.body in wrong]

    def show(self, view: View) -> Shown | None:
        if not all(one.body for one in view.definitions):
            return None
        return Shown((nodes.bullets(one.text for one in view.definitions),), "formulas")

    def compare_definitions(self, old: Definition, new: Definition, language: str) -> Iterable[Change]:
        return ()


def _read(text: str, language: str) -> Line:
    sides = [side.strip() for side in text.split("=")]
    amounts = [
        one for side in sides for one, found in amounts_in(side, language) if found[0] == side and one.number > 0
    ]
    return tuple(amounts) if len(amounts) == len(sides) > 1 else ()


KIND = UnitsBlock()
