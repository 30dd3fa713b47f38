"""Whose turn it is, and what a tie means."""

from __future__ import annotations

from regelwerk.resolvers.base import RuleBroken
from regelwerk.resolvers.classic.timeline.attempt import Attempt, Happening
from regelwerk.resolvers.classic.timeline.board import Deed
from regelwerk.resolvers.classic.timeline.notation import signed


def take_turn(attempt: Attempt) -> None:
    figure, stagger, now = attempt.figure, attempt.figure.stagger, attempt.board.now
    if stagger and not stagger.deed.is_first_strike and stagger.deed.start == figure.ini - stagger.vz == now:
        attempt.postponed = stagger.vz  # it was pushed in a tie, where both act
    attempt.start = figure.ini - attempt.postponed
    advance_pointer(attempt, attempt.start)
    _declare_in_order(attempt)


def advance_pointer(step: Happening, ini: int) -> None:
    """The pointer passes nobody who has yet to act."""
    for first in step.board.next_up()[:1]:
        if not step.rules.flag("ist_am_zug", ini, first.ini):
            raise RuleBroken(
                "ist_am_zug",
                f"{step.who} ist bei INI {signed(ini)} noch nicht am Zug: "
                f"Vorher handelt {first.name} bei {signed(first.ini)}.",
                f"It is not {step.who}'s turn at INI {ini} yet: {first.name} acts first, at {first.ini}.",
            )
    step.board.now = max(step.board.now, ini)


def refuse_if_passed(attempt: Attempt) -> None:
    """The pointer never goes back."""
    if (start := attempt.start) < (now := attempt.board.now):
        raise RuleBroken(
            "ist_am_zug",
            f"{attempt.who} hätte bei INI {signed(start)} handeln müssen, der Zeiger steht schon bei {signed(now)}.",
            f"{attempt.who} would act at INI {start}, but the steps before have taken the pointer to {now}.",
        )


def refuse_if_simultaneous(attempt: Attempt, deed: Deed) -> None:
    """Of two actions that begin together, neither figure can answer the other's."""
    own = [one.start for one in attempt.board.deeds_of(attempt.figure) if not one.card.is_reaction]
    if deed.card.is_reaction or not own:
        return
    closest = min(own, key=lambda start: abs(start - deed.start))
    if (closest == deed.start or attempt.rules.has("gleichzeitig")) and attempt.rules.flag(
        "gleichzeitig", closest, deed.start
    ):
        raise RuleBroken(
            "gleichzeitig",
            f"{attempt.who} hat bei INI {signed(closest)} gleichzeitig selbst gehandelt und kann nicht reagieren.",
            f"{attempt.who} began an action at the same time, at INI {closest}, and cannot react.",
        )


def _declare_in_order(attempt: Attempt) -> None:
    figure = attempt.figure
    rivals = {tied.advantage: tied for tied in attempt.board.next_up() if tied.advantage != figure.advantage}
    for advantage, rival in rivals.items():
        if attempt.rules.flag("sagt_zuerst_an", advantage, figure.advantage):
            raise RuleBroken(
                "sagt_zuerst_an",
                f"Bei Gleichstand sagt {rival.name} vor {figure.name} an.",
                f"In a tie, {rival.name} declares before {figure.name}.",
            )
