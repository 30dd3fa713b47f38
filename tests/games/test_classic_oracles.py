"""Random steps give the same values and refusals on a classic resolver and on the procedures that follow it.

docs/resolvers.md lists where the two differ. Names, villains and the leader's AP are translated here. The steps keep
clear of numbers out of range, of STURM's damage, and of what `DIFFERENCES` shows.
"""

import copy
import json
import random
from collections import Counter
from pathlib import Path

import pytest

from regelwerk.blocks.scene.players import read_scene
from regelwerk.book.files.loader import load_book
from regelwerk.book.scope import scope_for
from regelwerk.document.diagnostics import BookError
from regelwerk.document.source import Source
from regelwerk.document.yaml_reader import read_yaml
from regelwerk.resolvers import Entry, RuleBroken
from regelwerk.resolvers.registry import resolver_named

PROJECT = Path(__file__).parents[2]
SEEDS, STEPS, REFUSALS = 16, 30, 12
SWITCHED = {"= false": "= true", "= true": "= false", "= 1": "= 2", "= 2": "= 3"}


def sometimes(dice, share, **keys):
    return keys if dice.random() < share else {}


def renamed(keys, names):
    return {names.get(key, key): value for key, value in keys.items()}


class Sturm:
    resolver, folder = "sturm", "sturm"
    settings = (
        *("handlungen_je_runde = 1", "versuche_je_aktion = 1", "wiederholung_im_kampf = true"),
        *("handeln_im_zug_der_gegner = false", "handeln_bei_bewegungsunfähigkeit = false"),
        "reaktion_bei_bewegungsunfähigkeit = false",
    )
    refusals = frozenset(setting.split()[0] for setting in (settings[0], *settings[3:]))
    keys = {  # noqa: RUF012
        **{"target": "ziel", "kind": "art", "effect": "effekt", "lasts": "runden", "immobile": "fesselt"},
        **{"highest": "höchster", "dice": "würfel", "roll": "augen", "circumstances": "umstände"},
        **{"combat": "kampfhandlung", "done": "vollendet", "progress": "fortschritt"},
        **{"result": "ergebnis", "counts": "zählt", "next": "am_zug"},
    }

    def __init__(self, dice):
        self.dice = dice
        self.sides = {"Spieler": ["Jörg", "Änne"], "Gegner": ["Ork"], **sometimes(dice, 0.3, Dritte=["Wolf"])}
        self.figures = [name for side in self.sides.values() for name in side]
        self.old = {"sides": self.sides}
        figures = {name: {"seite": side} for side, names in self.sides.items() for name in names}
        self.new = {"seiten": list(self.sides), "figures": figures}

    def step(self, resolver):
        dice, who = self.dice, self.dice.choice(self.figures)
        if dice.random() < (0.03 if resolver.order else 0.3):
            begins = dice.choice(list(self.sides))
            if bool(resolver.order) != (dice.random() < 0.2):
                return {"mode": "frei"}, {"does": "freie_handlung"}
            return {"mode": "rundenmodus", "begins": begins}, {"does": "rundenmodus", "beginnt": begins}
        if dice.random() < 0.25:
            who = resolver.latest_target or who
            return {"who": who, "reacts": "Schild"}, {"who": who, "does": "reaktion", "was": "Schild"}
        throws = [dice.randint(1, 6), dice.randint(1, 5)]
        keys = {
            **sometimes(dice, 0.6, target=dice.choice(self.figures)),
            **sometimes(dice, 0.2, kind=dice.choice(["Beschwörung", "gewöhnlich"])),
            **sometimes(dice, 0.3, effect=dice.choice(["starr", "blind"]), lasts=dice.randint(1, 3)),
            **dice.choice([{}, {"highest": dice.randint(1, 9)}, {"dice": 2, "roll": throws + [3] * (6 in throws)}]),
            **sometimes(dice, 0.2, circumstances="im Regen"),
            **sometimes(dice, 0.3, combat=False),
            **sometimes(dice, 0.7, immobile=True),
        }
        name = dice.choice(["Hieb", "Hieb", "Armbrust"])
        return {"who": who, "does": name, **keys}, {
            "who": who,
            "does": "handlung",
            "was": name,
            **renamed(keys, self.keys),
        }

    def pairs(self, step, old, new):
        if "reacts" not in step:
            yield old["round"], new.get("in_runde", new["runde"])
        for key in ("next", "done", "progress", "highest", "result", "counts"):
            if key in old:
                yield old[key], new[self.keys[key]]
        for name in self.figures:
            effects = new[name]["effekte"]
            yield old["effects"][name], {one["effekt"]: one["bis"] for one in effects}
            yield name in old["immobile"], any(one["fesselt"] for one in effects)


