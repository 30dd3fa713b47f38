"""The book's names as one page sees them: where formulas are worked out, and resolvers ask for their numbers."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from random import Random

from regelwerk.book.actions import Action
from regelwerk.book.book import Book
from regelwerk.book.definitions import CARD, TABLE, Definition, Sort
from regelwerk.book.names import clash, definitions, namesakes
from regelwerk.book.tables.lookup import CardRecord, TableLookup
from regelwerk.book.tables.model import Row, RuleTable
from regelwerk.book.tables.row_records import RowRecord
from regelwerk.book.units import UNITS, Units, units_of
from regelwerk.document.diagnostics import BookError, Diagnostic, nearest, refusal
from regelwerk.document.source import NOWHERE, Location, Placed, Source
from regelwerk.document.vocabulary import Vocabulary
from regelwerk.expression import syntax
from regelwerk.expression.compiled.linker import Linker
from regelwerk.expression.enumeration import OddsEvaluator
from regelwerk.expression.evaluation import Evaluation, Throw, reported_at
from regelwerk.expression.limits import Budget, Mistake
from regelwerk.expression.meanings import Defined, Meaning, UnknownName, doubtful_dice, unknown_name, unknown_names
from regelwerk.expression.operands import Operand
from regelwerk.expression.spelling.notation import format_value
from regelwerk.expression.syntax.parser import parse_formula
from regelwerk.expression.values import Value, name_key, text_key
from regelwerk.messages import _, ngettext


@dataclass(frozen=True, slots=True)
class Use:
    definition: Definition
    row: int | None = None
    """For a table, the index of a row that was read."""


class _Broken(BookError):
    """The errors of a definition that something tried to use. They are reported where it stands."""


def scope_for(book: Book, page_name: str | None = None, budget: Budget | None = None) -> Scope:
    """With a budget, all its evaluations draw on that one."""
    return Scope(book, book.game_of(page_name) if page_name else "", budget)


def scope_knowing(book: Book, formula: str) -> Scope:
    """For a formula on no page: the book's names, or those of the only game that knows more of its words."""
    keys = {key for key in map(name_key, re.findall(r"\w+", formula)) if not namesakes(book, "", key)}
    known = {game: {key for key in keys if namesakes(book, game, key)} for game in book.settings.games}
    wanted = set[str]().union(*known.values())
    games = [game for game, its in known.items() if its and its == wanted]
    return Scope(book, games[0] if len(games) == 1 else "")


