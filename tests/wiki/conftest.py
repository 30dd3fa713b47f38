import xmlrpc.client
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

import pytest

from proposed_book import BOOK
from real_wiki import PASSWORD, Coauthor, Wiki


@dataclass
class Live:
    """A book, and a running wiki to sync it with."""

    root: Path
    wiki: Wiki
    url: str
    run: object

    def __call__(self, *arguments, code=0, **environment):
        given = {"URL": self.url, "USER": "autorin", "PASSWORD": PASSWORD, "TOKEN": None} | environment
        result = self.run(self.root, "wiki", *arguments, env={f"REGELWERK_WIKI_{key}": given[key] for key in given})
        assert result.exit_code == code, result.output
        assert PASSWORD not in result.output
        return result.output

    @property
    def environment(self):
        return {"REGELWERK_WIKI_URL": self.url, "REGELWERK_WIKI_USER": "autorin", "REGELWERK_WIKI_PASSWORD": PASSWORD}

    def page(self, page_id):
        file = self.wiki.page_file(page_id)
        return file.read_text("utf-8") if file.exists() else None

    def edit(self, page_id, old, new):
        assert self.page(page_id).count(old) == 1, self.page(page_id)
        self.wiki.store({page_id: self.page(page_id).replace(old, new)})

    def save(self, page_id, text):
        """Through the wiki itself. An empty text deletes the page."""
        assert self.as_coauthor("wiki.putPage", page_id, text, {}) is True

    def coauthor(self, user="mitautor"):
        """Works through the wiki's edit form, so that the history has the edit's author and summary."""
        return Coauthor(self.url, user)

    def file(self, name):
        return (self.root / name).read_text("utf-8")

    def change(self, name, old, new):
        assert old in self.file(name)
        (self.root / name).write_text(self.file(name).replace(old, new), "utf-8")

    def settle(self, name):
        marks = ("<<<<<<< book", "=======", ">>>>>>> wiki")
        lines = self.file(name).split("\n")
        (self.root / name).write_text("\n".join(line for line in lines if line not in marks), "utf-8")

    def files(self):
        found = (path for path in self.root.rglob("*") if path.is_file() and ".regelwerk" not in path.parts)
        return {path.relative_to(self.root).as_posix(): path.read_bytes() for path in found}

    def as_coauthor(self, method, *arguments):
        login = quote(PASSWORD, safe="")
        with xmlrpc.client.ServerProxy(self.url.replace("//", f"//mitautor:{login}@") + "lib/exe/xmlrpc.php") as proxy:
            return getattr(proxy, method)(*arguments)


@pytest.fixture
def live(make_wiki, write_book, run):
    wiki = make_wiki()
    wiki.open_api()
    with wiki.serving() as url:
        yield Live(write_book({}), wiki, url, run)


@pytest.fixture
def synced(live, write_book):
    """With the proposals of `proposed_book`."""
    write_book(BOOK)
    live("push")
    return live
