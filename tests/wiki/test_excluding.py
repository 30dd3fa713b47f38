"""Excluded pages, and files beside proposals, with a real DokuWiki."""

from proposal_books import patch, proposal

START = "# Start\n\nEs gibt [einen Plan](sl/zyxw.md) und viel zu tun.\n"
BOOK = {
    "rules/index.md": START,
    "rules/sl/zyxw.md": "# Zyxw\n\nZyxw war es.\n",
    "rules/sl/zyxw.pdf": b"%PDF-1.4\nZyxw",
    "proposals/01-a.md": proposal("[Blatt](blatt.pdf)\n", patch("page: index.md | do: end", "Mehr.")),
    "proposals/02-b.md": proposal(patch("page: sl/zyxw.md | do: end", "Zyxw."), title="Zyxw"),
    "proposals/blatt.pdf": b"%PDF-1.4\nBlatt",
}
EXCLUDING = {"mkdocs.yml": "exclude_docs: sl/"}


def stored(live):
    data = live.wiki.page_file("start").parents[1]
    files = (path for folder in ("pages", "media") for path in (data / folder).rglob("*") if path.is_file())
    return {path.relative_to(data).as_posix(): path.read_bytes() for path in files}


def leaks(live):
    return [name for name, content in stored(live).items() if b"zyxw" in (name.encode() + content).lower()]


def test_a_push_sends_nothing_excluded_and_a_pull_takes_nothing_from_it(live, write_book):
    write_book(BOOK | EXCLUDING)
    assert "link-excluded" in live("push")
    assert leaks(live) == []
    assert stored(live)["media/proposals/blatt.pdf"] == BOOK["proposals/blatt.pdf"]
    before = live.files()
    assert "nothing" in live("pull", "--prune")
    assert live.files() == before

    live.edit("start", "viel", "wenig")
    live("pull", "--prune")
    assert live.file("rules/index.md") == START.replace("viel", "wenig")
    assert "nothing" in live("push")


def test_what_is_excluded_after_a_push_leaves_the_wiki_with_prune(live, write_book):
    write_book(BOOK)
    live("push")
    write_book(EXCLUDING)
    assert "`wiki push --prune` deletes it" in live("push")
    live("push", "--prune")
    assert leaks(live) == []
    live("pull", "--prune")
    assert BOOK.keys() <= live.files().keys()
    assert live.file("rules/index.md") == START
