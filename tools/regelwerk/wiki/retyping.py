"""Repeating an edit, word by word, in a text that says the same in another spelling.

The wiki's text before and after an edit, both as Markdown, show what was changed. The author's own Markdown has
other line breaks, bullets and padding, and claims. Only the changed words are retyped there. The result is a guess,
which the caller must verify.
"""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from regelwerk.document.source import Span
from regelwerk.wiki.differences import differences, matches

_WORD = re.compile(
    r"(?P<gap>(?:[ \t]++|\n(?:[ \t>]|[-*+] |\d{1,9}[.)] )*+)*+)(?P<word>-{3,}|\d+(?:[.,]\d+)+|\w+|[^ \t\n]|\Z)"
)
_NUMBER = re.compile(r"[\d.,½⅓⅔¼¾]*[\d½⅓⅔¼¾]|[IVX]+")


class Word(NamedTuple):
    gap: str
    """The blanks before it and, at the start of a line, the marks of lists and quotes."""
    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def key(self) -> str:
        return "---" if self.text.startswith("---") else self.text

    @property
    def spacing(self) -> str:
        return re.sub(r"\d+", "1", self.gap) if "\n" in self.gap else self.gap[:1]


def retyped(source: str, before: str, after: str) -> str | None:
    """`source` with the edit that leads from `before` to `after`, or None if the edited words are not in it."""
    ours, old, new = (_words("\n" + text) for text in (source, before, after))
    place = matches([word.key for word in old], [word.key for word in ours])
    gaps = {old[i].spacing: ours[k].gap for i, k in reversed(place.items()) if i and "\n" in old[i].gap}
    if 0 in place and old[0].spacing != "\n":
        gaps.setdefault(old[0].spacing, ours[place[0]].gap)
    result = [word.gap + word.text for word in ours]
    old_keys, new_keys = ([(word.spacing, word.key) for word in words] for words in (old, new))
    for i, k in matches(old_keys, new_keys).items():
        if i in place and "\n" in old[i].gap and ours[place[i]].gap == old[i].gap:
            result[place[i]] = new[k].gap + ours[place[i]].text  # a numbered list counts on
    for removed, added in differences(old_keys, new_keys):
        typed = [_respaced(new[k], gaps) + new[k].text for k in added]
        if not removed:
            after_previous = removed.start - 1 in place and not typed[0].startswith("\n")
            if removed.start in place and not after_previous:
                result[place[removed.start]] = "".join(typed) + result[place[removed.start]]
            elif removed.start - 1 in place:
                result[place[removed.start - 1]] += "".join(typed)
            else:
                return None
        elif removed[0] in place and removed[-1] in place:
            first, last = place[removed[0]], place[removed[-1]]
            if added and new[added[0]].spacing == old[removed[0]].spacing:
                typed[0] = ours[first].gap + new[added[0]].text
            result[first : last + 1] = ["".join(typed), *[""] * (last - first)]
        else:
            return None
    return "".join(result).removeprefix("\n")


def followed(spans: Iterable[Span], before: str, after: str) -> Iterator[Span | None]:
    """Where each span of `before` stands in `after`. None if an edit ran across one of its ends."""
    old, new = _words(before), _words(after)
    place = _places(old, new)
    starts, ends = [word.start for word in old], [word.end for word in old]
    for span in spans:
        first, last = bisect_right(ends, span.start), bisect_left(starts, span.end) - 1
        if first > last:
            yield None
            continue
        head, tail = span.start - old[first].start, old[last].end - span.end
        start = place.get(first, place[first - 1] + 1 if first - 1 in place else None)
        stop = place.get(last, place[last + 1] - 1 if last + 1 in place else None)
        if start is None or stop is None or start > stop:
            yield None
        elif (head > 0 and new[start].text != old[first].text) or (tail > 0 and new[stop].text != old[last].text):
            yield None
        elif not any(i in place for i in range(first, last + 1)) and stop - start > last - first + 1:
            yield None
        else:
            yield Span(new[start].start + max(head, 0), new[stop].end - max(tail, 0))


def _places(old: Sequence[Word], new: Sequence[Word]) -> dict[int, int]:
    """Among the words that changed, a number is taken to have become the number at its place."""
    old_keys, new_keys = [word.key for word in old], [word.key for word in new]
    place = {-1: -1} | matches(old_keys, new_keys)
    for removed, added in differences(old_keys, new_keys):
        kinds = (
            ["0" if _NUMBER.fullmatch(keys[index]) else keys[index] for index in indexes]
            for keys, indexes in ((old_keys, removed), (new_keys, added))
        )
        place.update((removed[i], added[k]) for i, k in matches(*kinds).items())
    return place


def _words(text: str) -> list[Word]:
    """The last one is empty, and holds the blanks at the end."""
    words = []
    for found in _WORD.finditer(text):
        words.append(Word(found["gap"], found["word"], found.start("word")))
        if not found["word"]:
            break
    return words


def _respaced(word: Word, gaps: dict[str, str]) -> str:
    """A new line starts as the author starts such lines."""
    gap = gaps.get(word.spacing, word.gap)
    number = re.search(r"\d+", word.gap)
    return re.sub(r"\d+", number[0], gap) if number else gap
