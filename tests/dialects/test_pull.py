"""Each case exports a page, edits the wiki text as a co-author would, and merges it back."""

import pytest

from regelwerk.wiki.markup import export_page
from regelwerk.wiki.merge.page import PageMerge

OTHERS = {
    "Regeln/Waffen.md": "# Waffen\n\n## Großer Dolch\n\nSpitz. ^a1\n",
    "Regeln/Magie.md": "# Magie\n",
    "k.png": b"",
}
VAULT = """\
# Kampf

Nimm [[Waffen]] oder den [[Waffen#Großer Dolch|Dolch]] mit. %%Er ist vergiftet.%%
Das ==zählt== doppelt, siehe [[Waffen#^a1]]. ^regel

> [!warning] Gift
> Es wirkt sofort.

| Was | Bild |
|---|---|
| [[Waffen\\|Liste]] | ![[k.png\\|20]] |

%%Mörder%%

Schluss.
"""
SITE = "# Kampf\n{: .no_toc }\n\nNimm [Waffen]({{ site.baseurl }}/Regeln/Waffen/) mit.\n{: .fs-6 }\n"
PRINTED = "# Kampf {-}\n\nNimm Gift\\index{Gift} mit.\n\nW6   Beute\n---- ------\n1-3  Gold\n4-6  Silber\n\n\\newpage\n"


@pytest.mark.parametrize(
    ("page", "in_wiki", "in_book"),
    [
        (VAULT, ("Nimm", "Bring"), None),
        (VAULT, ("doppelt", "dreifach"), None),
        (VAULT, ("|Dolch]]", "|Stahl]]"), None),
        (VAULT, ("sofort", "später"), None),
        (VAULT, ("Liste", "Alle"), None),
        (VAULT, ("Schluss.", "Lies [[regeln:magie|Magie]]."), ("Schluss.", "Lies [[Magie]].")),
        (VAULT, ("Schluss.", "Schluss.\n\n[[regeln:magie#magie|Da]]"), ("Schluss.", "Schluss.\n\n[[Magie#Magie|Da]]")),
        (VAULT, ("regeln:waffen|Waffen]] oder", "regeln:magie|Magie]] oder"), ("[[Waffen]]", "[[Magie]]")),
        (SITE, ("Nimm", "Bring"), None),
        (SITE, ("Kampf", "Gefecht"), None),
        (SITE, ("|Waffen]]", "|Gerät]]"), ("[Waffen]", "[Gerät]")),
        (PRINTED, ("Nimm", "Bring"), None),
        (PRINTED, ("Kampf", "Gefecht"), None),
        (PRINTED, ("Gold", "Kupfer"), None),
    ],
)
def test_an_edit_arrives_and_all_else_keeps_its_spelling(make_book, page, in_wiki, in_book):
    book = make_book(OTHERS | {"Kampf.md": page})
    base = export_page(book, book.pages["Kampf.md"]).text + "\n"
    assert base.count(in_wiki[0]) == 1
    merged = PageMerge(book, book.pages["Kampf.md"], base, base.replace(*in_wiki)).run()
    assert (merged.text, merged.diagnostics) == (page.replace(*in_book or in_wiki), [])
