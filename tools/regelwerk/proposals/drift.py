"""What a patch's place said when the patch was written, as one short checksum a block."""

from __future__ import annotations

import re

from regelwerk.book.page import Page
from regelwerk.document import tree
from regelwerk.document.source import Span
from regelwerk.proposals.model import Patch, Proposal
from regelwerk.proposals.patch_reader import SEEN_VERSION
from regelwerk.proposals.places import Target
from regelwerk.proposals.record import checksum

_DIGITS = 6
_LINK_TARGET = re.compile(r"\]\([^)\n]{0,500}\)")


def seen_at(page: Page, target: Target) -> tuple[str, ...]:
    return page.derived(_checksums, tuple([block.span for block in _watched(target)]))


def seen_value(page: Page, target: Target) -> str:
    """What follows `seen:`."""
    return " ".join((SEEN_VERSION, *seen_at(page, target)))


def drifted_block(page: Page, patch: Patch, target: Target) -> tree.Block | None:
    """The first block at the patch's place that its author has not seen; if some were removed, the place's first.

    A patch that was narrowed to a block or by `until` may have seen more than it now touches.
    """
    if patch.seen is None or not target.blocks:
        return None
    if (now := seen_at(page, target)) == patch.seen:
        return None
    unseen = (block for block, one in zip(_watched(target), now, strict=True) if one not in patch.seen)
    has_shrunk = not patch.place.block and not patch.until
    return next(unseen, target.blocks[0] if has_shrunk else None)


def patches_checksum(proposal: Proposal) -> str:
    """It changes when the proposal's patches are reworked."""
    texts = (re.sub(r"(?m)^(?:page|seen) *:.*", "", patch.node.text) for patch in proposal.patches)
    return checksum(_wording(" ".join(texts)))


def _watched(target: Target) -> tuple[tree.Block, ...]:
    return target.blocks[1:] if target.kind == "section" else target.blocks


def _checksums(page: Page, spans: tuple[Span, ...]) -> tuple[str, ...]:
    return tuple(checksum(_wording(page.source.text[start:end]), _DIGITS) for start, end in spans)


def _wording(text: str) -> str:
    """Neither rewrapping, nor lining up a table, nor a page that moved changes what a text says."""
    return re.sub(r"-{2,}", "-", "".join(_LINK_TARGET.sub("]", text).split()))
