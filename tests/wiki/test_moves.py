"""Pages that co-authors rename, and blocks that they carry to another page, in a real DokuWiki."""

import pytest

KAMPF = """
    ---
    tags: [kampf]
    ---
    # Kampf

    Wer kämpft, braucht [Waffen](waffen.md) und eine ruhige Hand.

    <!-- noch prüfen -->

    ## Tempo

    ```rules
    grundzeit = 4
    ```

    Ein Hieb dauert [4 IP]{= grundzeit}, mit [Öl][oel] nicht länger[^öl].

    ```table
    name: gangart
    file: gangart.csv
    ```

    ## Flucht

    Wer flieht, lässt seinen Schild zurück und schaut sich nicht um.

    [oel]: waffen.md#oel

    [^öl]: Auch nicht im Regen.
    """
BOOK = {
    "mkdocs.yml": "nav: [index.md, regeln/kampf.md, regeln/waffen.md]\n",
    "rules/index.md": "# Übersicht\n\nZum [Kampf](regeln/kampf.md), und zur [Flucht](regeln/kampf.md#flucht).\n",
    "rules/regeln/kampf.md": KAMPF,
    "rules/regeln/gangart.csv": "Gangart,IP\ngehen,3\n",
    "rules/regeln/waffen.md": "# Waffen\n\nSie helfen im [Kampf](kampf.md)[^1].\n\n## Öl\n\nEs pflegt.\n\n[^1]: Oft.\n",
    "proposals/01-mut.md": """
        ---
        title: Mut
        status: offen
        ---

        ```patch
        page: regeln/kampf.md
        section: Flucht
        do: substitute
        old: Schild
        new: Helm
        ```
        """,
}
OLD, WAFFEN = "rules/regeln/kampf.md", "rules/regeln/waffen.md"


@pytest.fixture
def synced(live, write_book):
    write_book(BOOK)
    live("push")
    return live


def rename(live, old, new, *edits):
    text = live.page(old)
    for before, after in edits:
        assert before in text
        text = text.replace(before, after)
    live.save(new, text)
    live.save(old, "")


def cut_tempo(live, instead=""):
    text = live.page("regeln:kampf")
    section = text[text.index("===== Tempo") : text.index("===== Flucht")]
    live.save("regeln:kampf", text.replace(section, instead))
    return section


def assert_settles(live, run):
    """The book holds, and one push brings both sides in step."""
    checked = run(live.root, "check")
    assert checked.exit_code == 0 and "warning" not in checked.output, checked.output
    before = live.files()
    assert ": nothing." in live("pull") and live.files() == before
    live("push")
    assert "no differences" in live("diff")


@pytest.mark.parametrize("options", [(), ("--prune",)])
def test_a_renamed_page_moves_with_all_that_points_at_it(synced, run, options):
    before = synced.files()
    rename(synced, "regeln:kampf", "regeln:gefecht")
    assert "moved    rules/regeln/gefecht.md" in synced("pull", "--dry-run", *options) and synced.files() == before
    shown = synced("pull", *options)
    assert f"moved    rules/regeln/gefecht.md  (was {OLD})" in shown and "updated  proposals/01-mut.md" in shown
    assert synced.files()["rules/regeln/gefecht.md"] == before[OLD] and OLD not in synced.files()
    for name in ("mkdocs.yml", "rules/index.md", WAFFEN, "proposals/01-mut.md"):
        assert synced.files()[name] == before[name].replace(b"kampf.md", b"gefecht.md")
    assert_settles(synced, run)
    assert "[[regeln:gefecht|Kampf]]" in synced.page("start") and synced.page("regeln:kampf") is None


