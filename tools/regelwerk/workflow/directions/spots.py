"""The spots on a page that one phrase allows for a text, each with the keys of its patch."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from regelwerk.document import tree
from regelwerk.document.walk import plain_text
from regelwerk.proposals.patch_writer import Keys, block_keys, keys_around, names_of
from regelwerk.workflow.directions.phrases import Phrase
from regelwerk.workflow.directions.referents import Referent


class Spot(NamedTuple):
    position: tuple[int, int, str]
    """The first block that goes and the first that stays, which are the same for a gap; and a block's own edge."""
    keys: Keys


def has_head(table: tree.Table) -> bool:
    """Not if its first line is empty, as that of rows which were converted by themselves."""
    return all(cell.header for row in table.children[:1] for cell in row.children)


@dataclass(frozen=True, slots=True)
class Spots:
    blocks: Sequence[tree.Block]
    text: Sequence[tree.Block]

    def of(self, phrase: Phrase, meant: Referent) -> Iterator[Spot]:
        relation, first = phrase.relation, meant.blocks.start
        is_container = meant.kind in ("section", "page")
        if relation in ("replace", "delete"):
            if phrase.kind != "heading":
                yield from (spot for end in meant.ends for spot in self.replacing(meant, end))
        elif relation == "before":
            yield from self._gap(first, meant, "before")
        elif is_container and (relation == "start" or (relation == "under" and phrase.is_direct)):
            yield from self._start(meant)
        elif is_container and relation == "after" and phrase.kind == "heading":
            yield from self._start(meant)
            if self._is_section and not phrase.is_direct:
                yield from self._gap(meant.blocks.stop, meant, "after")
        elif relation == "after" or (relation == "under" and not is_container):
            for end in meant.ends:
                last = meant if end == meant.blocks.stop else Referent("block", range(end - 1, end), ())
                yield from self._gap(end, last, "after")
        elif is_container and relation == "end":
            yield from self._gap(meant.blocks.stop, meant, "end")
            if not self._is_section and meant.kind == "section":  # or at the end of its own text
                yield from list(self.within(meant, sections=True))[:-1][:1]
        elif is_container:
            yield from self.within(meant, self._is_section)
        elif meant.kind == "part" or self._extends(self.blocks[meant.blocks.stop - 1]):
            for do in (relation,) if relation in ("start", "end") else ("end", "start"):
                yield from (Spot((first, first, do), spot.keys) for spot in self._gap(first, meant, do))

    def within(self, meant: Referent, sections: bool) -> Iterator[Spot]:
        """A new section would take over all text below it, so it can only stand above a heading."""
        for at in meant.blocks[1:]:
            if isinstance(self.blocks[at], tree.Heading):
                yield from self._gap(at, Referent("section", range(at, at), ()), "before")
            elif not sections:
                yield from self._gap(at, Referent("block", range(at, at), ()), "before")
        yield from self._gap(meant.blocks.stop, meant, "end")

    def replacing(self, meant: Referent, end: int) -> Iterator[Spot]:
        first = meant.blocks.start
        until = (
            {}
            if end == meant.blocks.stop
            else {"until": next(names_of(self.blocks[end : end + 1]), "")}
            if end < len(self.blocks)
            else None
        )
        keys = self._keys(meant)
        yield Spot((first, end, ""), {} if keys is None or until is None else {**keys, "do": "replace", **until})

    @property
    def _is_section(self) -> bool:
        return any(isinstance(block, tree.Heading) for block in self.text[:1])

    def _extends(self, block: tree.Block) -> bool:
        """A table's head is not added, so it must say nothing new."""
        if len(self.text) != 1 or type(new := self.text[0]) is not type(block):
            return False
        if isinstance(new, tree.Table) and isinstance(block, tree.Table):
            return not has_head(new) or plain_text(new.children[:1]) == plain_text(block.children[:1])
        return isinstance(block, tree.List | tree.Paragraph)

    def _start(self, meant: Referent) -> Iterator[Spot]:
        has_heading = bool(meant.blocks) and isinstance(self.blocks[meant.blocks.start], tree.Heading)
        yield from self._gap(meant.blocks.start + has_heading, meant, "start")
        if self._is_section:  # or as its first subsection
            first = next(self.within(meant, sections=True))
            yield from [first] * (first.position[0] != meant.blocks.start + has_heading)

    def _gap(self, at: int, meant: Referent, do: str) -> Iterator[Spot]:
        """Without keys where no patch can name the block. It still counts as a reading."""
        keys = self._keys(meant)
        yield Spot((at, at, ""), {} if keys is None else {**keys, "do": do})

    def _keys(self, meant: Referent) -> Keys | None:
        if meant.kind == "block":
            return block_keys(self.blocks, meant.blocks.start)
        if meant.kind == "section":
            return keys_around(self.blocks, meant.blocks.start)
        return {"part": meant.part} if meant.part else {}
