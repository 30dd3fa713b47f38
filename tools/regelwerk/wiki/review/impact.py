"""What a proposal would change beyond its words. It stands in lists, since a wiki's tables do not fit a phone."""

from __future__ import annotations

from collections.abc import Iterator

from regelwerk.book.book import Book
from regelwerk.checks.proposals.impact import Impact, impact_of
from regelwerk.document import nodes, tree
from regelwerk.messages import ngettext, sentences, translated
from regelwerk.presentation.effects import Effect
from regelwerk.presentation.impact import as_published, groups, summary, verdict
from regelwerk.proposals.model import Proposal
from regelwerk.wiki.addresses import wiki_page_id
from regelwerk.wiki.review.pieces import link, separated, words

_SHOWN_EFFECTS = 30
"""Of one group. The wiki cannot fold a long list away."""


def impact_blocks(book: Book, whole: Book, proposal: Proposal) -> Iterator[tree.Block]:
    """`book` is what readers get of the `whole` one."""
    everything = impact_of(book, [proposal])
    impact = as_published(everything, whole)
    yield tree.Paragraph((nodes.strong(words(book, verdict(everything))),))
    yield tree.Paragraph(words(book, sentences(*summary(impact, [proposal]))))
    for group in groups(impact):
        every = [*dict.fromkeys(_line(book, impact, effect) for effect in group.effects)]
        lines = every[:_SHOWN_EFFECTS]
        if rest := len(every) - len(lines):
            lines.append(words(book, ngettext("… and {count:,} more", "… and {count:,} more", rest)))
        yield tree.Heading(4, words(book, group.title))
        yield nodes.bullets(lines)


def _line(book: Book, impact: Impact, effect: Effect) -> tuple[tree.Inline, ...]:
    language = book.settings.language
    title = _title(book, impact, effect.page) if effect.page else ""
    names = [*filter(None, dict.fromkeys((title, *(translated(one, language) for one in effect.names))))]
    page = _page_link(book, impact, effect.page, effect.anchor) if effect.page else tree.Text(names[0])
    path = "".join(f" › {name}" for name in names[1:])
    old, new = (words(book, text or "") for text in effect.formulas or effect.values or ("", ""))
    shift = separated(" → ", [*([tree.Styled("strike", old)] if old else []), *([nodes.strong(new)] if new else [])])
    remark = (tree.Styled("emphasis", words(book, effect.remark)),) if effect.remark else ()
    change = () if effect.formulas else words(book, effect.change)
    details = [node for part in (change, shift, remark) if part for node in (tree.Text(", "), *part)]
    return page, tree.Text(path + ": " * bool(details)), *details[1:]


def _title(book: Book, impact: Impact, name: str) -> str:
    page = book.pages.get(name) or impact.after.pages.get(name)
    return page.title if page else name


def _page_link(book: Book, impact: Impact, name: str, anchor: str = "") -> tree.Inline:
    """A page or section that only the proposal brings is not in the wiki."""
    if not (page := book.pages.get(name)):
        return tree.Text(_title(book, impact, name))
    stands = anchor and any(section.anchor == anchor for section in page.outline.sections)
    return link(book, wiki_page_id(book, name) + (f"#{anchor}" if stands else ""), page.title)
