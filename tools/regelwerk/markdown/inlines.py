"""The text of one paragraph, heading or cell to inline nodes with their positions."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from markdown_it.token import Token

from regelwerk.document import tree
from regelwerk.document.diagnostics import NO_TEMPLATES, BookError, Diagnostic, error, refusal, warning
from regelwerk.document.source import Source, Span
from regelwerk.markdown.extensions import RAW_LINE_END, attributes_in, with_attributes
from regelwerk.markdown.html import lift_inlines
from regelwerk.markdown.parser import MAX_DEPTH, parser
from regelwerk.messages import _

_MARKS = r"\n\\`*_\[\]<&~{"
_MARKUP = re.compile(f"[{_MARKS}]")
_SIMPLE = re.compile(
    rf"(?P<text>[^{_MARKS}]+)"
    rf"|\*\*(?=[^\W_])(?P<strong>[^{_MARKS}]++)(?:(?<=\w)\*\*(?!\*)|(?<=[.:!?)])\*\*(?=[ \n]|\Z))"
    rf"|(?<!!)\[(?!\^)(?P<label>[^{_MARKS}]++)\]\((?P<target>[\w./#%:?=+-]++)\)"
    rf"|(?<![^ \n])_(?=[^\W_])(?P<emphasis>[^{_MARKS}]++)(?<=[\w.:!?)])_(?=[ \n]|\Z)"
    r"|(?P<hard>(?<=  )\n)(?![ \t])|\n(?![ \t])"
)
_LITERAL = re.compile(r'\\"|&quot;|&times;|&#(?:6[5-9]|[78][0-9]|90|115);')
_STYLES: dict[str, tree.Style] = {"strong_open": "strong", "em_open": "emphasis", "s_open": "strike"}


@dataclass
class Context:
    """What the inline texts of one page share."""

    source: Source
    env: dict[str, Any]
    definitions: dict[str, Span] = field(default_factory=dict)
    """Where the target of each `[label]: target` stands."""
    footnotes: list[tree.FootnoteReference] = field(default_factory=list)
    problems: list[Diagnostic] = field(default_factory=list)


def read_inlines(
    context: Context, text: str, offsets: Sequence[tuple[int, int]], in_cell: bool = False
) -> tuple[tree.Inline, ...]:
    """`offsets` pairs the start of each line of `text` with its offset in the source."""
    if text.isalnum() or not _MARKUP.search(text):
        return (tree.Text(text),) if text else ()
    builder = _Builder(context, text, offsets, in_cell, "<" in text)
    return builder.read_simple() or builder.read()


def too_deep(source: Source, offset: int) -> BookError:
    message = _("Lists, quotes or styles are nested more than {limit} levels deep here.", limit=MAX_DEPTH)
    return refusal("limit-nesting", source.locate(offset), message, _("Flatten them, or put `\\` before the marks."))


@dataclass
class _Builder:
    context: Context
    text: str
    offsets: Sequence[tuple[int, int]]
    in_cell: bool
    has_tags: bool

    def read_simple(self) -> tuple[tree.Inline, ...] | None:
        """Most paragraphs hold only bold or italic words, breaks and plain links, and are read much faster."""
        nodes: list[tree.Inline] = []
        position = 0
        while position < len(self.text):
            if not (found := _SIMPLE.match(self.text, position)):
                return None
            position = found.end()
            match found.lastgroup:
                case "text":
                    nodes.append(tree.Text(found[0]))
                case "strong" | "emphasis" as style:
                    nodes.append(tree.Styled(style, (tree.Text(found[style]),)))
                case "target":
                    spans = self.span(found.span()), self.span(found.span("target"))
                    nodes.append(tree.Link(found["target"], (tree.Text(found["label"]),), "", "url", *spans))
                case kind:
                    if nodes and type(last := nodes[-1]) is tree.Text and last.text.endswith(" "):
                        nodes[-1:] = [tree.Text(text)] if (text := last.text.rstrip(" ")) else []
                    nodes.append(tree.LineBreak() if kind else tree.SoftBreak())
        return tuple(nodes)

    def read(self) -> tuple[tree.Inline, ...]:
        md, env = parser(), self.context.env
        env["near_misses"], env["has_claims"] = [], "]{=" in self.text
        env["last_label_end"] = self.text.rfind("]" if env.get("references") else "](")
        nodes = self.nodes(iter(md.inline.parse(self.text, md, env, [])), 0)
        for kind, start, end in env["near_misses"]:
            self.context.problems.append(self.near_miss(kind, self.span((start, end))))
        return nodes

    def nodes(self, tokens: Iterator[Token], depth: int) -> tuple[tree.Inline, ...]:
        """Read up to the token that closes the enclosing one."""
        if depth > MAX_DEPTH:
            raise too_deep(self.context.source, self.offsets[0][1])
        nodes: list[tree.Inline] = []
        words: list[str] = []
        for token in tokens:
            if token.nesting < 0:
                break
            if token.type == "text" or (token.type == "text_special" and not _LITERAL.fullmatch(token.markup)):
                words.append(token.content)
                continue
            if text := "".join(words):
                nodes.append(tree.Text(text))
            words.clear()
            if token.type == "raw_format" and isinstance(code := nodes[-1], tree.Code):
                markup = code.text.replace(RAW_LINE_END, "\n") if token.content == "dokuwiki" else code.text
                nodes[-1] = tree.Raw(token.content, markup, self.span(token.meta["range"]))
            elif token.type == "attributes" and isinstance(image := nodes[-1], tree.Image):
                nodes[-1] = with_attributes(image, self.verbatim(token.content), self.span(token.meta["range"]).end)
            elif token.type == "attributes" and isinstance(link := nodes[-1], tree.Link):
                nodes[-1] = replace(link, attributes=attributes_in(self.verbatim(token.content)))
            else:
                nodes.append(self.node(token, self.nodes(tokens, depth + 1) if token.nesting else ()))
        if text := "".join(words):
            nodes.append(tree.Text(text))
        return lift_inlines(tuple(nodes)) if self.has_tags else tuple(nodes)

    def node(self, token: Token, children: tuple[tree.Inline, ...]) -> tree.Inline:
        match token.type:
            case "text_special":
                return tree.Text(token.content, literal=True)
            case "softbreak":
                return tree.SoftBreak()
            case "hardbreak":
                return tree.LineBreak()
            case "code_inline":
                return tree.Code(self.verbatim(token.content))
            case "strong_open" | "em_open" | "s_open":
                return tree.Styled(_STYLES[token.type], children)
        span = self.span(token.meta["range"])
        title = str(token.attrs.get("title", ""))
        match token.type:
            case "link_open":
                return tree.Link(str(token.attrs["href"]), children, title, span=span, target_span=self.target(token))
            case "image":
                target = str(token.attrs["src"])
                return tree.Image(target, _alt_text(token), title, span=span, target_span=self.target(token))
            case "claim_open":
                formula = self.verbatim(self.text[slice(*token.meta["formula"])])
                return tree.Claim(
                    children, formula, span, self.span(token.meta["text"]), self.span(token.meta["formula"])
                )
            case "footnote_reference":
                self.context.footnotes.append(reference := tree.FootnoteReference(token.content, span))
                return reference
            case "anchor":
                return tree.Anchor(token.content, span)
        return tree.Raw("html", self.verbatim(token.content), span)

    def verbatim(self, text: str) -> str:
        return text.replace("\\|", "|") if self.in_cell else text

    def target(self, token: Token) -> Span:
        if label := token.meta.get("label"):
            return self.context.definitions[label]
        start, end = token.meta["range"]
        if token.markup == "autolink":
            return self.span((start + 1, end - 1))
        helpers = parser().helpers
        target = token.attrs.get("href", token.attrs.get("src"))
        while (end := self.text.rfind("](", start, end)) >= 0:  # a title may hold `](` as well
            first = end + 2
            while self.text[first] in " \t\n":
                first += 1
            found = helpers.parseLinkDestination(self.text, first, token.meta["range"][1])
            if found.ok and found.str == target:
                bracketed = self.text[first] == "<"
                return self.span((first + bracketed, found.pos - bracketed))
        return self.span((token.meta["range"][1] - 1,) * 2)

    def span(self, inside: tuple[int, int]) -> Span:
        return Span(self.offset(inside[0]), self.offset(inside[1]))

    def offset(self, position: int) -> int:
        line = bisect_right(self.offsets, position, key=lambda pair: pair[0]) - 1 if len(self.offsets) > 1 else 0
        in_text, in_source = self.offsets[line]
        return in_source + position - in_text

    def near_miss(self, kind: str, span: Span) -> Diagnostic:
        place = self.context.source.locate(span)
        if kind == "claim":
            hint = _("Write it as `[2 IP]{{= formula}}`, with both brackets and both braces, and no space in `]{{=`.")
            return error("markdown-broken-claim", place, _("This claim is incomplete, so it is not checked."), hint)
        hint = _("Write blanks in the target as `%20`, or put the target between `<` and `>`.")
        if self.context.source.text.startswith("{{", span.start):
            hint = _(NO_TEMPLATES)
        return warning(
            "markdown-broken-link", place, _("This looks like a link, but readers will see it as text."), hint
        )


def _alt_text(image: Token) -> str:
    parts = (
        _alt_text(token) if token.type == "image" else " " if token.type.endswith("break") else token.content
        for token in image.children or ()
    )
    return "".join(parts)
