"""The other ways in which tools address a page: by name, by alias, by permalink, or through Liquid."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress

from regelwerk.book.book import Book
from regelwerk.book.page import Page
from regelwerk.book.vault import Vault
from regelwerk.document.diagnostics import BookError
from regelwerk.document.dialect import LIQUID_ADDRESS, Dialect
from regelwerk.document.yaml_reader import read_yaml
from regelwerk.markdown.front_matter import find_front_matter

_KEYS = ("permalink", "redirect_from", "aliases", "alias")


def vault_of(book: Book) -> Vault:
    pages = (page.path for page in (*book.pages.values(), *book.proposal_pages.values()))
    return Vault([*pages, *map(book.settings.path_of, book.media)], book.settings.rules)


def by_name(book: Book, here: Page, name: str) -> str | None:
    """The path of the page or file."""
    return book.derived(vault_of).find(here.path, name) or book.derived(_aliases).get(name.lower())


def without_liquid(dialect: Dialect, target: str) -> str:
    """`{{ site.baseurl }}/kampf` gives `/kampf`. What cannot be worked out stays."""

    def address(found: re.Match[str]) -> str:
        if found["linking"] == "post_url":
            return f"/_posts/{found['linked']}"
        return found["quoted"] if "://" in (found["quoted"] or "") else "/" + (found["quoted"] or found["linked"] or "")

    values = dict(dialect.variables)
    target = re.sub(r"\A/+", "/", re.sub(LIQUID_ADDRESS, address, target))
    return re.sub(r"\{\{ *site\.(\w+) *\}\}", lambda found: values.get(found[1], found[0]), target)


def by_permalink(book: Book, here: Page, written: str, key: str = "permalink") -> Page | None:
    """A relative link starts from the address that its own page has."""
    if not written.startswith("/"):
        own = next(iter(here.derived(own_addresses).get("permalink", ())), None)
        written = posixpath.join(posixpath.dirname(f"/{own or _in_site(book, here)}"), written)
    return book.derived(_by_address, key).get(_address(written))


def own_addresses(page: Page) -> dict[str, list[str]]:
    span, _start = find_front_matter(page.source.text)
    if span and any(key in page.source.text[slice(*span)] for key in _KEYS):
        with suppress(BookError):  # the check of the front matter says so
            entries = read_yaml(page.source.excerpt(*span)).entries()
            listed = {key: one.value if isinstance(one.value, tuple) else (one,) for key, one in entries.items()}
            return {key: [str(one.value) for one in listed[key] if not one.is_empty] for key in _KEYS if key in listed}
    return {}


def _aliases(book: Book) -> dict[str, str]:
    return {name.lower(): page.path for key in ("alias", "aliases") for name, page in _stated(book, key)}


def _by_address(book: Book, key: str) -> dict[str, Page]:
    """The pages of a collection lie in `_zauber/`, and are served from `zauber/`."""
    names = ((_in_site(book, page), page) for page in book.pages.values() if key != "permalink")
    collected = [(name[1:].rpartition(".")[0], page) for name, page in names if name.startswith("_") and "/" in name]
    return {_address(name): page for name, page in (*collected, *_stated(book, key))}


def _stated(book: Book, key: str) -> Iterator[tuple[str, Page]]:
    for page in reversed([*book.pages.values()]):  # so that the first one wins
        yield from ((name, page) for name in page.derived(own_addresses).get(key, ()))


def _in_site(book: Book, page: Page) -> str:
    return page.name.removeprefix(book.settings.dialect.site_folder + "/")


def _address(path: str) -> str:
    return re.sub(r"(?:(?:\A|/)index)?\.html?\Z", "", posixpath.normpath(f"/{path.lstrip('/')}")).strip("/")
