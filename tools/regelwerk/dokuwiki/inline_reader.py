"""Tokens of running text to inline nodes."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import cast

from regelwerk.document import tree
from regelwerk.document.source import Span
from regelwerk.dokuwiki import targets, typography
from regelwerk.dokuwiki.lexer import STYLES, Token
from regelwerk.dokuwiki.table_writer import BULLET, TYPED_BULLET
from regelwerk.messages import _

MAX_DEPTH = 16
"""Styles, lists or quotes inside each other. What lies deeper stays raw markup."""

_STYLES = frozenset(style for style, _ in STYLES.values()) - {"note"}
_BLANKS = re.compile(r"[ \t]{2,}|\t")
_UNTIDY = re.compile("[\t\n×]|  ")
_LINE_ENDS = re.compile(r"\n[ \t\n]*")
_TIMES = re.compile("(?<=[0-9])(×)(?=[0-9])")
_IMAGE_LABEL = re.compile(r"\{\{([^}]+)\}\}\n?")
_PLUGIN_CALL = re.compile(r"\s*[\w.-]+\s*>")
_FILE_ENDING = re.compile(r"\.[A-Za-z0-9]{1,10}\Z")
_BREAKS = (tree.SoftBreak, tree.LineBreak)


class Irregular(Exception):
    """The wiki shows this block in a way that the tree cannot hold. The argument says why."""


class InlineReader:
    def __init__(self, text: str, footnote: Callable[[Token], tree.Inline]) -> None:
        self.text = text
        self.footnote = footnote
        self.keeps_signs = False
        """Leave `...` raw beside a quote mark or acronym, whose treatment would change beside `…`."""
        self.open_quotes = 0
        """Decides which way a quote mark turns, for a reader that tells the two apart."""
        self.slips: list[Token] = []
        """Styles that run past the end of their paragraph, or never end."""

    def line(self, tokens: Sequence[Token]) -> tuple[tree.Inline, ...]:
        """The content of a paragraph or cell, without the blanks at its edges."""
        if len(tokens) == 1 and tokens[0].kind == "text" and not _UNTIDY.search(text := tokens[0].text.strip(" ")):
            return (tree.Text(text),) if text else ()
        return _tidied(self.nodes(tokens, 0), trim=True)

    def nodes(self, tokens: Sequence[Token], depth: int) -> Iterator[tree.Inline]:
        if depth > MAX_DEPTH:
            raise Irregular(_("This block stays DokuWiki markup, because styles are nested too deeply."))
        for index, token in enumerate(tokens):
            if token.kind in _STYLES:
                yield from self.styled(token, depth)
            elif token.kind == "carried":
                yield from self.nodes(token.children, depth + 1)
            elif token.kind == "sign" and self.keeps_signs and _is_touchy(tokens[max(0, index - 1) : index + 2]):
                yield self.raw(token)
            else:
                yield from self.simple(token)

    def simple(self, token: Token) -> Iterable[tree.Inline]:
        text, span = token.text, Span(token.start, token.end)
        match token.kind:
            case "text" if "\n" not in text and "×" not in text:
                return [tree.Text(text)]
            case "line_end":
                return [tree.Text(text[:-1]), tree.SoftBreak()]
            case "text" | "blank" | "above":
                return _words(text)
            case "nowiki":
                return _words(text[2:-2] if text.startswith("%%") else text[8:-9], escaped=True)
            case "acronym" | "opening_quote" | "quote_mark":
                return [self.adorned(token)]
            case "sign":
                return [tree.Text(typography.SIGNS[text])]
            case "times":
                return [tree.Text(text.lower().replace("x", "×"))]
            case "break":
                return [tree.LineBreak()]
            case "note":
                return [self.footnote(token)]
            case "link":
                return [self.link(token)]
            case "media":
                return [_image(text[2:-2], span) or self.raw(token)]
            case "url" | "share" | "mail":
                return [tree.Link(text.strip("<>"), (), "", "wiki", span, span)]
            case "host" if scheme := {"www": "http", "ftp": "ftp"}.get(text[:3]):
                return [tree.Link(f"{scheme}://{text}", (tree.Text(text),), "", "wiki", span, span)]
            case "host":
                return _words(text, escaped=True)
            case "cell_line" if text == TYPED_BULLET:
                return [tree.LineBreak(), tree.Text(BULLET)]
            case "cell_line":
                return [tree.Raw("dokuwiki", text, span)]
            case "indented":
                raise Irregular(_("This block stays DokuWiki markup, because an indented line follows it directly."))
        return [self.raw(token)]

    def adorned(self, token: Token) -> tree.Inline:
        return tree.Text(token.text)

    def raw(self, token: Token) -> tree.Raw:
        return tree.Raw("dokuwiki", self.text[token.start : token.end], Span(token.start, token.end))

    def styled(self, token: Token, depth: int) -> Iterable[tree.Inline]:
        children = _tidied(self.nodes(token.children, depth + 1), trim=False)
        if not token.closed or any(one.kind == "text" and "\n\n" in one.text for one in token.children):
            self.slips.append(token)
        if not token.closed:
            return [tree.Raw("dokuwiki", token.text, Span(token.start, token.start + len(token.text))), *children]
        if not children:
            return [self.raw(token)]
        plain = all(one.kind in ("text", "nowiki", "sign") for one in token.children)
        if token.kind == "monospace" and plain and all(isinstance(one, tree.Text | tree.SoftBreak) for one in children):
            return [tree.Code("".join(one.text if isinstance(one, tree.Text) else " " for one in children))]
        return [tree.Styled(cast(tree.Style, token.kind), children)]

    def link(self, token: Token) -> tree.Inline:
        span = Span(token.start, token.end)
        target, _, label = token.text[2:-2].partition("|")
        target = target.strip(" \t\n")
        children: tuple[tree.Inline, ...] = ()
        if "\n" in target and (targets.link_kind(target) != "page" or "?" in target):
            return self.raw(token)
        if inside := _IMAGE_LABEL.fullmatch(label):
            if (image := _image(inside[1], span)) is None:
                return self.raw(token)
            children = (replace(image, linking="" if targets.is_embedded(image.target) else "linkonly"),)
        elif label.strip(" \t\n"):
            children = (tree.Text(_BLANKS.sub(" ", label.replace("\n", " "))),)
        return tree.Link(target, children, "", "wiki", span, span)


def _image(inside: str, span: Span) -> tree.Image | None:
    """None for what only a plugin or an interwiki shortcut can resolve."""
    image = targets.read_media(inside, span)
    is_file = _FILE_ENDING.search(image.target.partition("#")[0][-12:]) and not _PLUGIN_CALL.match(image.target)
    return image if (is_file or targets.is_external_media(image.target)) and "\n" not in image.target else None


def _is_touchy(neighbours: Sequence[Token]) -> bool:
    return any(token.kind in ("acronym", "opening_quote", "quote_mark") for token in neighbours)


def _words(text: str, escaped: bool = False) -> Iterator[tree.Inline]:
    """Typography that the wiki did not apply is marked as literal, so that it will not apply later either."""
    for number, line in enumerate(_LINE_ENDS.split(text)):
        if number:
            yield tree.SoftBreak()
        for index, part in enumerate(typography.ADORNED.split(line) if escaped else [line]):
            if index % 2:
                yield from (tree.Text(part[0], literal=True), tree.Text(part[1:]))
            else:
                yield from (tree.Text(one, literal=bool(odd % 2)) for odd, one in enumerate(_TIMES.split(part)))


def _tidied(nodes: Iterable[tree.Inline], trim: bool) -> tuple[tree.Inline, ...]:
    """Join neighbouring texts, and drop the blanks that no reader sees."""
    tidy: list[tree.Inline] = []
    words: list[str] = []
    for node in [*nodes, None]:
        if isinstance(node, tree.Text) and not node.literal:
            words.append(node.text)
            continue
        text = "".join(words)
        text = _BLANKS.sub(" ", text) if "  " in text or "\t" in text else text
        words.clear()
        if isinstance(tidy[-1], _BREAKS) if tidy else trim:
            text = text.lstrip(" ")
        if isinstance(node, _BREAKS) or (node is None and trim):
            text = text.rstrip(" ")
        if text:
            tidy.append(tree.Text(text))
        if isinstance(node, tree.SoftBreak) and (isinstance(tidy[-1], _BREAKS) if tidy else trim):
            continue
        if tidy and isinstance(tidy[-1], tree.SoftBreak) and (isinstance(node, tree.LineBreak) or (not node and trim)):
            tidy.pop()
        if node is not None:
            tidy.append(node)
    return tuple(tidy)
