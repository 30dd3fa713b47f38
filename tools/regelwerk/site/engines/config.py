"""A book's mkdocs.yml for `regelwerk build` and `serve`: all that MkDocs would read, except what would run code.

A book may come from a stranger's pull request. Plain `mkdocs build` trusts the file; these commands do not.
"""

from __future__ import annotations

import os
import pkgutil
import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from importlib.metadata import entry_points
from typing import Any

from regelwerk.book.book import Book
from regelwerk.book.config_file import with_inherited
from regelwerk.book.exclusion import EXCLUDING_KEYS
from regelwerk.document.data import Data
from regelwerk.document.diagnostics import Diagnostic, suggestion, warning
from regelwerk.document.source import Location
from regelwerk.document.yaml_reader import read_yaml
from regelwerk.messages import N_, _
from regelwerk.site.extensions import has_no_effect, own_syntax, short_name
from regelwerk.site.plain_values import plain_value, scalar

TEXT_KEYS = ("site_name", "site_description", "site_author", "repo_name")
"""Plain text, also where it looks like a number or like `No`. Themes write it into a page as they get it."""
_SET_BY_THE_BUILD = ("docs_dir", "site_dir", "watch", "strict", "config_file_path", "mdx_configs")
_RUNNING_KEYS = {
    "hooks": N_("`hooks` is left out of this build. Hooks are Python programs, and a book never runs code."),
    "extra_templates": N_(
        "`extra_templates` is left out of this build. Such templates can run Python, and a book never runs code."
    ),
}
_RUNNING_PLUGINS = """
    api-autonav gen-files group include include-markdown info macros markdown-exec markdownextradata mkdocs-autoapi
    mkdocs-jupyter mkdocs-simple-hooks mkdocstrings monorepo multirepo projects table-reader"""
_PYTHON_TAG = "tag:yaml.org,2002:python/"
_KNOWN_FUNCTION = re.compile(
    r"name:((?:material\.extensions\.emoji|pymdownx\.emoji)\.(?:twemoji|gemoji|emojione|to_svg|to_png|to_alt)"
    r"|material\.plugins\.(?:tags|blog)\.(?:item_title|item_url|tag_name|tag_name_casefold|view_name|view_post_count))"
)
_UNUSED_FUNCTION = re.compile(r"(?:name|object/apply):pymdownx\.(?:slugs|superfences|arithmatex)\.\w+")
"""These shape anchors and fences, which are the checker's to decide."""
_SECRET = re.compile("PASSWORD|SECRET|TOKEN", re.IGNORECASE)
_NAMES_A_FILE = re.compile("dir|file|path|dict|icons")
_PLAIN_MKDOCS = N_("Remove it, or build with plain `mkdocs build`, which runs it, if you trust this book.")


@dataclass
class Config:
    values: dict[str, Any] = field(default_factory=dict)
    """Without `plugins`, `markdown_extensions` and the theme's `custom_dir`."""
    plugins: dict[str, dict[str, Any]] = field(default_factory=dict)
    extensions: dict[str, dict[str, Any]] = field(default_factory=dict)
    overrides: str = ""
    """The theme's `custom_dir`, as a path in the book."""
    places: dict[str, Location] = field(default_factory=dict)
    warnings: list[Diagnostic] = field(default_factory=list)


def read_config(book: Book) -> Config:
    config, name = Config(), book.settings.config_file
    own = read_yaml(book.folder.read(name)).entries() if name else {}
    for key, data in with_inherited(book.folder, name, own).items():
        config.places[key] = data.location
        if key in _RUNNING_KEYS:
            if not data.is_empty and data.value != ():
                message = _(_RUNNING_KEYS[key])
                config.warnings.append(warning("site-config-runs-code", data.location, message, _(_PLAIN_MKDOCS)))
        elif key == "plugins":
            _add_plugins(config, book, data)
        elif key == "markdown_extensions":
            _add_extensions(config, book, data)
        elif key == "theme":
            _add_theme(config, book, data)
        elif key in ("nav", "extra_css", "extra_javascript"):
            config.values[key] = [_value(one) for one in data.items(decimals=False)]
        elif key in TEXT_KEYS and isinstance(data.value, str) and not data.tag and not data.is_empty:
            config.values[key] = data.value
        elif key not in _SET_BY_THE_BUILD and key not in EXCLUDING_KEYS:
            config.values[key] = _value(data)
    return config


