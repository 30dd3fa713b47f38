"""How far a measured share or mean may lie from the true one."""

from __future__ import annotations

from dataclasses import dataclass
from math import exp, lgamma, log, log1p, sqrt
from statistics import NormalDist

from regelwerk.play.playtest.tally import Tally

SHOWN, CLAIMED = 0.95, 0.999
"""The levels of the intervals that readers see, and of those that claims are held against."""
_RARE = 50


@dataclass(frozen=True, slots=True)
class Interval:
    value: float
    low: float
    high: float


def interval(tally: Tally, level: float = SHOWN) -> Interval:
    """Wilson's for a share, Clopper and Pearson's for a rare one, and Student's for a mean."""
    count, mean = tally.count, float(tally.mean)
    if tally.is_share:
        return Interval(mean, *_of_share(int(sum(tally.sums)), count, level))
    variance = float(tally.squares - count * tally.mean**2) / max(1, count - 1)
    reach = _student(level, count - 1) * sqrt(variance / count)
    return Interval(mean, mean - reach, mean + reach)


def difference(old: Tally, new: Tally, level: float = SHOWN) -> Interval:
    """Of two measures from the same seeds. What chance gave to both drops out, group by group."""
    groups = [group for group, counts in enumerate(zip(old.counts, new.counts, strict=True)) if any(counts)]
    was, now = _deviations(old), _deviations(new)
    variance = sum((now[group] - was[group]) ** 2 for group in groups) * len(groups) / max(1, len(groups) - 1)
    change, reach = float(new.mean - old.mean), _student(level, len(groups) - 1) * sqrt(variance)
    return Interval(change, change - reach, change + reach)


def _deviations(tally: Tally) -> list[float]:
    mean, count = tally.mean, tally.count
    return [float(total - mean * runs) / count for total, runs in zip(tally.sums, tally.counts, strict=True)]


def _of_share(hits: int, count: int, level: float) -> tuple[float, float]:
    if hits > count - hits:
        low, high = _of_share(count - hits, count, level)
        return 1 - high, 1 - low
    tail = (1 - level) / 2
    if hits <= _RARE:
        return _chance_with(hits - 1, count, 1 - tail) if hits else 0, _chance_with(hits, count, tail)
    z = NormalDist().inv_cdf(1 - tail)
    middle, reach = hits + z * z / 2, z * sqrt(hits * (count - hits) / count + z * z / 4)
    return (middle - reach) / (count + z * z), (middle + reach) / (count + z * z)


def _chance_with(hits: int, count: int, wanted: float) -> float:
    """The chance of a hit at which at most so many hits are that likely."""
    ways = [lgamma(count + 1) - lgamma(k + 1) - lgamma(count - k + 1) for k in range(hits + 1)]
    low, high = 0.0, 1.0
    for _ in range(40):
        chance = (low + high) / 2
        hit, miss = log(chance), log1p(-chance)
        likely = sum(exp(one + k * hit + (count - k) * miss) for k, one in enumerate(ways))
        low, high = (chance, high) if likely > wanted else (low, chance)
    return (low + high) / 2


def _student(level: float, freedom: int) -> float:
    """The quantile, by Fisher's expansion around the normal one."""
    z, n = NormalDist().inv_cdf((1 + level) / 2), max(1, freedom)
    terms = (
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return z + sum(term / n**power for power, term in enumerate(terms, 1))
