"""The names that readers see for kinds of admonitions and for statuses."""

from __future__ import annotations

from collections.abc import Callable

from regelwerk.document import tree
from regelwerk.document.ids import clean_id
from regelwerk.messages import pgettext, translated
from regelwerk.proposals.model import Status
from regelwerk.proposals.questions import QUESTION_KINDS

RULING_KINDS = ("auslegung", "ruling")
EXAMPLE_KINDS = ("example", "beispiel")

_TITLES: dict[str, Callable[[], str]] = {
    **dict.fromkeys(RULING_KINDS, lambda: pgettext("box", "Ruling")),
    **dict.fromkeys(QUESTION_KINDS, lambda: pgettext("box", "Open question")),
    "note": lambda: pgettext("box", "Note"),
    "abstract": lambda: pgettext("box", "Abstract"),
    "tip": lambda: pgettext("box", "Tip"),
    "success": lambda: pgettext("box", "Success"),
    "warning": lambda: pgettext("box", "Warning"),
    "failure": lambda: pgettext("box", "Failure"),
    "danger": lambda: pgettext("box", "Danger"),
    "bug": lambda: pgettext("box", "Bug"),
    "example": lambda: pgettext("box", "Example"),
    "tip_important": lambda: pgettext("box", "Important"),
    "danger_caution": lambda: pgettext("box", "Caution"),
    "info_question": lambda: pgettext("box", "Question"),
    "quote": lambda: pgettext("box", "Quote"),
}


def admonition_kind(node: tree.Admonition) -> str:
    """`!!! Offene Frage` is of one kind; in `!!! tip inline end` the further words are styles."""
    return clean_id(node.kind) if clean_id(node.kind) in _TITLES else node.kind.partition(" ")[0]


def admonition_title(node: tree.Admonition, language: str) -> tuple[tree.Inline, ...]:
    """Rulings and open questions always say what they are: „Auslegung: Gleichstand“."""
    kind = admonition_kind(node)
    name = translated(_TITLES[kind](), language) if kind in _TITLES else kind.capitalize()
    if node.title is None:
        return (tree.Text(name),)
    if kind in RULING_KINDS + QUESTION_KINDS and not _starts_with(node.title, name):
        return (tree.Text(f"{name}: "), *node.title) if node.title else (tree.Text(name),)
    return node.title


def status_word(status: Status, language: str) -> str:
    """A word that a proposal's header, and the wiki's overview, may hold as well."""
    return status.english if language == "en" else status.value


def _starts_with(title: tuple[tree.Inline, ...], word: str) -> bool:
    return bool(title) and isinstance(title[0], tree.Text) and title[0].text.startswith(word)
