"""What differs between the versions and settings of DokuWiki. Each test runs on all, and says what each does."""

import pytest

from real_wiki import YEAR
from wiki_html import outline

KAMPF = "# Kampf\n\nErster Absatz.\n\nEin Hieb dauert [4 IP]{= 2 + 2}.\n\n## Größe und Maß\n\nLetzter Absatz.\n"


@pytest.fixture
def fresh(live, write_book):
    write_book({"rules/kampf.md": KAMPF, "rules/große axt.md": "# Axt\n\n[Maß](<kampf.md#Größe und Maß>)\n"})
    return live


def settings(wiki):
    return {"mkdocs.yml": f"plugins: [{{regelwerk: {{wiki: {{{wiki}}}}}}}]"}


def stored(live):
    """Pages, media, history, locks and drafts."""
    folders = ("pages", "media", "attic", "meta", "locks")
    found = [*(one for name in folders for one in (live.wiki.data / name).rglob("*")), *live.wiki.data.rglob("*.draft")]
    return [path.name for path in found if path.is_file() and not path.name.startswith("_")]


def test_pages_that_are_hidden_or_not_indexed_are_seen(fresh):
    fresh.wiki.configure(hidepages="^:(kampf|intern:)")
    fresh("push")
    fresh.wiki.store({"a:b:c:kopiert": "Von Hand kopiert"})
    fresh.coauthor().save("intern:plan", "Versteckt")
    fresh.coauthor().edit("kampf", "Erster", "Oberster")
    assert "2 created, 1 updated" in fresh("pull")
    assert "no differences" in fresh("diff")


@pytest.mark.parametrize("login", [{}, {"USER": None, "PASSWORD": None}])
def test_remoteuser_at_its_default(fresh, login):
    fresh.wiki.configure(remoteuser="!!not set!!")
    shown = fresh("push", code=1, **login)
    assert ("needs a login" if login and YEAR < 2024 else "setting `remoteuser`") in shown


def test_a_token_signs_in_since_2024(fresh):
    login = {"USER": None, "PASSWORD": None, "TOKEN": fresh.wiki.token("autorin") or "abc"}
    if YEAR < 2024:
        assert "knows no tokens" in fresh("push", code=1, **login)
        return
    shown = fresh("push", **login)
    assert "2 created" in shown and login["TOKEN"] not in shown
    assert "\tautorin\t" in (fresh.wiki.data / "meta/kampf.changes").read_text()
    fresh.coauthor().edit("kampf", "Erster", "Oberster")
    assert "1 updated" in fresh("pull", **login)
    assert "remoteuser" in fresh("diff", code=1, **login | {"TOKEN": fresh.wiki.token("gast")})


def test_a_forbidden_type_of_file(fresh, write_book):
    write_book({"rules/a.md": "[Werte](werte.xyz)", "rules/werte.xyz": "1"})
    assert "wiki-media-refused" in fresh("push", code=1) and fresh.page("a")


def test_a_file_that_the_wiki_still_uses(fresh, write_book):
    write_book({"rules/bogen.pdf": "%PDF-1.4"})
    fresh("push")
    fresh.save("notiz", "{{bogen.pdf}}")
    (fresh.root / "rules/bogen.pdf").unlink()
    assert "wiki-media-refused" in fresh("push", "--prune", code=1)


@pytest.mark.parametrize(
    ("typed", "since_2026", "before"),
    [
        ("Eins // zwei.", "Eins // zwei.", None),
        ("**Dauer: ** 3", "\\*\\*Dauer: \\*\\* 3", "<b>Dauer: </b> 3"),
        ("> Merke:\n>   * eins\n>   * zwei", "> Merke:\n>\n> - eins\n> - zwei", "> Merke:\\\n> \\* eins\\\n> \\* zwei"),
        (" ----", "—-", "---"),
        ("---- ", "—-", "---"),
        (" > 3 Meter", "\\> 3 Meter", "\\> 3 Meter"),
        ("Es gilt == a ==", "Es gilt == a ==", "Es gilt\n\n##### a"),
    ],
)
def test_an_edit_is_read_as_that_wiki_shows_it(fresh, typed, since_2026, before):
    fresh("push")
    fresh.coauthor().edit("kampf", "Erster Absatz.", typed)
    shown = outline(fresh.wiki.render({"kampf": fresh.page("kampf")})["kampf"])
    if (expected := since_2026 if YEAR >= 2026 else before) is None:
        assert "<em>" in shown and "<h2>" not in shown  # it runs on to the end of the page
        return
    fresh("pull")
    assert fresh.file("rules/kampf.md") == KAMPF.replace("Erster Absatz.", expected)
    assert "no differences" in fresh("diff")


def test_a_list_in_a_quote_stays_there_since_2026(live, write_book):
    write_book({"rules/a.md": "> Merke:\n>\n> - eins\n> - zwei\n>\n> Ende.\n"})
    assert ("export-nearest-form" in live("push")) == (YEAR < 2026)
    assert (outline(live.wiki.render({"a": live.page("a")})["a"]).count("<blockquote>") == 1) == (YEAR >= 2026)
    live.coauthor().edit("a", "zwei", "drei")
    live("pull")
    assert "> - drei\n" in live.file("rules/a.md")


@pytest.mark.parametrize("command", ["push", "pull", "sync"])
@pytest.mark.parametrize("syntax", ["md", "md+dw"])
def test_a_wiki_that_reads_markdown_is_refused(fresh, syntax, command):
    fresh.wiki.configure(syntax=syntax)
    shown = fresh(command, code=int(YEAR >= 2026))
    assert (f"`syntax` is `{syntax}`" in shown) == (YEAR >= 2026)
    assert YEAR < 2026 or (not stored(fresh) and len(fresh.files()) == 2)


def test_a_wiki_that_also_reads_markdown_is_a_warning(fresh):
    fresh.wiki.configure(syntax="dw+md")
    assert ("warning[wiki-syntax]" in fresh("push")) == (YEAR >= 2026)


@pytest.mark.parametrize(
    ("key", "value", "page_id", "anchor"),
    [
        ("deaccent", 0, "große_axt", "größe_und_maß"),
        ("deaccent", 2, "grosse_axt", "grosse_und_mass"),
        ("sepchar", "-", "grosse-axt", "groesse-und-mass"),
    ],
)
def test_other_ids_are_said_first_and_can_be_followed(fresh, write_book, key, value, page_id, anchor):
    fresh.wiki.configure(**{key: value})
    shown = fresh("push", code=1)
    assert f"`{key}` is `{value}`" in shown and not stored(fresh) and len(fresh.files()) == 2
    write_book(settings(shown.partition("Put `")[2].partition("`")[0]))
    assert "warning" not in fresh("push") and "no differences" in fresh("diff")
    assert f'#{anchor}" class="wikilink1"' in fresh.coauthor().view(page_id)
    assert f'id="{anchor}"' in fresh.coauthor().view("kampf")


def test_other_settings_for_links_are_a_warning_at_first_contact(fresh, write_book):
    write_book(settings("namespace: spiel"))
    fresh.wiki.configure(useslash=1, start="home")
    shown = fresh("push")
    assert "`useslash: true`" in shown and "`start: home`" in shown and "2 created" in shown
    assert "warning" not in fresh("push")


def test_someone_who_may_only_read_learns_of_other_ids_too(fresh):
    (fresh.wiki.conf / "acl.auth.php").write_text("* @user 1\n")
    fresh.wiki.configure(deaccent=0)
    assert "`deaccent: 0`" in fresh("pull", code=1)
