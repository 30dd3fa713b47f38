"""What a heading's new title means for anchors and for the patches that are placed by it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from regelwerk.book.anchors import as_tool_spells
from regelwerk.book.book import Book
from regelwerk.book.files.changes import Edit
from regelwerk.book.links import ToPage, plugin_anchors, resolve
from regelwerk.book.outline import Section
from regelwerk.book.page import Page
from regelwerk.document import tree
from regelwerk.document.diagnostics import BookError, Diagnostic, warning
from regelwerk.document.dialect import BY_NAME
from regelwerk.document.ids import unique_anchors
from regelwerk.document.source import Source
from regelwerk.document.walk import find, plain_text
from regelwerk.document.yaml_writer import yaml_text
from regelwerk.markdown.inline_writer import write_inlines
from regelwerk.messages import _
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.header_edits import set_patch_field
from regelwerk.proposals.model import Patch, Proposal
from regelwerk.proposals.overlay import own_overlay
from regelwerk.proposals.parts import body_blocks, find_part
from regelwerk.proposals.places import find_target, is_meant, loose_title, matching_sections, section_paths
from regelwerk.proposals.steps import Step
from regelwerk.workflow.link_edits import Link


class Retitling:
    def __init__(self, book: Book, page: Page, section: Section, title: str) -> None:
        self.book, self.page, self.old, self.title = book, page, section.title, title
        self._markdown = write_inlines((tree.Text(title),), one_line=True)
        self._heading = next(one for one in find(page.document, tree.Heading) if one.span.start == section.start)
        self.edit = Edit(page.source, self._heading.text_span, self._markdown)
        self._places = {page.source.locate(self._heading.text_span)}
        """Where the heading is typed: on the page, and in each patch that brought it or would retype it."""
        self._copies = [*self._in_patch_texts()]
        self._places.update(edit.file.locate(edit.span) for edit in self._copies)
        self._titles: dict[Page, list[str]] = {}
        self._anchors: dict[Page, dict[str, str]] = {}
        self.anchor = self._new_anchors(page)[section.anchor]

    def losses(self) -> Iterator[Diagnostic]:
        """The new title is plain text, and takes the place of all that the old one held."""
        end = self._heading.text_span.end
        if any(getattr(node, "span", (0,))[0] < end for node in self._heading.children if type(node) is not tree.Text):
            typed = self.page.source.text[slice(*self._heading.text_span)]
            message = _(
                "The new title drops the links, claims, footnotes and styles of the old one:\n{typed}", typed=typed
            )
            place = self.page.source.locate(self._heading.text_span)
            yield warning(
                "move-markup-dropped", place, message, _("Type those that you still need into the new title.")
            )

    def covers(self, edit: Edit) -> bool:
        """Whether the edit lies inside the old title, which is replaced as a whole."""
        return any(
            edit.file is one.file and edit != one and one.span.start <= edit.span.start < one.span.end
            for one in (self.edit, *self._copies)
        )

    def retarget(self, link: Link) -> str:
        """Repeated headings are numbered, so links to others than the renamed one may have to change too."""
        to = None if link.is_data else resolve(link.book, link.here, link.target)
        written, _, fragment = link.target.partition("#")
        if isinstance(to, ToPage) and (included := link.book.derived(plugin_anchors, to.page).get(to.anchor)):
            origin, anchor = included
            new = self._new_anchors(origin).get(anchor, anchor) if origin.path == self.page.path else anchor
            return link.target if new == anchor else f"{written}#{new}"
        if not isinstance(to, ToPage) or to.page.path != self.page.path:
            return link.target
        new = self._new_anchors(to.page).get(to.anchor, to.anchor)
        section = next((one for one in to.page.outline.sections if one.anchor == to.anchor), None)
        is_moved = section and fragment != section.own_id and (new != to.anchor or section.title == self.old)
        if not (section and is_moved):
            return link.target
        titles, index = self._new_titles(to.page), to.page.outline.sections.index(section)
        new = as_tool_spells(self.book.settings.dialect, titles, index, link.target.startswith(BY_NAME)) or new
        closing = re.search(r"""["'] *\\?\|.*\}\}\Z""", fragment)  # of `{{ "/kampf#parade" | relative_url }}`
        return f"{written}#{new}{closing[0] if closing else ''}"

    def in_patches(self) -> Iterator[Edit]:
        yield from self._copies
        for proposal, patch, step in self._patches():
            page = step.before if step else self.page
            for key, value in (*self._section_keys(page, patch), *self._until_key(page, patch)):
                yield set_patch_field(proposal, patch, key, value)

    def in_replaced_text(self, page: Page, written: Sequence[str], replaced: Source) -> list[Edit]:
        """An adopted patch that retyped the heading would bring its old title back when it is reopened."""
        return [*self._retitled(replaced)] if page is self.page and self._markdown in written else []

    def _patches(self) -> Iterator[tuple[Proposal, Patch, Step | None]]:
        for proposal in catalog_of(self.book).by_id.values():
            for patch in (one for one in proposal.patches if one.place.page == self.page.name):
                steps = own_overlay(self.book, proposal).steps
                yield proposal, patch, next((one for one in steps if one.patch is patch and not one.stood), None)

    def _in_patch_texts(self) -> Iterator[Edit]:
        for _proposal, patch, step in self._patches():
            if step is None:
                holds_it = any(block is self._heading for block in find_part(self.page, patch))
            else:
                spans = [self._heading_on(step.before).span] if self._stands_on(step.before) else []
                holds_it = any(
                    one.span.start <= start < one.span.end for one in step.replacements for start, _ in spans
                )
            if holds_it and patch.do != "substitute":
                yield from self._retitled(patch.body)

    def _retitled(self, text: Source) -> Iterator[Edit]:
        headings = [
            one for one in body_blocks(text) if isinstance(one, tree.Heading) and plain_text(one.children) == self.old
        ]
        if len(headings) == 1 and (origin := text.origin(headings[0].text_span)):
            yield Edit(*origin, self._markdown)

    def _is_renamed(self, page: Page, heading: tree.Heading) -> bool:
        return page.source.locate(heading.text_span) in self._places

    def _stands_on(self, page: Page) -> bool:
        return any(self._is_renamed(page, one) for one in find(page.document, tree.Heading))

    def _heading_on(self, page: Page) -> tree.Heading:
        return next(one for one in find(page.document, tree.Heading) if self._is_renamed(page, one))

    def _new_titles(self, page: Page) -> list[str]:
        if page not in self._titles:
            renamed = {one.span.start for one in find(page.document, tree.Heading) if self._is_renamed(page, one)}
            self._titles[page] = [self.title if one.start in renamed else one.title for one in page.outline.sections]
        return self._titles[page]

    def _new_anchors(self, page: Page) -> dict[str, str]:
        if page not in self._anchors:
            sections, titles = page.outline.sections, self._new_titles(page)
            self._anchors[page] = dict(
                zip((one.anchor for one in sections), unique_anchors(titles, page.naming), strict=True)
            )
        return self._anchors[page]

    def _section_keys(self, page: Page, patch: Patch) -> Iterator[tuple[str, str]]:
        """`section` and `occurrence`, as far as they must change to mean the same section."""
        wanted, number = patch.place.section, patch.place.occurrence
        found = matching_sections(section_paths(page), wanted) if wanted else []
        if not (meant := found[number - 1 : number] if number else found * (len(found) == 1)):
            return
        paths = section_paths(page, lambda one: self.title if self._is_renamed(page, one) else plain_text(one.children))
        new_path = next(path for path, heading in paths if heading is meant[0][1])
        if new_path != meant[0][0]:
            wanted = self._reworded(wanted, meant[0][0], new_path)
        headings = [heading for _, heading in matching_sections(paths, wanted)]
        if wanted != patch.place.section:
            yield "section", yaml_text(wanted)
        position = next((at for at, one in enumerate(headings, 1) if one is meant[0][1]), None)
        if position and position != number and (number or len(headings) > 1):
            yield "occurrence", str(position)

    def _reworded(self, wanted: str, old: Sequence[str], new: Sequence[str]) -> str:
        *above, last = [wanted] if wanted.casefold() == old[-1].casefold() else map(str.strip, wanted.split(">"))
        if old[-1] != new[-1]:
            last = self.title
        elif any(loose_title(step) == loose_title(self.old) for step in above):
            above = [self.title if loose_title(step) == loose_title(self.old) else step for step in above]
        else:
            return wanted
        return last if ">" in self.title else " > ".join([*above, last])

    def _until_key(self, page: Page, patch: Patch) -> Iterator[tuple[str, str]]:
        if patch.until and self._stands_on(page) and is_meant([heading := self._heading_on(page)], patch.until):
            with suppress(BookError):
                end = find_target(page, patch, catalog_of(self.book).part(patch)).span.end
                if next((one for one in page.document.children if one.span.start >= end), None) is heading:
                    yield "until", yaml_text(self.title)
