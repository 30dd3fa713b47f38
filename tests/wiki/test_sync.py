"""Push, pull and diff against a real DokuWiki."""

import json
import os
import pty
import subprocess
import sys
import termios
import time

import pytest

from real_wiki import PASSWORD

KAMPF = """
    # Kampf

    ```table
    name: gangart
    ```

    | Gangart | IP je Meter |
    |---|---|
    | gehen | 3 |

    Zwei Meter dauern [6 IP]{= 2 × gangart[gehen].ip_je_meter}.

    Schluss für heute.
    """
BOOK = {"rules/index.md": "# Übersicht\n\n[Kampf](regeln/kampf.md)\n", "rules/regeln/kampf.md": KAMPF}
PATH = "rules/regeln/kampf.md"


def pdf(text):
    return b"%PDF-1.4\n" + text.encode()


@pytest.fixture
def synced(live, write_book):
    write_book(BOOK)
    live("push")
    return live


def history(live, page_id):
    return (live.wiki.data / "meta" / (page_id.replace(":", "/") + ".changes")).read_text("utf-8").splitlines()


def test_push_sends_only_what_changed(synced):
    assert "Zwei Meter dauern 6 IP." in synced.page("regeln:kampf")
    before = synced.files()
    assert ": nothing." in synced("push") and ": nothing." in synced("pull") and "no differences" in synced("diff")
    assert synced.files() == before
    synced.change(PATH, "heute", "immer")
    assert "updated  regeln:kampf" in synced("push", "-m", "Größere Änderung")
    assert "\tautorin\tGrößere Änderung\t" in history(synced, "regeln:kampf")[-1]
    assert len(history(synced, "start")) == 1


def test_the_state_has_a_version_and_no_credentials(synced):
    (name,) = (name for name in synced.files() if name.startswith("wiki-sync/"))
    state = json.loads(synced.file(name))
    assert state["version"] == 1 and "\n".join(state["pages"]["start"]) == synced.page("start")
    stored = b"".join(path.read_bytes() for path in synced.root.rglob("*") if path.is_file())
    assert PASSWORD.encode() not in stored and b"autorin" not in stored
    synced.change(name, '"version": 1', '"version": 3')
    assert "wiki-state-version" in synced("push", code=1)
    synced.change(name, '"version": 3', "<<<<<<< HEAD")
    assert "wiki-state-damaged" in synced("pull", code=1)


def test_dry_runs_and_diff_change_nothing(synced):
    synced.change("rules/index.md", "Übersicht", "Inhalt")
    synced.edit("regeln:kampf", "heute", "morgen")
    before = synced.files(), synced.page("start")
    assert "updated  start" in synced("push", "--dry-run")
    assert f"updated  {PATH}" in synced("pull", "--dry-run")
    shown = synced("diff")
    assert "+====== Inhalt ======" in shown and "+Schluss für morgen." in shown
    assert "1 changed in the wiki, 1 changed in the book" in shown
    assert (synced.files(), synced.page("start")) == before


def test_an_edited_cell_arrives_and_the_check_shows_what_it_broke(synced, run):
    before = synced.file(PATH)
    synced.edit("regeln:kampf", "| 3 |", "| 4 |")
    synced("pull")
    assert synced.file(PATH) == before.replace("| 3 |", "| 4 |")
    checked = run(synced.root, "check")
    assert checked.exit_code == 1 and f"{PATH}:11:" in checked.output
    synced.change(PATH, "heute", "immer")
    assert "Nothing was sent" in synced("push", code=1) and "heute" in synced.page("regeln:kampf")
    synced("push", "--keep-going")
    assert "immer" in synced.page("regeln:kampf")


def test_push_never_overwrites_an_edit_and_pull_merges_it(synced):
    synced.edit("regeln:kampf", "Schluss für heute.", "Schluss  für\n[[:Start|morgen]].")
    assert "changed in the wiki" in synced("push")
    synced.change(PATH, "Zwei Meter", "Zwei Schritte")
    assert "wiki-edited" in synced("push", code=1)
    synced("pull")
    synced("push")
    assert synced.page("regeln:kampf").endswith("Zwei Schritte dauern 6 IP.\n\nSchluss  für\n[[:Start|morgen]].\n")