class Faint:
    resolver, folder = "faint", "faint"
    settings = (
        *("topf_für_den_kl = false", "topf_zum_blocken = false", "heldentaten_je_abend = 1"),
        *("angriffe_je_spieler = 1", "angriffe_des_kl = 2", "angriffe_je_ziel = 1", "einsätze_je_fertigkeit = 1"),
    )
    refusals = frozenset([*(one.split()[0] for one in settings), "vortritt_beim_erzählen", "vortritt_beim_angriff"]) | {
        "obergrenze",
        "untergrenze",
    }
    keys = {  # noqa: RUF012
        **{"roll": "wurf", "skill": "fertigkeit", "circumstance": "lage", "boost": "verbessert", "pot": "aus_dem_topf"},
        **{"linked": "knüpft_an", "level": "stufe", "points": "punkte", "target": "ziel", "ally": "für"},
        **{"equipped": "ausgerüstet"},
    }
    values = {  # noqa: RUF012
        **{"pot": "topf", "points": "konfliktpunkte", "factor": "faktor", "outcome": "ausgang", "cost": "kosten"},
        **{"result": "ergebnis", "success": "gelungen", "earned": "verdient", "round": "in_runde", "damage": "schaden"},
    }

    def __init__(self, dice):
        self.dice = dice
        ap = {name: dice.randint(0, dice.choice([9, 30])) for name in ("Jörg", "Änne", "Dan")}
        self.players, self.last = list(ap), "Jörg"
        self.old = {"figures": ap, "skills": {name: {"Mut": 3} for name in ap}}
        figures = {name: {"ap": ap[name]} for name in ap} | {"Hüne": {"schurke": True}}
        self.new = {"figures": {name: {**own, "fertigkeiten": {"Mut": 3}} for name, own in figures.items()}}

    def step(self, resolver):
        dice, fight = self.dice, resolver.conflict and not resolver.conflict.outcome and resolver.conflict
        if bool(fight) != (dice.random() < 0.03):
            does, keys = self.attack(fight)
        else:
            does, keys = self.in_peace(resolver)
        new = {"does": "erzählen" if does == "ereignis" else does, **renamed(keys, self.keys)}
        if "villains" in keys:
            new["schurken"] = {"Hüne": new.pop("villains")["Hüne"]["points"]}
        if does == "heldentat":
            new |= {"anzahl": len(keys["roll"]), "würfe": new.pop("wurf")}
        if does == "unvorsichtig":
            new["wurf"], new["zusatzwurf"] = keys["roll"]
        return {"does": does, **keys}, new

    def in_peace(self, resolver):
        dice = self.dice
        pot, boost = sometimes(dice, 0.5, pot=dice.randint(1, 2)), sometimes(dice, 0.2, boost=dice.randint(1, 2))
        check = {**sometimes(dice, 0.5, skill="Mut"), **sometimes(dice, 0.3, circumstance="Erschwernis")}
        villain = {"Hüne": {"points": dice.randint(1, 8), "skills": {"Mut": 3}}}
        conflict = {**sometimes(dice, 0.3, points=dice.randint(1, 30)), **sometimes(dice, 0.5, villains=villain)}
        moves = {
            "probe": {"roll": dice.randint(1, 12), **check, **pot, **boost},
            "heldentat": {"roll": [dice.randint(1, 6) for _ in range(dice.randint(1, 3))], **pot, **boost},
            "ereignis": sometimes(dice, 0.5, linked=True),
            "konflikt": {"level": dice.choice(["leicht", "normal"]), **conflict},
            **{"handeln": {}, "blocken": pot, "passen": {}},
        }
        if dice.random() < 0.04:
            return "abend", {}
        does = dice.choice([*moves, "probe", *["heldentat", "blocken"] * 3 * bool(resolver.previous)])
        if does == "heldentat" and resolver.conflict and not resolver.conflict.outcome:
            does = "probe"
        who = resolver.previous.who if does == "heldentat" and resolver.previous else dice.choice(self.players)
        return does, {"who": who, **moves[does]}

    def attack(self, fight):
        dice = self.dice
        sides = [list(fight.before), list(fight.opponents)] if fight else [self.players] * 2
        own, other = dice.sample(sides, 2)
        who = dice.choice(own)
        target = sometimes(dice, 0.5 if own is sides[0] else 1, target=dice.choice(other))
        blow = {"roll": dice.randint(1, 6), **target, **sometimes(dice, 0.3, equipped=True)}
        moves = {
            "angriff": blow,
            "unvorsichtig": {**blow, "roll": [dice.randint(1, 6), dice.randint(1, 3)]},
            "vorsichtig": {"roll": dice.randint(1, 3)},
            "unterstützend": {**blow, "ally": dice.choice(own)},
            "talentiert": {**blow, "skill": "Mut"},
            **({"heldentat": {**blow, "roll": [dice.randint(1, 6), 6]}, "passen": {}} if fight else {}),
        }
        does = dice.choice([*moves, "talentiert"])
        return does, {"who": who, **moves[does]}

    def pairs(self, step, old, new):
        yield from ((old[key], new[name]) for key, name in self.values.items() if key in old)
        yield old["leader"], new.get("kl", "")
        is_fighting = old.get("outcome") == ""
        yield is_fighting, new["im_konflikt"]
        for name in self.players:
            leads = is_fighting and name == old["leader"]
            yield old["points"] - sum(old["villains"].values()) if leads else old["ap"][name], new[name]["ap"]
            yield old["next_cost"][name], new[name]["versuche"] + 1
        yield from ((points, new[name]["ap"]) for name, points in old.get("villains", {}).items())


