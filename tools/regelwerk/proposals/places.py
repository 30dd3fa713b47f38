"""Finding the blocks of a page that a patch means."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import accumulate, chain, dropwhile, islice, takewhile
from typing import Literal, NamedTuple, TypeVar

from regelwerk.book.page import Page
from regelwerk.book.passages import Passage, blocks_from, by_passage, index_at
from regelwerk.document import tree
from regelwerk.document.diagnostics import BookError, refusal, suggestion
from regelwerk.document.dialect import PLAIN
from regelwerk.document.fences import fence_of, takes_table
from regelwerk.document.ids import anchor_of, clean_id
from regelwerk.document.source import Span
from regelwerk.document.walk import find, plain_text
from regelwerk.messages import N_, _, ngettext
from regelwerk.proposals.model import BlockKind, Patch
from regelwerk.proposals.parts import body_blocks, find_part, starts_with_heading

T = TypeVar("T")
_Titles = tuple[tuple[int, str], ...]
"""The level and title of each heading."""
SectionPath = tuple[tuple[str, ...], tree.Heading]
_DEFINED_NAME = re.compile(
    r"^(?:(?:name|title) *: *[\"']?([^\"'#\n]+)|(\w+) *(?:\([^)\n]*\))? *=)", re.MULTILINE | re.IGNORECASE
)
_NONE_OF_KIND = {
    "paragraph": N_("{where} has no paragraph `{wanted}`."),
    "table": N_("{where} has no table `{wanted}`."),
    "list": N_("{where} has no list `{wanted}`."),
    "block": N_("{where} has no block `{wanted}`."),
}


@dataclass(frozen=True, slots=True)
class Target:
    kind: Literal["page", "section", "part", "block"]
    blocks: tuple[tree.Block, ...]
    """A section's include its heading and its subsections; a rule table's, its `table` block."""
    level: int
    """That of the heading it stands under; a section's own."""
    section: Span | None = None
    """That in which it was looked for."""

    @property
    def span(self) -> Span:
        return Span(self.blocks[0].span.start, self.blocks[-1].span.end) if self.blocks else Span(0, 0)


class _Choice(NamedTuple):
    """A run of blocks that a patch could mean."""

    run: tuple[tree.Block, ...]
    names: frozenset[str]
    text: str


def find_target(page: Page, patch: Patch, part: Patch | None) -> Target:
    """Raises a BookError that lists the candidates, unless exactly one place fits.

    In another tool's Markdown, a patch may also name its place as the page reads without that dialect. A number is
    first counted that way, since patches from before the dialect was known must keep their places.
    """
    if page.source.dialect is PLAIN:
        return _target(page, patch, part)
    if patch.place.block and patch.place.block[1].isdigit():
        with suppress(BookError):
            return _target(page.derived(_read_plainly), patch, part)
    try:
        return _target(page, patch, part)
    except BookError:
        with suppress(BookError):
            return _target(page.derived(_read_plainly), patch, part)
        raise


def _read_plainly(page: Page) -> Page:
    source = page.source.excerpt(0, len(page.source.text))
    source.dialect = PLAIN
    return Page(page.name, source, page.naming)


def _target(page: Page, patch: Patch, part: Patch | None) -> Target:
    if part is not None:
        if not (found := find_part(page, part) or _rewritten_part(page, part)):
            message = _("The text of that part is not on `{page}`.", page=page.name)
            hint = _("List {id} under `requires`. If its text was rewritten, use `section` instead.", id=part.proposal)
            raise refusal("patch-no-place", patch.location_of("part"), message, hint)
        blocks = page.document.children
        target = Target("part", _with_later_additions(blocks, found, patch), _level_at(blocks, found[0]))
    elif patch.place.section:
        target = _section(page, patch)
        blocks = target.blocks
    else:
        blocks = page.document.children
        target = Target("page", blocks, int(bool(blocks) and _is_title(blocks[0])))
    if patch.place.block:
        choices = page.derived(_page_choices, patch.place.block[0]) if target.kind == "page" else None
        found = _block(page, patch, choices or _choices(target.blocks, patch.place.block[0]), *patch.place.block)
        target = Target("block", found, _level_at(blocks, found[0]), target.section)
    return _cut_at_until(page, patch, target) if patch.until else target


