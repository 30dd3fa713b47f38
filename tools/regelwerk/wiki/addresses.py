"""Between the paths of a book and the ids of its wiki, for pages, files and the links to them."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING
from urllib.parse import unquote

from regelwerk.book.book import Book
from regelwerk.book.links import (
    External,
    Missing,
    MissingAnchor,
    ToMedia,
    ToPage,
    pages_by_id,
    relative_target,
    resolve,
)
from regelwerk.book.page import PAGE_ENDINGS, Page
from regelwerk.book.page_addresses import without_liquid
from regelwerk.book.wiki_links import SECTION_WORDS, is_report_name, proposals_page_name
from regelwerk.document import ids, tree
from regelwerk.document.dialect import BY_NAME
from regelwerk.dokuwiki import targets

if TYPE_CHECKING:
    from regelwerk.proposals.model import Proposal

TEMPLATES = ("_template", "__template")
"""What the wiki fills new pages of a namespace with. They are files, but no pages: no id leads to them."""

_PAGE_LIKE = ("", ".html", ".htm", *PAGE_ENDINGS)
_PLACEHOLDER = re.compile(r"@!?[A-Z]+!?@")


def is_template(name: str) -> bool:
    return posixpath.basename(name).rpartition(".")[0] in TEMPLATES


def wiki_page_id(book: Book, name: str) -> str:
    """For a page's name in the rules folder. Like all ids here, it includes the book's namespace."""
    return prefixed(book, ids.page_id(name, book.settings.wiki.naming))


def wiki_media_id(book: Book, name: str) -> str:
    return prefixed(book, ids.media_id(name, book.settings.wiki.naming))


def page_name(book: Book, wiki_id: str) -> str | None:
    """The name that the page has in the book, or would get. None for an id outside the book's namespace."""
    if (inside := _unprefixed(book, wiki_id)) is None:
        return None
    fresh = new_page_name(inside.split(":"), book.settings.wiki.naming)
    pages = (page.name for page in book.derived(pages_by_id).get(inside, ()))
    return fresh if fresh in book.pages else next(pages, fresh)


def new_page_name(steps: list[str], naming: ids.Naming) -> str:
    *folders, stem = steps
    return "/".join([*folders, "index" if stem == naming.start else "index_" if stem == "index" else stem]) + ".md"


def media_name(book: Book, wiki_id: str) -> str | None:
    inside = _unprefixed(book, wiki_id)
    return inside and book.derived(_media_by_id).get(inside, inside.replace(":", "/"))


def _media_by_id(book: Book) -> dict[str, str]:
    return {ids.media_id(name, book.settings.wiki.naming): name for name in sorted(book.media)}


def prefixed(book: Book, inside: str) -> str:
    return f"{book.settings.wiki.namespace}:{inside}" if book.settings.wiki.namespace else inside


def _unprefixed(book: Book, wiki_id: str) -> str | None:
    prefix = prefixed(book, "")
    return wiki_id[len(prefix) :] or None if wiki_id.startswith(prefix) else None


def proposals_page_id(book: Book) -> str:
    return prefixed(book, proposals_page_name(book))


def proposal_heading(book: Book, number: str, title: str) -> tuple[str, str]:
    """Its text and its anchor."""
    text = f"{SECTION_WORDS[book.settings.language]} {number} – {title}"
    return text, ids.anchor_of(text, book.settings.wiki.naming)


def proposal_address(book: Book, one: Proposal) -> str:
    """The id of its page, and for an item the anchor there. A new title leaves the id as it is."""
    page_id = f"{proposals_page_id(book)}:{SECTION_WORDS[book.settings.language].lower()}_{one.number}"
    return page_id + (f"#{proposal_heading(book, one.id, one.title)[1]}" if one.is_item else "")


def proposal_target(book: Book, page: Page) -> str:
    """The wiki's address of a proposal's file."""
    from regelwerk.proposals.catalog import catalog_of  # a book without proposals never loads their code

    one = catalog_of(book).on_page(page)
    return proposal_address(book, one) if one else proposals_page_id(book)


def section_in_wiki(book: Book, here: Page, target: str) -> str:
    """`#anchor` for a link to a part of a page, or nothing where it lies above the first heading."""
    destination = resolve(book, here, target)
    if isinstance(destination, ToPage):
        anchor = destination.section
    else:
        anchor = ids.anchor_of(_kept_apart(unquote(target.partition("#")[2]), here.naming), here.naming)
    return "#" + _kept_apart(anchor, here.naming) if anchor else ""


def _kept_apart(anchor: str, naming: ids.Naming) -> str:
    """The wiki cleans a link's anchor once more, and would join the `__` that a heading's lone dot leaves behind."""
    return re.sub(f"([{naming.sepchar}])(?=\\1)", r"\1.", anchor)


