"""Many findings, cut down to what a person can take in."""

from __future__ import annotations

import os
import posixpath
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from functools import cache
from pathlib import Path

import click

from regelwerk.cli import terminal
from regelwerk.cli.columns import aligned
from regelwerk.document.diagnostics import Diagnostic
from regelwerk.messages import _, ngettext

_SMALLEST_GROUP = 3
_PLACES = 3
_FEW = 25
"""Up to so many causes are all shown."""
_CAUSES_OF_A_KIND = 5
_WORTH_A_SUMMARY = 10


def digest(findings: Sequence[Diagnostic], root: Path, shows_all: bool) -> Iterator[str]:
    """Paragraphs. Where a kind has too many causes, those with the most findings are shown."""
    groups = [[one] for one in findings] if shows_all else _by_cause(findings, root)
    kinds: dict[str, list[list[Diagnostic]]] = {}
    for group in sorted(groups, key=len, reverse=True):
        kinds.setdefault(group[0].code, []).append(group)
    if not shows_all and len(groups) > _FEW:
        most = {code: _FEW if code.startswith("proof-") else _CAUSES_OF_A_KIND for code in kinds}
        groups = sorted(group for code, its in kinds.items() for group in its[: most[code]])
    for first, *others in groups:
        yield "\n".join([terminal.describe(first), *_further(first, others, root)])
    if len(findings) >= _WORTH_A_SUMMARY or len(groups) < len(findings):
        yield _summary(findings, len(findings) - len(groups))


def _by_cause(findings: Sequence[Diagnostic], root: Path) -> list[list[Diagnostic]]:
    by_cause: dict[Hashable, list[Diagnostic]] = {}
    for found in findings:
        cause = _missing_folder(found, root) or found.missing or (found.message, found.hint)
        by_cause.setdefault((found.code, found.severity, cause), []).append(found)
    groups = ([same] if len(same) >= _SMALLEST_GROUP else [[one] for one in same] for same in by_cause.values())
    return sorted(group for several in groups for group in several)


def _missing_folder(found: Diagnostic, root: Path) -> str:
    """The outermost one, if the link's file is not there because a whole folder is not."""
    is_file = found.code in ("link-missing-page", "link-missing-image", "link-missing-file")
    return _outermost_missing(root, posixpath.dirname(found.missing)) if is_file else ""


@cache
def _outermost_missing(root: Path, folder: str) -> str:
    if not folder.strip("/") or os.path.isdir(root / folder):  # noqa: PTH112  # it also answers for overlong names
        return ""
    return _outermost_missing(root, posixpath.dirname(folder)) or folder


def _further(first: Diagnostic, others: Sequence[Diagnostic], root: Path) -> Iterator[str]:
    if not others:
        return
    places = ", ".join(one.location.file_and_line for one in others[:_PLACES]) + ", …" * (len(others) > _PLACES)
    if (folder := _missing_folder(first, root)) and any(one.missing != first.missing for one in others):
        line = ngettext(
            "{count:,} more link leads into `{folder}/`, which does not exist: {places}",
            "{count:,} more links lead into `{folder}/`, which does not exist: {places}",
            len(others),
            folder=folder,
            places=places,
        )
    else:
        line = ngettext(
            "The same in {count:,} more place: {places}",
            "The same in {count:,} more places: {places}",
            len(others),
            places=places,
        )
    yield "      " + click.style(terminal.printable(line), bold=True)


def _summary(findings: Sequence[Diagnostic], unshown: int) -> str:
    kinds = Counter((one.severity, one.code) for one in findings)
    files = Counter(kind for kind, _path in {((one.severity, one.code), one.location.path) for one in findings})
    order = sorted(kinds, key=lambda kind: (kind[0], -kinds[kind], kind[1]))
    rows = [
        (
            _("error") if kind[0] == "error" else _("warning"),
            kind[1],
            ngettext("in {count:,} file", "in {count:,} files", files[kind]),
        )
        for kind in order
    ]
    lines = [f"{kinds[kind]:>6}  {row}" for kind, row in zip(order, aligned(rows), strict=True)]
    more = [_("`regelwerk check --all` shows every finding.")] if unshown else []
    return "\n".join([click.style(_("Findings by kind:"), bold=True), *lines, *more])
