"""The name and the text of a new proposal's file."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from regelwerk.book.settings import Settings
from regelwerk.document.ids import clean_id
from regelwerk.document.yaml_writer import yaml_text
from regelwerk.proposals.model import NOTES_HEADINGS, Status

_SLUG_LENGTH = 50


def proposal_path(settings: Settings, number: str, title: str) -> str:
    slug = re.sub(r"[\W_]+", "-", clean_id(title))[:_SLUG_LENGTH].strip("-")
    return f"{settings.proposals}/{int(number):02}{'-' * bool(slug)}{slug}.md"


def proposal_text(
    language: str,
    title: str,
    parts: Iterable[str],
    *,
    status: Status = Status.OPEN,
    owner: str = "",
    requires: Sequence[str] = (),
    header: Sequence[str] = (),
    notes: str = "",
) -> str:
    """`parts` are its reasons and patches, and `notes` its notes, as Markdown. `header` holds further lines of YAML."""
    lines = [
        "---",
        f"title: {yaml_text(' '.join(title.split()))}",
        f"status: {status}",
        f"owner: {yaml_text(' '.join(owner.split()))}",
        f"requires: [{', '.join(requires)}]",
        *header,
        "---",
    ]
    return "\n\n".join(filter(None, ["\n".join(lines), *parts, f"## {NOTES_HEADINGS[language]}", notes])) + "\n"
