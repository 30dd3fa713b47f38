"""Repeating an edit, word by word, in a text that says the same in another spelling.

The wiki's text before and after an edit, both as Markdown, show what was changed. The author's own Markdown has
other line breaks, bullets and padding, and claims. Only the changed words are retyped there. The result is a guess,
which the caller must verify.
"""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from regelwerk.document.differences import Change, differences, matches
from regelwerk.document.source import Span

NO_MARK = "\0"
"""Put before a word at the start of a line, it keeps `6.` from being taken for the mark of a list."""
_WORD = re.compile(
    r"(?P<gap>(?:[ \t\0]++|\n(?:[ \t>]|[-*+] |\d{1,9}[.)] )*+)*+)(?P<word>-{3,}|\d+(?:[.,]\d+)+|\w+|[^ \t\n\0]|\Z)"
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
    gaps = _line_starts(old, ours, place)
    is_padded = "  |" in source
    result = [word.gap + word.text for word in ours]
    old_keys, new_keys = ([(word.spacing, word.key) for word in words] for words in (old, new))
    for i, k in matches(old_keys, new_keys).items():
        if i in place and "\n" in old[i].gap and ours[place[i]].gap == old[i].gap:
            result[place[i]] = new[k].gap + ours[place[i]].text  # a numbered list counts on
    for removed, added in _by_whole_lines(old_keys, new_keys):
        typed = [_respaced(new[k], gaps, is_padded) + new[k].text for k in added]
        if removed and removed[0] in place and removed[-1] in place:
            first, last = place[removed[0]], place[removed[-1]]
            if added and new[added[0]].spacing == old[removed[0]].spacing:
                typed[0] = ours[first].gap + new[added[0]].text
            grown = len("".join(typed)) - len("".join(result[first : last + 1]))
            result[first : last + 1] = ["".join(typed), *[""] * (last - first)]
            if is_padded and added and "\n" not in result[first]:
                _keep_width(result, first, last + 1, grown)
        elif removed:
            return None
        elif removed.start in place and (removed.start - 1 not in place or typed[0].startswith("\n")):
            result[place[removed.start]] = "".join(typed) + result[place[removed.start]]
        elif removed.start - 1 in place:
            result[place[removed.start - 1]] += "".join(typed)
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
            continue
        is_cut = (head > 0 and new[start].text != old[first].text) or (tail > 0 and new[stop].text != old[last].text)
        is_other_text = stop - start > last - first + 1 and not any(i in place for i in range(first, last + 1))
        yield None if is_cut or is_other_text else Span(new[start].start + max(head, 0), new[stop].end - max(tail, 0))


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
    old_lines, new_lines = _single_lines(old), _single_lines(new)
    moved = {i: k for key in old_lines.keys() & new_lines for i, k in zip(old_lines[key], new_lines[key], strict=True)}
    taken = set(moved.values())
    return {i: k for i, k in place.items() if k not in taken} | moved


def _single_lines(words: Sequence[Word]) -> dict[tuple[str, ...], range]:
    """The lines that occur once. Such a line is the same wherever it has moved, as in a table that was sorted."""
    starts = [index for index, word in enumerate(words[:-1]) if index == 0 or "\n" in word.gap]
    lines = [(tuple(word.key for word in words[a:b]), range(a, b)) for a, b in pairwise([*starts, len(words) - 1])]
    uses = Counter(key for key, _ in lines)
    return {key: line for key, line in lines if uses[key] == 1}


def _words(text: str) -> list[Word]:
    """The last one is empty, and holds the blanks at the end."""
    words = []
    for found in _WORD.finditer(text):
        words.append(Word(found["gap"], found["word"], found.start("word")))
        if not found["word"]:
            break
    return words


def _by_whole_lines(old: Sequence[tuple[str, str]], new: Sequence[tuple[str, str]]) -> Iterator[Change]:
    """A new row starts and ends as its neighbours do, so the comparison may find it a few words early or late."""
    changes, done = differences(old, new), 0
    for (removed, added), limit in zip(changes, [*(one.old.start for one in changes[1:]), len(old) - 1], strict=False):
        if not removed:
            shifts = _shifts(new, added, range(done - removed.start, limit - removed.start + 1))
            shift = next((n for n in shifts if "\n" in new[added.start + n][0]), 0)
            removed, added = (range(one.start + shift, one.stop + shift) for one in (removed, added))
        yield Change(removed, added)
        done = removed.stop


def _shifts(entries: Sequence[object], added: range, room: range) -> Iterator[int]:
    """By how much a stretch can slide and still leave the same entries around it."""
    yield 0
    yield from takewhile(lambda n: entries[added.start + n] == entries[added.stop + n], range(-1, room.start - 1, -1))
    yield from takewhile(lambda n: entries[added.start + n - 1] == entries[added.stop + n - 1], range(1, room.stop))


def _line_starts(old: Sequence[Word], ours: Sequence[Word], place: dict[int, int]) -> dict[str, str]:
    """How the author starts each kind of line."""
    gaps = {old[i].spacing: ours[k].gap for i, k in reversed(place.items()) if i and "\n" in old[i].gap}
    if 0 in place and old[0].spacing != "\n":
        gaps.setdefault(old[0].spacing, ours[place[0]].gap)
    return gaps


def _respaced(word: Word, gaps: dict[str, str], is_padded: bool) -> str:
    if "\n" not in word.gap:
        return word.gap if is_padded else word.spacing
    earlier, _, last = word.spacing.rpartition("\n")
    like = gaps.get(f"\n{last}", "") if earlier else ""  # a new paragraph starts as a new line does, after an empty one
    gap = gaps.get(word.spacing, like.rstrip(" ") + like[like.rfind("\n") :] if "\n" in like else word.gap)
    number = re.search(r"\d+", word.gap)
    return re.sub(r"\n{3,}", "\n\n", re.sub(r"\d+", number[0], gap) if number else gap)


def _keep_width(pieces: list[str], edited: int, following: int, grown: int) -> None:
    """In a table that is lined up, a cell's padding makes room."""
    for index in (following, edited):
        blanks = len(pieces[index]) - len(text := pieces[index].lstrip(" "))
        if blanks > 1 and (index == edited or text == "|"):
            pieces[index] = " " * max(1, blanks - grown) + text
            return
