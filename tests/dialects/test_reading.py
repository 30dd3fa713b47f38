"""Each tool's syntax reads as the ordinary Markdown beside it."""

import random

import pytest

from regelwerk.document import tree
from regelwerk.document.dialect import Dialect
from regelwerk.document.source import Source
from regelwerk.document.walk import rewrite, walk
from regelwerk.markdown.dialects.masks import MASK, is_unseen
from regelwerk.markdown.reader import read_inline_markdown, read_markdown
from regelwerk.markdown.writer import write_blocks

OBSIDIAN = Dialect(obsidian=True, wikilinks=True)
JEKYLL = Dialect(jekyll=True, variables=(("title", "Klingen"),))
PANDOC = Dialect(pandoc=True, titles=("kampf",))
GITHUB = Dialect(github=True)

CASES = [
    (OBSIDIAN, "[[Waffen]], [[Waffen#Dolch|Dolch]], [[Waffen#^a1]]", None),
    (OBSIDIAN, "![[karte.png|Die Karte|200x100]]\n\n![[Waffen#Dolch]]", None),
    (
        OBSIDIAN,
        "| a |\n|-|\n| [[Waffen|Dolch]] |",
        "| a                 |\n| ----------------- |\n| [[Waffen\\|Dolch]] |",
    ),
    (OBSIDIAN, "| a                 |\n| ----------------- |\n| [[Waffen\\|Dolch]] |", None),
    (OBSIDIAN, "**Waffe:**[[Dolch]]", None),
    (OBSIDIAN, "`[[a]] %%b%%` [[1d6]] [[kampf:waffen]]\n\n```\n%%c%% [[d]]\n```", None),
    (OBSIDIAN, "![Karte|200](karte.png)", "![Karte](karte.png){width=200}"),
    (OBSIDIAN, "Ein Satz. ^a1\n\n- Punkt\n^liste", "Ein Satz. {#^a1}\n\n- Punkt\n\n{#^liste}"),
    (OBSIDIAN, "Er lügt.%%Er ist der Mörder.%%", "Er lügt."),
    (OBSIDIAN, "Vor %%eins\n\n# Mörder\n\n```\nzwei%% nach", "Vor  nach"),
    (OBSIDIAN, "Vor\n%%\nMörder\n%%\n# Nach %%Mörder%%", "Vor\n\n# Nach"),
    (OBSIDIAN, "Vor\n\n%% nie geschlossen\n\nMörder\n", "Vor"),
    (OBSIDIAN, "| a |\n|-|\n| 1 |\n%%| Mörder |%%\n| 2 |", "| a   |\n| --- |\n| 1   |\n| 2   |"),
    (OBSIDIAN, "<div class=x>%%Mörder%%</div>", "<div class=x>          </div>"),
    (OBSIDIAN, "==**Gift:** [[Dolch]]== a == b == c", "<mark>**Gift:** [[Dolch]]</mark> a == b == c"),
    (OBSIDIAN, "> [!warning] *Gift*\n> Es wirkt.\n> - sofort", '!!! warning "*Gift*"\n\n    Es wirkt.\n\n    - sofort'),
    (OBSIDIAN, "> [!tldr]-\n> > [!Regel]+ Innen", '??? abstract\n\n    ???+ regel "Innen"'),
    (GITHUB, "> [!NOTE]\n> Es wirkt.", "!!! note\n\n    Es wirkt."),
    (GITHUB, "> \\[!NOTE] bleibt", "> [!NOTE] bleibt"),
    (JEKYLL, "[a]({{ site.baseurl }}/kampf) ![b]({% link b.png %})", None),
    (JEKYLL, "[a][k]\n\n[k]: {{ '/kampf' | relative_url }}", "[a]({{ '/kampf' | relative_url }})"),
    (JEKYLL, '<a href="{{ "/kampf" | relative_url }}">a</a>', '[a]({{ "/kampf" | relative_url }})'),
    (JEKYLL, "---\ntitle: Kampf\n---\n# {{ page.title }} in {{ site.title }}", "# Kampf in Klingen"),
    (JEKYLL, "# Kampf\n{: .no_toc }\n\n1. TOC\n{:toc}\n\nText{: .fs-6 }", "# Kampf\n\nText"),
    (JEKYLL, "## Parade\n{: #abwehr .rot }\n\nText\n{: #hier}", "## Parade {#abwehr}\n\nText\n\n{#hier}"),
    (JEKYLL, "{: .warning }\nGift\n\n> Rat\n{: .tip }", "!!! warning\n\n    Gift\n\n!!! tip\n\n    Rat"),
    (JEKYLL, "a\n{% comment %}\nMörder\n\n{% endcomment %}\nb{::comment}Mörder{:/}", "a\n\nb"),
    (JEKYLL, "{% raw %}{{ site.title }}{% endraw %} {{ anderes }}", "{{ site.title }} {{ anderes }}"),
    (JEKYLL, "{% highlight python %}\na = 1\n{% endhighlight %}", "```python\na = 1\n```"),
    (
        JEKYLL,
        '{% capture b %}\n- Gift\n{% endcapture %}\n{% include kasten.md body=b title="Rat" %}',
        '!!! note "Rat"\n\n    - Gift',
    ),
    (JEKYLL, '<div markdown="1">\n**fett**\n</div>', '<div markdown="1">\n\n**fett**\n\n</div>'),
    (JEKYLL, '<details>\n<summary id="i">Inhalt</summary>\n- TOC\n{:toc}\n</details>', "{#i}"),
    (JEKYLL, "|---|\n| a |\n|---|\n| 1 |\n|===|\n| 2 |", "| a   |\n| --- |\n| 1   |\n| 2   |"),
    (JEKYLL, "| 1 |\n| 2 |", "|     |\n| --- |\n| 1   |\n| 2   |"),
    (OBSIDIAN, "[[Teil 1: Anfang|dort]]", None),
    (JEKYLL, "Parade\n: Wehrt ab.\n\n  Kostet nichts.", "**Parade**\n\n> Wehrt ab.\n>\n> Kostet nichts."),
    (
        PANDOC,
        "Gift\\index{Gift!\\emph{stark}} wirkt.\n\\newpage\n# Kampf {#k .unnumbered}",
        "Gift wirkt.\n\n# Kampf {#k}",
    ),
    (PANDOC, "# Vorwort {-}\n\n## Gift\\index{Gift}\\label{g}", "# Vorwort\n\n## Gift {#g}"),
    (PANDOC, "\\begin{multicols}{2}\n\\textbf{a *b*}\\ c\n\\end{multicols}", "**a _b_**\u00a0c"),
    (PANDOC, "[Gift]{.smallcaps} [a]{#hier .underline} []{#da}", "Gift {#hier}<u>a</u> {#da}"),
    (PANDOC, "H~2~O, 2^10^, ~~weg~~, `\\relax`{=latex}$a^b^c$", "H<sub>2</sub>O, 2<sup>10</sup>, ~~weg~~, $a^b^c$"),
    (PANDOC, '::: {.warning title="Gift"}\nEs wirkt.\n:::', '!!! warning "Gift"\n\n    Es wirkt.'),
    (PANDOC, "::: columns\n# Kampf\n:::: tip\n- a\n::::\n:::", "# Kampf\n\n!!! tip\n\n    - a"),
    (PANDOC, "```{=latex}\n\\relax\n```\n\n| eins\n| zwei", "eins\\\nzwei"),
    (PANDOC, "[Kampf], [dort][Kampf], [Magie]", "[[#Kampf]], [[#Kampf|dort]], [Magie]"),
    (
        PANDOC,
        "a  b\n-- --\n1  2\n\n: Preise {#tbl:p}",
        "| a   | b   |\n| :-- | :-- |\n| 1   | 2   |\n\n*Preise {#tbl:p}*",
    ),
    (PANDOC, "Text\n\n: Preise\n\n| a |\n|---|\n| 1 |", "Text\n\n*Preise*\n\n| a   |\n| --- |\n| 1   |"),
    (PANDOC, "Titel\n---\n\n---\nText\n\n---\n\n- - -\nmehr", "## Titel\n\n---\n\nText\n\n---\n\n---\n\nmehr"),
]


