"""Pages that are renamed with the move plugin. On a wiki without it, the tests make its edits in the edit form."""

import pytest

KAMPF = """# Kampf

Wer kämpft, braucht [Waffen](waffen.md) und den [Bogen](bogen.pdf).

```rules
grundzeit = 4
```

Ein Hieb dauert [4 IP]{= grundzeit}.

## Flucht

Wer flieht, lässt seinen Schild zurück und schaut sich nicht um.
"""
BOOK = {
    "rules/index.md": "# Start\n\nZur [Flucht](regeln/kampf.md#flucht), zum [kampf](regeln/kampf.md): [2]{= 1 + 1}.\n",
    "rules/regeln/kampf.md": KAMPF,
    "rules/regeln/waffen.md": "# Waffen\n\nFür den [Kampf](kampf.md).\n\n`{{page>kampf#flucht}}`{=dokuwiki}\n",
    "rules/regeln/bogen.pdf": "%PDF-1.4",
}


@pytest.fixture
def pushed(live, write_book):
    write_book(BOOK)
    live("push")
    return live


def rename(live, new_id, with_media=False):
    coauthor, text = live.coauthor(), live.page("regeln:kampf")
    if coauthor.rename("regeln:kampf", new_id, with_media):
        return
    if not new_id.startswith("regeln:"):
        text = text.replace("[[waffen", "[[regeln:waffen")
        text = text if with_media else text.replace("{{bogen", "{{regeln:bogen")
    if with_media:
        (live.wiki.data / "media/spiel").mkdir()
        (live.wiki.data / "media/regeln/bogen.pdf").rename(live.wiki.data / "media/spiel/bogen.pdf")
    coauthor.save(new_id, text)
    coauthor.save("regeln:kampf", "")
    coauthor.save("start", live.page("start").replace("regeln:kampf", new_id))
    coauthor.save(
        "regeln:waffen", live.page("regeln:waffen").replace("[kampf", f"[{new_id}").replace(">kampf", f">{new_id}")
    )


@pytest.mark.parametrize(
    ("new_id", "with_media", "to_waffen", "to_bogen"),
    [
        ("regeln:gefecht", False, "waffen.md", "bogen.pdf"),
        ("spiel:gefecht", False, "../regeln/waffen.md", "../regeln/bogen.pdf"),
        ("spiel:gefecht", True, "../regeln/waffen.md", "bogen.pdf"),
    ],
)
def test_the_file_moves_and_all_links_hold(pushed, run, new_id, with_media, to_waffen, to_bogen):
    rename(pushed, new_id, with_media)
    name = new_id.replace(":", "/") + ".md"
    assert f"moved    rules/{name}" in pushed("sync", "--prune")
    assert pushed.file(f"rules/{name}") == KAMPF.replace("waffen.md", to_waffen).replace("bogen.pdf", to_bogen)
    assert f"[Flucht]({name}#flucht), zum [gefecht]({name}): [2]{{= 1 + 1}}" in pushed.file("rules/index.md")
    assert "gefecht#flucht}}" in pushed.file("rules/regeln/waffen.md")
    shown = pushed.wiki.render({one: pushed.page(one) for one in ("start", new_id, "regeln:waffen")})
    assert "wikilink2" not in shown["start"] + shown[new_id]
    assert "warning" not in run(pushed.root, "check").output and "no differences" in pushed("diff")


def test_a_page_that_was_rewritten_since_is_known_by_its_history(pushed):
    rename(pushed, "regeln:gefecht")
    old = "Wer flieht, lässt seinen Schild zurück und schaut sich nicht um."
    new = " ".join(f"Regel {number} gilt am {number}. Tag." for number in range(30))
    pushed.coauthor().edit("regeln:gefecht", old, new)
    assert "moved    rules/regeln/gefecht.md" in pushed("pull")
    assert pushed.file("rules/regeln/gefecht.md") == KAMPF.replace(old, new)


def test_links_and_includes_follow_a_renamed_heading(pushed, write_book, run):
    write_book({"rules/a.md": "[Flucht](regeln/waffen.md#flucht)\n"})
    pushed("push")
    pushed.coauthor().edit("regeln:kampf", "== Flucht ==", "== Rückzug ==")
    pushed("sync")
    assert "[Flucht](regeln/kampf.md#rueckzug)" in pushed.file("rules/index.md")
    assert "[[regeln:kampf#rueckzug|Flucht]]" in pushed.page("start")
    assert "{{page>kampf#rueckzug}}" in pushed.page("regeln:waffen")
    assert pushed.page("a") == "[[regeln:waffen#rueckzug|Flucht]]\n"
    assert "warning" not in run(pushed.root, "check").output
