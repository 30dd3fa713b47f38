"""Pages that were renamed in the wiki. One copies the text and deletes the old page, or the move plugin does."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from regelwerk.book.book import Book
from regelwerk.document import ids, tree
from regelwerk.document.source import Source, Span
from regelwerk.document.walk import walk
from regelwerk.dokuwiki import targets
from regelwerk.dokuwiki.reader import read_wiki
from regelwerk.wiki.addresses import ToBook
from regelwerk.wiki.merge.hunks import has_own_matter
from regelwerk.wiki.merge.splices import spliced
from regelwerk.wiki.page_import import import_page
from regelwerk.wiki.sync.comparison import Comparison, Entry
from regelwerk.wiki.transport.history import revisions_since

_LIKE_A_NEW_PAGE = 0.6
_LIKE_AN_EARLIER_COPY = 0.9
_NAMESPACE_IN_LINK = re.compile(r"(?<=\[\[|\{\{)[^\[\]{}|\n]{0,300}:")
"""The move plugin adds and changes these."""


class Rename(NamedTuple):
    old: Entry
    new: Entry

    def text_at_old_place(self, book: Book, files: Container[str]) -> str:
        """The wiki's text for the old id. A link that was copied along means what it meant, a new one what it says.

        So does a link to a file that has moved along. `files` are the ids of those in the wiki.
        """
        text, address = self.new.theirs or "", ToBook(book, self.new.name)
        copied = {target for _, target, _ in _targets(book, self.old.base or "")}

        def seen_from(entry: Entry, target: str, is_page: bool = False) -> str:
            exists = address.exists if is_page else lambda _: False
            return ids.resolve_id(target, entry.id, exists, book.settings.wiki.naming)

        whole = (
            (span, ":" + seen_from(self.new, target, is_page))
            for span, target, is_page in _targets(book, text)
            if target not in copied
            or (not is_page and seen_from(self.old, target) not in files and seen_from(self.new, target) in files)
        )
        is_same_folder = self.old.id.rpartition(":")[0] == self.new.id.rpartition(":")[0]
        return text if is_same_folder else spliced(text, Span(0, len(text)), sorted(whole))


def renames(comparison: Comparison, pages: Sequence[Entry]) -> list[Rename]:
    """Each page that is gone from the wiki, with the one that is most like it, if that is like it enough."""
    gone = [one for one in pages if one.base and one.ours and one.theirs is None]
    present = [one for one in pages if one.theirs] if gone else []
    texts = [*(one.base or "" for one in gone), *(one.theirs or "" for one in present)]
    found: list[Rename] = []
    taken: set[str] = set()
    for likeness, i, k in sorted(_likenesses(texts), reverse=True):
        if i < len(gone) <= k:
            rename = Rename(gone[i], present[k - len(gone)])
            if taken.isdisjoint(one.id for one in rename) and _is_rename(comparison.book, *rename, likeness):
                found.append(rename)
                taken.update(one.id for one in rename)
    lost = [one for one in gone if one.id not in taken]
    for new in present:
        if lost and new.id not in taken and new.base is None and new.name not in comparison.book.pages:
            found += _by_history(comparison, lost, new)
            lost = [one for one in lost if not found or one is not found[-1].old]
    return found


def _by_history(comparison: Comparison, gone: Sequence[Entry], new: Entry) -> list[Rename]:
    """However much it has changed since, a page that once had the very text of a lost one is that page."""
    texts = {one.text.strip() for one in revisions_since(comparison.remote.connection, new.id, lambda _: False)}
    same = [Rename(old, new) for old in gone if (old.base or "").strip() in texts]
    return same if len(same) == 1 else []


def _is_rename(book: Book, old: Entry, new: Entry, likeness: float) -> bool:
    """A pull between copying and deleting has fetched the copy as plain text, which may give way while untouched."""
    if not (copy := book.pages.get(new.name)):
        return new.base is None and likeness >= _LIKE_A_NEW_PAGE
    return (
        likeness >= _LIKE_AN_EARLIER_COPY
        and has_own_matter(book.pages[old.name].document.children)
        and copy.source.text == import_page(book, new.name, Source("", new.base or "")).markdown
    )


def _likenesses(texts: Sequence[str]) -> Iterator[tuple[float, int, int]]:
    """By pairs of neighbouring words. Those that three texts share do not count: they come from a template."""
    holders = defaultdict(list)
    for index, text in enumerate(texts):
        for pair in set(pairwise(["", *re.findall(r"\w+", _NAMESPACE_IN_LINK.sub("", text))])):
            holders[pair].append(index)
    own = Counter(index for indexes in holders.values() if len(indexes) <= 2 for index in indexes)
    shared = Counter((indexes[0], indexes[1]) for indexes in holders.values() if len(indexes) == 2)
    return ((2 * count / (own[i] + own[k]), i, k) for (i, k), count in shared.items())


def _targets(book: Book, text: str) -> Iterator[tuple[Span, str, bool]]:
    """Where a link names a page or file of the wiki, that name, and whether it is a page's."""
    for node in walk(read_wiki(Source("", text), book.settings.wiki.version).document):
        if isinstance(node, tree.Link | tree.Image):
            is_page = isinstance(node, tree.Link)
            is_inside = (
                targets.link_kind(node.target) == "page" if is_page else not targets.is_external_media(node.target)
            )
            name = re.split("[?#]", node.target)[0]
            start = text.find(name, node.span.start if is_page else text.find("{{", *node.span), node.span.end)
            if is_inside and name and start >= 0:
                yield Span(start, start + len(name)), name, is_page
