"""A FAINT conflict: rounds of attacks and manoeuvres, until one side has no points left."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from math import floor

from regelwerk.document.data import Data
from regelwerk.expression.values import text_key
from regelwerk.messages import N_, _, joined, ngettext, one_of, pgettext
from regelwerk.play.opening import figure_names
from regelwerk.play.record import Turn
from regelwerk.resolvers.base import Entry, Resolver, figure_named, forbidden, impossible
from regelwerk.resolvers.classic.faint.players import Players, read_skills


def attacks() -> dict[str, str]:
    return {
        "angriff": pgettext("scene", "attacks"),
        "unvorsichtig": pgettext("scene", "attacks recklessly"),
        "vorsichtig": pgettext("scene", "defends cautiously"),
        "unterstützend": _("attacks in support"),
        "talentiert": _("attacks with a skill"),
        "heldentat": _("dares a heroic deed"),
        "passen": pgettext("conflict", "passes"),
    }


@dataclass
class _Blow:
    throws: list[int] = field(default_factory=list)
    damage: int = 0
    changes: dict[str, int] = field(default_factory=dict)
    """What the attacker and an ally gain or lose by the manoeuvre."""
    skill: str = ""


class Conflict:
    """The leader's name stands for the conflict points that no villain holds."""

    def __init__(self, resolver: Resolver, players: Players, leader: str, step: Entry) -> None:
        self.resolver, self.rules, self.players, self.leader = resolver, resolver.rules, players, leader
        self.at = step.location
        self.before = {who: ap for who, ap in players.ap.items() if who != leader}
        if not self.before:
            raise impossible(
                step["who"],
                _("{leader} is alone in this scene.", leader=leader),
                _("A conflict needs a further figure."),
            )
        self.bottom = self._integer("untergrenze")
        self.factor = self._integer("faktor", list(self.before.values()))
        self.level = self.rules.row("schwierigkeit", step["level"].text(), at=step["level"].location).cells[0].text
        self.opponents = {leader: self._difficulty(step)}
        if villains := step.get("villains"):
            self._split_off(villains)
        self.round, self.outcome = 1, ""
        self.attacks: Counter[str] = Counter()
        self.targets: Counter[str] = Counter()
        self.skills_used: Counter[tuple[str, str]] = Counter()
        if not self._standing(self.before):
            raise impossible(step["does"], _("No player has any AP for a conflict."), _("Let them earn some first."))

    @property
    def points(self) -> int:
        return sum(self.opponents.values())

    def state(self) -> dict[str, object]:
        villains = {name: points for name, points in self.opponents.items() if name != self.leader}
        return {"points": self.points, "factor": self.factor, "villains": villains, "outcome": self.outcome}

    def attack(self, does: str, step: Entry) -> Turn:
        self.at = step.location
        who = figure_named(step["who"], [*self.before, *self.opponents])
        self._take_turn(who, passes=does == "passen")
        target = "" if does in ("vorsichtig", "passen") else self._target(who, step)
        blow = _Blow() if does == "passen" else self._blow(does, who, step)
        changes = {target: -blow.damage} | blow.changes if target else blow.changes
        for name, change in changes.items():
            self._stock(name)[name] = max(self.bottom, self._stock(name)[name] + change)
        values = {"round": self.round, "damage": blow.damage}
        cells = self._cells(who, does, blow, target, list(changes))
        if ending := self._move_on():
            cells[pgettext("scene", "Afterwards")] += "; " + ending
        return Turn(values, cells)

    def _difficulty(self, step: Entry) -> int:
        most = floor(self.rules.number("obergrenze", list(self.before.values()), self.level, at=self.at))
        if (points := step.integer("points", most, minimum=self.bottom + 1)) > most:
            raise forbidden(
                "obergrenze",
                _(
                    "{points} conflict points are too many; “{level}” allows at most {most} here.",
                    points=points,
                    level=self.level,
                    most=most,
                ),
            )
        if points <= self.bottom:
            raise impossible(
                step["level"], _("This conflict would have no points."), _("Let the players earn AP first.")
            )
        return points

    def _split_off(self, villains: Data) -> None:
        entries = villains.entries()
        for key, name in zip(entries, figure_names(villains.keys.values()), strict=True):
            if text_key(name) in map(text_key, self.players.ap):
                raise impossible(
                    villains.keys[key], _("`{name}` is a player.", name=name), _("Give the villain a name of its own.")
                )
            villain = entries[key]
            fields = (
                villain.fields(("points",), ("skills",)) if isinstance(villain.value, dict) else {"points": villain}
            )
            if (points := fields["points"].integer(self.bottom + 1)) > (left := self.opponents[self.leader]):
                message = _(
                    "{name} would get {points} conflict points, but only {left} are left.",
                    name=name,
                    points=points,
                    left=left,
                )
                raise impossible(fields["points"], message, _("Give the villains fewer points."))
            self.opponents |= {self.leader: left - points, name: points}
            self.players.skills[text_key(name)] = (
                read_skills(fields["skills"], self._integer("maximum_je_fertigkeit")) if "skills" in fields else {}
            )

    def _take_turn(self, who: str, passes: bool) -> None:
        self._require_standing(who)
        side = self.leader if who in self.opponents else who
        if not (left := self._attacks_left(side)):
            raise forbidden(
                "angriffe_des_kl" if side == self.leader else "angriffe_je_spieler",
                _("{side} has no attack left in this round.", side=side),
            )
        others = [
            self.players.ap[name] for name in self._standing(self.before) if name != who and self._attacks_left(name)
        ]
        own = self._stock(who)[who]
        if side != self.leader and others and not self.rules.flag("vortritt_beim_angriff", own, others, at=self.at):
            raise forbidden("vortritt_beim_angriff", _("With {own} AP, it is not yet {who}'s turn.", who=who, own=own))
        self.attacks[side] += left if passes else 1

    def _attacks_left(self, side: str) -> int:
        return max(
            0, self._integer("angriffe_des_kl" if side == self.leader else "angriffe_je_spieler") - self.attacks[side]
        )

    def _target(self, who: str, step: Entry) -> str:
        if who in self.before and "target" not in step:
            return self._standing(self.opponents)[0]
        target = self._figure(
            step["target"],
            self.opponents if who in self.before else self.before,
            N_("{figure} cannot be the target here."),
        )
        self._require_standing(target)
        if who in self.opponents:
            if self.targets[target] >= self._integer("angriffe_je_ziel"):
                raise forbidden(
                    "angriffe_je_ziel",
                    _("{leader} may not attack {target} again in this round.", leader=self.leader, target=target),
                )
            self.targets[target] += 1
        return target

    def _blow(self, does: str, who: str, step: Entry) -> _Blow:
        if does == "vorsichtig":
            throws = self.resolver.throws(step["roll"], "manöverwürfel")
            return _Blow(throws, 0, {who: self._integer("gewinn_bei_vorsicht", throws[0], self.factor)})
        dice = ["angriffswürfel"] * (max(1, len(step["roll"].one_or_more())) if does == "heldentat" else 1)
        throws = self.resolver.throws(step["roll"], *dice, *["manöverwürfel"] * (does == "unvorsichtig"))
        equipment = self._integer("bonus_für_ausrüstung") if step.flag("equipped") else 0
        blow = _Blow(throws, self._integer("schaden", sum(throws[: len(dice)]), self.factor, equipment))
        if does == "unvorsichtig":
            blow.damage += self._integer("zusatzschaden_bei_unvorsicht", throws[-1], self.factor)
            blow.changes = {who: -self._integer("verlust_bei_unvorsicht")}
        elif does == "unterstützend":
            moved = self._integer("übertrag", throws[0], self.factor)
            blow.damage = self._integer("schaden_bei_unterstützung", blow.damage)
            blow.changes = {who: -moved, self._ally(who, step["ally"]): moved}
        elif does == "talentiert":
            blow.skill, points = self._use_skill(who, step["skill"])
            blow.damage += self._integer("zusatzschaden_durch_talent", points, self.factor)
        elif does == "heldentat":
            if who in self.opponents:
                raise impossible(
                    step["who"], _("{who} is no player in this conflict.", who=who), _("Only players do heroic deeds.")
                )
            self.players.call_deed(who, self.rules, step)
            blow.changes = {who: -self._integer("verlust_bei_heldentat", throws)}
        return blow

    def _ally(self, who: str, name: Data) -> str:
        side = self.opponents if who in self.opponents else self.before
        ally = self._figure(
            name, {one: points for one, points in side.items() if one != who}, N_("{figure} cannot be the ally here.")
        )
        self._require_standing(ally)
        return ally

    def _figure(self, name: Data, allowed: dict[str, int], fault: str) -> str:
        if (figure := figure_named(name, [*self.before, *self.opponents])) not in allowed:
            hint = _("Name {figures}.", figures=one_of(allowed)) if allowed else _("Choose another manoeuvre.")
            raise impossible(name, _(fault, figure=figure), hint)
        return figure

    def _use_skill(self, who: str, name: Data) -> tuple[str, int]:
        skill, points = self.players.skill(who, name)
        if self.skills_used[who, skill] >= self._integer("einsätze_je_fertigkeit"):
            raise forbidden(
                "einsätze_je_fertigkeit", _("{who} has used {skill} in this conflict already.", who=who, skill=skill)
            )
        self.skills_used[who, skill] += 1
        return skill, points

    def _move_on(self) -> str:
        """End the conflict, and say how; or else start the next round once nobody has an attack left."""
        players = self._standing(self.before)
        if not (opponents := self._standing(self.opponents)) or not players:
            self.outcome = "verloren" if opponents else "gewonnen"
            self.players.ap |= self.before
            return _("conflict lost, AP as before") if opponents else _("conflict won, AP as before")
        has_target = any(self.targets[name] < self._integer("angriffe_je_ziel") for name in players)
        if not any(map(self._attacks_left, [*players, *[self.leader] * has_target])):
            self.round += 1
            self.attacks.clear()
            self.targets.clear()
        return ""

    def _cells(self, who: str, does: str, blow: _Blow, target: str, changed: list[str]) -> dict[str, str]:
        throws = " + ".join(map(str, blow.throws))
        result = [pgettext("scene", "roll {throws}", throws=throws)] if throws else []
        if target == self.leader:
            result.append(pgettext("scene", "{damage} damage", damage=blow.damage))
        elif target:
            result.append(pgettext("scene", "{damage} damage to {target}", damage=blow.damage, target=target))
        standing = [f"{name} {self.players.ap[name]} AP" for name in changed if name in self.before]
        if any(name in self.opponents for name in changed):
            standing += [
                f"{name} {self.opponents[name]}" for name in changed if name in self.opponents.keys() - {self.leader}
            ]
            standing.append(ngettext("{count} conflict point", "{count} conflict points", self.points))
        return {
            pgettext("scene", "Round"): str(self.round),
            pgettext("scene", "Who"): who,
            pgettext("scene", "Action"): attacks()[does] + (f" ({blow.skill})" if blow.skill else ""),
            pgettext("scene", "Result"): joined(": ", result),
            pgettext("scene", "Afterwards"): joined(", ", standing),
        }

    def _require_standing(self, name: str) -> None:
        if self._stock(name)[name] <= self.bottom:
            if name == self.leader:
                raise forbidden("untergrenze", _("All remaining conflict points belong to villains."))
            raise forbidden("untergrenze", _("{name} is out of the conflict.", name=name))

    def _standing(self, side: dict[str, int]) -> list[str]:
        return [name for name in side if self._stock(name)[name] > self.bottom]

    def _stock(self, name: str) -> dict[str, int]:
        return self.opponents if name in self.opponents else self.players.ap

    def _integer(self, rule: str, *arguments: object) -> int:
        return self.rules.integer(rule, *arguments, at=self.at)
