"""One step, while the mechanisms work it out."""

from __future__ import annotations

from dataclasses import dataclass, field

from regelwerk.messages import _
from regelwerk.play.record import Bar
from regelwerk.resolvers.base import Entry, impossible
from regelwerk.resolvers.classic.timeline.board import Board, Deed, Figure
from regelwerk.resolvers.classic.timeline.keys import degrees
from regelwerk.resolvers.classic.timeline.rules import Card, Group, Rules


@dataclass
class Happening:
    """What actions and events have in common."""

    step: Entry
    board: Board
    rules: Rules
    figure: Figure
    values: dict[str, object] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    bars: list[Bar] = field(default_factory=list)

    @property
    def who(self) -> str:
        return self.figure.name

    def note(self, remark: str) -> None:
        self.notes.append(remark)


@dataclass(kw_only=True)
class Attempt(Happening):
    card: Card
    target: Figure | None
    success: bool
    faster: int
    eg: int
    mg: int
    start: int = 0
    full_vz: int = 0
    """What the card or the weapon says."""
    vz: int = 0
    """What the whole action takes, after all changes."""
    duration: int = 0
    """What this step takes: the VZ, or one section of it."""
    postponed: int = 0
    """VZ forced on the figure, which count only after this step."""
    modifier: int = 0
    answers: Deed | None = None
    precedes: Deed | None = None
    """The action over which a held one has priority."""
    is_first_strike: bool = False
    is_section: bool = False

    @property
    def end(self) -> int:
        return self.start + self.duration

    @property
    def is_defence(self) -> bool:
        return self.card.is_reaction and self.card.group != Group.ATTACK


def read_attempt(step: Entry, board: Board, rules: Rules) -> Attempt:
    figure, card = board.figure(step["who"]), rules.card(step["does"])
    eg, mg = degrees({key: value for key in ("eg", "mg") if (value := step.get(key))})
    if (vz := step.get("vz")) and card.vz is not None and vz.integer() != card.vz:
        message = _(
            "The card of `{name}` gives it VZ {vz}, not {integer}.", name=card.name, vz=card.vz, integer=vz.integer()
        )
        raise impossible(vz, message, _("Remove `vz`: it is only for actions whose card leaves it open."))
    return Attempt(
        step,
        board,
        rules,
        figure,
        card=card,
        target=_target(step, board, figure, card),
        success=step.flag("success", not mg),
        faster=step.integer("faster", 0),
        eg=eg,
        mg=mg,
    )


def _target(step: Entry, board: Board, figure: Figure, card: Card) -> Figure | None:
    """In a duel, an attack needs no `target`."""
    is_hostile = card.group in (Group.ATTACK, Group.PUSH)
    if (name := step.get("target")) is None:
        others = [other for other in board.figures.values() if other is not figure]
        return others[0] if is_hostile and len(others) == 1 else None
    if (target := board.figure(name)) is not figure:
        return target
    if is_hostile or card.is_reaction:
        raise impossible(name, _("{name} cannot be their own target.", name=figure.name), _("Name the opponent."))
    return None
