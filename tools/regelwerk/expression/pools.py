"""The functions on lists. Each works alike on a list of numbers and on the single dice of a roll."""

from __future__ import annotations

import operator
from collections.abc import Callable
from dataclasses import replace
from functools import cmp_to_key, partial

from regelwerk.expression import arithmetic
from regelwerk.expression.arithmetic import Relation
from regelwerk.expression.dice import Pool, RandomList, Step, thrown
from regelwerk.expression.limits import Mistake, Undecided
from regelwerk.expression.operands import NONE, NUMBERS, UNKNOWN, Bounds, Lookup, Operand, Thrown, listed, truth, whole
from regelwerk.messages import _

_SIGNS = {Relation.LESS: -1, Relation.GREATER: 1}


def entries_of(value: Operand, in_order: bool = False) -> tuple[Operand, ...]:
    return value.operands if isinstance(value, RandomList) else listed(value, in_order)


def on_list(step: Step, function: Callable[[tuple[Operand, ...]], Operand], value: Operand, in_order: bool) -> Operand:
    """Apply a function of plain lists to every list that the value can be."""

    def applied(found: Operand) -> Operand:
        if type(found) is Thrown:
            found = found.single_dice(in_order)
        whole_list = found.as_list(in_order) if isinstance(found, Pool) else found
        return step.lift(lambda entries: function(step.paid(listed(entries))), whole_list)

    return step.within(applied, value)


def total(step: Step, value: Operand) -> Operand:
    def summed(found: Operand) -> Operand:
        if isinstance(found, Pool):
            step.budget.spend(len(found.values))
            return found.total()
        if type(found) is Thrown and found.dice is None:
            return found.total
        return found if type(found) in (*NUMBERS, Bounds) else step.fold(arithmetic.add, (0, *entries_of(found)))

    return step.within(summed, value)


def count_where(step: Step, value: Operand, test: Callable[[Operand], Operand]) -> Operand:
    def score(entry: Operand) -> Operand:
        try:
            return step.lift(lambda met: int(truth(met)), test(entry))
        except Undecided:
            return Bounds(0, 1)

    def counted(found: Operand) -> Operand:
        if not isinstance(found, Pool):
            return step.fold(arithmetic.add, [0, *map(score, entries_of(found))])
        scored = step.each(found, score)
        return scored.total() if scored else step.lift(counted, found.as_list(in_order=False))

    return step.within(counted, value)


def count(step: Step, value: Operand, wanted: Operand = None) -> Operand:
    """How many entries are true, or equal to `wanted`."""

    def equal_to(target: Operand) -> Operand:
        return count_where(step, value, lambda entry: step.lift(arithmetic.equal, entry, target, step.budget))

    return count_where(step, value, lambda entry: entry) if wanted is None else step.lift(equal_to, wanted)


def contains(step: Step, value: Operand, wanted: Operand) -> Operand:
    if isinstance(value, Lookup):
        return step.lift(value.has, wanted)
    return step.lift(_is_positive, count(step, value, wanted))


def any_of(step: Step, value: Operand) -> Operand:
    return step.lift(_is_positive, count(step, value))


def all_of(step: Step, value: Operand) -> Operand:
    failures = count_where(step, value, partial(step.lift, lambda entry: not truth(entry)))
    return step.lift(lambda number: not _is_positive(number), failures)


def _is_positive(number: Operand) -> bool:
    low, high = arithmetic.ends(number)
    if low <= 0 < high:
        raise Undecided
    return low > 0


def length(step: Step, value: Operand) -> Operand:
    def measured(found: Operand) -> Operand:
        if not isinstance(found, Pool):
            return len(entries_of(found))
        if None not in found.values and UNKNOWN not in found.values:
            return len(found.kept)
        return count_where(step, found, lambda entry: UNKNOWN if entry is UNKNOWN else True)

    return step.within(measured, value)


def extreme(highest: bool, step: Step, *values: Operand) -> Operand:
    """The largest or smallest of several values, or of the entries of one list or roll."""

    def better(left: Operand, right: Operand) -> Operand:
        if type(left) is tuple:
            return left if (_sign(step, left, right) > 0) == highest else right
        return (arithmetic.larger if highest else arithmetic.smaller)(left, right)

    def best(found: Operand) -> Operand:
        if isinstance(found, Pool):
            return _best_die(step, found, highest) or step.lift(best, found.as_list(in_order=False))
        if not (entries := entries_of(found)):
            raise _empty()
        return step.fold(better, entries)

    return step.within(best, values[0]) if len(values) == 1 else step.fold(better, values)


def _best_die(step: Step, pool: Pool, highest: bool) -> Operand:
    try:
        ranking = _sorted(step, tuple({value for value in pool.values if value is not None}), falling=not highest)
    except Undecided:
        return None
    ranks = {value: rank for rank, value in enumerate(ranking)}

    def value_of(rank: int) -> Operand:
        if rank < 0:
            raise _empty()
        return ranking[rank]

    scores = tuple(ranks.get(value, -1) for value in pool.values)
    return step.lift(value_of, pool.roll.statistic("top", scores, pool.kept))


