"""The overview of all proposals. site.js makes its filters work; without it, they stay hidden."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from html import escape

from regelwerk.checks.proposals.board import Entry, board_of, is_among, owners_of
from regelwerk.document import tree
from regelwerk.messages import _, ngettext
from regelwerk.presentation.words import status_word
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.model import Status
from regelwerk.site.addresses import relative
from regelwerk.site.html.blocks import Writer
from regelwerk.site.html.pictures import dependencies_html
from regelwerk.site.html.tags import heading, link, tag
from regelwerk.site.review.preview import Preview
from regelwerk.site.review.status_marks import page_title, state_in_words, status_mark
from regelwerk.site.stage import Stage
from regelwerk.site.staged_page import Draft

_NOBODY = "-"


def board_page(stage: Stage, preview: Preview) -> Draft:
    say = stage.say
    entries = board_of(stage.book).entries
    title, introduction = _introduction(stage)
    owners = owners_of(board_of(stage.book))
    rows = [_row(stage, one, owners) for entry in entries for one in entry.with_items]
    labels = (say(_("No.")), say(_("Proposal")), say(_("Status")), say(_("Owner")))
    table = [tag("thead", tag("tr", (tag("th", label) for label in labels))), tag("tbody", rows)]
    nothing = tag("p", say(_("No proposal matches.")), "rw-nothing", hidden=True)
    board = [_counts(stage), _filters(stage, owners), tag("table", table, "rw-proposals"), nothing]
    parts = [*introduction, _to_preview(stage, preview), tag("div", board, "rw-board")]
    url = stage.addresses.url_from_board
    if picture := dependencies_html(catalog_of(stage.book), url, stage.language):
        parts += [heading(2, "rw-needs", say(_("Which needs which"))), picture]
    return Draft(title, parts, {"hide": ["toc"]}, searched=False)


def _introduction(stage: Stage) -> tuple[str, list[str]]:
    """A README.md or index.md among the proposals stands above the board."""
    here, title = stage.addresses.board, stage.say(_("Proposals"))
    page = next(
        (stage.book.proposal_pages[name] for name, staged in stage.addresses.proposals.items() if staged == here), None
    )
    if page is None:
        return title, [heading(1, "rw-board", title)]
    writer = Writer(stage, stage.book, page, here)
    parts = writer.finished([*writer.draft(page.document.children), writer.footnote_list()])
    match page.document.children:
        case (tree.Heading(level=1), *_rest):
            return page.title, parts
    return title, [heading(1, "rw-board", title), *parts]


def _to_preview(stage: Stage, preview: Preview) -> str:
    say, addresses = stage.say, stage.addresses
    words = say(_("A proposal applies only once it is adopted."))
    if not preview.has_news:
        return tag("p", words)
    linked = link(relative(addresses.board, addresses.preview_list), say(_("preview")))
    shows = say(_("The {preview} shows the rules {extent}.", preview=linked, extent=preview.extent))
    return tag("p", [words, shows])


def _counts(stage: Stage) -> str:
    buttons = [_count(stage, status) for status in (None, *Status)]
    most = sum(one.is_item for one in catalog_of(stage.book).by_id.values())
    items = json.dumps([_items(stage, count) for count in range(most + 1)], ensure_ascii=False)
    return tag("div", buttons, "rw-counts", role="group", aria_label=stage.say(_("Status")), data_items=items)


def _items(stage: Stage, count: int) -> str:
    counted = stage.say(ngettext("{count} item", "{count} items", count))
    return f"+ {counted}".replace(" ", "\u00a0") if count else ""


def _count(stage: Stage, status: Status | None) -> str:
    """Items are counted apart from whole proposals."""
    found = [one for one in catalog_of(stage.book).by_id.values() if status in (None, one.status)]
    items = sum(one.is_item for one in found)
    words = [
        tag("strong", str(len(found) - items)),
        status_word(status, stage.language) if status else stage.say(_("all")),
        tag("small", _items(stage, items)),
    ]
    key, pressed = (status.english, "false") if status else ("", "true")
    css = f"rw-count rw-is-{key or 'any'}"
    return tag("button", words, css, type="button", value=key, aria_pressed=pressed, disabled=True)


def _filters(stage: Stage, owners: Sequence[str]) -> str:
    say, entries = stage.say, board_of(stage.book).by_id.values()
    names = {name for entry in entries for name in entry.pages}
    titles = Counter(page_title(stage, name) for name in names)
    pages = {name: title if titles[title := page_title(stage, name)] == 1 else f"{title} ({name})" for name in names}
    selects = [
        _select(stage, "owner", say(_("Owner")), {name or _NOBODY: name or say(_("nobody")) for name in owners}),
        _select(stage, "page", say(_("Page")), pages),
    ]
    words = say(_("{shown} of {total} shown", shown="{shown}", total="{total}"))  # site.js fills them in
    shown = tag("output", data_words=words, aria_live="polite")
    return tag("div", [*selects, shown], "rw-filters", hidden=True)


def _select(stage: Stage, name: str, label: str, options: Mapping[str, str]) -> str:
    ordered = [("", stage.say(_("all"))), *sorted(options.items(), key=lambda pair: (pair[1].casefold(), pair[0]))]
    select = tag("select", (tag("option", escape(text), value=value) for value, text in ordered), name=name)
    return tag("label", [tag("span", label), select])


def _row(stage: Stage, entry: Entry, owners: Sequence[str]) -> str:
    proposal, here = entry.proposal, stage.addresses.board
    details = [escape(", ".join(page_title(stage, name) for name in entry.pages if not entry.items))]
    if not proposal.is_item or entry.state != "ready":
        details.append(state_in_words(stage, here, entry))
    if count := len(entry.questions):
        questions = ngettext("{count} open question", "{count} open questions", count)
        details.append(stage.say(questions).replace(" ", "\u00a0", 1))
    subject = [link(stage.addresses.to_proposal(here, proposal), proposal.title, "rw-subject")]
    cells = [
        tag("td", proposal.id),
        tag("td", [*subject, tag("small", " · ".join(filter(None, details)))]),
        tag("td", status_mark(stage, proposal.status)),
        tag("td", escape(entry.owner)),
    ]
    return tag(
        "tr",
        cells,
        "rw-item" if proposal.is_item else "",
        data_status=proposal.status.english,
        data_owners=json.dumps([one or _NOBODY for one in owners if is_among(one, entry.owner)], ensure_ascii=False),
        data_pages=json.dumps(entry.pages, ensure_ascii=False),
    )