def _add_theme(config: Config, book: Book, data: Data) -> None:
    if isinstance(data.value, str):
        config.values["theme"] = {"name": name} if (name := _value(data)) else {}
        return
    config.values["theme"] = {key: _value(one) for key, one in data.entries().items()}
    if icons := data.entries().get("icon"):
        icons.entries()  # refuses a single name, which neither engine explains
    if folder := config.values["theme"].pop("custom_dir", None):
        entry = data.entries()["custom_dir"]
        if not book.folder.path(str(folder), entry.location).is_dir():
            raise entry.refusal(
                "site-config", _("There is no folder `{folder}`.", folder=folder), _("Create it, or remove this line.")
            )
        config.overrides = posixpath.normpath(str(folder))


def _add_plugins(config: Config, book: Book, data: Data) -> None:
    for name, options in _named(data):
        if name.text().rpartition("/")[2] in _RUNNING_PLUGINS.split():
            message = _(
                "The plugin `{name}` is left out of this build: it can run a book's code or read any file.",
                name=name.value,
            )
            config.warnings.append(warning("site-config-runs-code", name.location, message, _(_PLAIN_MKDOCS)))
        elif name.text() != "regelwerk":
            config.plugins[name.text()] = _options(book, options)


def _add_extensions(config: Config, book: Book, data: Data) -> None:
    installed = entry_points(group="markdown.extensions").names
    for name, options in _named(data):
        if has_no_effect(name.text()):
            message = _(
                "The extension `{name}` has no effect: the site shows pages as they were checked.", name=name.value
            )
            hint = _("Its syntax shows as typed. Write it in ordinary Markdown, and remove this entry.")
            config.warnings.append(warning("site-extension-unused", name.location, message, hint))
        elif short_name(name.text()) in installed or re.fullmatch(r"pymdownx\.[a-z]+", name.text()):
            config.extensions[short_name(name.text())] = given = _options(book, options)
            _try_out(name, given)
        else:  # MkDocs would import any module of that name, and call any class in it
            hint = suggestion(name.text(), installed, _("Or install the package that has it."))
            raise name.refusal("site-config", _("`{name}` is no installed Markdown extension.", name=name.value), hint)


def _try_out(name: Data, options: dict[str, Any]) -> None:
    try:
        own_syntax({name.text(): options})
    except Exception as problem:  # an extension may raise anything about its options
        reason = f"{type(problem).__name__}: {problem}"
        message = _("The extension `{name}` cannot be set up: {reason}.", name=name.value, reason=reason)
        raise name.refusal("site-config", message, _("Check its name and its options.")) from None


def _named(data: Data) -> Iterator[tuple[Data, Data | None]]:
    """Plugins and extensions are a list of names or `name: options`, or one mapping."""
    for entry in data.one_or_more(decimals=False):
        if isinstance(entry.value, dict):
            yield from ((entry.keys[name], options) for name, options in entry.value.items())
        else:
            yield entry, None


def _options(book: Book, data: Data | None) -> dict[str, Any]:
    if data is None or _value(data) is None:
        return {}
    _refuse_outside_files(book, data, names_files=False)
    return {key: value for key, one in data.entries().items() if (value := _value(one)) is not None}


def _refuse_outside_files(book: Book, data: Data, names_files: bool) -> None:
    if isinstance(data.value, dict):
        for key, one in data.value.items():
            _refuse_outside_files(book, one, bool(_NAMES_A_FILE.search(key)))
    elif isinstance(value := _value(data), str):
        if names_files:
            book.folder.path(value, data.location)
    elif isinstance(data.value, tuple):
        for one in data.value:
            _refuse_outside_files(book, one, names_files)


def _value(data: Data) -> Any:
    return plain_value(data, _tagged)


def _tagged(data: Data) -> Any:
    python = data.tag.removeprefix(_PYTHON_TAG).replace("materialx.", "material.extensions.")
    if data.tag == "!ENV":
        return _from_environment(data)
    if data.tag == "!relative" or _UNUSED_FUNCTION.fullmatch(python):
        return None
    if known := _KNOWN_FUNCTION.fullmatch(python):
        return pkgutil.resolve_name(known[1])
    if data.tag.startswith("tag:yaml.org,2002:") and not data.tag.startswith(_PYTHON_TAG):
        return data.text() if data.tag.endswith(":str") else _value(replace(data, tag=""))
    shown = data.tag.replace("tag:yaml.org,2002:", "!!")
    raise data.refusal(
        "site-config-runs-code", _("`{shown}` could run code, which a book never does.", shown=shown), _(_PLAIN_MKDOCS)
    )


def _from_environment(data: Data) -> Any:
    names = data.one_or_more(decimals=False)
    default = _value(names[-1]) if len(names) > 1 else None
    for name in names[:-1] or names:
        if _SECRET.search(name.text()):
            message = _("`{name}` looks like a secret, and the site could publish it.", name=name.value)
            raise name.refusal("site-config", message, _("Remove it, or give the variable another name."))
        if name.text() in os.environ:
            return scalar(os.environ[name.text()])
    return default
