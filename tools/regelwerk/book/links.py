"""Where a link leads. Checks, the site and the wiki all ask here, so they cannot disagree."""

from __future__ import annotations

import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath
from urllib.parse import unquote

from regelwerk.book.anchors import anchor_by_words, rare_spellings
from regelwerk.book.book import Book
from regelwerk.book.includes import Includes
from regelwerk.book.page import PAGE_ENDINGS, Page
from regelwerk.book.page_addresses import by_name, by_permalink, without_liquid
from regelwerk.document import ids
from regelwerk.document.dialect import BY_NAME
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
    dialect = book.settings.dialect
    if target.startswith(BY_NAME):
        return _by_name(book, here, target)
    if dialect.jekyll and "{" in target:
        target = without_liquid(dialect, target)
    if ":" in target and _RUNS_CODE.match(re.sub(r"[\x00-\x20]", "", target)):
        return Forbidden(runs_code=True)
    if _EXTERNAL.match(target):
        return External(target)
    written, _, fragment = target.partition("#")
    written, fragment = _decoded(written.partition("?")[0]).replace("\\", "/"), _decoded(fragment)
    if not written:
        return _in_document(book, here, fragment)
    top = dialect.site_folder or book.settings.rules
    start = top if written[0] == "/" else here.path.rpartition("/")[0] or "."
    path = posixpath.normpath(f"{start}/{written}")
    if page := _page_at(book, path):
        return _on_page(book, page, fragment)
    if (name := book.settings.name_of(path)) in book.media:
        return ToMedia(name, fragment)
    if book.settings.in_rules(path) and (brought := _brought(book, here, target, written, path)):
        return ToMedia(brought, fragment, wanted_at=path)
    if dialect.jekyll and (page := by_permalink(book, here, written)):
        return _on_page(book, page, fragment)
    pages = _loosely(book, here, written, path)
    if len(pages) == 1:
        return _on_page(book, pages[0], fragment)
    for other in () if pages else _other_readings(book, here, written, path):
        if found := _at(book, other, fragment):
            return found
    if path == ".." or path.startswith("../"):
        return Forbidden()
    return Missing(path, fragment, tuple(page.path for page in pages))


def _at(book: Book, path: str | None, fragment: str) -> ToPage | MissingAnchor | ToMedia | None:
    if path and (page := _page_at(book, path)):
        return _on_page(book, page, fragment)
    return ToMedia(name, fragment) if path and (name := book.settings.name_of(path)) in book.media else None


def _other_readings(book: Book, here: Page, written: str, path: str) -> Iterator[str | None]:
    """The paths that other tools take a link to mean, where it leads nowhere from its page."""
    settings, dialect = book.settings, book.settings.dialect
    base = dict(dialect.variables).get("baseurl", "").rstrip("/")
    inner = written.removeprefix(base) if written.startswith(base + "/") else written
    for top in (
        ()
        if written.startswith(("./", "../"))
        else dict.fromkeys((dialect.site_folder or settings.rules, settings.rules))
    ):
        yield (from_top := posixpath.normpath(f"{top}/{inner}"))
        if "/" in inner.strip("/") or inner != written:
            yield from (page.path for page in _loosely(book, here, f"/{inner}", from_top)[:1])
    for key in ("permalink", "redirect_from") if dialect.jekyll else ():
        yield page.path if (page := by_permalink(book, here, inner, key)) else None
    if dialect.obsidian:
        yield by_name(book, here, written)
    if dialect.github and not dialect.jekyll and "README.md" in book.pages and written[0] != "/":
        yield book.derived(_first_pages).get(path)


def _first_pages(book: Book) -> dict[str, str]:
    """GitHub lists the files of a folder that has no README. The site has no such list, and opens the first."""
    paths = [page.path for page in reversed([*book.pages.values()])]
    paths.sort(key=lambda path: (-path.count("/"), path.lower().endswith("/readme.md")))
    return {str(folder): path for path in paths for folder in PurePosixPath(path).parents}


def _by_name(book: Book, here: Page, target: str) -> Destination:
    name, _, fragment = (part.strip() for part in target.removeprefix(BY_NAME).partition("#"))
    found = _at(book, by_name(book, here, name), fragment) if name else _in_document(book, here, fragment)
    if found is None:
        is_file = re.search(r"\.[a-z][a-z0-9]{1,5}\Z", name)
        return Missing(book.settings.path_of(name.lstrip("./") + ("" if is_file else ".md")), fragment)
    return found


