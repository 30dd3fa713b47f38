"""Named values that compiled formulas read quickly: figures, steps, and mappings that were handed in."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from itertools import count
from sys import intern

from regelwerk.document.diagnostics import suggestion
from regelwerk.expression.limits import Mistake
from regelwerk.expression.operands import NONE, Operand, Record
from regelwerk.expression.values import name_key
from regelwerk.messages import _

_SLOTS: dict[str, str] = {}
_NAMES: dict[str, str] = {}
_NUMBERS = count()


def slot(name: str) -> str:
    """The attribute that stands for a name in compiled code. It is a number, so no text of a book becomes code."""
    if name not in _SLOTS:
        _NAMES[attribute := intern(f"s{next(_NUMBERS)}")] = name
        _SLOTS.setdefault(name, attribute)
    return _SLOTS[name]


def name_in(attribute: str) -> str:
    """The name of a slot, whatever letter stands in front of its number."""
    return _NAMES["s" + attribute[1:]]


class Fields(Record):
    """Each value is the attribute `slot(key)`."""

    spellings: Mapping[str, str]
    """The fields that it can have, by key."""

    def names(self) -> Iterable[str]:
        return [name for key, name in self.spellings.items() if getattr(self, slot(key), NONE) is not NONE]

    def field(self, name: str) -> Operand:
        if (key := name_key(name)) not in self.spellings:
            raise unknown_field(name, self.spellings.values(), self.label)
        return getattr(self, slot(key), NONE)


class Entries(Record):
    """A mapping that was handed in from outside. Its values are admitted when they are first read."""

    def __init__(self, values: Mapping[str, object], admit: Callable[[object], Operand]) -> None:
        self.values, self.admit = values, admit
        self.read: dict[str, Operand] = {}

    def names(self) -> Iterable[str]:
        return self.values

    def field(self, name: str) -> Operand:
        key = name_key(name)
        if key not in self.read:
            spelling = name if name in self.values else next((own for own in self.values if name_key(own) == key), None)
            if spelling is None:
                raise unknown_field(name, self.values, "")
            self.read[key] = self.admit(self.values[spelling])
        return self.read[key]


def unknown_field(name: str, known: Iterable[str], owner: str) -> Mistake:
    message = (
        _("`{owner}` has no field `{name}`.", owner=owner, name=name)
        if owner
        else _("There is no `{name}` here.", name=name)
    )
    return Mistake("formula-unknown-field", message, suggestion(name, known, _("Ask `has(…)` before you read it.")))
