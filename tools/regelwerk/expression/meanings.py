"""What a name in a formula refers to. The evaluator and the check of rules that nothing calls both ask here."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Protocol

from regelwerk.document.diagnostics import BookError, Diagnostic, error, nearest, warning
from regelwerk.document.source import Location
from regelwerk.expression import syntax
from regelwerk.expression.functions import FUNCTIONS, Function, check_arguments
from regelwerk.expression.limits import Mistake
from regelwerk.expression.operands import NONE, Lookup, Record
from regelwerk.messages import _

_REPEATED_DIGITS = re.compile(r"([WwDd])(([3468])\3{1,3})(?![0-9])")
_GERMAN = {
    "abrunden": "floor",
    "aufrunden": "ceil",
    "runden": "round",
    "summe": "sum",
    "anzahl": "count",
    "mittelwert": "mean",
    "wahr": "true",
    "ja": "true",
    "falsch": "false",
    "nein": "false",
}


@dataclass(frozen=True, slots=True, eq=False)
class Defined:
    """A rule, or a cell that holds a formula, with the names that it sees."""

    name: str
    parameters: tuple[syntax.Name, ...]
    formula: syntax.Formula
    names: Names

    @property
    def usage(self) -> str:
        parameters = ", ".join(parameter.spelling for parameter in self.parameters)
        return f"{self.name}({parameters})" if parameters else self.name

    def check_arguments(self, given: int) -> None:
        check_arguments(self.name, given, len(self.parameters), len(self.parameters), self.usage)


Meaning = Defined | Lookup | Record


class Names(Protocol):
    def meaning(self, key: str) -> Meaning | None:
        """The same object each time. Raises the definition's own errors if it is broken."""

    def is_word(self, word: str) -> bool:
        """Whether a table has this word as a key."""

    def hint(self, name: str, others: Iterable[str]) -> str:
        """What to do about an unknown name. `others` are valid there too."""


class NoNames:
    """For a formula outside any book."""

    def meaning(self, key: str) -> Meaning | None:
        return None

    def is_word(self, word: str) -> bool:
        return False

    def hint(self, name: str, others: Iterable[str]) -> str:
        match = nearest(name, others, cutoff=0.7)
        return _("Did you mean `{name}`?", name=match) if match else _('Names come from a book. Put text in "quotes".')


class UnknownName(BookError):
    name: str


def unknown_name(name: str, location: Location, names: Names, others: Iterable[str] = ()) -> UnknownName:
    if name.lower() in FUNCTIONS:
        hint = _("It is a function: write it as `{usage}`.", usage=FUNCTIONS[name.lower()].usage)
    elif name.lower() in _GERMAN:
        hint = _("Write `{meant}`.", meant=_GERMAN[name.lower()])
    elif name.lower().startswith("explod"):
        hint = _("Write `!` after dice that explode: `12W6!`.")
    elif re.fullmatch(r"[WwDd](?:F|[0-9]+[xkd][hl]?[0-9]*)", name):
        hint = _("Put the number of dice in front, as in `1{name}`.", name=name)
    elif dice := re.fullmatch(r"(\w+?)_?([Wd][0-9]+)", name):
        hint = _("Write `({amount}){die}` for that many dice.", amount=dice[1], die=dice[2])
    else:
        hint = names.hint(name, others)
    problem = UnknownName(error("name-unknown", location, _("Nothing is called `{name}`.", name=name), hint))
    problem.name = name
    return problem


def callee(call: syntax.Call, formula: syntax.Formula, names: Names) -> Defined | Function:
    """A book's rule comes before a built-in function of its name, if it takes as many arguments."""
    name, given = call.name, len(call.arguments)
    meaning, function = names.meaning(name.key), FUNCTIONS.get(name.key)
    if isinstance(meaning, Defined) and (function is None or len(meaning.parameters) == given):
        meaning.check_arguments(given)
        return meaning
    if function:
        check_arguments(name.spelling, given, function.least, function.most, function.usage)
        return function
    if meaning is None:
        raise unknown_name(name.spelling, formula.locate(name), names, FUNCTIONS)
    if isinstance(meaning, Lookup):
        hint = _("Write `{name}[key].column`.", name=name.spelling)
    else:
        hint = _("Write `{name}.vz`.", name=name.spelling)
    raise Mistake("formula-wrong-kind", _("`{name}` is no rule, so it takes no arguments.", name=name.spelling), hint)


