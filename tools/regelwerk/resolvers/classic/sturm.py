"""STURM: rounds in which sides take turns, long actions, lasting effects, and the one-try rule."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from regelwerk.book.scope import Scope
from regelwerk.document.diagnostics import BookError
from regelwerk.expression.values import text_key
from regelwerk.messages import _, joined, pgettext
from regelwerk.play.opening import figure_names
from regelwerk.play.record import Turn
from regelwerk.resolvers.base import Entry, Resolver, figure_named, forbidden, impossible

MAX_EFFECT_ROUNDS = 100


@dataclass(frozen=True, slots=True)
class _Effect:
    name: str
    target: str
    causer: str
    last_round: int
    immobile: bool


@dataclass(frozen=True, slots=True)
class _LongAction:
    name: str
    kind: str
    progress: int


class Sturm(Resolver):
    scene_keys = ("sides",)
    step_keys = (
        *("who", "does", "target", "kind", "reacts", "mode", "begins"),
        *("effect", "lasts", "immobile", "highest", "dice", "roll", "circumstances", "combat"),
    )

    def __init__(self, scene: Entry, rules: Scope) -> None:
        super().__init__(scene, rules)
        listed = {side: members.one_or_more() for side, members in scene["sides"].entries().items()}
        if not listed or not all(listed.values()):
            raise impossible(
                scene["sides"], _("Each side needs a figure."), _("Write `sides: {{Spieler: [Heli, Gammi]}}`.")
            )
        self.figures = figure_names(member for members in listed.values() for member in members)
        self.sides = {side: [member.text() for member in members] for side, members in listed.items()}
        self.order: list[str] = []
        """The sides in the order of their turns. Empty outside the round mode."""
        self.turns = 0
        self.acted: Counter[str] = Counter()
        self.unfinished: dict[str, _LongAction] = {}
        self.effects: list[_Effect] = []
        self.tries: dict[tuple[str, ...], list[int]] = {}
        self.latest_target, self.latest_round = "", 0

    @property
    def round(self) -> int:
        return self.turns // len(self.order) + 1 if self.order else 0

    @property
    def side(self) -> str:
        return self.order[self.turns % len(self.order)] if self.order else ""

    def step(self, step: Entry) -> Turn:
        if "mode" in step:
            turn = self._switch_mode(step)
        elif "reacts" in step:
            turn = self._react(step)
        else:
            turn = self._act(step)
        return Turn({**self.state(), **turn.values}, turn.cells)

    def state(self) -> Mapping[str, object]:
        return {
            "round": self.round,
            "next": self.side,
            "immobile": [figure for figure in self.figures if self._immobility(figure)],
            "effects": {
                figure: {effect.name: effect.last_round for effect in self.effects if effect.target == figure}
                for figure in self.figures
            },
        }

    def _switch_mode(self, step: Entry) -> Turn:
        sides, in_rounds = list(self.sides), step["mode"].choice(("rundenmodus", "frei")) == "rundenmodus"
        if in_rounds == bool(self.order):
            raise impossible(step["mode"], _("The scene is in this mode already."), _("Remove the step."))
        first = sides.index(step["begins"].choice(sides)) if in_rounds else 0
        self.order = sides[first:] + sides[:first] if in_rounds else []
        self.turns, self.acted, self.unfinished, self.effects, self.latest_target = 0, Counter(), {}, [], ""
        if not in_rounds:
            return Turn({}, self._cells(0, "", _("back to free action"), []))
        note = _("first to move: {side}", side=self.side)
        return Turn({}, self._cells(self.round, "", pgettext("scene", "round mode"), [note]))

    def _react(self, step: Entry) -> Turn:
        who, reaction = figure_named(step["who"], self.figures), step["reacts"].text()
        if who != self.latest_target:
            hint = _("Put the reaction after an action with `target: {who}`.", who=who)
            raise impossible(step["reacts"], _("The latest action was not aimed at {who}.", who=who), hint)
        if (effect := self._immobility(who)) and not self._holds("reaktion_bei_bewegungsunfähigkeit", step):
            raise forbidden(
                "reaktion_bei_bewegungsunfähigkeit", _("{who} is {effect} and cannot react.", who=who, effect=effect)
            )
        return Turn(
            {}, self._cells(self.latest_round, who, pgettext("scene", "reaction: {reaction}", reaction=reaction), [])
        )

    def _act(self, step: Entry) -> Turn:
        who, name = figure_named(step["who"], self.figures), step["does"].text()
        target = figure_named(step["target"], self.figures) if "target" in step else ""
        values: dict[str, object] = {"round": self.round, "done": True}
        notes: list[str] = []
        if self.order:
            notes += self._expire(who)
            self._take_turn(who, step)
            values |= self._progress(who, name, step, notes)
        if values["done"]:
            values |= self._try((who, text_key(name), target), step, notes)
            if self.order and "effect" in step:
                notes.append(self._cause(who, target or who, step))
        self.latest_target, self.latest_round = target if values["done"] else "", self.round
        if self.order:
            notes += self._move_on(step)
        circumstances = step.text("circumstances") if "result" in values else ""
        what = name + (f" ({circumstances})" if circumstances else "") + (f" → {target}" if target else "")
        return Turn(values, self._cells(self.latest_round, who, what, notes))

    def _take_turn(self, who: str, step: Entry) -> None:
        if self._is_stuck(who, step):
            effect = self._immobility(who)
            raise forbidden(
                "handeln_bei_bewegungsunfähigkeit", _("{who} is {effect} and loses the turn.", who=who, effect=effect)
            )
        if who not in self.sides[self.side] and not self._holds("handeln_im_zug_der_gegner", step):
            raise forbidden(
                "handeln_im_zug_der_gegner",
                _("{who} must wait until the side “{side}” has finished.", who=who, side=self.side),
            )
        if not self._has_action(who, step):
            raise forbidden("handlungen_je_runde", _("{who} has acted in this round already.", who=who))
        self.acted[who] += 1

    def _progress(self, who: str, name: str, step: Entry, notes: list[str]) -> dict[str, object]:
        """The same `does` again continues a long action. Anything else drops it."""
        begun = self.unfinished.pop(who, None)
        if begun and text_key(begun.name) != text_key(name):
            notes.append(pgettext("scene", "{begun} stays unfinished", begun=begun.name))
            begun = None
        kind = step.text("kind", begun.kind if begun else self._kind_of(name, step))
        rounds = self.cell("dauer", kind, "runden", (step.get("kind") or step).location)
        progress = begun.progress + 1 if begun else 1
        if progress < rounds:
            self.unfinished[who] = _LongAction(name, kind, progress)
        if rounds > 1:
            notes.append(pgettext("scene", "{progress} of {rounds} rounds", progress=progress, rounds=rounds))
        return {"progress": progress, "done": progress >= rounds}

    def _kind_of(self, action: str, step: Entry) -> str:
        """An action that has a row of its own in the table of durations needs no `kind`."""
        labels = (row.label for row in self.rules.table("dauer", at=step.location).rows)
        return next((label for label in labels if text_key(label) == text_key(action)), "gewöhnlich")

    def _try(self, action: tuple[str, ...], step: Entry, notes: list[str]) -> dict[str, object]:
        if "highest" not in step and "roll" not in step:
            return {}
        result = highest = self._highest(step)
        in_combat = bool(self.order) and step.flag("combat", default=True)
        counts, circumstances = True, text_key(step.text("circumstances"))
        if not (in_combat and self._holds("wiederholung_im_kampf", step)):
            tries = self.tries.setdefault((*action, circumstances), [])
            if counts := not tries or len(tries) < self.rules.integer("versuche_je_aktion", at=step.location):
                tries.append(highest)
            result = tries[-1]
        notes.append(pgettext("scene", "highest roll {highest}", highest=highest))
        if not counts:
            notes.append(_("the earlier {result} stands", result=result))
        return {"highest": highest, "result": result, "counts": counts}

    def _highest(self, step: Entry) -> int:
        if "roll" not in step:
            return step["highest"].integer(1)
        given, dice = step["roll"], step["dice"].integer(1)
        throws = [throw.integer() for throw in given.one_or_more()]
        try:
            formula = "max(rolled(wurf(given_dice), given_throws))"
            return self.computed(formula, given.location, given_dice=dice, given_throws=throws)
        except BookError as problem:
            if (found := problem.diagnostics[0]).code in ("dice-wrong-throws", "limit-dice"):
                raise impossible(given, found.message, found.hint) from None
            raise

    def _cause(self, who: str, target: str, step: Entry) -> str:
        name, lasts = step["effect"].text(), step["lasts"].integer(1)
        last_round = self.rules.integer("letzte_runde", self.round, lasts, at=step.location)
        if last_round - self.round > MAX_EFFECT_ROUNDS:
            message = _("An effect in a scene lasts at most {limit} rounds.", limit=MAX_EFFECT_ROUNDS)
            raise step["lasts"].refusal("limit-scene", message, _("Use a shorter one."))
        self.effects.append(_Effect(name, target, who, last_round, step.flag("immobile")))
        return _("{target} is {name} until round {last_round}", target=target, name=name, last_round=last_round)

    def _expire(self, causer: str) -> list[str]:
        over = [effect for effect in self.effects if effect.causer == causer and effect.last_round <= self.round]
        self.effects = [effect for effect in self.effects if effect not in over]
        return [_("{target} is no longer {one}", target=one.target, one=one.name) for one in over]

    def _move_on(self, step: Entry) -> list[str]:
        """Hand the turn on until somebody can act. Effects also end when their causer loses a turn."""
        notes: list[str] = []
        while True:
            waiting = [who for who in self.sides[self.side] if self._has_action(who, step)]
            if not all(self._is_stuck(who, step) for who in waiting):
                return notes
            if ended := [note for who in waiting for note in self._expire(who)]:
                notes += ended
                continue
            for who in waiting:
                self.unfinished.pop(who, None)
                if (note := _("{who} loses a turn", who=who)) not in notes:
                    notes.append(note)
            self.turns += 1
            if self.side == self.order[0]:
                self.acted.clear()

    def _has_action(self, who: str, step: Entry) -> bool:
        return self.acted[who] < self.rules.integer("handlungen_je_runde", at=step.location)

    def _is_stuck(self, who: str, step: Entry) -> bool:
        return bool(self._immobility(who)) and not self._holds("handeln_bei_bewegungsunfähigkeit", step)

    def _immobility(self, who: str) -> str:
        return next((effect.name for effect in self.effects if effect.target == who and effect.immobile), "")

    def _holds(self, rule: str, step: Entry) -> bool:
        return self.rules.flag(rule, at=step.location)

    def _cells(self, round_number: int, who: str, what: str, notes: list[str]) -> dict[str, str]:
        return {
            **({pgettext("scene", "Round"): str(round_number)} if round_number else {}),
            pgettext("scene", "Who"): who,
            pgettext("scene", "Action"): what,
            **({pgettext("scene", "Outcome"): joined("; ", notes)} if notes else {}),
        }
