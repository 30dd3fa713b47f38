"""The book's settings, from the `regelwerk` entry among the plugins of mkdocs.yml. All of them are optional."""

from __future__ import annotations

import posixpath
from dataclasses import dataclass, field, replace
from typing import Literal

from regelwerk.book.config_file import with_inherited
from regelwerk.book.editions import Edition, read_editions
from regelwerk.book.exclusion import Exclusion, read_exclusions
from regelwerk.book.folder import Folder
from regelwerk.book.plain_folder import CONFIG_FILES as CONFIG_FILES
from regelwerk.book.plain_folder import lies_as_it_is
from regelwerk.document.data import Data
from regelwerk.document.diagnostics import BookError, Diagnostic, nearest, suggestion
from regelwerk.document.dialect import PLAIN, TOOLS, Dialect
from regelwerk.document.ids import SEPCHARS, Naming, clean_id
from regelwerk.document.yaml_reader import read_yaml
from regelwerk.dokuwiki.versions import UNKNOWN, year_of
from regelwerk.messages import N_, _

Language = Literal["de", "en"]
PROPOSALS_ADDRESS = {"de": "vorschlaege", "en": "proposals"}
PREVIEW_ADDRESS = {"de": "vorschau", "en": "preview"}
"""By the book's language. Links point there, so these are no matter of translation."""
_SHAPE = N_("List `- regelwerk:` under `plugins:`, and indent its settings further than the word `regelwerk`.")


@dataclass(frozen=True, slots=True)
class WikiSettings:
    url: str = ""
    namespace: str = ""
    """Put before every page and media id."""
    proposals_page: str = ""
    """The id of the proposals page inside that namespace; empty for the language's default."""
    naming: Naming = field(default_factory=Naming)
    version: int = field(default=UNKNOWN, repr=False)
    """The year of the wiki's release. No check depends on it, so the cache need not either."""


@dataclass(frozen=True, slots=True)
class PdfSettings:
    paper: str = "a4"
    columns: int = 2
    fonts: tuple[str, ...] = ()
    """Paths in the book, for the characters that Typst's fonts lack."""


@dataclass(frozen=True, slots=True)
class Settings:
    title: str = ""
    config_file: str = ""
    rules: str = "rules"
    """The folder of the pages; `.` for a plain folder of Markdown."""
    proposals: str = "proposals"
    language: Language = "de"
    games: tuple[str, ...] = ()
    glossary: str = ""
    """The page whose tables explain abbreviations; empty to look for `glossar.md` or `glossary.md`."""
    wiki: WikiSettings = field(default_factory=WikiSettings)
    pdf: PdfSettings = field(default_factory=PdfSettings, repr=False)
    licence: str = field(default="", repr=False)
    """Plain text, for the imprint and the site's footer."""
    dialects: tuple[str, ...] | None = None
    """The tools that the settings name. None leaves it to the pages."""
    dialect: Dialect = PLAIN
    """What follows from that, once the pages are loaded."""
    states_language: bool = False
    ignored_codes: tuple[str, ...] = ()
    ignored_links: tuple[str, ...] = ()
    """Both may hold `*`."""
    exclusions: tuple[Exclusion, ...] = ()
    editions: tuple[Edition, ...] = field(default=(), repr=False)
    edition: Edition | None = None
    """The one that this book shows."""
    warnings: tuple[Diagnostic, ...] = field(default=(), repr=False)
    """Their wording depends on the language, and the cache holds for as long as the `repr` is the same."""

    @property
    def is_plain_folder(self) -> bool:
        return self.rules == "."

    def in_rules(self, path: str) -> str:
        """The name of a file of the rules, by its path in the book. Empty for any other file."""
        if self.rules == ".":
            return "" if path.startswith((self.proposals + "/", "../")) else path
        return path[len(self.rules) + 1 :] if path.startswith(self.rules + "/") else ""

    def path_of(self, name: str) -> str:
        """The path in the book of a page or file that is named as seen from the rules folder."""
        return posixpath.normpath(f"{self.rules}/{name}")

    def name_of(self, path: str) -> str:
        """The reverse. A file among the proposals has a name like `../proposals/skizze.png`."""
        return self.in_rules(path) or posixpath.relpath(f"/{path}", f"/{self.rules}")

    def excludes(self, path: str) -> bool:
        name = path if self.is_plain_folder else self.in_rules(path)
        return bool(name) and any(one.covers(name) for one in self.exclusions)