def is_bare_key(node: syntax.Node, table: Lookup, local: Mapping[str, object] | frozenset[str]) -> bool:
    """Whether a word in a table's brackets is one of its keys, as in `gangart[gehen]`."""
    return isinstance(node, syntax.Name) and node.key not in local and table.has_word(node.spelling)


def is_bare_word(node: syntax.Node, names: Names, local: Mapping[str, object] | frozenset[str]) -> bool:
    """Whether an argument is some table's key, as in `fenster(2, gehen)`. A rule of that name comes first."""
    if not isinstance(node, syntax.Name) or node.key in local:
        return False
    return names.is_word(node.spelling) and not isinstance(names.meaning(node.key), Defined | Lookup)


def unknown_names(formula: syntax.Formula, parameters: Iterable[syntax.Name], names: Names) -> Iterator[BookError]:
    """What is wrong with a formula's names and calls, found without running it."""
    words: set[syntax.Node] = set()
    spellings = {parameter.key: parameter.spelling for parameter in parameters}
    for node, local in syntax.walk(formula.root, spellings):
        try:
            if isinstance(node, syntax.Name) and node.key not in local and node not in words:
                _check_name(node, formula, names, (spellings.get(key, key) for key in sorted(local)))
            words.update(_check(node, formula, names, local))
        except Mistake as mistake:
            yield mistake.at(formula.locate(node))
            words.update(part for part in syntax.parts_of(node) if isinstance(part, syntax.Name))
        except BookError as problem:
            yield problem
            words.update(part for part in syntax.parts_of(node) if isinstance(part, syntax.Name))


def _check_name(name: syntax.Name, formula: syntax.Formula, names: Names, local: Iterable[str]) -> None:
    if (meaning := names.meaning(name.key)) is None and name.key != NONE.value:
        raise unknown_name(name.spelling, formula.locate(name), names, [*local])
    if isinstance(meaning, Defined):
        meaning.check_arguments(0)


def _check(node: syntax.Node, formula: syntax.Formula, names: Names, local: frozenset[str]) -> list[syntax.Node]:
    """Returns the names directly below the node that are words and no names."""
    match node:
        case syntax.Call() if isinstance(callee(node, formula, names), Defined):
            return [argument for argument in node.arguments if is_bare_word(argument, names, local)]
        case syntax.Index():
            table = _named(node.target, names, local)
            keys = [key for key in node.keys if isinstance(key, syntax.Name) and key.key not in local]
            if not isinstance(table, Lookup):
                return list(keys)  # only running it will tell what they are keys of
            for key in keys:
                if not is_bare_key(key, table, local) and names.meaning(key.key) is None:
                    raise unknown_name(
                        key.spelling, formula.locate(key), names, [*table.words(key.spelling), *sorted(local)]
                    )
            return [key for key in keys if is_bare_key(key, table, local)]
        case syntax.Field(target=syntax.Index(target=target)):
            if isinstance(table := _named(target, names, local), Lookup):
                try:
                    table.check_column(node.name.spelling)
                except Mistake as mistake:
                    raise mistake.at(formula.locate(node.name)) from None
    return []


def _named(node: syntax.Node, names: Names, local: frozenset[str]) -> Meaning | None:
    return names.meaning(node.key) if isinstance(node, syntax.Name) and node.key not in local else None


def doubtful_dice(formula: syntax.Formula) -> Iterator[Diagnostic]:
    """In a formula `W66` has 66 sides, but at the table it is mostly two dice read as digits."""
    if not _REPEATED_DIGITS.search(formula.source.text, *formula.root.span):
        return
    for node, _local in syntax.walk(formula.root):
        if isinstance(node, syntax.Dice) and (die := _REPEATED_DIGITS.search(formula.source.text, *node.span)):
            digits = " + ".join(f"{10**at} × " * bool(at) + die[1] + die[3] for at in reversed(range(len(die[2]))))
            message = _(
                "`{die}` is taken as one die with {sides} sides, but often means a die for each digit.",
                die=die[0],
                sides=die[2],
            )
            hint = _(
                "Write `{digits}` for the digits, or `dice(1, {sides})` for the one die.", digits=digits, sides=die[2]
            )
            yield warning("dice-ambiguous", formula.locate(node), message, hint)
