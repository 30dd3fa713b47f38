"""What one formula may cost, and the mistakes that turn up while it runs."""

from __future__ import annotations

from regelwerk.document.diagnostics import BookError, refusal
from regelwerk.document.source import Location
from regelwerk.messages import _

MAX_FORMULA_LENGTH = 20_000
MAX_NESTING = 100
"""Brackets and operators inside one another."""
MAX_CALL_DEPTH = 200
MAX_STEPS = 500_000
MAX_BLOCK_STEPS = 1_000_000
"""For all formulas of one scene, sweep or `odds` block together."""
MAX_OUTCOMES = 1_000_000
"""The ways in which dice can fall, where odds are found by going through them."""
MAX_OUTCOME_STEPS = 50_000_000
MAX_DIGITS = 2_000
MAX_DICE = 200
MAX_SIDES = 1_000
CUT_OFF = 10**9
"""A die explodes until going on is less likely than one in this many."""


class Mistake(Exception):
    """Raised where the place in the formula is not known. The evaluator adds it."""

    def __init__(self, code: str, message: str, hint: str) -> None:
        super().__init__(code, message, hint)
        self.code, self.message, self.hint = code, message, hint

    def at(self, location: Location) -> BookError:
        return refusal(self.code, location, self.message, self.hint)


class Undecided(Mistake):
    """The answer depends on what a cut-off explosion would have gone on to roll."""

    def __init__(self) -> None:
        message = _("This depends on digits that are not known, because exploding dice were cut off.")
        super().__init__("dice-undecided", message, _("Round the number first, as in `round(x, 4)`."))


class Budget:
    """The steps left to one evaluation. A step is about the work of one addition."""

    def __init__(self, spent_in_block: int = 0, outcome_steps: int = MAX_OUTCOME_STEPS) -> None:
        self.outcome_steps = outcome_steps
        """Those left for going through the outcomes of dice, which are counted apart."""
        self.left = min(MAX_STEPS, MAX_BLOCK_STEPS - spent_in_block)
        self._granted, self._spent_before = self.left, spent_in_block

    def following(self) -> Budget:
        """For the next evaluation of the same block."""
        return Budget(self._spent_before + self._granted - self.left, self.outcome_steps)

    def spend(self, steps: int = 1) -> None:
        self.left -= steps
        if self.left < 0 and self._granted < MAX_STEPS:
            message = _("The formulas of this block take more than {limit:,} steps together.", limit=MAX_BLOCK_STEPS)
            raise Mistake("limit-steps", message, _("Use fewer values, or split the block into several."))
        if self.left < 0:
            message = _("Working this out takes more than {limit:,} steps.", limit=MAX_STEPS)
            hint = _("Use shorter lists or fewer dice. Large pools are quickest with `count`, `sum`, `max` and `min`.")
            raise Mistake("limit-steps", message, hint)


def too_large() -> Mistake:
    return Mistake(
        "limit-number", _("This number has more than {limit:,} digits.", limit=MAX_DIGITS), _("Use smaller numbers.")
    )
