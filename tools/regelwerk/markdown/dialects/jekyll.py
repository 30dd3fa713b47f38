"""Liquid and kramdown. No template is run: what Liquid would compute is left out, and `check` names it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from regelwerk.document import tree
from regelwerk.document.diagnostics import BookError
from regelwerk.document.dialect import LIQUID_ADDRESS
from regelwerk.document.source import Span
from regelwerk.document.yaml_reader import read_yaml
from regelwerk.markdown.dialects.attributes import attribute_mark
from regelwerk.markdown.dialects.masks import Mark, Masked, Rule, span_of, unseen
from regelwerk.markdown.extensions import IMAGE_ATTRIBUTES

_END = r"[^{}\n]{0,1000}?%\}"
_REST_OF_TAG = r"(?:[^%]|%(?!\})){0,2000}+%\}"
_TITLE = re.compile(r"""\btitle *= *(?:"([^"]*)"|'([^']*)')""")
_ONLY_ID = re.compile(r"\{: *#[^\s{}#]+ *\}")


def _tag(name: str) -> str:
    return rf"\{{%-? *{name}\b{_END}"


def _hidden(_text: Masked, found: re.Match[str]) -> Iterator[Mark]:
    yield unseen(span_of(found), as_block=True)


def _raw(_text: Masked, found: re.Match[str]) -> Iterator[Mark]:
    yield unseen(Span(found.start(), found.start("raw")), as_block=True)
    if found.end("raw") < found.end():
        yield unseen(Span(found.end("raw"), found.end()), as_block=True)


def _highlight(_text: Masked, found: re.Match[str]) -> Iterator[Mark]:
    code, span = found["code"].strip("\n"), span_of(found)
    yield Mark(span, (tree.Code(code),), tree.CodeBlock(code, found["lexer"], span=span))


def _capture(_text: Masked, found: re.Match[str]) -> Iterator[Mark]:
    yield replace(unseen(span_of(found), as_block=True), role="opens")


def _captured(_text: Masked, found: re.Match[str]) -> Iterator[Mark]:
    """Text that is captured and handed straight to an include is how Jekyll sites write a box."""
    title = _TITLE.search(found["includer"] or "")
    mark = replace(unseen(span_of(found), as_block=True), role="closes")
    yield replace(mark, classes=("note",), title=title[1] or title[2] or "") if title else mark


def _address(_text: Masked, found: re.Match[str]) -> Iterator[Mark]:
    shown = found["quoted"] or found["linked"]
    yield Mark(span_of(found), (tree.Text(shown),) if shown else (), in_html=True)


def _variable(text: Masked, found: re.Match[str]) -> Iterator[Mark]:
    owner, _, key = found["variable"].strip("- ").partition(".")
    value = dict(text.dialect.variables).get(key) if owner == "site" else None
    if owner == "page" and text.metadata:
        with suppress(BookError):
            entry = read_yaml(text.original.excerpt(*text.metadata)).entries().get(key)
            value = entry.value if entry and isinstance(entry.value, str) else None
    yield Mark(span_of(found), (tree.Text(found[0] if value is None else value),), in_html=True)


def _attribute_list(text: Masked, found: re.Match[str]) -> Iterator[Mark]:
    """Those after a link or image, and an id in a line, are read without this dialect too."""
    before = text.original.text[found.start() - 1 : found.start()]
    if (before == ")" and IMAGE_ATTRIBUTES.fullmatch(found[0])) or (
        before.strip("\n") and _ONLY_ID.fullmatch(found[0])
    ):
        return
    yield replace(attribute_mark(span_of(found), found[0][2:-1]), role="styles")


def _contents(_text: Masked, found: re.Match[str]) -> Iterator[Mark]:
    """A fold that holds only the table of contents, which the site has anyway. Links may lead to it."""
    span = span_of(found)
    anchors = tuple(tree.Anchor(name, span) for name in re.findall(r"""\sid=["']([^"']+)""", found[0]))
    yield Mark(span, anchors, tree.Paragraph(anchors, span)) if anchors else unseen(span, as_block=True)


def _holds_markdown(_text: Masked, found: re.Match[str]) -> Iterator[Mark]:
    span = span_of(found)
    yield Mark(span, (tree.Raw("html", found[0], span),), tree.RawBlock("html", found[0], span))


RULES: tuple[Rule, ...] = (
    (rf"{_tag('comment')}(?s:.*?)(?:{_tag('endcomment')}|\Z)", _hidden),
    (r"\{::comment\}(?s:.*?)(?:\{:/(?:comment)?\}|\Z)|\{::[^{}\n]{1,500}+\}|\{:/\w*+\}", _hidden),
    (rf"{_tag('raw')}(?P<raw>(?s:.*?))(?:{_tag('endraw')}|\Z)", _raw),
    (rf"\{{%-? *highlight +(?P<lexer>\w++){_END}(?P<code>(?s:.*?))(?:{_tag('endhighlight')}|\Z)", _highlight),
    (_tag("capture"), _capture),
    (rf"{_tag('endcapture')}(?P<includer>\s{{0,9}}+\{{%-? *include {_REST_OF_TAG})?", _captured),
    (LIQUID_ADDRESS, _address),
    (rf"\{{%-? *[a-z#]{_REST_OF_TAG}", _hidden),
    (r"\{\{(?P<variable>[^{}\n]{1,500}+)\}\}", _variable),
    (r"\{:[^{}\n]{1,500}+\}", _attribute_list),
    (r"<details\b(?s:(?!</?details).){0,500}?\{: ?toc ?\}\s*+</details>", _contents),
    (
        r"""<(?:div|details|section|aside)\b[^<>\n]{0,500}? markdown=["']?(?:1|block)[^<>\n]{0,500}+>"""
        r"(?:\s{0,20}+<summary\b[^{%]{0,500}?</summary>)?",
        _holds_markdown,
    ),
)