def read_settings(folder: Folder, config_file: str | None = None, may_be_plain: bool = True) -> Settings:
    name = config_file or next((name for name in CONFIG_FILES if (folder.root / name).exists()), None)
    if name is None:
        return Settings(rules="." if may_be_plain and lies_as_it_is(folder, has_config=False) else "rules")
    config = read_yaml(folder.read(name)).entries()
    if "docs_dir" in config:
        rules = "." if config["docs_dir"].value in (".", "./") else _folder_name(folder, config["docs_dir"])
    elif (folder.root / "docs").is_dir() and not (folder.root / "rules").is_dir():
        rules = "docs"
    else:
        rules = "." if may_be_plain and lies_as_it_is(folder, has_config=True) else "rules"
    site_name = config.get("site_name")
    title = site_name.value if site_name and isinstance(site_name.value, str) and not site_name.tag else ""
    settings = Settings(title, name, rules, language=_theme_language(config.get("theme")))
    if (theme := config.get("theme")) and "language" in theme.keys:
        settings = replace(settings, states_language=True)
    settings = _with_exclusions(settings, folder, config)
    if "regelwerk" in config:
        raise config["regelwerk"].refusal("settings-wrong-value", _("These settings are not read here."), _(_SHAPE))
    own = _plugin_entry(config.get("plugins"))
    return _with_own(settings, folder, own) if own else settings


def _with_exclusions(settings: Settings, folder: Folder, config: dict[str, Data]) -> Settings:
    try:
        config = with_inherited(folder, settings.config_file, config)
    except BookError as problem:  # only the site cannot do without that file
        hint = _("Mend `INHERIT`. Until then, what the inherited file excludes is published in the wiki.")
        settings = replace(settings, warnings=(*(replace(one.as_warning(), hint=hint) for one in problem.diagnostics),))
    return replace(settings, exclusions=read_exclusions(config))


def _with_own(settings: Settings, folder: Folder, entry: Data) -> Settings:
    of_the_book = ("language", "dialect", "games", "proposals", "glossary", "ignore", "enabled")
    own = entry.fields(optional=(*of_the_book, "wiki", "editions", "pdf", "licence", "license"))
    if "language" in own:
        settings = replace(settings, language="en" if own["language"].choice(("de", "en")) == "en" else "de")
        settings = replace(settings, states_language=True)
    if "dialect" in own:
        names = tuple(one.choice(("auto", "plain", *TOOLS)) for one in own["dialect"].one_or_more())
        settings = replace(settings, dialects=None if "auto" in names else names)
    if "proposals" in own:
        settings = replace(settings, proposals=_folder_name(folder, own["proposals"]))
    if "games" in own:
        settings = replace(settings, games=tuple(_game(folder, settings, game) for game in own["games"].one_or_more()))
    if "glossary" in own:
        if not folder.path(f"{settings.rules}/{own['glossary'].text()}", own["glossary"].location).is_file():
            message = _("There is no page `{name}`.", name=own["glossary"].text())
            raise own["glossary"].refusal(
                "settings-wrong-value", message, _("Name it as seen from `{rules}/`.", rules=settings.rules)
            )
        settings = replace(settings, glossary=own["glossary"].text())
    if "editions" in own:
        settings = replace(settings, editions=read_editions(own["editions"]))
    if "pdf" in own:
        settings = replace(settings, pdf=_pdf(folder, own["pdf"]))
    if licences := [own[key].text().strip() for key in ("licence", "license") if key in own]:
        settings = replace(settings, licence="\n".join(licences))
    if "ignore" in own:
        given = own["ignore"].fields(optional=("codes", "links"))
        codes, links = (
            tuple(one.text() for one in given[key].one_or_more()) if key in given else () for key in ("codes", "links")
        )
        settings = replace(settings, ignored_codes=codes, ignored_links=links)
    return replace(settings, wiki=_wiki(own["wiki"])) if "wiki" in own else settings


