"""The examples, claims, scenes and odds whose values differ between two books."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product

from regelwerk.blocks.outcomes import Kind, Outcome, PageResults
from regelwerk.book.book import Book
from regelwerk.book.odds import Odds
from regelwerk.book.tables.model import RuleTable
from regelwerk.checks.proposals.impact_text import paired_definitions
from regelwerk.checks.results import results_of
from regelwerk.checks.touched import touched_pages
from regelwerk.document.source import Location, Span
from regelwerk.expression.spelling.notation import format_percent, format_value
from regelwerk.expression.values import Value
from regelwerk.play.comparison import as_value
from regelwerk.play.record import Play
from regelwerk.play.sweep import Sweep


@dataclass(frozen=True, slots=True)
class ValueChange:
    kind: Kind
    page: str
    location: Location
    """Where it stands before; where that text is replaced and the new one fails, in the patch."""
    subject: str
    old: str
    new: str
    fails: bool
    """The text does not say the new value, so the proposal needs a patch that mends it."""


@dataclass(frozen=True, slots=True)
class OddsShift:
    page: str
    location: Location
    title: str
    series: str
    case: str
    old: str
    new: str


@dataclass(frozen=True, slots=True)
class _Run:
    outcome: Outcome
    results: PageResults
    span: Span | None
    """Of its block; a claim has none."""


def changed_values(before: Book, after: Book) -> Iterator[ValueChange]:
    language = after.settings.language
    for name, old, new in _paired(before, after):
        if old.outcome.kind == "scene":
            yield from _scene_changes(name, old, new, language)
        elif old.outcome.kind != "odds" and old.outcome.value != new.outcome.value and not new.outcome.errors:
            fails, values = not new.outcome.passed, (old.outcome.value, new.outcome.value)
            place = new.outcome.comparisons[0].location if fails else old.outcome.location
            yield ValueChange(new.outcome.kind, name, place, new.outcome.subject, *values, fails)


def shifted_odds(before: Book, after: Book, pages: Sequence[str]) -> Iterator[OddsShift]:
    """In `odds` blocks, and in the rows of tables that are rolled on."""
    language = after.settings.language
    for name, old_run, new_run in _paired(before, after):
        old, new = (run.results.odds.get(run.span) if run.span else None for run in (old_run, new_run))
        was = _odds_cells(old, language) if old else {}
        for (series, case), text in _odds_cells(new, language).items() if new else ():
            if new and was.get((series, case), text) != text:
                yield OddsShift(name, old_run.outcome.location, new.title, series, case, was[series, case], text)
    for first, second in paired_definitions(before, after, pages):
        if first and second and isinstance(first.body, RuleTable) and isinstance(second.body, RuleTable):
            was_rolled, is_rolled = _result_chances(first.body, language), _result_chances(second.body, language)
            for row in is_rolled | was_rolled:
                if (texts := [one.get(row, "–") for one in (was_rolled, is_rolled)])[0] != texts[1]:
                    yield OddsShift(second.page, first.location, second.name, second.body.roll, row, *texts)


def new_examples(before: Book, after: Book, pages: Sequence[str]) -> int:
    kept = {id(new.outcome) for _, _, new in _paired(before, after)}
    outcomes = (one for name in pages for one in results_of(after, after.pages[name]).outcomes)
    return sum(one.is_test and id(one) not in kept for one in outcomes)


def _paired(before: Book, after: Book) -> Iterator[tuple[str, _Run, _Run]]:
    """The same example in both books: typed at the same place, or else retyped with the same formula or title."""
    for name in sorted({page.name for book in (before, after) for page in touched_pages(book)} & {*before.pages}):
        olds, news = _runs(before, name), _runs(after, name)
        by_place = {(one.outcome.location, one.outcome.kind): one for one in olds}
        places = {(one.outcome.location, one.outcome.kind) for one in news}
        retyped = defaultdict(list)
        for place, old in by_place.items():
            if place not in places:
                retyped[old.outcome.kind, old.outcome.subject].append(old)
        for new in news:
            if same := by_place.get((new.outcome.location, new.outcome.kind)):
                yield name, same, new
            elif alike := retyped[new.outcome.kind, new.outcome.subject]:
                yield name, alike.pop(0), new


def _runs(book: Book, name: str) -> list[_Run]:
    results = results_of(book, book.pages[name])
    spans = {id(outcome): span for span, outcomes in results.by_block.items() for outcome in outcomes}
    return [_Run(outcome, results, spans.get(id(outcome))) for outcome in results.outcomes]


def _scene_changes(page: str, old: _Run, new: _Run, language: str) -> Iterator[ValueChange]:
    """Each stated value that changes. Where a scene states none of them, whatever else changes in it."""
    title = "" if new.outcome.subject == "scene" else f"{new.outcome.subject}, "
    was = {one.subject: one for one in old.outcome.comparisons}
    stated = [one for one in new.outcome.comparisons if one.subject in was and was[one.subject].actual != one.actual]
    for one in stated:
        place = was[one.subject].location if one.holds else one.location
        yield ValueChange("scene", page, place, title + one.subject, was[one.subject].actual, one.actual, not one.holds)
    before, after = (_scene_values(run, language) for run in (old, new))
    for subject, value in () if stated else after.items():
        if before.get(subject, value) != value:
            yield ValueChange("scene", page, old.outcome.location, title + subject, before[subject], value, False)


def _scene_values(run: _Run, language: str) -> dict[str, str]:
    scene = run.results.scenes.get(run.span) if run.span else None
    values: dict[str, Value | None] = {}
    match scene and scene.result:
        case Play(steps=steps):
            for number, step in enumerate(steps, 1):
                entries = as_value(step.turn.values) if step.turn else {}
                values |= (
                    {f"step {number}: {key}": one for key, one in entries.items()}
                    if isinstance(entries, Mapping)
                    else {}
                )
        case Sweep(parameters, results):
            for case, result in zip(product(*parameters.values()), results, strict=True):
                named = zip(parameters, case, strict=True)
                values[", ".join(f"{name} = {format_value(one, language)}" for name, one in named)] = result
    return {subject: "refused" if one is None else format_value(one, language) for subject, one in values.items()}


def _odds_cells(odds: Odds, language: str) -> dict[tuple[str, str], str]:
    return {
        (series.label, f"{odds.label} {format_value(case, language)}"): odds.text(value, language)
        for series in odds.series
        for case, value in zip(odds.values, series.values, strict=True)
    }


def _result_chances(table: RuleTable, language: str) -> dict[str, str]:
    """By what the first column of results says, since ranges may have moved."""
    chances: dict[str, Fraction] = defaultdict(Fraction)
    for row in table.rows:
        if row.chance is not None:
            chances["".join(cell.text for cell in row.cells[table.key_count :][:1]) or row.label] += row.chance
    return {result: format_percent(chance, language) for result, chance in chances.items()}
