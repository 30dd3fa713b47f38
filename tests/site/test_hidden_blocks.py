import json

import pytest

import regelwerk
from built_site import parse, text, with_class
from regelwerk.document.source import Source
from regelwerk.markdown.reader import read_markdown
from regelwerk.markdown.writer import write_markdown

PAGE = """\
# Tor

```rules hidden
heimlich = 3
```

```table hidden
name: falle
```

| Tür | Gift |
| --- | --- |
| grün | 7 |

Das kostet []{= heimlich + falle[grün].gift}.

```procedure
figure lp = 10  # <b>
move rasten:
  say "{who} schnarcht."
```
"""
PATCH = """\
---
title: Mehr
status: offen
---

```patch
page: tor.md
do: substitute
old: heimlich = 3
new: heimlich = 4
```
"""


def test_hidden_blocks_run_unseen_and_a_procedure_is_folded(write_book, run, tmp_path):
    root = write_book({"rules/tor.md": PAGE, "proposals/01-mehr.md": PATCH})
    result = run(root, "build", "--out", str(tmp_path / "out"))
    assert result.exit_code == 0, result.output
    article = parse((tmp_path / "out/site/tor/index.html").read_text("utf-8")).find(".//article")
    assert "Das kostet 10." in text(article)
    assert not any(word in text(article) for word in ("heimlich", "grün"))
    [listing] = with_class(article, "rw-listing")
    assert (listing.tag, listing.get("open")) == ("details", None)
    assert "".join(listing.find(".//code").itertext()) == PAGE.split("```procedure\n")[1].removesuffix("\n```\n")
    assert [one.text for one in with_class(listing, "k")] == ["figure", "move", "say"]
    index = json.dumps(
        json.loads((tmp_path / "out/site/search/search_index.json").read_text("utf-8")), ensure_ascii=False
    )
    assert "Das kostet" in index
    assert not any(word in index for word in ("schnarcht", "grün"))
    assert "Block, den Leser nicht sehen" in (tmp_path / "out/site/vorschlaege/01-mehr/index.html").read_text("utf-8")


def test_a_hidden_example_still_fails(write_book, run):
    result = run(write_book({"rules/a.md": "```example hidden\n>>> 1 + 1\n3\n```\n"}), "check")
    assert (result.exit_code, "example-failed" in result.output) == (1, True)


def test_hidden_is_written_back():
    document = read_markdown(Source("a.md", PAGE)).document
    assert read_markdown(Source("a.md", write_markdown(document))).document == document
    assert write_markdown(document).count(" hidden\n") == 2


def test_a_procedure_of_another_kind_stays_code(write_book, run):
    result = run(write_book({"rules/a.md": "```procedure\n1. Würfle.\n2. Zieh eine Karte.\n```\n"}), "check")
    assert (result.exit_code, "markdown-fence-label" in result.output) == (0, True)


def proposal(*header, body=""):
    patch = "\n".join(["page: tor.md", *header, *(["---", body] if body else [])])
    return f"---\ntitle: Mehr\nstatus: offen\n---\n\n````patch\n{patch}\n````\n"


@pytest.mark.parametrize(
    ("header", "body", "old", "new"),
    [
        (("block: heimlich", "do: end"), "```rules\nleise = 1\n```", "heimlich = 3", "heimlich = 3\nleise = 1"),
        (("table: falle", "do: replace"), "| Tür | Gift |\n| --- | --- |\n| grün | 9 |", "| 7 |", "| 9 |"),
        (("block: procedure", "do: end"), "```procedure\n  who.lp += 1\n```", '."\n', '."\n  who.lp += 1\n'),
    ],
)
def test_patches_edit_such_blocks_in_place(write_book, header, body, old, new):
    root = write_book({"rules/tor.md": PAGE, "proposals/01-mehr.md": proposal(*header, body=body)})
    book = regelwerk.load(root).with_proposals([1])
    assert book.text("tor.md") == PAGE.replace(old, new)
    assert book.check().diagnostics == ()


def test_the_changed_words_of_a_procedure_are_marked(write_book, run, tmp_path):
    root = write_book(
        {"rules/tor.md": PAGE, "proposals/01-mehr.md": proposal("do: substitute", "old: schnarcht", "new: träumt")}
    )
    assert run(root, "build", "--out", str(tmp_path / "out")).exit_code == 0
    page = parse((tmp_path / "out/site/vorschlaege/01-mehr/index.html").read_text("utf-8"))
    assert [text(one) for listing in with_class(page, "rw-listing") for one in listing.iter("ins")] == ["träumt"]