def _in_document(book: Book, here: Page, fragment: str) -> ToPage | MissingAnchor:
    """pandoc makes one document of all files, so its `#kampf` may lie in any."""
    found = _on_page(book, _page_at(book, here.path) or here, fragment)
    if isinstance(found, MissingAnchor) and book.settings.dialect.pandoc:
        others = (_on_page(book, page, fragment) for page in book.pages.values())
        return next((other for other in others if isinstance(other, ToPage)), found)
    return found


def _brought(book: Book, here: Page, target: str, written: str, wanted_at: str) -> str:
    """The name of the file that a patch's text means, if it is not yet in the rules folder.

    It lies in the proposals folder: beside the proposal as it will beside the page, or as it will in the rules folder.
    """
    if not book.proposal_pages:
        return ""
    settings = book.settings
    for path, span in here.source.origins(Span(0, len(here.source.text))):
        if path != here.path and (proposal := _page_at(book, path)):
            top = settings.proposals + "/"
            beside = "" if written[0] == "/" else posixpath.normpath(f"{posixpath.dirname(path)}/{written}")
            names = (
                settings.name_of(one) for one in (beside, top + settings.name_of(wanted_at)) if one.startswith(top)
            )
            name = next((one for one in names if one in book.media), "")
            if name and _decoded(target) in _decoded(proposal.source.text[slice(*span)]):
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


def plugin_anchors(book: Book, page: Page) -> dict[str, tuple[Page, str]]:
    """Those of included headings and `<wrap #…>`, each with the page on which it is typed, and its name there."""
    found = Includes(page, book.settings, book.derived(pages_by_id)).anchors()
    return {anchor: (origin, name) for anchor, origin, name in found}


def other_spellings(page: Page) -> dict[str, tuple[str, str]]:
    sections = page.outline.sections
    spellings: dict[str, tuple[str, str]] = {}
    for slug, joiner in ((ids.mkdocs_slug, "_"), (ids.github_slug, "-")):
        for name, section in zip(ids.numbered((slug(one.title) for one in sections), joiner), sections, strict=True):
            spellings.setdefault(name, (section.anchor, section.anchor))
    return spellings


def _on_page(book: Book, page: Page, fragment: str) -> ToPage | MissingAnchor:
    is_proposal = book.proposal_pages.get(page.name) is page
    if fragment in ("", "/", "!"):  # the last two are how HTML spells a link that stays where it is
        return ToPage(page, is_proposal=is_proposal)
    anchors = page.derived(anchors_of)
    found = (
        anchors.get(fragment)
        or page.derived(other_spellings).get(fragment.lower())
        or anchors.get(ids.anchor_of(fragment, page.naming))
        or (("top", "top") if fragment.lower() == "top" else None)  # browsers know it without a heading
        or page.derived(rare_spellings).get(fragment)
        or _as_others_name_it(page, fragment)
    )
    if not found and "{=dokuwiki}" in page.source.text:
        borrowed = book.derived(plugin_anchors, page)
        found = next(((one, one) for one in (fragment, ids.anchor_of(fragment, page.naming)) if one in borrowed), None)
    return ToPage(page, *found, is_proposal) if found else MissingAnchor(page, fragment, is_proposal)


def _as_others_name_it(page: Page, fragment: str) -> tuple[str, str] | None:
    """GitHub puts a prefix before anchors, and keeps an invisible part of emojis. Obsidian gives a heading's words."""
    bare = fragment.removeprefix("user-content-").replace("\ufe0f", "")
    if bare != fragment:
        return page.derived(anchors_of).get(bare) or page.derived(other_spellings).get(bare.lower())
    dialect = page.source.dialect
    anchor = (dialect.wikilinks or dialect.titles) and not fragment.startswith("^") and anchor_by_words(page, fragment)
    return (anchor, anchor) if anchor else None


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
    inside = "" if stem == "." else stem + "/"
    folder = _page_at(book, f"{inside}index.md") or _page_at(book, f"{inside}README.md")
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
