"""The state of a fight: where the figures stand, and what they have done."""

from __future__ import annotations

from dataclasses import dataclass, field

from regelwerk.document.data import Data
from regelwerk.resolvers.base import figure_named
from regelwerk.resolvers.classic.timeline.rules import Card


@dataclass(frozen=True, slots=True)
class Path:
    """The way that an action takes its figure. The sets name those whose reach it touches."""

    meters: int | None = None
    leaves: frozenset[str] = frozenset()
    passes: frozenset[str] = frozenset()
    enters: frozenset[str] = frozenset()
    is_retreat: bool = False
    is_full_speed: bool = False
    field: str = ""

    @property
    def touches(self) -> frozenset[str]:
        return self.leaves | self.passes | self.enters


@dataclass(eq=False)
class Deed:
    """An action or reaction that has been declared, and that others may answer."""

    figure: Figure
    card: Card
    start: int
    end: int
    target: Figure | None
    success: bool
    path: Path = Path()
    is_first_strike: bool = False
    is_unseen: bool = False
    is_from_behind: bool = False
    feint: int = 0
    """Orange dice that wait for the target to react."""
    answered_by: list[Figure] = field(default_factory=list)


@dataclass(eq=False)
class Work:
    """A long action that is not finished."""

    deed: Deed
    full_vz: int
    vz: int
    faster: int
    degrees: tuple[int, int]
    needs_calm: bool
    progress: int = 0


@dataclass(frozen=True, slots=True)
class Hold:
    card: Card
    since: int
    held: Card | None
    weapon: str
    surcharge: int


@dataclass(frozen=True, slots=True)
class Stagger:
    """VZ that a push has forced on a figure, and the wait that it has ended."""

    deed: Deed
    vz: int
    hold: Hold | None


@dataclass(eq=False)
class Figure:
    name: str
    initial: int
    ini: int
    advantage: int = 0
    red: int = 0
    busy_until: int | None = None
    works: dict[str, Work] = field(default_factory=dict)
    """By the action's name; the one worked on last comes last."""
    hold: Hold | None = None
    stagger: Stagger | None = None
    """The latest since its own last step. A reaction or a held action can still prevent it."""
    is_disoriented: bool = False
    has_just_feinted: bool = False

    @property
    def latest_work(self) -> Work | None:
        return next(reversed(self.works.values()), None)

    @property
    def progress(self) -> int:
        return work.progress if (work := self.latest_work) else 0


@dataclass
class Opening:
    """How the fight begins, until initiative is called."""

    attackers: list[Figure]
    surprised: list[Figure]
    unaware: list[Figure]
    have_struck: list[Figure] = field(default_factory=list)


@dataclass
class Board:
    figures: dict[str, Figure]
    now: int
    """Where the pointer last stopped."""
    opening: Opening | None = None
    deeds: list[Deed] = field(default_factory=list)

    def figure(self, name: Data) -> Figure:
        return self.figures[figure_named(name, self.figures)]

    def several(self, names: Data | None) -> list[Figure]:
        return [self.figure(name) for name in names.one_or_more()] if names else []

    def ini_of(self, figure: Figure) -> int:
        return self.now if figure.hold else figure.ini

    def next_up(self) -> list[Figure]:
        """Those with the lowest INI. A figure that holds an action is off the timeline."""
        waiting = [figure for figure in self.figures.values() if not figure.hold]
        lowest = min((figure.ini for figure in waiting), default=None)
        return [figure for figure in waiting if figure.ini == lowest]

    def is_past(self, deed: Deed) -> bool:
        """First strikes lie outside the timeline, so the call for initiative ends them whatever their INI."""
        return deed.is_first_strike and self.opening is None

    def deeds_of(self, figure: Figure) -> list[Deed]:
        return [deed for deed in self.deeds if deed.figure is figure and not self.is_past(deed)]

    def cancel(self, deed: Deed) -> None:
        self.deeds = [other for other in self.deeds if other is not deed]
        deed.figure.works = {name: work for name, work in deed.figure.works.items() if work.deed is not deed}