def test_a_conflict_blocks_its_page_until_it_is_settled(synced, run):
    synced.edit("regeln:kampf", "heute", "morgen")
    synced.change(PATH, "heute", "immer")
    synced.change("rules/index.md", "Übersicht", "Inhalt")
    assert f"{PATH}:13:1: error[wiki-conflict]" in synced("pull", code=1)
    marked = synced.file(PATH)
    assert "immer" in marked and "morgen" in marked
    assert "wiki-conflict" in run(synced.root, "check").output
    synced("pull", code=1)
    synced("push", code=1)
    synced("push", "--keep-going", code=1)
    assert synced.file(PATH) == marked and "immer" not in synced.page("regeln:kampf")
    assert "Inhalt" in synced.page("start")
    synced.settle(PATH)
    synced("push")
    assert synced.page("regeln:kampf").endswith("Schluss für immer.\n\nSchluss für morgen.\n")


def test_first_contact_after_an_import_changes_neither_side(live, run):
    pages = {
        "start": "=====Übersicht=====\n[[Große Waffen]] und [[regeln:]]   ((mehr))",
        "regeln:start": "^A^B^\n|ä   |  2|\n<WRAP tip>\n   * Öl\n</WRAP>",
        "wiki:syntax": "Gehört DokuWiki.",
        "mac": "Gro\u0308ße",
    }
    live.wiki.store(pages)
    assert run(live.root, "import", live.wiki.data / "pages").exit_code == 0
    (live.root / "rules/wiki/syntax.md").unlink()
    book = live.files()
    assert ": nothing." in live("push") and ": nothing." in live("pull")
    assert book.items() < live.files().items() and not (live.root / "rules/wiki/syntax.md").exists()
    live.change("rules/regeln/index.md", "Öl", "Fett")
    live("push")
    assert {name: live.page(name) for name in pages} == pages | {
        "regeln:start": pages["regeln:start"].replace("Öl", "Fett")
    }


def test_first_contact_with_another_text_keeps_both(live, write_book):
    write_book({"rules/tür.md": "# Tür\n\nSie ist zu.\n"})
    live.wiki.store({"tuer": "====== Tür ======\nSie ist auf."})
    assert "already has a different `tuer`" in live("push", code=1)
    assert "-Sie ist auf.\n" in live("diff")
    live("pull", code=1)
    assert (
        live.file("rules/tür.md") == "# Tür\n\n<<<<<<< book\n\nSie ist zu.\n\n=======\n\nSie ist auf.\n\n>>>>>>> wiki\n"
    )


def test_a_page_made_in_the_wiki_arrives_and_is_never_pruned(synced):
    synced.wiki.store({"regeln:oel": "====== Öl ======\nSiehe [[Kampf]] und [[magie:]].\x0b", "magie:magie": "Zauber"})
    synced("push", "--prune")
    assert "created  rules/regeln/oel.md" in synced("pull")
    assert synced.file("rules/regeln/oel.md") == "# Öl\n\nSiehe [Kampf](kampf.md) und [magie](../magie/magie.md).\n"
    assert ": nothing." in synced("push")


def test_a_page_deleted_in_the_book_goes_only_with_prune(synced):
    (synced.root / PATH).unlink()
    assert "--prune" in synced("push") and synced.page("regeln:kampf")
    synced("pull")
    assert PATH not in synced.files()
    assert "deleted  regeln:kampf" in synced("push", "--prune") and synced.page("regeln:kampf") is None


def test_a_page_deleted_here_and_edited_there_comes_back(synced):
    (synced.root / PATH).unlink()
    synced.edit("regeln:kampf", "heute", "morgen")
    synced("push", "--prune", code=1)
    synced("pull", code=1)
    assert "morgen" in synced.page("regeln:kampf") and "morgen" in synced.file(PATH)


