"""The blocks of a page that a phrase may mean."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from regelwerk.book.links import anchors_of
from regelwerk.book.page import Page
from regelwerk.document import tree
from regelwerk.document.walk import plain_text
from regelwerk.proposals.patch_writer import is_whole_page, section_end
from regelwerk.proposals.places import candidates, matching_sections, section_paths, title_of
from regelwerk.workflow.directions.phrases import Phrase
from regelwerk.workflow.directions.tokens import key_of
from regelwerk.workflow.directions.vocabulary import MEANINGS


class Referent(NamedTuple):
    kind: str
    """`page`, `section`, `block` or `part`."""
    blocks: range
    ends: tuple[int, ...]
    """Where it may end. An example may go on in the paragraphs below its first."""
    part: str = ""


def whole_page(page: Page) -> Referent:
    return Referent("page", range(count := len(page.document.children)), (count,))


def section_at(blocks: Sequence[tree.Block], index: int) -> Referent:
    return Referent("section", range(index, end := section_end(blocks, index)), (end,))


def referents(page: Page, phrase: Phrase, within: range) -> list[Referent]:
    blocks = page.document.children
    if phrase.kind == "page":
        return [whole_page(page)]
    sections = [section_at(blocks, at) for at in _headings(page, phrase) if at in within]
    if phrase.kind in ("section", "heading") or phrase.anchor:
        found = sections
    elif not phrase.kind and phrase.relation == "until":
        starts_so = (at for at in within if f"{_first_words(blocks[at])}_".startswith(f"{key_of(phrase.name)}_"))
        found = [Referent("block", range(at, at + 1), (at + 1,)) for at in starts_so]
    elif not phrase.kind:
        starts = _blocks(blocks, Phrase(kind="paragraph", name=phrase.name), within) if phrase.name else []
        leads = [one for one in starts if key_of(_lead(blocks[one.blocks.start])) == key_of(phrase.name)]
        inside = {at for one in sections for at in one.blocks}
        found = sections + [one for one in leads if one.blocks.start not in inside] or starts
    else:
        found = _blocks(blocks, phrase, within)
    if phrase.kind in ("table", "list") and (phrase.anchor or not found):  # “the Parry table”
        found = [one for section in sections for one in _blocks(blocks, Phrase(kind=phrase.kind), section.blocks)]
    if not phrase.ordinal:
        return found
    # In a section with subsections, “the last paragraph” may be that of its own text.
    own_end = next((at for at in within[1:] if isinstance(blocks[at], tree.Heading)), within.stop)
    readings = (found, [one for one in found if one.blocks.start < own_end])
    index = phrase.ordinal - (phrase.ordinal > 0)
    return list(dict.fromkeys(one[index] for one in readings if -len(one) <= index < len(one)))


def _headings(page: Page, phrase: Phrase) -> list[int]:
    blocks = page.document.children
    places = {block.span.start: at for at, block in enumerate(blocks) if isinstance(block, tree.Heading)}
    if phrase.anchor:
        anchor = page.derived(anchors_of).get(phrase.anchor, ("",))[0]
        return [places[one.start] for one in page.outline.sections if one.anchor == anchor and one.start in places]
    if not phrase.name:
        return []
    paths = section_paths(page)
    found = [heading for _, heading in paths if key_of(title_of(heading)) == key_of(phrase.name)]
    found = found or [heading for _, heading in matching_sections(paths, phrase.name.replace("›", ">"))]
    indexes = [places[heading.span.start] for heading in found]
    return [at for at in indexes if not is_whole_page(blocks, at)] or indexes


def _blocks(blocks: Sequence[tree.Block], phrase: Phrase, within: range) -> list[Referent]:
    wanted, found = key_of(phrase.name), []
    near = blocks[within.start : within.stop]
    if phrase.kind == "example":
        runs = [(one,) for one in near if MEANINGS.get(_first_words(one).partition("_")[0]) == "example"]
    elif phrase.kind in ("paragraph", "table", "list"):
        runs = candidates(near, phrase.kind)  # type: ignore[arg-type,assignment]
    else:
        return []
    places = {id(block): at for at, block in enumerate(blocks)}
    for run in runs:
        words, at = _first_words(run[-1]), places[id(run[0])]
        spellings = (words, words.partition("_")[2]) if phrase.kind == "example" else (words,)
        if wanted and not any(f"{one}_".startswith(f"{wanted}_") for one in spellings):
            continue
        if isinstance(run[0], tree.Heading):
            found.append(section_at(blocks, at))
            continue
        ends = [at + len(run)]
        goes_on = phrase.kind == "example" or (phrase.kind == "paragraph" and plain_text(run).endswith(":"))
        while goes_on and ends[-1] < len(blocks) and not _starts_anew(blocks[ends[-1]]):
            ends.append(ends[-1] + 1)
        found.append(Referent("block", range(at, ends[0]), tuple(ends)))
    return found


def _first_words(block: tree.Block) -> str:
    return key_of(plain_text([block])[:500])


def _lead(block: tree.Block) -> str:
    first = block.children[:1] if isinstance(block, tree.Paragraph) else ()
    return plain_text(one for one in first if isinstance(one, tree.Styled))


def _starts_anew(block: tree.Block) -> bool:
    return isinstance(block, tree.Heading) or bool(_lead(block))
