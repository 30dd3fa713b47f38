"""The built-in functions, in one list."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from regelwerk.expression import arithmetic, chances, pools
from regelwerk.expression.dice import Step
from regelwerk.expression.field_parts import no_field, numbers_after
from regelwerk.expression.limits import Mistake
from regelwerk.expression.operands import NONE, Operand, whole
from regelwerk.messages import _, ngettext, pgettext


@dataclass(frozen=True, slots=True)
class Function:
    apply: Callable[..., Operand]
    """Takes the step, then the arguments."""
    least: int
    most: int | None
    usage: str


def _plain(function: Callable[..., Operand]) -> Callable[..., Operand]:
    return lambda step, *arguments: Step.lift(step, function, *arguments)


def _round(value: Operand, digits: Operand = 0) -> Operand:
    return arithmetic.steadily(lambda number: arithmetic.rounded(number, whole(digits)), value)


def is_something(value: Operand) -> bool:
    return value is not NONE and (type(value) not in (str, tuple) or len(value) > 0)


FUNCTIONS = {
    "min": Function(partial(pools.extreme, False), 1, None, "min(a, b)"),
    "max": Function(partial(pools.extreme, True), 1, None, "max(a, b)"),
    "floor": Function(_plain(partial(arithmetic.steadily, math.floor)), 1, 1, "floor(x)"),
    "ceil": Function(_plain(partial(arithmetic.steadily, math.ceil)), 1, 1, "ceil(x)"),
    "round": Function(_plain(_round), 1, 2, "round(x, digits)"),
    "abs": Function(_plain(arithmetic.absolute), 1, 1, "abs(x)"),
    "sum": Function(pools.total, 1, 1, "sum([a, b, c])"),
    "len": Function(pools.length, 1, 1, "len(list)"),
    "count": Function(pools.count, 1, 2, "count(5W6 >= 4)"),
    "any": Function(pools.any_of, 1, 1, "any(x > 3 for x in list)"),
    "all": Function(pools.all_of, 1, 1, "all(x > 3 for x in list)"),
    "highest": Function(partial(pools.keep, True), 1, 2, "highest(4W6, 3)"),
    "lowest": Function(partial(pools.keep, False), 1, 2, "lowest(4W6, 3)"),
    "sort": Function(pools.sort, 1, 1, "sort(list)"),
    "reverse": Function(pools.reverse, 1, 1, "reverse(list)"),
    "position": Function(pools.position, 2, 2, "position(list, x)"),
    "first": Function(partial(pools.end_of, 0), 1, 1, "first(list)"),
    "last": Function(partial(pools.end_of, -1), 1, 1, "last(list)"),
    "has": Function(_plain(is_something), 1, 1, "has(x)"),
    "bracket": Function(no_field, 1, 1, "bracket(field)"),
    "numbers": Function(numbers_after, 1, 2, 'numbers(field, "WB")'),
    "chance": Function(chances.chance, 1, 2, "chance(2W6 >= 7)"),
    "mean": Function(chances.mean, 1, 2, "mean(2W6)"),
    "dice": Function(chances.dice, 2, 2, "dice(4, [-1, 0, 1])"),
    "reroll": Function(chances.reroll, 2, 2, "reroll(3W6, 1)"),
    "rolled": Function(chances.rolled, 1, None, "rolled(3W6, [2, 4, 6])"),
}
ROLLING = frozenset(("dice", "reroll"))
"""The functions that throw new dice at each call."""


def check_arguments(name: str, given: int, least: int, most: int | None, usage: str) -> None:
    if given < least or (most is not None and given > most):
        values = {"name": name, "given": given or pgettext("no argument", "none")}
        if most is None:
            message = ngettext(
                "`{name}` takes at least {count} argument, but here it gets {given}.",
                "`{name}` takes at least {count} arguments, but here it gets {given}.",
                least,
                **values,
            )
        elif most > least:
            message = _(
                "`{name}` takes {least} or {most} arguments, but here it gets {given}.",
                least=least,
                most=most,
                **values,
            )
        elif least:
            message = ngettext(
                "`{name}` takes {count} argument, but here it gets {given}.",
                "`{name}` takes {count} arguments, but here it gets {given}.",
                least,
                **values,
            )
        else:
            message = _("`{name}` takes no arguments, but here it gets {given}.", **values)
        raise Mistake("formula-wrong-arguments", message, _("Write it as `{usage}`.", usage=usage))
