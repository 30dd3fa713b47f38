"""Whatever a person reads, in German or English.

`_("There is no page `{name}`.", name=name)` gives a `Message`: a text in the terminal's language, which can still
be had in the other one for the site and the wiki, through `translated`. The German is in `de/`.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from string import Formatter
from typing import Any

from regelwerk.messages.catalogues import catalogue

LANGUAGES = ("de", "en")
_SYSTEM_VARIABLES = ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")
_SWAPPED_SEPARATORS = str.maketrans(".,", ",.")


def preferred_language() -> str:
    """From `REGELWERK_LANGUAGE`, or else the system. English stands in for every language that we lack."""
    for variable in ("REGELWERK_LANGUAGE", *_SYSTEM_VARIABLES):
        if wishes := [wish[:2].lower() for wish in os.environ.get(variable, "").split(":") if wish]:
            return next((wish for wish in wishes if wish in LANGUAGES), "en")
    if os.name == "nt":  # Windows sets none of these
        import locale

        return "de" if (locale.getlocale()[0] or "").lower().startswith(("de", "german")) else "en"
    return "en"


_terminal = [preferred_language()]


def terminal_language() -> str:
    return _terminal[-1]


@contextmanager
def speaking(language: str) -> Iterator[None]:
    """Set the terminal's language, for all threads."""
    _terminal.append(language)
    try:
        yield
    finally:
        _terminal.pop()


class Message(str):
    """`+` and `joined` give messages again. Any other operation, f-strings included, gives a text in one language."""

    to: Callable[[str], str]

    def __new__(cls, to: Callable[[str], str]) -> Message:
        message = super().__new__(cls, to(terminal_language()))
        message.to = to
        return message

    def __add__(self, other: str) -> str:
        return joined("", (self, other)) if isinstance(other, str) else NotImplemented

    def __radd__(self, other: str) -> str:
        return joined("", (other, self))

    def __reduce__(self) -> tuple[Any, ...]:
        return from_wordings, (wordings(self),)


def _(text: str, /, **values: object) -> str:
    """Values fill in `{name}`. `{name:,}` sets thousands apart as the language does. A brace as such is doubled."""
    return Message(lambda language: _filled(catalogue(language).gettext(text), values, language))


def ngettext(one: str, several: str, count: int, /, **values: object) -> str:
    """`{count}` is filled in too."""
    values = {"count": count, **values}
    return Message(lambda language: _filled(catalogue(language).ngettext(one, several, count), values, language))


def pgettext(context: str, text: str, /, **values: object) -> str:
    """For an English text that has more than one translation."""
    return Message(lambda language: _filled(catalogue(language).pgettext(context, text), values, language))


def N_(text: str) -> str:
    """Marks a constant for the catalogues. Pass it to `_` where it is used, since by then the language is known."""
    return text


def translated(text: str, language: str) -> str:
    """A message in that language. Any other text, such as an author's, stays as it is."""
    return text.to(language) if isinstance(text, Message) else text


def joined(separator: str, parts: Iterable[str]) -> str:
    kept = tuple(parts)
    return Message(lambda language: translated(separator, language).join(translated(one, language) for one in kept))


def sentences(*parts: str) -> str:
    """Those that are not empty, one after another."""
    return joined(" ", filter(None, parts))


def all_of(parts: Iterable[str]) -> str:
    """a, b and c"""
    *first, last = tuple(parts) or ("",)
    return _("{first} and {last}", first=joined(", ", first), last=last) if first else joined("", [last])


def one_of(parts: Iterable[str]) -> str:
    """a, b or c"""
    *first, last = tuple(parts) or ("",)
    return _("{first} or {last}", first=joined(", ", first), last=last) if first else joined("", [last])


def wordings(text: str) -> dict[str, str]:
    """For storing a message."""
    return {language: str(translated(text, language)) for language in LANGUAGES}


def from_wordings(by_language: Mapping[str, str]) -> str:
    return Message(by_language.__getitem__)


class _Filler(Formatter):
    def __init__(self, language: str) -> None:
        self.language = language

    def format_field(self, value: object, format_spec: str) -> str:
        text = format(translated(value, self.language) if isinstance(value, str) else value, format_spec)
        is_number = format_spec and isinstance(value, int | float)
        return text.translate(_SWAPPED_SEPARATORS) if is_number and self.language == "de" else text


def _filled(text: str, values: Mapping[str, object], language: str) -> str:
    return _Filler(language).vformat(text, (), values) if "{" in text or "}" in text else text
