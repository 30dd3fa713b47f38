"""Random fights, against a naive reading of the rules with its own numbers."""

import json
from collections import Counter
from random import Random

NAMES = ["Brakk", "Söldner", "Jörg"]


class Oracle:
    def __init__(self, inis):
        self.ini = dict(inis)
        self.red = dict.fromkeys(inis, 0)
        self.loading = {}
        self.began = set()
        self.attack_on = {}

    def step(self, who, does, vz=6, faster=0, success=True, target=None):
        """The values, or the rule that refuses."""
        now, is_reaction = self.ini[who], does in ("parade", "ausweichen")
        if refusal := self.refuses_reaction(who) if is_reaction else self.refuses_action(who):
            return refusal
        if does == "laden" and who in self.loading:
            return self.load(who, *self.loading.pop(who))
        shortened = vz - faster
        if faster and (2 * shortened < vz or shortened < (1 if does in ("laden", "bewegen") else 3)):
            return "untergrenze"
        if faster or does not in ("laden", "bewegen"):
            self.red[who] = 0 if success else faster
        vz = shortened if success else vz
        if is_reaction:
            self.attack_on[who]["answered"] = True
        else:
            self.began.add((who, now))
        if target:
            self.attack_on[target] = {"start": now, "end": now + vz, "answered": False}
        if does == "laden":
            return self.load(who, 0, vz)
        self.ini[who] += vz
        return self.values(who, self.loading.get(who, (0,))[0])

    def refuses_action(self, who):
        return "ist_am_zug" if any(other < self.ini[who] for other in self.ini.values()) else None

    def refuses_reaction(self, who):
        attack = self.attack_on.get(who)
        if attack and attack["answered"]:
            return "reaktionen_je_handlung"
        if not attack or self.ini[who] > attack["end"]:
            return "darf_reagieren"
        return "gleichzeitig" if (who, attack["start"]) in self.began else None

    def load(self, who, done, total):
        for _ in range(6):
            if done < total:
                done += 1
                self.ini[who] += 1
        if done < total:
            self.loading[who] = done, total
        return self.values(who, done)

    def values(self, who, progress):
        return {"ini": self.ini[who], "end": self.ini[who], "red": self.red[who], "progress": progress}


def random_step(random, oracle):
    does = random.choice(["attacke", "attacke", "attacke", "parade", "ausweichen", "laden", "bewegen"])
    likely = [*oracle.attack_on] if does in ("parade", "ausweichen") else [min(NAMES, key=oracle.ini.get)]
    who = random.choice(likely if likely and random.random() < 0.85 else NAMES)
    step = {"who": who, "does": does}
    if does == "laden" and who in oracle.loading:
        return step
    if does != "ausweichen":
        step["vz"] = random.randint(1, 20) if does == "laden" else random.randint(3, 9)
    if does == "attacke":
        step["target"] = random.choice([name for name in NAMES if name != who])
    return step | {"faster": random.choice([0, 0, 0, 0, 1, 2, 4]), "success": random.random() < 0.7}


def test_the_timeline_agrees_with_the_oracle(complete, play):
    seen = Counter()
    for seed in range(100):
        random = Random(seed)
        inis = {name: random.randint(-2, 2) for name in NAMES}
        oracle, steps = Oracle(inis), []
        for _ in range(14):
            step = random_step(random, oracle)
            result = oracle.step(**step)
            seen[result if isinstance(result, str) else step["does"]] += 1
            steps.append(step | {"expect": {"refused": result} if isinstance(result, str) else result})
        figures = {name: {"ini": ini} for name, ini in inis.items()}
        scene = json.dumps({"figures": figures, "steps": steps}, ensure_ascii=False)
        run = play(complete, scene)
        assert run.stopped_by is None, scene
        assert [one for one in run.comparisons if not one.holds] == [], scene
        assert run.state["ini"] == oracle.ini
    assert len(seen) == 10, "five actions and five refusals"
    assert min(seen.values()) >= 3, seen
