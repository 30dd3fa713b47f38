"""What compiled formulas call on: the book's names, and every operation beyond whole numbers."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, partial
from operator import eq, ge, gt, le, lt, ne
from types import MethodType
from typing import Any, Protocol

from regelwerk.document.source import NOWHERE, Source
from regelwerk.expression import arithmetic, pools, syntax
from regelwerk.expression.compiled.compiler import compiled
from regelwerk.expression.compiled.records import Fields, name_in, slot
from regelwerk.expression.dice import Die, Random, Step, die_of
from regelwerk.expression.evaluator import Evaluator, Frame
from regelwerk.expression.functions import FUNCTIONS, is_something
from regelwerk.expression.meanings import Defined, Names, is_bare_word
from regelwerk.expression.operands import NONE, Lookup, Operand, Record, Thrown, listed, summed, truth
from regelwerk.expression.spelling import templates
from regelwerk.expression.values import name_key, text_key

_NO_FORMULA = syntax.Formula(syntax.Listing((), NOWHERE), Source("", ""))
"""Errors of compiled code are never shown, so they need no place."""
_TESTS = {"<": lt, "<=": le, "==": eq, "!=": ne, ">=": ge, ">": gt}
_SMALL = 2**62
_SHORT_TEXT = 1024
"""Comparing longer ones costs steps."""
_KEPT_FUNCTIONS = 4096
_FUNCTIONS: dict[tuple[object, ...], Callable[..., Any]] = {}
"""By the text of their formulas, since overlays hold the same rules in other places."""


class Table(Protocol):
    """Where dice fall at once, instead of standing for all their outcomes."""

    def throw(self, count: Operand, die: Die) -> Operand: ...

    def result(self, value: Random) -> Operand: ...


class Unsupported(Exception):
    """Only the evaluator can work this out."""


def replaced_functions(calls: Iterable[tuple[str, int]], names: Names) -> frozenset[tuple[str, int]]:
    """Of these calls, by key and number of arguments, those of built-in functions that the book has a rule for."""
    rules = ((key, given, names.meaning(key)) for key, given in calls if key in FUNCTIONS)
    return frozenset(
        (key, given) for key, given, rule in rules if isinstance(rule, Defined) and len(rule.parameters) == given
    )


def _same(left: Operand, right: Operand) -> bool | None:
    """For the kinds of values that procedures compare most. None leaves it to the arithmetic."""
    first: type = type(left)
    second: type = type(right)
    if first is str is second:
        return text_key(left) == text_key(right) if len(left) + len(right) < _SHORT_TEXT else None
    if left is NONE or right is NONE or (_is_record(first) and _is_record(second)):
        return left is right
    return left is right if first is bool is second else None


@lru_cache(maxsize=256)
def _is_record(kind: type) -> bool:
    """`isinstance` is slow for abstract classes."""
    return issubclass(kind, Record)


class Linker:
    """Serves the formulas that see one set of names. It asks for each name when it is first used, and then keeps it:
    `s7` is the value of the name in slot 7, `f7` the rule as a function, and `w7` the name as an argument."""

    def __init__(self, names: Names, evaluator: Evaluator, table: Table | None = None) -> None:
        self.names, self.evaluator, self.table, self.budget = names, evaluator, table, evaluator.budget
        self.frame = Frame(_NO_FORMULA, names, {})
        self.step = Step(self.budget, partial(self.frame.blame, _NO_FORMULA.root))
        self.others = {names: self}

    def __getattr__(self, attribute: str) -> Any:
        if not attribute[1:].isdigit():
            raise AttributeError(attribute)
        spelling = name_in(attribute)
        name = syntax.Name(spelling, name_key(spelling) if attribute[0] == "w" else spelling, NOWHERE)
        if attribute[0] == "f":
            value: Operand = self._rule(self.names.meaning(name.key))
        elif attribute[0] == "w" and is_bare_word(name, self.names, {}):
            value = spelling
        elif isinstance(value := self.evaluator.named(name, self.frame), Random):
            return self._settled(value)
        setattr(self, attribute, value)
        return value

    def function(self, formula: syntax.Formula, keys: Sequence[str]) -> Callable[..., Any]:
        """Takes the depth, then a value for each key."""
        text = formula.source.text[slice(*formula.root.span)]
        key = (text, type(formula.root), tuple(keys), replaced := replaced_functions(formula.calls, self.names))
        if key not in _FUNCTIONS:
            if len(_FUNCTIONS) > _KEPT_FUNCTIONS:
                _FUNCTIONS.clear()
            _FUNCTIONS[key] = compiled(formula, keys, replaced)
        return MethodType(_FUNCTIONS[key], self)

    def _rule(self, rule: object) -> Callable[..., Any]:
        if not isinstance(rule, Defined):
            raise Unsupported
        if (name_key(rule.name), len(rule.parameters)) in rule.formula.calls:  # the evaluator remembers its answers
            return lambda _depth, *arguments: self._by_evaluator(
                partial(self.evaluator.apply, rule, arguments, self.frame)
            )
        if rule.names not in self.others:
            self.others[rule.names] = other = Linker(rule.names, self.evaluator, self.table)
            other.others = self.others
        return self.others[rule.names].function(rule.formula, [parameter.key for parameter in rule.parameters])

    def _by_evaluator(self, work: Callable[[], Operand]) -> Operand:
        self.evaluator.forget()
        return self._settled(work())

    def _settled(self, value: Operand) -> Operand:
        if not isinstance(value, Random):
            return value
        if self.table is None:
            raise Unsupported
        return self.table.result(value)

    def evaluated(self, formula: syntax.Formula, keys: Sequence[str], values: Sequence[Operand]) -> Operand:
        if self.table and keys and {"chance", "mean"} & {key for key, _given in formula.calls}:
            raise Unsupported  # these weigh the dice behind their names, which have fallen here
        frame = Frame(formula, self.names, dict(zip(keys, values, strict=True)))
        return self._by_evaluator(partial(self.evaluator.value, formula.root, frame))

    def throw(self, node: syntax.Dice, count: Operand) -> Operand:
        if self.table is None:
            raise Unsupported
        fallen = self.table.throw(summed(count), die_of(node, ""))
        return pools.keep_or_drop(self.step, fallen, *node.choice) if node.choice else fallen

    def field(self, record: Operand, name: str) -> Operand:
        """Rows and cards never change, so a plain value is left where compiled code looks first."""
        if isinstance(value := self.evaluator.field(summed(record), name, self.frame), Random):
            return self._settled(value)
        if isinstance(record, Record) and not isinstance(record, Fields):
            setattr(record, slot(name_key(name)), value)
        return value

    def has(self, record: Operand, name: str) -> bool:
        if (value := getattr(record, slot(name_key(name)), None)) is not None:
            return value is not NONE and is_something(value)
        return self.evaluator.has(record, (name,), self.frame)

    def has_entry(self, target: Operand, keys: Sequence[Operand]) -> bool:
        return self.evaluator.has(target, tuple(map(summed, keys)), self.frame)

    def key(self, name: syntax.Name, target: Operand) -> Operand:
        return self._settled(self.evaluator.key(name, target, self.frame))

    def entry(self, target: Operand, keys: Sequence[Operand]) -> Operand:
        entries = target.single_dice(in_order=True) if type(target) is Thrown else target
        if type(entries) is tuple and len(keys) == 1 and type(place := keys[0]) is int and place > 0:
            return entries[place - 1]
        if isinstance(target, Lookup):
            return target.row([summed(key) for key in keys])
        return self._settled(self.evaluator.picked(target, keys, self.frame, self.step))

    def listing(self, entries: tuple[Operand, ...]) -> Operand:
        if tuple in map(type, entries):
            self.step.paid(entries)
        return entries

    def by_keys(self, pairs: tuple[Operand, ...]) -> Operand:
        return pools.by_keys(self.step, pairs)

    def filled(self, template: syntax.Template, values: Sequence[Operand]) -> str:
        return templates.filled(template, values, self.evaluator.language, self.budget)

    def apply(self, function: Callable[..., Operand], *arguments: Operand) -> Operand:
        return function(self.step, *arguments)

    def add(self, left: Operand, right: Operand) -> Operand:
        left, right = summed(left), summed(right)
        return left + right if type(left) is int is type(right) else self.step.paid(arithmetic.add(left, right))

    def subtract(self, left: Operand, right: Operand) -> Operand:
        left, right = summed(left), summed(right)
        return left - right if type(left) is int is type(right) else self.step.paid(arithmetic.subtract(left, right))

    def multiply(self, left: Operand, right: Operand) -> Operand:
        if type(left) is int is type(right) and -_SMALL < (product := left * right) < _SMALL:
            return product
        return self.step.paid(arithmetic.multiply(summed(left), summed(right)))

    def divide(self, left: Operand, right: Operand) -> Operand:
        return self.step.paid(arithmetic.divide(summed(left), summed(right)))

    def remainder(self, left: Operand, right: Operand) -> Operand:
        return self.step.paid(arithmetic.remainder(summed(left), summed(right)))

    def power(self, left: Operand, right: Operand) -> Operand:
        return self.step.paid(arithmetic.power(summed(left), summed(right)))

    def numbers(self, first: Operand, last: Operand) -> Operand:
        return pools.numbers_from(self.step, summed(first), summed(last))

    def compare(self, operator: str, left: Operand, right: Operand) -> bool:
        if operator in ("==", "!=") and (is_same := _same(left, right)) is not None:
            return is_same == (operator == "==")
        if type(left) is Thrown or type(right) is Thrown:
            left, right = summed(left), summed(right)
            if type(left) is int is type(right):
                return bool(_TESTS[operator](left, right))
        return arithmetic.holds(operator, arithmetic.relate(left, right, self.budget))

    def contains(self, entries: Operand, wanted: Operand) -> bool:
        if type(entries) is not tuple:
            return truth(pools.contains(self.step, entries, wanted))
        self.budget.spend(len(entries))
        found = False
        for entry in entries:  # to the end, since a later one may be wrong
            is_same = _same(entry, wanted)
            found |= self.compare("==", entry, wanted) if is_same is None else is_same
        return found

    def each(self, operators: Sequence[str], operands: Sequence[Operand]) -> Operand:
        test, other = _TESTS.get(operators[0]), summed(operands[1])
        if len(operands) == 2 and test and type(other) is int and (entries := self._all_of(int, operands[0])):
            return tuple([test(entry, other) for entry in entries])
        return self.evaluator.each_compared(operators, operands, self.step)

    def _all_of(self, kind: type, value: Operand) -> tuple[Operand, ...] | None:
        """The entries of a list or of thrown dice, if there are some and all are of this kind."""
        entries = value.dice if type(value) is Thrown else value
        if type(entries) is not tuple or set(map(type, entries)) != {kind}:
            return None
        self.budget.spend(len(entries) >> 3)
        return entries

    def total(self, value: Operand) -> Operand:
        return sum(entries) if (entries := self._all_of(int, value)) else pools.total(self.step, value)

    def largest(self, value: Operand) -> Operand:
        return max(entries) if (entries := self._all_of(int, value)) else pools.extreme(True, self.step, value)

    def smallest(self, value: Operand) -> Operand:
        return min(entries) if (entries := self._all_of(int, value)) else pools.extreme(False, self.step, value)

    def count(self, value: Operand) -> Operand:
        return sum(entries) if (entries := self._all_of(bool, value)) else pools.count(self.step, value)

    def any(self, value: Operand) -> Operand:
        return any(entries) if (entries := self._all_of(bool, value)) else pools.any_of(self.step, value)

    def all(self, value: Operand) -> Operand:
        return all(entries) if (entries := self._all_of(bool, value)) else pools.all_of(self.step, value)

    def truth(self, value: Operand) -> bool:
        return truth(summed(value))

    entries = staticmethod(listed)
    is_something = staticmethod(is_something)