def shown(document):
    return rewrite(document, lambda node: () if is_unseen(node) else None).children


@pytest.mark.parametrize(("dialect", "typed", "meant"), CASES)
def test_it_reads_as(dialect, typed, meant):
    reading = read_markdown(Source("a.md", typed, dialect=dialect))
    assert write_blocks(shown(reading.document)) == (meant or typed)
    assert not [one for one in reading.problems if one.code != "markdown-wiki-markup"]


def test_a_wikilink_knows_where_its_target_stands():
    text = "%%a\n\nb%%\n\n> [!tip] [[Eins]]\n> | [[ Zwei#Drei |x]] |\n> |-|\n> | ![[vier.png\\|9]] |\n"
    nodes = walk(read_markdown(Source("a.md", text, dialect=OBSIDIAN)).document)
    typed = [text[slice(*one.target_span)] for one in nodes if isinstance(one, tree.Link | tree.Image)]
    assert typed == ["Eins", "Zwei#Drei", "vier.png"]


def test_a_comment_that_is_not_closed_is_named():
    (found,) = read_markdown(Source("a.md", "%%a\n%%\n\nEr lügt. %%Mörder", dialect=OBSIDIAN)).problems
    assert (found.code, found.location.line, found.location.column) == ("markdown-comment-shown", 4, 10)


def test_no_mask_is_left_in_any_mixture():
    pieces = [piece for _, typed, _ in CASES for piece in (typed, *typed.split(" "))] + [
        "\n",
        "\n\n",
        "\n> ",
        "\n    ",
    ] * 30
    pieces += [
        "[^",
        "]",
        "{#",
        "}",
        "```",
        "<",
        ">",
        "((",
        "))",
        "!!! note ",
        '"',
        "]{= ",
        "+--+\n|",
        "|\n+--+",
        "`",
    ] * 5
    everything, chance = Dialect(True, True, True, True, True, True, titles=("kampf",)), random.Random(1)
    for _ in range(1500):
        source = Source("a.md", "".join(chance.choices(pieces, k=8)), dialect=everything)
        for reading in (read_markdown(source), read_inline_markdown(source)):
            assert "\\U0004" not in ascii(reading.document), source.text
            assert not MASK.search("".join(one.message + one.hint for one in reading.problems)), source.text
            starts = [block.span.start for block in reading.document.children]
            assert starts == sorted(starts), source.text
