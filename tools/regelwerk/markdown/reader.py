"""Markdown text to the positioned tree."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from regelwerk.document import tree
from regelwerk.document.diagnostics import Diagnostic, error, nearest, warning
from regelwerk.document.dialect import PLAIN
from regelwerk.document.fences import fence_of, labels, takes_table
from regelwerk.document.rule_tables import check_html_size, check_size, no_header
from regelwerk.document.source import Location, Source, Span
from regelwerk.document.vocabulary import Vocabulary
from regelwerk.markdown.extensions import with_level
from regelwerk.markdown.front_matter import find_front_matter
from regelwerk.markdown.html import lift_blocks
from regelwerk.markdown.inlines import Context, read_inlines, too_deep
from regelwerk.markdown.left_out import without_boxes
from regelwerk.markdown.parser import MAX_DEPTH, parser
from regelwerk.markdown.pasted_wiki import WIKI_TAGS, pasted_markup
from regelwerk.markdown.table_reader import read_table
from regelwerk.messages import _

_RAW_FENCE = re.compile(r"\{=(\w+)\}")
_NO_BREAK_AFTER_MARK = re.compile(r"^ *(#{1,6}|!!!|\?\?\?|[-*](?=\u00a0[^\W\dIVX]))\u00a0", re.MULTILINE)
_FALSE_FENCE = re.compile(r"([´'‘’‚]{3}) ?(\w+)")
_DEFINITION_TARGET = re.compile(r"\]:\s*(?:<([^>\n]*)>|(\S+))")


@dataclass(frozen=True, slots=True)
class Reading:
    document: tree.Document
    problems: tuple[Diagnostic, ...]


def read_markdown(source: Source, *, front_matter: bool = True) -> Reading:
    """Raises a BookError only for text beyond the limits."""
    metadata, start = find_front_matter(source.text) if front_matter else (None, 0)
    md, context = parser(), Context(source, {})
    typed = source
    if is_foreign := source.dialect is not PLAIN:
        from regelwerk.markdown.dialects.reading import dialect_parser, masked_context, unmasked

        md = dialect_parser(source.dialect.jekyll, source.dialect.pandoc)
        source = (context := masked_context(source, start, metadata)).source
    tokens: list[Token] = []
    # markdown-it loses a last line of blanks that has no line end.
    state = StateBlock(source.text if source.text.endswith("\n") else source.text + "\n", md, context.env, tokens)
    if start < len(source.text):
        md.block.tokenize(state, source.text.count("\n", 0, start), state.lineMax)
    builder = _Builder(context)
    builder.note_definitions(tokens)
    blocks = builder.blocks(iter(tokens))
    builder.check_footnotes()
    if is_foreign:
        blocks = unmasked(context, blocks)
    document = tree.Document(blocks, metadata)
    return Reading(without_boxes(document, typed) if typed.without else document, tuple(context.problems))


def read_inline_markdown(source: Source) -> Reading:
    """A text without blocks, such as a cell of an action card. The document holds it as one paragraph."""
    if source.dialect is not PLAIN:
        from regelwerk.markdown.dialects.reading import masked_context, unmasked_line

        context = masked_context(source)
        line = unmasked_line(context, _as_paragraph(context))
    else:
        line = _as_paragraph(context := Context(source, {}))
    return Reading(tree.Document((line,)), tuple(context.problems))


def _as_paragraph(context: Context) -> tree.Paragraph:
    text = context.source.text.rstrip()
    paragraph = tree.Paragraph(read_inlines(context, text, [(0, 0)]), Span(0, len(text)))
    context.problems.extend(pasted_markup(context.source, paragraph.span))
    return paragraph


class _Builder:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.source = context.source
        self.text = context.source.text
        self.starts = [*context.source.line_starts, len(self.text) + 1]
        self.footnotes: dict[str, tree.FootnoteDefinition] = {}

    def note_definitions(self, tokens: list[Token]) -> None:
        for token in tokens:
            if token.type == "definition" and (target := _DEFINITION_TARGET.search(self.text, *self.span(token))):
                self.context.definitions.setdefault(token.meta["id"], Span(*target.span(target.lastindex or 0)))

    def blocks(self, tokens: Iterator[Token]) -> tuple[tree.Block, ...]:
        """Read up to the token that closes the enclosing one."""
        blocks: list[tree.Block] = []
        for token in tokens:
            if token.nesting < 0:
                break
            if token.level > MAX_DEPTH:
                raise too_deep(self.source, self.span(token).start)
            if blocks and isinstance(above := blocks[-1], tree.Executable) and takes_table(above):
                self.check_rule_table(token, fence_of(above.kind).needs_header)
            if token.type != "definition":
                blocks.append(self.block(token, tokens))
        return _with_hidden_tables(lift_blocks(tuple(blocks), self.source))

    def check_rule_table(self, token: Token, needs_header: bool) -> None:
        """What follows a block that takes a table, before any of its cells is read."""
        if token.type == "table":
            rows = token.meta["rows"]
            check_size(sum(len(cells) for _row, cells in rows), self.source.locate(rows[0][0]))
            is_headless = len(rows) > 1 and rows[1][1] and all(cell.start == cell.end for cell in rows[0][1])
            if is_headless and needs_header:
                corner = rows[1][1][0]
                if not self.text.startswith("**", corner.start):  # a bold row is meant as the header
                    self.report(no_header(self.text[corner.start : corner.end], self.source.locate(corner)))
        elif token.type == "column_table":
            check_size(sum(len(row.cells) for row in token.meta["rows"]), self.source.locate(token.meta["start"]))
        elif token.type == "html_block":
            start = self.span(token, "<").start
            check_html_size(self.text, start, self.source.locate(start))

    def block(self, token: Token, tokens: Iterator[Token]) -> tree.Block:
        match token.type:
            case "paragraph_open":
                children, text_span = self.inline(tokens)
                self.check_marks(text_span)
                return tree.Paragraph(children, Span(text_span.start, self.span(token).end))
            case "heading_open":
                return self.heading(token, tokens)
            case "table":
                self.context.problems.extend(pasted_markup(self.source, self.span(token)))
                return read_table(self.context, token.meta["alignments"], token.meta["rows"], self.span(token).end)
            case "column_table":
                from regelwerk.markdown.dialects.column_cells import read_column_table

                span = Span(token.meta["start"], self.span(token).end)
                return read_column_table(self.context, token.meta["rows"], span)
            case "bullet_list_open" | "ordered_list_open":
                return self.item_list(token, tokens)
            case "blockquote_open":
                return tree.Quote(self.blocks(tokens), self.span(token))
            case "admonition_open":
                title = token.meta["title"]
                if title is not None:
                    title = read_inlines(self.context, title, [(0, token.meta["title_offset"])])
                return tree.Admonition(token.info, title, self.blocks(tokens), token.markup, self.span(token))
            case "footnote_reference_open":
                return self.footnote(token, tokens)
            case "fence":
                return self.fence(token)
            case "code_block":
                return self.indented_code(token)
            case "hr":
                return tree.HorizontalRule(self.span(token))
        return self.html(token)

    def html(self, token: Token) -> tree.RawBlock:
        span = self.span(token, "<")
        if (claim := self.text.find("]{=", *span)) >= 0 and not token.content.lstrip().startswith("<!--"):
            message, hint = (
                _("A claim inside HTML is not checked."),
                _("Put a blank line between the tag and the text."),
            )
            self.report(error("markdown-broken-claim", self.source.locate(Span(claim, claim + 3)), message, hint))
        if token.content.lstrip().startswith(WIKI_TAGS):
            self.context.problems.extend(pasted_markup(self.source, span))
        return tree.RawBlock("html", token.content.removesuffix("\n"), span)

    def inline(self, tokens: Iterator[Token]) -> tuple[tuple[tree.Inline, ...], Span]:
        token, _closing = next(tokens), next(tokens)
        offsets, position = [], 0
        for number, line in enumerate(token.content.split("\n"), _lines(token)[0]):
            offsets.append((position, self.offset_of(line, number)))
            position += len(line) + 1
        span = Span(offsets[0][1], offsets[-1][1] + len(token.content) - offsets[-1][0])
        self.context.problems.extend(pasted_markup(self.source, span))
        return read_inlines(self.context, token.content, offsets), span

    def check_marks(self, paragraph: Span) -> None:
        """What looks like the start of another kind of block, and is none."""
        text = self.text[paragraph.start : paragraph.end]
        if (fence := _FALSE_FENCE.match(text)) and fence[2].lower() in labels():
            message = _("`{fence}` does not open a block, so this is only shown, not run.", fence=fence[1])
            place = self.source.locate(Span(paragraph.start, paragraph.start + fence.end()))
            self.report(warning("markdown-fence-label", place, message, _("Use three backticks, or `~~~`.")))
        for found in _NO_BREAK_AFTER_MARK.finditer(text) if "\u00a0" in text else ():
            message = _(
                "A no-break space follows `{found}`, so readers will see this line as plain text.", found=found[1]
            )
            place = self.source.locate(paragraph.start + found.end(1))
            self.report(warning("markdown-no-break-space", place, message, _("Type an ordinary space there.")))

    def heading(self, token: Token, tokens: Iterator[Token]) -> tree.Heading:
        children, text_span = self.inline(tokens)
        own_id = ""
        if children and isinstance(anchor := children[-1], tree.Anchor):
            children, own_id = children[:-1], anchor.id
            text_span = Span(
                text_span.start, text_span.start + len(self.text[text_span.start : anchor.span.start].rstrip())
            )
            if children and isinstance(last := children[-1], tree.Text):
                children = children[:-1] + ((tree.Text(last.text.rstrip()),) if last.text.strip() else ())
        span = self.span(token)
        if not token.markup.startswith("#"):
            span = Span(text_span.start, span.end)
        return tree.Heading(int(token.tag[1]), children, own_id, span, text_span)

    def item_list(self, token: Token, tokens: Iterator[Token]) -> tree.List:
        items, tight = [], True
        while (item := next(tokens)).nesting > 0:
            inside = [*_until_closed(tokens)]
            tight &= all(one.hidden for one in inside if one.type == "paragraph_open" and one.level == item.level + 1)
            items.append(tree.Item(self.blocks(iter(inside)), self.span(item, item.info + item.markup)))
        span = Span(items[0].span.start, items[-1].span.end)
        start = int(token.attrs.get("start", 1))
        return with_level(tree.List(tuple(items), token.tag == "ol", start, tight, span), self.text)

    def fence(self, token: Token) -> tree.Block:
        label, __, options = token.info.strip().partition(" ")
        text, span = token.content.removesuffix("\n"), self.span(token)
        place = Span(span.start, self.starts[_lines(token)[0] + 1] - 1)
        lines = token.content.split("\n")[:-1]
        if len(lines) + 1 == _lines(token)[1] - _lines(token)[0]:
            message = _("This block is never closed, so all that follows counts as part of it.")
            self.report(
                warning(
                    "markdown-open-fence",
                    self.source.locate(place),
                    message,
                    _("End it with a line {markup}.", markup=token.markup),
                )
            )
        if raw := _RAW_FENCE.fullmatch(label):
            return tree.RawBlock(raw[1], text, span)
        if label.lower() not in labels():
            self.check_label(label, self.source.locate(place))
        elif self.is_executable(label, text, self.source.locate(place)):
            offsets = tuple(self.offset_of(line, number) for number, line in enumerate(lines, _lines(token)[0] + 1))
            hidden = self.is_hidden(label, options, self.source.locate(place))
            return tree.Executable(label.lower(), text, span, offsets, hidden)
        return tree.CodeBlock(text, label, options.strip(), span)

    def check_label(self, label: str, place: Location) -> None:
        word = next((one for one, german in labels().items() if label.lower() in german), label.strip("{}.:"))
        if meant := label not in ("", "batch") and nearest(word, labels(), cutoff=0.8):
            message = _("A block labelled `{label}` is only shown, not run.", label=label)
            self.report(warning("markdown-fence-label", place, message, _("Did you mean `{name}`?", name=meant)))

    def is_executable(self, label: str, text: str, place: Location) -> bool:
        fence = fence_of(label.lower())
        if fence.telltale and not re.search(fence.telltale.pattern, text, re.IGNORECASE | re.MULTILINE):
            message = _("No line in this block is one of a `{label}`, so it is only shown, not run.", label=label)
            hint = _("Start with a line such as `{line}`, or give the block another label.", line=fence.telltale.sample)
            self.report(warning("markdown-fence-label", place, message, hint))
            return False
        fence.check_size(text, place)
        return True

    def is_hidden(self, label: str, options: str, place: Location) -> bool:
        may_hide = not fence_of(label.lower()).is_patch
        if may_hide and options.strip().lower() == "hidden":
            return True
        if options:
            message = _("`{options}` after `{label}` has no meaning.", options=options, label=label)
            hint = _("Move it into the block, or remove it.")
            if may_hide and nearest(options.strip(), ("hidden", "versteckt", "verborgen")):
                hint = _("Write `hidden` to keep the block from readers.")
            self.report(error("markdown-fence-label", place, message, hint))
        return False

    def indented_code(self, token: Token) -> tree.CodeBlock:
        span = self.span(token)
        if (fence := re.match(r"\s*(?:```+|~~~+) *(\w+)", token.content)) and fence[1].lower() in labels():
            message = _("This `{fence}` block is indented so far that it is only shown, not run.", fence=fence[1])
            self.report(warning("markdown-fence-label", self.source.locate(span), message, _("Indent it less.")))
        return tree.CodeBlock(token.content.removesuffix("\n"), span=span)

    def footnote(self, token: Token, tokens: Iterator[Token]) -> tree.FootnoteDefinition:
        label = token.meta["label"]
        note = tree.FootnoteDefinition(label, self.blocks(tokens), self.span(token, "[^"))
        if (first := self.footnotes.setdefault(label, note)) is not note:
            message = _(
                "The footnote `[^{label}]` is already defined in line {line}.",
                label=label,
                line=self.source.locate(first.span).line,
            )
            self.report(
                error("markdown-footnote", self.source.locate(note.span), message, _("Give it a label of its own."))
            )
        return note

    def check_footnotes(self) -> None:
        used = {reference.label: reference for reference in self.context.footnotes}
        unused = Vocabulary(label for label in self.footnotes if label not in used)
        for label in used.keys() - self.footnotes.keys():
            hint = unused.suggestion(label, _("Add a line `[^{label}]: Text`.", label=label))
            message = _("The footnote `[^{label}]` has no text.", label=label)
            self.report(error("markdown-footnote", self.source.locate(used[label].span), message, hint))
        for label in self.footnotes.keys() - used.keys():
            message, hint = (
                _("Nothing refers to the footnote `[^{label}]`.", label=label),
                _("Put `[^{label}]` where it belongs.", label=label),
            )
            self.report(warning("markdown-footnote", self.source.locate(self.footnotes[label].span), message, hint))

    def report(self, problem: Diagnostic) -> None:
        self.context.problems.append(problem)

    def offset_of(self, content: str, line: int) -> int:
        """Where a line of a block's content starts. Containers only ever take characters off a line's front."""
        bare = content.lstrip(" ")  # a tab may have been widened to blanks
        found = self.text.rfind(bare, self.starts[line], self.starts[line + 1] - 1)
        return max(found - len(content) + len(bare), self.starts[line])

    def span(self, token: Token, opening: str = "") -> Span:
        first, last = _lines(token)
        start, end = self.starts[first], min(self.starts[last] - 1, len(self.text))
        while last > first + 1 and not self.text[self.starts[last - 1] : end].strip():
            last -= 1
            end = self.starts[last] - 1
        found = self.text.find(opening or token.markup[:1], start, self.starts[first + 1])
        return Span(max(found, start), end)


def _with_hidden_tables(blocks: tuple[tree.Block, ...]) -> tuple[tree.Block, ...]:
    return blocks[:1] + tuple(
        replace(one, hidden=True)
        if isinstance(one, tree.Table) and tree.is_hidden(above) and takes_table(above)
        else one
        for above, one in pairwise(blocks)
    )


def _lines(token: Token) -> list[int]:
    return token.map or [0, 0]


def _until_closed(tokens: Iterator[Token]) -> Iterator[Token]:
    depth = 0
    for token in tokens:
        depth += token.nesting
        if depth < 0:
            return
        yield token