def test_a_page_deleted_in_the_wiki_waits_for_a_decision(synced):
    synced.wiki.page_file("regeln:kampf").unlink()
    assert "deleted in the wiki" in synced("push") and synced.page("regeln:kampf") is None
    assert "deleted in the wiki" in synced("pull") and PATH in synced.files()
    synced("push", "--restore")
    synced.wiki.page_file("start").unlink()
    synced("pull", "--prune")
    assert PATH in synced.files() and "rules/index.md" not in synced.files()


def test_a_page_edited_here_and_deleted_there_is_a_conflict(synced):
    synced.wiki.page_file("regeln:kampf").unlink()
    synced.change(PATH, "heute", "immer")
    synced("push", code=1)
    synced("pull", "--prune", code=1)
    synced.settle(PATH)
    synced("push")
    assert "immer" in synced.page("regeln:kampf")


def test_media_travel_both_ways(live, write_book, run):
    write_book({"rules/index.md": "[Bogen](Bögen/Held.pdf)", "rules/Bögen/Held.pdf": pdf("1"), "rules/a.csv": "a;b"})
    there = live.wiki.data / "media/boegen/held.pdf"
    live("push")
    assert there.read_bytes() == pdf("1")
    there.write_bytes(pdf("2"))
    there.with_name("neu.pdf").write_bytes(pdf("neu"))
    live("push")
    live("pull")
    assert (live.files()["rules/Bögen/Held.pdf"], live.files()["rules/boegen/neu.pdf"]) == (pdf("2"), pdf("neu"))

    there.write_bytes(pdf("dort"))
    write_book({"rules/Bögen/Held.pdf": pdf("hier")})
    live("push", code=1)
    live("pull", code=1)
    live("push", code=1)
    copy = live.root / "rules/Bögen/Held.wiki-conflict.pdf"
    assert copy.read_bytes() == there.read_bytes() == pdf("dort")
    assert "wiki-conflict" in run(live.root, "check").output
    copy.unlink()
    (live.root / "rules/boegen/neu.pdf").unlink()
    live("push")
    assert there.read_bytes() == pdf("hier") and there.with_name("neu.pdf").exists()
    live("push", "--prune")
    assert [path.name for path in there.parent.iterdir()] == ["held.pdf"]


def test_a_namespace_keeps_the_book_to_itself(live, write_book):
    write_book(BOOK | {"mkdocs.yml": f"plugins:\n- regelwerk:\n    wiki: {{namespace: Würfel, url: '{live.url}'}}"})
    live.wiki.store({"start": "Fremd", "wuerfelbecher:start": "Fremd", "wuerfel:neu": "Neu"})
    live("push", "--prune", URL=None)
    live("pull", URL=None)
    assert live.page("start") == "Fremd" and "[[wuerfel:regeln:kampf|Kampf]]" in live.page("wuerfel:start")
    assert {name for name in live.files() if name.startswith("rules/")} == {*BOOK, "rules/neu.md"}


def test_push_warns_of_what_the_wiki_cannot_show_when_it_sends_that_page(live, write_book):
    write_book({"rules/tief.md": "###### Ganz tief\n"})
    assert "export-nearest-form" in live("push") and "export-nearest-form" not in live("push")


def test_the_password_comes_from_a_prompt_without_echo(synced):
    ours, theirs = pty.openpty()
    given = {name: value for name, value in os.environ.items() if not name.startswith("REGELWERK_WIKI")}
    program = "from regelwerk.cli.main import main; main()"
    with subprocess.Popen(
        [sys.executable, "-c", program, "-C", synced.root, "wiki", "diff"],
        env=given | {"REGELWERK_WIKI_URL": synced.url, "PYTHONUTF8": "1"},
        **dict.fromkeys(("stdin", "stdout", "stderr"), theirs),
        start_new_session=True,
    ) as process:
        os.close(theirs)
        shown, deadline = b"", time.monotonic() + 120
        for question, answer in ((b"Your name", "autorin"), (b"Password of autorin", PASSWORD), (b"differences", "")):
            while question not in shown:
                shown += os.read(ours, 1000)
            while answer == PASSWORD and termios.tcgetattr(ours)[3] & termios.ECHO:
                assert time.monotonic() < deadline, "the echo stays on"
                time.sleep(0.01)
            os.write(ours, f"{answer}\n".encode())
    os.close(ours)
    assert process.returncode == 0 and PASSWORD.encode() not in shown


