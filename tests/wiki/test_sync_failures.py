"""Each failure names its cause, loses nothing, and a second run completes the job."""

import http.client
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from regelwerk.document.diagnostics import BookError
from regelwerk.wiki.sync import comparison
from regelwerk.wiki.transport import connection
from regelwerk.wiki.transport.connection import Address, Connection
from regelwerk.wiki.transport.remote import Remote

BOOK = {f"rules/{name}.md": f"# {name}\n\nText über {name}.\n" for name in ("axt", "bär", "öl")}
IDS = ("axt", "baer", "oel")


@pytest.fixture
def fresh(live, write_book):
    write_book(BOOK)
    return live


def present(live):
    return [page_id for page_id in IDS if live.page(page_id)]


def test_a_locked_page(fresh):
    assert fresh.as_coauthor("dokuwiki.setLocks", {"lock": ["baer"], "unlock": []})["locked"]
    assert "`baer` is locked" in fresh("push", code=1) and present(fresh) == ["axt", "oel"]
    fresh.as_coauthor("dokuwiki.setLocks", {"lock": [], "unlock": ["baer"]})
    assert "1 created" in fresh("push")


def test_a_blocked_word(fresh):
    fresh.change("rules/bär.md", "Text", "wow gold")
    assert "blocked word" in fresh("push", code=1) and present(fresh) == ["axt", "oel"]
    assert not list((fresh.wiki.data / "locks").glob("*.lock"))
    fresh.change("rules/bär.md", "wow gold", "Gold")
    assert "1 created" in fresh("push")


def test_logins_and_rights(fresh):
    shown = fresh("push", code=1, PASSWORD="verkehrt-123")
    assert "wrong name or password" in shown and "verkehrt-123" not in shown
    assert "no password" in fresh("push", code=1, PASSWORD=None)
    assert "needs a login" in fresh("pull", code=1, USER=None, PASSWORD=None)
    assert "did not accept the token" in fresh("diff", code=1, TOKEN="abc")
    assert "remoteuser" in fresh("push", code=1, USER="gast")
    assert not present(fresh) and fresh.files().keys() == BOOK.keys()
    (fresh.wiki.conf / "acl.auth.php").write_text("* @user 16\nbaer @user 1\noel @user 0\n")
    assert fresh("push", code=1).count("wiki-forbidden") == 2 and present(fresh) == ["axt"]


def test_a_page_that_became_unreadable_is_not_taken_for_deleted(fresh):
    fresh("push")
    (fresh.wiki.conf / "acl.auth.php").write_text("* @user 16\noel @user 0\n")
    assert "wiki-forbidden" in fresh("pull", "--prune", code=1) and "rules/öl.md" in fresh.files()


def test_the_api_switched_off(fresh):
    fresh.wiki.configure(remote=0)
    assert "switched off" in fresh("push", code=1) and not present(fresh)
    fresh.wiki.configure(remote=1)
    assert "3 created" in fresh("push")


def test_a_namespace_template_is_no_page(fresh):
    (fresh.wiki.data / "pages/_template.txt").write_text("Vorlage für @PAGE@")
    assert "3 created" in fresh("push")
    fresh.wiki.page_file("axt").unlink()
    fresh("pull")
    assert b"Vorlage" not in b"".join(fresh.files().values())


def test_an_empty_page_deletes_nothing_unasked(fresh, write_book):
    write_book({"rules/leer.md": "<!-- später -->\n"})
    assert "wiki-empty-page" in fresh("push")
    write_book({"rules/axt.md": " \n"})
    assert "empty in the book" in fresh("push") and fresh.page("axt")
    fresh("push", "--prune")
    assert present(fresh) == ["baer", "oel"]


def test_an_unreadable_file_is_not_taken_for_an_empty_page(fresh, write_book):
    fresh("push")
    write_book({"rules/axt.md": b"\0\0"})
    assert "file-encoding" in fresh("push", "--prune", "--keep-going", code=1) and fresh.page("axt")


def test_a_refused_file_and_one_that_is_too_large(fresh, write_book, monkeypatch):
    monkeypatch.setattr(comparison, "MAX_MEDIA_BYTES", 100)
    write_book({"rules/falsch.png": "kein Bild", "rules/groß.pdf": "x" * 101})
    shown = fresh("push", code=1)
    assert "did not take `falsch.png`" in shown and "limit-wiki-size" in shown and len(present(fresh)) == 3


