import random
from pathlib import Path

import pytest

from regelwerk.document import ids

LINES = (Path(__file__).parents[1] / "data/anchors.tsv").read_text("utf-8").split("\n")[1:]
VECTORS = [line.split("\t") for line in LINES if line]
EXISTING = {"n1:start", "n1:n1", "n1", "n2:n2", "n2", "n3"}


@pytest.mark.parametrize(("kind", "here", "setting", "given", "result"), VECTORS)
def test_vectors_measured_on_dokuwiki(kind, here, setting, given, result):
    key, _, value = setting.partition("=")
    naming = ids.Naming(**{key: int(value)}) if setting else ids.Naming()
    if kind == "link":
        target, _, fragment = given.partition("#")
        target, _, query = target.partition("?")
        page = ids.resolve_id(target, here, EXISTING.__contains__, naming) if target else ""
        assert page + (query and f"&{query}") + (fragment and f"#{ids.anchor_of(fragment, naming)}") == result
    else:
        assert " ".join(ids.unique_anchors(given.split(" ¦ "), naming)) == result


@pytest.mark.parametrize("deaccent", [0, 1, 2])
def test_random_ids_are_cleaned_as_dokuwiki_cleans_them(make_wiki, deaccent):
    rng = random.Random(deaccent)
    texts = ["".join(rng.choices("aZ1äÖßẞé :;._-/&„½Ж\t", k=rng.randint(1, 9))) for _ in range(2000)]
    expected = make_wiki(deaccent=deaccent).each("return cleanID($value);", texts)
    assert [(text, ids.clean_id(text, ids.Naming(deaccent))) for text in texts] == list(
        zip(texts, expected, strict=True)
    )


@pytest.mark.parametrize(
    ("name", "page_id"),
    [("Kampf/Größe.md", "kampf:groesse"), ("index.md", "start"), ("a/index.md", "a:start"), ("a/index_.md", "a:index")],
)
def test_page_ids(name, page_id):
    assert ids.page_id(name) == page_id
