"""A proposal's page: its own text, each patch as before and after, its impact and its notes."""

from __future__ import annotations

from html import escape

from regelwerk.checks.proposals.board import Entry, board_of
from regelwerk.document import tree
from regelwerk.messages import _
from regelwerk.presentation.patch_places import place_in_words
from regelwerk.presentation.proposals import book_before, rule_text, step_of
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.model import Patch, Proposal
from regelwerk.proposals.overlay import own_overlay
from regelwerk.site.addresses import item_anchor
from regelwerk.site.html.blocks import Writer
from regelwerk.site.html.tags import UNSEARCHED, heading, tag
from regelwerk.site.review.changes import change_html, side
from regelwerk.site.review.copying import patch_buttons, proposal_button
from regelwerk.site.review.impact import impact_html
from regelwerk.site.review.preview import Preview
from regelwerk.site.review.status_marks import proposal_links, state_in_words, status_mark
from regelwerk.site.stage import Stage
from regelwerk.site.staged_page import Draft

_BELOW_THE_RULES = {"search": {"boost": 0.2}}


def proposal_page(stage: Stage, proposal: Proposal, preview: Preview) -> Draft:
    writer = _ProposalWriter(stage, proposal)
    entry = board_of(stage.book).by_id[proposal.id]
    title, blocks, anchor = f"{proposal.id}. {proposal.title}", proposal.text, "rw-proposal"
    if blocks and isinstance(blocks[0], tree.Heading) and blocks[0].level == 1:
        blocks, anchor = blocks[1:], proposal.page.outline.sections[0].anchor
    parts = [
        heading(1, anchor, title),
        _facts(stage, writer.here, entry, preview),
        *writer.finished(writer.draft(blocks)),
    ]
    parts.append(proposal_button(stage, writer.here, proposal))
    if any(one.status.is_pending and one.patches for one in proposal.with_items):
        impact = impact_html(stage, writer.here, proposal)
        parts += [heading(2, "rw-impact", stage.say(_("Impact"))), impact]
    parts += writer.finished([*_notes(writer, proposal), writer.footnote_list()])
    return Draft(title, parts, _BELOW_THE_RULES, source=proposal.page.path, warnings=writer.problems)


class _ProposalWriter(Writer):
    def __init__(self, stage: Stage, proposal: Proposal) -> None:
        overlay = own_overlay(stage.book.standing, proposal).book
        super().__init__(stage, overlay, proposal.page, stage.addresses.proposals[proposal.page.name])
        self._patches = {patch.node.span: patch for one in proposal.with_items for patch in one.patches}

    def block(self, node: tree.Block) -> str:
        if isinstance(node, tree.Executable) and (patch := self._patches.get(node.span)):
            parts = [
                self._item_head(patch),
                self._place(patch),
                self.slot(self._change(patch) + patch_buttons(self.stage, self.here, patch)),
            ]
            return tag("div", parts, "rw-patch")
        return super().block(node)

    def _item_head(self, patch: Patch) -> str:
        item = catalog_of(self.book).by_id[patch.proposal]
        if not item.is_item:
            return ""
        words = [tag("strong", escape(f"{item.id} {item.title}")), status_mark(self.stage, item.status)]
        return self.slot(tag("p", words, "rw-patch-item", id=item_anchor(item) if patch is item.patches[0] else None))

    def _place(self, patch: Patch) -> str:
        say = self.stage.say
        name = patch.name if len(patch.name) < 3 else _("“{text}”", text=patch.name)
        part = tag("span", escape(say(_("Part {name}", name=name))), "rw-part") if name else ""
        place = self.inlines(place_in_words(self.stage.book, patch), explain=False)
        return tag("p", [part, tag("strong", say(_("Where."))), place], "rw-place", **UNSEARCHED)

    def _change(self, patch: Patch) -> str:
        stage, step = self.stage, step_of(self.stage.book, patch)
        book, text = rule_text(stage.book, patch)
        if step is None or step.stood:
            after = Writer(stage, book, text, self.here, excerpt=True)
            shown = " ".join(after.finished(after.draft(text.document.children)))
            html = side(stage.say(_("Rule text")), shown, "rw-plain")
        else:
            after = Writer(stage, book, step.after, self.here, excerpt=True)
            html = change_html(
                Writer(stage, book_before(stage.book, patch), step.before, self.here, excerpt=True), after
            )
        self.problems += after.problems
        return html


def _facts(stage: Stage, here: str, entry: Entry, preview: Preview) -> str:
    say, proposal = stage.say, entry.proposal
    facts = {
        say(_("Status")): " ".join([status_mark(stage, proposal.status), state_in_words(stage, here, entry)]),
        say(_("Owner")): escape(entry.owner) or say(_("nobody")),
        say(_("Requires")): proposal_links(stage, here, proposal.requires, titles=True),
        say(_("Needed by")): proposal_links(stage, here, entry.needed_by),
        say(_("Items")): "<br>".join(_item(stage, here, item) for item in entry.items),
        say(_("Preview")): preview.of_proposal(here, proposal),
    }
    rows = (tag("dt", label) + tag("dd", value) for label, value in facts.items() if value)
    return tag("div", tag("dl", rows), "rw-facts", **UNSEARCHED)


def _item(stage: Stage, here: str, entry: Entry) -> str:
    item = entry.proposal
    words = [proposal_links(stage, here, [item.id], titles=True), status_mark(stage, item.status), escape(item.owner)]
    return tag("span", words, id=None if item.patches else item_anchor(item))


def _notes(writer: Writer, proposal: Proposal) -> list[str]:
    say = writer.stage.say
    title = writer.block(proposal.notes_heading) if proposal.notes_heading else heading(2, "rw-notes", say(_("Notes")))
    if not proposal.notes:
        return [title, tag("p", say(_("None yet.")), "rw-quiet")]
    return [title, tag("ul", (tag("li", writer.draft(note.blocks)) for note in proposal.notes), "rw-notes")]
