"""Running one claim, or one block with examples, a scene or odds."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from regelwerk.blocks.example.questions import Question, read_questions
from regelwerk.blocks.mends import Retype, new_answer, new_claim_text, new_claim_text_in_card
from regelwerk.blocks.outcomes import Kind, Outcome, Scene
from regelwerk.blocks.scene.players import read_scene
from regelwerk.book.book import Book
from regelwerk.book.names import noting_found
from regelwerk.book.odds import Odds, evaluate_odds
from regelwerk.book.page import Page
from regelwerk.book.scope import Scope, scope_for
from regelwerk.book.tables.columns import claim_formula
from regelwerk.checks.cards import card_texts
from regelwerk.checks.example_nodes import MAX_NAMED_SCENES, Example, Ran, Surroundings
from regelwerk.document import tree
from regelwerk.document.diagnostics import BookError, Diagnostic, error
from regelwerk.document.source import Location, Source, Span
from regelwerk.document.walk import find, plain_text
from regelwerk.expression.limits import MAX_BLOCK_STEPS, Budget
from regelwerk.expression.meanings import UnknownName
from regelwerk.expression.spelling.notation import agrees, format_value
from regelwerk.expression.values import Value, name_key
from regelwerk.play.comparison import Comparison, mending
from regelwerk.play.sweep import sweep
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.parts import body_blocks
from regelwerk.proposals.places import defined_names

_STEPS_AFTER_REFUSAL = 2_000


def run_example(
    book: Book, example: Example, scope_page: str | None, around: Surroundings, out_of_steps: Location | None
) -> Ran:
    """`scope_page` is the page of the rules whose names it sees."""
    node, run = example.node, _Run(book, example.passage, scope_page, around, out_of_steps)
    with noting_found() as found:
        outcomes = (run.claim(node, run.page.source),) if isinstance(node, tree.Claim) else tuple(run.block(node))
    return Ran(example, outcomes, frozenset(found), run.played, run.odds, run.out_of_steps)


class _Run:
    def __init__(
        self, book: Book, page: Page, scope_page: str | None, around: Surroundings, out_of_steps: Location | None
    ) -> None:
        self.book, self.page, self.scope_page, self.out_of_steps = book, page, scope_page, out_of_steps
        self.language = book.settings.language
        self.played: Scene | None = None
        self.odds: Odds | None = None
        named, above, mentioned, self.has_no_name_left = around
        self.named_scenes = {one.example.name: one.scene.result.names for one in named if one.scene}
        self.above: Mapping[str, Value] = above.scene.result.names if above and above.scene else {}
        self.scene_errors = above.outcomes[0].errors if above else ()
        self.failed_scenes = {
            key: one.outcomes[0].errors
            for one in mentioned
            if one.outcomes[0].errors
            for key in sorted(one.example.keys)
        }

    def block(self, node: tree.Executable) -> Iterator[Outcome]:
        if node.kind == "example":
            yield from self.example(node)
        elif node.kind == "scene":
            yield self.scene(node)
        elif node.kind == "odds":
            yield self.odds_block(node)
        elif node.kind == "action":
            for source, reading in card_texts(self.page, node, self.language):
                yield from (self.claim(claim, source) for claim in find(reading.document, tree.Claim))

    def example(self, node: tree.Executable) -> Iterator[Outcome]:
        body = node.body(self.page.source)
        try:
            questions = read_questions(body)
        except BookError as problem:
            yield self.outcome("example", self.page.source.locate(node.span), "example", self.scope(), problem)
            return
        named: dict[str, Value] = {}
        for question in questions:
            scope, text = self.scope(), " ".join(question.formula.text.split())
            location = question.formula.locate(Span(0, len(question.formula.text)))
            try:
                value = scope.evaluate(question.formula, {**self.scene_names(scope), **named})
            except BookError as problem:
                yield self.outcome("example", location, text, scope, problem)
                if question.name:
                    return
                continue
            if question.name:
                named[question.name] = value
            comparisons = () if question.name else (self.answer(body, question, text, value),)
            yield replace(
                self.outcome("example", location, text, scope),
                value=format_value(value, self.language),
                comparisons=comparisons,
            )

    def answer(self, body: Source, question: Question, subject: str, value: Value) -> Comparison:
        span, actual = question.answer, format_value(value, self.language)
        if span.start < span.end:
            return self.compared(body, span, body.text[span.start : span.end], subject, value, new_answer)
        place = body.locate(span.start)
        lead = place.line_text[: len(place.line_text) - len(place.line_text.lstrip(" \t>"))].removesuffix(">>> ")
        new = new_answer("", "", value, self.language)
        mend = None if new is None else mending(body, span, f"\n{lead}{new}")
        return Comparison(question.formula.locate(0), subject, "", actual, False, mend)

    def claim(self, claim: tree.Claim, source: Source) -> Outcome:
        scope, location = self.scope(), source.locate(claim.span)
        formula = claim_formula(claim, source)
        try:
            value = scope.evaluate(formula, self.scene_names(scope))
        except BookError as problem:
            failed = self.outcome("claim", location, claim.formula, scope, problem)
            return replace(failed, errors=self.causes(claim.formula, problem) or failed.errors)
        shown = plain_text(claim.children)
        retype = new_claim_text if source is self.page.source else new_claim_text_in_card
        comparisons = (self.compared(source, claim.text_span, shown, claim.formula, value, retype),) if shown else ()
        return replace(
            self.outcome("claim", location, claim.formula, scope),
            value=format_value(value, self.language),
            comparisons=comparisons,
        )

    def causes(self, formula: str, problem: BookError) -> tuple[Diagnostic, ...]:
        """A claim that reads a scene which did not run to its end fails for that scene's reason, not for one more."""
        words = set(map(name_key, re.findall(r"\w+", formula)))
        named = next((errors for name, errors in self.failed_scenes.items() if name in words), ())
        may_be_state = isinstance(problem, UnknownName) and not proposals_defining(self.book, problem.name)
        reads_above = may_be_state or not words.isdisjoint(("szene", "scene", *self.above))
        return named or (self.scene_errors if reads_above else ())

    def compared(
        self, source: Source, span: Span, shown: str, subject: str, value: Value, retype: Retype
    ) -> Comparison:
        holds = agrees(shown, value, self.language)
        new = None if holds else retype(source.text[span.start : span.end], shown, value, self.language)
        mend = None if new is None else mending(source, span, new)
        return Comparison(source.locate(span), subject, shown, format_value(value, self.language), holds, mend)

    def scene(self, node: tree.Executable) -> Outcome:
        scope, location, title = self.scope(one_block=True), self.page.source.locate(node.span), ""
        try:
            script, player = read_scene(node.body(self.page.source), scope)
            title, name = script.text("title"), script.text("name")
            if name and self.has_no_name_left:
                message = f"More than {MAX_NAMED_SCENES} scenes on this page have a name."
                raise script.fields["name"].refusal("limit-names", message, "Name only those that claims refer to.")
            result = sweep(script, scope, player) if "sweep" in script.fields else player({})
        except BookError as problem:
            return self.outcome("scene", location, title or "scene", scope, problem)
        self.played = Scene(title, result)
        outcome = self.outcome("scene", location, title or name or "scene", scope, getattr(result, "stopped_by", None))
        warnings = (*outcome.warnings, *getattr(result, "warnings", ()))
        return replace(outcome, comparisons=tuple(result.comparisons), warnings=warnings)

    def odds_block(self, node: tree.Executable) -> Outcome:
        scope, location = self.scope(one_block=True), self.page.source.locate(node.span)
        try:
            self.odds = odds = evaluate_odds(scope, node.body(self.page.source))
        except BookError as problem:
            return self.outcome("odds", location, "odds", scope, problem)
        return self.outcome("odds", location, odds.title or "odds", scope)

    def scope(self, *, one_block: bool = False) -> Scope:
        """Once one formula has run out of steps, the others get few: they may well call the same rule."""
        if self.out_of_steps:
            return scope_for(self.book, self.scope_page, Budget(MAX_BLOCK_STEPS - _STEPS_AFTER_REFUSAL))
        return scope_for(self.book, self.scope_page, Budget() if one_block else None)

    def scene_names(self, scope: Scope) -> dict[str, Value]:
        """A scene's names never hide the book's; `szene.name` reaches them all."""
        whole: dict[str, Value] = {"szene": self.above, "scene": self.above} if self.above else {}
        return {
            name: value for name, value in {**self.above, **self.named_scenes, **whole}.items() if not scope.has(name)
        }

    def outcome(
        self, kind: Kind, location: Location, subject: str, scope: Scope, problem: BookError | None = None
    ) -> Outcome:
        errors = problem.diagnostics if problem else ()
        if errors and errors[0].code == "limit-steps":
            if self.out_of_steps:
                message = f"This is not worked out, since {self.out_of_steps} already took too many steps."
                errors = (error("limit-steps", location, message, "Mend that first."),)
            self.out_of_steps = self.out_of_steps or location
        if isinstance(problem, UnknownName):
            errors = naming_proposals(self.book, problem)
        return Outcome(
            kind,
            self.page.path,
            location,
            subject,
            errors=errors,
            uses=tuple(scope.uses),
            missed=frozenset(scope.missed),
            warnings=tuple(scope.warnings),
        )


def naming_proposals(book: Book, problem: UnknownName) -> tuple[Diagnostic, ...]:
    """Its diagnostics, with the proposal that would bring the name as their hint, if there is one."""
    if not (bringers := proposals_defining(book, problem.name)):
        return problem.diagnostics
    hint = f"Proposal {' or '.join(bringers)} would bring it: try `--with {bringers[0]}`, or list it under `requires`."
    return tuple(replace(one, hint=hint) for one in problem.diagnostics)


def proposals_defining(book: Book, name: str) -> list[str]:
    """The pending proposals, outside this book, whose patches define the name."""
    return [
        proposal.id
        for proposal in catalog_of(book).pending
        if proposal.id not in book.applied
        and any(
            name_key(defined) == name_key(name)
            for patch in proposal.patches
            for node in find(tree.Document(body_blocks(patch.body)), tree.Executable)
            for defined in defined_names(node)
        )
    ]
