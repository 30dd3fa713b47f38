"""An evening of FAINT: checks, the pot, events, and the way into and out of a conflict."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from regelwerk.book.scope import Scope
from regelwerk.messages import _, joined, ngettext, pgettext
from regelwerk.play.record import Turn
from regelwerk.resolvers.base import Entry, Resolver, forbidden, impossible
from regelwerk.resolvers.classic.faint.conflict import Conflict, attacks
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
        does = step["does"].choice((*actions, *attacks()))
        if self.conflict and not self.conflict.outcome:
            if does not in attacks():
                listed = ", ".join(f"`{name}`" for name in attacks())
                hint = _("Until it is over, use one of {listed}.", listed=listed)
                raise impossible(step["does"], _("`{does}` has no place in a conflict.", does=does), hint)
            turn = self.conflict.attack(does, step)
            return Turn({**self.state(), **turn.values}, turn.cells)
        if does not in actions:
            raise impossible(step["does"], _("No conflict is going on."), _("Start one first, with `does: konflikt`."))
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
        standing += [pgettext("scene", "pot {pot} AP", pot=self.pot)] * pot_changed
        return {
            pgettext("scene", "Who"): done.who,
            pgettext("scene", "Action"): done.what,
            pgettext("scene", "Result"): done.result,
            pgettext("scene", "Afterwards"): joined(", ", standing),
        }

    def _check(self, step: Entry) -> _Done:
        who = self.players.named(step["who"])
        name, skill = self.players.skill(who, step["skill"]) if "skill" in step else ("", 0)
        what, modifier = pgettext("scene", "{name} check", name=name) if name else pgettext("scene", "check"), 0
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
            hint = _("Put the heroic deed straight after that check, or into a conflict.")
            raise impossible(step["does"], _("{who} has not just failed a check.", who=who), hint)
        throws = self.throws(step["roll"], *["probenwürfel"] * max(1, len(step["roll"].one_or_more())))
        cost = self.rules.integer("kosten_der_heldentat", len(throws), at=step.location)
        what = _("heroic deed, rerolls {count}×", count=len(throws))
        return self._settle(self.previous, throws[-1], cost, what, step)

    def _settle(self, check: _Check, throw: int, cost: int, what: str, step: Entry) -> _Done:
        """Pay for a throw and its boost, and see whether it is enough."""
        if boost := step.integer("boost", 0, minimum=0):
            cost += self.rules.integer("kosten_der_verbesserung", boost, at=step.location)
            what += ", " + pgettext("scene", "boosted by {boost}", boost=boost)
        if step.integer("pot", 0) and check.who == self.leader and not self._holds("topf_für_den_kl", step):
            raise forbidden("topf_für_den_kl", _("{who} leads the event and may not draw on the pot.", who=check.who))
        self._pay(check.who, cost, step)
        result = self.rules.integer("endergebnis", throw, check.skill, check.modifier + boost, at=step.location)
        success = self.rules.flag("erfolg", result, at=step.location)
        if not success:
            self.previous = _Check(check.who, check.skill, check.modifier + boost)
        verdict = pgettext("scene", "success") if success else pgettext("scene", "failure")
        text = _(
            "roll {throw} makes {result}: {verdict}; costs {cost} AP",
            throw=throw,
            result=result,
            verdict=verdict,
            cost=cost,
        )
        return _Done(check.who, what, text, {"result": result, "success": success, "cost": cost})

    def _pay(self, who: str, cost: int, step: Entry) -> None:
        drawn = step.integer("pot", 0, minimum=0)
        if drawn > (most := min(cost, self.pot)):
            if drawn > self.pot:
                message = _(
                    "{who} would take {drawn} AP, but the pot holds only {pot}.", who=who, drawn=drawn, pot=self.pot
                )
            else:
                message = _("{who} would take {drawn} AP, but this costs only {cost}.", who=who, drawn=drawn, cost=cost)
            raise impossible(step["pot"], message, _("Take at most {most}.", most=most))
        self.players.spend(who, cost - drawn, step)
        self.pot -= drawn

    def _act_unpaid(self, step: Entry) -> _Done:
        who = self.players.named(step["who"])
        self.previous = _UnpaidAction(who)
        result = _("can be blocked")
        return _Done(who, _("acts without AP"), result, {"cost": 0})

    def _block(self, step: Entry) -> _Done:
        who = self.players.named(step["who"])
        if not isinstance(self.previous, _UnpaidAction) or self.previous.who == who:
            hint = _("Put this step straight after another figure's `does: handeln`.")
            raise impossible(step["does"], _("There is no action that {who} could block.", who=who), hint)
        if step.integer("pot", 0) and not self._holds("topf_zum_blocken", step):
            raise forbidden("topf_zum_blocken", _("{who} may not pay for a block from the pot.", who=who))
        blocked = self.previous.who
        cost = self.rules.integer("blockkosten", self._next_cost(blocked, step), at=step.location)
        self._pay(who, cost, step)
        self.pot += cost
        result = _("pays {cost} AP into the pot", cost=cost)
        return _Done(who, pgettext("scene", "blocks {blocked}", blocked=blocked), result, {"cost": cost})

    def _pass(self, step: Entry) -> _Done:
        who = self._narrator(step)
        self.passed.add(who)
        if len(self.passed) == len(self.players.ap):
            self.passed.clear()
        return _Done(who, pgettext("scene", "passes"))

    def _event(self, step: Entry) -> _Done:
        who, linked = self._narrator(step), step.flag("linked")
        earned = self._lead(who, "anknüpfend" if linked else "neu", step)
        what = _("tells an event that follows on") if linked else _("tells an event")
        return _Done(who, what, pgettext("scene", "earns {earned} AP", earned=earned), {"earned": earned})

    def _start_conflict(self, step: Entry) -> _Done:
        who = self._narrator(step)
        step.flag("linked")  # a conflict may follow on like any event, and earns no more for it
        self.conflict = conflict = Conflict(self, self.players, who, step)
        earned = self._lead(who, "konflikt", step)
        what = _("brings in a conflict ({level})", level=conflict.level)
        result = ngettext(
            "{count} conflict point, factor {factor}; earns {earned} AP",
            "{count} conflict points, factor {factor}; earns {earned} AP",
            conflict.points,
            factor=conflict.factor,
            earned=earned,
        )
        return _Done(who, what, result, {"earned": earned})

    def _narrator(self, step: Entry) -> str:
        who = self.players.named(step["who"])
        if who in self.passed:
            raise forbidden("vortritt_beim_erzählen", _("{who} has passed already.", who=who))
        others = {name: ap for name, ap in self.players.ap.items() if name != who and name not in self.passed}
        own, theirs = self.players.ap[who], list(others.values())
        if others and not self.rules.flag("vortritt_beim_erzählen", own, theirs, at=step.location):
            raise forbidden(
                "vortritt_beim_erzählen",
                _("With {own} AP, it is not yet {who}'s turn to tell an event.", who=who, own=own),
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
        result = _("the tallies start afresh")
        return _Done("", _("a new evening"), result)

    def _full_pot(self, entry: Entry) -> int:
        return self.rules.integer("topf_zu_beginn", len(self.players.ap), at=entry.location)

    def _next_cost(self, who: str, entry: Entry) -> int:
        return self.rules.integer("probenkosten", self.players.attempts[who], at=entry.location)

    def _holds(self, rule: str, step: Entry) -> bool:
        return self.rules.flag(rule, at=step.location)
