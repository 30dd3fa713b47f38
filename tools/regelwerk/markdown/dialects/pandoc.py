"""pandoc's divs, spans and attributes, and the LaTeX that books put between them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from regelwerk.document import tree
from regelwerk.document.dialect import (
    BY_NAME,
    LATEX_ARGUMENT,
    LATEX_FRAMES,
    LATEX_LAYOUT,
    LATEX_STYLES,
    LATEX_UNSEEN,
    LATEX_WORDS,
)
from regelwerk.document.source import Span
from regelwerk.markdown.dialects.attributes import attribute_mark
from regelwerk.markdown.dialects.masks import Mark, Masked, Rule, span_of, unseen
from regelwerk.markdown.extensions import IMAGE_ATTRIBUTES

_ATTRIBUTES = r"""\{ *+(?:(?:[#.][^\W\d][\w:.-]*+|[\w-]++=(?:"[^"\n]*+"|'[^'\n]*+'|[^\s{}]++)|-) *+){1,30}+\}"""
_ARGUMENTS = rf"\*?(?:\[[^\[\]\n]{{0,100}}+\](?=\{{|\s*+$)|{LATEX_ARGUMENT})*+"
_ONLY_ID = re.compile(r"\{ *#[^\s{}#]+ *\}")
_SPAN_TAGS = {"underline": "u", "ul": "u", "mark": "mark"}


def _command(_text: Masked, found: re.Match[str]) -> Iterator[Mark]:
    span = span_of(found)
    label = re.fullmatch(r"\\(?:label|hypertarget)\{([^{}\s]+)\}(?:\{\})?", found[0])
    yield Mark(span, (tree.Anchor(label[1], span),)) if label else unseen(span)


def _word(_text: Masked, found: re.Match[str]) -> Iterator[Mark]:
    word = LATEX_WORDS[found["word"]]
    yield Mark(span_of(found), (tree.LineBreak() if word == "\n" else tree.Text(word),))


def _div(text: Masked, found: re.Match[str]) -> Iterator[Mark]:
    """Also with a title behind its class, as Docusaurus and VitePress write it."""
    if text.original.text[text.original.text.rfind("\n", 0, found.start()) + 1 : found.start()].strip(" \t>"):
        return
    mark = attribute_mark(span_of(found), found["div"] or "")
    title = mark.title or found["caption"].strip("[]: \t")
    yield replace(mark, role="opens" if found["div"] else "closes", title=title)


def _span(text: Masked, found: re.Match[str]) -> Iterator[Mark]:
    mark = attribute_mark(span_of(found), found["of_span"])
    tag = next((_SPAN_TAGS[name] for name in mark.classes if name in _SPAN_TAGS), "")
    yield from text.around(found, "spanned", tag, *mark.nodes) if found["spanned"] else [replace(mark, block=None)]


def _attributes(text: Masked, found: re.Match[str]) -> Iterator[Mark]:
    """At the end of a line, or after a link, an image or code."""
    whole, start = text.original.text, found.start()
    before = whole[start - 1 : start]
    if _ONLY_ID.fullmatch(found[0]) or (before in (")", "]") and IMAGE_ATTRIBUTES.fullmatch(found[0])):
        return
    line = whole[max(whole.rfind("\n", 0, start) + 1, start - 2000) : start].lstrip(" >")
    is_last = whole[found.end() : found.end() + 9].partition("\n")[0].strip() == ""
    if before in ")`" or (is_last and (line.startswith(("#", ":", "Table:")) or "=" not in found[0])):
        yield replace(attribute_mark(span_of(found), found[0]), block=None)


def _to_heading(text: Masked, found: re.Match[str]) -> Iterator[Mark]:
    """`[Kampf]`, `[Kampf][]` and `[dort][Kampf]` lead to the heading of that name."""
    group = "heading" if found["heading"] else "words"
    if found[group].lower() in text.dialect.titles and "%%" not in found[0]:
        span, label = span_of(found), (tree.Text(found["words"].strip("*_")),)
        link = tree.Link(f"{BY_NAME}#{found[group]}", label, span=span, target_span=span_of(found, group))
        yield Mark(span, (link,))
    else:
        yield from text.marks_in(Span(found.start() + 1, found.end()))


RULES: tuple[Rule, ...] = (
    (r"\$\$[^$]{1,2000}+\$\$|\$(?=\S)[^$\n]{1,300}+(?<=\S)\$(?!\d)", lambda _text, _found: ()),
    (
        rf"\\(?:(?:{LATEX_LAYOUT})(?![a-zA-Z])|(?:begin|end)\{{(?:{LATEX_FRAMES})\}}){_ARGUMENTS}",
        lambda _text, found: [unseen(span_of(found), as_block=True)],
    ),
    (rf"\\(?:{LATEX_UNSEEN}|hypertarget(?=\{{[^{{}}]{{1,200}}+\}}\{{\}}))(?![a-zA-Z]){_ARGUMENTS}", _command),
    (
        rf"\\(?P<style>{'|'.join(LATEX_STYLES)})\{{(?P<styled>(?:[^{{}}\n]|{LATEX_ARGUMENT}){{1,2000}}+)\}}",
        lambda text, found: text.around(found, "styled", LATEX_STYLES[found["style"]]),
    ),
    (rf"\\(?P<word>{'|'.join(LATEX_WORDS)})(?![a-zA-Z])(?:\{{\}})?", _word),
    (r"\\ (?=\S)", lambda _text, found: [Mark(span_of(found), (tree.Text("\u00a0"),))]),
    (r"`[^`\n]{1,2000}+`\{=(?!html|dokuwiki)\w++\}", lambda _text, found: [unseen(span_of(found))]),
    (r"(?<!:):{3,}+ *+(?P<div>\{[^{}\n]{0,500}+\}|[\w-]++)?(?P<caption>.{0,300}+)$", _div),
    (
        rf"(?<![\]!])\[(?P<spanned>(?:[^\[\]\n]|\[[^\[\]\n]{{0,500}}+\]){{0,1000}}+)\](?P<of_span>{_ATTRIBUTES})",
        _span,
    ),
    (_ATTRIBUTES, _attributes),
    (
        r"(?<![\]!])\[(?P<words>[^\[\]\n^]{1,200}+)\](?:\[(?P<heading>[^\[\]\n]{0,200}+)\])?+(?![({]|: *\S+$)",
        _to_heading,
    ),
    (r"(?<!~)~(?P<lowered>[\w+−,.-]{1,40}+)~(?!~)", lambda text, found: text.around(found, "lowered", "sub")),
    (r"(?<![\^\[])\^(?P<raised>[^\s^\[\]|]{1,40}+)\^(?!\^)", lambda text, found: text.around(found, "raised", "sup")),
    (r"\A%.*+(?:\n%.*+){0,2}+", lambda _text, found: [unseen(span_of(found), as_block=True)]),  # title, author, date
)
