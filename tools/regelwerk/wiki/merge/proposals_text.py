"""The proposals page as it stands in the wiki, taken apart into what co-authors may edit and the rest."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from regelwerk.document import tree
from regelwerk.document.source import NOWHERE, Source
from regelwerk.document.walk import find, plain_text, rewrite
from regelwerk.dokuwiki.reader import read_wiki
from regelwerk.wiki.addresses import NOTES_WORDS, SECTION_WORDS
from regelwerk.wiki.merge.translation import Part, Translation, looks
from regelwerk.wiki.proposals_page import OWNER_COLUMN, STATUS_COLUMN

_SECTION = re.compile(rf"==+ *(?:{'|'.join(SECTION_WORDS.values())}) ([0-9]+(?:\.[0-9]+)?) ")
_NOTES = re.compile(rf"\*\*(?:{'|'.join(NOTES_WORDS.values())})[.:]?\*\*[.:]?\s*")
_BULLET = re.compile(r"^((?: {2,}|\t+))[*-] ?", re.MULTILINE)


@dataclass
class ProposalsText:
    fields: dict[str, dict[str, str]] = field(default_factory=dict)
    """By the id of a proposal or item, its `status` and `owner` as typed."""
    rows: dict[str, str] = field(default_factory=dict)
    """By id, the line of the overview that they stand in."""
    notes: dict[str, list[Part]] = field(default_factory=lambda: defaultdict(list))
    """By id. Each is a paragraph, perhaps with a list below it."""
    rest: dict[str, list[Part]] = field(default_factory=lambda: defaultdict(list))
    """By the id of the section, which is empty above the first proposal."""


def read_proposals_page(text: str, translation: Translation) -> ProposalsText:
    found = ProposalsText()
    section, in_notes = "", False
    for part in translation.parts(text):
        if heading := _SECTION.match(part.text):
            section, in_notes = heading[1], False
        if section and (label := _NOTES.match(part.text)):
            in_notes = True
            found.notes[section] += _note(part.text[label.end() :], translation)
        elif in_notes and part.is_paragraph:
            found.notes[section] += _note(part.text, translation)
        elif in_notes and part.text.startswith(">"):  # a reply
            lines = (line.lstrip("> ") for line in part.text.split("\n"))
            found.notes[section] += _note("\\\\ ".join(filter(None, lines)), translation)
        elif in_notes and _BULLET.match(part.text):
            found.notes[section] += (note for item in _items(part.text) for note in _note(item, translation))
        elif not section and part.text.startswith(("^", "|")):
            found.rest[section] += (_row(line, found, translation) for line in part.text.split("\n"))
        else:
            found.rest[section].append(part)
            in_notes = in_notes and not part.text.startswith("==")
    return found


def _note(text: str, translation: Translation) -> list[Part]:
    return [Part(text, "".join(looks(translation.parts(text))), NOWHERE)] if text.strip() else []


def _items(text: str) -> Iterator[str]:
    """Each item of the first level, without its bullet. The list below it moves up a level."""
    bullets = list(_BULLET.finditer(text))
    top = len(bullets[0][1].expandtabs(2)) // 2
    starts = [bullet for bullet in bullets if len(bullet[1].expandtabs(2)) // 2 <= top]
    for bullet, end in zip(starts, [*(bullet.start() for bullet in starts[1:]), len(text)], strict=True):
        yield re.sub(r"\n(?:  |\t)(?=(?: {2,}|\t+)[*-])", "\n", text[bullet.end() : end]).rstrip("\n")


def _row(line: str, found: ProposalsText, translation: Translation) -> Part:
    """Note the fields in a row of the overview. Its look leaves them out."""
    cells = list(find(read_wiki(Source("", line + "\n")).document, tree.Cell))
    number = plain_text(cells[0].children) if cells else ""
    is_whole = len(cells) > OWNER_COLUMN and all(cell.colspan == 1 for cell in cells[:OWNER_COLUMN])
    if not (is_whole and re.fullmatch(r"[0-9.]+", number)) or number in found.fields:
        return Part(line, "".join(looks(translation.parts(line))), NOWHERE)
    found.rows[number] = line
    found.fields[number] = {"status": _words(cells[STATUS_COLUMN]), "owner": _words(cells[OWNER_COLUMN])}
    others = (cell for column, cell in enumerate(cells) if column not in (STATUS_COLUMN, OWNER_COLUMN))
    return Part(line, " | ".join(filter(None, map(_words, others))), NOWHERE)


def _words(cell: tree.Cell) -> str:
    """A link without a label, such as a signature, counts by its target."""

    def spelt(node: tree.Node) -> list[tree.Text] | None:
        if isinstance(node, tree.Link | tree.Image) and not plain_text([node]):
            return [tree.Text(node.target)]
        return [tree.Text(node.text)] if isinstance(node, tree.Raw) else None

    return " ".join(plain_text(rewrite(cell, spelt).children).split())
