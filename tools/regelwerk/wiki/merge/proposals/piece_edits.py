"""Which pieces of a proposal's page the edits in the wiki concern."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from regelwerk.wiki.merge.texts import merged_text
from regelwerk.wiki.merge.three_way import edits, is_edit, meetings, part
from regelwerk.wiki.merge.translation import Part, Translation, looks, text_of
from regelwerk.wiki.review.changes import without_underlines
from regelwerk.wiki.review.pieces import Piece

_SECTION_OF_THE_PAGE = re.compile(r" ?={4,}")
"""The headings of a rule text are shown below this level."""


@dataclass
class PieceEdits:
    pieces: Sequence[Piece]
    """As the book has them."""
    translation: Translation
    strays: list[tuple[str, str]] = field(default_factory=list)
    """The old and the new text of each edit that no piece takes."""
    _texts: dict[int, list[str]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._parts = [self.translation.parts(piece.markup) for piece in self.pieces]
        self._ours = [one for parts in self._parts for one in parts]
        self._places = [(number, at) for number, parts in enumerate(self._parts) for at in range(len(parts))]

    @property
    def edited(self) -> list[tuple[Piece, str]]:
        """Each piece that was edited, with its new markup."""
        return [(self.pieces[number], "\n\n".join(filter(None, texts))) for number, texts in self._texts.items()]

    def by_position(self, base: list[Part] | None, theirs: list[Part]) -> None:
        """For the page that these pieces make. Without a base, nothing tells who changed what."""
        ours = self._ours
        if base is None:
            changes = edits(looks(ours), looks(theirs))
            self.strays += [(text_of(part(ours, old)), text_of(part(theirs, new))) for old, new in changes if new]
            return
        for meeting in meetings(*map(self._keys, (base, ours, theirs))):
            was, mine, other = part(base, meeting.base), part(ours, meeting.ours), part(theirs, meeting.theirs)
            if self._keys(other) in (self._keys(was), self._keys(mine)):
                continue
            if self._keys(mine) == self._keys(was):
                text, is_clean = text_of(other), True
            else:
                text, is_clean = merged_text(*(without_underlines(text_of(side)) for side in (was, mine, other)))
            if not (is_clean and self._put(meeting.ours, text)):
                self.strays.append((text_of(was), text_of(other)))

    def by_look(self, base: list[Part], theirs: list[Part]) -> None:
        """For a page that shows the same texts in another order."""
        known = [
            look if self.pieces[number].role in ("text", "code") and self._is_alone(number) else ""
            for look, (number, _at) in zip(looks(self._ours), self._places, strict=True)
        ]
        for old, new in edits(looks(base), looks(theirs)):
            wanted = looks(part(base, old or range(max(old.start - 1, 0), old.start)))
            found = [at for at in range(len(known)) if wanted and known[at : at + len(wanted)] == wanted]
            end = found[0] + len(wanted) if len(found) == 1 else None
            text = text_of(part(theirs, new))
            if end is None and len(old) == len(new) == 1 and self._put_into_similar(base[old.start].text, text):
                continue
            if end is None or not self._put(range(end - len(old), end), text):
                present = set(looks(self._ours))
                if not (new and present.issuperset(looks(part(theirs, new)))):
                    self.strays.append((text_of(part(base, old)), text_of(part(theirs, new))))

    def _put_into_similar(self, old: str, new: str) -> bool:
        """A rule text whose examples are worded otherwise by now, or that the book has changed elsewhere."""
        codes = (at for at, (number, _at) in enumerate(self._places) if self.pieces[number].role == "code")
        similar = [at for at in codes if is_edit(old, self._ours[at].text)]
        if len(similar) != 1 or not old.startswith(("<code", "<file", "  ")):
            return False
        text, is_clean = merged_text(old, self._ours[similar[0]].text, new)
        return is_clean and self._put(range(similar[0], similar[0] + 1), text)

    def _is_alone(self, number: int) -> bool:
        """A rule text is found by its markup, since the page in question never showed it rendered."""
        piece = self.pieces[number]
        return piece.role == "code" or not piece.excerpts[0].patch

    def _keys(self, parts: Sequence[Part]) -> list[str]:
        """The marks on changed words shift with every edit, and are none themselves."""
        return [
            "".join(looks(self.translation.parts(without_underlines(one.text)))) if "__" in one.text else one.look
            for one in parts
        ]

    def _put(self, stretch: range, text: str) -> bool:
        places = part(self._places, stretch)
        numbers = {number for number, _at in places} if places else self._takers(stretch.start)
        if not numbers or (text and len(numbers) > 1) or not all(self._takes(number, text) for number in numbers):
            return False
        for number in numbers:  # each part has a slot before it, and the last one after it too
            slots = ["", *(slot for one in self._parts[number] for slot in (one.text, ""))]
            self._texts.setdefault(number, slots)
        for number, at in places:
            self._texts[number][2 * at + 1] = ""
        number = min(numbers)
        at = sum(one == number for one, _at in self._places[: stretch.start])
        self._texts[number][2 * at + bool(places)] = text
        return True

    def _takers(self, index: int) -> set[int]:
        """New text between two pieces goes on with the first, if that takes it."""
        above = self._places[index - 1][0] if index else 0
        below = self._places[index][0] if index < len(self._places) else len(self.pieces) - 1
        found = (
            number for number in range(above, below + 1) if self.pieces[number].role in ("text", "underlined text")
        )
        return {number} if (number := next(found, None)) is not None else set()

    def _takes(self, number: int, text: str) -> bool:
        piece = self.pieces[number]
        if piece.role in ("fixed", "notes"):
            return False
        is_rule_text = piece.role != "title" and (piece.excerpts[0].patch or piece.excerpts[0].unplaced)
        return not (is_rule_text and any(_SECTION_OF_THE_PAGE.match(one.text) for one in self.translation.parts(text)))