def _empty() -> Mistake:
    message = _("An empty list, or a roll of no dice, has no highest or lowest value.")
    return Mistake("formula-empty-list", message, _("Say what holds then: `0 if len(x) == 0 else …`."))


def keep(highest: bool, step: Step, value: Operand, amount: Operand = None) -> Operand:
    """The highest or lowest entry; with an amount, that many of them."""

    def kept(number: Operand, found: Operand) -> Operand:
        if whole(number) < 0:
            raise Mistake(
                "dice-impossible",
                _("Nobody can keep {number} dice.", number=number),
                _("Set a floor with `max(0, …)`."),
            )
        if isinstance(found, Pool) and found.is_unchanged and found.has_numbers:
            places = found.kept[:number] if highest else found.kept[max(0, len(found.kept) - number) :]
            return replace(found, kept=places, order="falling" if highest else "rising")
        if type(found) is Thrown:
            return thrown(_sorted(step, found.single_dice(in_order=False), highest)[:number])
        return on_list(step, lambda entries: _sorted(step, entries, highest)[:number], found, in_order=False)

    if amount is None:
        return extreme(highest, step, value)
    return step.lift(lambda number: step.within(partial(kept, number), value), amount)


def keep_or_drop(step: Step, value: Operand, word: str, amount: int) -> Operand:
    """`kh3` keeps the three highest dice, and `dl1` drops the lowest."""
    if word[0] == "k":
        return keep(word == "kh", step, value, amount)
    return step.within(lambda found: keep(word == "dl", step, found, max(0, length(step, found) - amount)), value)


def end_of(place: int, step: Step, value: Operand) -> Operand:
    """The first or last entry, or `none`."""
    return on_list(step, lambda entries: entries[place] if entries else NONE, value, in_order=True)


def by_keys(step: Step, pairs: Operand) -> Operand:
    """The values of `[key, value]` pairs, sorted by their keys. Equal keys keep their order."""
    order = cmp_to_key(partial(_sign, step))

    def in_order(entries: tuple[Operand, ...]) -> Operand:
        return tuple(value for _key, value in sorted(entries, key=lambda pair: order(pair[0])))

    return on_list(step, in_order, pairs, in_order=True)


def sort(step: Step, value: Operand) -> Operand:
    return on_list(step, lambda entries: _sorted(step, entries, falling=False), value, in_order=False)


def reverse(step: Step, value: Operand) -> Operand:
    return on_list(step, lambda entries: entries[::-1], value, in_order=True)


def _sorted(step: Step, entries: tuple[Operand, ...], falling: bool) -> tuple[Operand, ...]:
    if all(type(entry) is int for entry in entries):
        step.budget.spend(len(entries) >> 2)
        return tuple(sorted(entries, reverse=falling))
    return tuple(sorted(entries, key=cmp_to_key(partial(_sign, step)), reverse=falling))


def _sign(step: Step, left: Operand, right: Operand) -> int:
    step.budget.spend()
    relation = arithmetic.relate(left, right, step.budget)
    arithmetic.holds("<", relation)
    return _SIGNS.get(relation, 0)


def position(step: Step, value: Operand, wanted: Operand) -> Operand:
    def place(target: Operand, entries: tuple[Operand, ...]) -> int:
        for number, entry in enumerate(entries, 1):
            if arithmetic.equal(entry, target, step.budget):
                return number
        raise Mistake(
            "formula-not-in-list", _("This value is not in the list."), _("Test for it first with `x in list`.")
        )

    return step.lift(lambda target: on_list(step, partial(place, target), value, in_order=True), wanted)


def entry_at(step: Step, value: Operand, place: Operand) -> Operand:
    """Entries count from 1, or from −1 at the end."""

    def picked(entries: tuple[Operand, ...]) -> Operand:
        if not 1 <= abs(whole(place)) <= len(entries):
            message = _("There is no entry {place} in this list of {length}.", place=place, length=len(entries))
            raise Mistake("formula-not-in-list", message, _("The first entry is `[1]`, and the last is `[-1]`."))
        return entries[place - 1 if place > 0 else place]

    return step.lift(picked, value.as_list()) if isinstance(value, Pool) else picked(entries_of(value, in_order=True))


def select(step: Step, value: Operand, chosen: Callable[[Operand], Operand], in_order: bool) -> Operand:
    """A comprehension. `chosen` gives a list for each entry: of what it turns into, or empty."""

    def only(entry: Operand) -> Operand:
        found = chosen(entry)
        return found if type(found) is not tuple else found[0] if found else None

    def selected(found: Operand) -> Operand:
        if isinstance(found, Pool):
            return step.each(found, only) or step.lift(selected, found.as_list(in_order))
        lists = [chosen(entry) for entry in entries_of(found, in_order)]
        if all(isinstance(part, tuple | RandomList) for part in lists):
            return step.list_of([entry for part in lists for entry in entries_of(part)])
        return step.fold(operator.add, lists)

    return step.within(selected, value)


def numbers_from(step: Step, first: Operand, last: Operand) -> tuple[int, ...]:
    step.budget.spend(max(0, whole(last) - whole(first)) * (1 + arithmetic.effort(last)) >> 2)
    return tuple(range(first, last + 1))
