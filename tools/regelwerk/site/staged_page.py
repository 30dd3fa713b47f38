"""A page of the staged tree: Markdown that every engine shows alike.

Headings are Markdown, so that the engine builds its table of contents. What stands between them is HTML on one line,
which no Markdown parser reads again. Braces are entities, so that no plugin can take text for a template.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from html import escape

from regelwerk.document.diagnostics import Diagnostic
from regelwerk.site.html.tags import TAG, TAG_LISTING

MAX_HEADING_CHARACTERS = 2_000
"""With its tags. A longer heading stays HTML, since Markdown takes quadratic time on it."""

_HEADING = re.compile(r'<h([1-6]) id="([^\s"&{}\\*`\[\]]+)">(.*)</h\1>', re.DOTALL)
_IN_BLOCKS = re.compile(r"[{\n\r\t]")
_IN_HEADINGS = re.compile(r"(&#?\w+;)|[\\`*_{}\[\]#!~^=+:$|@\n\r\t]")
_IN_HEADING_TAGS = re.compile(r"(&#?\w+;)|[\\`{}\[\]\n\r\t]")


@dataclass(frozen=True, slots=True)
class StagedPage:
    title: str
    text: str
    source: str = ""
    """The author's file, as a path in the book. Empty for a generated page."""
    warnings: Sequence[Diagnostic] = ()


@dataclass(frozen=True)
class Draft:
    title: str
    parts: Sequence[str]
    """Finished HTML; each top-level heading is a part of its own."""
    meta: Mapping[str, object] = field(default_factory=dict)
    source: str = ""
    searched: bool = True
    warnings: Sequence[Diagnostic] = ()

    def staged(self, notice: str = "") -> StagedPage:
        meta = {**self.meta, "title": self.title} | ({} if self.searched else {"search": {"exclude": True}})
        front_matter = json.dumps(_as_text(meta), ensure_ascii=False)
        front_matter = re.sub("[\x7f-\x9f\u2028\u2029\ufffe\uffff]", " ", front_matter)  # YAML refuses these
        blocks = _blocks([notice, *self.parts])
        text = "\n\n".join([f"---\n{front_matter}\n---", *blocks]) + "\n"
        return StagedPage(self.title, text, self.source, self.warnings)


def inert(text: str) -> str:
    """Text for a place where the theme writes what it is given, such as a title."""
    return escape(text).replace("{", "&#123;")


def _as_text(value: object) -> object:
    if isinstance(value, Mapping):
        return {inert(key): _as_text(one) for key, one in value.items()}
    if isinstance(value, list):
        return [_as_text(one) for one in value]
    return inert(value) if isinstance(value, str) else value


def _blocks(parts: Iterable[str]) -> Iterator[str]:
    run: list[str] = []
    for part in filter(None, parts):
        if len(part) <= MAX_HEADING_CHARACTERS and (heading := _HEADING.fullmatch(part)):
            anchor = heading[2].replace("_", "\\_")
            yield from _text(run)
            yield f"{'#' * int(heading[1])} {_heading_text(heading[3]) or '&#8203;'} {{ #{anchor} }}"
            run = []
        elif TAG_LISTING.fullmatch(part):
            yield from (*_text(run), part)
            run = []
        else:
            run.append(part)
    yield from _text(run)


def _text(parts: list[str]) -> Iterator[str]:
    if html := " ".join(parts):
        yield f'<div class="rw-text">{_IN_BLOCKS.sub(_entity, html)}</div>'


def _heading_text(html: str) -> str:
    done, parts = 0, []
    for found in TAG.finditer(html):
        parts += [_IN_HEADINGS.sub(_entity, html[done : found.start()]), _IN_HEADING_TAGS.sub(_entity, found[0])]
        done = found.end()
    return "".join([*parts, _IN_HEADINGS.sub(_entity, html[done:])]).strip()


def _entity(found: re.Match[str]) -> str:
    return found[0] if found.lastindex else f"&#{ord(found[0])};"
