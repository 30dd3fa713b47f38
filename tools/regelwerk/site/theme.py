"""The look of the site: regelwerk's files for the theme, and the settings that a site has unless it says otherwise."""

from __future__ import annotations

import re
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from regelwerk.book.book import Book
from regelwerk.document.diagnostics import BookError, Diagnostic
from regelwerk.messages import _, translated
from regelwerk.site.staged_page import inert

STYLES = [f"assets/regelwerk/{name}.css" for name in ("site", "rules", "proposals", "figures", "search", "print")]
SCRIPTS = [f"assets/regelwerk/{name}.js" for name in ("site", "figures", "lists")]
SCRIPTS += [f"assets/regelwerk/search/{name}.js" for name in ("words", "ranking", "showing", "dialog")]
_FEATURES = ("navigation.indexes", "navigation.prune", "navigation.footer", "content.code.copy")
_MATERIAL_FONTS = {"text": "Roboto", "code": "Roboto Mono"}
_ESCAPING_TAG = re.compile(r'<(?:a [^<>]*class="[^"]*md-(?:logo|footer__link)|meta name="description")[^<>]*>')
_ESCAPED_TWICE = re.compile(r"&amp;(?=(?:amp|lt|gt|quot|#x27|#123);)")


def own_overrides() -> Path:
    """In the package when installed from a wheel, else at the top of the project."""
    packaged = Path(__file__).with_name("overrides")
    return packaged if packaged.is_dir() else Path(__file__).parents[3] / "overrides"


def copy_overrides(book: Book, folder: str, to: Path) -> bool:
    """Put ours into `to`, and the book's over them. Tells whether the book brought templates of its own."""
    shutil.copytree(own_overrides(), to)
    problems: list[Diagnostic] = []
    has_templates = False
    for top in (folder, f"{folder}/.icons") if folder else ():
        for name, path in book.folder.files(top, problems):
            target = to / name.removeprefix(f"{folder}/")
            if target.name == "mkdocs_theme.yml":  # MkDocs ignores it here, and Zensical would run its tags
                continue
            if not target.is_file() or target.read_bytes() != path.read_bytes():
                has_templates = True
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, target)
    if problems:
        raise BookError(*problems)
    return has_templates


def theme_settings(theme: Mapping[str, Any], language: str) -> dict[str, Any]:
    """What to set on top of the theme's settings. Fonts and highlighters from other hosts must be asked for."""
    if theme.get("name") != "material":
        return {"highlightjs": False}
    defaults = {"features": list(_FEATURES), "palette": _palette(language)}
    settings: dict[str, Any] = {key: value for key, value in defaults.items() if not theme.get(key)}
    if theme.get("font") in (None, _MATERIAL_FONTS):
        settings["font"] = False
    if theme.get("language") in (None, "en"):
        settings["language"] = language
    if not theme.get("logo") and not (icons := theme.get("icon") or {}).get("logo"):
        settings["icon"] = {**icons, "logo": "material/dice-multiple-outline"}
    if theme.get("favicon") in (None, "assets/images/favicon.png"):
        settings["favicon"] = "assets/regelwerk/favicon.svg"
    return settings


def escaped_once(html: str) -> str:
    """The theme writes names and titles as it gets them, so they come escaped. In a few tags it escapes them again."""
    if not _ESCAPED_TWICE.search(html):
        return html
    return _ESCAPING_TAG.sub(lambda found: _ESCAPED_TWICE.sub("&", found[0]), html)


def footer_of(copyright_notice: object, book: Book) -> str | None:
    """MkDocs' `copyright`, which is HTML, and below it the book's licence, which is text."""
    lines = [str(copyright_notice or ""), *map(inert, book.settings.licence.splitlines())]
    return "<br>".join(filter(None, lines)) or None


def toc_settings(given: Mapping[str, Any], language: str) -> dict[str, Any]:
    title = translated(_("Link to this section"), language)
    return {"permalink": True, "permalink_title": title, **given}


def _palette(language: str) -> list[dict[str, Any]]:
    modes = (
        ("light", "default", "weather-night", translated(_("Switch to dark"), language)),
        ("dark", "slate", "weather-sunny", translated(_("Switch to light"), language)),
    )
    return [
        {
            "media": f"(prefers-color-scheme: {mode})",
            "scheme": scheme,
            "primary": "regelwerk",
            "accent": "regelwerk",
            "toggle": {"icon": f"material/{icon}", "name": name},
        }
        for mode, scheme, icon, name in modes
    ]
