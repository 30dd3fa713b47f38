"""Findings about a book: where, what is wrong, and what to do next."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from itertools import islice
from typing import Literal

from regelwerk.document.source import Location
from regelwerk.messages import N_, _, ngettext, sentences

NO_TEMPLATES = N_("regelwerk fills in no templates. Remove the `{{{{ … }}}}`: a path may start with `/`.")
"""The hint for links as Jekyll sites write them."""

Severity = Literal["error", "warning"]
_LISTED_VALUES = 8


@dataclass(frozen=True, order=True, slots=True)
class Diagnostic:
    location: Location
    severity: Severity
    code: str
    """Stable, with its area first: `link-missing-page`."""
    message: str
    """What is wrong, in one line; further lines may give details."""
    hint: str
    """The next step."""
    missing: str = field(default="", compare=False)
    """For a broken link: the file or `page#anchor` that it asks for, however that is spelt there."""

    @property
    def key(self) -> tuple[Location, str]:
        """Two findings with the same key are the same fault, however each is worded."""
        return self.location, self.code

    def as_warning(self) -> Diagnostic:
        return replace(self, severity="warning")

    def as_json(self) -> dict[str, object]:
        return {
            "path": self.location.path,
            "line": self.location.line,
            "column": self.location.column,
            "severity": self.severity,
            "code": self.code,
            "message": self.message,
            "hint": self.hint,
        }


class BookError(Exception):
    """Bad input or a refused request. The command line shows its diagnostics and exits with 1."""

    def __init__(self, *diagnostics: Diagnostic) -> None:
        super().__init__(*diagnostics)
        self.diagnostics = diagnostics

    def __str__(self) -> str:
        return "\n".join(f"{found.location}: {found.message} {found.hint}".strip() for found in self.diagnostics)


def error(code: str, location: Location, message: str, hint: str) -> Diagnostic:
    return Diagnostic(location, "error", code, message, hint)


def warning(code: str, location: Location, message: str, hint: str) -> Diagnostic:
    return Diagnostic(location, "warning", code, message, hint)


def refusal(code: str, location: Location, message: str, hint: str) -> BookError:
    """One error, ready to raise."""
    return BookError(error(code, location, message, hint))


@contextmanager
def collecting(found: list[Diagnostic]) -> Iterator[None]:
    """Note a BookError's findings and carry on, so that one run reports them all."""
    try:
        yield
    except BookError as problem:
        found.extend(problem.diagnostics)


def errors_in(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    return [found for found in diagnostics if found.severity == "error"]


def has_errors(diagnostics: Iterable[Diagnostic]) -> bool:
    return any(found.severity == "error" for found in diagnostics)


def nearest(word: str, valid: Iterable[str], cutoff: float = 0.6) -> str | None:
    by_folded = {value.casefold(): value for value in valid}
    matches = get_close_matches(word.casefold()[:200], by_folded, n=1, cutoff=cutoff)
    return by_folded[matches[0]] if matches else None


def suggestion(word: str, valid: Iterable[str], otherwise: str = "") -> str:
    """A hint with the nearest valid value, or else a list of them, or `otherwise` where there are none."""
    values = list(dict.fromkeys(valid))
    if (match := nearest(word, values)) is not None:
        return _("Did you mean `{name}`?", name=match)
    return listing(values, otherwise)


def listing(values: Collection[str], otherwise: str = "") -> str:
    if not values:
        return otherwise
    listed = ", ".join(f"`{value}`" for value in islice(values, _LISTED_VALUES))
    if (more := len(values) - _LISTED_VALUES) > 0:
        lead = ngettext(
            "Use one of {listed} and {count} more.", "Use one of {listed} and {count} more.", more, listed=listed
        )
    else:
        lead = ngettext("Use one of {listed}.", "Use one of {listed}.", len(values), listed=listed)
    return sentences(lead, otherwise)