class Scope:
    def __init__(self, book: Book, game: str, budget: Budget | None = None) -> None:
        self.book, self.game, self._budget = book, game, budget
        self.language = book.settings.language
        self.missed: set[str] = set()
        """The keys of the names that it was asked for and did not find."""
        self.warnings: dict[Diagnostic, None] = {}
        """About the formulas that it was given."""
        self.steps = 0
        """Those that `evaluate` has taken."""
        self._uses: dict[tuple[int, int | None], Use] = {}
        self._constants: dict[Defined, Operand] = {}
        self._meanings: dict[int, Meaning] = {}
        self.names = _Names(self, game)

    @property
    def uses(self) -> tuple[Use, ...]:
        """What this scope has really used so far, in that order."""
        return tuple(self._uses.values())

    def has(self, name: str) -> bool:
        return self.definition(name) is not None

    def definition(self, name: str) -> Definition | None:
        if not (found := namesakes(self.book, self.game, name_key(name))):
            self.missed.add(name_key(name))
        return found[0] if found else None

    def actions(self) -> tuple[str, ...]:
        return self.names.visible(CARD)

    def tables(self) -> tuple[str, ...]:
        return self.names.visible(TABLE)

    def evaluate(self, source: Source | syntax.Formula, local: Mapping[str, object] | None = None) -> Value:
        """A formula that depends on dice gives a Distribution."""
        evaluation = self._evaluation(source, local)
        granted = evaluation.budget.left
        try:
            return evaluation.value()
        finally:
            self.steps += granted - evaluation.budget.left

    def rows(self, source: Source) -> tuple[object, ...]:
        """If the formula gives a table or some of its rows. None of their cells is read yet."""
        with reported_at(lambda: source.locate(0)):
            value = self._evaluation(source).unweighed()
        found = value.rows() if isinstance(value, TableLookup) else value
        return found if type(found) is tuple and all(isinstance(one, RowRecord) for one in found) else ()

    def roll(self, source: Source | syntax.Formula, generator: Random) -> tuple[Value, tuple[Throw, ...]]:
        return self._evaluation(source).roll(generator)

    def linker(self) -> Linker:
        """For compiled formulas. They draw on one budget."""
        return Linker(self.names, OddsEvaluator(self.language, self._constants, self._next_budget() or Budget()))

    def value(self, name: str, *arguments: object, at: Location) -> Value:
        """The rule of that name, for these arguments. `at` is the place that needs it."""
        if not self.has(name):
            raise self._needed(name, arguments, at)
        local = {f"argument_{number}": argument for number, argument in enumerate(arguments)}
        called = syntax.Name(name, name_key(name), NOWHERE)
        call = syntax.Call(called, tuple(syntax.Name(key, key, NOWHERE) for key in local), NOWHERE)
        return self.evaluate(syntax.Formula(call if arguments else called, Placed("", at)), local)

    def number(self, name: str, *arguments: object, at: Location) -> Fraction:
        value = self.value(name, *arguments, at=at)
        if not isinstance(value, Fraction):
            raise self._wrong_result(name, value, _("a number"), at, _("Make it give one."))
        return value

    def integer(self, name: str, *arguments: object, at: Location) -> int:
        return self._whole(name, self.value(name, *arguments, at=at), at)

    def flag(self, name: str, *arguments: object, at: Location) -> bool:
        value = self.value(name, *arguments, at=at)
        if not isinstance(value, bool):
            raise self._wrong_result(name, value, _("true or false"), at, _("Write `true`, `false` or a comparison."))
        return value

    def table(self, name: str, *, at: Location) -> RuleTable:
        table = self._of_sort(name, TABLE, at).body
        assert isinstance(table, RuleTable)
        return table

    def row(self, name: str, *keys: Value | int, at: Location) -> Row:
        """The row of a table that these keys pick."""
        table, lookup = self.table(name, at=at), self.names.meaning(name_key(name))
        assert isinstance(lookup, TableLookup)
        try:
            return table.rows[lookup.find(keys)]
        except Mistake as mistake:
            raise mistake.at(at) from None

    def action(self, name: str, *, at: Location) -> Action:
        definition = self._of_sort(name, CARD, at)
        action = definition.body
        assert isinstance(action, Action)
        if action.vz_formula is None:
            return action
        names = _Names(self, definition.game)
        value = Evaluation(action.vz_formula, names, {}, self.language, self._constants, self._next_budget()).value()
        return replace(action, vz=self._whole(name, value, at))

    def problems_of(self, found: Sequence[Definition]) -> list[Diagnostic]:
        """Unknown names and wrong calls in these definitions, and what keeps a rule without parameters from a value."""
        problems: list[Diagnostic] = []
        constants = []
        for definition in found:
            parameters = definition.body.parameters if isinstance(definition.body, syntax.Rule) else ()
            errors = [error for one in definition.formulas for error in unknown_names(one, parameters, self.names)]
            problems.extend(one for error in errors if not isinstance(error, _Broken) for one in error.diagnostics)
            if not isinstance(definition.body, RuleTable):
                problems.extend(doubt for one in definition.formulas for doubt in doubtful_dice(one))
            if isinstance(definition.body, syntax.Rule) and definition.body.name and not parameters and not errors:
                constants.append(syntax.Formula(definition.body.name, definition.body.source))
        for constant in constants:
            try:
                self._evaluation(constant).check()
            except (_Broken, UnknownName):
                continue
            except BookError as error:
                problems.extend(error.diagnostics)
                if error.diagnostics[0].code in ("limit-steps", "limit-recursion"):
                    break  # the next rule may well use this one, and take as long again
        return problems

    def _needed(self, name: str, arguments: Sequence[object], at: Location) -> UnknownName:
        """The name stands nowhere in the scene, so the message must say who asks for it."""
        hint = _(
            "Define it in a `rules` block. The manual lists each resolver's rules, and the bundled book has them all."
        )
        problem = unknown_name(name, at, _Names(self, self.game, otherwise=hint))
        if arguments:
            message = ngettext(
                "The scene's resolver needs a rule `{name}` that takes {count} value, and the book has none.",
                "The scene's resolver needs a rule `{name}` that takes {count} values, and the book has none.",
                len(arguments),
                name=name,
            )
        else:
            message = _("The scene's resolver needs a rule `{name}`, and the book has none.", name=name)
        problem.diagnostics = (replace(problem.diagnostics[0], message=message),)
        return problem

    def _evaluation(self, source: Source | syntax.Formula, local: Mapping[str, object] | None = None) -> Evaluation:
        formula = parse_formula(source, self.language) if isinstance(source, Source) else source
        self.warnings |= dict.fromkeys(doubtful_dice(formula))
        return Evaluation(formula, self.names, local, self.language, self._constants, self._next_budget())

    def _next_budget(self) -> Budget | None:
        self._budget = self._budget and self._budget.following()
        return self._budget

    def _whole(self, name: str, value: Value, at: Location) -> int:
        if not isinstance(value, Fraction) or value.denominator != 1:
            hint = (
                _("Round it with `floor(…)` or `ceil(…)`.") if isinstance(value, Fraction) else _("Make it give one.")
            )
            raise self._wrong_result(name, value, _("a whole number"), at, hint)
        return value.numerator

    def _wrong_result(self, name: str, value: Value, expected: str, at: Location, hint: str) -> BookError:
        definition = self.definition(name)
        message = _(
            "`{name}` gives `{value}`, but {at} needs {expected}.",
            name=name,
            value=format_value(value, self.language)[:80],
            at=at,
            expected=expected,
        )
        return refusal("formula-wrong-kind", definition.location if definition else at, message, hint)

    def _of_sort(self, name: str, sort: Sort, at: Location) -> Definition:
        definition = self.names.usable(name_key(name))
        if definition is None:
            raise unknown_name(name, at, _Names(self, self.game, sort))
        if definition.sort != sort:
            message = _(
                "`{name}` is no {wanted}: it is the {found} at {place}.",
                name=name,
                wanted=_(sort.noun),
                found=_(definition.sort.noun),
                place=definition.location,
            )
            raise refusal("name-wrong-kind", at, message, _Names(self, self.game, sort).hint(name, ()))
        self.note(definition, None)
        return definition

    def note(self, definition: Definition, row: int | None) -> None:
        if (id(definition), row) not in self._uses:
            self._uses[id(definition), row] = Use(definition, row)

    def _meaning(self, definition: Definition) -> Meaning:
        if isinstance(definition.body, syntax.Rule):
            self.note(definition, None)
        if id(definition) not in self._meanings:
            names, note = _Names(self, definition.game), partial(self.note, definition)
            match definition.body:
                case syntax.Rule(parameters=parameters, formula=syntax.Formula() as formula):
                    self._meanings[id(definition)] = Defined(definition.name, parameters, formula, names)
                case RuleTable() as table:
                    self._meanings[id(definition)] = TableLookup(table, names, self.language, note)
                case Action() as action:
                    self._meanings[id(definition)] = CardRecord(action, names, note)
        return self._meanings[id(definition)]


