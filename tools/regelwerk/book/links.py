"""Where a link leads. Checks, the site and the wiki all ask here, so they cannot disagree."""

from __future__ import annotations

import posixpath
import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from urllib.parse import unquote

from regelwerk.book.book import Book
from regelwerk.book.page import PAGE_ENDINGS, Page
from regelwerk.document import ids
from regelwerk.document.source import Span

_EXTERNAL = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]+:|//|\\\\|[a-zA-Z0-9.]+>")
_RUNS_CODE = re.compile(r"(?:javascript|vbscript|data(?!:image/(?:png|jpeg|gif|webp)[;,])):", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class ToPage:
    page: Page
    anchor: str = ""
    """On the site. For a heading it is DokuWiki's anchor, whichever spelling the link used."""
    section: str = ""
    """In the wiki, which has anchors for headings only: that of the heading at or above the target."""
    is_proposal: bool = False


@dataclass(frozen=True, slots=True)
class ToMedia:
    name: str
    """As seen from the rules folder."""
    fragment: str = ""
    wanted_at: str = ""
    """For a file that a patch brings along, the path at which its page needs it once the patch is adopted."""


@dataclass(frozen=True, slots=True)
class External:
    """A URL, a Windows share, or an interwiki link such as `wp>Würfel`."""

    url: str


@dataclass(frozen=True, slots=True)
class MissingAnchor:
    page: Page
    anchor: str
    is_proposal: bool = False


@dataclass(frozen=True, slots=True)
class Missing:
    path: str
    """Where in the book it would be."""
    anchor: str = ""
    candidates: tuple[str, ...] = ()
    """The paths of the pages that fit equally well, if that is the trouble."""


@dataclass(frozen=True, slots=True)
class Forbidden:
    """It leads out of the book, or would run code in the reader's browser."""

    runs_code: bool = False


Destination = ToPage | ToMedia | External | MissingAnchor | Missing | Forbidden


def resolve(book: Book, here: Page, target: str) -> Destination:
    """Follow a link that stands on `here`, a page of the rules or a proposal."""
    if ":" in target and _RUNS_CODE.match(re.sub(r"[\x00-\x20]", "", target)):
        return Forbidden(runs_code=True)
    if _EXTERNAL.match(target):
        return External(target)
    written, _, fragment = target.partition("#")
    written, fragment = _decoded(written.partition("?")[0]).replace("\\", "/"), _decoded(fragment)
    if not written:
        return _on_page(book, _page_at(book, here.path) or here, fragment)
    start = book.settings.rules if written[0] == "/" else here.path.rpartition("/")[0] or "."
    path = posixpath.normpath(f"{start}/{written}")
    if path == ".." or path.startswith("../"):
        return Forbidden()
    if page := _page_at(book, path):
        return _on_page(book, page, fragment)
    if (name := book.settings.name_of(path)) in book.media:
        return ToMedia(name, fragment)
    if book.settings.in_rules(path) and (brought := _brought(book, here, target, written)):
        return ToMedia(brought, fragment, wanted_at=path)
    pages = _loosely(book, here, written, path)
    if len(pages) == 1:
        return _on_page(book, pages[0], fragment)
    return Missing(path, fragment, tuple(page.path for page in pages))


def _brought(book: Book, here: Page, target: str, written: str) -> str:
    """The name of the file that a patch's text means, if it lies beside the proposal and not yet beside the page."""
    if written[0] == "/" or not book.proposal_pages:
        return ""
    for path, span in here.source.origins(Span(0, len(here.source.text))):
        if path != here.path and (proposal := _page_at(book, path)):
            name = book.settings.name_of(posixpath.normpath(f"{posixpath.dirname(path)}/{written}"))
            typed = _decoded(proposal.source.text[slice(*span)]) if name in book.media else ""
            if _decoded(target) in typed and book.settings.path_of(name).startswith(book.settings.proposals + "/"):
                return name
    return ""


def relative_target(here: str, there: str, anchor: str = "") -> str:
    """What to type on the page at the path `here` to link to the path `there`."""
    path = "" if here == there and anchor else posixpath.relpath(f"/{there}", f"/{posixpath.dirname(here)}")
    return re.sub(r"[ ()#?%<>:|]", lambda char: f"%{ord(char[0]):02X}", path) + (f"#{anchor}" if anchor else "")


def anchors_of(page: Page) -> dict[str, tuple[str, str]]:
    """Each name that a link may use on this page, with its anchor on the site and in the wiki."""
    sections = page.outline.sections
    anchors = {name: (name, section) for name, section in page.outline.anchors}
    anchors.update((section.own_id, (section.anchor,) * 2) for section in sections if section.own_id)
    anchors.update((section.anchor, (section.anchor,) * 2) for section in sections)
    return anchors


def other_spellings(page: Page) -> dict[str, tuple[str, str]]:
    sections = page.outline.sections
    spellings: dict[str, tuple[str, str]] = {}
    for slug, joiner in ((ids.mkdocs_slug, "_"), (ids.github_slug, "-")):
        for name, section in zip(ids.numbered((slug(one.title) for one in sections), joiner), sections, strict=True):
            spellings.setdefault(name, (section.anchor, section.anchor))
    return spellings


def _on_page(book: Book, page: Page, fragment: str) -> ToPage | MissingAnchor:
    is_proposal = book.proposal_pages.get(page.name) is page
    if not fragment:
        return ToPage(page, is_proposal=is_proposal)
    anchors = page.derived(anchors_of)
    found = (
        anchors.get(fragment)
        or page.derived(other_spellings).get(fragment.lower())
        or anchors.get(ids.anchor_of(fragment, page.naming))
        or (("top", "top") if fragment.lower() == "top" else None)  # browsers know it without a heading
    )
    return ToPage(page, *found, is_proposal) if found else MissingAnchor(page, fragment, is_proposal)


def _page_at(book: Book, path: str) -> Page | None:
    return book.pages.get(book.settings.in_rules(path)) or book.proposal_pages.get(
        _inside(book.settings.proposals, path)
    )


def _inside(folder: str, path: str) -> str:
    return path[len(folder) + 1 :] if path.startswith(folder + "/") else ""


def _decoded(text: str) -> str:
    if "%" in text:
        text = unquote(text)
    return text if text.isascii() else unicodedata.normalize("NFC", text)


def _loosely(book: Book, here: Page, written: str, path: str) -> list[Page]:
    """The pages that `kampf`, `kampf/` or `kampf.html` may mean, as other site generators spell links."""
    if written.lower().endswith(PAGE_ENDINGS):
        return []
    pages = _by_address(book, path, prefer_folder=written.endswith("/"))
    if not pages and not written.startswith("/"):  # relative to the page's address, which is a folder of its own
        below = posixpath.normpath(posixpath.join(here.path.rpartition(".")[0], written))
        pages = _by_address(book, below, prefer_folder=written.endswith("/"))
    return pages


def _by_address(book: Book, path: str, prefer_folder: bool) -> list[Page]:
    stem = re.sub(r"(?:/index)?\.html?$", "", path)
    file = _page_at(book, f"{stem}.md")
    folder = _page_at(book, f"{stem}/index.md") or _page_at(book, f"{stem}/README.md")
    if page := (folder or file) if prefer_folder or path.endswith("/index.html") else (file or folder):
        return [page]
    name = book.settings.in_rules(stem)
    wanted = (ids.page_id(f"{name}{ending}", book.settings.wiki.naming) for ending in (".md", "/index.md"))
    return [page for page_id in wanted for page in book.derived(pages_by_id).get(page_id, ())] if name else []


def pages_by_id(book: Book) -> dict[str, list[Page]]:
    """More than one page under an id is an error of the book."""
    pages = defaultdict(list)
    for page in book.pages.values():
        pages[page.id].append(page)
    return dict(pages)
