"""Carrying status, owner, introduction and new proposals from the wiki's overview into the proposals' files."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise

from regelwerk.book.conflicts import marked
from regelwerk.document.diagnostics import BookError, Diagnostic, has_errors, warning
from regelwerk.document.source import Source
from regelwerk.document.yaml_writer import yaml_text
from regelwerk.messages import _, joined, translated, wordings
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.header_edits import set_fields
from regelwerk.proposals.model import Note, Proposal, Status
from regelwerk.proposals.reader import id_in_name, parse_status
from regelwerk.wiki.addresses import proposal_address
from regelwerk.wiki.handkept.intake import proposal_from_section
from regelwerk.wiki.merge.leftovers import Leftover
from regelwerk.wiki.merge.page import PageMerge
from regelwerk.wiki.merge.proposals.imported_text import not_imported
from regelwerk.wiki.merge.proposals.new_sections import split_new_sections
from regelwerk.wiki.merge.proposals.notes import NotesMerge
from regelwerk.wiki.merge.proposals.overview_text import read_overview
from regelwerk.wiki.merge.proposals.piece_edits import PieceEdits
from regelwerk.wiki.merge.proposals.review_merge import ReviewMerge
from regelwerk.wiki.merge.three_way import edits, part
from regelwerk.wiki.merge.translation import Part, looks, text_of
from regelwerk.wiki.review.markup_page import section_pieces
from regelwerk.wiki.review.overview import TABLE_TITLE, has_title, introduction_of, overview_pieces
from regelwerk.wiki.review.pieces import page_text
from regelwerk.wiki.review.proposal_page import ProposalPage
from regelwerk.workflow.draft import Draft


@dataclass
class OverviewMerge(ReviewMerge):
    conflicts: list[str] = field(default_factory=list)
    unfinished: dict[str, list[Diagnostic]] = field(default_factory=dict)
    """By proposal, what its new status still asks for."""

    def run(self, base_text: str | None, text: str) -> None:
        base, theirs = self.parts(self._relinked(base_text or ""), self._relinked(text), "")
        ours = self.translation.parts(page_text(overview_pieces(self.book)))
        self.base = read_overview(base[_table_start(base) :], self.translation)
        deepest = 2 if self.base.rest.keys() - {""} else 5  # below that, it is part of a proposal's section
        sections, theirs = split_new_sections(base, theirs, deepest) if base else ([], theirs)
        introduction = ours[: _table_start(ours)]
        if base_text is None:
            theirs = [one for one in theirs if one.look not in looks(introduction)]
        else:
            theirs = self._introduction(base[: _table_start(base)], introduction, theirs)
        self.ours, self.theirs = (read_overview(side, self.translation) for side in (ours[len(introduction) :], theirs))
        for section in sections:
            self._new_proposal(section)
        for number in self.theirs.fields:
            self._fields(number)
        if base_text is None:
            rows = {line for number, line in self.theirs.rows.items() if self.proposal(number)}
            rest = self.theirs.rest[""]
            rows |= {head.text for head, first in pairwise(rest) if first.text in rows and head.text.startswith("^")}
            self.theirs.rest[""] = not_imported(self.book, [one for one in rest if one.text not in rows])
        self._leave_edits("", self.base.rest[""], self.ours.rest[""], self.theirs.rest[""])
        for number in dict.fromkeys([*self.base.rest, *self.theirs.rest]):
            if number:
                self._section(number)

    def report(self) -> str:
        """The text of a file in the book, and so in the book's language."""
        lead = _(
            "These edits of the wiki page `{page_id}` could not be carried into the proposals.\n"
            "Make those that should hold in the files named below, then delete this file.\n"
            "The next push moves the others to the top of the wiki page, and says there that they were not taken over.",
            page_id=self.page_id,
        )
        return translated(joined("\n\n", [lead + "\n", *self.conflicts]), self.book.settings.language) + "\n"

    def leave(self, number: str, old: str, new: str, reason: str = "", row: str = "") -> None:
        """For a value of the overview, the wiki keeps its whole `row`."""
        self.keep(Leftover(number, row or new))
        proposal = self.proposal(number)
        where = _("Proposal {number}, which the book lacks:", number=number) if number else _("Above the proposals:")
        where = _("Proposal {number}, {path}:", number=number, path=proposal.page.path) if proposal else where
        self.conflicts.append(where + f"\n\n{marked(old, new)}")

    def _relinked(self, text: str) -> str:
        """Version 0.1 linked to a proposal's section on this page."""

        def to_its_page(link: re.Match[str]) -> str:
            return f"[[{proposal_address(self.book, one)}|" if (one := self.proposal(link[1])) else link[0]

        return re.sub(rf"\[\[:?{re.escape(self.page_id)}#[a-z]+_([0-9]+)_[^|\]]*\|", to_its_page, text)

    def _introduction(self, base: list[Part], ours: list[Part], whole: list[Part]) -> list[Part]:
        """Takes the edits of what stands above the table's heading, and gives the rest of the wiki's page."""
        end = _table_start(whole)
        if not (base and end):  # without the heading, only what is unchanged can be told from the rest
            return [one for one in whole if one.look not in looks(base)]
        if looks(base) != looks(theirs := whole[:end]) and not self._into_file(base, ours, theirs):
            self._leave_edits("", base, ours, theirs)
        return whole[end:]

    def _into_file(self, base: list[Part], ours: list[Part], theirs: list[Part]) -> bool:
        if (page := introduction_of(self.book)) is None:
            return False
        added_title = "" if has_title(page) else ours[0].look
        old, new = (text_of(one for one in side if one.look != added_title) + "\n" for side in (base, theirs))
        merged = PageMerge(self.book, page, old, new, shown_as=self.name).run()
        if has_errors(merged.diagnostics):
            return False
        self.draft.edit(merged.edits)
        self.warnings += merged.diagnostics
        return True

    def _new_proposal(self, section: list[Part]) -> None:
        """Its owner is whoever wrote its heading, unless the section or a new row of the table names one."""
        heading, draft = section[0].text.strip(), Draft(self.draft.book)
        writers = (one.author for one in self.history() if one.new.count(heading) > one.old.count(heading))
        source = Source(_("wiki page {id}", id=self.page_id), text_of(section) + "\n")
        try:
            path = proposal_from_section(draft, self.name, source, next(writers, ""))
            draft.refuse_damage()
        except BookError:
            self.leave("", "", text_of(section))
            return
        proposal = catalog_of(draft.book).get(id_in_name(path) or "")
        row = self._take_row(proposal.title)
        status = parse_status(row.get("status", ""))
        values = {"owner": row.get("owner"), "status": status if status and status.is_pending else None}
        draft.edit(set_fields(proposal, {key: yaml_text(str(value)) for key, value in values.items() if value}))
        self.draft.take(draft)
        self.warnings += draft.warnings

    def _take_row(self, title: str) -> dict[str, str]:
        """The status and owner in a new row with that title. Its number counts for nothing, since it may be taken."""
        known = set(looks(self.base.rest[""]))
        for row in (one for one in self.theirs.rest[""] if one.text.startswith("|") and one.look not in known):
            if title.casefold() in row.text.casefold():
                self.theirs.rest[""].remove(row)
                number = next((number for number, line in self.theirs.rows.items() if line == row.text), None)
                return self.theirs.fields.pop(number) if number else {}
        return {}

    def _fields(self, number: str) -> None:
        values, proposal = {}, self.proposal(number)
        for key, typed in self.theirs.fields[number].items():
            sides = [side.fields.get(number, {}).get(key) for side in (self.base, self.ours, self.theirs)]
            was, mine, other = (parse_status(one) or one if one and key == "status" else one for one in sides)
            if other in (was, mine):
                continue
            is_free = mine == was or (was is None and mine == "")
            if proposal is None or not is_free or (key == "status" and not isinstance(other, Status)):
                self.leave(number, f"{key}: {mine or ''}", f"{key}: {typed}", row=self.theirs.rows[number])
            else:
                values[key] = yaml_text(str(other))
                if isinstance(other, Status):
                    self.unfinished[number] = [*_unfinished(proposal, other)]
        if proposal and values:
            self.draft.edit(set_fields(proposal, values))

    def _section(self, number: str) -> None:
        """A proposal's section, as version 0.1 wrote it."""
        base, theirs = self.base.rest[number], self.theirs.rest[number]
        if (one := self.proposal(number)) is None:
            self._leave_edits(number, base + self.base.notes[number], [], theirs + self.theirs.notes[number])
            return
        if looks(base) != looks(theirs):
            book, whole = self.book, catalog_of(self.book).by_id[one.number]
            found = PieceEdits([*ProposalPage(book, whole).pieces(), *section_pieces(book, whole)], self.translation)
            if theirs:
                found.by_look(base, theirs)
            else:
                self.leave(number, text_of(base), "")
            self.reword(whole, found.edited, book)
            for old, new in found.strays:
                self.leave(number, old, new)
        if theirs:  # else the whole section is gone, which is no edit of its notes
            whole, one = (catalog_of(self.book).by_id[each] for each in (one.number, number))
            merge = NotesMerge(self.book, self.name, whole, self.history)
            merge.carry(one, _shown_notes(whole, one), self.base.notes[number], self.theirs.notes[number])
            self.take_notes(merge)

    def _leave_edits(self, number: str, base: list[Part], ours: list[Part], theirs: list[Part]) -> None:
        present, staying = set(looks(ours)), set(looks(theirs))
        for removed, added in edits(looks(base), looks(theirs)):
            old, new = part(base, removed), part(theirs, added)
            if not present.issuperset(looks(new)) or not present.isdisjoint(set(looks(old)) - staying):
                self.leave(number, text_of(old), text_of(new))


