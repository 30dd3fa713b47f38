"""An evening of FAINT: checks, the pot, events, and the way into and out of a conflict."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from regelwerk.book.scope import Scope
from regelwerk.play.record import Turn
from regelwerk.resolvers.base import Entry, Resolver, RuleBroken, impossible
from regelwerk.resolvers.classic.faint.conflict import ATTACKS, Conflict
from regelwerk.resolvers.classic.faint.players import read_players


@dataclass(frozen=True, slots=True)
class _Done:
    """What a step did, before the standing of everybody is added."""

    who: str
    what: str
    result: str = ""
    values: Mapping[str, object] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class _Check:
    who: str
    skill: int
    modifier: int


@dataclass(frozen=True, slots=True)
class _UnpaidAction:
    who: str


class Faint(Resolver):
    scene_keys = ("figures", "skills", "pot")
    step_keys = (
        *("who", "does", "roll", "skill", "circumstance", "boost", "pot"),
        *("linked", "level", "points", "villains", "target", "ally", "equipped"),
    )

    def __init__(self, scene: Entry, rules: Scope) -> None:
        super().__init__(scene, rules)
        self.players = read_players(scene, rules)
        self.pot = scene["pot"].integer(0) if "pot" in scene else self._full_pot(scene)
        self.leader = ""
        self.passed: set[str] = set()
        self.conflict: Conflict | None = None
        self.previous: _Check | _UnpaidAction | None = None
        """What the step before left for a heroic deed or a block to answer."""

    def step(self, step: Entry) -> Turn:
        actions: dict[str, Callable[[Entry], _Done]] = {
            "probe": self._check,
            "handeln": self._act_unpaid,
            "blocken": self._block,
            "heldentat": self._retry,
            "ereignis": self._event,
            "passen": self._pass,
            "konflikt": self._start_conflict,
            "abend": self._new_evening,
        }
        does = step["does"].choice((*actions, *ATTACKS))
        if self.conflict and not self.conflict.outcome:
            if does not in ATTACKS:
                hint = f"Until it is over, use one of {', '.join(f'`{name}`' for name in ATTACKS)}."
                raise impossible(step["does"], f"`{does}` has no place in a conflict.", hint)
            turn = self.conflict.attack(does, step)
            return Turn({**self.state(), **turn.values}, turn.cells)
        if does not in actions:
            raise impossible(step["does"], "No conflict is going on.", "Start one first, with `does: konflikt`.")
        previous, pot = self.previous, self.pot
        done = actions[does](step)
        if self.previous is previous:
            self.previous = None
        return Turn({**self.state(), **done.values}, self._cells(done, self.pot != pot))

    def state(self) -> Mapping[str, object]:
        return {
            "ap": dict(self.players.ap),
            "pot": self.pot,
            "next_cost": {who: self._next_cost(who, self.scene) for who in self.players.ap},
            "leader": self.leader,
            **(self.conflict.state() if self.conflict else {}),
        }

    def _cells(self, done: _Done, pot_changed: bool) -> dict[str, str]:
        standing = [f"{done.who} {self.players.ap[done.who]} AP"] if done.who else []
        standing += [f"{self.say('Topf', 'pot')} {self.pot} AP"] * pot_changed
        return {
            self.say("Wer", "Who"): done.who,
            self.say("Handlung", "Action"): done.what,
            self.say("Ergebnis", "Result"): done.result,
            self.say("Danach", "Afterwards"): ", ".join(standing),
        }

    def _check(self, step: Entry) -> _Done:
        who = self.players.named(step["who"])
        name, skill = self.players.skill(who, step["skill"]) if "skill" in step else ("", 0)
        what, modifier = self.say(f"Probe auf {name}" if name else "Probe", f"{name} check".strip()), 0
        if circumstance := step.get("circumstance"):
            row = self.rules.row("umstand", circumstance.text(), at=circumstance.location)
            what += f" ({row.cells[0].text})"
            modifier = self.cell("umstand", circumstance.text(), "modifikator", circumstance.location)
        [throw] = self.throws(step["roll"], "probenwürfel")
        cost = self._next_cost(who, step)
        self.players.attempts[who] += 1
        return self._settle(_Check(who, skill, modifier), throw, cost, what, step)

    def _retry(self, step: Entry) -> _Done:
        who = self.players.named(step["who"])
        self.players.call_deed(who, self.rules, step)
        if not isinstance(self.previous, _Check) or self.previous.who != who:
            hint = "Put the heroic deed straight after that check, or into a conflict."
            raise impossible(step["does"], f"{who} has not just failed a check.", hint)
        throws = self.throws(step["roll"], *["probenwürfel"] * max(1, len(step["roll"].one_or_more())))
        cost = self.rules.integer("kosten_der_heldentat", len(throws), at=step.location)
        what = self.say(f"Heldentat, würfelt {len(throws)}-mal neu", f"heroic deed, rerolls {len(throws)}×")
        return self._settle(self.previous, throws[-1], cost, what, step)

    def _settle(self, check: _Check, throw: int, cost: int, what: str, step: Entry) -> _Done:
        """Pay for a throw and its boost, and see whether it is enough."""
        if boost := step.integer("boost", 0, minimum=0):
            cost += self.rules.integer("kosten_der_verbesserung", boost, at=step.location)
            what += self.say(f", um {boost} verbessert", f", boosted by {boost}")
        if step.integer("pot", 0) and check.who == self.leader and not self._holds("topf_für_den_kl", step):
            raise RuleBroken(
                "topf_für_den_kl",
                f"{check.who} ist KL und darf nicht in den Topf greifen.",
                f"{check.who} leads the event and may not draw on the pot.",
            )
        self._pay(check.who, cost, step)
        result = self.rules.integer("endergebnis", throw, check.skill, check.modifier + boost, at=step.location)
        success = self.rules.flag("erfolg", result, at=step.location)
        if not success:
            self.previous = _Check(check.who, check.skill, check.modifier + boost)
        verdict = self.say("gelungen", "success") if success else self.say("misslungen", "failure")
        text = self.say(
            f"Wurf {throw} ergibt {result}: {verdict}; kostet {cost} AP",
            f"roll {throw} makes {result}: {verdict}; costs {cost} AP",
        )
        return _Done(check.who, what, text, {"result": result, "success": success, "cost": cost})

    def _pay(self, who: str, cost: int, step: Entry) -> None:
        drawn = step.integer("pot", 0, minimum=0)
        if drawn > (most := min(cost, self.pot)):
            limit = f"the pot holds only {self.pot}" if drawn > self.pot else f"this costs only {cost}"
            raise impossible(step["pot"], f"{who} would take {drawn} AP, but {limit}.", f"Take at most {most}.")
        self.players.spend(who, cost - drawn, step)
        self.pot -= drawn

    def _act_unpaid(self, step: Entry) -> _Done:
        who = self.players.named(step["who"])
        self.previous = _UnpaidAction(who)
        result = self.say("kann geblockt werden", "can be blocked")
        return _Done(who, self.say("handelt ohne AP", "acts without AP"), result, {"cost": 0})

    def _block(self, step: Entry) -> _Done:
        who = self.players.named(step["who"])
        if not isinstance(self.previous, _UnpaidAction) or self.previous.who == who:
            hint = "Put this step straight after another figure's `does: handeln`."
            raise impossible(step["does"], f"There is no action that {who} could block.", hint)
        if step.integer("pot", 0) and not self._holds("topf_zum_blocken", step):
            raise RuleBroken(
                "topf_zum_blocken",
                f"{who} darf das Blocken nicht aus dem Topf bezahlen.",
                f"{who} may not pay for a block from the pot.",
            )
        blocked = self.previous.who
        cost = self.rules.integer("blockkosten", self._next_cost(blocked, step), at=step.location)
        self._pay(who, cost, step)
        self.pot += cost
        result = self.say(f"zahlt {cost} AP in den Topf", f"pays {cost} AP into the pot")
        return _Done(who, self.say(f"blockt {blocked}", f"blocks {blocked}"), result, {"cost": cost})

    def _pass(self, step: Entry) -> _Done:
        who = self._narrator(step)
        self.passed.add(who)
        if len(self.passed) == len(self.players.ap):
            self.passed.clear()
        return _Done(who, self.say("passt", "passes"))

    def _event(self, step: Entry) -> _Done:
        who, linked = self._narrator(step), step.flag("linked")
        earned = self._lead(who, "anknüpfend" if linked else "neu", step)
        if linked:
            what = self.say("knüpft ein Ereignis an", "tells an event that follows on")
        else:
            what = self.say("erzählt ein Ereignis", "tells an event")
        return _Done(who, what, self.say(f"verdient {earned} AP", f"earns {earned} AP"), {"earned": earned})

    def _start_conflict(self, step: Entry) -> _Done:
        who = self._narrator(step)
        step.flag("linked")  # a conflict may follow on like any event, and earns no more for it
        self.conflict = conflict = Conflict(self, self.players, who, step)
        earned = self._lead(who, "konflikt", step)
        what = self.say(f"bringt einen Konflikt ein ({conflict.level})", f"brings in a conflict ({conflict.level})")
        result = self.say(
            f"{conflict.points} Konfliktpunkte, Faktor {conflict.factor}; verdient {earned} AP",
            f"{conflict.points} conflict points, factor {conflict.factor}; earns {earned} AP",
        )
        return _Done(who, what, result, {"earned": earned})

    def _narrator(self, step: Entry) -> str:
        who = self.players.named(step["who"])
        if who in self.passed:
            raise RuleBroken("vortritt_beim_erzählen", f"{who} hat schon gepasst.", f"{who} has passed already.")
        others = {name: ap for name, ap in self.players.ap.items() if name != who and name not in self.passed}
        own, theirs = self.players.ap[who], list(others.values())
        if others and not self.rules.flag("vortritt_beim_erzählen", own, theirs, at=step.location):
            raise RuleBroken(
                "vortritt_beim_erzählen",
                f"{who} ist mit {own} AP noch nicht mit Erzählen an der Reihe.",
                f"With {own} AP, it is not yet {who}'s turn to tell an event.",
            )
        return who

    def _lead(self, who: str, kind: str, step: Entry) -> int:
        earned = self.rules.integer("verdienst", self.players.attempts[who], kind, at=step.location)
        self.players.ap[who] += earned
        self.leader = who
        self.passed.clear()
        return earned

    def _new_evening(self, step: Entry) -> _Done:
        self.players.attempts.clear()
        self.players.deeds.clear()
        self.passed.clear()
        self.pot, self.leader = self._full_pot(step), ""
        result = self.say("die Strichlisten beginnen von vorn", "the tallies start afresh")
        return _Done("", self.say("neuer Spielabend", "a new evening"), result)

    def _full_pot(self, entry: Entry) -> int:
        return self.rules.integer("topf_zu_beginn", len(self.players.ap), at=entry.location)

    def _next_cost(self, who: str, entry: Entry) -> int:
        return self.rules.integer("probenkosten", self.players.attempts[who], at=entry.location)

    def _holds(self, rule: str, step: Entry) -> bool:
        return self.rules.flag(rule, at=step.location)
