"""`example`: formulas, each with the answer that it should give."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from regelwerk.blocks.changes import (
    Change,
    value_changes,
)
from regelwerk.blocks.example.questions import Question, read_questions
from regelwerk.blocks.kind import DefinesNothing, Kind
from regelwerk.blocks.mends import new_answer
from regelwerk.blocks.outcomes import Outcome, Wording
from regelwerk.blocks.shown import Shown, TypedAnswers, View
from regelwerk.book.scope import Scope
from regelwerk.document import nodes
from regelwerk.document.diagnostics import BookError
from regelwerk.document.source import Source, Span
from regelwerk.expression.spelling.formulas import word_formula
from regelwerk.expression.spelling.notation import format_value
from regelwerk.expression.syntax.parser import parse_formula
from regelwerk.expression.values import Value
from regelwerk.messages import N_, _, translated
from regelwerk.play.comparison import Comparison, mending

if TYPE_CHECKING:
    from regelwerk.blocks.run import Run


class Example(DefinesNothing, Kind):
    noun = N_("Example")
    telltale = None
    reads_scenes = True

    def run(self, run: Run) -> Iterator[Outcome]:
        body = run.body
        try:
            questions = read_questions(body)
        except BookError as problem:
            yield run.outcome("example", run.scope(), problem)
            return
        named: dict[str, Value] = {}
        for question in questions:
            scope, text = run.scope(), " ".join(question.formula.text.split())
            location = question.formula.locate(Span(0, len(question.formula.text)))
            try:
                value = scope.evaluate(question.formula, {**run.scene_names(scope), **named})
            except BookError as problem:
                yield run.outcome(text, scope, problem, location)
                if question.name:
                    return
                continue
            if question.name:
                named[question.name] = value
            answers = () if question.name else (_answer(run, body, question, text, value, scope),)
            comparisons = tuple(run.allowing_for_chance(one, question.formula, value, named) for one in answers)
            outcome = replace(run.outcome(text, scope, at=location), wording=Wording(question.remark, formula=text))
            yield replace(outcome, value=format_value(value, run.language), comparisons=comparisons)

    def show(self, view: View) -> Shown:
        body, language = view.body, view.language
        questions = read_questions(body)
        first = 0 if any(question.remark for question in questions) else 1
        rows: list[list[nodes.Content]] = []
        for question in questions:
            formula = word_formula(parse_formula(question.formula, language), language, view.abbreviations)
            named = nodes.inlines(question.name and f"{question.name.replace('_', ' ')} = ")
            rows.append([question.remark, (*named, *formula), body.text[slice(*question.answer)]])
        head = [translated(word, language) for word in (_("Case"), _("Calculation"), _("Result"))]
        return Shown((nodes.table(head[first:], (row[first:] for row in rows)),), "example")

    def origin(self, view: View) -> TypedAnswers:
        return TypedAnswers(body := view.body, [question.answer for question in read_questions(body)])

    def compare_outcomes(self, page: str, old: Outcome, new: Outcome, language: str) -> Iterable[Change]:
        return value_changes(page, old, new)


def _answer(run: Run, body: Source, question: Question, subject: str, value: Value, scope: Scope) -> Comparison:
    span = question.answer
    if span.start < span.end:
        return run.compared(body, span, body.text[span.start : span.end], subject, value, new_answer, scope)
    place = body.locate(span.start)
    lead = place.line_text[: len(place.line_text) - len(place.line_text.lstrip(" \t>"))].removesuffix(">>> ")
    new = new_answer("", "", value, run.language)
    mend = None if new is None else mending(body, span, f"\n{lead}{new}")
    return Comparison(question.formula.locate(0), subject, "", format_value(value, run.language), False, mend)


KIND = Example()
