"""The text of the report. It holds no time of its own, so the same findings always give the same page."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from regelwerk.book.book import Book
from regelwerk.checks.publication import is_shown
from regelwerk.document import nodes, tree
from regelwerk.document.diagnostics import Diagnostic
from regelwerk.document.source import Source, Span
from regelwerk.document.walk import plain_text, walk
from regelwerk.dokuwiki.writer import Writer
from regelwerk.messages import N_, _, all_of, ngettext, sentences
from regelwerk.presentation.plain_pages import plain_blocks
from regelwerk.proposals.catalog import catalog_of
from regelwerk.wiki.addresses import proposals_page_id
from regelwerk.wiki.merge.leftovers import Leftover
from regelwerk.wiki.report.causes import Cause, Causes, key_of
from regelwerk.wiki.report.faults import Fault
from regelwerk.wiki.report.identity import SIGNATURES
from regelwerk.wiki.report.leftovers import not_carried
from regelwerk.wiki.report.statuses import lost_place, refused, untrue_status
from regelwerk.wiki.report.words import Words
from regelwerk.wiki.report.wrong_values import rules_used, wrong_value
from regelwerk.wiki.review.page_ids import proposal_of

MAX_REPORTED = 100
_WORDS_BEFORE = 10
_ASK = N_("Ask whoever keeps the rulebook to mend it.")


@dataclass
class News:
    """What a sync has to tell."""

    faults: Sequence[Fault] = ()
    causes: Causes = field(default_factory=dict)
    refusals: Mapping[str, Sequence[Diagnostic]] = field(default_factory=dict)
    """Of `accept`, by proposal."""
    leftovers: Sequence[Leftover] = ()
    deleted: Sequence[str] = ()
    """The ids of what the wiki has deleted and the book still has."""
    unsettled: Sequence[str] = ()
    """The ids whose conflict stands in a file of its own."""
    failures: Sequence[tuple[str, Diagnostic]] = ()
    """Of single pages and files, each with its id."""
    held_back: Sequence[str] = ()
    titles: Mapping[str, str] = field(default_factory=dict)
    """Of the pages, by id."""
    has_other_errors: bool = False
    is_stopped: bool = False
    """The book cannot be compared with the wiki at all."""


class Report:
    def __init__(self, book: Book, news: News) -> None:
        self.book, self.news, self.words = book, news, Words(book)
        self.faults = [one for one in news.faults if self.words.shows(one.page) and is_shown(book, one.found.location)]

    def markup(self) -> str:
        sections = [block for one in (self._examples, self._not_taken, self._errors, self._held) for block in one()]
        if self.news.is_stopped:
            lead = sentences(
                self.words.strong(_("Nothing is being taken over.")),
                _("The rulebook has an error that stops the whole sync. Your edits stay in the wiki until then."),
                _(_ASK),
            )
        elif sections:
            lead = _("These points are open. Each leaves this page with the first sync after it is mended.")
        else:
            lead = sentences(
                self.words.strong(_("All is well.")),
                _("The examples agree with the rules, and the edits in the wiki have been taken over."),
            )
        blocks = (tree.Heading(1, self.words(_("Check report"))), self._paragraph(lead), *sections)
        text = Writer(Source("", ""), tree.Document(blocks)).blocks(blocks)
        return f"{text}\n\n----\n\n{SIGNATURES[self.book.settings.language]}\n"

    def _examples(self) -> Iterator[tree.Block]:
        if not (faults := [one for one in self.faults if one.wrong]):
            return
        words, rows, values = self.words, [], [wrong_value(self.words, one) for one in faults[:MAX_REPORTED]]
        for fault, value in zip(faults, values, strict=False):
            cause = self.news.causes.get(key_of(fault))
            edits = (words.edits(cause) or [_("an edit in the wiki")]) if cause else [_("a change in the rulebook")]
            place = words.place(fault.page, fault.offset)
            rules = rules_used(words, fault.outcome, place) if fault.outcome else ""
            example = words.lines([value.example + ("" if value.is_typed_in_wiki else " †"), rules])
            rows.append([*map(words, (place, example, value.says, words.strong(value.should_say), words.lines(edits)))])
        head = (_("Where"), _("Example"), _("It says"), _("The rules give"), _("Caused by"))
        yield tree.Heading(2, words(_("Examples that are wrong")))
        yield self._paragraph(
            _("If the rule is right, correct the value in the example. If the example is right, correct the rule.")
        )
        yield nodes.table([*map(words, head)], rows)
        yield from self._more(len(faults))
        if not all(value.is_typed_in_wiki for value in values):
            yield self._paragraph(
                _("† This value cannot be changed in the wiki. If the rule is right, tell whoever keeps the rulebook.")
            )

    def _not_taken(self) -> Iterator[tree.Block]:
        news = self.news
        deleted = N_(
            "{page} was deleted in the wiki, but the rulebook still has it. Restore it, or ask whoever keeps the "
            "rulebook to delete it there too."
        )
        unsettled = N_("The edits of {page} wait for whoever keeps the rulebook to settle a conflict.")
        points = [
            *(self._conflict(one) for one in self.faults if one.is_conflict),
            *([_(unsettled, page=self._named(one))] for one in news.unsettled),
            *self._statuses(),
            *filter(None, map(self._leftover, news.leftovers)),
            *([_(deleted, page=self._named(one))] for one in news.deleted),
            *([self._failure(*one)] for one in news.failures),
        ]
        return self._section(_("Not taken over"), points)

    def _errors(self) -> Iterator[tree.Block]:
        points = [self._error(one) for one in self.faults if not (one.wrong or one.is_conflict or one.status_of)]
        if self.news.has_other_errors or len(self.faults) < len(self.news.faults):
            unseen = _("A part of the rulebook that the wiki does not show has an error.")
            points.append([sentences(unseen, _(_ASK))])
        return self._section(_("Other errors"), points)

    def _held(self) -> Iterator[tree.Block]:
        lead = _("The rulebook has news for these pages. They get it once the errors that touch them are mended.")
        return self._section(_("Pages that are held back"), [[self._named(one)] for one in self.news.held_back], lead)

    def _conflict(self, fault: Fault) -> list[str]:
        words, cause, side = self.words, self.news.causes.get(key_of(fault)), fault.wiki_side
        place = words.place(fault.page, fault.offset)
        wait = _("Whoever keeps the rulebook has to decide. Until then, no edit of this page is taken over.")
        if side is None:
            return [_("The rulebook holds two versions of {place}.", place=place), wait]
        text = _from_first_difference(self.book, fault, side)
        lead = _("An edit of {place} has led to a conflict.", place=place)
        return [
            sentences(lead, cause.reason if cause else ""),
            _("The edit reads: {text}", text=words.quoted(text)) if text else _("The text was deleted in the wiki."),
            self._by(cause),
            wait,
        ]

    def _statuses(self) -> Iterator[list[str]]:
        faults = [(fault, fault.status_of) for fault in self.faults if fault.status_of]
        for number, errors in self.news.refusals.items():
            if self.words.shows((proposal := catalog_of(self.book).by_id[number]).page):
                own = [(fault, one) for fault, one in faults if one in proposal.with_items]
                causes = (self.news.causes.get(key_of(fault)) for fault, _one in own)
                *lines, way_out = refused(self.words, proposal, errors)
                yield [*lines, self._by(next(filter(None, causes), None)), way_out]
                faults = [one for one in faults if one not in own]
        for fault, proposal in faults:
            yield [untrue_status(self.words, fault, proposal), self._by(self.news.causes.get(key_of(fault)))]

    def _leftover(self, leftover: Leftover) -> list[str]:
        number = proposal_of(self.book, leftover.page) or leftover.proposal
        words, proposal = self.words, catalog_of(self.book).by_id.get(number)
        if proposal and not words.shows(proposal.page):
            return []
        overview = words.link(proposals_page_id(self.book), _("Rule proposals"))
        place = words.proposal(proposal) if proposal else overview
        lead, way_out = not_carried(words, leftover, place, self._named(leftover.page) if leftover.page else overview)
        return [lead, self._by(self.news.causes.get(key_of(leftover))), way_out]

    def _failure(self, wiki_id: str, found: Diagnostic) -> str:
        lead = _("{page} could not be synced.", page=self._named(wiki_id)) if wiki_id else ""
        return sentences(lead, self.words.finding(found) or _(_ASK))

    def _error(self, fault: Fault) -> list[str]:
        words, found = self.words, fault.found
        place, proposal = words.place(fault.page, fault.offset), catalog_of(self.book).on_page(fault.page)
        if found.code.startswith("link-"):
            text = _("In {place}, a link or picture leads nowhere: {link}", place=place, link=self._link_words(fault))
        elif proposal and found.code in ("patch-no-place", "patch-several-places"):
            lead = _("{proposal} does not fit the rules.", proposal=place)
            text = sentences(lead, lost_place(words, proposal, found))
        else:
            lead = N_("An example in {place} cannot be worked out.") if fault.outcome else N_("{place} has an error.")
            text = sentences(_(lead, place=place), words.finding(found, fault) or _(_ASK))
        return [text, self._by(self.news.causes.get(key_of(fault)))]

    def _link_words(self, fault: Fault) -> str:
        offset = fault.offset or 0
        links = (one for one in walk(fault.page.document) if isinstance(one, tree.Link | tree.Image))
        words = next((plain_text([one]) for one in links if one.span.start <= offset < one.span.end), "")
        return self.words.quoted(words) if words else _("one without words")

    def _by(self, cause: Cause | None) -> str:
        if not (cause and cause.edits):
            return ""
        edits = all_of(self.words.edits(cause))
        return ngettext("Edit by {edits}.", "Edits by {edits}.", len(cause.edits), edits=edits)

    def _named(self, wiki_id: str) -> str:
        title = self.news.titles.get(wiki_id)
        return self.words.link(wiki_id, title) if title else self.words.slot(tree.Code(wiki_id))

    def _section(self, title: str, points: Sequence[Iterable[str]], lead: str = "") -> Iterator[tree.Block]:
        """The first line of a point says what it is, and the others stand below it."""
        if not points:
            return
        yield tree.Heading(2, self.words(title))
        yield from [self._paragraph(lead)] if lead else ()
        items = []
        for first, *rest in points[:MAX_REPORTED]:
            details = [self.words(line) for line in rest if line]
            items.append(tree.Item((self._paragraph(first), *([nodes.bullets(details)] if details else ()))))
        yield tree.List(tuple(items))
        yield from self._more(len(points))

    def _more(self, count: int) -> Iterator[tree.Block]:
        if count > MAX_REPORTED:
            yield self._paragraph(_("and {count} more", count=count - MAX_REPORTED))

    def _paragraph(self, message: str) -> tree.Paragraph:
        return tree.Paragraph(self.words(message))


def _from_first_difference(book: Book, fault: Fault, theirs: Span) -> str:
    """The wiki's side of a conflict. In a long table, its start would not show what was edited."""
    blocks = fault.page.document.children
    ours = [one for one in blocks if (fault.offset or 0) < one.span.start < theirs.start]
    sides = ours, [one for one in blocks if one.span.start in range(*theirs)]
    old, new = (plain_text(plain_blocks(book, fault.page, side)).split() for side in sides)
    start = next((at for at, pair in enumerate(zip(old, new, strict=False)) if len(set(pair)) > 1), 0) - _WORDS_BEFORE
    return " ".join(["…", *new[start:]] if start > 0 else new)
