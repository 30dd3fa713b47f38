"""Giving a rule text the place that its patch lacks."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain

from regelwerk.book.book import Book
from regelwerk.book.links import relative_target
from regelwerk.book.outline import outline_of
from regelwerk.document import tree
from regelwerk.document.diagnostics import BookError, refusal
from regelwerk.document.source import Location, Source
from regelwerk.messages import _
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.drift import seen_value
from regelwerk.proposals.header_edits import set_requires
from regelwerk.proposals.model import Patch, Unplaced
from regelwerk.proposals.operations import heading_level
from regelwerk.proposals.parts import body_blocks
from regelwerk.proposals.patch_writer import Keys, WrittenPatch
from regelwerk.proposals.presence import with_unwritten
from regelwerk.proposals.steps import Step, apply, apply_patches
from regelwerk.workflow.directions.guesses import guesses
from regelwerk.workflow.directions.readings import readings_of
from regelwerk.workflow.directions.spots import has_head
from regelwerk.workflow.draft import Draft

_MOST_CANDIDATES = 9


def place_sure_ones(draft: Draft, ids: Collection[str]) -> None:
    """Each text of these proposals whose direction allows one reading. One may stand by another, hence the rounds."""
    while True:
        book, placed = draft.book, False
        for whole in catalog_of(book).proposals:
            for text in (text for one in whole.with_items if one.id in ids for text in one.unplaced):
                if (found := readings_of(book, text)).is_sure and _placed_if_it_fits(
                    draft, book, text, found.places[0]
                ):
                    placed = True
                    break  # its file has changed
        if not placed:
            return


def place(draft: Draft, book: Book, text: Unplaced, keys: Keys) -> Step:
    """`text` is of `book`, which has its file as the draft does. Raises a BookError if the place is not there."""
    written, step = tried(book, text, keys)
    own = catalog_of(book).by_id[text.proposal]
    file, start = own.page.source, text.node.span.start
    indent = re.sub(r"[^>\t]", " ", file.text[file.text.rfind("\n", 0, start) + 1 : start])
    spans = [(text.node.span, written.text.replace("\n", "\n" + indent))]
    if (part := step.patch.place.part) and part[0] not in (own.id, *own.requires):
        spans += ((one.span, one.text) for one in set_requires(own, (*own.requires, part[0])))
    draft.replace(file.path, spans)
    return step


def tried(book: Book, text: Unplaced, keys: Keys) -> tuple[WrittenPatch, Step]:
    catalog = catalog_of(book)
    own = catalog.by_id[text.proposal]
    named = {"name": text.name} if text.name else {}
    named |= {"item": own.id.partition(".")[2]} if own.is_item else {}
    patch = WrittenPatch(keys | named, text.body.text).read(own.number, own.page.path)
    part = catalog.part(patch)
    page = part.place.page if part else patch.place.page
    written = WrittenPatch(keys | named, _spelt_from(book, page, _fitted(text.body, keys)))
    if "new" in keys:
        written = written.with_keys(new=_spelt_from(book, page, Source("", keys["new"])))
    patch = _on(page, written.read(own.number, own.page.path))
    required = [
        catalog.by_id[one] for one in (*own.requires, *([part.proposal] if part else ())) if one in catalog.by_id
    ]
    others = [one for one in with_unwritten(book, required) if one is not own]
    overlay = apply_patches(
        apply(book, others).book,
        (),
        [*(one for one in own.patches if one.node.span < text.node.span or one is part), patch],
    )
    if problems := overlay.unplaced.get(patch):
        raise BookError(*(replace(one, location=Location("proposal place")) for one in problems))
    step = next(one for one in overlay.steps if one.patch is patch)
    if patch.level and heading_level(replace(patch, level=None), step.target) == patch.level:
        written = replace(written, keys={key: value for key, value in written.keys.items() if key != "level"})
    if not step.stood and (step.target.kind == "block" or (patch.do == "replace" and step.target.kind != "part")):
        written = written.with_keys(seen=seen_value(step.before, step.target))
    return written, step


def candidates_for(book: Book, text: Unplaced) -> list[tuple[Keys, Patch]]:
    """The likeliest first. Each has been tried, and no two give the same page."""
    readings = readings_of(book, text)
    found: dict[tuple[str, str], tuple[Keys, Patch]] = {}
    for keys in chain(readings.places, guesses(book, text, readings)):
        with suppress(BookError):
            step = tried(book, text, keys)[1]
            found.setdefault((step.after.name, step.after.source.text), (keys, step.patch))
        if len(found) == _MOST_CANDIDATES:
            break
    return list(found.values())


def unplaced_of(book: Book, typed: str, name: str = "") -> Sequence[Unplaced]:
    """`name` may also be the text's number among them."""
    proposal = catalog_of(book).get(typed)
    texts = [text for one in proposal.with_items for text in one.unplaced]
    if not texts:
        message = _("Each rule text of proposal {id} has its place.", id=proposal.id)
        hint = _("To move one, edit its `patch` block.")
        raise refusal("proposal-unplaced", Location(proposal.page.path), message, hint)
    named = [one for one in texts if one.name.casefold() == name.casefold()]
    named = named or [one for number, one in enumerate(texts, 1) if str(number) == name]
    if name and not named:
        listed = ", ".join(one.name or str(number) for number, one in enumerate(texts, 1))
        message = _("Proposal {id} has no text `{name}` that lacks a place.", id=proposal.id, name=name)
        raise refusal(
            "proposal-unplaced", Location(proposal.page.path), message, _("There are: {names}.", names=listed)
        )
    return named if name else texts


def _placed_if_it_fits(draft: Draft, book: Book, text: Unplaced, keys: Keys) -> bool:
    with suppress(BookError):
        place(draft, book, text, keys)
        return True
    return False


def _fitted(body: Source, keys: Keys) -> Source:
    """Rows for another table come without the empty head that made them a table."""
    match body_blocks(body):
        case [tree.Table() as table] if "table" in keys and keys["do"] in ("start", "end") and not has_head(table):
            return Source(body.path, body.text[table.children[0].span.start :])
    return body


def _on(page: str, patch: Patch) -> Patch:
    return replace(patch, place=replace(patch.place, page=page))


def spelt_from_root(book: Book, page: str, text: str) -> str:
    """Markdown that was written for this page, with links as a text without a place has them."""
    for start, end in sorted(set(_targets(book, Source("", text))), reverse=True):
        if re.match(r"[\w.-]+(?:/[\w.-]+)*(?:#|\Z)", target := text[start:end]):
            text = text[:start] + posixpath.normpath(posixpath.join("/", posixpath.dirname(page), target)) + text[end:]
    return text


def _spelt_from(book: Book, page: str, body: Source) -> str:
    """Without a page, links start at the rules folder."""
    text, here = body.text, book.settings.path_of(page)
    for start, end in sorted(set(_targets(book, body)), reverse=True):
        path, _mark, anchor = text[start:end].partition("#")
        if re.fullmatch(r"(?:/[\w.-]+)+", path):
            spelt = relative_target(here, book.settings.rules + path, anchor)
            text = text[:start] + spelt + text[end:]
    return text


def _targets(book: Book, body: Source) -> Iterator[tuple[int, int]]:
    outline = outline_of(tree.Document(body_blocks(body)), body, book.settings.wiki.naming)
    return (one.span for one in outline.references)
