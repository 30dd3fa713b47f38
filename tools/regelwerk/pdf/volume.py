"""The whole book as a PDF: title page, imprint, contents, chapters and index."""

from __future__ import annotations

import re
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from html import unescape
from pathlib import Path
from statistics import median

from regelwerk.book.book import Book
from regelwerk.book.config_file import with_inherited
from regelwerk.book.page import Page
from regelwerk.book.parallel import Progress, map_pages
from regelwerk.checks.publication import published_media, published_pages
from regelwerk.document.data import Data
from regelwerk.document.diagnostics import Diagnostic, refusal, warning
from regelwerk.document.source import Location, Span
from regelwerk.document.yaml_reader import read_yaml
from regelwerk.messages import _, joined, ngettext, pgettext, translated
from regelwerk.pdf import markup
from regelwerk.pdf.engine import Engine, Failed
from regelwerk.pdf.index import index_of, rows_that_are_pages
from regelwerk.pdf.inlines import Findings, Illustration
from regelwerk.pdf.markup import Markup, call, points, text
from regelwerk.pdf.pages import PageWriter, Written, title_line
from regelwerk.pdf.paper import Paper, paper_for
from regelwerk.presentation.chapters import Part, chapters_of, in_order
from regelwerk.presentation.contents import title_of
from regelwerk.presentation.proposals import house_rules

_TEMPLATE = Path(__file__).with_name("book.typ")
_LATIN = "".join(map(chr, range(32, 256)))
_MANY_PAGES = 40
"""More in one folder are a collection, such as that of the spells. The index lists them, and the contents do not."""
_CONTENTS_LINES = 112
_SHORT_PAGE = 2_500
"""Characters."""
_NAMED_CHARACTERS = 5


def write_pdf(book: Book, path: Path, progress: Progress | None = None) -> list[Diagnostic]:
    """Gives the warnings. Errors of the book do not stop it."""
    settings, place = book.settings, Location(book.settings.config_file or ".")
    with tempfile.TemporaryDirectory(prefix="regelwerk-", dir=path.parent) as scratch:
        engine = Engine(Path(scratch), [book.folder.path(name) for name in settings.pdf.fonts])
        characters = set(_LATIN).union(*(page.source.text for page in published_pages(book)))
        volume = _Volume(book, paper_for(settings.pdf, engine.glyphs(characters).ems), progress)
        found = [*volume.warnings, *_missing_glyphs(volume, engine)]
        for font in engine.unreadable_fonts:
            message = _("`{name}` is no font that the PDF can use.", name=font.name)
            found.append(warning("pdf-font", place, message, _("Use a `.ttf` or `.otf` file.")))
        try:
            pdf, said, unshown = _typeset(engine, volume)
        except Failed as problem:
            message = _("Typst could not set the book: {reason}", reason=problem)
            raise refusal("pdf-engine", place, message, _("Build without `--pdf`, and report this fault.")) from None
    path.write_bytes(pdf)
    if any("converge" in one for one in said):
        message = _("The layout did not settle, so a page number in the PDF may be off by one.")
        found.append(warning("pdf-engine", place, message, _("Any change to the text or the paper may settle it.")))
    hint = _("Save it as PNG, JPEG, GIF, WebP, or as an SVG that refers to no other file.")
    message = _("The PDF cannot show this file, so it shows only its description.")
    return found + [warning("pdf-image", volume.images[name].place, message, hint) for name in unshown]


def _typeset(engine: Engine, volume: _Volume) -> tuple[bytes, list[str], list[str]]:
    """Images are tried one by one only if Typst fails, since reading them takes long."""
    unshown = []
    for name, image in volume.images.items():
        try:
            engine.add_image(name, image.content)
        except (FileNotFoundError, PermissionError):
            unshown.append(name)
    try:
        return *engine.compile(volume.source(engine.families, unshown)), unshown
    except Failed:
        unshown = engine.unreadable_images(volume.images)
        if not unshown:
            raise
        return *engine.compile(volume.source(engine.families, unshown)), unshown


