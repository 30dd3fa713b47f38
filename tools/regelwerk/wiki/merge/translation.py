"""Pieces of one wiki page: how they look, and what they are in Markdown."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple
from urllib.parse import unquote

from regelwerk.book.book import Book
from regelwerk.book.links import External, relative_target, resolve
from regelwerk.book.page import Page
from regelwerk.document import tree
from regelwerk.document.dialect import PLAIN
from regelwerk.document.source import Source, Span
from regelwerk.document.walk import find, rewrite
from regelwerk.dokuwiki.appearance import CLOSING_QUOTE, OPENING_QUOTE, appearance
from regelwerk.markdown.writer import write_block, write_blocks
from regelwerk.presentation.plain_pages import plain_blocks
from regelwerk.proposals.reader import id_in_name
from regelwerk.wiki.addresses import ToBook, proposals_page_id, wiki_page_id
from regelwerk.wiki.markup import export_page
from regelwerk.wiki.merge.link_spellings import Spellings
from regelwerk.wiki.merge.splices import with_blocks
from regelwerk.wiki.merge.three_way import edits
from regelwerk.wiki.merge.word_edits import retyped
from regelwerk.wiki.page_import import import_page
from regelwerk.wiki.review.page_ids import is_review_page, proposal_of


class Part(NamedTuple):
    """A paragraph, heading, list, table or other block of a wiki text."""

    text: str
    look: str
    """Equal for two parts that the wiki shows alike, however they are spelt."""
    span: Span

    @property
    def is_paragraph(self) -> bool:
        return not self.text.startswith(("==", "|", "^", ">", " ", "\t", "\n", "----", "<code", "<file"))


def looks(parts: Iterable[Part]) -> list[str]:
    return [part.look for part in parts]


def text_of(parts: Iterable[Part]) -> str:
    return "\n\n".join(part.text for part in parts)


@dataclass
class Translation:
    book: Book
    name: str
    """What the wiki page is, or would be, called in the rules folder."""
    home: Page | None = None
    """The file that the Markdown is meant for, if not that page. Links and footnotes must fit there."""
    new_footnotes: dict[str, str] = field(default_factory=dict)
    """By label, the definitions that the Markdown so far needs and that file lacks."""

    def parts(self, text: str) -> list[Part]:
        """Which way a quote mark turns depends on the parts before it, so that does not count.

        Nor does it whether a link to a section of this page names the page.
        """
        address, wiki = ToBook(self.book, self.name), self.book.settings.wiki
        found = appearance(text, address.here, address.exists, wiki.naming, wiki.version)
        plain = (
            look.replace(CLOSING_QUOTE, OPENING_QUOTE).replace(f"\1{address.here}#", "\1#") for _span, look in found
        )
        return [Part(text[slice(*span)], look, span) for (span, _look), look in zip(found, plain, strict=True)]

    def in_spelling_of(self, theirs: str, ours: str) -> str:
        """A text that looks like ours, with as many of their bytes as possible."""
        old, new = self.parts(theirs), self.parts(ours)
        replacements = []
        for removed, added in edits(looks(old), looks(new)):
            text = ours[new[added[0]].span.start : new[added[-1]].span.end] if added else ""
            if removed:
                span = Span(old[removed[0]].span.start, old[removed[-1]].span.end)
            else:
                span = Span(at := old[removed.start - 1].span.end if removed.start else 0, at)
            if len(removed) == len(added) == 1:
                guess = retyped(old[removed[0]].text, self._respelt(old[removed[0]].text), text)
                text = guess if guess is not None and self.alike(guess, text) else text
            replacements.append((span, text))
        result = with_blocks(theirs, replacements)[0]
        return result if looks(self.parts(result)) == looks(new) else ours

    def alike(self, one: str | None, other: str | None) -> bool:
        return one == other or bool(one and other and looks(self.parts(one)) == looks(self.parts(other)))

    def blocks(self, text: str) -> tuple[tree.Block, ...]:
        """Without the definitions of footnotes."""
        source = Source(self._file.path, text + "\n")
        imported = import_page(self.book, self.name, source).document
        document = rewrite(imported, lambda node: self._link(node, source))
        if self.book.settings.dialect is not PLAIN:
            document = rewrite(document, self._spellings.respelt)
        labels = {note.label: self._label(note) for note in find(document, tree.FootnoteDefinition)}

        def relabelled(node: tree.Node) -> Iterable[tree.Node] | None:
            if isinstance(node, tree.FootnoteReference):
                return [replace(node, label=labels[node.label])]
            return () if isinstance(node, tree.FootnoteDefinition) else None

        return rewrite(document, relabelled).children

    def markdown(self, text: str) -> str:
        return write_blocks(self.blocks(text))

    def _respelt(self, text: str) -> str:
        """The wiki text as the export would spell it."""
        markdown = import_page(self.book, self.name, Source("", text + "\n")).markdown
        blank = self.book.blank_page(self.name)
        return export_page(self.book, Page(self.name, Source(blank.path, markdown), blank.naming)).text

    @cached_property
    def _file(self) -> Page:
        return self.home or self.book.pages.get(self.name) or self.book.blank_page(self.name)

    @cached_property
    def _spellings(self) -> Spellings:
        return Spellings(self.book, self._file)

    @cached_property
    def _labels(self) -> dict[str, str]:
        """The label of each footnote's text."""
        notes = plain_blocks(self.book, self._file, find(self._file.document, tree.FootnoteDefinition))
        return {_wording(note): note.label for note in notes if isinstance(note, tree.FootnoteDefinition)}

    def _label(self, note: tree.FootnoteDefinition) -> str:
        if (wording := _wording(note)) not in self._labels:
            number = len(self._labels) + 1
            while f"[^{number}]" in self._file.source.text or str(number) in self.new_footnotes:
                number += 1
            self._labels[wording] = label = str(number)
            self.new_footnotes[label] = write_block(replace(note, label=label))
        return self._labels[wording]

    def _link(self, node: tree.Node, source: Source) -> Iterable[tree.Node] | None:
        """The pages of proposals are no files of the rules: a link to one leads to that proposal's file."""
        if not isinstance(node, tree.Link | tree.Image):
            return None
        page = self.book.blank_page(self.name)
        if isinstance(resolve(self.book, page, node.target), External):
            return None
        written, _, anchor = node.target.partition("#")
        written, mark, query = written.partition("?")
        path = (
            posixpath.normpath(posixpath.join(posixpath.dirname(page.path), unquote(written))) if written else page.path
        )
        name = self.book.settings.in_rules(path)
        if self.book.proposal_pages and name and name not in self.book.pages:
            wiki_id = wiki_page_id(self.book, name)
            if proposal := self._proposal_at(wiki_id, anchor):
                return [replace(node, target=relative_target(self._file.path, proposal.path))]
            if is_review_page(self.book, wiki_id):
                return [tree.Raw("dokuwiki", source.text[slice(*node.span)])]
        target = relative_target(self._file.path, path) + mark + query + (anchor and f"#{anchor}")
        if anchor and not mark and path == self._file.path:
            return [replace(node, target=f"#{anchor}")]
        return [replace(node, target=target)] if self.home else None

    def _proposal_at(self, wiki_id: str, anchor: str) -> Page | None:
        """Version 0.1 gave each proposal a section of the overview."""
        section = anchor.split("_")[:2] if wiki_id == proposals_page_id(self.book) else []
        number = proposal_of(self.book, f"{wiki_id}:{'_'.join(section)}" if section else wiki_id)
        return next(
            (one for name, one in self.book.proposal_pages.items() if number and id_in_name(name) == number), None
        )


def _wording(note: tree.FootnoteDefinition) -> str:
    return " ".join(write_blocks(note.children).split())
