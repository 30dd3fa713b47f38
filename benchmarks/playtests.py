"""A playtest beside the loop that a designer would write for the same duel: CPU time, cores used, and memory."""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from books import write

PAGE = """# Duell

```procedure
figure lp = 10
figure angriff = 0
figure abwehr = 8
figure geblendet = false
figure züge = 0
state runde = 1

before any:
    needs steht: who.lp > 0
    needs ein_zug_je_runde: who.züge < runde

after any:
    who.züge += 1
    if all(f.züge == runde or f.lp <= 0 for f in figures):
        runde += 1

move schlag(target, bonus = 0):
    roll wurf = 2W6
    let schaden = 0
    if wurf + who.angriff + bonus >= target.abwehr:
        roll wucht = W6
        schaden = wucht
    target.lp −= schaden

move blenden(target):
    target.geblendet = true
    let ende = runde + 2
    once runde >= ende:
        target.geblendet = false

before schlag:
    if who.geblendet:
        bonus += malus
```

```rules
malus = −3
```

```playtest
name: duell
figures:
  Alrun: {lp: 14, angriff: 2, abwehr: 9}
  Ork: {lp: 16, angriff: 1}
tactics:
  - {who: Alrun, does: blenden, target: Ork, if: runde == 1}
  - {who: Alrun, does: schlag, target: Ork}
  - {who: Ork, does: schlag, target: Alrun}
until: Alrun.lp <= 0 or Ork.lp <= 0
measures:
  sieg: Alrun.lp > 0
  züge: Alrun.züge
```
"""


def plain_loop(runs: int) -> float:
    """The share of wins. Alrun spends her first turn on sand, which costs the orc 3 for two rounds."""
    die, wins = random.Random(1).randint, 0
    for _ in range(runs):
        alrun, orc, rounds = 14, 16, 0
        while alrun > 0 and orc > 0:
            rounds += 1
            if rounds > 1 and die(1, 6) + die(1, 6) + 2 >= 8:
                orc -= die(1, 6)
            if orc > 0 and die(1, 6) + die(1, 6) + (1 if rounds > 2 else -2) >= 9:
                alrun -= die(1, 6)
        wins += alrun > 0
    return wins / runs


def command(book: Path, runs: int) -> tuple[float, float, float, float]:
    """The share of wins, CPU seconds of all its processes, wall seconds, and the megabytes of the largest."""
    arguments = ["-C", book, "playtest", "duell", "--no-cache", "--format", "json", "--runs", str(runs)]
    started = time.perf_counter()
    with subprocess.Popen([sys.executable, "-m", "regelwerk", *arguments], stdout=subprocess.PIPE) as process:
        output = process.stdout.read()
        _, _, usage = os.wait4(process.pid, 0)
    share = json.loads(output)["playtests"][0]["measures"]["sieg"]["value"]
    return share, usage.ru_utime + usage.ru_stime, time.perf_counter() - started, usage.ru_maxrss / 1024


def report(rounds: int, runs: int = 200_000) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        write(Path(scratch, "rules/index.md"), PAGE)
        plain, ours = [], []
        for _ in range(rounds):
            started = time.process_time()
            expected = plain_loop(runs)
            plain.append(time.process_time() - started)
            ours.append(command(Path(scratch), runs))
        small = command(Path(scratch), runs // 20)
    share, cpu, wall, megabytes = min(ours, key=lambda one: one[1])
    if abs(share - expected) > 0.01:
        sys.exit(f"The two play different games: {share} beside {expected}.")
    print(f"{runs:,} runs, beside a plain loop: {cpu / min(plain):.1f}x the CPU time ({cpu:.1f} s, {min(plain):.1f} s)")
    print(f"  {cpu / wall:.1f} cores in use; {megabytes:.0f} MB, beside {small[3]:.0f} MB for {runs // 20:,} runs")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    report(parser.parse_args().rounds)
