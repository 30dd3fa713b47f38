"""A wiki's proposals page, as part of an import."""

from __future__ import annotations

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count

from regelwerk.book.book import Book
from regelwerk.book.links import relative_target
from regelwerk.book.page import Page
from regelwerk.document import tree
from regelwerk.document.diagnostics import Diagnostic, refusal, warning
from regelwerk.document.source import Location, Source
from regelwerk.dokuwiki.reader import read_wiki
from regelwerk.messages import _
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.file_writer import proposal_path
from regelwerk.proposals.reader import id_in_name
from regelwerk.wiki.handkept.conversion import WikiPage, prose
from regelwerk.wiki.handkept.entries import Entry, entries_of
from regelwerk.wiki.handkept.exported import as_one_page, without_instructions
from regelwerk.wiki.handkept.fields import fields_of
from regelwerk.wiki.handkept.intake import take_in
from regelwerk.wiki.handkept.origin import REST, origin_line
from regelwerk.workflow.draft import Draft

MAX_HANDKEPT_PROPOSALS = 500

_TOPIC = re.compile(r"vorschl|antr[aä]e?g|proposal|suggestion|rule.?change|regel(ae|ä)nderung", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class ImportedProposals:
    name: str
    """What their page would be called in the rules folder."""
    files: dict[str, bytes]
    """By their paths in the book."""
    moved: dict[str, str]
    """Where a link to a page of the wiki leads, as a path in the book, by that page's path and perhaps `#anchor`."""
    warnings: Sequence[Diagnostic]
    count: int
    placed: int
    unplaced: int


def looks_handkept(name: str, source: Source) -> bool:
    """Whether a wiki page seems to be a list of proposals."""
    if not _TOPIC.search(f"{name} {source.text[:300]}") and not re.search(r"\*\*(?:Wo|Where)\b", source.text):
        return False
    entries = entries_of(read_wiki(source).document.children)[0]
    roles = ({one.role for one in (*entry.cells, *fields_of(entry.blocks))} for entry in entries)
    return sum(bool(found & {"status", "where"}) for found in roles) >= 2 - bool(_TOPIC.search(name))


def import_proposals(book: Book, name: str, sources: Mapping[str, Source]) -> ImportedProposals:
    """`book` has the imported pages. `sources` holds the wiki's text of each, by its name in the rules folder."""
    source, merged = as_one_page(name, sources)
    page = WikiPage(book, name, source)
    entries, rest = entries_of(page.blocks)
    if not entries:
        message = _("No proposals were found on this page.")
        hint = _("It needs a table with their status, or a section for each with a line “Where.” or a code block.")
        raise refusal("import-no-proposals", Location(page.source.path), message, hint)
    if len(entries) > MAX_HANDKEPT_PROPOSALS:
        message = _("This page has more than {limit} proposals.", limit=MAX_HANDKEPT_PROPOSALS)
        raise refusal(
            "limit-handkept", Location(page.source.path), message, _("Move the decided ones to another page.")
        )
    _number(page, entries)
    found = [(_own_page(page, entry, sources), entry) for entry in entries]
    gone = {one.name for one, _entry in found} | {name, *merged}
    others = _other_proposals(book, entries)
    draft = Draft(
        replace(book, pages={key: one for key, one in book.pages.items() if key not in gone}, proposal_pages=others)
    )
    paths = take_in(draft, found)
    path_of, readme = book.settings.path_of, f"{book.settings.proposals}/{REST}"
    moved = {path_of(one): paths.get(merged.get(one, ""), readme) for one in (name, *merged)}
    for one, entry in found:
        moved[f"{path_of(name)}#{entry.anchor}" if one is page else path_of(one.name)] = paths[
            entry.number.partition(".")[0]
        ]
    files = {path: draft.content(path) or b"" for path in paths.values()}
    kept = [*_without_empty_sections(without_instructions(rest))]
    files[readme] = f"{prose(book, [*kept, *page.footnotes(kept)])}\n\n{origin_line(sources[name].text)}\n".encode()
    new = [one for one in catalog_of(draft.book).by_id.values() if one.number in paths]
    placed, unplaced = sum(len(one.patches) for one in new), sum(len(one.unplaced) for one in new)
    return ImportedProposals(name, files, moved, draft.warnings, len(paths), placed, unplaced)


def with_moved_links(book: Book, path: str, text: str, moved: Mapping[str, str]) -> str:
    """Links to the pages that became proposals lead to these. The import writes all links inline."""

    def led(found: re.Match[str]) -> str:
        target, _mark, anchor = found[1].partition("#")
        start = book.settings.rules if target.startswith("/") else posixpath.dirname(path)
        old = posixpath.normpath(f"{start}/{target}")
        new = moved.get(f"{old}#{anchor}") or moved.get(old)
        return f"]({relative_target(path, new)})" if new else found[0]

    return re.sub(r"(?<!\\)\]\(([^()\s]+)\)", led, text)


def _number(page: WikiPage, entries: Sequence[Entry]) -> None:
    """Each keeps its own, unless an earlier one has it. Those without get the next free ones."""
    given = Counter(entry.number for entry in entries)
    taken = [number.partition(".")[0] for number in given]
    titles = {one.title: one.id for one in catalog_of(page.book).proposals if one.id not in taken}
    taken += filter(None, map(id_in_name, page.book.proposal_pages))
    free, seen = count(1 + max((int(one) for one in taken if one), default=0)), set[str]()
    for entry in entries:
        whole, _dot, item = entry.number.partition(".")
        if not entry.number or entry.number in seen or (item and (whole not in given or item == "0")):
            old, entry.number = entry.number, titles.pop(entry.title, "") or str(next(free))
            if old:
                message = _("The number {old} cannot be kept, so this is proposal {new}.", old=old, new=entry.number)
                hint = _("Look at what refers to it by its number.")
                page.warnings.append(warning("import-proposal-number", page.source.locate(entry.start), message, hint))
        seen.add(entry.number)
        entry.title = entry.title or entry.number


def _other_proposals(book: Book, entries: Sequence[Entry]) -> dict[str, Page]:
    """Without the files of an earlier import of this page."""
    paths = {
        one.number: proposal_path(book.settings, one.number, one.title) for one in entries if "." not in one.number
    }
    for name, page in book.proposal_pages.items():
        if paths.get(number := id_in_name(name) or "", page.path) != page.path:
            message = _("The wiki's page has a proposal {id} too. Nothing was imported.", id=number)
            raise refusal(
                "proposal-duplicate-id", Location(page.path), message, _("Give this file a free number, or remove it.")
            )
    return {name: page for name, page in book.proposal_pages.items() if page.path not in paths.values()}


def _own_page(overview: WikiPage, entry: Entry, sources: Mapping[str, Source]) -> WikiPage:
    """A row without a section may lead to a page that holds the proposal. A rule page never does."""
    for name in (link.removeprefix("/") for link in entry.links if not entry.anchor):
        if name in sources and name != overview.name:
            page = WikiPage(overview.book, name, sources[name])
            is_below = name.startswith(overview.name.removesuffix(".md").removesuffix("/index") + "/")
            if is_below or any(one.role == "where" for one in fields_of(page.blocks)):
                entry.blocks = page.blocks[any(isinstance(one, tree.Heading) for one in page.blocks[:1]) :]
                return page
    return overview


def _without_empty_sections(blocks: Sequence[tree.Block]) -> Iterator[tree.Block]:
    for at, block in enumerate(blocks):
        following = blocks[at + 1] if at + 1 < len(blocks) else tree.Heading(0, ())
        is_empty = (
            isinstance(block, tree.Heading) and isinstance(following, tree.Heading) and following.level <= block.level
        )
        if not at or not is_empty:
            yield block
