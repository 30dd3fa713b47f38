"""A kind of block that only the tests know: `loot` lists rules for a treasure, and adds them up."""

from dataclasses import replace

from regelwerk.blocks.changes import value_changes
from regelwerk.blocks.kind import Kind, TakesNoCells
from regelwerk.blocks.shown import Picture, Shown
from regelwerk.book.definitions import RULE
from regelwerk.document import nodes
from regelwerk.document.diagnostics import BookError
from regelwerk.document.fences import Telltale
from regelwerk.expression.syntax.parser import parse_rules
from regelwerk.figures import svg


class Loot(TakesNoCells, Kind):
    noun = "Schatz"
    telltale = Telltale(r"^\w+ =", "gold = 3")

    def define(self, block):
        for rule in parse_rules(block.body, block.language):
            place, typed = rule.source.locate(rule.span), rule.source.typed(rule.span)
            found = block.definition(RULE, rule.name.spelling, rule.name.key, place, rule.formula.text, typed)
            yield replace(found, body=rule, formulas=(rule.formula,))

    def run(self, run):
        scope = run.scope()
        try:
            items = {rule.name.spelling: scope.evaluate(rule.formula) for rule in parse_rules(run.body, run.language)}
        except BookError as problem:
            yield run.outcome("Beute", scope, problem)
        else:
            yield replace(run.outcome("Beute", scope), value=str(sum(items.values())), result=items, always_counts=True)

    def show(self, view):
        table = nodes.table(["Fund", "Wert"], ([name, str(value)] for name, value in view.result.items()))
        picture = Picture("loot", lambda width: svg.Drawing(width, 20, "Münzen", "", svg.text(0, 12, "Klimper")))
        return Shown((table,), "example", picture=picture)

    def compare_outcomes(self, page, old, new, language):
        return value_changes(page, old, new)

    def compare_definitions(self, old, new, language):
        return ()


KIND = Loot()