class Reversed:
    resolver, folder = "reversed", "umgekehrte_initiative"
    settings = ("aktionen_je_runde = 1", "bindung_an_die_ansage = true", "handeln_am_boden = false")
    refusals = frozenset(one.split()[0] for one in settings) | {"pflicht_zur_ansage", "vortritt"}
    keys = {"target": "ziel", "falls": "fällt", "success": "gelungen", "against": "gegen"}  # noqa: RUF012
    plans = {"angriff": "Angriff", "anrennen": "Anrennen", "lösen": "Rückzug", "anderes": "Anderes"}  # noqa: RUF012

    def __init__(self, dice):
        self.dice, self.way = dice, dice.choice(["frei", "Attacke", "Zusatzangriff"])
        ini = {name: dice.randint(1, 5) for name in ("Jörg", "Änne", "Klaus", "Ida")}
        self.figures, melee, ties = list(ini), dice.sample(list(ini), 3), dice.sample(list(ini), 4)
        self.old = {"figures": ini, "melee": melee, "ties": ties, "disengage": self.way}
        figures = {name: {"ini": ini[name], "im_nahkampf": name in melee} for name in ini}
        self.new = {"figures": figures, "bei_gleichstand": ties, "einstellung": self.way}

    def step(self, resolver):
        dice, who = self.dice, self.dice.choice(self.figures)
        plan, others = dice.choice(list(self.plans)), [name for name in self.figures if name != who]
        targets = dice.sample(others, dice.randint(1, 2)) if plan in ("angriff", "anrennen") else []
        if who in resolver.declared and dice.random() < 0.8:
            plan, targets = resolver.declared[who].action, list(resolver.declared[who].targets)
        keys = {"target": targets} if targets else {}
        verb, move = ("declares", "ansagen") if dice.random() < 0.4 else ("does", "ausführen")
        if verb == "does":
            keys |= sometimes(dice, 0.08, falls=dice.choice([*targets, who]))
            keys |= {"success": dice.random() < 0.5, "against": dice.choice(others)} if plan == "lösen" else {}
        new = {"who": who, "does": move, "vorhaben": self.plans[plan], **renamed(keys, self.keys)}
        return {"who": who, verb: plan, **keys}, new

    def pairs(self, step, old, new):
        yield (old["round"], old["order"], old["preempts"]), (new["runde"], list(new["gehandelt"]), new["zieht_vor"])
        yield old.get("foiled"), new.get("vereitelt")
        yield old.get("free_attacks", []), list(new.get("zusatzangriffe", []))
        for name in self.figures:
            yield (name in old["melee"], name in old["fallen"]), (new[name]["im_nahkampf"], new[name]["am_boden"])


@pytest.fixture(scope="module")
def books():
    return load_book(PROJECT / "tests/releases/bundled-0.1"), load_book(PROJECT)


def scope_in(book, folder, setting=""):
    """With this setting switched."""
    if setting:
        value = setting[setting.index("=") :]
        [page] = [one for name, one in book.pages.items() if name.startswith(folder) and setting in one.source.text]
        text = page.source.text.replace(setting, setting.replace(value, SWITCHED[value]))
        book = book.with_pages({page.name: Source(page.path, text)})
    return scope_for(book, f"{folder}/index.md")


