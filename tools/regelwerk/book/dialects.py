"""Working out which tools a book was written for, and what their own settings say."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from regelwerk.book.exclusion import Exclusion
from regelwerk.book.folder import Folder
from regelwerk.book.foreign_syntax import BRACKETED, WIKILINK, Use, unread_syntax, uses_in
from regelwerk.book.page import Page
from regelwerk.book.settings import Settings
from regelwerk.book.vault import Vault
from regelwerk.document.data import Data
from regelwerk.document.diagnostics import BookError, Diagnostic, warning
from regelwerk.document.dialect import PLAIN, Dialect
from regelwerk.document.source import Location, Source
from regelwerk.document.yaml_reader import read_yaml
from regelwerk.messages import _

_JEKYLL_FILES = ("_config.yml", "_config.yaml")
_FRONT_MATTER = r"---[ \t]*\n(?:(?!---).*\n){0,200}?"
_HAS_ADDRESS = re.compile(_FRONT_MATTER + "(?:permalink|redirect_from):")
_UNPUBLISHED = re.compile(_FRONT_MATTER + r"(?:(?:published|publish|dg-publish): *false|draft: *true)\b")
_ENOUGH_WIKILINKS = 10
_SAMPLE = 3_000


def with_dialect(
    folder: Folder, settings: Settings, pages: Sequence[Page], media: Collection[str], problems: list[Diagnostic]
) -> Settings:
    """`pages` include the proposals, so that adopting one does not change how the book is read."""
    sources = [page.source for page in pages]
    uses = uses_in(sources)
    places = _places(settings, pages)
    vault = next((place for place in places if (folder.root / place / ".obsidian").is_dir()), None)
    files = (posixpath.join(place, name) for place in places for name in _JEKYLL_FILES)
    config = next((file for file in files if (folder.root / file).is_file()), "")
    tools = settings.dialects
    if has_wikilinks := bool(tools is None and WIKILINK in uses and vault is None):
        index = Vault([*(page.path for page in pages), *map(settings.path_of, media)], settings.rules)
        found = sum(bool(index.find(use.source.path, use.found["name"].strip())) for use in uses[WIKILINK])
        vault = "" if found >= (1 if settings.is_plain_folder else _ENOUGH_WIKILINKS) else None
        if not (has_wikilinks := bool(found) or any(not use.found["name"] for use in uses[WIKILINK])):
            problems += map(_leads_nowhere, uses.pop(WIKILINK))
    if tools is None:
        signs = {sign.tool: True for sign in uses}
        signs["obsidian"] = vault is not None
        signs["jekyll"] = bool(signs.get("jekyll") or config or any(_HAS_ADDRESS.match(one.text) for one in sources))
        signs["github"] = signs.get("github") or settings.is_plain_folder
        tools = tuple(tool for tool, is_used in signs.items() if is_used)
    entries = _entries(folder, config) if "jekyll" in tools else {}
    dialect = Dialect(
        obsidian="obsidian" in tools,
        jekyll="jekyll" in tools,
        pandoc="pandoc" in tools,
        github="github" in tools,
        wikilinks=has_wikilinks or "obsidian" in tools,
        breaks="obsidian" in tools and settings.is_plain_folder and not _has_strict_breaks(folder, vault or ""),
        site_folder=posixpath.dirname(config) if entries else "",
        variables=tuple((key, one.value) for key, one in entries.items() if isinstance(one.value, str)),
        titles=_named_titles(sources) if "pandoc" in tools else (),
    )
    problems += unread_syntax(sources, uses, dialect)
    settings = replace(settings, dialect=PLAIN if dialect == PLAIN else dialect)
    for source in sources:
        source.dialect = settings.dialect
    return _for_plain_folder(settings, sources, entries) if settings.is_plain_folder else settings


def _places(settings: Settings, pages: Sequence[Page]) -> list[str]:
    """The folders in which a tool may keep its settings."""
    if not settings.is_plain_folder:
        return ["", settings.rules]
    return ["", *sorted({page.path.partition("/")[0] for page in pages if "/" in page.path})]


def _leads_nowhere(use: Use) -> Diagnostic:
    message = _("There is no page `{name}`.", name=use.found["name"].strip())
    return warning("link-missing-page", use.place, message, _("Create it. If this is no link, put `\\` before it."))


def _entries(folder: Folder, name: str) -> dict[str, Data]:
    """Jekyll is more lenient than our reader. What it alone can read gives no values, and links then say so."""
    with suppress(BookError):
        return read_yaml(folder.read(name)).entries() if name else {}
    return {}


def _has_strict_breaks(folder: Folder, vault: str) -> bool:
    with suppress(BookError):
        return bool(re.search(r'"strictLineBreaks": *true', folder.read(f"{vault or '.'}/.obsidian/app.json").text))
    return False


def _named_titles(sources: Sequence[Source]) -> tuple[str, ...]:
    text = "\n".join(source.text for source in sources).lower()
    titles = {line.partition("{")[0].strip("# \t") for line in re.findall(r"^#{1,6} .*", text, re.MULTILINE)}
    defined = re.findall(r"^ {0,3}\[([^\]\n]+)\]: *\S+", text, re.MULTILINE)
    return tuple(sorted(titles.intersection(re.findall(BRACKETED, text)).difference(defined, "x")))


def _for_plain_folder(settings: Settings, sources: Sequence[Source], jekyll: Mapping[str, Data]) -> Settings:
    """It has nobody to say its title, its language, or what is kept from readers."""
    settings = replace(settings, title=settings.title or dict(settings.dialect.variables).get("title", ""))
    if not settings.states_language:
        sample = " ".join(source.text[:_SAMPLE] for source in sources)
        english, german = (sum(map(sample.count, words)) for words in ((" the ", " and "), (" die ", " und ")))
        settings = replace(settings, language="en" if english > german else "de")
    if patterns := tuple(_kept_back(settings.dialect, sources, jekyll)):
        settings = replace(settings, exclusions=(*settings.exclusions, Exclusion("", patterns, Location("."))))
    return settings


def _kept_back(dialect: Dialect, sources: Sequence[Source], jekyll: Mapping[str, Data]) -> Iterator[str]:
    paths = [source.path for source in sources if _UNPUBLISHED.match(source.text)]
    paths += (source.path for source in sources if dialect.jekyll and "/_drafts/" in f"/{source.path}")
    yield from ("/" + re.sub(r"[\\*?\[\]]", r"\\\g<0>", path) for path in paths)
    if "exclude" in jekyll and isinstance(listed := jekyll["exclude"].value, tuple):
        names = (one.value.removeprefix("./").lstrip("/") for one in listed if isinstance(one.value, str))
        yield from ("/" + posixpath.join(dialect.site_folder, name) for name in names if name)
