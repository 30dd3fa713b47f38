"""The timeline as the scene runner sees it."""

from __future__ import annotations

from collections.abc import Mapping

from regelwerk.book.scope import Scope
from regelwerk.document.ids import clean_id
from regelwerk.messages import _
from regelwerk.play.opening import figure_names
from regelwerk.play.record import Turn
from regelwerk.resolvers.base import Entry, Resolver, RuleBroken
from regelwerk.resolvers.classic.timeline import actions, events, keys, surprise
from regelwerk.resolvers.classic.timeline.attempt import Happening, read_attempt
from regelwerk.resolvers.classic.timeline.board import Board, Figure
from regelwerk.resolvers.classic.timeline.rules import Rules
from regelwerk.resolvers.classic.timeline.turns import turn_of, turn_of_action

_RULE_BEHIND = {
    "progress": "abschnitt",
    "position": "zurückgelegte_meter",
    "effect": "wirkt_ab",
    "pushed": "stoßweite",
    "fall_modifier": "nachteil_gegen_den_sturz",
}
"""Values that mean nothing in a book without that rule. To expect one is to ask for the rule."""


class Timeline(Resolver):
    scene_keys = ("figures", "advantage", "surprised", "unaware", "attackers")
    step_keys = keys.STEP_KEYS
    axis = "INI"

    def __init__(self, scene: Entry, rules: Scope) -> None:
        super().__init__(scene, rules)
        self.board = _set_up(scene)
        surprise.open_fight(scene, self.board, Rules(rules, scene.location))

    def step(self, step: Entry) -> Turn:
        keys.check_values(step, self.board)
        rules = Rules(self.rules, step.location)
        _need_expected_rules(step, rules)
        if "event" in step:
            happening = Happening(step, self.board, rules, self.board.figure(step["who"]))
            return turn_of(happening, events.happen(happening))
        attempt = read_attempt(step, self.board, rules)
        try:
            actions.carry_out(attempt)
        except RuleBroken as broken:  # a refused step has no cells, so the reason says what was tried
            what, who = attempt.card.title, attempt.who
            raise RuleBroken(broken.rule, f"{what} ({who}). {broken.german}", broken.english) from None
        return turn_of_action(attempt)

    def state(self) -> Mapping[str, object]:
        figures = self.board.figures.values()
        return {
            "ini": self.markers(),
            "initial": {figure.name: figure.initial for figure in figures},
            "red": {figure.name: figure.red for figure in figures},
            "progress": {figure.name: figure.progress for figure in figures},
            "next": [figure.name for figure in self.board.next_up()],
        }

    def markers(self) -> Mapping[str, int]:
        return {name: self.board.ini_of(figure) for name, figure in self.board.figures.items()}


def _set_up(scene: Entry) -> Board:
    listed = scene["figures"]
    if not listed.entries():
        raise listed.refusal("scene-missing-key", _("This scene has no figures."), _("Write `figures: {{Brakk: 12}}`."))
    inis = {name: listed.entries()[name].integer() for name in figure_names(listed.keys.values())}
    figures = {name: Figure(name, ini, ini) for name, ini in inis.items()}
    board = Board(figures, min(figure.ini for figure in figures.values()))
    if advantages := scene.get("advantage"):
        for name, advantage in advantages.entries().items():
            board.figure(advantages.keys[name]).advantage = keys.grade(advantage)
    return board


def _need_expected_rules(step: Entry, rules: Rules) -> None:
    if (expect := step.fields.get("expect")) and isinstance(expect.value, dict):
        for key, place in expect.keys.items():
            if rule := _RULE_BEHIND.get(clean_id(key)):
                Rules(rules.scope, place.location).need(rule)