def source(keys):
    return Source("szene.md", json.dumps(keys, ensure_ascii=False))


def entry(keys):
    data = read_yaml(source(keys))
    return Entry(data, data.entries())


def play(scope, scene):
    return read_scene(source(scene), scope)[1]({})


def told_by_the_resolver(game, scope):
    """Steps in both notations, each with its values or the rule that refuses it. The last one is impossible."""
    resolver = resolver_named(read_yaml(Source("", f"r: {game.resolver}")).entries()["r"])(entry(game.old), scope)
    story, refusals = [], Counter()
    for _ in range(20 * STEPS):
        (old, new), trial = (
            game.step(resolver),
            copy.deepcopy(resolver, {id(scope): scope, id(resolver.scene): resolver.scene}),
        )
        try:
            story.append((old, new, trial.step(entry(old)).values))
            resolver = trial
        except RuleBroken as broken:
            refusals[broken.rule] += 1
            if refusals[broken.rule] <= 3 and sum(isinstance(one[2], str) for one in story) < REFUSALS:
                story.append((old, {**new, "expect": {"refused": broken.rule}}, broken.rule))
        except BookError:
            if len(story) >= STEPS:
                return [*story, (old, new, None)]
        if len(story) > 2 * STEPS:
            break
    return story


@pytest.mark.parametrize("kind", [Sturm, Faint, Reversed])
def test_random_steps_come_out_the_same(books, kind):
    settings = ("", *kind.settings)
    scopes = {setting: [scope_in(book, kind.folder, setting) for book in books] for setting in settings}
    seen = set()
    for seed in range(SEEDS):
        game, (classic, written) = kind(random.Random(seed)), scopes[settings[seed // 2 % len(settings) * (seed % 2)]]
        story = told_by_the_resolver(game, classic)
        played = play(written, {**game.new, "steps": [new for _, new, _ in story]})
        for (old, _, told), step in zip(story, played.steps, strict=False):
            assert (step.turn is None) == isinstance(told, str), (seed, old, told)
            for expected, actual in game.pairs(old, told, step.turn.values) if step.turn and told else ():
                assert expected == actual, (seed, old)
        assert all(one.holds for one in played.comparisons), seed
        stopped = played.stopped_by and played.stopped_by.diagnostics[0]
        assert len(played.steps) == sum(told is not None for _, _, told in story), (seed, story[-1], stopped)
        assert not stopped or stopped.code == "scene-impossible", (seed, story[-1], stopped)
        seen |= {told for _, _, told in story if not isinstance(told, dict)}
    assert seen >= {*kind.refusals, None}


FROZEN = {"who": "Jörg", "does": "Eis", "effect": "starr", "lasts": 100, "immobile": True}
DIFFERENCES = {
    "an effect that stops everybody for very long": (
        Sturm,
        {"sides": {"A": ["Jörg"]}, "steps": [{"mode": "rundenmodus", "begins": "A"}, FROZEN]},
        {
            "figures": ["Jörg"],
            "steps": [
                {"does": "rundenmodus", "beginnt": "Spieler"},
                {**renamed(FROZEN, Sturm.keys), "does": "handlung", "was": "Eis"},
            ],
        },
        (None, "limit-recursion"),
    ),
    "a skill above the maximum that is not used": (
        Faint,
        {"figures": ["Dan"], "skills": {"Dan": {"Mut": 13}}, "steps": [{"does": "abend"}]},
        {"figures": {"Dan": {"fertigkeiten": {"Mut": 13}}}, "steps": [{"does": "abend"}]},
        ("yaml-wrong-value", None),
    ),
    "a key without effect": (
        Reversed,
        {"figures": {"Ida": 3}, "steps": [{"who": "Ida", "does": "lösen", "success": True}]},
        {
            "figures": {"Ida": {"ini": 3}},
            "steps": [{"who": "Ida", "does": "ausführen", "vorhaben": "Rückzug", "gelungen": True}],
        },
        ("scene-unused-key", None),
    ),
}


@pytest.mark.parametrize(("kind", "old", "new", "errors"), DIFFERENCES.values(), ids=DIFFERENCES)
def test_a_listed_difference(books, kind, old, new, errors):
    scenes = {**old, "resolver": kind.resolver}, new
    plays = (play(scope_in(book, kind.folder), scene) for book, scene in zip(books, scenes, strict=True))
    assert tuple(one.stopped_by and one.stopped_by.diagnostics[0].code for one in plays) == errors
