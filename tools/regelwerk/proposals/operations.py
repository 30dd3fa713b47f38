"""What each `do` of a patch changes in a page's text."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from regelwerk.document import tree
from regelwerk.document.diagnostics import BookError, nearest, refusal
from regelwerk.document.source import Piece, Source, Span
from regelwerk.messages import _, ngettext
from regelwerk.proposals.bodies import as_entries, indented, shifted
from regelwerk.proposals.model import Patch
from regelwerk.proposals.parts import body_blocks, starts_with_heading
from regelwerk.proposals.places import Target


@dataclass(frozen=True, slots=True)
class Replacement:
    span: Span
    text: Source


def heading_level(patch: Patch, target: Target) -> int:
    """The level that the patch's highest heading gets at this place."""
    if patch.level:
        return patch.level
    beside = patch.do in ("before", "after") or (patch.do == "replace" and starts_with_heading(patch))
    blocks = target.blocks if target.kind in ("section", "part") else ()
    if own := [block.level for block in blocks if isinstance(block, tree.Heading)]:
        return min(own) + (not beside)
    return 1 if target.kind == "page" and _replaces_title(patch) else target.level + 1


def replacements(page: Source, patch: Patch, target: Target, rivals: Sequence[Patch]) -> list[Replacement]:
    """`rivals` are the other patches on the page that add text in the same way, and may stand there already."""
    if patch.do == "substitute":
        return _substitute(page, patch, target)
    if patch.do == "replace":
        return [_replace(page, patch, target)]
    if patch.do in ("start", "end") and target.kind == "block":
        return [_extend_block(page, patch, target.blocks[-1], rivals)]
    return [_insert(page, patch, target, rivals)]


def _insert(page: Source, patch: Patch, target: Target, rivals: Sequence[Patch]) -> Replacement:
    if not target.blocks:
        return _append_to_empty(page, shifted(patch, heading_level(patch, target)))
    first = target.blocks[0]
    below_heading = (
        patch.do == "start" and isinstance(first, tree.Heading) and (target.kind != "page" or target.level > 0)
    )
    goes_before = patch.do == "before" or (patch.do == "start" and not below_heading)
    anchor = first if goes_before or below_heading else target.blocks[-1]
    prefix = _prefix(page.text, anchor) if target.kind == "block" else ""
    gap = f"\n{prefix.rstrip()}\n{prefix}"

    def text_of(one: Patch) -> Source:
        body = indented(shifted(one, heading_level(one, target)), prefix)
        return _around(body, "", gap) if goes_before else _around(body, gap, "")

    offset = _start(page.text, anchor, prefix) if goes_before else anchor.span.end
    offset = _among_rivals(page.text, offset, patch, rivals, text_of)
    if goes_before:
        lead = "\n" if not prefix and _has_text_above(page.text, offset) else ""
        return Replacement(Span(offset, offset), _around(text_of(patch), lead, ""))
    return Replacement(Span(offset, offset), _around(text_of(patch), "", _closing_gap(page.text, offset, prefix)))


def _extend_block(page: Source, patch: Patch, block: tree.Block, rivals: Sequence[Patch]) -> Replacement:
    """Add items to a list, rows to a table, words to a paragraph, or lines to a fence."""
    prefix = _prefix(page.text, block)
    joint = " " if isinstance(block, tree.Paragraph) else f"\n{prefix}"
    if isinstance(block, tree.List) and not block.tight:
        joint = f"\n{prefix.rstrip()}{joint}"
    offset, goes_before = block.span.end, False
    if isinstance(block, tree.Executable):
        edge = page.text.rfind("\n", *block.span) if patch.do == "end" else page.text.find("\n", *block.span)
        offset = max(edge, block.span.start)
    elif patch.do == "start" and isinstance(block, tree.Table):
        offset = page.text.rfind("\n", 0, block.children[1].span.start) if len(block.children) > 1 else offset
    elif patch.do == "start":
        offset, goes_before = block.span.start, True

    def text_of(one: Patch) -> Source:
        entries = indented(as_entries(one, block, page.text), prefix)
        return _around(entries, "", joint) if goes_before else _around(entries, joint, "")

    offset = _among_rivals(page.text, offset, patch, rivals, text_of)
    return Replacement(Span(offset, offset), text_of(patch))


def _among_rivals(
    text: str, offset: int, patch: Patch, rivals: Sequence[Patch], text_of: Callable[[Patch], Source]
) -> int:
    """Texts at one place stand in the order of their proposals' numbers, whichever was adopted first."""
    present: dict[Patch, str] = {}
    for rival in sorted(rivals, key=lambda one: one.order):
        with suppress(BookError):  # a text that does not fit here cannot stand here
            present[rival] = text_of(rival).text
    for rival, its_text in reversed(present.items()):
        if rival.order > patch.order and text.endswith(its_text, 0, offset):
            offset -= len(its_text)
    for rival, its_text in present.items():
        if rival.order < patch.order and text.startswith(its_text, offset):
            offset += len(its_text)
    return offset


