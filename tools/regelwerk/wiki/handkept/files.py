"""The text of the file for one hand-kept proposal. Its rule texts have no places yet."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

from regelwerk.document import nodes, tree
from regelwerk.document.data import parse_date
from regelwerk.document.diagnostics import warning
from regelwerk.document.walk import plain_text
from regelwerk.document.yaml_writer import yaml_text
from regelwerk.markdown.writer import write_blocks
from regelwerk.messages import _, translated
from regelwerk.proposals.file_writer import proposal_text
from regelwerk.proposals.model import Status
from regelwerk.proposals.patch_reader import parse_id
from regelwerk.proposals.patch_writer import WrittenPatch
from regelwerk.wiki.handkept.content import Content, RuleText, content_of
from regelwerk.wiki.handkept.conversion import WikiPage, prose
from regelwerk.wiki.handkept.entries import Entry
from regelwerk.wiki.handkept.labels import status_of
from regelwerk.workflow.directions.readings import page_meant


@dataclass
class Handkept:
    page: WikiPage
    entry: Entry
    ids: Container[str]
    """Of all proposals that it may require."""

    @cached_property
    def content(self) -> Content:
        return content_of(self.entry.cells, self.entry.blocks, self.entry.is_exported)

    @cached_property
    def status(self) -> Status:
        text = self._fact("status") or self.entry.group
        if (status := status_of(text)[0]) is None:
            message = _("`{value}` is no known status, so this proposal is `offen`.", value=text)
            hint = _("Its notes keep the word. Set the status in the proposal's file.")
            self.page.warnings.append(
                warning("import-proposal-status", self.page.source.locate(self.entry.start), message, hint)
            )
        return status or Status.OPEN

    @property
    def owner(self) -> str:
        return (self._fact("owner") or self._fact("author")).strip("-–?")

    @property
    def requires(self) -> list[str]:
        numbers = map(parse_id, re.findall(r"\d+(?:\.\d+)?", self._fact("requires")))
        return [one for one in numbers if one and one in self.ids and one != self.entry.number]

    def text(self, items: Sequence[Handkept] = (), owner: str = "") -> str:
        book, parts, notes = self.page.book, self._parts(), self._notes()
        header = [f"date: {self._fact('date')}"] if parse_date(self._fact("date")) else []
        header += ["items:"] * bool(items)
        for item in items:
            number = item.entry.number.partition(".")[2]
            facts = f"id: {number}, title: {yaml_text(item.entry.title)}, status: {item.status}"
            facts += f", owner: {yaml_text(item.owner)}"
            header.append(f"  - {{{facts}, requires: [{', '.join(map(yaml_text, item.requires))}]}}")
            parts += [write_blocks([tree.Heading(2, nodes.inlines(item.entry.title))]), *item._parts()]
            notes += (_about(number, note) for note in item._notes())
        used = [block for one in (self, *items) for block in (*one.content.parts, *one.content.notes)]
        footnotes = self.page.footnotes(block for block in used if not isinstance(block, RuleText))
        return proposal_text(
            book.settings.language,
            self.entry.title,
            [*parts, prose(book, footnotes)],
            status=self.status,
            owner=self.owner or owner,
            requires=[one if "." not in one else f'"{one}"' for one in self.requires],
            header=header,
            notes=prose(book, [tree.List(tuple(notes))] if notes else []),
        )

    def _fact(self, role: str) -> str:
        found = self.content.facts.get(role)
        return " ".join(plain_text(found.value).split()) if found else ""

    def _parts(self) -> list[str]:
        book, facts = self.page.book, self.content.facts
        is_told = {
            "author": self.owner == self._fact("author"),
            "date": bool(parse_date(self._fact("date"))),
            "requires": self._fact("requires") == ", ".join(self.requires),
        }
        blocks = [facts[role].block for role, told in is_told.items() if role in facts and not told]
        patches = iter(self._patches())
        levels = [one.level for one in self.content.parts if isinstance(one, tree.Heading)]
        shift = 2 + ("." in self.entry.number) - min(levels, default=0)
        written: list[str] = []
        for is_text, run in groupby([*blocks, *self.content.parts], lambda one: isinstance(one, RuleText)):
            own = [
                replace(one, level=min(6, one.level + shift)) if isinstance(one, tree.Heading) else one for one in run
            ]
            written += [next(patches) for _one in own] if is_text else [prose(book, own)]  # type: ignore[arg-type]
        return written

    def _patches(self) -> Iterator[str]:
        book, texts, (_whole, _dot, item) = self.page.book, self.content.texts, self.entry.number.partition(".")
        names = [text.name or str(number) * (len(texts) > 1) for number, text in enumerate(texts, 1)]
        page = None
        for at, text in enumerate(texts):
            where = write_blocks([tree.Paragraph(text.where)]) if text.where else ""
            if at and text.is_example and not text.name and text.where == texts[at - 1].where:
                where = translated(_("After part {name}.", name=names[at - 1]), book.settings.language)
            else:
                page = page_meant(book, where, names[at])
            keys = {"where": where, "name": names[at], "item": item}
            keys["old"] = self.page.rule_text(text.old, page) if text.old else ""
            label = f"v{self.entry.number}{names[at] and f'-{at + 1}'}"
            body = self.page.rule_text(text.code, page, label) if text.code else ""
            yield WrittenPatch({key: value for key, value in keys.items() if value or key == "where"}, body).text

    def _notes(self) -> list[tree.Item]:
        notes: list[tree.Item] = []
        for block in self.content.notes:
            notes += block.children if isinstance(block, tree.List) else [tree.Item((block,))]
        text = self._fact("status") or self.entry.group
        status, says_more = status_of(text)
        if (text and (says_more or not status)) or (self.status in (Status.REJECTED, Status.REVISED) and not notes):
            said = translated(_("Status in the wiki: {status}", status=text), self.page.book.settings.language)
            notes.append(tree.Item((tree.Paragraph(nodes.inlines(said)),)))
        return notes


def _about(item: str, note: tree.Item) -> tree.Item:
    first = note.children[0] if note.children else None
    if not isinstance(first, tree.Paragraph) or re.match(r"[\d.,\s-]*N[ro]\. ?\d+:", plain_text([first])):
        return note
    return tree.Item((tree.Paragraph((tree.Text(f"Nr. {item}: "), *first.children)), *note.children[1:]))
