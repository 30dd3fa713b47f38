import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from regelwerk.document import tree
from regelwerk.document.diagnostics import BookError
from regelwerk.document.source import Source
from regelwerk.document.walk import find, plain_text
from regelwerk.markdown.reader import read_markdown

LINK = "[Größe](ziel.md#ä)"
CONTAINERS = [
    "Text {}",
    "## Über {} ##",
    "Über {}\n===",
    "- eins\n\n  zwei\n  drei {}",
    "1. a\n\t- b {}",
    "> > Zitat\nfaul {}",
    '!!! note "Titel {}"\n    Text',
    "!!! note\n\n\n    Text {}",
    "| a | b |\n|---|---|\n| x \\| `y|z` | {} |",
    "Fuß[^1]\n\n[^1]: Note {}",
    "**fett _kursiv {}_**",
]


def read(text):
    return read_markdown(Source("seite.md", text))


@pytest.mark.parametrize("container", CONTAINERS)
def test_a_link_knows_where_its_target_stands(container):
    text = "---\ntitle: x\n---\n\n" + container.replace("{}", LINK)
    [link] = find(read(text).document, tree.Link)
    assert (text[slice(*link.span)], text[slice(*link.target_span)]) == (LINK, "ziel.md#ä")


@pytest.mark.parametrize("text", ['[a](<z 1.md> "x](y")', "[a][b]\n\n[b]: <z 1.md>", "![a]( <z 1.md> )"])
def test_other_forms_of_target(text):
    [node] = read(text).document.children[0].children
    assert node.target == text[slice(*node.target_span)] == "z 1.md"


@pytest.mark.parametrize(
    "text",
    [
        "``` example\n>>> 1\n```",
        "```Example\n>>> 1\n```",
        "~~~example\n>>> 1\n~~~",
        "- a\n\n  ```example\n  >>> 1\n  ```",
        "> ```example\n> >>> 1\n> ```",
        "!!! tip\n\n\n    ```example\n    >>> 1\n    ```",
    ],
)
def test_executable_fences_are_found_wherever_they_stand(text):
    source = Source("seite.md", text)
    [block] = find(read_markdown(source).document, tree.Executable)
    place = block.body(source).locate(4)
    assert (block.kind, block.text, place.line_text[place.column - 1]) == ("example", ">>> 1", "1")


@pytest.mark.parametrize(
    ("text", "code", "severity"),
    [
        ("```exmaple\n>>> 1\n```", "markdown-fence-label", "warning"),
        ("    ```example\n    >>> 1\n    ```", "markdown-fence-label", "warning"),
        ("```example\n>>> 1\n", "markdown-open-fence", "warning"),
        ("[2]{= grundzeit", "markdown-broken-claim", "error"),
        ("<div>\n[3]{= 1 + 1}\n</div>", "markdown-broken-claim", "error"),
        ("[Waffen](Große Waffen.md)", "markdown-broken-link", "warning"),
        ("Text[^1]", "markdown-footnote", "error"),
        ("[^1]: Niemand verweist darauf.", "markdown-footnote", "warning"),
    ],
)
def test_what_would_be_silently_skipped_is_reported(text, code, severity):
    assert [(found.code, found.severity) for found in read(text).problems] == [(code, severity)]


@pytest.mark.parametrize("label", ["python", "yaml", "text", "ruby", "bash", "json", "toml", "diff", "rust", "batch"])
def test_ordinary_fence_labels_raise_no_alarm(label):
    assert read(f"```{label}\nx\n```").problems == ()


def test_a_row_with_more_cells_keeps_them():
    reading = read("| a |\n|---|\n| 1 | zwei |")
    assert plain_text(reading.document.children) == "a 1 zwei"
    assert [found.code for found in reading.problems] == ["markdown-extra-cells"]


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("name: Feuerball\nlevel: 3\n\n# Feuerball", "Feuerball"),
        ("Beispiel: Brakk greift an.\n\n# Kampf", "Beispiel: Brakk greift an. Kampf"),
        ("---\n\nNur Text\n\n---\n", "Nur Text"),
    ],
)
def test_metadata_is_told_from_text(text, shown):
    assert plain_text(read(text).document.children) == shown


@pytest.mark.parametrize("text", ["> " * 500 + "tief", "- " * 500 + "tief", "*" * 500 + "tief" + "*" * 500])
def test_too_deep_is_refused_and_not_dropped(text):
    with pytest.raises(BookError, match="nested more than"):
        read(text)


PIECES = ["[", "]", "(", ")", "![", "](a.md)", "{= x}", "{#i}", "`", "*", "|", "\\", "\n", "\n\n", "> ", "- ", "\t"]
PIECES += ["ä", " ", "```rules\n", "|-|\n", "!!! tip\n", "    ", "[^1]", ": ", "# ", "<b>", "<", ">", "---\n"]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_spans_lead_to_the_text_they_stand_for(text):
    document = read(text).document
    for claim in find(document, tree.Claim):
        assert text[claim.span.start] + text[claim.span.end - 1] == "[}"
    for link in find(document, tree.Link):
        assert link.target != "a.md" or text[slice(*link.target_span)] == "a.md"
    assert all(0 <= block.span.start <= block.span.end <= len(text) for block in document.children)
