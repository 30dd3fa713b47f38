"""What is wrong with a game's procedures, found without running them."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cache

from regelwerk.document.diagnostics import BookError, Diagnostic, error, nearest, suggestion
from regelwerk.document.source import NOWHERE
from regelwerk.expression import syntax
from regelwerk.expression.functions import FUNCTIONS
from regelwerk.expression.meanings import Defined, Names, UnknownName, unknown_names
from regelwerk.expression.operands import NONE
from regelwerk.expression.syntax import Name
from regelwerk.expression.values import name_key
from regelwerk.messages import _, ngettext
from regelwerk.play import statements as tree
from regelwerk.play.machine import NAME
from regelwerk.play.parser import ANY, CARD, START
from regelwerk.play.program import FIGURES, OF_EVERY_STEP, OF_THE_SCENE, STEPS, THIS, WHO, Program, Written

_TAKEN = (*OF_EVERY_STEP, *OF_THE_SCENE, NONE.value, "expect")


def faults_of(
    program: Program, names: Names, card_fields: Collection[str], columns: Collection[str]
) -> list[BookError]:
    """`card_fields` and `columns` hold the keys of those of all cards and tables."""
    checker = _Checker(program, names, card_fields, columns)
    found = [problem for written in program.clauses for problem in checker.problems(written)]
    return [*found, *map(BookError, checker.circles())]


class _Checker:
    def __init__(self, program: Program, names: Names, card_fields: Collection[str], columns: Collection[str]) -> None:
        self.program, self.names, self.card_fields = program, names, card_fields
        self.figure_fields = {NAME: NAME} | {
            key: one.clause.names[0].spelling for key, one in program.figure_fields.items()
        }
        self.all_fields = {*self.figure_fields, *program.step_names, *card_fields, *columns}
        self.fits = cache(self._fits)
        self.defaults: dict[tuple[str, str], tuple[str, Written]] = {}

    def problems(self, written: Written) -> Iterator[BookError]:
        local = self.local(written)
        clause = written.clause
        if not all(self.fits(key, None) for key in clause.read - local) or not all(
            self.fits(*one) for one in clause.calls
        ):
            parameters = [Name(self.program.step_names.get(key, key), key, NOWHERE) for key in local]
            for node in clause.formulas:
                yield from (
                    self.advised(one, written) for one in unknown_names(written.formula(node), parameters, self.names)
                )
        yield from map(BookError, (*self.head(written), *self.fields(written), *self.statements(written, local)))

    def advised(self, problem: BookError, written: Written) -> BookError:
        """An unknown name may be a figure's field, or lack its `let`."""
        if not isinstance(problem, UnknownName):
            return problem
        key, changes = (
            name_key(problem.name),
            (one for one in written.clause.statements if isinstance(one, tree.Change)),
        )
        if key in self.program.figure_fields:
            hint = _("It is a figure's field. Say whose, as in `who.{name}`.", name=problem.name)
        elif nearest(key, self.local(written), 0.8):
            return problem
        elif any(isinstance(one.target, Name) and one.target.key == key and not one.operator for one in changes):
            hint = _("If the name is new, start its first line with `let`: `let {name} = …`.", name=problem.name)
        else:
            return problem
        problem.diagnostics = tuple(replace(one, hint=hint) for one in problem.diagnostics)
        return problem

    def local(self, written: Written) -> frozenset[str]:
        if written.clause.word == "figure":
            return frozenset(self.figure_fields)
        return self.program.names_seen_by(written).union(self.program.state_fields, OF_THE_SCENE)

    def _fits(self, key: str, given: int | None) -> bool:
        """A quick test that a name or call is right. Where it cannot tell, the formula is gone through."""
        try:
            meaning = self.names.meaning(key)
        except BookError:
            return False
        if given is None:
            return key == NONE.value if meaning is None else not (isinstance(meaning, Defined) and meaning.parameters)
        if isinstance(meaning, Defined) and len(meaning.parameters) == given:
            return True
        return key in FUNCTIONS and FUNCTIONS[key].least <= given <= (FUNCTIONS[key].most or given)

    def head(self, written: Written) -> Iterator[Diagnostic]:
        clause, program = written.clause, self.program
        if clause.is_addition:
            known = {ANY: ANY, START: START, **program.cards, **{key: key for key in (*program.moves, *program.parts)}}
            yield from (self.no_move(written, name, known.values()) for name in clause.names if name.key not in known)
        elif (first := self.namesake(written)) is not written:
            message = _(
                "`{name}` is defined twice: here, and at {place}.", name=clause.names[0].spelling, place=first.location
            )
            hint = _("Rename one. To change a move, add to it with `before`, `after` or `instead`.")
            yield error("name-duplicate", written.location, message, hint)
        is_field = clause.word in ("figure", "state")
        for name in (*(clause.names if is_field else ()), *clause.bound.values()):
            if name.key in _TAKEN or (clause.word == "figure" and name.key == NAME):
                message = _("`{name}` has a fixed meaning in procedures.", name=name.spelling)
                yield error("name-unusable", written.locate(name.span), message, _("Choose another name."))
            elif not is_field and (field := program.state_fields.get(name.key)):
                message = _(
                    "`{name}` is a field of the scene, declared at {place}.", name=name.spelling, place=field.location
                )
                yield error("name-duplicate", written.locate(name.span), message, _("Choose another name."))
        if clause.word == "part" and clause.key == START:
            yield error("name-unusable", written.location, _("`start` is a move."), _("Write `move start:`."))
        yield from self.rival_defaults(written)

    def namesake(self, written: Written) -> Written:
        program, key = self.program, written.clause.key
        match written.clause.word:
            case "figure":
                return program.figure_fields[key]
            case "state":
                return program.state_fields[key]
            case "timeline":
                return program.timeline or written
        return program.moves.get(key) or program.parts[key]

    def rival_defaults(self, written: Written) -> Iterator[Diagnostic]:
        """Two additions may bring the same key, as long as they agree on it."""
        for parameter in written.clause.parameters if written.clause.is_addition else ():
            text = written.formula(parameter.default).text if parameter.default else ""
            for move in self.program.moves_reaching(written):
                first = self.program.keys(move, True)[parameter.name.key]
                default = first.parameter.default
                if text != (first.written.formula(default).text if default else ""):
                    place = first.written.locate(first.parameter.name.span)
                    message = _(
                        "The key `{name}` has another default at {place}.", name=parameter.name.spelling, place=place
                    )
                    yield error(
                        "name-duplicate",
                        written.locate(parameter.name.span),
                        message,
                        _("Give both the same, or rename one."),
                    )
                    break

    def no_move(self, written: Written, name: Name, known: Collection[str]) -> Diagnostic:
        message = _("There is no move or part `{name}`.", name=name.spelling)
        return error("procedure-unknown-move", written.locate(name.span), message, suggestion(name.spelling, known))

    def fields(self, written: Written) -> Iterator[Diagnostic]:
        clause = written.clause
        changed = [one.target for one in clause.statements if isinstance(one, tree.Change)]
        for node in clause.fields:
            key, kind = node.name.key, self.kind(node.target, clause)
            if node in changed and kind != "step" and (kind or key not in self.program.step_names or key in _TAKEN):
                kind = "figure"
            if kind == "figure" and (key not in self.figure_fields or (key == NAME and node in changed)):
                message = _("Figures have no field `{name}`.", name=node.name.spelling)
                declare = _("Or declare it in a procedure: `figure {name} = 0`.", name=node.name.spelling)
                hint = suggestion(node.name.spelling, set(self.figure_fields.values()) - {NAME}, declare)
            elif kind == "card" and key not in self.card_fields:
                message = _("No action card has a row `{name}`.", name=node.name.spelling)
                hint = suggestion(node.name.spelling, self.card_fields)
            elif kind == "step" and key not in self.program.step_names:
                message = _("No step has a name `{name}`.", name=node.name.spelling)
                hint = suggestion(node.name.spelling, self.program.step_names.values())
            elif (
                not kind
                and key not in self.all_fields
                and key not in self.program.asked_for
                and (meant := nearest(key, self.all_fields, 0.75))
            ):
                message = _("Nothing has a field `{name}`.", name=node.name.spelling)
                hint = _("Did you mean `{name}`?", name=meant)
            else:
                continue
            yield error("procedure-unknown-field", written.locate(node.name.span), message, hint)

    def kind(self, node: syntax.Node, clause: tree.Clause) -> str:
        """What a name holds, where that shows without running anything."""
        if not isinstance(node, Name):
            return ""
        lists = clause.loops.get(node.key, {node.key})
        if lists <= {WHO, FIGURES} or (node.key not in clause.loops and node.key in self.program.figure_keys):
            return "figure"
        return "step" if lists <= {THIS, STEPS} else "card" if lists == {CARD} else ""

    def statements(self, written: Written, local: Collection[str]) -> Iterator[Diagnostic]:
        for statement in written.clause.statements:
            if isinstance(statement, tree.Do):
                yield from self.do(written, statement)
            elif isinstance(statement, tree.Change) and isinstance(name := statement.target, Name):
                is_fixed = name.key in _TAKEN and name.key != WHO
                if is_fixed or (name.key not in local and self.names.meaning(name.key)):
                    message = _("`{name}` cannot be changed.", name=name.spelling)
                    hint = _("Only a field, a key or a name from `let` can. Copy it into one of these.")
                    yield error("procedure-fixed-name", written.locate(name.span), message, hint)

    def do(self, written: Written, do: tree.Do) -> Iterator[Diagnostic]:
        program, key, at = self.program, do.name.key, written.locate(do.name.span)
        if key in program.parts:
            if do.actor or do.arguments:
                message = _("`{name}` is a part, so it shares this step's figure and names.", name=do.name.spelling)
                yield error("formula-wrong-arguments", at, message, _("Write `do {name}`.", name=do.name.spelling))
            return
        if key not in program.steps:
            yield self.no_move(written, do.name, [*program.steps.values(), *program.parts])
            return
        keys, body = program.keys(key, False), program.body(key)
        own = [one.name for one in body.clause.parameters] if body else []
        example = f"do {do.name.spelling}({', '.join(one.spelling for one in own)})"
        usage = _("Write it like `{example}`.", example=example)
        in_order = [value for name, value in do.arguments if name is None]
        if len(in_order) > len(own):
            message = ngettext(
                "`{name}` takes {count} value.", "`{name}` takes {count} values.", len(own), name=do.name.spelling
            )
            yield error("formula-wrong-arguments", at, message, usage)
        given = [one.key for one in own[: len(in_order)]]
        for name in (name for name, _value in do.arguments if name):
            if name.key in given:
                message = _("`{name}` is given twice.", name=name.spelling)
                yield error("formula-wrong-arguments", written.locate(name.span), message, usage)
            elif name.key not in keys:
                message = _("`{move}` has no key `{name}`.", move=do.name.spelling, name=name.spelling)
                yield error(
                    "formula-wrong-arguments",
                    written.locate(name.span),
                    message,
                    suggestion(name.spelling, keys, usage),
                )
            given.append(name.key)
        for name in (one for one in own if one.key not in given and keys[one.key].parameter.default is None):
            message = _("`{move}` needs `{name}`.", move=do.name.spelling, name=name.spelling)
            yield error("formula-wrong-arguments", at, message, usage)

    def circles(self) -> Iterator[Diagnostic]:
        for word, fields in (("figure", self.program.figure_fields), ("state", self.program.state_fields)):
            for key in sorted(fields.keys() - self.program.in_order(word).keys())[:1]:
                message = _(
                    "The first value of `{name}` goes round in a circle.", name=fields[key].clause.names[0].spelling
                )
                yield error(
                    "formula-circular", fields[key].location, message, _("Give one of these fields a value of its own.")
                )