def test_a_rename_into_another_namespace_with_edits_on_both_sides(synced, run):
    synced.change(OLD, "nicht um", "nie um")
    before = synced.file(OLD)
    synced.save("nah:ringen", "====== Ringen ======\n\nNach dem [[regeln:kampf|Kampf]].")
    rename(
        synced, "regeln:kampf", "nah:gefecht", ("= Kampf =", "= Gefecht ="), ("Hand.", "Hand zum [[ringen|Ringen]].")
    )
    synced.edit("start", "[[regeln:kampf|Kampf]]", "[[nah:gefecht|Gefecht]]")
    synced("pull")
    assert synced.file("rules/nah/gefecht.md") == (
        before.replace("# Kampf", "# Gefecht")
        .replace("Hand.", "Hand zum [Ringen](ringen.md).")
        .replace("waffen.md", "../regeln/waffen.md")
        .replace("gangart.csv", "../regeln/gangart.csv")
    )
    assert "[Gefecht](nah/gefecht.md), und zur [Flucht](nah/gefecht.md#flucht)" in synced.file("rules/index.md")
    assert "[Kampf](gefecht.md)" in synced.file("rules/nah/ringen.md")
    assert_settles(synced, run)
    assert "[[regeln:waffen|Waffen]]" in synced.page("nah:gefecht")


def test_a_whole_namespace_is_renamed(synced, run):
    before = synced.files()
    for name in ("kampf", "waffen"):
        rename(synced, f"regeln:{name}", f"spiel:{name}")
    assert "2 moved" in synced("pull")
    assert synced.files()["rules/spiel/waffen.md"] == before[WAFFEN]
    assert synced.files()["rules/spiel/kampf.md"] == before[OLD].replace(b"file: ", b"file: ../regeln/")
    assert_settles(synced, run)


def test_a_conflict_on_a_renamed_page_is_reported_at_its_new_place(synced):
    synced.change(OLD, "ruhige", "starke")
    rename(synced, "regeln:kampf", "regeln:gefecht", ("ruhige", "flinke"))
    assert "rules/regeln/gefecht.md:6:1: error[wiki-conflict]" in synced("pull", code=1)
    assert all(word in synced.file("rules/regeln/gefecht.md") for word in ("starke", "flinke", "grundzeit = 4"))


def test_a_rename_waits_for_an_earlier_conflict(synced):
    synced.change(OLD, "ruhige", "starke")
    synced.edit("regeln:kampf", "ruhige", "flinke")
    synced("pull", code=1)
    rename(synced, "regeln:kampf", "regeln:gefecht")
    synced("pull", "--prune", code=1)
    assert "rules/regeln/gefecht.md" not in synced.files()
    synced.settle(OLD)
    settled = synced.file(OLD)
    synced("pull")
    assert synced.file("rules/regeln/gefecht.md") == settled


@pytest.mark.parametrize("is_touched", [False, True])
def test_a_pull_between_copying_and_deleting(synced, is_touched):
    before, new = synced.file(OLD), "rules/regeln/gefecht.md"
    synced.save("regeln:gefecht", synced.page("regeln:kampf"))
    synced("pull")
    synced.save("regeln:kampf", "")
    if is_touched:
        synced.change(new, "## Flucht", "<!-- meins -->\n\n## Flucht")
        assert "wiki-not-pruned" in synced("pull", "--prune", code=1)
        assert synced.file(OLD) == before and "meins" in synced.file(new)
    else:
        synced("pull", "--prune")
        assert synced.file(new) == before and OLD not in synced.files()


def test_a_new_page_from_the_same_template_is_no_rename(live, write_book):
    form = "Dieses Wesen lebt in Höhlen, jagt bei Nacht und greift nur im Rudel an. Stärke {}."
    write_book({f"rules/{name}.md": f"# {name}\n\n{form.format(len(name))}\n" for name in ("ork", "troll")})
    live("push")
    live.save("ork", "")
    live.save("goblin", f"====== goblin ======\n\n{form.format(1)}")
    shown = live("pull")
    assert "created  rules/goblin.md" in shown and "waiting  rules/ork.md" in shown


def test_a_file_in_the_way_of_a_rename_changes_nothing(synced, write_book):
    write_book({"rules/nah": "kein Ordner"})
    rename(synced, "regeln:kampf", "nah:kampf")
    before = synced.files()
    assert "wiki-in-the-way" in synced("pull", "--prune", code=1) and synced.files() == before


@pytest.mark.parametrize(
    "matter", ["```rules\na = 1\n```", "Es sind [2]{= 1 + 1}.", "Text.\n\n<!-- Er ist der Mörder. -->"]
)
def test_prune_keeps_a_page_that_holds_more_than_the_wiki_had(live, write_book, matter):
    write_book({"rules/a.md": f"# A\n\n{matter}\n"})
    live("push")
    live.save("a", "")
    before = live.files()
    assert "wiki-not-pruned" in live("pull", "--prune", code=1) and live.files() == before
    (live.root / "rules/a.md").unlink()
    assert ": nothing." in live("pull", "--prune")


