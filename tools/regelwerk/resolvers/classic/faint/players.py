"""Who takes part in a FAINT scene, with their points and skills."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field

from regelwerk.book.scope import Scope
from regelwerk.document.data import Data
from regelwerk.document.diagnostics import suggestion
from regelwerk.expression.values import text_key
from regelwerk.messages import _
from regelwerk.play.opening import figure_names
from regelwerk.resolvers.base import Entry, figure_named, forbidden, impossible


@dataclass
class Players:
    ap: dict[str, int]
    skills: dict[str, dict[str, int]]
    """By the `text_key` of a player or villain."""
    attempts: Counter[str] = field(default_factory=Counter)
    deeds: Counter[str] = field(default_factory=Counter)

    def named(self, name: Data) -> str:
        return figure_named(name, self.ap)

    def skill(self, who: str, name: Data) -> tuple[str, int]:
        skills = self.skills.get(text_key(who), {})
        for skill, points in skills.items():
            if text_key(skill) == text_key(name.text()):
                return skill, points
        hint = suggestion(
            name.text(),
            skills,
            _("Or list it in the scene: `skills: {{{who}: {{{value}: 3}}}}`.", who=who, value=name.value),
        )
        raise impossible(name, _("{who} has no skill `{value}`.", who=who, value=name.value), hint)

    def spend(self, who: str, amount: int, step: Entry) -> None:
        if amount > self.ap[who]:
            message = _(
                "{who} would spend {amount} AP here, but has only {ap}.", who=who, amount=amount, ap=self.ap[who]
            )
            raise impossible(step.data, message, _("Give {who} more AP, or let the step cost less.", who=who))
        self.ap[who] -= amount

    def call_deed(self, who: str, rules: Scope, step: Entry) -> None:
        if self.deeds[who] >= rules.integer("heldentaten_je_abend", at=step.location):
            raise forbidden("heldentaten_je_abend", _("{who} has no heroic deed left this evening.", who=who))
        self.deeds[who] += 1


def read_players(scene: Entry, rules: Scope) -> Players:
    figures = scene["figures"]
    if isinstance(figures.value, dict):
        names = figure_names(figures.keys.values())
        ap = dict(zip(names, (points.integer(0) for points in figures.entries().values()), strict=True))
    else:
        ap = dict.fromkeys(figure_names(figures.items()), rules.integer("ap_zu_beginn", at=figures.location))
    if not ap:
        raise impossible(figures, _("This scene has no figures."), _("List them, as in `figures: [Ron, Greg]`."))
    skills = {}
    if listed := scene.get("skills"):
        most = rules.integer("maximum_je_fertigkeit", at=listed.location)
        for owner, own in listed.entries().items():
            skills[text_key(figure_named(listed.keys[owner], ap))] = read_skills(own, most)
    return Players(ap, skills)


def read_skills(skills: Data, most: int) -> dict[str, int]:
    return {name: points.integer(0, most) for name, points in skills.entries().items()}
