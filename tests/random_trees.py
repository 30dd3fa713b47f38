"""Documents whose texts are full of what Markdown and DokuWiki take for markup, drawn from a seeded random source."""

import re
from dataclasses import replace

from regelwerk.document import tree
from wiki_html import without_idle_blanks

BITS = """** * // / __ _ '' ' [[ ]] [ ] {{ }} { } (( )) ( ) %% % ~~ ~ ~~NOTOC~~ \\ \\\\ | ^ ^^ << ::: : > < = ==
    ==== - -- ---- + # ! ` `` & &amp; ; . ... -> <= (c) 8-) :-) 8- :- m( m LOL FIXME 3x4 3×4 1. 2)
    http://a.de http: www.a.de <a@b.de> <code> </code> <file> </file> <nowiki> </nowiki> <sub> </del> <WRAP>
    <br> <!-- ]( [^1] {#a} {=x} {header} {level=2} !!! HTML Größe ä für 12 a b \u00a0"""
STYLES = {"strong": "strong", "emphasis": "em", "underline": "em u", "strike": "del", "sub": "sub", "sup": "sup"}
TARGETS = ["https://example.org/a", "https://example.org/a_(b)?c=1&d=[2]", "http://example.org/ä"]


class Gardener:
    def __init__(self, rng):
        self.rng, self.bits = rng, re.split("[ \n]+", BITS)

    def several(self, make, most):
        return tuple(make() for _ in range(self.rng.randint(1, most)))

    def words(self):
        return "".join(self.several(lambda: self.rng.choice(["", "", " "]) + self.rng.choice(self.bits), 4)).lstrip(" ")

    def label(self):
        return re.sub(r"\]+|\}+", ")", self.words()) + "x"

    def inlines(self, within=(), breaks=True):
        nodes = []
        for kind in self.several(self.rng.random, 4):
            style = self.rng.choice([*STYLES])
            if kind < 0.25 and style not in within and len(within) < 2:
                nodes.append(tree.Styled(style, self.inlines((*within, style), breaks)))
            elif kind < 0.35:
                nodes.append(tree.Code(self.words()))
            elif kind < 0.45:
                target = self.rng.choice(TARGETS)
                nodes.append(tree.Link(target, (tree.Text(self.rng.choice([target, self.label()])),)))
            elif kind < 0.6 and nodes:
                nodes += [tree.SoftBreak() if breaks and kind < 0.53 else tree.LineBreak(), tree.Text(self.words())]
            elif nodes and isinstance(nodes[-1], tree.Text):
                nodes.append(tree.Text('"', literal=True)) if not nodes[-1].literal else None
            else:
                nodes.append(tree.Text(" " * bool(nodes and kind < 0.8) + self.words()))
        return tuple(nodes)

    def items(self, depth=0):
        def item():
            below = (self.items(depth + 1),) if depth < 2 and self.rng.random() < 0.3 else ()
            return tree.Item((tree.Paragraph(self.inlines()), *below))

        return tree.List(self.several(item, 3), ordered=self.rng.random() < 0.5)

    def table(self):
        alignments = self.several(lambda: self.rng.choice(["", "", "right", "center"]), 3)
        row = tree.Row(tuple(tree.Cell((), align=align) for align in alignments))

        def filled(header):
            cells = (replace(cell, children=self.inlines(breaks=False), header=header) for cell in row.children)
            return tree.Row(tuple(cells))

        return tree.Table((filled(True), *self.several(lambda: filled(False), 2)))

    def block(self):
        return self.rng.choice(
            [
                *[lambda: tree.Paragraph(self.inlines())] * 3,
                lambda: tree.Heading(self.rng.randint(1, 5), (tree.Text(f"a{self.words()}b"),)),
                lambda: tree.Quote(self.several(lambda: tree.Paragraph(self.inlines()), 2)),
                lambda: tree.CodeBlock("\n".join(self.several(self.words, 3))),
                self.items,
                self.table,
                tree.HorizontalRule,
            ]
        )()

    def document(self):
        return tree.Document(self.several(self.block, 3))


def expected_outline(node, bare=False):
    """As `wiki_html.outline` gives it."""

    def within(tag, joiner=""):
        inside = joiner.join(expected_outline(child, tag in ("li", "blockquote")) for child in node.children)
        return f"<{tag}>{inside}</{tag.split()[0]}>" if tag else inside

    match node:
        case tree.Text(text):
            return text
        case tree.Code(text):
            return f"<code>{text}</code>"
        case tree.SoftBreak():
            return " "
        case tree.LineBreak():
            return "<br>"
        case tree.HorizontalRule():
            return "<hr>"
        case tree.CodeBlock(text):
            return f"<pre>{text}</pre> ".replace(" ", "·", text.count(" ")).replace("\n", "⏎")
        case tree.Styled(style):
            return within(STYLES[style])
        case tree.Link(target):
            return within(f"a {target}")
        case tree.Cell(_, header, align):
            return within(("th" if header else "td") + (f" {align}align" if align else ""))
        case tree.Heading(level):
            return within(f"h{level}")
        case tree.List(_, ordered):
            return within("ol" if ordered else "ul")
        case tree.Quote():
            return within("blockquote", "<br><br>")
        case tree.Paragraph():
            return within("" if bare else "p")
        case tree.Document():
            return without_idle_blanks(within(""))
    return within({tree.Item: "li", tree.Row: "tr", tree.Table: "table"}[type(node)])