@dataclass(frozen=True, slots=True)
class ToWiki:
    """Spells the links and images of one page as the wiki needs them."""

    book: Book
    page: Page
    absolute: bool = False
    """For markup that will stand on another page of the wiki."""
    section: Callable[[Book, Page, str], str] = section_in_wiki

    def __call__(self, node: tree.Link | tree.Image) -> tree.Link | tree.Image | None:
        dialect = self.book.settings.dialect
        if dialect.jekyll and "{" in node.target:
            node = replace(node, target=without_liquid(dialect, node.target))
        path, _, fragment = node.target.partition("#")
        match resolve(self.book, self.page, node.target if dialect.pandoc else path):
            case External():
                return _external(node)
            case ToPage(page, is_proposal=True):
                return self._proposal(node, page)
            case ToPage(page) | MissingAnchor(page):
                return self._page(node, prefixed(self.book, page.id))
            case ToMedia(name):
                return self._media(node, name, fragment)
            case Missing(missing) if name := self.book.settings.in_rules(missing):
                ending = posixpath.splitext(name)[1]
                if isinstance(node, tree.Image) or ending.lower() not in _PAGE_LIKE:
                    return self._media(node, name, fragment)
                return self._page(node, wiki_page_id(self.book, name.removesuffix(ending) + ".md"))
        return None

    def _page(self, node: tree.Link | tree.Image, wiki_id: str) -> tree.Link:
        path, _, fragment = node.target.partition("#")
        query = "" if path.startswith(BY_NAME) else path.partition("?")[2]
        is_here = path in ("", BY_NAME) and wiki_id == prefixed(self.book, self.page.id)
        section = self.section(self.book, self.page, node.target) if fragment else ""
        name = "" if section and is_here and not self.absolute else self._spelt(wiki_id)
        return _link(node, name + (f"?{query}" if query else "") + section)

    def _proposal(self, node: tree.Link | tree.Image, proposal: Page) -> tree.Link:
        return _link(node, self._spelt(proposal_target(self.book, proposal)))

    def _media(self, node: tree.Link | tree.Image, name: str, fragment: str) -> tree.Image:
        target = self._spelt(wiki_media_id(self.book, name)) + (f"#{fragment}" if fragment else "")
        if isinstance(node, tree.Image):
            return replace(node, target=target, addressing="wiki")
        return tree.Image(target, addressing="wiki", linking="linkonly")

    def _spelt(self, wiki_id: str) -> str:
        namespace, _, name = wiki_id.rpartition(":")
        if not self.absolute and namespace == prefixed(self.book, self.page.id).rpartition(":")[0]:
            return name
        return wiki_id if namespace else f":{name}"


def _link(node: tree.Link | tree.Image, target: str) -> tree.Link:
    return tree.Link(target, node.children if isinstance(node, tree.Link) else (tree.Text(node.alt),), "", "wiki")


def _external(node: tree.Link | tree.Image) -> tree.Link | tree.Image | None:
    url = "https:" + node.target if node.target.startswith("//") else node.target
    if isinstance(node, tree.Image) and targets.is_external_media(url):
        return replace(node, target=url, addressing="wiki")
    scheme, _, rest = url.partition(":")
    if scheme.lower() == "mailto":
        url = rest
    elif scheme.lower() in ("tel", "skype"):
        url = f"{scheme.lower()}>{rest}"
    return None if targets.link_kind(url) in ("page", "section") else _link(node, url)


@dataclass(frozen=True, slots=True)
class ToBook:
    """Spells the links and images of one wiki page as Markdown needs them. None means that it cannot."""

    book: Book
    name: str

    @property
    def here(self) -> str:
        return wiki_page_id(self.book, self.name)

    def exists(self, wiki_id: str) -> bool:
        return page_name(self.book, wiki_id) in self.book.pages

    def link(self, link: tree.Link) -> tree.Link | None:
        wiki, target = self.book.settings.wiki, link.target
        label = link.children or (tree.Text(targets.default_label(target, self.here, wiki.naming, wiki.version)),)
        match targets.link_kind(target):
            case "mail":
                url: str | None = f"mailto:{target}"
            case "section":
                url = "#" + ids.anchor_of(target[1:], wiki.naming)
            case "page":
                url = self._page(target)
            case _:
                url = (
                    target
                    if isinstance(resolve(self.book, self.book.blank_page(self.name), target), External)
                    else None
                )
        if url is None or self._is_placeholder(target):
            return None
        return replace(link, target=url, children=label, addressing="url")

    def image(self, image: tree.Image, in_link: bool = False) -> tree.Link | tree.Image | None:
        """A plain link to a file becomes a link."""
        if targets.is_external_media(image.target):
            return replace(image, addressing="url")
        written, _, fragment = image.target.partition("#")
        wiki_id = ids.resolve_id(written, self.here, lambda _: False, self.book.settings.wiki.naming)
        name = media_name(self.book, wiki_id)
        if name is None or name.endswith(PAGE_ENDINGS) or self._is_placeholder(written):
            return None
        url = self._relative(name, fragment)
        is_plain = not (in_link or image.attributes or posixpath.splitext(name)[1] in _PAGE_LIKE)
        if image.linking == "linkonly" and is_plain:
            label = tree.Text(image.alt or wiki_id.rpartition(":")[2])
            return tree.Link(url, (label,), span=image.span, target_span=image.span)
        return replace(image, target=url, addressing="url")

    def _page(self, target: str) -> str | None:
        naming = self.book.settings.wiki.naming
        written, _, query = target.partition("?")
        written, _, section = written.partition("#")
        name = page_name(self.book, ids.resolve_id(written, self.here, self.exists, naming))
        if name is None or ("do=" in query and name not in self.book.pages):  # an action needs no page
            return None
        if name not in self.book.pages and is_report_name(name.removesuffix(".md")):
            return None
        section = ids.clean_id(section, naming)
        anchor = f"#{ids.anchor_of(section, naming)}" if section else ""
        return self._relative(name) + (f"?{query}" if query else "") + anchor

    def _relative(self, name: str, fragment: str = "") -> str:
        here, there = map(self.book.settings.path_of, (self.name, name))
        return relative_target(here, there) + (f"#{fragment}" if fragment else "")

    def _is_placeholder(self, target: str) -> bool:
        return is_template(self.name) and bool(_PLACEHOLDER.search(target))
