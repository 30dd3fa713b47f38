"""Page ids and heading anchors, as DokuWiki makes them."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

SEPCHARS = ("_", "-", ".")
_PUNCTUATION = ":._-"


@dataclass(frozen=True, slots=True)
class Naming:
    """The settings of a wiki that decide its ids. They have DokuWiki's names and defaults."""

    deaccent: int = 1
    useslash: bool = False
    start: str = "start"
    sepchar: str = "_"


DEFAULT_NAMING = Naming()


@cache
def _characters(deaccent: int, sepchar: str) -> dict[int, str]:
    lines = Path(__file__).with_name("id_characters.tsv").read_text("utf-8").split("\n")
    rows = (line.split("\t") for line in lines if line and not line.startswith("#"))
    cleaned = {int(row[0], 16): row[1 + deaccent].replace("_", sepchar) for row in rows}
    return dict.fromkeys(range(0x20), sepchar) | cleaned


@lru_cache(maxsize=65536)
def clean_id(text: str, naming: Naming = DEFAULT_NAMING) -> str:
    """`Regeln:Große Waffen` gives `regeln:grosse_waffen`."""
    text = unicodedata.normalize("NFC", text.strip())
    if naming.useslash:
        text = text.replace("/", ":")
    text = text.translate(_characters(naming.deaccent, naming.sepchar))
    text = re.sub(f"[{naming.sepchar}]{{2,}}", naming.sepchar, text)
    return ":".join(filter(None, (part.strip(_PUNCTUATION) for part in text.split(":"))))


def anchor_of(title: str, naming: Naming = DEFAULT_NAMING) -> str:
    """`Rüstung & Größe` gives `ruestung_groesse`."""
    cleaned = clean_id(title, naming).replace(":", "").replace(".", "")
    return cleaned.lstrip("0123456789_-") or "section" + re.sub("[^0-9]", "", cleaned)


def unique_anchors(titles: Iterable[str], naming: Naming = DEFAULT_NAMING) -> list[str]:
    """The anchors of one page's headings. A repeated one gets the first free number."""
    return numbered((anchor_of(title, naming) for title in titles), "")


def numbered(names: Iterable[str], joiner: str) -> list[str]:
    taken: dict[str, None] = {}
    last_number: dict[str, int] = {}
    for name in names:
        candidate = name
        while candidate in taken:
            last_number[name] = last_number.get(name, 0) + 1
            candidate = f"{name}{joiner}{last_number[name]}"
        taken[candidate] = None
    return list(taken)


def mkdocs_slug(title: str) -> str:
    letters = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode()
    return re.sub(r"[-\s]+", "-", re.sub(r"[^\w\s-]", "", letters).strip().lower())


def github_slug(title: str) -> str:
    return re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")


def page_id(name: str, naming: Naming = DEFAULT_NAMING) -> str:
    """`Kampf/Größe.md` gives `kampf:groesse`; `index.md` is its folder's start page.

    The wiki page that is really called `index` lives in `index_.md`, since cleaning drops the underscore.
    """
    *folders, stem = name.rpartition(".")[0].split("/")
    if stem in ("_template", "__template"):  # a namespace's templates are files beside its pages, not pages
        return f"{clean_id(':'.join(folders), naming)}:{stem}".lstrip(":")
    return clean_id(":".join([*folders, naming.start if stem == "index" else stem]), naming)


def media_id(name: str, naming: Naming = DEFAULT_NAMING) -> str:
    return clean_id(name.replace("/", ":"), naming)


def resolve_id(target: str, here: str, exists: Callable[[str], bool], naming: Naming = DEFAULT_NAMING) -> str:
    """The page that the link `[[target]]` on the page `here` leads to. The target has no `#` or `?` part."""
    target = target.strip()
    if not target:
        return here
    if naming.useslash:
        target = target.replace("/", ":")
    namespace = here.rpartition(":")[0]
    if target.startswith("~"):
        target = f"{here}:{target[1:]}"
    elif target.startswith("."):
        dots = re.match(r"(?:\.+:)*\.+(?=[^:.])", target)
        target = f"{namespace}:{dots[0]}:{target[dots.end() :]}" if dots else f"{namespace}:{target}"
    elif ":" not in target.replace(";", ":"):
        target = f"{namespace}:{target}"
    steps: list[str] = []
    for step in target.split(":"):
        if step == "..":
            del steps[-1:]
        elif step not in ("", "."):
            steps.append(step)
    cleaned = clean_id(":".join(steps), naming)
    if not target.endswith((":", ";")):
        return cleaned
    start = f"{cleaned}:{naming.start}".lstrip(":")
    candidates = (start, f"{cleaned}:{cleaned.rpartition(':')[2]}", cleaned) if cleaned else ()
    return next(filter(exists, candidates), start)
