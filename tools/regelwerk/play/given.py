"""What a scene or playtest gives, as the values that procedures work with."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property

from regelwerk.book.parameters import formula_in
from regelwerk.book.tables.lookup import CardRecord
from regelwerk.document.data import Data
from regelwerk.document.diagnostics import BookError, Diagnostic, nearest, suggestion, warning
from regelwerk.document.language import FLAGS
from regelwerk.document.source import Span
from regelwerk.expression import syntax
from regelwerk.expression.arithmetic import tidy
from regelwerk.expression.compiled.records import Entries, slot
from regelwerk.expression.meanings import Defined, unknown_names
from regelwerk.expression.operands import NONE, Operand
from regelwerk.expression.spelling.notation import parse_number
from regelwerk.expression.syntax.parser import parse_formula
from regelwerk.expression.values import name_key, text_key
from regelwerk.messages import _
from regelwerk.play.machine import Figure
from regelwerk.play.program import OF_THE_SCENE, STEPS, Written
from regelwerk.play.statements import Clause, Parameter
from regelwerk.play.world import World

_DICE = re.compile(r"[0-9(]*[WwDd](?:[0-9%]|F\b)[^A-Za-z]*(?:[WwDdkhlx]+[^A-Za-z]*)*")


def is_formula(data: Data) -> bool:
    return isinstance(data.value, str) and data.value.startswith("=")


def has_formula(data: Data) -> bool:
    parts = data.value.values() if isinstance(data.value, dict) else data.value if isinstance(data.value, tuple) else ()
    return is_formula(data) or any(map(has_formula, parts))


class Given:
    """Reads values for one world."""

    def __init__(self, world: World, parameters: Mapping[str, Operand]) -> None:
        """`parameters` are those of a sweep."""
        self.world, self.language = world, world.linker.evaluator.language
        self.figures: dict[str, Figure] = {}
        self.warnings: list[Diagnostic] = []
        self.mappings: list[tuple[Data, Entries]] = []
        self._outer: dict[str, str] = {}
        for name, value in parameters.items():
            self.let(name, value)

    def let(self, name: str, value: Operand) -> None:
        """A name for the formulas of the scene."""
        if name_key(name) not in self.world.machine.program.state_fields:
            self._outer[name_key(name)] = name
            setattr(self.world, slot(name_key(name)), value)

    def formula(self, data: Data, step_names: tuple[str, ...] = ()) -> tuple[Written, syntax.Node]:
        """One that sees the state, the figures by name, and these names of the step."""
        formula = parse_formula(formula_in(data), self.language)
        names = [syntax.Name(key, key, Span(0, 0)) for key in step_names]
        state = (one.clause.names[0].spelling for one in self.world.machine.program.state_fields.values())
        known = (*self._outer.values(), *state, *OF_THE_SCENE)
        local = [*names, *(syntax.Name(name, name_key(name), Span(0, 0)) for name in known)]
        if problems := list(unknown_names(formula, local, self.world.linker.names)):
            raise problems[0]
        self.world.keeps_steps |= STEPS in syntax.names_in(formula)
        head, span = syntax.Name("", "", formula.root.span), formula.root.span
        clause = Clause("scene", (head,), span, tuple(Parameter(name, None) for name in names), formula.root)
        return Written(clause, formula.source, frozenset(self._outer)), formula.root

    def figure(self, data: Data) -> Figure:
        if isinstance(value := self.value(data) if is_formula(data) else self._figure(data.text()), Figure):
            return value
        hint = suggestion(data.text(), (one.label for one in self.figures.values()), _("List it under `figures`."))
        raise data.refusal("scene-impossible", _("There is no figure `{name}` in this scene.", name=data.value), hint)

    def key(
        self, name: str, data: Data, default: syntax.Node | None, formula: Callable[[Data], Operand] | None = None
    ) -> Operand:
        """The value of a key or field. Its default tells what kind of value is meant."""
        is_plain = not has_formula(data) and data.value != NONE.value
        match default:
            case syntax.Listing() if is_plain and name_key(name) in self.world.machine.program.figure_lists:
                return () if data.is_empty else tuple(map(self.figure, data.one_or_more()))
            case syntax.Listing() if not isinstance(data.value, tuple):
                value = () if data.is_empty else self.value(data, formula)
                return value if type(value) is tuple else (value,)
            case syntax.Literal(value=bool()) if is_plain:
                return data.flag()
            case syntax.Literal(value=str()) if is_plain and isinstance(data.value, str):
                return data.text()
            case syntax.Literal() if is_plain and isinstance(data.value, str):
                if isinstance(value := self.value(data), str | bool | Figure):
                    message = _("`{key}` takes a number, not `{value}`.", key=name, value=data.value)
                    raise data.refusal("yaml-wrong-value", message, _("Write it like `2`, `II` or `−1`."))
                return value
        warned, value = len(self.warnings), self.value(data, formula)
        if isinstance(value, str) and is_plain and name_key(name) in self.world.machine.program.figure_keys:
            del self.warnings[warned:]
            return self.figure(data)
        return value

    def value(self, data: Data, formula: Callable[[Data], Operand] | None = None) -> Operand:
        """`formula` stands in for working out those that start with `=`."""
        if is_formula(data):
            return formula(data) if formula else self._worked_out(data)
        if isinstance(data.value, tuple):
            return tuple([self.value(item, formula) for item in data.items()])
        if isinstance(data.value, dict):
            entries = Entries({key: self.value(one, formula) for key, one in data.entries().items()}, lambda one: one)
            self.mappings.append((data, entries))
            return entries
        return self._scalar(data)

    def _worked_out(self, data: Data) -> Operand:
        return self.world.slow.value(*self.formula(data), self.world.machine.step())

    def _scalar(self, data: Data) -> Operand:
        text = data.text().strip()
        if (figure := self._figure(text)) is not None:
            return figure
        if text[:1].isalpha() and isinstance(card := self.world.linker.names.meaning(name_key(text)), CardRecord):
            return card
        if text.lower() in FLAGS:
            return FLAGS[text.lower()]
        if data.is_empty or text == NONE.value:
            return NONE
        if _DICE.fullmatch(text):
            return Defined(text, (), parse_formula(data.excerpt(), self.language), self.world.linker.names)
        if (number := parse_number(text, self.language)) is not None:
            return tidy(number)
        if not data.style and (meant := nearest(text, self._names, cutoff=0.8)):
            message = _("`{text}` is read as plain text, since no figure or card has that name.", text=text)
            hint = _("Did you mean `{name}`? If it is text, put it in double quotes.", name=meant)
            self.warnings.append(warning("scene-near-name", data.location, message, hint))
        return text

    def _figure(self, name: str) -> Figure | None:
        return self.figures.get(text_key(name))

    @cached_property
    def _names(self) -> list[str]:
        return [*(one.label for one in self.figures.values()), *self.world.machine.program.cards.values()]

    def unread_entries(self) -> list[Diagnostic]:
        """Of the mappings that steps gave. A later step may be the first to read one."""
        read = {data.keys[key].location for data, entries in self.mappings for key in _keys_read(entries)}
        found = [
            unused_key(data.keys[key], key)
            for data, entries in self.mappings
            for key in entries.values
            if data.keys[key].location not in read
        ]
        return list(dict.fromkeys(found))


def _keys_read(entries: Entries) -> list[str]:
    return [key for key in entries.values if name_key(key) in entries.read]


def unused_key(data: Data, key: str) -> Diagnostic:
    message = _("`{key}` has no effect on this step.", key=key)
    return warning("scene-unused-key", data.location, message, _("Remove it, or check its spelling."))


def in_step(problem: BookError, step: Data) -> BookError:
    """An error in a procedure or rule also names the step that ran into it."""
    first, last = step.location, step.source.locate(step.span.end - 1)
    where = _("It happens in the step at {place}.", place=first.file_and_line)
    problem.diagnostics = tuple(
        found
        if found.location.path == first.path and first.line <= found.location.line <= last.line
        else replace(found, message=found.message + "\n" + where)
        for found in problem.diagnostics
    )
    return problem
