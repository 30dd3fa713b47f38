"""The names that readers see for kinds of admonitions and for statuses."""

from __future__ import annotations

from regelwerk.document import tree
from regelwerk.document.ids import clean_id
from regelwerk.document.language import in_language
from regelwerk.proposals.model import Status
from regelwerk.proposals.questions import QUESTION_KINDS

RULING_KINDS = ("auslegung", "ruling")

_TITLES = {
    **dict.fromkeys(RULING_KINDS, ("Auslegung", "Ruling")),
    **dict.fromkeys(QUESTION_KINDS, ("Offene Frage", "Open question")),
    "note": ("Hinweis", "Note"),
    "abstract": ("Zusammenfassung", "Abstract"),
    "tip": ("Tipp", "Tip"),
    "success": ("Erfolg", "Success"),
    "warning": ("Achtung", "Warning"),
    "failure": ("Misserfolg", "Failure"),
    "danger": ("Gefahr", "Danger"),
    "bug": ("Fehler", "Bug"),
    "example": ("Beispiel", "Example"),
    "quote": ("Zitat", "Quote"),
}


def admonition_kind(node: tree.Admonition) -> str:
    """`!!! Offene Frage` is of one kind; in `!!! tip inline end` the further words are styles."""
    return clean_id(node.kind) if clean_id(node.kind) in _TITLES else node.kind.partition(" ")[0]


def admonition_title(node: tree.Admonition, language: str) -> tuple[tree.Inline, ...]:
    """Rulings and open questions always say what they are: „Auslegung: Gleichstand“."""
    kind = admonition_kind(node)
    name = in_language(language, *_TITLES.get(kind, (kind.capitalize(),) * 2))
    if node.title is None:
        return (tree.Text(name),)
    if kind in RULING_KINDS + QUESTION_KINDS and not _starts_with(node.title, name):
        return (tree.Text(f"{name}: "), *node.title) if node.title else (tree.Text(name),)
    return node.title


def status_word(status: Status, language: str) -> str:
    return in_language(language, status.value, status.english)


def _starts_with(title: tuple[tree.Inline, ...], word: str) -> bool:
    return bool(title) and isinstance(title[0], tree.Text) and title[0].text.startswith(word)
