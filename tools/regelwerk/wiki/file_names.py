"""The names of the files in a wiki's `data` folder."""

from __future__ import annotations

import json
import re
import unicodedata
from urllib.parse import quote, unquote

from regelwerk.book.book import Book
from regelwerk.book.page import Page
from regelwerk.document.ids import clean_id
from regelwerk.wiki.addresses import wiki_page_id

_OWN_FILE = re.compile(r'\A---\n(?:(?!---).*\n)*?wiki_file: *"((?:[^"\\\n]|\\["\\])*)" *\n')


def file_name(wiki_id: str) -> str:
    """With DokuWiki's default `fnencode`, all but plain letters and digits is URL-encoded."""
    return quote(wiki_id.replace(":", "/"))


def decoded(name: str) -> str:
    return unicodedata.normalize("NFC", unquote(name))


def usual_file(book: Book, name: str) -> str:
    """Where a page of the book belongs below `pages/`."""
    return file_name(wiki_page_id(book, name) or "_") + ".txt"


def own_file_note(file: str) -> str:
    """The front matter of a page that came from a file with an unusual name."""
    return f"---\nwiki_file: {json.dumps(file, ensure_ascii=False)}\n---\n\n"


def page_file(book: Book, page: Page) -> str:
    """The file that the page was imported from, as long as that still names this page; or else the usual one."""
    if own := _OWN_FILE.match(page.source.text):
        file: str = re.sub(r"\\(.)", r"\1", own[1])
        is_safe = file.endswith(".txt") and not re.search(r"[\\:]|(?:\A|/)\.*/", file)
        if is_safe and clean_id(decoded(file[:-4]).replace("/", ":"), page.naming) == wiki_page_id(book, page.name):
            return file
    return usual_file(book, page.name)
