"""The rules as they would be with the pending proposals, as far as these can be adopted together."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from html import escape

from regelwerk.blocks.texts import references_of
from regelwerk.book.book import Book
from regelwerk.book.links import MissingAnchor, ToPage, resolve
from regelwerk.book.page import Page
from regelwerk.book.passages import changed_pages
from regelwerk.checks.proposals.adoptable import Omission, Reason, adoptable
from regelwerk.checks.touched_passages import touched_pages
from regelwerk.messages import N_, _, ngettext
from regelwerk.presentation.contents import title_of
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.model import Proposal, id_order
from regelwerk.site.addresses import relative
from regelwerk.site.html.blocks import Writer
from regelwerk.site.html.tags import heading, link, tag
from regelwerk.site.html.tiles import tile
from regelwerk.site.review.marks.causes import Causes, shown_words
from regelwerk.site.review.marks.elements import Element
from regelwerk.site.review.marks.marker import Marker, badge
from regelwerk.site.review.marks.tracing import traced
from regelwerk.site.review.status_marks import proposal_links
from regelwerk.site.rule_pages import draft_page, titled
from regelwerk.site.stage import Stage
from regelwerk.site.staged_page import Draft

MAX_UNCHANGED_PAGES = 100
"""So many pages that the affected ones lead to are copied into the preview. Links to further ones leave it."""

_LENT_TEXT = ('class="rw-included"', 'class="admonition quote rw-embed"')
_LEFT_OUT = "rw-left-out"
_REASONS: dict[Reason, str] = {
    "blocked": N_("It requires what was rejected: {ids}."),
    "unplaced": N_("A rule text has no place yet."),
    "failing": N_("An example fails with it."),
    "faulty": N_("It has errors."),
    "unwritten": N_("It requires what is marked as adopted, but is not in the rules: {ids}."),
    "needs": N_("It requires what is left out: {ids}."),
    "same text": N_("It changes the same text as {ids}."),
    "clash": N_("Together with {ids}, an example or a link fails."),
    "joint": N_("Together with the others, it leads to an error."),
}


class Preview:
    """It tells the stage's addresses about its pages, so it comes before any other page is written."""

    def __init__(self, stage: Stage) -> None:
        self._stage, self._chosen = stage, adoptable(stage.book)
        self._book, self._causes = self._chosen.overlay.book, Causes(self._chosen)
        addresses = stage.addresses
        affected = [page for page in _affected_pages(self._book) if not addresses.is_hidden(page.name)]
        names = [name for name in _previewed_names(self._book, affected) if not addresses.is_hidden(name)]
        addresses.add_preview(self._book, names)
        self._marked: dict[str, Marker] = {}
        self._pages = {addresses.previews[name]: self._page(self._book.pages[name], affected) for name in names}

    @property
    def has_news(self) -> bool:
        return bool(self._pages or self._chosen.left_out)

    @property
    def extent(self) -> str:
        """A proposal that lacks one of its items does not count."""
        total = {one.number for one in catalog_of(self._book).pending}
        if not (lacking := {one.number for one in self._chosen.left_out}):
            return self._stage.say(_("with all pending proposals"))
        said = ngettext(
            "with {shown} of {count} pending proposal",
            "with {shown} of {count} pending proposals",
            len(total),
            shown=len(total - lacking),
        )
        return self._stage.say(said)

    def drafts(self) -> dict[str, Draft]:
        """By staged name. The list stands among the proposals, and at the top of the preview's own folder."""
        addresses = self._stage.addresses
        lists = [*([addresses.preview_list] if self.has_news else []), addresses.previews[""]]
        return {here: self._list(here) for here in lists} | self._pages

    def of_proposal(self, here: str, proposal: Proposal) -> str:
        """Links to its changes, and why it or an item is left out."""
        say, lines = self._stage.say, []
        for name, marker in self._marked.items():
            if stops := marker.stops.get(proposal.id):
                title = link(self._to(here, name, next(iter(stops.values()))), self._book.pages[name].title)
                sections = [link(self._to(here, name, anchor), text or "…") for text, anchor in stops.items()]
                lines.append(f"{title}: {', '.join(sections)}" if len(sections) > 1 else title)
        for one in proposal.with_items:
            if omission := self._chosen.left_out.get(one):
                said = _("{id} is left out.", id=one.id) if one.is_item else _("Left out.")
                lines.append(f"{say(said)} {self._why(here, omission)}")
        return "<br>".join(lines)

    def _marking(self, name: str) -> list[str]:
        return sorted(self._marked[name].named, key=id_order) if name in self._marked else []

    def _to(self, here: str, name: str, anchor: str = "") -> str:
        return relative(here, self._stage.addresses.previews[name], anchor)

    def _page(self, page: Page, affected: list[Page]) -> Draft:
        stage, here = self._stage, self._stage.addresses.previews[page.name]
        parts: list[str] = []
        if page not in affected:
            writer = Writer(stage, self._book, page, here)
            parts = writer.finished([*draft_page(writer), writer.footnote_list()])
        if page in affected or any(sign in part for part in parts for sign in _LENT_TEXT):
            parts = self._with_marks(page, here)
        parts = titled(page, parts)
        parts.insert(1 if parts and parts[0].startswith("<h1") else 0, self._legend(page, here))
        title = stage.say(_("Preview: {title}", title=title_of(page)))
        return Draft(title, [self._banner(page, here), *parts], {"hide": ["navigation", "footer"]}, searched=False)

    def _with_marks(self, page: Page, here: str) -> list[str]:
        stage, base = self._stage, self._book.standing
        new = traced(stage, self._book, page, here)
        old = (
            traced(stage, base, base.pages[page.name], here) if page.name in base.pages else Element("", "", new.origin)
        )
        marker = Marker(stage, here, partial(self._causes.of, page.name))
        parts = marker.blocks(old, new)
        if marker.named:
            self._marked[page.name] = marker
        return parts

    def _banner(self, page: Page, here: str) -> str:
        say, addresses = self._stage.say, self._stage.addresses
        standing = addresses.pages.get(page.name)
        links = [
            link(relative(here, standing), say(_("Current rules"))) if standing else "",
            link(relative(here, addresses.preview_list), say(_("All pages of the preview"))),
        ]
        lacks = relative(here, addresses.preview_list, _LEFT_OUT) if self._chosen.left_out else None
        said = tag("span", [tag("strong", say(_("Preview"))), link(lacks, self.extent)])
        return tag("div", [said, tag("span", links, "rw-banner-links")], "rw-banner", role="note")

    def _legend(self, page: Page, here: str) -> str:
        stage, say, by_id = self._stage, self._stage.say, catalog_of(self._book).by_id
        marking = self._marking(page.name)
        firsts = {one: next(iter(self._marked[page.name].stops[one].values())) for one in marking}
        jumps = [tag("li", [badge(stage, here, one), link(f"#{firsts[one]}", by_id[one].title)]) for one in marking]
        samples = {"added": tag("ins", say(_("new text"))), "removed": tag("del", say(_("removed text")))}
        key = _("Marked: {added} and {removed}. The badge beside each mark leads to its proposal.", **samples)
        parts = (
            [tag("p", say(key)), tag("ul", jumps, "rw-jumps")]
            if marking
            else [tag("p", say(_("This page reads as before.")))]
        )
        if unseen := sorted(self._causes.editors(page.name) - {*marking}, key=id_order):
            said = _("Changed without a visible trace by: {ids}.", ids=proposal_links(stage, here, unseen, titles=True))
            parts.append(tag("p", say(said)))
        lacking = [one for one in self._chosen.left_out if any(patch.place.page == page.name for patch in one.patches)]
        if lacking:
            parts += [tag("p", tag("strong", say(_("Left out")))), self._omissions(here, lacking)]
        return tag("aside", parts, "rw-legend", aria_label=say(_("Legend")))

    def _list(self, here: str) -> Draft:
        say, title = self._stage.say, self._stage.say(_("Preview"))
        edited = [name for name in self._stage.addresses.previews if self._causes.editors(name)]
        tiles = []
        for name in dict.fromkeys([*self._marked, *edited]):
            ids = sorted({*self._marking(name), *self._causes.editors(name)}, key=id_order)
            why = ngettext("Proposal {ids}", "Proposals {ids}", len(ids), ids=", ".join(ids))
            tiles.append(tile(link(self._to(here, name), self._book.pages[name].title), escape(say(why))))
        intro = _("This is how the rules read {extent}. None of it applies yet.", extent=self.extent)
        if not tiles:
            intro = _("There is nothing to show: no proposal that could be adopted changes a page.")
        parts = [heading(1, "rw-preview", title), tag("p", say(intro)), tag("ul", tiles, "rw-tiles") if tiles else ""]
        if left_out := self._chosen.left_out:
            rule = _("The preview shows only what could be adopted together. Of two rivals, it takes the first.")
            parts += [heading(2, _LEFT_OUT, say(_("Left out"))), tag("p", say(rule)), self._omissions(here, left_out)]
        return Draft(title, parts, {"hide": ["toc"]}, searched=False)

    def _omissions(self, here: str, proposals: Iterable[Proposal]) -> str:
        named = ((proposal_links(self._stage, here, [one.id], titles=True), one) for one in proposals)
        items = (tag("li", f"{name}: {self._why(here, self._chosen.left_out[one])}") for name, one in named)
        return tag("ul", items, "rw-omissions")

    def _why(self, here: str, omission: Omission) -> str:
        others = proposal_links(self._stage, here, omission.others, titles=True)
        return self._stage.say(_(_REASONS[omission.reason], ids=others))


def _affected_pages(preview: Book) -> list[Page]:
    """Those whose text changes, and those whose values do."""
    if (base := preview.base) is None:
        return []
    changed = preview.derived(changed_pages)
    others = (page for page in touched_pages(preview) if page not in changed)
    return [*changed, *(one for one in others if shown_words(preview, one) != shown_words(base, one))]


def _previewed_names(preview: Book, affected: list[Page]) -> list[str]:
    names = dict.fromkeys(page.name for page in affected)
    waiting = list(affected)
    for page in waiting:
        for _source, reference in references_of(preview, page):
            found = resolve(preview, page, reference.target)
            if not isinstance(found, ToPage | MissingAnchor) or found.is_proposal or found.page.name in names:
                continue
            if len(names) < len(affected) + MAX_UNCHANGED_PAGES:
                names[found.page.name] = None
                waiting.append(found.page)
    return list(names)