def title_of(heading: tree.Heading) -> str:
    return plain_text(heading.children)


def section_paths(page: Page, title: Callable[[tree.Heading], str] = title_of) -> list[SectionPath]:
    """Each heading that is not inside another block, with its title and those of the headings above it."""
    headings = [block for block in page.document.children if isinstance(block, tree.Heading)]
    return list(zip(paths_of((one.level, title(one)) for one in headings), headings, strict=True))


def section_blocks(blocks: Iterable[tree.Block], heading: tree.Heading) -> tuple[tree.Block, ...]:
    rest = dropwhile(lambda block: block.span.start <= heading.span.start, blocks)
    return (heading, *takewhile(lambda block: not isinstance(block, tree.Heading) or block.level > heading.level, rest))


def matching_sections(paths: Sequence[tuple[tuple[str, ...], T]], wanted: str) -> list[tuple[tuple[str, ...], T]]:
    steps = [step.strip() for step in wanted.split(">")]
    return (
        [one for one in paths if _fits(steps, one[0], str.casefold)]
        or [one for one in paths if _fits([wanted], one[0], str.casefold)]
        or [one for one in paths if _fits(steps, one[0], loose_title)]
    )


def _with_later_additions(
    blocks: Sequence[tree.Block], part: tuple[tree.Block, ...], patch: Patch
) -> tuple[tree.Block, ...]:
    """A new section after a part with headings must not take over what was added below the last of them."""
    is_section = starts_with_heading(patch)
    if patch.do not in ("after", "end") or not is_section or not any(isinstance(one, tree.Heading) for one in part):
        return part
    below = (block for block in blocks if block.span.start > part[-1].span.start)
    return (*part, *takewhile(lambda block: not isinstance(block, tree.Heading), below))


def _rewritten_part(page: Page, part: Patch) -> tuple[tree.Block, ...]:
    """A part that starts with a heading is still found by that, whatever became of its text."""
    first = next(iter(body_blocks(part.body)), None)
    title = plain_text(first.children) if isinstance(first, tree.Heading) and part.do != "replace" else None
    headings = [heading for path, heading in section_paths(page) if path[-1] == title]
    return section_blocks(page.document.children, headings[0]) if len(headings) == 1 else ()


def _section(page: Page, patch: Patch) -> Target:
    titles, wanted = by_passage(page, _titles), patch.place.section
    paths, under = _section_index(tuple(chain.from_iterable(titles)))
    steps = [step.strip() for step in wanted.split(">")]
    options = ([under.get(step.casefold(), ()), under.get(loose_title(step), ())] for step in steps)
    likely = {*chain(*min(options, key=lambda lists: sum(map(len, lists)))), *under.get(wanted.casefold(), ())}
    if not (found := matching_sections([(paths[number], number) for number in sorted(likely)], wanted)):
        names = [" > ".join(path[-len(steps) :]) for path in paths]
        hint = suggestion(wanted, names, _("If another proposal brings it, list that one under `requires`."))
        raise refusal(
            "patch-no-place",
            patch.location_of("section"),
            _("`{page}` has no section `{wanted}`.", page=page.name, wanted=wanted),
            hint,
        )
    firsts = [*accumulate(map(len, titles), initial=0)]

    def heading_and_rest(number: int) -> tuple[tree.Heading, Iterator[tree.Block]]:
        index = bisect_right(firsts, number) - 1
        blocks = blocks_from(page, index)
        headings = (one for one in blocks if isinstance(one, tree.Heading))
        return next(islice(headings, number - firsts[index], None)), blocks

    def describe(one: tuple[tuple[str, ...], int]) -> str:
        return f"{' > '.join(one[0])} ({page.source.locate(heading_and_rest(one[1])[0].span)})"

    heading, rest = heading_and_rest(_only(found, patch, "section", describe)[1])
    blocks = section_blocks(rest, heading)
    return Target("section", blocks, heading.level, Span(heading.span.start, blocks[-1].span.end))


