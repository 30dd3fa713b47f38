"""Places, people and findings as the report puts them: by title and link, never by file or command."""

from __future__ import annotations

import datetime
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from regelwerk.book.book import Book
from regelwerk.book.page import Page
from regelwerk.checks.publication import is_published, names_a_secret, secret_names
from regelwerk.document import nodes, tree
from regelwerk.document.diagnostics import Diagnostic
from regelwerk.messages import _, translated
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.model import Proposal
from regelwerk.wiki.addresses import proposal_target, section_in_wiki, wiki_page_id
from regelwerk.wiki.report.causes import Cause, WikiEdit
from regelwerk.wiki.report.faults import Fault

Inlines = tuple[tree.Inline, ...]
_SLOT = "\ud800"
"""Stands around the number of a value while a message is filled in. No text can hold a lone surrogate."""
_QUOTED_CHARACTERS = 160
_FOR_THE_TERMINAL = re.compile(r"\w\.(?:md|markdown|csv|ya?ml|json|txt)\b|\bregelwerk |`--\w")


@dataclass(frozen=True)
class Words:
    book: Book

    def __call__(self, message: str) -> Inlines:
        """In the book's language, with what `slot` stood in for."""
        parts = translated(message, self.book.settings.language).split(_SLOT)
        return tuple(
            node for at, one in enumerate(parts) for node in (self._slots[int(one)] if at % 2 else nodes.inlines(one))
        )

    def slot(self, *inlines: tree.Inline) -> str:
        """A value for a message that is more than text."""
        self._slots.append(inlines)
        return f"{_SLOT}{len(self._slots) - 1}{_SLOT}"

    def strong(self, message: str) -> str:
        return self.slot(nodes.strong(self(message)))

    def link(self, target: str, label: str) -> str:
        """The target starts with a whole id."""
        is_top_level = ":" not in re.split("[?#]", target)[0]
        return self.slot(tree.Link(":" * is_top_level + target, self(label), addressing="wiki"))

    def shows(self, page: Page) -> bool:
        return is_published(self.book, page.path)

    def place(self, page: Page, offset: int | None = None) -> str:
        if self.book.pages.get(page.name) is not page:
            whole = catalog_of(self.book).on_page(page)
            return self.proposal(whole) if whole else self.link(proposal_target(self.book, page), _("Rule proposals"))
        above = [one for one in page.outline.sections[1:] if offset is not None and one.start <= offset]
        target, label = wiki_page_id(self.book, page.name), page.title
        if above:
            target += section_in_wiki(self.book, page, f"#{above[-1].anchor}")
            label += f" › {above[-1].title}"
        return self.link(target, label)

    def proposal(self, one: Proposal) -> str:
        label = _("Proposal {id} ({title})", id=one.id, title=one.title)
        return self.link(proposal_target(self.book, one.page), label)

    def quoted(self, text: str) -> str:
        text = " ".join(text.split())
        return _("“{title}”", title=text if len(text) <= _QUOTED_CHARACTERS else text[:_QUOTED_CHARACTERS] + " …")

    def edits(self, cause: Cause) -> list[str]:
        return [self._edit(one) for one in cause.edits]

    def lines(self, parts: Iterable[str]) -> str:
        return self.slot(*[node for part in parts if part for node in (tree.LineBreak(), *self(part))][1:])

    def finding(self, found: Diagnostic, fault: Fault | None = None) -> str:
        """Its first line. Nothing if that speaks of files, commands or what the wiki must not show."""
        line = translated(found.message, self.book.settings.language).partition("\n")[0]
        used = {use.definition.key for use in fault.outcome.uses} if fault and fault.outcome else set()
        is_secret = used & self.book.derived(secret_names) or names_a_secret(self.book, line)
        folders = (f"{one}/" for one in (self.book.settings.rules, self.book.settings.proposals))
        if is_secret or _FOR_THE_TERMINAL.search(line) or any(one in line for one in folders):
            return ""
        parts = enumerate(line.removesuffix(":").split("`"))
        return self.slot(*(tree.Code(one) if at % 2 else tree.Text(one) for at, one in parts if one))

    def _edit(self, edit: WikiEdit) -> str:
        day = datetime.date.fromisoformat(edit.date)
        author = edit.author or _("someone who had not signed in")
        when = f"{day:%d.%m.%Y}" if self.book.settings.language == "de" else edit.date
        revisions = f"rev2%5B0%5D={edit.previous}&rev2%5B1%5D={edit.revision}"
        target = f"{edit.page}?do=diff&{revisions}" if edit.previous else f"{edit.page}?do=revisions"
        is_shown = edit.page not in self._excluded_ids
        said = _("{author} on {date}", author=author, date=self.link(target, when) if is_shown else when)
        return said + " (" + self.quoted(edit.summary) + ")" if edit.summary and is_shown else said

    @cached_property
    def _slots(self) -> list[Inlines]:
        return []

    @cached_property
    def _excluded_ids(self) -> set[str]:
        return {wiki_page_id(self.book, name) for name, page in self.book.pages.items() if not self.shows(page)}
