"""Edits of a rule page whose summary makes them proposals, told apart from the ordinary edits around them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from regelwerk.book.book import Book
from regelwerk.book.conflicts import settled_for_the_book
from regelwerk.book.wiki_links import SECTION_WORDS
from regelwerk.checks.publication import for_readers
from regelwerk.document import nodes, tree
from regelwerk.document.diagnostics import BookError, Diagnostic, has_errors, warning
from regelwerk.document.source import Location, Source, Span
from regelwerk.markdown.writer import write_blocks
from regelwerk.messages import _, all_of, translated
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.file_writer import proposal_path
from regelwerk.proposals.model import Proposal
from regelwerk.proposals.overlay import own_overlay
from regelwerk.proposals.patch_writer import WrittenPatch
from regelwerk.proposals.reader import next_number
from regelwerk.wiki.merge.page import PageMerge
from regelwerk.wiki.merge.texts import merged_text
from regelwerk.wiki.merge.three_way import edits, part
from regelwerk.wiki.merge.translation import Translation, looks, text_of
from regelwerk.wiki.merge.view import View
from regelwerk.wiki.page_edits import PageEdit
from regelwerk.wiki.page_import import import_page
from regelwerk.workflow.draft import Draft
from regelwerk.workflow.new_proposal import Request, put_proposal
from regelwerk.workflow.patches_from_edits import patches_from_edits

_SUMMARY = re.compile(rf"(?i)\s*(?:\[[^\]]*\]\s*)?[„“\"]?(?:{'|'.join(SECTION_WORDS.values())})\s*:[“”\"]?(.*)")
"""Editing a section alone starts the summary with its heading in brackets."""
_SECTION = re.compile(r"^\s*\[([^\]]*)\]|\[([^\]]*)\]\s*$")


@dataclass
class Proposed:
    """What one proposal would make of one wiki page."""

    title: str
    authors: list[str]
    text: str
    first: PageEdit


class Parted(NamedTuple):
    standing: str
    """The page with the ordinary edits alone."""
    proposed: list[Proposed]


def proposed_title(summary: str) -> str | None:
    """None for an ordinary edit. Without a title, the edited section's heading serves, or nothing."""
    if not (found := _SUMMARY.fullmatch(summary)):
        return None
    section = _SECTION.search(summary)
    return " ".join((_SECTION.sub("", found[1]).strip() or (section and (section[1] or section[2])) or "").split())


def parted(history: Sequence[PageEdit]) -> Parted:
    """An ordinary edit of words that were only proposed belongs to that proposal. Equal titles make one proposal."""
    standing, by_title = history[0].old, dict[str, Proposed]()
    for edit in history:
        old, new = edit.old, edit.new
        if (title := proposed_title(edit.summary)) is not None:
            one = by_title.setdefault(title.casefold(), Proposed(title, [], standing, edit))
            one.text = merged_text(old, one.text, new, theirs_win=True).text
            one.authors += [edit.author] if edit.author and edit.author not in one.authors else []
            continue
        standing, is_taken = merged_text(old, standing, new)
        results = [(one, merged_text(old, one.text, new)) for one in by_title.values()]
        if not is_taken and not any(result.is_clean for _one, result in results):
            last = results.pop()[0]
            last.text = merged_text(old, last.text, new, theirs_win=True).text
        for one, result in results:
            one.text = result.text
    for one in by_title.values():
        if one.text == standing.strip("\n"):  # someone has put the rule back by hand
            one.text = merged_text(one.first.old, standing, one.first.new, theirs_win=True).text
    return Parted(standing, [*by_title.values()])


