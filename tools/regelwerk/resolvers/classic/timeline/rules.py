"""The book, as one step asks it."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction

from regelwerk.book.scope import Scope
from regelwerk.document.data import Data
from regelwerk.document.source import Location
from regelwerk.expression.values import name_key, text_key

_GROUPS = "handlungsgruppe"


class Group(StrEnum):
    """The groups of actions that have a mechanism of their own, or are a default. A book may have others."""

    ATTACK = "Angriff"
    DEFENCE = "Verteidigung"
    MOVE = "Bewegung"
    PUSH = "Stoß"
    SWAP = "Platzwechsel"
    ORIENTING = "Orientierung"
    HOLDING = "Bereitschaft"
    OTHER = "Anderes"


@dataclass(frozen=True, slots=True)
class Card:
    name: str
    title: str
    group: str
    is_reaction: bool
    vz: int | None
    has_check: bool


@dataclass(frozen=True, slots=True)
class Rules:
    """A name that the book lacks is an UnknownName at the step, from which the runner tells the proposal."""

    scope: Scope
    at: Location

    def has(self, name: str) -> bool:
        return self.scope.has(name)

    def need(self, name: str) -> None:
        if not self.has(name):
            self.scope.value(name, at=self.at)

    def flag(self, name: str, *arguments: object) -> bool:
        return self.scope.flag(name, *map(_plain, arguments), at=self.at)

    def integer(self, name: str, *arguments: object) -> int:
        return self.scope.integer(name, *map(_plain, arguments), at=self.at)

    def number(self, name: str, *arguments: object) -> Fraction:
        return self.scope.number(name, *map(_plain, arguments), at=self.at)

    def card(self, name: Data) -> Card:
        action = self.scope.action(name.text().strip(), at=name.location)
        is_reaction = action.kind == "reaction"
        has_check = any(row.key == "Probe" and row.cells[0].text().strip(" -–—") for row in action.rows)
        group = self._group(action.name) or (Group.DEFENCE if is_reaction else Group.OTHER)
        return Card(action.name, action.title, group, is_reaction, action.vz, has_check)

    def _group(self, action: str) -> str:
        if not self.has(_GROUPS):
            return ""
        for row in self.scope.table(_GROUPS, at=self.at).rows:
            if name_key(row.label) == name_key(action):
                word = self.scope.row(_GROUPS, row.label, at=self.at).cells[-1].text
                return next((group for group in Group if text_key(group) == text_key(word)), word)
        return ""


def _plain(argument: object) -> object:
    return argument.value if isinstance(argument, Group) else argument
