"""Whose turn it is, and what a tie means."""

from __future__ import annotations

from regelwerk.messages import _
from regelwerk.resolvers.base import forbidden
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
            raise forbidden(
                "ist_am_zug",
                _(
                    "It is not {who}'s turn at INI {ini} yet: {first} acts first, at {first_ini}.",
                    who=step.who,
                    ini=signed(ini),
                    first=first.name,
                    first_ini=signed(first.ini),
                ),
            )
    step.board.now = max(step.board.now, ini)


def refuse_if_passed(attempt: Attempt) -> None:
    """The pointer never goes back."""
    if (start := attempt.start) < (now := attempt.board.now):
        raise forbidden(
            "ist_am_zug",
            _(
                "{who} would act at INI {start}, but the steps before have taken the pointer to {now}.",
                who=attempt.who,
                start=signed(start),
                now=signed(now),
            ),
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
        raise forbidden(
            "gleichzeitig",
            _(
                "{who} began an action at the same time, at INI {closest}, and cannot react.",
                who=attempt.who,
                closest=signed(closest),
            ),
        )


def _declare_in_order(attempt: Attempt) -> None:
    figure = attempt.figure
    rivals = {tied.advantage: tied for tied in attempt.board.next_up() if tied.advantage != figure.advantage}
    for advantage, rival in rivals.items():
        if attempt.rules.flag("sagt_zuerst_an", advantage, figure.advantage):
            raise forbidden(
                "sagt_zuerst_an", _("In a tie, {rival} declares before {figure}.", rival=rival.name, figure=figure.name)
            )
