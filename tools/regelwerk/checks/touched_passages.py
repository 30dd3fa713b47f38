"""The passages whose findings or values an overlay can change. Only these are checked again."""

from __future__ import annotations

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple
from urllib.parse import unquote

from regelwerk.blocks.texts import references_of
from regelwerk.book.book import Book
from regelwerk.book.links import MissingAnchor, ToPage, plugin_anchors, resolve
from regelwerk.book.names import gathering_passages, page_definitions
from regelwerk.book.page import Page
from regelwerk.book.passages import Difference, Passage, differences, keeps_targets, passages_of, targets_in
from regelwerk.book.wiki_links import page_of, possible_wiki_links
from regelwerk.checks.example_nodes import scenes_in
from regelwerk.checks.links import linking_pages
from regelwerk.checks.results import Verdict, verdicts_of
from regelwerk.document import ids
from regelwerk.document.diagnostics import Diagnostic

_NUMBERED = "#"
"""Stands for the anchors that a heading has only because others have its title too."""


class Touched(NamedTuple):
    page: Page
    passages: Sequence[Passage]
    """Of the overlay's page, in their order."""
    before: Sequence[Passage]
    """What stands for them in the page on disk."""


def touched_passages(overlay: Book) -> list[Touched]:
    """Those whose findings or values may differ from the book on disk."""
    return overlay.derived(_touched)


def touched_pages(overlay: Book) -> list[Page]:
    return [one.page for one in touched_passages(overlay)]


def touched_verdicts(overlay: Book) -> list[Verdict]:
    return [one for page, passages, _ in touched_passages(overlay) for one in verdicts_of(overlay, page, passages)]


def meets_limit(found: Iterable[Diagnostic]) -> bool:
    return any(one.code in ("limit-steps", "limit-recursion") for one in found)


def _touched(overlay: Book) -> list[Touched]:
    base, changed = overlay.standing, differences(overlay)
    others: dict[str, set[Passage]] = {name: set() for name in changed}
    for passage in (*_linking(base, changed), *_reading(overlay)):
        others.setdefault(passage.name, set()).add(passage)
    touched = []
    for name in sorted(others):
        page, (removed, added) = overlay.pages[name], (difference := changed.get(name, Difference((), ())))
        kept = others[name].difference(removed)
        passages = sorted((*added, *kept), key=passages_of(page).index)
        if name in base.pages and _is_checked_whole(overlay, page, passages, difference):
            touched.append(Touched(page, passages_of(page), passages_of(base.pages[name])))
        else:
            touched.append(Touched(page, passages, (*removed, *sorted(kept, key=lambda one: one.span))))
    return touched


def _is_checked_whole(overlay: Book, page: Page, passages: Sequence[Passage], difference: Difference) -> bool:
    """Any claim may read a scene, and once one example has run out of steps, the others get few."""
    old, new = ([scene.identity for one in side for scene in scenes_in(one)] for side in difference)
    return (
        old != new
        or overlay.standing.derived(_has_met_limit, page.name)
        or meets_limit(found for one in verdicts_of(overlay, page, passages) for found in one.diagnostics)
    )


def _has_met_limit(book: Book, name: str) -> bool:
    return meets_limit(found for one in verdicts_of(book, book.pages[name]) for found in one.diagnostics)


def _linking(base: Book, changed: dict[str, Difference]) -> Iterator[Passage]:
    """The passages on disk with a link that may have lost its target."""
    for name, difference in changed.items():
        yield from base.derived(_raw_links).get(name, ())
        for showing in base.derived(_showing_anchors).get(name, ()):
            yield from base.derived(_links_to, showing).get(_NUMBERED, ())
        if not keeps_targets(*difference):
            old, new = (Counter(targets_in(side)) for side in difference)
            lost = (spelling for target in old - new for spelling in _spellings(base, *target))
            by_fragment = base.derived(_links_to, name)
            yield from (passage for key in (_NUMBERED, *lost) for passage in by_fragment.get(key, ()))


def _showing_anchors(book: Book) -> dict[str, set[str]]:
    """By a page's name, the pages whose anchors from the wiki's plugins may depend on it."""
    found = defaultdict(set)
    for page in book.pages.values():
        for origin, _name in book.derived(plugin_anchors, page).values():
            found[origin.name].add(page.name)
            found[page.name].add(page.name)
    return dict(found)


def _raw_links(book: Book) -> dict[str, set[Passage]]:
    """By the page that they lead into. A link in wiki markup may also mean a heading in such markup."""
    found = defaultdict(set)
    for page in book.pages.values():
        for passage in passages_of(page) if page.derived(possible_wiki_links) else ():
            for link in passage.derived(possible_wiki_links):
                if link.section and (target := page_of(book, page, link) if link.target else page):
                    found[target.name].add(passage)
    return dict(found)


def _spellings(book: Book, title: str | None, own_id: str) -> list[str]:
    if title is None:
        return [own_id]
    return [own_id, ids.anchor_of(title, book.settings.wiki.naming), ids.mkdocs_slug(title), ids.github_slug(title)]


def _links_to(book: Book, name: str) -> dict[str, list[Passage]]:
    """The passages that link into a page, by each spelling of the fragment that could lead to a heading."""
    page, found = book.pages[name], defaultdict(list)
    plain = {spelling for target in targets_in([page]) for spelling in _spellings(book, *target)}
    for linking in book.derived(linking_pages).get(name, ()):
        for passage in passages_of(book.pages[linking]):
            for _, reference in references_of(book, passage):
                destination = resolve(book, passage, reference.target)
                if isinstance(destination, ToPage | MissingAnchor) and destination.page is page and destination.anchor:
                    fragment = unicodedata.normalize("NFC", unquote(reference.target.partition("#")[2]))
                    keys = [fragment, fragment.lower(), ids.anchor_of(fragment, page.naming)]
                    for key in keys if fragment in plain else (*keys, _NUMBERED):
                        found[key].append(passage)
    return dict(found)


def _reading(overlay: Book) -> Iterator[Passage]:
    """The passages on disk with an example or a definition that rests on a changed name."""
    sides = (side for difference in differences(overlay).values() for side in difference)
    if not any(one.outline.executable for side in sides for one in side) and not gathering_passages(overlay):
        return
    from regelwerk.checks.meanings import changes_for

    seeing = [game for game in ("", *overlay.settings.games) if changes_for(overlay, game)]
    changed = {key for game in seeing for key in changes_for(overlay, game)}
    readers = [overlay.standing.derived(_readers, game) for game in seeing]
    for game, (examples, _) in zip(seeing, readers, strict=True):
        yield from (passage for key in changes_for(overlay, game) for passage in examples.get(key, ()))
    waiting, seen = list(changed), set(changed)
    for key in waiting:
        for passage, defined in (one for _, mentions in readers for one in mentions.get(key, ())):
            yield passage
            if defined not in seen:
                seen.add(defined)
                waiting.append(defined)


def _readers(book: Book, game: str) -> tuple[dict[str, list[Passage]], dict[str, list[tuple[Passage, str]]]]:
    """By key: where a game's examples read a name; and where its definitions have or mention it, with their own key."""
    examples, mentions = defaultdict(list), defaultdict(list)
    for page in book.pages.values():
        if page.outline.executable and book.game_of(page.name) == game:
            for verdict in verdicts_of(book, page):
                for key in verdict.reads:
                    examples[key].append(verdict.example.passage)
            for passage in passages_of(page):
                for one in page_definitions(book, passage):
                    for key in (one.key, *one.mentions):
                        mentions[key].append((passage, one.key))
    return dict(examples), dict(mentions)
