"""The reversed initiative: the slowest declares first, and faster figures may pre-empt."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations

from regelwerk.book.scope import Scope
from regelwerk.document.data import Data
from regelwerk.document.diagnostics import refusal, suggestion
from regelwerk.expression.spelling.notation import format_value
from regelwerk.expression.values import text_key
from regelwerk.play.opening import figure_names
from regelwerk.play.record import Turn
from regelwerk.resolvers.base import Entry, Resolver, RuleBroken, figure_named, impossible

_ACTIONS = {
    "angriff": ("Angriff auf {}", "attack on {}"),
    "anrennen": ("Ansturm auf {}", "charge at {}"),
    "lösen": ("Rückzug aus dem Kampf", "retreat from the fight"),
    "anderes": ("andere Aktion", "another action"),
}
_WAYS_TO_DISENGAGE = ("frei", "attacke", "zusatzangriff")


@dataclass(frozen=True, slots=True)
class _Plan:
    action: str
    targets: tuple[str, ...]


class ReversedInitiative(Resolver):
    scene_keys = ("figures", "ties", "melee", "disengage")
    step_keys = ("who", "declares", "does", "target", "falls", "success", "against")

    def __init__(self, scene: Entry, rules: Scope) -> None:
        super().__init__(scene, rules)
        figures = scene["figures"]
        initiatives = [self._initiative(one) for one in figures.entries().values()]
        self.ini = dict(zip(figure_names(figures.keys.values()), initiatives, strict=True))
        self.ties = self._figures(scene.get("ties"))
        for first, second in combinations(self.ini, 2):
            if self.ini[first] == self.ini[second] and not {first, second} <= set(self.ties):
                hint = f"Say who counts as faster, the faster first: `ties: [{first}, {second}]`."
                raise impossible(figures, f"{first} and {second} have the same initiative.", hint)
        self.melee = set(self._figures(scene["melee"]) if "melee" in scene else self.ini)
        self.disengage = scene["disengage"].choice(_WAYS_TO_DISENGAGE) if "disengage" in scene else ""
        self.round = 1
        self.order: list[str] = []
        """Who has acted in this round."""
        self.declared: dict[str, _Plan] = {}
        """What is yet to be carried out. The first entry is the one that all others pre-empt."""
        self.preempted: list[str] = []
        """Who has already acted ahead of that first entry."""
        self.fallen: list[str] = []

    def step(self, step: Entry) -> Turn:
        who, declares = figure_named(step["who"], self.ini), "declares" in step
        plan = self._plan(who, step["declares" if declares else "does"], step)
        if self.order and not any(self._has_action(figure, step) for figure in self.ini):
            self.round, self.order = self.round + 1, []
        self._declare(who, plan, step, again=declares)
        preempts = who != next(iter(self.declared))
        values, outcome = ({}, "") if declares else self._carry_out(who, plan, step)
        if declares:
            verb = self.say("will vorziehen", "wants to pre-empt") if preempts else self.say("sagt an", "declares")
        else:
            verb = self.say("zieht vor", "pre-empts") if preempts else self.say("handelt", "acts")
        what = self.say(*_ACTIONS[plan.action]).format(self._listed(plan.targets))
        cells = {
            self.say("Runde", "Round"): str(self.round),
            self.say("Wer", "Who"): f"{who} ({self.ini[who]})",
            self.say("Handlung", "Action"): f"{verb}: {what}",
            **({self.say("Folge", "Outcome"): outcome} if outcome else {}),
        }
        return Turn({**self.state(), "preempts": preempts, **values}, cells)

    def state(self) -> Mapping[str, object]:
        return {
            "ini": dict(self.ini),
            "round": self.round,
            "order": list(self.order),
            "melee": [figure for figure in self.ini if figure in self.melee],
            "fallen": list(self.fallen),
        }

    def _initiative(self, given: Data) -> int:
        if not isinstance(given.value, dict):
            return given.integer()
        fields = given.fields(("roll", "handeln"))
        throw = self.throw(fields["roll"], "initiativewürfel")
        return self.rules.integer("initiative", throw, fields["handeln"].integer(), at=given.location)

    def _plan(self, who: str, action: Data, step: Entry) -> _Plan:
        name = action.choice(_ACTIONS)
        if name not in ("angriff", "anrennen"):
            return _Plan(name, ())
        return _Plan(name, tuple(self._others(who, step["target"])))

    def _declare(self, who: str, plan: _Plan, step: Entry, again: bool) -> None:
        """Acting without a declaration declares too."""
        if who in self.declared:
            if (again or plan != self.declared[who]) and self.rules.flag("bindung_an_die_ansage", at=step.location):
                raise RuleBroken(
                    "bindung_an_die_ansage",
                    f"{who} muss ausführen, was angesagt ist.",
                    f"{who} must carry out what was declared.",
                )
        elif not self._is_able(who, step):
            raise RuleBroken("handeln_am_boden", f"{who} liegt am Boden.", f"{who} is down.")
        elif not self._has_action(who, step):
            raise RuleBroken(
                "aktionen_je_runde",
                f"{who} hat in dieser Runde schon gehandelt.",
                f"{who} has acted in this round already.",
            )
        elif self.declared:
            self._require_right_to_preempt(who, step)
        else:
            waiting = [other for other in self.ini if other != who and self._has_action(other, step)]
            if first := next((one for one in waiting if not self._holds("pflicht_zur_ansage", who, one, step)), ""):
                raise RuleBroken(
                    "pflicht_zur_ansage", f"{first} muss vor {who} ansagen.", f"{first} must declare before {who}."
                )
            self.preempted = []
        self.declared[who] = plan

    def _require_right_to_preempt(self, who: str, step: Entry) -> None:
        if not self._holds("recht_zum_vorziehen", who, first := next(iter(self.declared)), step):
            raise RuleBroken(
                "recht_zum_vorziehen", f"{who} kann {first} nicht zuvorkommen.", f"{who} cannot pre-empt {first}."
            )
        for earlier in self.preempted:
            if earlier != who and not self._holds("vortritt", earlier, who, step):
                raise RuleBroken(
                    "vortritt",
                    f"{who} hätte vor {earlier} vorziehen müssen.",
                    f"{who} would have had to pre-empt before {earlier}.",
                )

    def _carry_out(self, who: str, plan: _Plan, step: Entry) -> tuple[dict[str, object], str]:
        for other in self.declared:
            if other != who and not self._holds("vortritt", who, other, step):
                raise RuleBroken("vortritt", f"{other} handelt vor {who}.", f"{other} acts before {who}.")
        del self.declared[who]
        self.order.append(who)
        self.preempted.append(who)
        if plan.action == "lösen":
            return self._leave_melee(who, step)
        if plan.action == "anderes":
            return {"foiled": False}, self._fell(list(self.ini), step)
        reached = [one for one in plan.targets if one not in self.fallen]
        if plan.action == "anrennen":
            self.melee |= {who, *reached}
            return {"foiled": False}, self.say("steht im Nahkampf", "is in the melee")
        if not (reached := [one for one in reached if {who, one} <= self.melee]):
            return {"foiled": True}, self.say("geht ins Leere", "strikes air")
        return {"foiled": False}, self._fell(reached, step)

    def _leave_melee(self, who: str, step: Entry) -> tuple[dict[str, object], str]:
        if who not in self.melee:
            raise impossible(step["does"], f"{who} is not in the melee.", "Use `does: anderes` for other movement.")
        way, attackers, notes = self._way_to_disengage(step), [], []
        if way == "attacke":
            if not step["success"].flag():
                note = self.say("Attacke misslingt, bleibt im Kampf", "the attack fails, stays in the fight")
                return {"foiled": True, "free_attacks": []}, note
            notes.append(self.say("Attacke gelingt", "the attack succeeds"))
        elif way == "zusatzangriff":
            attackers = self._others(who, step["against"])
            if absent := [one for one in attackers if one not in self.melee]:
                raise impossible(step["against"], f"{absent[0]} is not in the melee.", "Name those who still fight.")
            listed = self._listed(tuple(attackers))
            notes.append(self.say(f"sofort ein zusätzlicher Angriff für {listed}", f"a free attack for {listed}"))
            if fall := self._fell([who], step):
                return {"foiled": True, "free_attacks": attackers}, f"{notes[0]}; {fall}"
        self.melee.remove(who)
        return {"foiled": False, "free_attacks": attackers}, "; ".join([*notes, self.say("entkommt", "gets away")])

    def _way_to_disengage(self, step: Entry) -> str:
        if self.disengage:
            return self.disengage
        rule = "lösen_aus_dem_kampf"
        setting = format_value(self.rules.value(rule, at=step.location), self.rules.language)
        if text_key(setting) not in _WAYS_TO_DISENGAGE:
            place = definition.location if (definition := self.rules.definition(rule)) else step.location
            hint = suggestion(setting, _WAYS_TO_DISENGAGE)
            raise refusal("formula-wrong-kind", place, f"`{setting}` is no way to disengage.", hint)
        return text_key(setting)

    def _fell(self, within_reach: list[str], step: Entry) -> str:
        victims = self._figures(step.get("falls"))
        for victim in victims:
            if victim not in within_reach or victim in self.fallen:
                raise impossible(step["falls"], f"This step cannot bring down {victim}.", "Name a figure that it hits.")
            self.fallen.append(victim)
            self.melee.discard(victim)
            if not self._is_able(victim, step):
                self.declared.pop(victim, None)
        return "; ".join(self.say(f"{victim} geht zu Boden", f"{victim} falls") for victim in victims)

    def _has_action(self, who: str, step: Entry) -> bool:
        return self._is_able(who, step) and self.order.count(who) < self.rules.integer(
            "aktionen_je_runde", at=step.location
        )

    def _is_able(self, who: str, step: Entry) -> bool:
        return who not in self.fallen or self.rules.flag("handeln_am_boden", at=step.location)

    def _holds(self, rule: str, who: str, other: str, step: Entry) -> bool:
        """A rule that compares two initiatives. Where they are equal, it compares the places in the stated order."""
        pair = self.ini[who], self.ini[other]
        if pair[0] == pair[1]:
            pair = -self.ties.index(who), -self.ties.index(other)
        return self.rules.flag(rule, *pair, at=step.location)

    def _figures(self, names: Data | None) -> list[str]:
        return [*dict.fromkeys(figure_named(name, self.ini) for name in names.one_or_more())] if names else []

    def _others(self, who: str, names: Data) -> list[str]:
        if not (others := sorted(self._figures(names))) or who in others:
            raise impossible(names, f"{who} needs an opponent here.", "Name another figure of the scene.")
        return others

    def _listed(self, figures: tuple[str, ...]) -> str:
        return self.say(" und ", " and ").join(figures)