def test_another_wiki_has_a_state_of_its_own(synced, make_wiki):
    other = make_wiki()
    other.open_api()
    other.store({"start": "Etwas anderes"})
    with other.serving() as url:
        shown = synced("push", "--prune", URL=url, code=1)
    assert "wiki-other-address" in shown and "created  regeln:kampf" in shown
    assert other.page_file("start").read_text() == "Etwas anderes"
    assert "no differences" in synced("diff", URL=synced.url + "doku.php?id=start")


def test_a_push_keeps_an_edit_of_the_wiki_that_only_changed_the_spelling(synced):
    synced.edit("regeln:kampf", "Meter dauern", "Meter\ndauern")
    synced.change(PATH, "heute", "immer")
    synced("push")
    assert "Meter\ndauern" in synced.page("regeln:kampf") and "für immer" in synced.page("regeln:kampf")


def test_the_summary_of_a_pull_counts_conflicts(synced):
    synced.edit("regeln:kampf", "heute", "morgen")
    synced.change(PATH, "heute", "immer")
    assert synced("pull", code=1).endswith(": 1 conflict. 1 error.\n")


def test_a_comment_does_not_go_with_its_paragraph_unasked(synced):
    synced.change(PATH, "heute.", "heute. <!-- Er ist der Mörder. -->")
    synced("push")
    synced.edit("regeln:kampf", "Schluss für heute.", "")
    assert "wiki-conflict" in synced("pull", code=1) and "Mörder" in synced.file(PATH)


def test_restore_overwrites_no_edit(synced):
    synced.edit("regeln:kampf", "heute", "morgen")
    assert "changed in the wiki" in synced("push", "--restore") and "morgen" in synced.page("regeln:kampf")


def test_a_file_deleted_in_the_wiki_goes_only_with_prune(live, write_book):
    write_book({"rules/a.pdf": pdf("1")})
    live("push")
    (live.wiki.data / "media/a.pdf").unlink()
    assert "deleted in the wiki" in live("pull") and "rules/a.pdf" in live.files()
    assert "deleted  rules/a.pdf" in live("pull", "--prune") and "rules/a.pdf" not in live.files()


def test_a_file_is_sent_before_its_page_and_deleted_after_it(live, write_book):
    write_book({"rules/a.md": "[Bogen](alt.pdf)", "rules/alt.pdf": pdf("1")})
    live("push")
    (live.root / "rules/alt.pdf").unlink()
    write_book({"rules/a.md": "[Bogen](neu.pdf)", "rules/neu.pdf": pdf("2")})
    assert live("push", "--prune").startswith("created  neu.pdf\nupdated  a\ndeleted  alt.pdf\n")


def test_an_excluded_page_is_not_called_empty(synced, write_book):
    write_book({"mkdocs.yml": "exclude_docs: regeln/"})
    assert "regeln:kampf  (excluded in the book" in synced("push")


def test_a_clash_in_one_paragraph_of_a_box_holds_for_the_whole_box(live, write_book):
    write_book({"rules/a.md": "<div>\n<p>Erst kommt der Hieb.</p>\n<p>Dann folgt die Parade.</p>\n</div>\n"})
    live("push")
    live.change("rules/a.md", "Hieb", "Stich")
    live.edit("a", "Hieb", "Stoß")
    live.edit("a", "Parade", "Flucht")
    live("pull", code=1)
    assert all(word in live.file("rules/a.md") for word in ("Stich", "Stoß", "Flucht"))
