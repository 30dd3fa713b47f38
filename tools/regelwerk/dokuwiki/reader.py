"""DokuWiki text to the positioned tree, as a wiki with default settings shows it.

Links and images keep the wiki's spelling (`addressing="wiki"`), and a link without a label has no children. Whatever
the tree cannot hold stays raw markup, so reading never fails.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from regelwerk.document import tree
from regelwerk.document.diagnostics import Diagnostic, warning
from regelwerk.document.fences import labels
from regelwerk.document.source import Source, Span
from regelwerk.dokuwiki import plugins, versions
from regelwerk.dokuwiki.code_blocks import read_code
from regelwerk.dokuwiki.inline_reader import MAX_DEPTH, InlineReader, Irregular
from regelwerk.dokuwiki.lexer import Token, tokens_of
from regelwerk.dokuwiki.table_reader import read_table
from regelwerk.messages import _, sentences

BLOCKS = frozenset(("heading", "rule", "list", "table", "quote", "code", "indented", "raw_block"))


@dataclass(frozen=True, slots=True)
class Reading:
    document: tree.Document
    """Its footnotes are defined at its end. Each definition has the span of its first `((…))`."""
    problems: tuple[Diagnostic, ...]


def read_wiki(source: Source, version: int = versions.UNKNOWN) -> Reading:
    return Reader(source, version).read()


@dataclass(slots=True)
class _OpenList:
    level: int
    ordered: bool
    unusual: bool
    items: list[tuple[list[tree.Block], int]] = field(default_factory=list)


class Reader:
    def __init__(self, source: Source, version: int = versions.UNKNOWN) -> None:
        self.source, self.text, self.version = source, source.text, version
        self.inlines = InlineReader(self.text, self._footnote)
        self.notes: dict[tuple[tree.Block, ...], tree.FootnoteDefinition] = {}
        self._in_note = False
        self._problems: list[Diagnostic] = []

    def read(self, raw: Iterable[Span] = (), with_signs: Iterable[Span] = ()) -> Reading:
        """The blocks that touch `raw` stay raw markup; those that start as one of `with_signs` keep their signs."""
        careful = {span.start for span in with_signs}
        blocks: list[tree.Block] = []
        for span, tokens in self.parts(raw):
            self.inlines.keeps_signs = span.start in careful
            blocks += self.part(span, tokens)
        for slip in {token.start: token for token in self.inlines.slips}.values():
            if slip.closed:
                fault = _("This `{mark}` runs on past the end of its paragraph.", mark=slip.text)
            else:
                fault = _("This `{mark}` is never closed.", mark=slip.text)
            message = sentences(fault, _("The page is imported as the wiki shows it."))
            hint = _("Close it in the wiki first.")
            if self.version == versions.UNKNOWN:
                hint = sentences(hint, _("DokuWiki 2026 shows it as text: for that, set `wiki: version: 2026`."))
            self._warn("import-open-style", Span(slip.start, slip.start + 2), message, hint)
        return Reading(tree.Document((*blocks, *self.notes.values())), tuple(self._problems))

    def parts(self, raw: Iterable[Span] = (), *, tags: bool = True) -> Iterator[tuple[Span, Sequence[Token] | None]]:
        """The paragraphs, lists, tables and so on as they were typed. A part without tokens has to stay raw."""
        parts = list(_split(tokens_of(self.text, tags=tags, version=self.version)))
        spans = [self._span(tokens) for tokens in parts]
        starts, ends = [span.start for span in spans], [span.end for span in spans]
        last_raw: dict[int, int] = {}
        for start, end in (*raw, *plugins.verbatim_ranges(self.text)):
            first, last = bisect_left(ends, start + 1), bisect_left(starts, end) - 1
            if first <= last:
                last_raw[first] = max(last, last_raw.get(first, 0))
        index = 0
        while index < len(parts):
            first, last = index, last_raw.get(index, index)
            while index < last:
                index += 1
                last = max(last, last_raw.get(index, 0))
            yield Span(starts[first], ends[last]), None if first in last_raw else parts[first]
            index += 1

    def part(self, span: Span, tokens: Sequence[Token] | None) -> list[tree.Block]:
        notes = len(self.notes)
        try:
            if tokens is not None:
                return self._blocks(tokens)
        except Irregular as problem:
            self._in_note = False
            while len(self.notes) > notes:
                self.notes.popitem()
            self._warn(
                "import-raw-block", span, problem.args[0], _("The wiki shows it as before. Rewrite it for the site.")
            )
        return [tree.RawBlock("dokuwiki", self.text[span.start : span.end], span)]

    def _warn(self, code: str, span: Span, message: str, hint: str) -> None:
        self._problems.append(warning(code, self.source.locate(span), message, hint))

    def _span(self, tokens: Sequence[Token]) -> Span:
        start, end = tokens[0].start, min(tokens[-1].end, len(self.text))
        text = self.text[start:end]
        if tokens[0].kind in BLOCKS:
            return Span(start, end - (tokens[0].kind == "indented" and text.endswith("\n")))
        first, last = end - len(text.lstrip(" \t\n")), start + len(text.rstrip(" \t\n"))
        # Cut out without such a blank, the paragraph would be another kind of block.
        first -= self.text[first - 1 : first] == " " and self.text.startswith(("----", "|", "^", ">"), first)
        last += self.text[last : last + 1] == " " and self.text.endswith("----", first, last)
        return Span(first, last)

    def _flow(self, tokens: Sequence[Token]) -> list[tree.Block]:
        return [block for part in _split(tokens) for block in self._blocks(part)]

    def _blocks(self, tokens: Sequence[Token]) -> list[tree.Block]:
        token, span = tokens[0], self._span(tokens)
        match token.kind:
            case "heading":
                return [_heading(token, span)]
            case "rule":
                return [tree.HorizontalRule(span)]
            case "list":
                return self._lists(token)
            case "table":
                return [read_table(token, self.inlines)]
            case "quote":
                return [self._quote(token)]
            case "code":
                return [_code(token, span)]
            case "indented":
                lines = (line[1:] if line.startswith("\t") else line[2:] for line in token.text.split("\n"))
                return [tree.CodeBlock("\n".join(lines).strip("\n"), span=span)]
        children = () if _is_block(token) else self.inlines.line(tokens)
        raw_lines = sum(len(one.text) for one in children if type(one) is tree.Raw and "\n" in one.text)
        if children and 2 * raw_lines < span.end - span.start + 1:
            return [tree.Paragraph(children, span)]
        return [tree.RawBlock("dokuwiki", self.text[slice(*span)], span)]

    def _footnote(self, token: Token) -> tree.Inline:
        if self._in_note or not token.closed:
            raise Irregular(
                _("This block stays DokuWiki markup, because a footnote in it lies inside another, or never ends.")
            )
        self._in_note = True
        blocks = tuple(self._flow(token.children))
        self._in_note = False
        span, label = Span(token.start, token.end), str(len(self.notes) + 1)
        note = self.notes.setdefault(blocks, tree.FootnoteDefinition(label, blocks, span))
        return tree.FootnoteReference(note.label, span)

    def _lists(self, token: Token) -> list[tree.Block]:
        """A change from bullets to numbers starts a new list. An item never stands further out than the first."""
        lists: list[tree.Block] = []
        stack: list[_OpenList] = []

        def close(end: int) -> None:
            (stack[-2].items[-1][0] if len(stack) > 1 else lists).append(_closed(stack.pop(), end))

        lines = _lines(token, "item")
        for bullet, content in lines:
            level, ordered = bullet.text.replace("\t", "  ").count("  "), bullet.text.endswith("-")
            if stack and level < stack[-1].level:
                while len(stack) > 1 and stack[-1].level > level:
                    close(bullet.start - 1)
                level = stack[-1].level
            if stack and level == stack[-1].level and ordered != stack[-1].ordered:
                close(bullet.start - 1)
            if not stack or level > stack[-1].level:
                usual = stack[-1].level + 1 if stack else 1
                if len(stack) == MAX_DEPTH or level > 99 or (level != usual and lists and not stack):
                    raise Irregular(_("This block stays DokuWiki markup, because its items are indented too far."))
                stack.append(_OpenList(level, ordered, level != usual and len(lines) > 1))
            stack[-1].items.append((self._flow(content), bullet.start))
        while stack:
            close(token.end)
        return lists

    def _quote(self, token: Token) -> tree.Quote:
        stack: list[list[tree.Block]] = [[]]
        span = Span(token.start, token.end)
        is_new = versions.has_new_parser(self.version)
        marked = [(one, one.children) for one in token.children] if is_new else _lines(token, "line")
        for depth, group in groupby(marked, lambda line: line[0].text.count(">")):
            lines = [*group]
            if depth > MAX_DEPTH:
                raise Irregular(_("This block stays DokuWiki markup, because quotes are nested too deeply."))
            while len(stack) > depth:
                stack[-2].append(tree.Quote(tuple(stack.pop()), span))
            stack += ([] for _ in range(depth - len(stack)))
            stack[-1] += self._quoted_blocks(lines[0][1]) if is_new else self._quoted(lines)
        while len(stack) > 1:
            stack[-2].append(tree.Quote(tuple(stack.pop()), span))
        return tree.Quote(tuple(stack[0]), span)

    def _quoted_blocks(self, tokens: Sequence[Token]) -> list[tree.Block]:
        """Since 2026 a quote holds blocks, and counts its own quote marks."""
        blocks: list[tree.Block] = []
        open_quotes, self.inlines.open_quotes = self.inlines.open_quotes, 0
        for part in _split(tokens):
            if _is_block(part[0]):
                blocks += self._blocks(part)
            else:
                filled = [index for index, token in enumerate(part) if not _is_blank(token)]
                lines = [*_with_breaks(part[filled[0] : filled[-1] + 1])]
                blocks.append(tree.Paragraph(self.inlines.line(lines), self._span(lines)))
        self.inlines.open_quotes = open_quotes
        return blocks

    def _quoted(self, lines: Sequence[tuple[Token, list[Token]]]) -> Iterator[tree.Block]:
        """Lines are set apart by breaks; one empty line between two others reads as a new paragraph."""
        empty = [all(map(_is_blank, content)) for _, content in lines]
        tokens: list[Token] = []
        for index, (mark, content) in enumerate(lines):
            if empty[max(0, index - 1) : index + 2] == [False, True, False]:
                yield tree.Paragraph(self.inlines.line(tokens), self._span(tokens))
                tokens = []
                continue
            if tokens or (index and empty[0] and index == 1):
                tokens.append(Token("break", "", mark.start, mark.start))
            while content and _is_blank(content[-1]):
                content.pop()
            tokens += content
        if tokens:
            yield tree.Paragraph(self.inlines.line(tokens), self._span(tokens))


def _is_block(token: Token) -> bool:
    return token.kind in BLOCKS or (token.kind == "media" and token.text.startswith("{{rss>"))


def _is_blank(token: Token) -> bool:
    return token.kind in ("text", "line_end", "indented") and not token.text.strip(" \t\n")


def _split(tokens: Sequence[Token]) -> Iterator[Sequence[Token]]:
    """Each block alone, and the tokens of each paragraph together."""
    start = 0
    for index, token in enumerate([*tokens, None]):
        is_block = token is not None and _is_block(token)
        if token is None or is_block or (token.kind == "line_end" and index and tokens[index - 1].kind == "line_end"):
            if not all(map(_is_blank, tokens[start:index])):
                yield tokens[start:index]
            if token is not None and is_block and not _is_blank(token):
                yield [token]
            start = index + 1


def _with_breaks(tokens: Sequence[Token]) -> Iterator[Token]:
    """Each line end becomes a break, also inside a style."""
    for token in tokens:
        if token.kind in ("text", "line_end"):
            for number, line in enumerate(token.text.split("\n")):
                if number:
                    yield replace(token, kind="break", text="")
                yield replace(token, kind="text", text=line)
        else:
            yield token if token.kind == "note" else replace(token, children=[*_with_breaks(token.children)])


def _lines(token: Token, mark: str) -> list[tuple[Token, list[Token]]]:
    lines: list[tuple[Token, list[Token]]] = [(token, [])]
    for child in token.children:
        if child.kind == mark:
            lines.append((child, []))
        else:
            lines[-1][1].append(child)
    return lines


def _closed(opened: _OpenList, end: int) -> tree.List:
    ends = [start - 1 for _, start in opened.items[1:]] + [end]
    items = tuple(
        tree.Item(tuple(blocks), Span(start, to)) for (blocks, start), to in zip(opened.items, ends, strict=True)
    )
    return tree.List(items, opened.ordered, span=Span(items[0].span.start, end), level=opened.level * opened.unusual)


def _heading(token: Token, span: Span) -> tree.Heading:
    line = token.text.rstrip(" \t")
    title = line.strip("=").strip()
    start = span.start + max(0, line.find(title))
    level = max(1, 7 - len(line) + len(line.lstrip("=")))
    return tree.Heading(level, (tree.Text(title),) if title else (), "", span, Span(start, start + len(title)))


def _code(token: Token, span: Span) -> tree.CodeBlock:
    inside = token.text[len("<code") : -len("</code>")]
    block = read_code(token.text[1:5], inside, span)
    if ">" not in inside or block.language.lower() in labels():
        raise Irregular(
            _("This block stays DokuWiki markup, because the label of its code would mean something else in Markdown.")
        )
    return block
