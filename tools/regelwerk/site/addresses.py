"""The name of each page in the staged tree, and links between them.

A link names the staged file (`../kampf.md#parade`), and the engine turns that into the page's URL.
"""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Iterable
from itertools import count
from urllib.parse import quote

from regelwerk.book.book import Book
from regelwerk.book.links import anchors_of, plugin_anchors
from regelwerk.book.settings import PREVIEW_ADDRESS, PROPOSALS_ADDRESS
from regelwerk.checks.publication import for_readers, is_published, published_pages
from regelwerk.proposals.model import Proposal

_ENGINES_FILES = ("404.html", "index.html", "sitemap.xml", "sitemap.xml.gz")
"""A page of such a name would need a folder where the engine writes a file."""


class Addresses:
    def __init__(self, book: Book, directory_urls: bool) -> None:
        self.whole = book
        self.book = for_readers(book)
        self.directory_urls = directory_urls
        self.pages = _staged_names(page.name for page in published_pages(book))
        language, beside = book.settings.language, book.settings.name_of(book.settings.proposals) + "/"
        self.media = {name: name for name in book.media if not name.startswith(beside)}
        taken = {name.partition("/")[0].removesuffix(".md").casefold() for name in (*self.pages.values(), *self.media)}
        self.proposals_folder = _free(PROPOSALS_ADDRESS[language], lambda name: name in taken)
        self.preview_folder = _free(PREVIEW_ADDRESS[language], lambda name: name in taken)
        self.board = f"{self.proposals_folder}/index.md"
        self.proposals = _within(self.proposals_folder, self.book.proposal_pages)
        self.media |= {one: f"{self.proposals_folder}/{one.removeprefix(beside)}" for one in book.media - {*self.media}}
        listing = f"{self.proposals_folder}/{self.preview_folder}"
        self.preview_list = _free(listing, lambda name: f"{name}.md" in self.proposals.values()) + ".md"
        self.preview = self.book
        self.previews: dict[str, str] = {}
        """By page name. The empty name stands for the list of them."""

    def is_hidden(self, name: str) -> bool:
        """For a page or file that is named as seen from the rules folder."""
        return not is_published(self.whole, self.book.settings.path_of(name))

    def add_preview(self, preview: Book, names: Iterable[str]) -> None:
        """The folder's own address is that of its list, so the book's start page moves aside."""
        self.preview = preview
        self.previews = {"": f"{self.preview_folder}/index.md", **_within(self.preview_folder, names, taken=[""])}

    def to_page(self, here: str, name: str, anchor: str = "") -> str | None:
        """From the preview, links stay in it. Others enter it only for a page or section that the rules still lack."""
        versions = [(self.book, self.pages), (self.preview, self.previews)]
        if here.startswith(self.preview_folder + "/"):
            versions.reverse()
        staged = [(book, names[name]) for book, names in versions if name in names]
        for book, there in staged:
            page = book.pages[name]
            if not anchor or anchor in page.derived(anchors_of) or anchor in book.derived(plugin_anchors, page):
                return relative(here, there, anchor)
        return relative(here, staged[0][1]) if staged else None

    def to_proposal(self, here: str, proposal: Proposal) -> str:
        return relative(here, self.proposals[proposal.page.name], item_anchor(proposal) if proposal.is_item else "")

    def url_from_board(self, proposal: Proposal) -> str:
        """For links inside pictures, which no engine rewrites."""
        name, mark, anchor = self.to_proposal(self.board, proposal).partition("#")
        return name.removesuffix(".md") + ("/" if self.directory_urls else ".html") + mark + anchor


def relative(here: str, there: str, anchor: str = "") -> str:
    fragment = f"#{quote(anchor, safe=':=')}" if anchor else ""
    if here == there and anchor:
        return fragment
    start, steps = here.split("/")[:-1], there.split("/")
    shared = len(posixpath.commonprefix([start, steps[:-1]]))
    return quote("/".join([".."] * (len(start) - shared) + steps[shared:])) + fragment


def item_anchor(item: Proposal) -> str:
    return "rw-" + item.id.replace(".", "-")


def _within(folder: str, names: Iterable[str], taken: Iterable[str] = ()) -> dict[str, str]:
    return {name: f"{folder}/{staged}" for name, staged in _staged_names(names, taken).items()}


def _staged_names(names: Iterable[str], taken: Iterable[str] = ()) -> dict[str, str]:
    """A folder's start page is its `index.md`. `kampf.md` beside `kampf/index.md` would share its URL, so it moves."""
    staged: dict[str, str] = {}
    urls = {*_ENGINES_FILES, *taken}
    for name in sorted(names, key=lambda name: ({"index": 0, "README": 1}.get(_stem(name), 2), name)):
        folder, stem = posixpath.dirname(name), _stem(name)
        if stem in ("index", "README") and folder.casefold() not in urls:
            url, staged[name] = folder, posixpath.join(folder, "index.md")
        else:
            wanted = posixpath.join(folder, f"{stem}-2" if stem in ("index", "README") else stem)
            url = _free(wanted, lambda url: url.casefold() in urls)
            staged[name] = f"{url}.md"
        urls.add(url.casefold())
    return dict(sorted(staged.items()))


def _stem(name: str) -> str:
    return posixpath.basename(name).rpartition(".")[0]


def _free(name: str, is_taken: Callable[[str], bool]) -> str:
    return next(one for number in count(1) if not is_taken(one := name if number == 1 else f"{name}-{number}"))
