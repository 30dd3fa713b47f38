"""What the reader does before and after parsing a text in another tool's Markdown."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from markdown_it import MarkdownIt

from regelwerk.document import tree
from regelwerk.document.diagnostics import Diagnostic, warning
from regelwerk.document.source import Source, Span
from regelwerk.markdown.dialects import jekyll, obsidian, pandoc
from regelwerk.markdown.dialects.block_rules import bare_table, definition, mark_line
from regelwerk.markdown.dialects.column_tables import column_table
from regelwerk.markdown.dialects.masks import MASK, Masked
from regelwerk.markdown.dialects.unmasking import Unmasking
from regelwerk.markdown.inlines import Context
from regelwerk.markdown.parser import new_parser
from regelwerk.messages import _, from_wordings, wordings


def masked_context(source: Source, start: int = 0, metadata: Span | None = None) -> Context:
    dialect = source.dialect
    rules = (
        obsidian.VAULT_RULES * dialect.obsidian
        + obsidian.LINK_RULES * dialect.wikilinks
        + jekyll.RULES * dialect.jekyll
        + pandoc.RULES * dialect.pandoc
    )
    masked = Masked(source, start, rules, metadata)
    return Context(masked, {"masked": masked})


@cache
def dialect_parser(is_kramdown: bool, is_pandoc: bool) -> MarkdownIt:
    md, ends = new_parser(), ["paragraph", "reference", "blockquote", "list"]
    md.block.ruler.before("table", "mark_line", mark_line, {"alt": ends})
    if is_kramdown:
        md.block.ruler.after("table", "bare_table", bare_table)
    if is_pandoc:
        md.block.ruler.before("table", "column_table", column_table)
    if is_kramdown or is_pandoc:
        md.block.ruler.before("lheading", "definition", definition, {"alt": ends[:3]})
    return md


def unmasked(context: Context, blocks: Sequence[tree.Block]) -> tuple[tree.Block, ...]:
    """The context's problems are unmasked too."""
    unmasking = Unmasking(masked := context.env["masked"])
    result = unmasking.blocks(blocks)
    context.problems[:] = [*(_as_typed(masked, one) for one in context.problems), *unmasking.problems]
    for span in context.env.get("broken_grids", ()):
        message = _("The lines of this table do not meet, so readers see it as text.")
        hint = _("Put each `|` below a `+`, and end the table with a line like its first.")
        context.problems.append(warning("markdown-broken-table", masked.locate(span), message, hint))
    return result


def unmasked_line(context: Context, line: tree.Paragraph) -> tree.Paragraph:
    context.problems[:] = [_as_typed(context.env["masked"], one) for one in context.problems]
    return replace(line, children=Unmasking(context.env["masked"]).inlines(line.children))


def _as_typed(masked: Masked, found: Diagnostic) -> Diagnostic:
    if not MASK.search(found.message + found.hint):
        return found
    message, hint = (
        from_wordings({language: masked.typed_text(text) for language, text in wordings(one).items()})
        for one in (found.message, found.hint)
    )
    return replace(found, message=message, hint=hint)
