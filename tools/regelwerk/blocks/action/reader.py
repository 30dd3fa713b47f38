"""A card's YAML to its rows."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from regelwerk.book.actions import LABELS, Action, ActionRow
from regelwerk.book.page import Page
from regelwerk.document import tree
from regelwerk.document.data import Data
from regelwerk.document.diagnostics import BookError, Diagnostic, collecting, warning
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


def action_on(page: Page, block: tree.Executable, language: str) -> Action:
    """A card without `name` goes by the heading above it: „Parade (Reaktion)“ gives `parade`."""
    above = bisect_left(page.outline.sections, block.span.start, key=lambda section: section.start)
    heading = page.outline.sections[above - 1].title.partition("(")[0] if above else ""
    return read_action(block.body(page.source), language, "_".join(re.findall(r"\w+", heading.lower())))


def read_action(source: Source, language: str = "de", default_name: str = "") -> Action:
    card = read_yaml(source)
    written = {clean_id(key) for key in card.entries()}
    in_english = {german for german, english in LABELS.items() if clean_id(english) in written}
    spellings = {
        german: english if german in in_english or (language == "en" and clean_id(german) not in written) else german
        for german, english in LABELS.items()
    }
    required = (spellings["Art"],) if default_name else ("name", spellings["Art"])
    fields = card.fields(required, ("name", "title", *spellings.values()))
    problems: list[Diagnostic] = []
    rows: dict[str, ActionRow] = {}
    for key, spelling in spellings.items():
        if spelling in fields:
            with collecting(problems):
                label = LABELS[key] if language == "en" else key
                rows[key] = ActionRow(key, label, _cells(fields[spelling], key == "Möglichkeiten"))
    if problems:
        raise BookError(*problems)
    name = fields["name"].text().strip() if "name" in fields else default_name
    title = fields["title"].text() if "title" in fields else name.replace("_", " ").capitalize()
    vz, formula = _delay(rows, language)
    kind, location = _kind(rows["Art"].cells[0]), fields.get("name", card).location
    return Action(name, title, kind, vz, tuple(rows.values()), location, formula, (*_doubtful_delay(rows, vz),))


def _doubtful_delay(rows: dict[str, ActionRow], vz: int | None) -> Iterator[Diagnostic]:
    cell = rows.get("VZ", rows["Art"]).cells[0]
    lead = r"^\s*" if "VZ" in rows else r"\bVZ\b:?\s*"
    if vz is not None and re.search(rf"{lead}[*_]*[0-9]+{_GOES_ON}", cell.text()):
        message = _(
            "Scenes and formulas take {vz} as this card's VZ, and pass over the rest of `{text}`.",
            vz=vz,
            text=cell.text().strip(),
        )
        hint = _("To leave the VZ to the scene, start with a word, or write it as `4 + Waffe`, `2 × Waffe` or `2–4`.")
        yield warning("action-doubtful-vz", cell.location, message, hint)


def _cells(entry: Data, may_be_several: bool) -> tuple[Data, ...]:
    if isinstance(entry.value, tuple) and entry.style == "flow" and not may_be_several:  # Probe: [Stärke + Kraftakt]
        return (replace(entry, value=entry.source.text[entry.span.start : entry.span.end]),)
    cells = (may_be_several and isinstance(entry.value, tuple) and entry.items(decimals=False)) or (entry,)
    for cell in cells:
        if not isinstance(cell.value, str):
            hint = _("Put it in double quotes: YAML reads `[`, `{{` and `: ` as structure.")
            raise cell.refusal("yaml-wrong-value", _("Expected the text of one cell here."), hint)
    return cells


def _kind(entry: Data) -> Literal["action", "reaction"]:
    if not (found := _KIND.search(entry.text())):
        message = _("The card does not say whether this is an action or a reaction.")
        raise entry.refusal("action-wrong-kind", message, _("Write `Aktion` or `Reaktion` (`action` or `reaction`)."))
    return "reaction" if found[1] else "action"


def _delay(rows: dict[str, ActionRow], language: str) -> tuple[int | None, Formula | None]:
    """From the row VZ, or else from `Art: Aktion – VZ 6`. `4 + Waffe` and `2–4` leave it open."""
    cell = rows.get("VZ", rows["Art"]).cells[0]
    lead = re.match(r"\s*", cell.text()) if "VZ" in rows else re.search(r"\bVZ\b:?\s*", cell.text())
    if lead and (claim := _CLAIM.match(cell.text(), lead.end())):
        return None, parse_formula(cell.excerpt().excerpt(*claim.span(1)), language)
    number = lead and _NUMBER.match(cell.text(), lead.end())
    return int(number[1]) if number else None, None
