"""The tree of a formula."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property

from regelwerk.document.diagnostics import Diagnostic
from regelwerk.document.source import Location, Source, Span


@dataclass(frozen=True, slots=True)
class Literal:
    value: int | Fraction | bool | str
    spelling: str
    span: Span


@dataclass(frozen=True, slots=True)
class Name:
    spelling: str
    key: str
    span: Span


@dataclass(frozen=True, slots=True)
class Dice:
    count: Node | None
    sides: int
    explodes: bool
    span: Span
    is_fate: bool = False
    """`4WF`: the faces are −1, 0 and 1."""
    choice: tuple[str, int] | None = None
    """`4W6kh3`: keep (`k`) or drop (`d`) so many of the highest (`h`) or lowest (`l`)."""


@dataclass(frozen=True, slots=True)
class Unary:
    operator: str
    """`-`, `+`, `not`, or a `%` that follows its operand."""
    operand: Node
    span: Span


@dataclass(frozen=True, slots=True)
class Binary:
    operator: str
    """One of `+ - * / ^ mod .. and or`, however it was typed."""
    left: Node
    right: Node
    span: Span


@dataclass(frozen=True, slots=True)
class Comparison:
    """`a < b <= c` has two operators and three operands."""

    operators: tuple[str, ...]
    operands: tuple[Node, ...]
    span: Span


@dataclass(frozen=True, slots=True)
class Choice:
    then: Node
    condition: Node
    otherwise: Node
    span: Span


@dataclass(frozen=True, slots=True)
class Call:
    name: Name
    arguments: tuple[Node, ...]
    span: Span


@dataclass(frozen=True, slots=True)
class Index:
    target: Node
    keys: tuple[Node, ...]
    span: Span


@dataclass(frozen=True, slots=True)
class Field:
    target: Node
    name: Name
    span: Span


@dataclass(frozen=True, slots=True)
class Listing:
    entries: tuple[Node, ...]
    span: Span


@dataclass(frozen=True, slots=True)
class Comprehension:
    entry: Node
    variable: Name
    over: Node
    condition: Node | None
    span: Span
    order: Node | None = None
    """`by f.ini`: what the entries are sorted by."""


@dataclass(frozen=True, slots=True)
class Template:
    """In a procedure, a text with values in it: `"{who} taumelt {vz} VZ."`."""

    texts: tuple[str, ...]
    """What stands before, between and after the values."""
    values: tuple[Node, ...]
    styles: tuple[str, ...]
    """For each value: `+` shows its sign, and `I` makes it roman."""
    span: Span


_Compound = Unary | Binary | Comparison | Choice | Call | Index | Field | Listing | Comprehension | Template
Node = Literal | Name | Dice | _Compound


@dataclass(frozen=True)
class Formula:
    root: Node
    source: Source = field(compare=False)

    @property
    def text(self) -> str:
        return " ".join(self.source.text[self.root.span.start : self.root.span.end].split())

    @cached_property
    def calls(self) -> frozenset[tuple[str, int]]:
        """The key and the number of arguments of each call."""
        return frozenset((one.name.key, len(one.arguments)) for one, _ in walk(self.root) if isinstance(one, Call))

    def locate(self, node: Node | None = None) -> Location:
        return self.source.locate((node or self.root).span)


@dataclass(frozen=True, slots=True)
class Rule:
    """`name = formula` or `name(parameters) = formula`."""

    name: Name | None
    """None where a line could not be read even that far."""
    parameters: tuple[Name, ...]
    formula: Formula | None
    """None where there are problems."""
    problems: tuple[Diagnostic, ...]
    comment: str
    span: Span
    source: Source = field(compare=False)


def parts_of(node: Node) -> tuple[Node, ...]:
    match node:
        case Dice(count=count):
            return (count,) if count else ()
        case Unary(operand=only) | Field(target=only):
            return (only,)
        case Binary():
            return node.left, node.right
        case Comparison(operands=parts) | Call(arguments=parts) | Listing(entries=parts) | Template(values=parts):
            return parts
        case Choice():
            return node.then, node.condition, node.otherwise
        case Index():
            return node.target, *node.keys
        case Comprehension():
            return node.entry, node.over, *filter(None, (node.condition, node.order))
    return ()


def walk(root: Node, local: Iterable[str] = ()) -> Iterator[tuple[Node, frozenset[str]]]:
    """Every node in reading order, with the keys of the parameters and `for` variables that it can see."""
    pending = [(root, frozenset(local))]
    while pending:
        node, bound = pending.pop()
        yield node, bound
        for part in reversed(parts_of(node)):
            binds = isinstance(node, Comprehension) and part is not node.over
            pending.append((part, bound | {node.variable.key} if binds and isinstance(node, Comprehension) else bound))


def names_in(formula: Formula, local: Iterable[str] = ()) -> tuple[str, ...]:
    """The keys of the names that a formula takes from outside, built-in functions included."""
    found: dict[str, None] = {}
    for node, bound in walk(formula.root, local):
        if isinstance(node, Call):
            found[node.name.key] = None
        elif isinstance(node, Name) and node.key not in bound:
            found[node.key] = None
    return tuple(found)
