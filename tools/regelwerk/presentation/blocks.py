"""Each kind of executable block as ordinary nodes."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

from regelwerk.blocks.example.questions import read_questions
from regelwerk.blocks.outcomes import Outcome, PageResults
from regelwerk.blocks.scene.tables import odds_table, play_table, sweep_table
from regelwerk.book.actions import Action, action_on
from regelwerk.book.book import Book
from regelwerk.book.glossary import abbreviations_for
from regelwerk.book.names import page_definitions
from regelwerk.book.page import Page
from regelwerk.book.tables.model import RuleTable
from regelwerk.checks.results import results_of, scope_page
from regelwerk.document import nodes, tree
from regelwerk.document.diagnostics import BookError
from regelwerk.document.language import in_language
from regelwerk.document.source import Location, Source
from regelwerk.document.walk import rewrite
from regelwerk.expression.spelling.formulas import word_formula, word_rule
from regelwerk.expression.syntax.parser import parse_formula, parse_rules
from regelwerk.markdown.reader import read_inline_markdown
from regelwerk.play.sweep import Sweep

N = TypeVar("N", bound=tree.Node)


@dataclass(frozen=True)
class Presenter:
    book: Book
    page: Page

    @cached_property
    def results(self) -> PageResults:
        return results_of(self.book, self.page)

    @property
    def language(self) -> str:
        return self.book.settings.language

    @cached_property
    def abbreviations(self) -> frozenset[str]:
        return abbreviations_for(self.book, scope_page(self.book, self.page) or "")

    def block(self, node: tree.Executable) -> tuple[tree.Block, ...]:
        """Nothing for a `table` block whose table stands below it. A block with an error is shown as typed."""
        shown = {
            "rules": self._rules,
            "table": self._table,
            "action": self._action,
            "example": self._example,
            "scene": self._scene,
            "odds": self._odds,
        }
        try:
            blocks = shown[node.kind](node) if node.kind in shown else None
        except BookError:
            blocks = None
        return (
            (tree.CodeBlock(node.text, span=node.span),)
            if blocks is None
            else tuple(replace(one, span=node.span) for one in blocks)
        )

    def claim(self, node: tree.Claim, source: Source | None = None) -> tuple[tree.Inline, ...]:
        if node.children:
            return node.children
        outcome = self.outcome_of(node, source)
        return (tree.Text(outcome.value),) if outcome and outcome.value else (tree.Code(node.formula),)

    def outcome_of(self, claim: tree.Claim, source: Source | None = None) -> Outcome | None:
        """`source` is the text that holds the claim, if that is not the page."""
        return self._claims.get((source or self.page.source).locate(claim.span))

    def card(self, node: tree.Executable) -> tuple[Action, tree.Table]:
        action = action_on(self.page, node, self.language)
        width = max((len(row.cells) for row in action.rows), default=1) or 1
        rows = []
        for row in action.rows:
            *first, last = [tree.Cell(self._cell(cell.excerpt())) for cell in row.cells] or [tree.Cell(())]
            rows.append(
                tree.Row(
                    (
                        tree.Cell(nodes.inlines(row.label), header=True),
                        *first,
                        replace(last, colspan=width - len(first)),
                    )
                )
            )
        return action, tree.Table(tuple(rows))

    @cached_property
    def _claims(self) -> dict[Location, Outcome]:
        return {outcome.location: outcome for outcome in self.results.outcomes if outcome.kind == "claim"}

    def _cell(self, source: Source) -> tuple[tree.Inline, ...]:
        paragraph = read_inline_markdown(source).document.children[0]
        shown = rewrite(paragraph, lambda node: self.claim(node, source) if isinstance(node, tree.Claim) else None)
        return shown.children if isinstance(shown, tree.Paragraph) else ()

    def _rules(self, node: tree.Executable) -> tuple[tree.Block, ...] | None:
        rules = parse_rules(node.body(self.page.source), self.language)
        if any(rule.formula is None for rule in rules):
            return None
        lines = [(*word_rule(rule, self.language, self.abbreviations), *_remark(rule.comment)) for rule in rules]
        return (nodes.bullets(lines),) if lines else ()

    def _table(self, node: tree.Executable) -> tuple[tree.Block, ...] | None:
        tables = [one.body for one in page_definitions(self.book, self.page) if one.span == node.span]
        if not tables or not isinstance(tables[0], RuleTable):
            return None
        return (tables[0].shown,) if tables[0].shown else ()

    def _action(self, node: tree.Executable) -> tuple[tree.Block, ...]:
        action, table = self.card(node)
        return (*nodes.caption(action.title), table)

    def _example(self, node: tree.Executable) -> tuple[tree.Block, ...] | None:
        body = node.body(self.page.source)
        rows: list[list[nodes.Content]] = []
        questions = read_questions(body)
        has_remarks = any(question.remark for question in questions)
        for question in questions:
            formula = word_formula(parse_formula(question.formula, self.language), self.language, self.abbreviations)
            named = nodes.inlines(question.name and f"{question.name.replace('_', ' ')} = ")
            cells: list[nodes.Content] = [question.remark, (*named, *formula), body.text[slice(*question.answer)]]
            rows.append(cells[not has_remarks :])
        head = in_language(self.language, ["Fall", "Rechnung", "Ergebnis"], ["Case", "Calculation", "Result"])
        return (nodes.table(head[not has_remarks :], rows),)

    def _scene(self, node: tree.Executable) -> tuple[tree.Block, ...] | None:
        if (scene := self.results.scenes.get(node.span)) is None:
            return None
        if isinstance(scene.result, Sweep):
            return (*nodes.caption(scene.title), sweep_table(scene.result, self.language, self.abbreviations))
        return (
            None if scene.result.stopped_by else (*nodes.caption(scene.title), play_table(scene.result, self.language))
        )

    def _odds(self, node: tree.Executable) -> tuple[tree.Block, ...] | None:
        odds = self.results.odds.get(node.span)
        return (*nodes.caption(odds.title), odds_table(odds, self.language)) if odds else None


def _remark(comment: str) -> tuple[tree.Inline, ...]:
    return (tree.Text(" "), tree.Styled("emphasis", (tree.Text(f"({comment})"),))) if comment else ()