def _pdf(folder: Folder, entry: Data) -> PdfSettings:
    given = entry.fields(optional=("paper", "columns", "fonts"))
    paper = given["paper"].choice(("A4", "A5")).lower() if "paper" in given else "a4"
    columns = given["columns"].integer(1, 2) if "columns" in given else 2 if paper == "a4" else 1
    fonts = given["fonts"].one_or_more() if "fonts" in given else ()
    for font in fonts:
        if not folder.path(font.text(), font.location).is_file():
            message = _("There is no file `{name}`.", name=font.text())
            raise font.refusal("settings-wrong-value", message, _("Name it as seen from the book's folder."))
    return PdfSettings(paper, columns, tuple(font.text() for font in fonts))


def _wiki(entry: Data) -> WikiSettings:
    given = entry.fields(
        optional=("url", "namespace", "proposals_page", "start", "useslash", "deaccent", "sepchar", "version")
    )
    naming = Naming(
        deaccent=given["deaccent"].integer(0, 2) if "deaccent" in given else 1,
        useslash="useslash" in given and given["useslash"].flag(),
        sepchar=given["sepchar"].text() if "sepchar" in given else "_",
    )
    if naming.sepchar not in SEPCHARS:
        message = _("A book can only follow a wiki whose `sepchar` is `_`, `-` or `.`.")
        raise given["sepchar"].refusal("settings-wrong-value", message, _("Write one of these in quotes."))
    ids = {
        key: clean_id(given[key].text(), naming) if key in given else ""
        for key in ("namespace", "proposals_page", "start")
    }
    url = given["url"].text() if "url" in given else ""
    version = year_of(given["version"].text()) if "version" in given else UNKNOWN
    if "version" in given and version == UNKNOWN:
        hint = _("Give the year of its release, such as `2026`, or its whole date.")
        raise given["version"].refusal("settings-wrong-value", _("This is no version of DokuWiki."), hint)
    naming = replace(naming, start=ids["start"] or naming.start)
    return WikiSettings(url, ids["namespace"], ids["proposals_page"], naming, version)


def _plugin_entry(plugins: Data | None) -> Data | None:
    if plugins is None:
        return None
    entries = plugins.value if isinstance(plugins.value, tuple) else (plugins,)
    for entry in entries:
        for name, key in entry.keys.items():
            if name != "regelwerk" and nearest(name, ["regelwerk"], cutoff=0.85):
                raise key.refusal(
                    "settings-wrong-value",
                    _("There is no plugin `{name}`.", name=name),
                    _("Did you mean `{name}`?", name="regelwerk"),
                )
        if isinstance(entry.value, dict) and "regelwerk" in entry.value:
            if entry is not plugins and (beside := next((key for key in entry.keys if key != "regelwerk"), None)):
                message = _("`{beside}` stands beside `regelwerk`, not below it.", beside=beside)
                raise entry.keys[beside].refusal("settings-wrong-value", message, _(_SHAPE))
            return entry.value["regelwerk"]
    return None


def _theme_language(theme: Data | None) -> Language:
    language = theme.value.get("language") if theme and isinstance(theme.value, dict) else None
    return "en" if language and language.value == "en" else "de"


def _folder_name(folder: Folder, entry: Data) -> str:
    name = posixpath.normpath(entry.text().replace("\\", "/"))
    folder.path(name, entry.location)
    if name == ".":
        raise entry.refusal(
            "settings-wrong-value", _("This must be a folder inside the book."), _("Name one, such as `rules`.")
        )
    return name


def _game(folder: Folder, settings: Settings, entry: Data) -> str:
    name, rules = _folder_name(folder, entry), folder.path(settings.rules)
    if rules.is_dir() and not folder.path(f"{settings.rules}/{name}", entry.location).is_dir():
        hint = suggestion(name, sorted(path.name for path in rules.iterdir() if path.is_dir()), _("Or create it."))
        raise entry.refusal(
            "settings-wrong-value", _("There is no folder `{rules}/{name}`.", rules=settings.rules, name=name), hint
        )
    return name