@dataclass(frozen=True, slots=True)
class _Names:
    """The names of one game. A rule always sees those of the page where it stands, whoever calls it."""

    scope: Scope
    game: str
    wanted: Sort | None = None
    """The definitions that hints should offer, if not all."""
    otherwise: str = ""
    """The hint where no name is near, if not the one for formulas."""

    def usable(self, key: str) -> Definition | None:
        found = namesakes(self.scope.book, self.game, key)
        if not found:
            self.scope.missed.add(key)
        if len(found) > 1:
            raise _Broken(clash(found[0], found[1]))
        for definition in found:
            if definition.body is None:
                raise _Broken(*definition.problems)
            if isinstance(definition.body, RuleTable) and definition.body.defects:
                raise _Broken(*definition.body.defects)
        return found[0] if found else None

    def meaning(self, key: str) -> Meaning | None:
        definition = self.usable(key)
        return self.scope._meaning(definition) if definition else None

    def units(self) -> Units:
        if not (found := namesakes(self.scope.book, self.game, UNITS)):
            self.scope.missed.add(UNITS)
        return units_of(one.body for one in found)

    def is_word(self, word: str) -> bool:
        words = self.scope.book.derived(_table_words)
        return (self.game, text_key(word)) in words or ("", text_key(word)) in words

    def visible(self, sort: Sort) -> tuple[str, ...]:
        return self.scope.book.derived(_visible, self.game, sort)

    def hint(self, name: str, others: Iterable[str]) -> str:
        for game in self.scope.book.settings.games:
            for found in namesakes(self.scope.book, game, name_key(name)):
                if found.game not in (self.game, ""):
                    return _("It is known only on the pages in `{game}/`. For `eval`, add `--page {game}`.", game=game)
        vocabulary = self.scope.book.derived(_vocabulary, self.game, self.wanted)
        if match := nearest(name, [*others, *vocabulary.candidates(name)], cutoff=0.7):
            return _("Did you mean `{name}`?", name=match)
        if self.wanted:
            label, listed = self.wanted.word, ", ".join(f"`{one}`" for one in self.visible(self.wanted)[:8])
            if listed:
                return _("Define it in a block labelled `{label}`, or use one of {listed}.", label=label, listed=listed)
            return _("Define it in a block labelled `{label}`.", label=label)
        return self.otherwise or _('Define it in a `rules` block, or put it in "quotes" if it is text.')


def _visible(book: Book, game: str, sort: Sort | None) -> tuple[str, ...]:
    named = (one for one in definitions(book) if not one.is_shared)
    return tuple({one.name: None for one in named if one.game in (game, "") and sort in (one.sort, None)})


def _vocabulary(book: Book, game: str, sort: Sort | None) -> Vocabulary:
    return Vocabulary(_visible(book, game, sort))


def _table_words(book: Book) -> frozenset[tuple[str, str]]:
    tables = ((one.game, one.body) for one in definitions(book) if isinstance(one.body, RuleTable))
    return frozenset((game, word) for game, table in tables for word in table.words)
