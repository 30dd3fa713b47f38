"""The functions that turn rolls into numbers or into other rolls, and given throws into a checked list."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Mapping
from fractions import Fraction
from math import inf
from operator import mul

from regelwerk.expression import arithmetic, pools
from regelwerk.expression.dice import Derived, Die, Pool, Random, Roll, Statistic, Step, check_sides, numbered_die
from regelwerk.expression.limits import Mistake, Undecided
from regelwerk.expression.odds.weights import weigh
from regelwerk.expression.operands import NUMBERS, UNKNOWN, Bounds, Operand, described, listed, truth, typed, whole
from regelwerk.messages import _, ngettext, sentences

_EXCLUDED = object()


def chance(step: Step, event: Operand, given: Operand = True) -> Operand:
    weights = _weights_given(step, step.lift(truth, event), given)
    certain, total = weights.get(True, 0), sum(weights.values())
    return arithmetic.between(Fraction(certain, total), Fraction(certain + weights.get(UNKNOWN, 0), total))


def mean(step: Step, value: Operand, given: Operand = True) -> Operand:
    """Results that were cut off are taken to be, on average, at most twice as far from zero as any that was not."""
    if type(value) is tuple:
        return arithmetic.divide(pools.total(step, value), len(value))
    if given is True and (plain := _mean_of_sum(step.single(value))) is not None:
        return step.paid(arithmetic.tidy(plain))
    weights = _weights_given(step, value, given)
    known = [abs(Fraction(end)) for result in weights for end in arithmetic.ends(result) if not isinstance(end, float)]
    if not known:
        raise Undecided
    reach, total = arithmetic.multiply(2, max(known)), 0
    for result, weight in weights.items():
        low, high = arithmetic.ends(result)
        closed = arithmetic.between(-reach if low == -inf else low, reach if high == inf else high)
        step.budget.spend(2)
        total = step.paid(arithmetic.add(total, arithmetic.multiply(closed, weight)))
    return arithmetic.divide(total, sum(weights.values()))


def _mean_of_sum(value: Operand) -> Fraction | None:
    """`33W20 + 330` needs no table of its odds."""
    if type(value) is Derived and value.shift is not None:
        inner = _mean_of_sum(value.operands[0])
        return None if inner is None else inner + Fraction(value.shift)
    if type(value) is not Statistic or value.question != "sum" or len(value.kept) != value.roll.count:
        return None
    if not all(type(score) is int for score in value.scores):
        return None
    weights = value.roll.die.weights
    return Fraction(value.roll.count * sum(map(mul, value.scores, weights)), sum(weights))


def _weights_given(step: Step, value: Operand, given: Operand) -> Mapping[Operand, int]:
    odds = weigh(step.lift(lambda met: step.single(value) if truth(met) else _EXCLUDED, given), step.budget)
    weights = {result: weight for result, weight in odds.weights.items() if result is not _EXCLUDED}
    if not weights:
        raise Mistake("dice-impossible", _("The condition is never met."), _("Check the second argument."))
    return weights


def dice(step: Step, count: Operand, faces: Operand, letter: str = "W") -> Operand:
    """Dice with any number of sides, with the listed faces, or that each fall like a given roll."""
    if type(faces) is tuple:
        die = _die_of(Counter(step.paid(faces)))
    elif isinstance(faces, Random):
        die = _die_of(weigh(faces, step.budget).weights)
    else:
        die = numbered_die(whole(faces), False, letter)
    return step.lift(lambda number: step.throw(number, die), count)


def reroll(step: Step, value: Operand, unwanted: Operand) -> Operand:
    """A new roll, in which each die is thrown again for as long as it shows an unwanted result."""

    def rerolled(results: Operand) -> Operand:
        results = results if type(results) is tuple else (results,)
        if isinstance(value, Pool) and value.is_unchanged and len(value.kept) == value.roll.count:
            count, weights = value.roll.count, dict(zip(value.values, value.roll.die.weights, strict=True))
        else:
            count, weights = 1, dict(weigh(value, step.budget).weights)
        step.budget.spend(len(weights) * len(results))
        for face in list(weights):
            if face is not UNKNOWN and any(arithmetic.equal(face, result, step.budget) for result in results):
                del weights[face]
        if not weights:
            raise Mistake(
                "dice-impossible", _("This would be rolled again for ever."), _("Leave a result that stands.")
            )
        return step.throw(count, _die_of(weights))

    return step.lift(rerolled, unwanted)


def _die_of(weights: Mapping[Operand, int]) -> Die:
    if not weights:
        raise Mistake("dice-impossible", _("A die needs at least one side."), _("List its faces, as in `[-1, 0, 1]`."))
    check_sides(len(weights))
    faces = list(weights)
    if all(type(face) in (*NUMBERS, Bounds) for face in faces):
        faces.sort(key=arithmetic.ends)
    return Die(tuple(faces), tuple(weights[face] for face in faces), "")


def rolled(step: Step, pool: Operand, *lists: Operand) -> Operand:
    """The dice of a roll, had they fallen as given: first one throw for each, then one for each that explodes."""
    if not (isinstance(pool, Pool) and pool.is_unchanged and pool.order == "thrown"):
        message = _("`rolled` starts with plain dice, but found {found}.", found=described(pool))
        raise Mistake("formula-wrong-kind", message, _("Write it as `rolled(3W6, [2, 4, 6])`."))
    throws = deque(throw for part in lists for throw in (listed(part) if type(part) is tuple else (part,)))
    step.budget.spend(len(throws) * (1 + (len(pool.roll.die.faces) >> 5)))
    results = fallen_as_given(pool.roll, throws)
    if throws:
        message = ngettext("{count} throw is left over.", "{count} throws are left over.", len(throws))
        raise Mistake("dice-wrong-throws", message, _how_many(pool.roll))
    return results


def fallen_as_given(roll: Roll, throws: deque[Operand]) -> tuple[Operand, ...]:
    """Takes as many throws as the roll needs."""
    die, waiting = roll.die, deque(range(roll.count))
    results: list[Operand] = [0] * roll.count
    while waiting and throws:
        place, throw = waiting.popleft(), _checked(throws.popleft(), die)
        results[place] = results[place] + throw if die.explodes_on else throw
        if throw == die.explodes_on:
            waiting.append(place)
    if waiting:
        message = ngettext("{count} throw is missing.", "{count} throws are missing.", len(waiting))
        raise Mistake("dice-wrong-throws", message, _how_many(roll))
    return tuple(results)


def _how_many(roll: Roll) -> str:
    hint = ngettext("Give one throw for the die.", "Give one throw for each of the {count} dice.", roll.count)
    return sentences(hint, _("Each {face} needs one more.", face=roll.die.explodes_on) if roll.die.explodes_on else "")


def _checked(throw: Operand, die: Die) -> Operand:
    faces = range(1, die.explodes_on + 1) if die.explodes_on else die.faces
    if type(throw) is bool or throw not in faces:
        if label := die.label.rstrip("!"):
            message = _("A {die} cannot show {throw}.", die=label, throw=typed(throw))
        else:
            message = _("A die of this kind cannot show {throw}.", throw=typed(throw))
        raise Mistake(
            "dice-wrong-throws",
            message,
            _("Give throws from {lowest} to {highest}.", lowest=typed(faces[0]), highest=typed(faces[-1])),
        )
    return throw
