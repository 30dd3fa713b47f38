"""A card's block to its name, kind and VZ."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal

from regelwerk.blocks.action.rows import HEAD, Entry, doubtful_labels, read_rows, table_entries
from regelwerk.book.actions import LABELS, Action, ActionRow
from regelwerk.book.page import Page
from regelwerk.document import tree
from regelwerk.document.data import Data
from regelwerk.document.diagnostics import BookError, Diagnostic, warning
from regelwerk.document.ids import clean_id
from regelwerk.document.source import Source
from regelwerk.document.yaml_reader import read_yaml
from regelwerk.expression.syntax import Formula
from regelwerk.expression.syntax.parser import parse_formula
from regelwerk.messages import _

_KIND = re.compile(r"(re)?a[ck]tion", re.IGNORECASE)
_CLAIM = re.compile(r"[*_]*\[[^\]]*\]\{=([^}]*)\}")
_NUMBER = re.compile(r"[*_]*([0-9]{1,9})(?![0-9]|[WwDd][0-9]|[.,][0-9]|[*_]*\s*(?:[+×÷/−]|[-–]\s*[0-9]|bis\b|to\b))")
_GOES_ON = r"(?:\s*[½⅓⅔¼¾%·]|[WwDd]%|(?: ?x| \*) \w| - [A-Z]{2}|\s+(?:plus|minus|mal|times|oder|or|je|pro|per)\b)"
"""After the number, what makes it only a part of the VZ."""


def action_on(page: Page, block: tree.Executable, language: str, below: tree.Table | None = None) -> Action:
    """A card without `name` goes by the heading above it: „Parade (Reaktion)“ gives `parade`."""
    above = bisect_left(page.outline.sections, block.span.start, key=lambda section: section.start)
    heading = page.outline.sections[above - 1].title.partition("(")[0] if above else ""
    entries = table_entries(below, page.source) if below else ()
    return read_action(block.body(page.source), language, "_".join(re.findall(r"\w+", heading.lower())), entries)


def read_action(source: Source, language: str = "de", default_name: str = "", below: Sequence[Entry] = ()) -> Action:
    card = read_yaml(source)
    own = {key: value for key, value in card.entries().items() if clean_id(key) in HEAD}
    head = replace(card, value=own).fields((), HEAD)
    entries = [(card.keys[key], value) for key, value in card.entries().items() if key not in own]
    if not (rows := read_rows(entries, below, head, language)):
        hint = _("Add rows such as `Art: Aktion`, or put a table with a label in each row straight below the block.")
        raise card.refusal("yaml-missing-key", _("This card has no rows."), hint)
    if "name" not in head and not default_name:
        raise _missing(card, "name")
    name = head["name"].text().strip() if "name" in head else default_name
    title = head["title"].text() if "title" in head else name.replace("_", " ").capitalize()
    vz, formula = _delay(rows, language)
    doubts = (*_doubtful_delay(rows, vz), *doubtful_labels(below))
    kind, location = _kind(rows, card, language), head.get("name", card).location
    return Action(name, title, kind, vz, tuple(rows.values()), location, formula, doubts)


def _missing(card: Data, key: str) -> BookError:
    return card.refusal("yaml-missing-key", _("The key `{key}` is missing.", key=key), _("Add `{key}: …`.", key=key))


def _doubtful_delay(rows: dict[str, ActionRow], vz: int | None) -> Iterator[Diagnostic]:
    if vz is None:
        return
    cell = (rows.get("VZ") or rows["Art"]).cells[0]
    lead = r"^\s*" if "VZ" in rows else r"\bVZ\b:?\s*"
    if re.search(rf"{lead}[*_]*[0-9]+{_GOES_ON}", cell.text()):
        message = _(
            "Scenes and formulas take {vz} as this card's VZ, and pass over the rest of `{text}`.",
            vz=vz,
            text=cell.text().strip(),
        )
        hint = _("To leave the VZ to the scene, start with a word, or write it as `4 + Waffe`, `2 × Waffe` or `2–4`.")
        yield warning("action-doubtful-vz", cell.location, message, hint)


def _kind(rows: dict[str, ActionRow], card: Data, language: str) -> Literal["action", "reaction", ""]:
    if "Art" in rows and (found := _KIND.search(rows["Art"].cells[0].text())):
        return "reaction" if found[1] else "action"
    if rows.keys() - LABELS.keys():
        return ""
    if "Art" not in rows:
        raise _missing(card, LABELS["Art"] if language == "en" else "Art")
    message = _("The card does not say whether this is an action or a reaction.")
    hint = _("Write `Aktion` or `Reaktion` (`action` or `reaction`).")
    raise rows["Art"].cells[0].refusal("action-wrong-kind", message, hint)


def _delay(rows: dict[str, ActionRow], language: str) -> tuple[int | None, Formula | None]:
    """From the row VZ, or else from `Art: Aktion – VZ 6`. `4 + Waffe` and `2–4` leave it open."""
    if not (row := rows.get("VZ") or rows.get("Art")):
        return None, None
    cell = row.cells[0]
    lead = re.match(r"\s*", cell.text()) if "VZ" in rows else re.search(r"\bVZ\b:?\s*", cell.text())
    if lead and (claim := _CLAIM.match(cell.text(), lead.end())):
        return None, parse_formula(cell.excerpt().excerpt(*claim.span(1)), language)
    number = lead and _NUMBER.match(cell.text(), lead.end())
    return int(number[1]) if number else None, None