@dataclass
class Filing:
    """Makes proposals of the proposed edits of one pull."""

    draft: Draft
    warnings: list[Diagnostic]
    view: View = field(default_factory=View)

    def file(self, name: str, standing: str, proposed: Proposed) -> tuple[str, bool]:
        """The path of the proposal, and whether it is new. A pending one of that title takes further patches."""
        book, language = self.draft.book, self.draft.book.settings.language
        page_title = book.pages[name].title if name in book.pages else name.removesuffix(".md")
        title = proposed.title or translated(_("Change to “{page}”", page=page_title), language)
        shown = catalog_of(for_readers(self.view.of(book))).pending
        ids = {one.id for one in shown if not one.is_item and one.title.casefold() == title.casefold()}
        same = (one for one in catalog_of(book).proposals if one.id in ids)
        earlier = next((one for one in same if proposed.title and not one.items), None)
        if earlier and self._extend(earlier, name, standing, proposed):
            return earlier.page.path, False
        path = proposal_path(book.settings, next_number(book), title)
        patches, rest = self._patches(book, name, standing, proposed.text, path)
        reasons = [tree.Paragraph(nodes.inlines(translated(_origin(proposed.authors, page_title), language)))]
        text = write_blocks([*reasons, *self._kept(rest, path, title)])
        put_proposal(self.draft, path, Request(title, ", ".join(proposed.authors)), patches, text)
        return path, True

    def _extend(self, earlier: Proposal, name: str, standing: str, proposed: Proposed) -> bool:
        """Not where the new edit meets the text of the earlier one: then it is a rival."""
        overlay, known = own_overlay(self.draft.book, earlier), len(self.warnings)
        patches, rest = self._patches(overlay.book, name, standing, proposed.text, earlier.page.path)
        if rest or overlay.unplaced or (name in overlay.book.pages and name not in self.draft.book.pages):
            del self.warnings[known:]
            return False
        last = max((block.span.end for block in earlier.text), default=None)
        at = last or (earlier.notes_heading.span.start - 2 if earlier.notes_heading else len(earlier.page.source.text))
        self.draft.replace(earlier.page.path, [(Span(at, at), "".join(f"\n\n{one.text}" for one in patches))])
        return True

    def _patches(
        self, book: Book, name: str, standing: str, text: str, path: str
    ) -> tuple[Iterable[WrittenPatch], str]:
        """And the wiki text of the edit, if they do not say all of it."""
        changed = "\n\n".join(_new_parts(Translation(book, name), standing, text)) or "–"
        try:
            if not text.strip():
                return [WrittenPatch({"page": name, "do": "replace"})], ""
            if not (page := book.pages.get(name)):
                markdown = import_page(book, name, Source("", text + "\n")).markdown
                return patches_from_edits(book, name, markdown).patches, ""
            shown = self.view.for_merging(book, name)
            source = Source(page.path, page.source.text)  # also where it was patched
            book = book.with_pages({name: source})
            shown = shown.with_pages({name: source.read_without(shown.pages[name].source.without)})
            merged = PageMerge(shown, shown.pages[name], standing + "\n", text + "\n").run()
            found = patches_from_edits(book, name, settled_for_the_book(merged.text))
        except BookError:
            return [], changed
        lost = (one for one in merged.diagnostics if one.severity != "error")
        self.warnings += (replace(one, location=Location(path)) for one in lost)
        is_whole = not has_errors(merged.diagnostics) and all(one.file.path == page.path for one in merged.edits)
        return found.patches, "" if is_whole and found.rest == page.source.text else changed

    def _kept(self, text: str, path: str, title: str) -> Iterator[tree.Block]:
        if not text:
            return
        lead = _("Not all of the edit could be made a patch. This is what it says in the wiki:")
        yield tree.Paragraph(nodes.inlines(translated(lead, self.draft.book.settings.language)))
        yield tree.CodeBlock(text)
        message = _(
            "The proposal “{title}” edits text that is worked out from the rules, comes from a data file, or has "
            "changed in the book. Its reasons keep that part as it was typed.",
            title=title,
        )
        self.warnings.append(warning("wiki-not-taken", Location(path), message, _("Write a patch that says it.")))


def _origin(authors: Sequence[str], page: str) -> str:
    if authors:
        return _("Proposed in the wiki by {authors}, on the page “{page}”.", authors=all_of(authors), page=page)
    return _("Proposed in the wiki, on the page “{page}”.", page=page)


def _new_parts(translation: Translation, old: str, new: str) -> Iterator[str]:
    """What is deleted is struck out."""
    was, now = translation.parts(old + "\n"), translation.parts(new + "\n")
    for change in edits(looks(was), looks(now)):
        yield text_of(part(now, change.new)) or f"<del>{text_of(part(was, change.old))}</del>"