def test_an_edit_between_comparing_and_saving_is_not_overwritten(fresh, monkeypatch):
    save = Remote.save_page

    def late_edit(self, page_id, *rest):
        fresh.wiki.store({"baer": "Gerade geschrieben"})
        return save(self, page_id, *rest)

    monkeypatch.setattr(Remote, "save_page", late_edit)
    assert "just now" in fresh("push", code=1) and fresh.page("baer") == "Gerade geschrieben"


@contextmanager
def dying(live, monkeypatch, method, times):
    """The real server is killed straight after it has answered that method so many times."""
    call, seen = Connection.call, []

    def counting(self, name, *arguments):
        answer = call(self, name, *arguments)
        seen.append(name)
        if seen.count(method) == times:
            live.wiki.stop()
        return answer

    with monkeypatch.context() as patched:
        patched.setattr(Connection, "call", counting)
        yield
    live.wiki.start()


@pytest.mark.parametrize("method", ["dokuwiki.setLocks", "wiki.putPage"])
def test_a_server_that_dies_during_a_push(fresh, monkeypatch, method):
    with dying(fresh, monkeypatch, method, 2):
        shown = fresh("push", code=1)
    assert "connection to the wiki was lost" in shown and "created  axt" in shown
    fresh.change("rules/axt.md", "Text", "Mehr")
    fresh("push")
    assert len(present(fresh)) == 3 and "no differences" in fresh("diff")


def test_a_server_that_dies_during_a_pull(fresh, monkeypatch):
    fresh("push")
    for page_id in IDS:
        fresh.edit(page_id, "Text", "Mehr")
    before = fresh.files()
    with dying(fresh, monkeypatch, "wiki.getPage", 2):
        assert "connection to the wiki was lost" in fresh("pull", code=1)
    assert fresh.files() == before
    assert "3 updated" in fresh("pull")


@contextmanager
def stand_in(answer):
    finished = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            if answer is None:
                finished.wait()
            else:
                self.wfile.write(answer)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            finished.set()
            server.shutdown()
            thread.join()


OK = b"HTTP/1.0 200 OK\r\n"


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (OK + b"\r\n<html>Wartung</html>", "a web page (HTTP 200), not with the XML"),
        (OK + b"\r\n<methodResponse><params><par", "no valid XML"),
        (OK + b'\r\n<!DOCTYPE a [<!ENTITY b "c">]><methodResponse>&b;</methodResponse>', "no valid XML"),
        (OK + b"Content-Length: 99\r\n\r\n<methodResponse>", "broke off"),
        (OK + b"Content-Length: 999999999\r\n\r\n", "limit-wiki-reply"),
        (OK + b"\r\n" + b"x" * 2000, "limit-wiki-reply"),
        (b"HTTP/1.0 500 Oops\r\n\r\n", "HTTP 500"),
        (b"HTTP/1.0 301 Moved\r\nLocation: /neu/lib/exe/xmlrpc.php\r\n\r\n", "redirects to /neu."),
        (b"\x15\x03 kein HTTP", "broke off"),
        (None, "timed out"),
    ],
)
def test_replies_that_no_wiki_gives(write_book, run, monkeypatch, answer, cause):
    monkeypatch.setattr(connection, "MAX_REPLY_BYTES", 1000)
    root = write_book(BOOK)
    with stand_in(answer) as url:
        timeout = "0.1" if answer is None else "30"
        result = run(root, "wiki", "push", "--timeout", timeout, env={"REGELWERK_WIKI_URL": url})
    assert result.exit_code == 1 and cause in result.output
    assert not (root / "wiki-sync").exists()


@pytest.mark.parametrize(
    ("url", "warns"),
    [
        ("http://wiki.example/", True),
        ("http://localhost.example/", True),
        ("https://wiki.example/", False),
        ("http://localhost:8080/", False),
        ("http://[::1]/", False),
    ],
)
def test_plain_http_to_another_host_warns_before_connecting(write_book, run, monkeypatch, url, warns):
    def no_network(*_arguments, **_options):
        raise OSError(0, "kein Netz")

    monkeypatch.setattr(http.client.HTTPConnection, "request", no_network)
    result = run(write_book(BOOK), "wiki", "diff", env={"REGELWERK_WIKI_URL": url, "REGELWERK_WIKI_TOKEN": "abc"})
    assert "kein Netz" in result.output and ("wiki-plain-http" in result.output) == warns


