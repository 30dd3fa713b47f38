"""`rules`: named formulas."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace

from regelwerk.blocks.changes import (
    Change,
)
from regelwerk.blocks.kind import Kind, RunsNothing, TakesNoCells
from regelwerk.blocks.shown import Shown, View
from regelwerk.book.definitions import RULE, Block, Definition
from regelwerk.document import nodes, tree
from regelwerk.expression import syntax
from regelwerk.expression.spelling.formulas import word_rule
from regelwerk.expression.syntax.parser import parse_rules
from regelwerk.expression.values import name_key
from regelwerk.messages import N_


class Rules(RunsNothing, TakesNoCells, Kind):
    noun = N_("Formulas")
    telltale = None

    def define(self, block: Block) -> Iterator[Definition]:
        for rule in parse_rules(block.body, block.language):
            name, location = rule.name.spelling if rule.name else "", rule.source.locate((rule.name or rule).span)
            found = block.definition(
                RULE, name, name_key(name), location, _text(rule, name), rule.source.typed(rule.span)
            )
            if rule.formula is None:
                yield replace(found, problems=rule.problems)
            else:
                mentions = syntax.names_in(rule.formula, (parameter.key for parameter in rule.parameters))
                yield replace(found, body=rule, formulas=(rule.formula,), mentions=mentions)

    def show(self, view: View) -> Shown | None:
        rules = parse_rules(view.body, view.language)
        if any(rule.formula is None for rule in rules):
            return None
        lines = [(*word_rule(rule, view.language, view.abbreviations), *_remark(rule.comment)) for rule in rules]
        return Shown((nodes.bullets(lines),), "formulas") if lines else Shown(())

    def compare_definitions(self, old: Definition, new: Definition, language: str) -> Iterable[Change]:
        return ()


def _text(rule: syntax.Rule, name: str) -> str:
    if rule.formula is None:
        return " ".join(rule.source.text[rule.span.start : rule.span.end].split())
    parameters = ", ".join(parameter.spelling for parameter in rule.parameters)
    return f"{name}({parameters}) = {rule.formula.text}" if parameters else f"{name} = {rule.formula.text}"


def _remark(comment: str) -> tuple[tree.Inline, ...]:
    return (tree.Text(" "), tree.Styled("emphasis", (tree.Text(f"({comment})"),))) if comment else ()


KIND = Rules()