def _titles(passage: Passage) -> _Titles:
    return tuple((one.level, title_of(one)) for one in passage.document.children if isinstance(one, tree.Heading))


@lru_cache(maxsize=256)
def _section_index(titles: _Titles) -> tuple[list[tuple[str, ...]], dict[str, list[int]]]:
    """The headings' paths; and for each title, folded either way, the numbers of the paths that hold it."""
    paths, under = paths_of(titles), defaultdict(list)
    folded = {title: {title.casefold(), loose_title(title)} for _, title in titles}
    for number, path in enumerate(paths):
        for title in path:
            for key in folded[title]:
                under[key].append(number)
    return paths, dict(under)


def paths_of(titles: Iterable[tuple[int, str]]) -> list[tuple[str, ...]]:
    above: list[tuple[int, tuple[str, ...]]] = [(0, ())]
    paths = []
    for level, title in titles:
        while above[-1][0] >= level:
            above.pop()
        paths.append((*above[-1][1], title))
        above.append((level, paths[-1]))
    return paths


@lru_cache(maxsize=65536)
def loose_title(title: str) -> str:
    return anchor_of(title) if not title[:1].isdigit() else clean_id(title)


def _fits(steps: Sequence[str], path: Sequence[str], fold: Callable[[str], str]) -> bool:
    """The last step is the heading itself; the others are headings above it, of which some may be left out."""
    above = map(fold, path[:-1])
    return fold(steps[-1]) == fold(path[-1]) and all(fold(step) in above for step in steps[:-1])


def _page_choices(page: Page, kind: BlockKind) -> tuple[list[_Choice], list[_Choice]]:
    return _choices(page.document.children, kind)


def _choices(blocks: Sequence[tree.Block], kind: BlockKind) -> tuple[list[_Choice], list[_Choice]]:
    """Those among the blocks, and those inside their admonitions and quotes."""
    boxes: list[tree.Admonition | tree.Quote] = [box for block in blocks for box in find(block, tree.Admonition)]
    boxes += [quote for block in blocks for quote in find(block, tree.Quote)]
    nested = [run for box in boxes for run in candidates(box.children, kind)]
    return [*map(_choice, candidates(blocks, kind))], [*map(_choice, nested)]


def _choice(run: Sequence[tree.Block]) -> _Choice:
    return _Choice(tuple(run), frozenset(map(clean_id, _goes_by(run[0]))), _comparable(plain_text(run)))


def _meant(choices: Sequence[_Choice], wanted: str) -> list[tuple[tree.Block, ...]]:
    name, start = clean_id(wanted), "" if wanted.lower() == "true" else _comparable(wanted)
    return [run for run, names, text in choices if name in names or text.startswith(start)]


def _block(
    page: Page, patch: Patch, choices: tuple[list[_Choice], list[_Choice]], kind: BlockKind, wanted: str
) -> tuple[tree.Block, ...]:
    direct, nested = choices
    found = _meant(direct, wanted) or _meant(nested, wanted)
    if not found and kind != "paragraph" and re.fullmatch(r"[1-9][0-9]{0,5}", wanted):
        found = [one.run for one in direct[int(wanted) - 1 : int(wanted)]]
    if not found:
        where = f"`{page.name}`"
        if patch.place.section:
            where = _("`{section}` on `{page}`", section=patch.place.section, page=page.name)
        starts = [_label(one.run)[: max(len(wanted), 24)].strip() for one in direct + nested]
        hint = suggestion(wanted, starts, _("Give the first words as readers see them, without `**`."))
        raise refusal(
            "patch-no-place", patch.location_of(kind), _(_NONE_OF_KIND[kind], where=where, wanted=wanted), hint
        )
    return _only(found, patch, kind, lambda run: f"{_label(run)[:50]} ({page.source.locate(run[0].span)})")