@pytest.mark.parametrize(
    "url", ["wiki.example", "ftp://wiki.example", "http://a:geheim@wiki.example", "http://a:geheim"]
)
def test_a_wrong_address_is_refused_and_not_repeated(url):
    with pytest.raises(BookError) as refused:
        Address.parse(url)
    assert refused.value.diagnostics[0].code == "wiki-address" and "geheim" not in str(refused.value)


def test_without_an_address(write_book, run):
    result = run(write_book(BOOK), "wiki", "pull", env={"REGELWERK_WIKI_URL": None})
    assert result.exit_code == 1 and "REGELWERK_WIKI_URL" in result.output


def test_what_the_book_would_not_count_as_its_own_is_never_pruned_in_the_wiki(fresh, write_book):
    write_book({"mkdocs.yml": "plugins: [{regelwerk: {proposals: rules/ideen}}]"})
    fresh.save("ideen:neu", "Meine Idee")
    files = [fresh.wiki.data / "media" / name for name in ("alt.bak", "karte.wiki-conflict.png")]
    for file in files:
        file.write_text("x")
    fresh("pull")
    assert fresh("push", "--prune").count("wiki-unusual-id") == 3
    assert fresh.page("ideen:neu") and all(file.exists() for file in files)


def test_import_makes_no_empty_file_of_a_broken_link(live, run):
    live.wiki.store({"a": "A"})
    (live.wiki.data / "media/karte.png").symlink_to("weg.png")
    result = run(live.root, "import", live.wiki.data / "pages", "--media", live.wiki.data / "media")
    assert result.exit_code == 1 and "karte.png" in result.output and live.files().keys() == {"rules/a.md"}


def test_a_page_that_is_saved_during_a_pull_is_not_pruned(fresh, monkeypatch):
    fresh("push")
    fresh.save("axt", "")
    listing = Remote.pages

    def late_edit(self, namespace):
        fresh.change("rules/axt.md", "Text", "Viel mehr")
        return listing(self, namespace)

    monkeypatch.setattr(Remote, "pages", late_edit)
    assert "file-changed-meanwhile" in fresh("pull", "--prune", code=1) and "Viel mehr" in fresh.file("rules/axt.md")


def test_a_file_that_became_unreadable_is_not_taken_for_deleted(fresh, write_book):
    write_book({"rules/karten/a.pdf": "%PDF-1.4"})
    fresh("push")
    (fresh.wiki.conf / "acl.auth.php").write_text("* @user 16\nkarten:* @user 0\n")
    assert "karten:a.pdf" in fresh("pull", "--prune", code=1) and "rules/karten/a.pdf" in fresh.files()


def test_an_upload_between_comparing_and_saving_is_not_overwritten(fresh, write_book, monkeypatch):
    write_book({"rules/a.pdf": "%PDF-1.4 alt"})
    fresh("push")
    write_book({"rules/a.pdf": "%PDF-1.4 hier"})
    save, there = Remote.save_media, fresh.wiki.data / "media/a.pdf"

    def late_upload(*arguments):
        there.write_text("%PDF-1.4 dort")
        return save(*arguments)

    monkeypatch.setattr(Remote, "save_media", late_upload)
    assert "just now" in fresh("push", code=1) and there.read_text() == "%PDF-1.4 dort"


def test_a_page_that_is_not_what_was_sent_does_not_count_as_synced(fresh, monkeypatch):
    call = Connection.call

    def cutting_off(self, name, *arguments):
        answer = call(self, name, *arguments)
        if name == "wiki.putPage":
            fresh.wiki.store({arguments[0]: arguments[1][:10]})
        return answer

    monkeypatch.setattr(Connection, "call", cutting_off)
    assert fresh("push", code=1).count("wiki-not-saved") == 3 and fresh.files().keys() == BOOK.keys()


def test_a_pull_overwrites_no_file_that_the_book_ignores(fresh, write_book):
    write_book({"rules/alt.bak": "meins"})
    (fresh.wiki.data / "media/alt.bak").write_text("dort")
    assert "wiki-in-the-way" in fresh("pull", code=1) and fresh.file("rules/alt.bak") == "meins"
