import pytest

from regelwerk.document import tree
from regelwerk.document.walk import plain_text
from regelwerk.dokuwiki.fallback import shown_blocks, shown_inlines
from regelwerk.dokuwiki.interwiki import url_of


@pytest.mark.parametrize(
    ("markup", "shown"),
    [
        (":-)", "🙂"),
        ("...", "…"),
        ("<WRAP tip>", ""),
        ("{{page>x}}", ""),
        ("[[:anderswo:Größe]]", "Größe"),
        ("[[:anderswo:x|Maße]]", "Maße"),
        ("<m>ä^2</m>", "ä^2"),
        ("<code>ö</code>", "ö"),
        ("$$ä^2$$", "ä^2"),
        ("\n  - ", "•"),
    ],
)
def test_what_readers_see_of_raw_markup(markup, shown):
    assert plain_text(shown_inlines(tree.Raw("dokuwiki", markup))) == shown


def test_a_raw_block_is_shown_as_code():
    assert shown_blocks(tree.RawBlock("dokuwiki", "| ä |")) == (tree.CodeBlock("| ä |"),)


def test_interwiki_links():
    assert url_of("wpde>Würfel (Spiel)#a") == "https://de.wikipedia.org/wiki/W%C3%BCrfel%20(Spiel)#a"
    assert url_of("eigenes>x") is None
