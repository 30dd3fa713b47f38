"""Random fights, played by the classic resolver on the released rules."""

import json
import pickle
from random import Random

from regelwerk.book.scope import scope_for
from regelwerk.document.diagnostics import BookError
from regelwerk.document.source import Source
from regelwerk.document.yaml_reader import read_yaml
from regelwerk.messages import speaking
from regelwerk.resolvers.base import Entry, RuleBroken
from regelwerk.resolvers.classic.timeline import Timeline

NAMES = ["Brakk", "Söldner", "Silja", "Jörg"]
ACTIONS = [
    *["attacke"] * 5,
    *["bewegen", "gegner_umstoßen", "laden", "schuss"] * 2,
    *("zielen", "rückzug_decken", "orientieren", "probe", "zaubern", "ruf"),
]
DEFENCES = ["parade", "parade", "abwehr", "ausweichen"]
WEAPONS = ["Armbrust", "gespannter Bogen", "Wurfwaffe", "ungespannter Bogen"]
EVENTS = {"4": ["gives_up"], "7": ["wounded", "drops"], "8": ["joins", "stands_up", "loses_sight"]}


def entry(keys):
    data = read_yaml(Source("", json.dumps(keys, ensure_ascii=False)))
    return Entry(data, data.entries())


class Fight:
    """`played` holds each step with its turn and markers, or with the rule that refuses it."""

    def __init__(self, book, seed):
        self.random, self.applied, self.scope = Random(seed), book.applied, scope_for(book, "spielregeln/index.md")
        self.names = NAMES[: self.random.randint(2, 4)]
        self.scene = self.opening()
        self.resolver = Timeline(entry(self.scene), self.scope)
        self.played, self.aiming, self.unloaded = [], set(), set()

    @property
    def board(self):
        return self.resolver.board

    def play(self, step):
        """A step that the resolver takes for an error is left out, and so are those that are known to differ."""
        if self.lacks_ammunition(step) or ("1" not in self.applied and self.is_pushed_in_tie(step["who"])):
            return
        before, keys = pickle.dumps(self.board), entry(step | self.remembered(step))
        try:
            with speaking("de"):
                turn = self.resolver.step(keys)
            if keys.asked >= keys.fields.keys():
                self.played.append((step, turn, self.resolver.markers()))
                self.remember(step, turn)
                return
        except RuleBroken as broken:
            self.played.append((step, broken.rule, None))
        except BookError:
            pass
        self.resolver.board = pickle.loads(before)

    def remembered(self, step):
        """The procedures need no `aimed`."""
        return {"aimed": True} if step.get("does") == "schuss" and step["who"] in self.aiming else {}

    def remember(self, step, turn):
        if step.get("does") == "zielen" and turn.values["done"]:
            self.aiming.add(step["who"])
        elif step.get("does") == "schuss":
            self.aiming.discard(step["who"])
        elif step.get("does") == "laden":
            (self.unloaded.discard if turn.values["done"] else self.unloaded.add)(step["who"])

    def lacks_ammunition(self, step):
        shoots = "schuss" in (step.get("does"), step.get("holds")) or step.get("weapon") in WEAPONS
        return shoots and step["who"] in self.unloaded

    def is_pushed_in_tie(self, who):
        figure = self.board.figures[who]
        return figure.stagger and figure.stagger.deed.start == figure.ini - figure.stagger.vz == self.board.now

    def sometimes(self, share, needs=None, **keys):
        return keys if self.random.random() < share and needs in (None, *self.applied) else {}

    def opening(self):
        random, (*_, last) = self.random, self.names
        return {
            "figures": {name: random.randint(-2, 4) for name in self.names},
            **self.sometimes(0.3, "1", advantage={name: random.randint(0, 1) for name in self.names}),
            **(self.sometimes(0.25, "6", unaware=[last]) or self.sometimes(0.2, surprised=[last])),
        }

    def step(self):
        random, board = self.random, self.board
        kind, anyone = random.random(), random.choice(self.names)
        holders = [name for name, one in board.figures.items() if one.hold or (one.stagger and one.stagger.hold)]
        if kind < 0.08 and (events := [one for key in EVENTS if key in self.applied for one in EVENTS[key]]):
            return self.event(random.choice(events), holders, anyone)
        if kind < 0.4 and board.deeds:
            return self.reaction(random.choice(board.deeds[-2:]), anyone)
        if kind < 0.65 and holders:
            return self.held(random.choice(holders))
        likely = board.opening.attackers if board.opening else board.next_up()
        return self.action(random.choice(likely).name if likely and random.random() < 0.9 else anyone)

    def event(self, event, holders, anyone):
        if event == "gives_up":
            at = self.random.choice([one.ini for one in self.board.figures.values()])
            return {"who": self.random.choice([*holders, anyone]), "event": event} | self.sometimes(0.4, at=at)
        step = {"who": anyone, "event": event}
        return step | {"vz": self.random.randint(4, 7)} if event == "loses_sight" else step

    def other(self, *names):
        return self.random.choice([name for name in self.names if name not in names] or self.names)

    def reaction(self, deed, anyone):
        random, some = self.random, self.sometimes
        if "3" in self.applied and random.random() < (0.1 if deed.target else 0.8):
            step = {"who": self.other(deed.figure.name), "does": "gelegenheitsangriff"}
            step |= some(0.1, armed=False) | some(0.05, noticed=False)
        elif "12.2" in self.applied and deed.target and random.random() < 0.25:
            does = random.choice(["parade", *["parade_für_verbündete"] * 4])
            step = {"who": self.other(deed.figure.name, deed.target.name), "does": does, "ally": deed.target.name}
            step |= some(0.2, distance=2) | some(0.3, weapon="Stab")
        else:
            step = {"who": deed.target.name if deed.target else anyone, "does": random.choice(DEFENCES)}
        return step | some(0.3, target=deed.figure.name) | self.check(step["does"])

    def held(self, who):
        random, some, hold = self.random, self.sometimes, self.board.figures[who].hold
        does = hold.held.name if hold and hold.held and random.random() < 0.9 else None
        trigger = some(0.7, by=self.other(who)) | some(0.3, at=self.board.now + random.randint(-1, 3))
        trigger |= some(0.5, eg=random.randint(1, 4)) or some(0.3, mg=1) or some(0.2, mishap=True)
        trigger |= some(0.25, "5", meters=2, **some(0.5, gait=random.choice(["gehen", "laufen", "rennen"])))
        return self.doing(who, does or random.choice(ACTIONS)) | some(0.93, trigger=trigger)

    def action(self, who):
        random, some, figure = self.random, self.sometimes, self.board.figures[who]
        if figure.is_disoriented and random.random() < 0.8:
            return self.doing(who, "orientieren")
        if figure.works and random.random() < 0.6:
            does = random.choice([*figure.works])
            return {"who": who, "does": does} | some(0.1, faster=1) | some(0.1, success=random.random() < 0.5)
        if "4" in self.applied and random.random() < 0.25:
            step = {"who": who, "does": "bereithalten"} | some(0.3, weapon=random.choice(WEAPONS))
            return step | some(0.4, holds=random.choice(ACTIONS)) | some(0.05, prepared=False)
        return self.doing(who, random.choice(ACTIONS)) | some(0.02, "4", trigger={})

    def doing(self, who, does):
        random, some = self.random, self.sometimes
        step = {"who": who, "does": does} | self.check(does)
        step |= some(0.05, "10", **{"with": random.choice([["ruf"], ["ruf", "faktenwissen"], ["zielen"]])})
        if does in ("attacke", "schuss", "gegner_umstoßen", "zaubern"):
            step |= some(0.7 if len(self.names) == 2 else 1, target=self.other(who))
            step |= some(0.1, "6", unseen=True) | some(0.15, "6", behind=True)
        if does in ("attacke", "bewegen"):
            step |= some(0.7 if does == "bewegen" else 0.2, meters=random.randint(0, 6))
            step |= some(0.4, "3", **{random.choice(["leaves", "passes", "enters"]): [self.other(who)]})
        if does == "bewegen":
            step |= some(0.2, "3", retreat=True, **some(0.5, gs=6)) or some(0.2, "3", full_speed=True)
            step |= some(0.4, "1", field="Tür", **some(0.5, wins=random.random() < 0.5))
        if does == "gegner_umstoßen":
            step |= some(0.5, falls=True) | some(0.1, "11", distance=2)
        if does == "rückzug_decken":
            step |= {"ally": self.other(who)} | some(0.1, "11", consent=False) | some(0.1, "11", distance=2)
        return step | (some(0.4, "7", calm=True) if does in ("laden", "probe") else {})

    def check(self, does):
        random, some = self.random, self.sometimes
        is_open = self.scope.action(does, at=entry({}).location).vz is None and (
            does != "bewegen" or random.random() < 0.3
        )
        return {
            **({"vz": random.randint(2, 16 if does in ("laden", "probe", "zaubern") else 9)} if is_open else {}),
            **(some(0.3, eg=random.randint(1, 7)) or some(0.1, mg=2) or some(0.15, success=False)),
            **some(0.2, faster=random.randint(1, 4)),
            **some(0.05, style=2),
            **some(0.05, sight=-1),
            **some(0.25 if does in ("attacke", "parade") else 0.02, "12.1", feint=2),
        }