def candidates(blocks: Sequence[tree.Block], kind: BlockKind) -> list[tuple[tree.Block, ...]]:
    runs: list[tuple[tree.Block, ...]] = []
    for block in blocks:
        if isinstance(block, tree.Table) and runs and takes_table(runs[-1][-1]):
            runs[-1] += (block,)
        else:
            runs.append((block,))
    return [run for run in runs if kind in _kinds(run[0])]


def _kinds(block: tree.Block) -> tuple[BlockKind, ...]:
    match block:
        case tree.Paragraph():
            return ("paragraph",)
        case tree.List():
            return ("list",)
        case tree.Table():
            return ("table",)
        case tree.Executable(label) if fence_of(label).is_table:
            return ("table", "block")
        case tree.Executable() | tree.Admonition():
            return ("block",)
    return ()


def defined_names(block: tree.Executable) -> list[str]:
    """With its title. They are read off the text, so a broken block has them too."""
    return [(given or rule).strip() for given, rule in _DEFINED_NAME.findall(block.text)]


def _goes_by(block: tree.Block) -> list[str]:
    return [*defined_names(block), block.kind] if isinstance(block, tree.Executable) else []


def _label(run: Sequence[tree.Block]) -> str:
    return next(iter(_goes_by(run[0])), "") or plain_text(run)


def is_meant(run: Sequence[tree.Block], wanted: str) -> bool:
    return bool(_meant([_choice(run)], wanted))


def known_as(blocks: Sequence[tree.Block]) -> str:
    """All words by which these blocks can be meant."""
    return " ".join([plain_text(blocks), *(clean_id(name) for block in blocks for name in _goes_by(block))])


def _comparable(text: str) -> str:
    return " ".join(re.sub(r"[*|„“”\"…]|\.\.\.", " ", text).casefold().split())


def _only(found: Sequence[T], patch: Patch, key: str, describe: Callable[[T], str]) -> T:
    counted = key == "section" or not patch.place.section
    occurrence = patch.place.occurrence if counted else None
    if (occurrence is None and len(found) == 1) or (occurrence is not None and occurrence <= len(found)):
        return found[(occurrence or 1) - 1]
    listed = "".join(f"\n{number}. {describe(one)}" for number, one in enumerate(found[:10], 1))
    if occurrence is not None:
        message = ngettext(
            "There is no occurrence {number}. This fits:",
            "There is no occurrence {number}. These fit:",
            len(found),
            number=occurrence,
        )
        raise refusal(
            "patch-no-place", patch.location_of("occurrence"), message + listed, _("Use one of their numbers.")
        )
    hint = (
        _("Add `occurrence: 2` for the second, or say more exactly which.")
        if counted
        else _("Give more of its first words.")
    )
    message = ngettext("{count} place fits:", "{count} places fit:", len(found))
    raise refusal("patch-several-places", patch.location_of(key), message + listed, hint)


def _cut_at_until(page: Page, patch: Patch, target: Target) -> Target:
    """`until` names the first block to keep. After a single block, it may be anywhere further down the page."""
    first = target.blocks[0].span.start if target.blocks else 0
    below = (block for block in blocks_from(page, index_at(page, first)) if block.span.start >= first)
    blocks: list[tree.Block] = []
    for block in below if target.kind == "block" else target.blocks:
        if blocks and is_meant([block], patch.until):
            return replace(target, blocks=tuple(blocks))
        blocks.append(block)
    starts = [_label([block])[: max(len(patch.until), 24)].strip() for block in blocks[1:]]
    hint = suggestion(patch.until, starts, _("Give the heading or the first words of what is to stay."))
    raise refusal(
        "patch-no-place", patch.location_of("until"), _("Nothing there starts with `{until}`.", until=patch.until), hint
    )


def _level_at(blocks: Sequence[tree.Block], block: tree.Block) -> int:
    above = reversed(blocks[: bisect_left(blocks, block.span.start, key=lambda one: one.span.start)])
    return next((one.level for one in above if isinstance(one, tree.Heading)), 0)


def _is_title(block: tree.Block) -> bool:
    return isinstance(block, tree.Heading) and block.level == 1
