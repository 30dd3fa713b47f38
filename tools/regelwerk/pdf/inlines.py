"""A page's running text as Typst, with its links, images and footnotes."""

from __future__ import annotations

import base64
import posixpath
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from regelwerk.book.book import Book
from regelwerk.book.links import External, MissingAnchor, ToMedia, ToPage, resolve
from regelwerk.book.page import Page
from regelwerk.checks.publication import is_kept_back, published_media
from regelwerk.document import tree
from regelwerk.document.diagnostics import Diagnostic, warning
from regelwerk.document.dialect import BY_NAME
from regelwerk.document.source import Location
from regelwerk.document.walk import plain_text
from regelwerk.dokuwiki.fallback import shown_inlines
from regelwerk.dokuwiki.interwiki import url_of
from regelwerk.messages import _
from regelwerk.pdf import markup
from regelwerk.pdf.index import Entry
from regelwerk.pdf.markup import NOTHING, Code, Markup, call, joined, points, text

_STYLES = {
    "strong": "strong",
    "emphasis": "emph",
    "underline": "underline",
    "strike": "strike",
    "sub": "sub",
    "sup": "super",
    "monospace": "mono",
}
_ADDRESS = re.compile(r"(?:https?|ftp|mailto|tel):\S{1,2000}", re.IGNORECASE)
_POINTS_PER_PIXEL = 0.65


class Illustration(NamedTuple):
    content: Path | bytes
    place: Location


@dataclass
class Findings:
    """What writing a page gathers for the whole book."""

    page: str
    labels: set[str] = field(default_factory=set)
    entries: list[Entry] = field(default_factory=list)
    images: dict[str, Illustration] = field(default_factory=dict)
    """By the name under which Typst finds them."""
    warnings: list[Diagnostic] = field(default_factory=list)


class InlineWriter:
    def __init__(self, book: Book, page: Page, found: Findings, *, is_excerpt: bool) -> None:
        self.book, self.page, self.found = book, page, found
        self.is_excerpt = is_excerpt
        """It is quoted on another page, so it has no anchors."""
        self._is_aside = False
        self._marks: dict[str, Markup] = {}
        """For each footnote that has been set, what refers to it again."""
        self._kept_notes: list[Markup] | None = None

    def inlines(self, nodes: Sequence[tree.Inline]) -> Markup:
        return joined(map(self._inline, nodes))

    def footnote(self, name: str) -> Markup:
        raise NotImplementedError

    def raw(self, node: tree.Raw) -> Markup:
        return self.inlines(shown_inlines(node))

    def new_label(self, anchor: str) -> Code | None:
        """Typst refuses a label that stands twice."""
        if self.is_excerpt or (label := markup.label(self.page.name, anchor)) in self.found.labels:
            return None
        self.found.labels.add(label)
        return label

    def anchor(self, name: str) -> Markup:
        return call("mark", label) if name and (label := self.new_label(name)) else NOTHING

    @contextmanager
    def aside(self) -> Iterator[None]:
        """In a footnote, a web address gets no footnote of its own."""
        before, self._is_aside = self._is_aside, True
        yield
        self._is_aside = before

    @contextmanager
    def keeping_notes(self) -> Iterator[list[Markup]]:
        """Typst drops the footnotes of whatever floats across columns. So these get letters, and stand below it."""
        before, notes = (self._marks, self._kept_notes), list[Markup]()
        self._marks, self._kept_notes = {}, notes
        yield notes
        self._marks, self._kept_notes = before

    def note(self, name: str, content: Markup) -> Markup:
        if self._kept_notes is None:
            label = markup.label(self.found.page, f"^note^{len(self.found.labels)}")
            self.found.labels.add(label)
            self._marks[name] = call("footnote", label)
            return call("note", label, content)
        letter = call("numbering", "a", len(self._kept_notes) + 1)
        self._kept_notes.append(call("remark", letter, content))
        return self._marks.setdefault(name, call("super", letter))

    def _inline(self, node: tree.Inline) -> Markup:
        match node:
            case tree.Text(words, literal):
                return text(words, literal=literal)
            case tree.SoftBreak():
                return Markup(" ")
            case tree.LineBreak():
                return call("linebreak")
            case tree.Styled(style, children):
                return call(_STYLES[style], self.inlines(children))
            case tree.Code(words):
                return call("raw", markup.breakable(words, hyphenates=False))
            case tree.Link():
                return self._link(node)
            case tree.Image():
                return self.image(node, alone=False)
            case tree.Claim(children):
                return self.inlines(children)
            case tree.FootnoteReference(name):
                return self.footnote(name)
            case tree.Anchor(name):
                return self.anchor(name)
            case tree.Raw():
                return self.raw(node)

    def _link(self, node: tree.Link) -> Markup:
        """Proposals, files and what is not published are not in print, so only the link's text is."""
        words = self.inlines(node.children)
        match destination := resolve(self.book, self.page, node.target):
            case ToPage(is_proposal=False) | MissingAnchor(is_proposal=False):
                anchor = destination.anchor if isinstance(destination, ToPage) else ""
                is_printed = not is_kept_back(self.book, destination)
                return call("see", markup.target(destination.page.name, anchor), words) if is_printed else words
            case External(url):
                return self._web_link(url_of(url) or url, words, plain_text(node.children))
        return words

    def _web_link(self, url: str, words: Markup, said: str) -> Markup:
        if not _ADDRESS.fullmatch(url):
            return words
        address = unquote(url).removeprefix("mailto:")
        if unquote(said).rstrip("/").endswith(address.split("//")[-1].rstrip("/")):
            return call("web", url, words)
        spelt = call("web", url, text(address, literal=True))
        if self._is_aside:
            note = joined([text(" ("), spelt, text(")")])
        else:
            note = (
                call("footnote", spelt) if self._kept_notes is None else self._marks.get(url) or self.note(url, spelt)
            )
        return joined([call("web", url, words), note])

    def image(self, node: tree.Image, *, alone: bool) -> Markup:
        destination = resolve(self.book, self.page, node.target)
        if is_kept_back(self.book, destination):
            return text(node.alt)
        place, is_data = self.page.source.locate(node.target_span), node.target.startswith("data:")
        words = node.alt or ("…" if is_data else unquote(posixpath.basename(node.target.removeprefix(BY_NAME))))
        if node.linking == "linkonly":
            return text(words)
        content: Path | bytes | None = None
        if isinstance(destination, ToMedia):
            content = self.book.derived(published_media).get(destination.name)
        elif isinstance(destination, External) and is_data:
            with suppress(ValueError):
                content = base64.b64decode(node.target.partition(";base64,")[2])
        if not content:
            message = _("This image is not in the book, so the PDF shows only its description.")
            hint = _("Save a copy in `{rules}/`, and show that.", rules=self.book.settings.rules)
            self.found.warnings.append(warning("pdf-image", place, message, hint))
            missing = self._web_link(node.target, call("unshown", text(words)), words)
            return call("lead", joined([missing, text(node.title)], " ")) if alone else missing
        name = markup.name_for(destination.name if isinstance(destination, ToMedia) else node.target)
        self.found.images.setdefault(name, Illustration(content, place))
        width, height = (points(one * _POINTS_PER_PIXEL) if one else None for one in (node.width, node.height))
        caption = text(node.title) if node.title and alone else None
        return call("picture", name, words, width=width, height=height, alone=alone, caption=caption)
