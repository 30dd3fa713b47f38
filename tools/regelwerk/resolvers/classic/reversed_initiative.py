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
from regelwerk.messages import N_, _, all_of, joined, pgettext
from regelwerk.play.opening import figure_names
from regelwerk.play.record import Turn
from regelwerk.resolvers.base import Entry, Resolver, figure_named, forbidden, impossible

_ACTIONS = {
    "angriff": N_("attack on {targets}"),
    "anrennen": N_("charge at {targets}"),
    "lösen": N_("retreat from the fight"),
    "anderes": N_("another action"),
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
                hint = _(
                    "Say who counts as faster, the faster first: `ties: [{first}, {second}]`.",
                    first=first,
                    second=second,
                )
                raise impossible(
                    figures, _("{first} and {second} have the same initiative.", first=first, second=second), hint
                )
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
            verb = _("wants to pre-empt") if preempts else pgettext("scene", "declares")
        else:
            verb = pgettext("scene", "pre-empts") if preempts else pgettext("scene", "acts")
        what = _(_ACTIONS[plan.action], targets=all_of(plan.targets))
        cells = {
            pgettext("scene", "Round"): str(self.round),
            pgettext("scene", "Who"): f"{who} ({self.ini[who]})",
            pgettext("scene", "Action"): joined(": ", (verb, what)),
            **({pgettext("scene", "Outcome"): outcome} if outcome else {}),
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
                raise forbidden("bindung_an_die_ansage", _("{who} must carry out what was declared.", who=who))
        elif not self._is_able(who, step):
            raise forbidden("handeln_am_boden", _("{who} is down.", who=who))
        elif not self._has_action(who, step):
            raise forbidden("aktionen_je_runde", _("{who} has acted in this round already.", who=who))
        elif self.declared:
            self._require_right_to_preempt(who, step)
        else:
            waiting = [other for other in self.ini if other != who and self._has_action(other, step)]
            if first := next((one for one in waiting if not self._holds("pflicht_zur_ansage", who, one, step)), ""):
                raise forbidden("pflicht_zur_ansage", _("{first} must declare before {who}.", first=first, who=who))
            self.preempted = []
        self.declared[who] = plan

    def _require_right_to_preempt(self, who: str, step: Entry) -> None:
        if not self._holds("recht_zum_vorziehen", who, first := next(iter(self.declared)), step):
            raise forbidden("recht_zum_vorziehen", _("{who} cannot pre-empt {first}.", who=who, first=first))
        for earlier in self.preempted:
            if earlier != who and not self._holds("vortritt", earlier, who, step):
                raise forbidden(
                    "vortritt", _("{who} would have had to pre-empt before {earlier}.", who=who, earlier=earlier)
                )

    def _carry_out(self, who: str, plan: _Plan, step: Entry) -> tuple[dict[str, object], str]:
        for other in self.declared:
            if other != who and not self._holds("vortritt", who, other, step):
                raise forbidden("vortritt", _("{other} acts before {who}.", other=other, who=who))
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
            return {"foiled": False}, _("is in the melee")
        if not (reached := [one for one in reached if {who, one} <= self.melee]):
            return {"foiled": True}, pgettext("scene", "strikes air")
        return {"foiled": False}, self._fell(reached, step)

    def _leave_melee(self, who: str, step: Entry) -> tuple[dict[str, object], str]:
        if who not in self.melee:
            raise impossible(
                step["does"], _("{who} is not in the melee.", who=who), _("Use `does: anderes` for other movement.")
            )
        way, attackers, notes = self._way_to_disengage(step), [], []
        if way == "attacke":
            if not step["success"].flag():
                note = _("the attack fails, stays in the fight")
                return {"foiled": True, "free_attacks": []}, note
            notes.append(_("the attack succeeds"))
        elif way == "zusatzangriff":
            attackers = self._others(who, step["against"])
            if absent := [one for one in attackers if one not in self.melee]:
                raise impossible(
                    step["against"],
                    _("{absent} is not in the melee.", absent=absent[0]),
                    _("Name those who still fight."),
                )
            listed = all_of(attackers)
            notes.append(_("a free attack for {listed}", listed=listed))
            if fall := self._fell([who], step):
                return {"foiled": True, "free_attacks": attackers}, joined("; ", (notes[0], fall))
        self.melee.remove(who)
        return {"foiled": False, "free_attacks": attackers}, joined("; ", [*notes, pgettext("scene", "gets away")])

    def _way_to_disengage(self, step: Entry) -> str:
        if self.disengage:
            return self.disengage
        rule = "lösen_aus_dem_kampf"
        setting = format_value(self.rules.value(rule, at=step.location), self.rules.language)
        if text_key(setting) not in _WAYS_TO_DISENGAGE:
            place = definition.location if (definition := self.rules.definition(rule)) else step.location
            hint = suggestion(setting, _WAYS_TO_DISENGAGE)
            raise refusal("formula-wrong-kind", place, _("`{setting}` is no way to disengage.", setting=setting), hint)
        return text_key(setting)

    def _fell(self, within_reach: list[str], step: Entry) -> str:
        victims = self._figures(step.get("falls"))
        for victim in victims:
            if victim not in within_reach or victim in self.fallen:
                raise impossible(
                    step["falls"],
                    _("This step cannot bring down {victim}.", victim=victim),
                    _("Name a figure that it hits."),
                )
            self.fallen.append(victim)
            self.melee.discard(victim)
            if not self._is_able(victim, step):
                self.declared.pop(victim, None)
        return joined("; ", [_("{victim} falls", victim=victim) for victim in victims])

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
            raise impossible(names, _("{who} needs an opponent here.", who=who), _("Name another figure of the scene."))
        return others
