"""Why a proposal's status had no effect, and what the group can do about it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from regelwerk.book.book import Book
from regelwerk.checks.publication import is_shown
from regelwerk.document.diagnostics import BookError, Diagnostic
from regelwerk.messages import _, all_of, ngettext, sentences
from regelwerk.presentation.words import status_word
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.model import Proposal, Status
from regelwerk.proposals.overlay import with_proposals
from regelwerk.proposals.presence import unwritten
from regelwerk.wiki.report.faults import Fault, faults_of, offset_in, pages_by_path
from regelwerk.wiki.report.words import Words
from regelwerk.wiki.report.wrong_values import wrong_value
from regelwerk.workflow.decisions import set_statuses
from regelwerk.workflow.draft import Draft

_LISTED_OBSTACLES = 5


def refused(words: Words, proposal: Proposal, errors: Sequence[Diagnostic]) -> list[str]:
    """A line for the refusal, one for each obstacle, and one for the way out."""
    language = words.book.settings.language
    lead = _(
        "{proposal} is set to “{status}”, but its text could not be written into the rules.",
        proposal=words.proposal(proposal),
        status=status_word(Status.ADOPTED, language),
    )
    obstacles = [*{words(one): one for one in _obstacles(words, proposal, errors)}.values()]
    if (more := len(obstacles) - _LISTED_OBSTACLES) > 0:
        obstacles[_LISTED_OBSTACLES:] = [_("and {count} more", count=more)]
    way_out = _(
        "It is adopted as soon as nothing stands in the way. Until then, you can set it back to “{status}”.",
        status=status_word(Status.OPEN, language),
    )
    return [lead, *obstacles, way_out]


def untrue_status(words: Words, fault: Fault, proposal: Proposal) -> str:
    language, link = words.book.settings.language, words.proposal(proposal)
    lead = _("{proposal} is set to “{status}”.", proposal=link, status=status_word(proposal.status, language))
    adopted = status_word(Status.ADOPTED, language)
    rest = {
        "proposal-missing-note": _("No note says why. Write one under the notes on its page."),
        "proposal-items-pending": _("Some of its items are not decided yet. Set their status too."),
        "proposal-never-applied": _("Its text is not in the rules. Ask whoever keeps the rulebook to write it there."),
        "proposal-still-applied": _(
            "It was adopted before, and its text is still in the rules. Set it back to “{status}”, or ask whoever "
            "keeps the rulebook to take the text out.",
            status=adopted,
        ),
    }
    return sentences(lead, rest.get(fault.found.code) or words.finding(fault.found))


def lost_place(words: Words, page_of_patch: Proposal, found: Diagnostic) -> str:
    """For a patch that finds no place, or several."""
    patches = [patch for one in page_of_patch.with_items for patch in one.patches]
    above = [patch for patch in patches if patch.location.line <= found.location.line]
    patch = max(above, key=lambda one: one.location.line, default=None)
    if not (patch and (page := words.book.pages.get(patch.place.page))):
        return _("The page that it would change is not there.")
    place = words.place(page) + (" › " + patch.place.section if patch.place.section else "")
    if found.code == "patch-several-places":
        return _("Its text would fit more than one place in {place}.", place=place)
    return _("The place that it would change in {place} is not there any more.", place=place)


def _obstacles(words: Words, proposal: Proposal, errors: Sequence[Diagnostic]) -> Iterator[str]:
    book, catalog, pages = words.book, catalog_of(words.book), pages_by_path(words.book)
    if needed := [one for one in _needed(book, proposal) if words.shows(one.page)]:
        yield ngettext(
            "It builds on {proposals}, which is not in the rules.",
            "It builds on {proposals}, which are not in the rules.",
            len(needed),
            proposals=all_of(map(words.proposal, needed)),
        )
        return
    faults = _faults_with(book, proposal)
    for found in (one for one in errors if one.code != "proposal-refused"):
        page, fault = pages.get(found.location.path), faults.get(found.key)
        if not (page and is_shown(book, found.location)):
            yield _("It would lead to an error in a part of the rulebook that the wiki does not show.")
            continue
        place = words.place(page, offset_in(page, found.location))
        if found.code.startswith("patch-") and found.code.endswith(("-place", "-places")):
            yield lost_place(words, catalog.on_page(page) or proposal, found)
        elif found.code == "wiki-conflict":
            yield _("{place} has a conflict that must be settled first.", place=place)
        elif found.code == "proposal-clash":
            yield _("It does not go together with another proposal; see {place}.", place=place)
        elif found.code.startswith("link-"):
            yield _("A link in {place} would lead nowhere.", place=place)
        elif fault and fault.wrong:
            value = wrong_value(words, fault)
            yield _(
                "An example in {place} would be wrong: {example}. It says {says}, and the rules would give {value}.",
                place=place,
                example=value.example,
                says=words.strong(value.says),
                value=words.strong(value.should_say),
            )
        else:
            yield sentences(_("It would lead to an error in {place}.", place=place), words.finding(found, fault))


def _needed(book: Book, proposal: Proposal) -> list[Proposal]:
    required = (one for own in proposal.with_items for one in catalog_of(book).needs(own))
    missing = (one for one in required if one.status is not Status.ADOPTED or unwritten(book, one))
    return [one for one in dict.fromkeys(missing) if one not in proposal.with_items]


def _faults_with(book: Book, proposal: Proposal) -> dict[object, Fault]:
    """Those that the rules would have. A refusal tells of them only in the terminal's words."""
    paths = {*(page.path for page in book.pages.values()), proposal.page.path}
    with suppress(BookError):
        pending = Draft(book)
        set_statuses(pending, {one.id: Status.OPEN for one in proposal.with_items if unwritten(book, one)})
        return {one.found.key: one for one in faults_of(with_proposals(pending.book, [proposal.id]), paths)}
    return {}