class _Volume:
    def __init__(self, book: Book, paper: Paper, progress: Progress | None) -> None:
        self.book, self.paper = book, paper
        name, pages = book.settings.config_file, published_pages(book)
        self.config: Mapping[str, Data] = (
            with_inherited(book.folder, name, read_yaml(book.folder.read(name)).entries()) if name else {}
        )
        titles = {page.name: title_of(page) for page in pages}
        self.title = book.settings.title or titles.get("index.md") or self._say(_("Rulebook"))
        self.chapters = chapters_of(book, self.config.get("nav"), titles)
        leaves = [len(one.page.source.text) for one in self.chapters if one.page and not one.parts]
        self._runs_on = len(leaves) > _MANY_PAGES / 2 and median(leaves) < _SHORT_PAGE
        placed = {part.page.name: (part, depth) for part, depth in in_order(self.chapters) if part.page}

        def write(page: Page) -> Written:
            part, depth = placed[page.name]
            return PageWriter(book, page, paper, part.title, depth, self._starts_page(part, depth)).written()

        for shared in (published_media, house_rules):
            book.derived(shared)  # before the work is spread over processes
        self.written = dict(zip(pages, map_pages(write, pages, progress), strict=True))
        found: list[Findings] = [one.found for one in self.written.values()]
        self.warnings = [one for page in found for one in page.warnings]
        self.images: dict[str, Illustration] = {key: one for page in found[::-1] for key, one in page.images.items()}
        labels = {label for page in found for label in page.labels}
        entries = [*(entry for page in found for entry in page.entries), *rows_that_are_pages(book)]
        index = index_of(entries, labels)
        parts = [self._front(), call("contents", [*self._contents()], bool(index)), *self._chapters()]
        self.body = markup.with_targets(markup.joined([*parts, index and call("index", index)], "\n\n"), labels)

    def source(self, fonts: Sequence[str], unshown: Sequence[str]) -> str:
        paper, settings = self.paper, self.book.settings
        versions = [*self._versions()]
        given = markup.expression(
            "",
            title=self.title,
            author=self._setting("site_author"),
            language=settings.language,
            paper=settings.pdf.paper,
            columns=paper.columns,
            size=points(paper.size),
            margins=[points(one) for one in paper.margins],
            width=points(paper.width),
            height=points(paper.height),
            gutter=points(paper.gutter),
            fonts=fonts,
            unshown=unshown,
            editions=versions,
            foot=" · ".join(versions if self.book.applied else [self.title, *versions]),
            contents=self._say(_("Contents")),
            index=self._say(pgettext("of a book", "Index")),
            page=self._say(pgettext("before a page number", "p.")),
        )
        return f"#let book = {given}\n{_TEMPLATE.read_text('utf-8')}\n{self.body}\n"

    def _say(self, message: str) -> str:
        return translated(message, self.book.settings.language)

    def _setting(self, key: str) -> str:
        """MkDocs takes HTML in these."""
        entry = self.config.get(key)
        typed = entry.value if entry and isinstance(entry.value, str) and not entry.tag and not entry.is_empty else ""
        return unescape(re.sub(r"</?(?:a|b|i|em|strong|span|br|small|img)\b[^<>]*>", "", typed)).strip()

    def _versions(self) -> Iterator[str]:
        """No page of an edition must pass for the whole book, and none with `--with` for the standing rules."""
        if edition := self.book.settings.edition:
            yield self._say(_("Edition: {name}", name=edition.name))
        if applied := self.book.applied:
            wholes = {one.partition(".")[0] for one in applied}
            words = ngettext("with proposal {ids}", "with proposals {ids}", len(wholes), ids=", ".join(applied))
            yield self._say(joined(" ", [_("Preview"), words]))

    def _front(self) -> Markup:
        imprint = (self._setting("copyright"), self.book.settings.licence, self._setting("site_url"))
        lines = [text(line) for one in imprint for line in one.split("\n") if line.strip()]
        longest = max(self.paper.ems_of(word) for word in [*self.title.split(), "m" * 12])
        return call(
            "front",
            text(self.title),
            points(0.85 * self.paper.width / longest),
            text(self._setting("site_description")),
            lines,
        )

    def _starts_page(self, part: Part, depth: int) -> bool:
        return not depth and (bool(part.parts) or not self._runs_on)

    def _chapters(self) -> Iterator[Markup]:
        for part, depth in in_order(self.chapters):
            if part.page:
                yield self.written[part.page].source
            else:
                yield title_line(text(part.title), part.title, _label(part), depth, self._starts_page(part, depth))

    def _contents(self) -> Iterator[markup.Value]:
        """A short book has room for the sections of its pages as well."""

        def listed(parts: Sequence[Part], depth: int) -> Iterator[tuple[Part, int]]:
            is_collection = depth and sum(not part.parts for part in parts) > _MANY_PAGES
            for part in (one for one in parts if one.parts or not is_collection):
                yield part, depth
                yield from listed(part.parts, depth + 1)

        parts = [*listed(self.chapters, 0)]
        sections = [self.written[part.page].sections if part.page and not part.parts else [] for part, _depth in parts]
        has_room = len(parts) + sum(map(len, sections)) <= _CONTENTS_LINES
        for (part, depth), below in zip(parts, sections, strict=True):
            level = max(depth, not self._starts_page(part, depth))
            yield int(level), text(part.title), _label(part), bool(part.parts or (below and has_room))
            yield from ((level + 1, text(one.words), one.label, False) for one in below if has_room)


def _label(part: Part) -> markup.Code:
    """A folder without a start page goes by its first page, and how far below that lies."""
    first, depth = next((one.page, depth) for one, depth in in_order([part]) if one.page)
    return markup.label(first.name, f"^above^{depth}" if depth else "")


def _missing_glyphs(volume: _Volume, engine: Engine) -> Iterator[Diagnostic]:
    """One warning for each page, at the first such character, and one for each SVG image."""
    lettered = [(image.place, set(_lettering(image.content))) for image in volume.images.values()]
    missing = engine.glyphs(set(volume.body).union(*(here for _place, here in lettered))).missing
    for page, written in volume.written.items() if missing else ():
        if here := missing.intersection(written.source):
            at = min((at for one in here if (at := page.source.text.find(one)) >= 0), default=None)
            lettered.append((Location(page.path) if at is None else page.source.locate(Span(at, at + 1)), here))
    elsewhere = missing.difference(*(here for _place, here in lettered))
    hint = _("Put a font that has it into the book, and name it under `pdf: fonts`.")
    for place, characters in (*lettered, (Location(volume.book.settings.config_file or "."), elsewhere)):
        if names := [f"{one} (U+{ord(one):04X})" for one in sorted(characters & missing)]:
            listed = ", ".join(names[:_NAMED_CHARACTERS]) + ", …" * (len(names) > _NAMED_CHARACTERS)
            message = _("The PDF's fonts lack {characters}, so an empty box stands there.", characters=listed)
            yield warning("pdf-glyph", place, message, hint)


def _lettering(image: Path | bytes) -> str:
    with suppress(OSError):
        if isinstance(image, Path) and image.suffix.lower() == ".svg":
            return unescape("".join(re.findall(r">([^<>]++)</t(?:ext|span)>", image.read_text("utf-8", "ignore"))))
    return ""