def _replace(page: Source, patch: Patch, target: Target) -> Replacement:
    blocks, body = target.blocks, shifted(patch, heading_level(patch, target))
    if not blocks:
        return _append_to_empty(page, body)
    keeps_heading = {
        "section": bool(body.text) and not starts_with_heading(patch),
        "page": target.level > 0 and not _replaces_title(patch),
    }.get(target.kind, False)
    if keeps_heading:
        span = Span(blocks[0].span.end, blocks[-1].span.end)
        return Replacement(span, _around(body, "\n\n", _closing_gap(page.text, span.end, "")))
    if (
        len(blocks) == 2
        and isinstance(blocks[0], tree.Executable)
        and [*map(type, body_blocks(patch.body))] == [tree.Table]
    ):
        blocks = blocks[1:]  # new rows for a rule table, which keeps its name
    prefix = _prefix(page.text, blocks[0]) if target.kind == "block" else ""
    span = Span(_start(page.text, blocks[0], prefix), blocks[-1].span.end)
    if body.text:
        return Replacement(span, _around(indented(body, prefix), "", _closing_gap(page.text, span.end, prefix)))
    above = page.text[: span.start].rstrip()
    if prefix or not above:
        return Replacement(
            Span(span.start, len(page.text) - len(page.text[span.end :].lstrip("\n" * (not prefix)))), body
        )
    return Replacement(Span(len(above), span.end), _around(body, "", _closing_gap(page.text, span.end, "")))


def occurrences(page: Source, wanted: str, within: Span) -> list[Span]:
    """The text may be wrapped differently on the page. A number is not found inside a longer one."""
    if not (core := wanted.strip()):
        return []
    lead, _, tail = wanted.partition(core)
    gap = r"(?:\s*\n[ \t]*>[ \t>]*|\s+)"  # if both could match a line end, each line would double the time
    pattern = re.escape(lead) + gap.join(map(re.escape, core.split())) + re.escape(tail)
    pattern = r"(?<!\d)" * wanted[0].isdigit() + pattern + r"(?!\d)" * wanted[-1].isdigit()
    return [Span(*match.span()) for match in re.compile(pattern).finditer(page.text, *within)]


def _substitute(page: Source, patch: Patch, target: Target) -> list[Replacement]:
    span = target.span
    found = occurrences(page, patch.old, span)
    if len(found) == patch.count:
        return [Replacement(one, patch.body) for one in found]
    if found:
        listed = "".join(f"\n{page.locate(one)}" for one in found[:10])
        message = ngettext(
            "`{old}` stands there once, not {wanted} times:",
            "`{old}` stands {count} times there, not {wanted}:",
            len(found),
            old=patch.old,
            wanted=patch.count,
        )
        hint = _("Set `count: {count}` to change them all, or narrow the place.", count=len(found))
        raise refusal("patch-several-places", patch.location_of("count", "old"), message + listed, hint)
    there, size = page.text[span.start : span.end].split()[:5000], len(patch.old.split())
    close = nearest(patch.old, (" ".join(there[at : at + size]) for at in range(len(there))))
    hint = (
        _("Did you mean `{name}`?", name=close)
        if close
        else _("Copy the text from the page's source, with its markup.")
    )
    raise refusal("patch-no-place", patch.location_of("old"), _("`{old}` does not stand there.", old=patch.old), hint)


def _append_to_empty(page: Source, body: Source) -> Replacement:
    end = len(page.text)
    return Replacement(Span(end, end), _around(body, "\n" * bool(page.text.strip()), "\n"))


def _around(body: Source, before: str, after: str) -> Source:
    end = len(body.text)
    return Source.joined(body.path, [Piece(before, body, 0), body.piece(0, end), Piece(after, body, end)])


def _has_text_above(text: str, offset: int) -> bool:
    """Whether a line that is not blank ends straight before the offset."""
    line = text[text.rfind("\n", 0, max(offset - 1, 0)) + 1 : offset]
    return line.endswith("\n") and not line.isspace()


def _closing_gap(text: str, offset: int, prefix: str) -> str:
    """A blank line after new text, where the page goes on in the very next line."""
    following = re.compile(r"\n([^\n]*)").match(text, offset)
    return f"\n{prefix.rstrip()}" if following and following[1].strip(" \t>" if prefix else " \t") else ""


def _prefix(text: str, block: tree.Block) -> str:
    """What each further line needs to stay inside the quote or admonition that holds the block."""
    lead = text[text.rfind("\n", 0, block.span.start) + 1 : block.span.start]
    return re.sub(r"[^>\t]", " ", lead)


def _start(text: str, block: tree.Block, prefix: str) -> int:
    return block.span.start if prefix else text.rfind("\n", 0, block.span.start) + 1


def _replaces_title(patch: Patch) -> bool:
    return patch.do == "replace" and any(
        isinstance(block, tree.Heading) and block.level == 1 for block in body_blocks(patch.body)[:1]
    )
