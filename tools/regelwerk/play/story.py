"""What readers are told about a step: its row in the scene's table, and its bars in the picture."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, get_args

from regelwerk.document.diagnostics import listing, refusal
from regelwerk.expression.compiled.records import Fields, slot
from regelwerk.expression.limits import Mistake
from regelwerk.expression.meanings import Defined
from regelwerk.expression.operands import NONE, Operand, Record, Thrown, number, summed, typed, wrong_kind
from regelwerk.expression.spelling.formulas import word_name
from regelwerk.expression.spelling.templates import spoken
from regelwerk.expression.values import name_key
from regelwerk.messages import _, translated
from regelwerk.play.machine import Figure
from regelwerk.play.parser import CARD
from regelwerk.play.program import DOES, WHO, Written
from regelwerk.play.record import Bar, BarKind
from regelwerk.play.statements import Answers, Draw, Needs
from regelwerk.play.views import Snapshot


@dataclass
class StepStory:
    language: str
    abbreviations: Callable[[], Collection[str]]
    note: Callable[[Written], None]
    clauses: set[Written] = field(default_factory=set)
    """Those that ran."""
    inner: list[Fields] = field(default_factory=list)
    """The moves that the step did."""
    remarks: dict[str, list[str]] = field(default_factory=dict)
    bars: list[Bar] = field(default_factory=list)
    reasons: list[str] = field(default_factory=list)
    answered: list[Fields] = field(default_factory=list)
    met: list[tuple[Needs, Fields]] = field(default_factory=list)

    def ran(self, written: Written) -> None:
        self.clauses.add(written)
        self.note(written)

    def bookmark(self) -> Callable[[], None]:
        remarks = {column: texts[:] for column, texts in self.remarks.items()}
        kept = self.inner[:], remarks, self.bars[:], self.reasons[:], self.answered[:], self.met[:]

        def go_back() -> None:
            self.inner, self.remarks, self.bars, self.reasons, self.answered, self.met = kept

        return go_back

    def did(self, inner: Fields) -> None:
        self.inner.append(inner)

    def say(self, column: str, value: Operand) -> None:
        self.remarks.setdefault(column, []).append(spoken(value, self.language))

    def why(self, text: Operand) -> None:
        self.reasons.append(spoken(text, self.language))

    def answer(self, written: Written, statement: Answers, step: Operand) -> None:
        if isinstance(step, Fields) and not isinstance(step, Figure):
            self.answered.append(step)
        elif step is not NONE:
            message = _("`answers` needs an earlier step, but this is {found}.", found=typed(step))
            hint = _("Keep the step in a field, as in `who.letzter_schlag = this`, and name that field here.")
            raise refusal("formula-wrong-kind", written.locate(statement.step.span), message, hint)

    def meet(self, needs: Needs, names: Fields) -> None:
        self.met.append((needs, names))

    def draw(self, written: Written, statement: Draw, values: Sequence[Operand]) -> None:
        checked: list[Any] = []
        for check, value, node in zip(
            (self.spoken, _lane, number, number, _kind), values, statement.parts, strict=False
        ):
            try:
                checked.append(check(summed(value)))
            except Mistake as mistake:
                raise mistake.at(written.locate(node.span)) from None
        checked.append("action")
        label, lane, start, end, kind = checked[:5]
        self.bars.append(Bar(lane, min(start, end), max(start, end), kind, label))

    def spoken(self, value: Operand) -> str:
        if type(value) is Thrown and value.dice and len(value.dice) > 1:
            return " ".join(map(self.spoken, value.dice))
        if isinstance(value, Record) and not value.label and not isinstance(value, Fields):
            return ", ".join(f"{self.name(name)} {self.spoken(value.field(name))}" for name in value.names())
        return value.formula.text if isinstance(value, Defined) else spoken(value, self.language)

    def name(self, spelling: str) -> str:
        words = word_name(spelling, self.language, self.abbreviations())
        return words[:1].upper() + words[1:]

    def title(self, keys: Mapping[str, Operand]) -> str:
        card = keys[slot(CARD)]
        return self.name(keys[slot(DOES)]) if card is NONE else str(card.label)

    @property
    def action(self) -> str:
        """Empty unless the game words it."""
        return self._columns().get(translated(_("Action"), self.language), "")

    def deed(self, keys: Mapping[str, Operand]) -> str:
        """Who does what, in the game's own words if it has any."""
        columns = self._columns()
        who = columns.get(translated(_("Figure"), self.language)) or spoken(keys.get(slot(WHO), NONE), self.language)
        what = self.action or self.title(keys)
        return f"{who}: {what}" if who else what

    def cells(
        self, keys: Mapping[str, Operand], given: Mapping[str, Operand], before: Snapshot, after: Snapshot
    ) -> dict[str, str]:
        """Who did what, and what came of it. A game that fills columns of its own says for itself what matters."""
        columns = self._columns()
        remarks = columns.pop("", "")
        who, action, outcome, remark = (
            translated(one, self.language) for one in (_("Figure"), _("Action"), _("Outcome"), _("Remark"))
        )
        aims = [name for name, value in given.items() if isinstance(value, Figure)][:1]
        what = self.title(keys) + "".join(f" → {given[name].label}" for name in aims)
        if columns:
            last = {remark: remarks}
        else:
            details = ", ".join(self._detail(name, value) for name, value in given.items() if name not in aims)
            what += f" ({details})" if details else ""
            last = {outcome: "; ".join(filter(None, (remarks, *self._changes(before, after))))}
        usual = {who: spoken(keys.get(slot(WHO), NONE), self.language), action: what}
        cells = {heading: text for heading, text in usual.items() if heading not in columns} | columns | last
        return {heading: text for heading, text in cells.items() if text or heading in columns}

    def _columns(self) -> dict[str, str]:
        return {column: "; ".join(filter(None, texts)) for column, texts in self.remarks.items()}

    def _detail(self, name: str, value: Operand) -> str:
        return self.name(name) if value is True else f"{self.name(name)}: {self.spoken(value)}"

    def _changes(self, before: Snapshot, after: Snapshot) -> Iterator[str]:
        for figure in after.figures:
            if changes := self._changed(before.own(figure), after.own(figure)):
                yield f"{figure.label}: {changes}"
        yield self._changed(before.shared(), after.shared())

    def _changed(self, old: Mapping[str, Operand], new: Mapping[str, Operand]) -> str:
        pairs = ((name, self.spoken(summed(old[name])), self.spoken(summed(new[name]))) for name in new)
        return ", ".join(
            f"{self.name(name)} {was or '–'} → {now or '–'}"
            for name, was, now in pairs
            if was != now and "…" not in was + now
        )

    def unmet(self, needs: Needs) -> str:
        return translated(_("The condition “{name}” is not met.", name=self.name(needs.name.spelling)), self.language)

    def refusal(self, keys: Mapping[str, Operand], reason: str) -> str:
        """A refused step has no cells, so this also says who tried what, unless the reason speaks of that figure."""
        if speaks_of(reason, who := keys.get(slot(WHO), NONE)):
            return reason
        return ": ".join(filter(None, (spoken(who, self.language), f"{self.action or self.title(keys)}. {reason}")))


def speaks_of(text: str, who: Operand) -> bool:
    return isinstance(who, Figure) and bool(re.search(rf"(?<!\w){re.escape(who.label)}(?!\w)", text))


def _lane(value: Operand) -> str:
    if not isinstance(value, Figure):
        raise wrong_kind(value, _("a figure"))
    return value.label


def _kind(value: Operand) -> str:
    if not isinstance(value, str) or name_key(value) not in get_args(BarKind):
        message = _("There is no bar of the kind {kind}.", kind=typed(value))
        raise Mistake("formula-wrong-kind", message, listing(get_args(BarKind)))
    return name_key(value)
