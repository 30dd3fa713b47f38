"""Which proposal has added or removed each word of a patched page."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from regelwerk.document.differences import matches
from regelwerk.proposals.steps import Step

WORD = re.compile(r"\d+(?:[.,]\d+)*+[^\S\n]?%|\d+(?:[.,]\d+)+|\w+|\S")


@dataclass(frozen=True, slots=True)
class Authorship:
    removed: Sequence[str]
    """For each character of the page before all steps, a proposal's id or the empty text."""
    added: Sequence[str]
    """The same for the page after them."""
    words: dict[str, set[str]]
    """By id, all that it has added or removed."""


def authorship(steps: Sequence[Step]) -> Authorship:
    """For the steps on one page. A word that a patch merely types again stays whose it was."""
    origins: list[int | str] = list(range(len(steps[0].before.source.text)))  # an old offset, or an id
    removed = [""] * len(origins)
    words: dict[str, set[str]] = defaultdict(set)
    for step in steps:
        author = step.patch.proposal
        for change in reversed(step.replacements):
            start, end = change.span
            old, new = [*WORD.finditer(step.before.source.text, start, end)], [*WORD.finditer(change.text.text)]
            kept = matches([word[0] for word in old], [word[0] for word in new])
            typed: list[int | str] = [author] * len(change.text.text)
            for at, to in kept.items():
                typed[slice(*new[to].span())] = origins[slice(*old[at].span())]
            for origin in {*origins[start:end]}.difference(typed):
                if isinstance(origin, int):
                    removed[origin] = author
            origins[start:end] = typed
            for side, same in ((old, kept.keys()), (new, {*kept.values()})):
                words[author].update(word[0] for at, word in enumerate(side) if at not in same)
    return Authorship(removed, [one if isinstance(one, str) else "" for one in origins], words)
