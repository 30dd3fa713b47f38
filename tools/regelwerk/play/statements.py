"""The tree of a `procedure` block. It holds spans but no source, so that overlays can share it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from regelwerk.document.source import Span
from regelwerk.expression import syntax
from regelwerk.expression.syntax import Name, Node


@dataclass(frozen=True, slots=True)
class Needs:
    name: Name
    condition: Node
    reason: Node | None


@dataclass(frozen=True, slots=True)
class Impossible:
    reason: Node


@dataclass(frozen=True, slots=True)
class Let:
    name: Name
    value: Node
    is_roll: bool


@dataclass(frozen=True, slots=True)
class Change:
    target: Name | syntax.Field
    operator: str
    """`+` or `-` for `+=` and `−=`; empty for `=`."""
    value: Node
    """What the target becomes, with the operator worked in."""


@dataclass(frozen=True, slots=True)
class If:
    branches: tuple[tuple[Node | None, tuple[Statement, ...]], ...]
    """Each with its condition; `else` has none."""


@dataclass(frozen=True, slots=True)
class For:
    name: Name
    over: Node
    body: tuple[Statement, ...]
    is_choice: bool
    """`choose` stops at the first entry for which the lines are not refused."""


@dataclass(frozen=True, slots=True)
class Do:
    actor: Node | None
    name: Name
    arguments: tuple[tuple[Name | None, Node], ...]


@dataclass(frozen=True, slots=True)
class Once:
    condition: Node
    body: tuple[Statement, ...]


@dataclass(frozen=True, slots=True)
class Say:
    column: str
    """Empty for the remarks."""
    text: Node


@dataclass(frozen=True, slots=True)
class Draw:
    parts: tuple[Node, ...]
    """The label, the figure, the start, the end, and perhaps the kind of a bar."""


@dataclass(frozen=True, slots=True)
class Why:
    text: Node


@dataclass(frozen=True, slots=True)
class Answers:
    step: Node


Statement = Needs | Impossible | Let | Change | If | For | Do | Once | Say | Draw | Why | Answers


@dataclass(frozen=True, slots=True)
class Parameter:
    name: Name
    default: Node | None


@dataclass(frozen=True, eq=False)
class Clause:
    """What starts at the margin."""

    word: str
    """`figure`, `state`, `timeline`, `move`, `part`, `before`, `after` or `instead`; `scene` for a formula of one."""
    names: tuple[Name, ...]
    """What it declares, or all that it adds to."""
    span: Span
    parameters: tuple[Parameter, ...] = ()
    formula: Node | None = None
    """A field's first value, a figure's place on the timeline, or an addition's condition."""
    body: tuple[Statement, ...] = ()

    @property
    def key(self) -> str:
        return self.names[0].key

    @property
    def is_addition(self) -> bool:
        return self.word in ("before", "after", "instead")

    @cached_property
    def statements(self) -> tuple[Statement, ...]:
        return tuple(flattened(self.body))

    @cached_property
    def formulas(self) -> tuple[Node, ...]:
        heads = (*(one.default for one in self.parameters), self.formula)
        return tuple(filter(None, (*heads, *(node for one in self.statements for node in formulas_of(one)))))

    @cached_property
    def nodes(self) -> tuple[tuple[Node, frozenset[str]], ...]:
        return tuple(found for root in self.formulas for found in syntax.walk(root))

    @cached_property
    def bound(self) -> dict[str, Name]:
        """The names that it gives the step."""
        lets = (one.name for one in self.statements if isinstance(one, Let | For))
        return {name.key: name for name in reversed((*(one.name for one in self.parameters), *lets))}

    @cached_property
    def read(self) -> frozenset[str]:
        """The keys of the names that it reads or changes, without those that it calls."""
        return frozenset(node.key for node, local in self.nodes if isinstance(node, Name) and node.key not in local)

    @cached_property
    def in_head(self) -> frozenset[str]:
        """The keys of the names in its condition and its defaults, which are read even where it does not run."""
        roots = filter(None, (self.formula, *(one.default for one in self.parameters)))
        return frozenset(node.key for root in roots for node, _ in syntax.walk(root) if isinstance(node, Name))

    @cached_property
    def calls(self) -> frozenset[tuple[str, int]]:
        return frozenset((one.name.key, len(one.arguments)) for one, _ in self.nodes if isinstance(one, syntax.Call))

    @cached_property
    def fields(self) -> tuple[syntax.Field, ...]:
        return tuple(node for node, _ in self.nodes if isinstance(node, syntax.Field))

    @cached_property
    def loops(self) -> dict[str, set[str]]:
        """For the variable of each `for`, the keys of the lists that it goes through; "" for a formula."""
        found: dict[str, set[str]] = {}
        loops = [(one.name, one.over) for one in self.statements if isinstance(one, For)]
        loops += [(one.variable, one.over) for one, _ in self.nodes if isinstance(one, syntax.Comprehension)]
        for name, over in loops:
            found.setdefault(name.key, set()).add(over.key if isinstance(over, Name) else "")
        return found

    @cached_property
    def asked_for(self) -> frozenset[str]:
        """The keys of the fields that `has` asks about."""
        tests = (one.arguments for one, _ in self.nodes if isinstance(one, syntax.Call) and one.name.key == "has")
        return frozenset(one.name.key for arguments in tests for one in arguments if isinstance(one, syntax.Field))

    @cached_property
    def as_roll(self) -> Let:
        """A field's first value may be dice."""
        assert self.formula
        return Let(self.names[0], self.formula, is_roll=True)

    @cached_property
    def done(self) -> tuple[Do, ...]:
        return tuple(one for one in self.statements if isinstance(one, Do))

    @cached_property
    def rolls(self) -> tuple[Name, ...]:
        return tuple(one.name for one in self.statements if isinstance(one, Let) and one.is_roll)


def flattened(statements: Iterable[Statement]) -> Iterator[Statement]:
    for statement in statements:
        yield statement
        if isinstance(statement, If):
            yield from flattened(inner for _, body in statement.branches for inner in body)
        elif isinstance(statement, For | Once):
            yield from flattened(statement.body)


def formulas_of(statement: Statement) -> tuple[Node | None, ...]:
    match statement:
        case Needs():
            return statement.condition, statement.reason
        case Change():
            return (statement.value,) if statement.operator else (statement.target, statement.value)
        case If():
            return tuple(condition for condition, _ in statement.branches)
        case Do():
            return statement.actor, *(value for _, value in statement.arguments)
        case Draw():
            return statement.parts
        case Say(text=only) | Why(text=only) | Answers(step=only):
            return (only,)
        case Impossible(reason=only) | Let(value=only) | For(over=only) | Once(condition=only):
            return (only,)
