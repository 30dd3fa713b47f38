"""Where a proposal stands, in the words and marks that the board and its own page share."""

from __future__ import annotations

from collections.abc import Iterable
from html import escape

from regelwerk.checks.proposals.board import Entry
from regelwerk.messages import N_, _
from regelwerk.presentation.faults import faults_in_words
from regelwerk.presentation.words import status_word
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.model import Status
from regelwerk.site.html.tags import link, tag
from regelwerk.site.stage import Stage


def status_mark(stage: Stage, status: Status) -> str:
    return tag("span", status_word(status, stage.language), f"rw-status rw-is-{status.english}")


def proposal_links(stage: Stage, here: str, ids: Iterable[str], *, titles: bool = False) -> str:
    proposals = [catalog_of(stage.book).by_id[number] for number in ids if number in catalog_of(stage.book).by_id]
    return ", ".join(
        tag(
            "a",
            escape(f"{one.id}\u00a0{one.title}" if titles else one.id),
            href=stage.addresses.to_proposal(here, one),
            title=None if titles else one.title,
        )
        for one in proposals
    )


def page_title(stage: Stage, name: str) -> str:
    page = stage.book.pages.get(name) or stage.addresses.preview.pages.get(name)
    return page.title if page else name


def page_link(stage: Stage, here: str, name: str, anchor: str = "", text: str = "") -> str:
    return link(stage.addresses.to_page(here, name, anchor), text or page_title(stage, name))


def state_in_words(stage: Stage, here: str, entry: Entry) -> str:
    """What stands between a pending proposal and its adoption."""
    say = stage.say
    if entry.state == "decided":
        whole = stage.book.whole
        return say(_("as a house rule")) if whole and entry.proposal.id in whole.applied else ""
    relations = (
        (N_("blocked by {ids}"), entry.blocked_by),
        (N_("waits for {ids}"), entry.waits_for),
        (N_("only together with {ids}"), entry.together),
        (N_("clashes with {ids}"), entry.clashes),
    )
    parts = [*map(say, faults_in_words(entry))]
    parts += [say(_(words, ids=proposal_links(stage, here, ids))) for words, ids in relations if ids]
    return "; ".join(parts) or say(_("ready to be decided"))
