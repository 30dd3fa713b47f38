"""`procedure`: rules with state. `play/` compiles and runs them."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace

from regelwerk.blocks.changes import (
    Change,
)
from regelwerk.blocks.kind import Kind, RunsNothing, TakesNoCells
from regelwerk.blocks.shown import Shown, View
from regelwerk.book.book import Book
from regelwerk.book.definitions import Block, Definition, Sort
from regelwerk.document import tree
from regelwerk.document.diagnostics import Diagnostic
from regelwerk.document.fences import Telltale
from regelwerk.messages import N_
from regelwerk.play.parser import MARGIN_WORDS, STATEMENT_WORDS, parse_procedure
from regelwerk.play.procedures import PROCEDURES, procedures_of
from regelwerk.play.program import Written

_CLAUSE = Sort("procedure", N_("procedure"))
_LINE = rf"^[^\S\n]*(?:(?:figure|state) +\w+ *=|(?:{'|'.join(MARGIN_WORDS[2:])}) +[^\s:][^\n]*[:(,])"


class Procedure(RunsNothing, TakesNoCells, Kind):
    noun = N_("Procedure")
    telltale = Telltale(_LINE, "figure lp = 10")
    is_exported = False

    def define(self, block: Block) -> Iterator[Definition]:
        source = block.body
        clauses, problems = parse_procedure(source, block.language)
        for clause in clauses:
            name = f"{clause.word} {', '.join(name.spelling for name in clause.names)}"
            written, text = Written(clause, source), source.text[clause.span.start : clause.span.end]
            found = block.definition(_CLAUSE, name, PROCEDURES, written.location, text, source.typed(clause.span))
            yield replace(
                found, body=written, mentions=tuple(sorted({*clause.read, *(key for key, _count in clause.calls)}))
            )
        if problems:
            typed = block.page.source.typed(block.node.span)
            found = block.definition(_CLAUSE, "procedure", PROCEDURES, problems[0].location, source.text, typed)
            yield replace(found, problems=problems)

    def faults(self, book: Book, definitions: Sequence[Definition]) -> Iterable[Diagnostic]:
        procedures = procedures_of(book, definitions[0].game)
        found = (one for fault in (procedures.faults if procedures else ()) for one in fault.diagnostics)
        return [one for one in found if any(clause.holds(one.location) for clause in definitions)]

    def assembled(self, book: Book, game: str) -> Hashable:
        if not (procedures := procedures_of(book, game)):
            return None
        machine, faults = procedures.machine, (one.key for fault in procedures.faults for one in fault.diagnostics)
        return tuple(machine.program.cards.items()), tuple(sorted(machine.replaced)), tuple(sorted(faults))

    def declares(self, text: str) -> Iterable[str]:
        heads = re.findall(r"(?im)^[^\S\n]*(?:move|part|before|after|instead) [\w ,]+\(([^)\n]*)", text)
        keys = (key for head in heads for key in re.findall(r"(?:^|[,;]) *(\w+)", head))
        return [*re.findall(r"(?im)^[^\S\n]*(?:figure|state|move|part|let|roll) +(\w+)", text), *keys]

    def show(self, view: View) -> Shown:
        return Shown((tree.CodeBlock(view.node.text),), "listing", keywords=(*MARGIN_WORDS, *STATEMENT_WORDS))

    def compare_definitions(self, old: Definition, new: Definition, language: str) -> Iterable[Change]:
        return ()


KIND = Procedure()
