"""One evaluation: values go in, the formula is worked out, and its odds are weighed or its dice are thrown."""

from __future__ import annotations

import random
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from math import lcm

from regelwerk.document.diagnostics import refusal
from regelwerk.document.source import Location
from regelwerk.expression import arithmetic
from regelwerk.expression.compiled.records import Entries
from regelwerk.expression.dice import Die, Random, Roll, Step
from regelwerk.expression.enumeration import OddsEvaluator
from regelwerk.expression.evaluator import Frame
from regelwerk.expression.limits import Budget, Mistake, Undecided
from regelwerk.expression.meanings import Defined, Names, NoNames
from regelwerk.expression.odds.throws import DiceTable, RandomTable
from regelwerk.expression.odds.weights import weigh
from regelwerk.expression.operands import NONE, UNKNOWN, Bounds, Lookup, Nothing, Operand, Record, Thrown, is_cut_off
from regelwerk.expression.syntax import Formula, names_in
from regelwerk.expression.values import Distribution, Estimate, Value, name_key
from regelwerk.messages import _

_PYTHON_FRAMES = 6_000
"""Room for MAX_CALL_DEPTH calls of a rule of ordinary depth."""


@dataclass(frozen=True, slots=True)
class Throw:
    """How the dice of one term fell."""

    dice: str
    faces: tuple[Value, ...]


class Evaluation:
    def __init__(
        self,
        formula: Formula,
        names: Names | None = None,
        local: Mapping[str, object] | None = None,
        language: str = "de",
        constants: dict[Defined, Operand] | None = None,
        budget: Budget | None = None,
    ) -> None:
        self.budget = budget or Budget()
        self.evaluator = OddsEvaluator(language, {} if constants is None else constants, self.budget)
        self.frame = Frame(formula, names or NoNames(), {})
        self.step = Step(self.budget, partial(self.frame.blame, formula.root))
        self.local = local or {}

    def value(self) -> Value:
        """A formula that depends on dice gives a Distribution."""
        with reported_at(self.frame.formula.locate):
            value = self.unweighed()
            if not isinstance(value, Random):
                return self.finished(value)
            weigh = partial(self.distribution, spelling=self.spelling(value, self.frame.formula))
            whole: Value = self.evaluator.weighed([self.frame.formula.root], self.frame, [value], weigh)
            return whole

    def check(self) -> None:
        """Raise what is wrong with the formula, short of weighing its odds."""
        with reported_at(self.frame.formula.locate):
            self.unweighed()

    def roll(self, generator: random.Random) -> tuple[Value, tuple[Throw, ...]]:
        table = RandomTable(generator, self.budget)
        with reported_at(self.frame.formula.locate):
            value = self.finished(self.unweighed(), table)
            return value, tuple(
                Throw(f"{roll.count}{roll.die.label}" if roll.die.label else "", self.shown(roll, throws))
                for roll, throws in table.fallen.items()
            )

    def shown(self, roll: Roll, throws: Sequence[int]) -> tuple[Value, ...]:
        return tuple(self.finished(roll.die.faces[face]) for face in throws)

    def unweighed(self) -> Operand:
        local = {name_key(name): admitted(value, self.step) for name, value in self.local.items()}
        self.frame = replace(self.frame, local=local)
        return self.evaluator.value(self.frame.formula.root, self.frame)

    def finished(self, value: Operand, table: DiceTable | None = None) -> Value:
        self.budget.spend()
        match value:
            case bool() | str():
                return value
            case int() | Fraction():
                return Fraction(value)
            case Thrown():
                return self.finished(value.total, table)
            case Nothing():
                return NONE.value
            case Bounds() if is_cut_off(value):
                raise Undecided
            case Bounds():
                return Estimate(Fraction(value.low), Fraction(value.high))
            case Record():
                fields = {name: self.evaluator.field(value, name, self.frame) for name in value.names()}
                return {name: self.finished(field, table) for name, field in fields.items()}
            case Random() if table:
                return self.finished(table.result(value), table)
            case Random():
                return self.distribution(value, self.spelling(value, None))
        entries = value.rows() if isinstance(value, Lookup) else value
        return tuple([self.finished(entry, table) for entry in entries])

    def spelling(self, value: Random, whole: Formula | None) -> str:
        origin = self.evaluator.origins.get(value, whole)
        return origin.text if origin and not names_in(origin) else ""

    def distribution(self, value: Random, spelling: str) -> Distribution:
        odds = weigh(value, self.budget)
        self.budget.spend(len(odds.weights) * (4 + odds.total.bit_length() // 100))
        arithmetic.tidy(Fraction(1, odds.total))
        known = {result: weight for result, weight in odds.weights.items() if not is_cut_off(result)}
        chances = [(self.finished(result), Fraction(known[result], odds.total)) for result in sorted(known, key=_rank)]
        return Distribution(tuple(chances), 1 - Fraction(sum(known.values()), odds.total), spelling)


def _rank(result: Operand) -> tuple[object, ...]:
    """Numbers and lists rise; texts and rows stay in the order in which the dice reach them."""
    if isinstance(result, tuple):
        return (1, *map(_rank, result))
    if isinstance(result, Bounds):
        return (0, result.low)
    return (0, result) if isinstance(result, int | Fraction) else (2,)


@contextmanager
def reported_at(locate: Callable[[], Location]) -> Iterator[None]:
    before = sys.getrecursionlimit()
    sys.setrecursionlimit(max(before, _PYTHON_FRAMES))
    try:
        yield
    except Mistake as mistake:
        raise mistake.at(locate()) from None
    except RecursionError:
        message = _("This formula and the rules that it calls are nested too deeply.")
        raise refusal(
            "limit-recursion", locate(), message, _("Look for a rule that calls itself without end.")
        ) from None
    finally:
        sys.setrecursionlimit(before)


def admitted(value: object, step: Step) -> Operand:
    match value:
        case bool() | str() | Record() | Nothing() | Thrown():
            return value
        case int() | Fraction():
            return arithmetic.tidy(value)
        case Estimate():
            return arithmetic.between(value.low, value.high)
        case Distribution():
            faces = [*((admitted(face, step), chance) for face, chance in value.chances), (UNKNOWN, value.cut)]
            scale = lcm(*(chance.denominator for _, chance in faces))
            weights = {face: int(chance * scale) for face, chance in faces if chance}
            return step.throw(1, Die(tuple(weights), tuple(weights.values()), ""))
        case Mapping():
            return Entries(value, partial(admitted, step=step))
        case tuple() | list():
            return step.list_of([admitted(entry, step) for entry in value])
    raise TypeError(f"A formula cannot take {value!r}.")
