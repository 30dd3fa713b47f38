"""One run of a playtest, written down as a scene that plays the same way."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from regelwerk.book.tables.lookup import CardRecord
from regelwerk.document.data import Data
from regelwerk.document.yaml_writer import quoted, yaml_text
from regelwerk.expression.compiled.records import Entries, Fields, slot
from regelwerk.expression.meanings import Defined
from regelwerk.expression.operands import NONE, Operand, Thrown, summed
from regelwerk.expression.values import name_key
from regelwerk.play.given import is_formula
from regelwerk.play.machine import Figure
from regelwerk.play.parser import START
from regelwerk.play.playtest.runner import FAILURES, Runner
from regelwerk.play.playtest.tactics import Choice, Tactic
from regelwerk.play.program import DOES, WHO, Written
from regelwerk.play.scene import throw_key
from regelwerk.play.statements import Let
from regelwerk.play.world import Refused, World


@dataclass
class Transcript:
    """The witness of one run."""

    runner: Runner
    head: list[str] = field(default_factory=list)
    steps: list[dict[str, str]] = field(default_factory=list)
    """Each value as YAML."""
    attempt: dict[str, str] = field(default_factory=dict)
    """The step that is being tried."""
    tactic: Tactic | None = None
    passed: list[tuple[Tactic, Operand, Refused | None]] = field(default_factory=list)
    """The lines that were not played in this turn, each with its figure."""
    refused: list[dict[str, str]] = field(default_factory=list)
    """The steps that the rules refused in this turn."""
    failure: Exception | None = None
    _times: Counter[str] = field(default_factory=Counter)
    _first_values: dict[object, dict[str, Operand]] = field(default_factory=dict)

    @classmethod
    def of(cls, runner: Runner, number: int) -> Transcript:
        transcript = runner.witness = cls(runner)
        runner.world.throw = transcript._throw
        try:
            runner.run(number)
        except FAILURES as failure:
            transcript.failure = failure
        finally:
            runner.witness, runner.world.throw = None, runner.chance.result
        return transcript

    def scene(self, steps: Iterable[Mapping[str, str]]) -> str:
        return "\n".join([*self.head, "steps:", *(f"  - {_mapping(step)}" for step in steps)])

    def passed_over(self, tactic: Tactic, actor: Fields, refused: Refused | None) -> None:
        self.passed.append((tactic, getattr(actor, slot(WHO)), refused))
        if refused:
            self.refused.append(
                self.attempt | {"expect": _mapping({"refused": yaml_text(refused.args[1].name.spelling)})}
            )
        self.attempt, self.tactic = {}, None

    def tries(self, tactic: Tactic, choice: Choice, keys: Mapping[str, Operand]) -> None:
        who = {} if keys[slot(WHO)] is NONE else {WHO: yaml_text(keys[slot(WHO)].label)}
        given = {name: self._spelt(keys[slot(name_key(name))], data) for name, data in choice.given.items()}
        given = {name: text for name, text in given.items() if text != NONE.value}
        self.attempt, self.tactic = who | {DOES: yaml_text(keys[slot(DOES)])} | given, tactic
        self._times.clear()

    def accepted(self) -> None:
        if self.tactic:
            self.steps.append(self.attempt)
        else:
            self.head = [*self._opening()]
        self.attempt, self.tactic, self.passed, self.refused = {}, None, [], []

    def _throw(self, written: Written, roll: Let, names: Fields) -> Operand:
        result, dice = self.runner.chance.throw(written, roll, names)
        if written.clause.word in ("figure", "state", "scene"):
            self._first_values.setdefault(names, {}).update({slot(roll.name.key): summed(result)} if dice else {})
            return result
        self._times[roll.name.key] += 1
        if dice:
            is_one_die = type(result) is Thrown and len(dice) == 1
            key = throw_key(roll.name.spelling, self._times[roll.name.key])
            self.attempt[key] = self._spelt(dice[0] if is_one_die else tuple(dice), None)
        return result

    def _opening(self) -> Iterator[str]:
        opening, world, program = self.runner.opening, self.runner.world, self.runner.world.machine.program
        figures = opening.keys["figures"] if world.figures else None
        typed = figures.entries() if figures and isinstance(figures.value, dict) else {}
        yield from ["figures:"] if world.figures else []
        for figure in world.figures:
            data = typed.get(figure.label)
            given = {name_key(key): one for key, one in data.entries().items()} if data and not is_formula(data) else {}
            yield f"  {yaml_text(figure.label)}: {_mapping(self._fields(figure, program.figure_fields, given))}"
        keys = {
            one.parameter.name.spelling: self._spelt(opening.start[slot(key)], opening.keys[key])
            for key, one in program.keys(START, True).items()
            if key in opening.keys
        }
        scene_keys = self._fields(world, program.state_fields, opening.keys) | keys | self.attempt
        yield from (f"{name}: {text}" for name, text in scene_keys.items())

    def _fields(
        self, owner: Figure | World, declared: Mapping[str, Written], given: Mapping[str, Data]
    ) -> dict[str, str]:
        values = self.runner.opening.values[owner] | self._first_values.get(owner, {})
        return {
            written.clause.names[0].spelling: self._spelt(values[slot(key)], given.get(key))
            for key, written in declared.items()
            if slot(key) in values
        }

    def _spelt(self, value: Operand, typed: Data | None) -> str:
        """What has no spelling of its own, such as a table's row, keeps the formula that gave it."""
        match value := summed(value):
            case bool() | int() | Fraction():
                return str(value).lower()
            case Figure():
                return yaml_text(value.label)
            case CardRecord():
                return yaml_text(value.action.name)
            case Fields() if value in self.runner.world.steps:
                return quoted(f"= steps[{self.runner.world.steps.index(value) + 1}]")
            case tuple():
                items: Sequence[Data | None] = typed.value if typed and isinstance(typed.value, tuple) else ()
                entries = (self._spelt(one, items[place] if items else None) for place, one in enumerate(value))
                return f"[{', '.join(entries)}]"
            case Entries():
                inner = typed.value if typed and isinstance(typed.value, dict) else {}
                return _mapping({key: self._spelt(one, inner.get(key)) for key, one in value.values.items()})
            case str():
                return yaml_text(value)
            case Defined():
                return quoted(value.formula.text)
        return quoted(typed.text()) if value is not NONE and typed and is_formula(typed) else NONE.value


def _mapping(entries: Mapping[str, str]) -> str:
    return "{" + ", ".join(f"{yaml_text(key)}: {text}" for key, text in entries.items()) + "}"
