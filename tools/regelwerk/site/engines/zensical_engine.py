"""Building a staged site with Zensical, which reads the tree from disk."""

from __future__ import annotations

import json
import re
import shutil
import subprocess
import sys
import tempfile
from html import unescape
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import yaml

from regelwerk.document.diagnostics import Diagnostic, refusal, warning
from regelwerk.document.source import Location
from regelwerk.messages import _, joined
from regelwerk.site.engines.config import TEXT_KEYS, Config
from regelwerk.site.search import BOOK_SCRIPT, book_script
from regelwerk.site.staged_page import inert
from regelwerk.site.staged_site import Site
from regelwerk.site.template_words import template_words
from regelwerk.site.theme import (
    SCRIPTS,
    STYLES,
    copy_overrides,
    escaped_once,
    footer_of,
    theme_settings,
    toc_settings,
)

_SITE, _OVERRIDES = "regelwerk-site", "regelwerk-overrides"


def build_with_zensical(site: Site, given: Config, out: Path) -> list[Diagnostic]:
    place = Location(site.book.settings.config_file or "mkdocs.yml")
    if find_spec("zensical") is None:
        raise refusal("site-engine", place, _("Zensical is not installed."), _("Run `pip install zensical`."))
    with tempfile.TemporaryDirectory(prefix="regelwerk-", dir=out.resolve().parent) as scratch:
        root = Path(scratch)
        write_tree(site, root / _pages_folder(site))
        copy_overrides(site.book, given.overrides, root / _OVERRIDES)
        (root / _OVERRIDES / BOOK_SCRIPT).write_text(book_script(site, "search.json"), "utf-8")
        (root / "mkdocs.yml").write_text(yaml.safe_dump(_settings(site, given), sort_keys=False), "utf-8")
        command = [sys.executable, "-P", "-m", "zensical", "build"]
        run = subprocess.run(command, cwd=root, capture_output=True, encoding="utf-8", errors="replace", check=False)
        if run.returncode or not (root / _SITE).is_dir():
            said = re.sub(r"\x1b\[[0-9;]*m", "", run.stderr or run.stdout).strip().splitlines()[-5:]
            message = joined("\n", [_("Zensical could not build the site."), *said])
            raise refusal("site-engine", place, message, _("Check the theme, its overrides and the plugins."))
        for page in (root / _SITE).rglob("*.html"):
            if page.is_file() and page.relative_to(root / _SITE).as_posix() not in site.media:
                page.write_text(escaped_once(page.read_text("utf-8")), "utf-8")
        shutil.copytree(root / _SITE, out, dirs_exist_ok=True)
    hint = _("Look at the site, or build with `--engine mkdocs`.")
    return [
        warning(
            "site-engine",
            place,
            _("Zensical skips the plugin `{name}` unless it has one of that name.", name=name),
            hint,
        )
        for name in given.plugins
        if name.rpartition("/")[2] != "search"
    ]


def write_tree(site: Site, folder: Path) -> None:
    for name in (*site.pages, *site.media):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
    for name, page in site.pages.items():
        (folder / name).write_text(page.text, "utf-8")
    for name, path in site.media.items():
        shutil.copyfile(path, folder / name)


def _pages_folder(site: Site) -> str:
    return "rules" if site.book.settings.is_plain_folder else site.book.settings.rules


def _settings(site: Site, given: Config) -> Any:
    values, language = given.values, site.book.settings.language
    theme = {"name": "material", "variant": "classic", **values.get("theme", {}), "custom_dir": _OVERRIDES}
    own: dict[str, Any] = {
        "site_name": inert(site.title),
        **{key: inert(unescape(str(values[key]))) for key in TEXT_KEYS if values.get(key)},
        "copyright": footer_of(values.get("copyright"), site.book),
        "docs_dir": _pages_folder(site),
        "site_dir": _SITE,
        "nav": site.nav,
        "theme": theme | theme_settings(theme, language),
        "plugins": {"search": {}} | given.plugins,
        "extra": {**(values.get("extra") or {}), "regelwerk": template_words(language)},
        "markdown_extensions": ["attr_list", {"toc": toc_settings(given.extensions.get("toc", {}), language)}],
        "extra_css": [*STYLES, *(values.get("extra_css") or ())],
        "extra_javascript": [*SCRIPTS, *(values.get("extra_javascript") or ())],
    }
    kept = {key: value for key, value in values.items() if key != "validation"}
    return json.loads(json.dumps(kept | own, default=lambda function: None))
