"""One wiki page to Markdown.

The Markdown is exported again on the spot. Where the wiki would show the result differently, that part is converted
more carefully, and in the end kept as raw markup. So nothing changes its meaning unnoticed.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from regelwerk.book.book import Book
from regelwerk.document import tree
from regelwerk.document.diagnostics import BookError, Diagnostic, warning
from regelwerk.document.differences import differences
from regelwerk.document.source import Source, Span
from regelwerk.document.walk import rewrite, walk
from regelwerk.dokuwiki.appearance import CLOSING_QUOTE, OPENING_QUOTE, appearance
from regelwerk.dokuwiki.reader import Reader
from regelwerk.markdown.reader import read_markdown
from regelwerk.markdown.writer import write_markdown
from regelwerk.messages import _
from regelwerk.wiki.addresses import ToBook, ToWiki
from regelwerk.wiki.markup import write_blocks

_ROUNDS = 8
_Parts = Sequence[tuple[Span, str]]


@dataclass(frozen=True, slots=True)
class Imported:
    document: tree.Document
    """With links as Markdown spells them, spans into the wiki text, and its footnotes defined at the end."""
    markdown: str
    warnings: tuple[Diagnostic, ...]

    @property
    def raw(self) -> list[tree.Raw | tree.RawBlock]:
        return [node for node in walk(self.document) if isinstance(node, tree.Raw | tree.RawBlock)]


def import_page(book: Book, name: str, source: Source) -> Imported:
    """`name` is what the page is, or will be, called in the rules folder."""
    address = ToBook(book, name)

    def looks(text: str) -> _Parts:
        return appearance(text, address.here, address.exists, book.settings.wiki.naming, book.settings.wiki.version)

    wanted: _Parts = ()
    caution = _Caution()
    for _round in range(_ROUNDS):
        imported = _converted(address, source, caution)
        try:
            exported = _exported(book, name, imported.markdown)
        except BookError:
            break
        if exported == source.text.removesuffix("\n"):
            return imported
        wanted = wanted or looks(source.text)
        if not (differing := _differing(wanted, looks(exported))):
            return imported
        caution.increase(differing, wanted)
    return _converted(address, source, _Caution(raw=[Span(0, len(source.text))]))


@dataclass
class _Caution:
    """The parts of a page that did not come back alike."""

    with_signs: set[Span] = field(default_factory=set)
    raw: list[Span] = field(default_factory=list)
    _reach: dict[int, int] = field(default_factory=dict)

    def increase(self, indexes: Iterable[int], parts: _Parts) -> None:
        """First keep a part's signs, then all of it, then also its neighbours, on which its meaning may depend."""
        for index in indexes:
            reach = self._reach[index] = self._reach.get(index, -2) + 1
            if reach < 0:
                self.with_signs.add(parts[index][0])
            else:
                first, last = parts[max(0, index - reach)], parts[min(len(parts) - 1, index + reach)]
                self.raw.append(Span(first[0].start, last[0].end))


def _converted(address: ToBook, source: Source, caution: _Caution) -> Imported:
    reading = Reader(source, address.book.settings.wiki.version).read(caution.raw, caution.with_signs)
    document = _addressed(reading.document, address, source)
    message = _("This block stays DokuWiki markup, because the wiki would show its Markdown form differently.")
    hint = _("The wiki shows it as before. Rewrite it for the site.")
    warnings = {warning("import-raw-block", source.locate(span), message, hint) for span in caution.raw}
    return Imported(document, write_markdown(document), tuple(sorted({*warnings, *reading.problems})))


def _addressed(document: tree.Document, address: ToBook, source: Source) -> tree.Document:
    labels = {id(node.children[0]) for node in walk(document) if isinstance(node, tree.Link) and node.children}

    def change(node: tree.Node) -> Iterable[tree.Node] | None:
        if not isinstance(node, tree.Link | tree.Image):
            return None
        if isinstance(node, tree.Image):
            found = address.image(node, in_link=id(node) in labels)
        else:
            found = None if any(isinstance(one, tree.Raw) for one in node.children) else address.link(node)
        return [found or tree.Raw("dokuwiki", source.text[node.span.start : node.span.end], node.span)]

    return rewrite(document, change)


def _exported(book: Book, name: str, markdown: str) -> str:
    """Without the book's other pages, whose headings would have to be read. A link keeps its anchor as it is."""
    alone, source = replace(book, pages={}, proposal_pages={}), Source(name, markdown)
    blocks = read_markdown(source).document.children
    return write_blocks(ToWiki(alone, book.blank_page(name)), blocks, source).text


def _differing(wanted: _Parts, found: _Parts) -> list[int]:
    """One quote mark that turns the other way may turn all after it, so of those only the first counts."""
    old, new = ([look for _, look in parts] for parts in (wanted, found))
    if old == new or not old:
        return []
    plain_old, plain_new = ([look.replace(CLOSING_QUOTE, OPENING_QUOTE) for look in looks] for looks in (old, new))
    if len(old) == len(new):
        differing = [index for index in range(len(old)) if old[index] != new[index]]
        return [index for index in differing if index == differing[0] or plain_old[index] != plain_new[index]]
    ranges = (change.old or [change.old.start] for change in differences(plain_old, plain_new))
    return sorted({min(index, len(old) - 1) for indexes in ranges for index in indexes})
