"""Running one claim, or one block: the scopes that it gets, and the outcomes that it gives."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction

from regelwerk.blocks.bringers import naming_proposals, proposals_defining
from regelwerk.blocks.mends import Retype, new_claim_text, new_claim_text_in_yaml
from regelwerk.blocks.outcomes import CLAIM, Failure, Outcome, Wording
from regelwerk.blocks.parts import Parts
from regelwerk.book.book import Book
from regelwerk.book.page import Page
from regelwerk.book.scope import Scope, scope_for
from regelwerk.book.tables.columns import claim_formula
from regelwerk.book.units import amounts_in
from regelwerk.document import tree
from regelwerk.document.diagnostics import BookError, Diagnostic, error
from regelwerk.document.source import Location, Source, Span
from regelwerk.document.walk import plain_text
from regelwerk.expression.limits import MAX_BLOCK_STEPS, Budget
from regelwerk.expression.meanings import UnknownName
from regelwerk.expression.spelling.notation import format_value
from regelwerk.expression.spelling.stated_numbers import figures_in
from regelwerk.expression.stated_values import agrees, restate
from regelwerk.expression.values import Estimate, Value, name_key
from regelwerk.messages import _
from regelwerk.play.comparison import Comparison, mending

_STEPS_AFTER_REFUSAL = 2_000


@dataclass
class Run:
    book: Book
    page: Page
    node: tree.Claim | tree.Executable
    scope_page: str | None
    """The page of the rules whose names it sees."""
    above: Mapping[str, Value]
    """The names of the scene above it."""
    scene_errors: tuple[Diagnostic, ...]
    """Of that scene."""
    named_scenes: Mapping[str, Value]
    ranges: Callable[[], Mapping[str, Value]]
    """Those among them that were found by chance, as estimates."""
    failed_scenes: Mapping[str, tuple[Diagnostic, ...]]
    """By the words that may be meant for them."""
    out_of_steps: Location | None
    parts: Parts | None = None
    """Given only where no more than a verdict is wanted, so that a part which passes needs no values."""

    @property
    def language(self) -> str:
        return self.book.settings.language

    @property
    def block(self) -> tree.Executable:
        assert isinstance(self.node, tree.Executable)
        return self.node

    @property
    def body(self) -> Source:
        return self.block.body(self.page.source)

    def claim(self, claim: tree.Claim, source: Source) -> Outcome:
        scope, location = self.scope(), source.locate(claim.span)
        formula = claim_formula(claim, source)
        try:
            value = scope.evaluate(formula, self.scene_names(scope))
        except BookError as problem:
            failed = self.outcome(claim.formula, scope, problem, location)
            return replace(failed, kind=CLAIM, errors=self.causes(claim.formula, problem) or failed.errors)
        shown = plain_text(claim.children)
        retype = new_claim_text if source is self.page.source else new_claim_text_in_yaml
        compared = self.compared(source, claim.text_span, shown, claim.formula, value, retype, scope) if shown else None
        comparisons = (self.allowing_for_chance(compared, formula, value, {}),) if compared else ()
        return replace(
            self.outcome(claim.formula, scope, at=location),
            kind=CLAIM,
            failure=Failure("claim-failed"),
            value=format_value(value, self.language),
            comparisons=comparisons,
            wording=Wording(formula=claim.formula),
        )

    def causes(self, formula: str, problem: BookError) -> tuple[Diagnostic, ...]:
        """A claim that reads a scene which did not run to its end fails for that scene's reason, not for one more."""
        words = set(map(name_key, re.findall(r"\w+", formula)))
        named = next((errors for name, errors in self.failed_scenes.items() if name in words), ())
        may_be_state = isinstance(problem, UnknownName) and not proposals_defining(self.book, problem.name)
        reads_above = may_be_state or not words.isdisjoint(("szene", "scene", *self.above))
        return named or (self.scene_errors if reads_above else ())

    def compared(
        self, source: Source, span: Span, shown: str, subject: str, value: Value, retype: Retype, scope: Scope
    ) -> Comparison:
        """A text in declared units is compared by its worth."""
        holds, unit, may_mend = False, "", True
        if isinstance(value, Fraction) and (amounts := [*amounts_in(shown, self.language)]):
            units = scope.names.units()
            if (worth := units.worth(shown, self.language, among_words=True)) is not None:
                first = amounts[0][1]
                holds, unit, may_mend = worth == value, f" {first[2]}", len(amounts) == 1
                value /= units.factor(first[0], self.language)
        holds = holds or (may_mend and agrees(shown, value, self.language))
        new = (
            retype(source.text[span.start : span.end], shown, value, self.language) if may_mend and not holds else None
        )
        mend = None if new is None else mending(source, span, new)
        restated = "" if new is None else restate(shown, value, self.language)
        actual = format_value(value, self.language) + unit
        return Comparison(source.locate(span), subject, shown, actual, holds, mend, restated)

    def allowing_for_chance(
        self, compared: Comparison, formula: Source, value: Value, local: Mapping[str, Value]
    ) -> Comparison:
        if compared.holds or not (ranges := self.ranges()):
            return compared
        scope, shown = self.scope(), compared.expected
        names = {name: ranges.get(name, one) for name, one in self.scene_names(scope).items()}
        try:
            wide = scope.evaluate(formula, {**names, **local})
        except BookError as problem:
            is_open = problem.diagnostics[0].code == "dice-undecided"
            allowed: list[Value] = [not value] if is_open and isinstance(value, bool) else []
        else:
            ends = (wide.low, wide.high) if isinstance(wide, Estimate) and wide != value else None
            stated = (sorted((one.value, *ends))[1] for one in figures_in(shown, self.language) or () if ends)
            allowed = [Estimate(one, one) for one in stated]
        holds = any(agrees(shown, one, self.language) for one in allowed)
        return replace(compared, holds=True, mend=None) if holds else compared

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
        self, subject: str, scope: Scope, problem: BookError | None = None, at: Location | None = None
    ) -> Outcome:
        """With all that the scope has noted. It stands `at` the whole block by default."""
        location = at or self.page.source.locate(self.node.span)
        errors = problem.diagnostics if problem else ()
        if errors and errors[0].code == "limit-steps":
            if self.out_of_steps:
                message = _(
                    "This is not worked out, since {place} already took too many steps.", place=self.out_of_steps
                )
                errors = (error("limit-steps", location, message, _("Mend that first.")),)
            self.out_of_steps = self.out_of_steps or location
        errors = naming_proposals(self.book, errors, problem.name if isinstance(problem, UnknownName) else "")
        return Outcome(
            self.node.kind if isinstance(self.node, tree.Executable) else CLAIM,
            self.page.path,
            location,
            subject,
            errors=errors,
            uses=tuple(scope.uses),
            missed=frozenset(scope.missed),
            warnings=tuple(scope.warnings),
        )