def _table_start(parts: list[Part]) -> int:
    """The index of the last heading „Übersicht“ above a table, or 0. The introduction may have one too."""
    titles = {f"====={title}=====" for title in wordings(_(TABLE_TITLE)).values()}
    tables = [at for at, one in enumerate(parts) if one.text.startswith(("^", "|"))]
    found = (at for at, one in enumerate(parts[: max(tables, default=0)]) if one.text.replace(" ", "") in titles)
    return max(found, default=0)


def _shown_notes(whole: Proposal, one: Proposal) -> list[Note]:
    """A note about an item stood under that item, and all others under the whole proposal."""
    items = {item.id for item in whole.items}
    return list(one.notes) if one.is_item else [note for note in whole.notes if note.item not in items]


def _unfinished(proposal: Proposal, status: Status) -> Iterator[Diagnostic]:
    """A status that is set in the wiki moves no text. Until a command does, the check reports it."""
    place, number = replace(proposal.location_of("status"), line_text=""), proposal.id
    has_text = any(one.patches for one in proposal.with_items)
    if status is Status.ADOPTED and has_text:
        message = _(
            "Proposal {number} was set to `{status}` in the wiki. That alone writes nothing into the rules.",
            number=number,
            status=status,
        )
        yield warning(
            "wiki-status", place, message, _("Run `regelwerk proposal accept {number}` to complete it.", number=number)
        )
    elif proposal.status is Status.ADOPTED and has_text:
        message = _(
            "Proposal {number} was set to `{status}` in the wiki, but its text is still in the rules.",
            number=number,
            status=status,
        )
        hint = _("Run `regelwerk proposal reopen {number} --note …` to take it out.", number=number)
        yield warning("wiki-status", place, message, hint)
