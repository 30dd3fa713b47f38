"""A patch as it is typed into a proposal, and the keys that name a place on a page."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from regelwerk.document import tree
from regelwerk.document.source import Source
from regelwerk.document.walk import find, plain_text
from regelwerk.document.yaml_writer import yaml_lines, yaml_text
from regelwerk.proposals.model import BlockKind, Patch
from regelwerk.proposals.parts import body_blocks
from regelwerk.proposals.patch_reader import read_patch
from regelwerk.proposals.places import candidates, defined_names, is_meant, matching_sections, paths_of, title_of

Keys = dict[str, str]

_KINDS: tuple[BlockKind, ...] = ("paragraph", "list", "table", "block")
_BARE_KEYS = ("do", "occurrence", "level", "count", "item", "seen")
_FIRST_WORDS = (4, 6, 9, 14, 25)


@dataclass(frozen=True, slots=True)
class WrittenPatch:
    keys: Mapping[str, str]
    """In their order, and not yet quoted."""
    body: str = ""

    @property
    def text(self) -> str:
        """The whole fence, without a last line end."""
        lines = [f"{key}: {_value(key, value)}" for key, value in self.keys.items()]
        if self.keys.get("do") != "substitute":
            lines += filter(None, ["---", self.body])
        return fenced("patch", "\n".join(lines))

    def with_keys(self, **keys: str) -> WrittenPatch:
        return replace(self, keys={**self.keys, **keys})

    def read(self, proposal: str, path: str = "") -> Patch:
        """As it would be read from that proposal's file."""
        source = Source(path, self.text + "\n")
        return read_patch(proposal, next(find(tree.Document(body_blocks(source)), tree.Executable)), source)


def fenced(label: str, text: str) -> str:
    fence = "`" * max([4, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{label}\n{text}\n{fence}"


def section_keys(blocks: Sequence[tree.Block], index: int) -> Keys:
    """For the heading at this index among a page's blocks: the shortest path that fits no other."""
    headings = [(at, block) for at, block in enumerate(blocks) if isinstance(block, tree.Heading)]
    paths = paths_of((one.level, title_of(one)) for _, one in headings)
    named = [(path, at) for path, (at, _) in zip(paths, headings, strict=True)]
    path = next(path for path, at in named if at == index)
    for steps in (path[-1:], *((above, path[-1]) for above in reversed(path[:-1])), path):
        wanted = " > ".join(steps)
        if [at for _, at in matching_sections(named, wanted)] == [index]:
            return {"section": wanted}
    found = [at for _, at in matching_sections(named, path[-1])]
    return {"section": path[-1], "occurrence": str(found.index(index) + 1 if index in found else 1)}


def headings_above(blocks: Sequence[tree.Block], index: int) -> list[int]:
    """The indexes of the headings whose sections hold this block, the nearest first. A heading holds itself."""
    found, level = [], 7
    for at in range(min(index, len(blocks) - 1), -1, -1):
        if isinstance(block := blocks[at], tree.Heading) and block.level < level:
            found.append(at)
            level = block.level
    return found


def section_end(blocks: Sequence[tree.Block], index: int) -> int:
    """The index behind the last block of the section whose heading has this one."""
    level = getattr(blocks[index], "level", 0)
    later = range(index + 1, len(blocks))
    return next((at for at in later if isinstance(one := blocks[at], tree.Heading) and one.level <= level), len(blocks))


def keys_around(blocks: Sequence[tree.Block], index: int) -> Keys:
    """For the section that holds this block. The page's title is left out, since it says no more than `page`."""
    above = headings_above(blocks, index)
    return section_keys(blocks, above[0]) if above and not is_whole_page(blocks, above[0]) else {}


def is_whole_page(blocks: Sequence[tree.Block], index: int) -> bool:
    return index == 0 and getattr(blocks[0], "level", 0) == 1 and section_end(blocks, 0) == len(blocks)


def block_keys(blocks: Sequence[tree.Block], index: int) -> Keys | None:
    """For the block at this index. None for what no patch can name, such as a quote or a rule."""
    keys, block = keys_around(blocks, index), blocks[index]
    start = headings_above(blocks, index)[0] if keys else 0
    near = blocks[start : section_end(blocks, start)] if keys else blocks
    for kind in _KINDS:
        runs = candidates(near, kind)
        if (number := next((at for at, run in enumerate(runs) if any(one is block for one in run)), None)) is None:
            continue
        for name in names_of(runs[number]):
            if [at for at, run in enumerate(runs) if is_meant(run, name)] == [number]:
                return {**keys, kind: name}
        if kind != "paragraph":
            return {**keys, kind: str(number + 1)}
    return None


def names_of(run: Sequence[tree.Block]) -> Iterator[str]:
    """What these blocks can be called, from the shortest that a reader would know them by."""
    first = run[0]
    if isinstance(first, tree.Executable):
        yield from (*defined_names(first), first.kind)
    elif isinstance(first, tree.Paragraph) and first.children and isinstance(first.children[0], tree.Styled):
        yield from filter(None, [" ".join(plain_text(first.children[:1]).split())])
    words = plain_text(run).split()
    if isinstance(first, tree.Table) and first.children:
        yield from filter(None, [" ".join(plain_text(first.children[:1]).split()[: _FIRST_WORDS[0]])])
    yield from dict.fromkeys(" ".join(words[:count]) for count in _FIRST_WORDS if words)


def _value(key: str, value: str) -> str:
    if key in ("old", "new", "where"):
        return yaml_lines(value, 0)
    return value if key in _BARE_KEYS else yaml_text(value)