@pytest.mark.parametrize("instead", ["", "Das Tempo steht jetzt bei den Waffen.\n\n"])
def test_a_section_takes_its_rules_to_another_page(synced, run, instead):
    synced.save("regeln:waffen", synced.page("regeln:waffen") + "\n\n" + cut_tempo(synced, instead))
    assert "warning" not in synced("pull")
    assert "grundzeit" not in synced.file(OLD) and "Regen" not in synced.file(OLD) and instead in synced.file(OLD)
    assert synced.file(WAFFEN).endswith(
        "Es pflegt.\n\n## Tempo\n\n```rules\ngrundzeit = 4\n```\n\n"
        "Ein Hieb dauert [4 IP]{= grundzeit}, mit [Öl](waffen.md#oel) nicht länger[^2].\n\n"
        "```table\nname: gangart\nfile: gangart.csv\n```\n\n[^1]: Oft.\n\n[^2]: Auch nicht im Regen.\n"
    )
    assert_settles(synced, run)


def test_a_section_becomes_a_page_in_another_namespace(synced, run):
    synced.save("zeit:tempo", cut_tempo(synced).replace("=====", "======"))
    synced("pull")
    text = synced.file("rules/zeit/tempo.md")
    assert text.startswith("# Tempo\n\n```rules\ngrundzeit = 4\n```\n\nEin Hieb dauert [4 IP]{= grundzeit}")
    assert "[Öl](../regeln/waffen.md#oel)" in text and "file: ../regeln/gangart.csv" in text
    assert_settles(synced, run)


def test_a_rule_that_was_edited_on_its_way_stays_as_a_conflict(synced):
    section = cut_tempo(synced)
    synced.save("regeln:waffen", synced.page("regeln:waffen") + "\n\n" + section.replace("gehen", "laufen"))
    synced("pull", code=1)
    assert "file: gangart.csv" in synced.file(OLD) and "grundzeit = 4" not in synced.file(OLD)
    assert "laufen" in synced.file(WAFFEN) and "```rules\ngrundzeit = 4" in synced.file(WAFFEN)


@pytest.mark.parametrize("options", [(), ("--prune",)])
def test_the_rules_of_a_deleted_page_follow_their_text(live, write_book, options):
    write_book({"rules/a.md": "# A\n\nVorweg.\n\n```rules\nx = 1\n```\n", "rules/b.md": "# B\n\nDanach.\n"})
    live("push")
    live.save("b", live.page("b") + "\n" + live.page("a").partition("Vorweg.")[2])
    live.save("a", "")
    live("pull", *options)
    assert live.file("rules/b.md") == "# B\n\nDanach.\n\n```rules\nx = 1\n```\n"
    if not options:
        assert live.file("rules/a.md") == "# A\n\nVorweg.\n"
        live("pull", "--prune")
    assert "rules/a.md" not in live.files()


def test_an_edit_that_comes_to_equal_a_deleted_claim_does_not_get_it(live, write_book):
    write_book({"rules/a.md": "# A\n\nDas kostet 3 Gold.\n", "rules/b.md": "# B\n\nDas kostet [4]{= 2 + 2} Gold.\n"})
    live("push")
    live.edit("a", "3", "4")
    live.edit("b", "Das kostet 4 Gold.", "")
    assert "wiki-claim-removed" in live("pull")
    assert live.file("rules/a.md") == "# A\n\nDas kostet 4 Gold.\n"


def test_a_page_that_is_split_in_two_moves_only_once(live, write_book):
    first, second = (" ".join(f"{word}{n}" for n in range(size)) for word, size in (("Hieb", 31), ("Stich", 30)))
    write_book({"rules/a.md": f"{first}\n\n{second}\n"})
    live("push")
    live.save("hieb", first)
    live.save("stich", second)
    live.save("a", "")
    assert "1 created, 1 moved" in live("pull")
    assert (live.file("rules/hieb.md"), live.file("rules/stich.md")) == (first + "\n", second + "\n")
