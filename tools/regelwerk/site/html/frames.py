"""What the site sets executable blocks in: cards, checked examples, and listings that are folded away."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Sequence
from html import escape

from regelwerk.blocks.kind import kind_of
from regelwerk.blocks.outcomes import Outcome
from regelwerk.blocks.shown import Shown
from regelwerk.document import tree
from regelwerk.messages import _
from regelwerk.site.html.inlines import InlineWriter
from regelwerk.site.html.tags import UNSEARCHED, tag

_TOKEN = re.compile(r"""(?P<s>"[^"\n]*"|[„“][^„“”"\n]*[“”"])|(?P<c>#.*)|(?P<m>[WwDd]?\d\w*)|(?P<k>\w+)|[^"„“#\w]+|.""")
"""The groups are named as Pygments names texts, comments, numbers and keywords, which the theme has colours for."""


def card(shown: Shown, rows: str) -> str:
    style, word = shown.badge
    head = [tag("strong", escape(shown.title)), tag("span", escape(word), "rw-card-kind") if word else ""]
    return tag("div", [tag("p", head, "rw-card-head"), rows], f"rw-card rw-{style}")


def example(writer: InlineWriter, node: tree.Executable, shown: Shown, parts: Iterable[str]) -> str:
    title = writer.inlines((tree.Text(shown.title),)) or _noun(writer, node)
    judged = verdict(writer, writer.presenter.results.by_block.get(node.span, ()))
    head = tag("p", [tag("span", tag("strong", title)), judged], "rw-example-head")
    return tag("div", [head, *parts], f"rw-example rw-example-{node.kind}")


def rows(writer: InlineWriter, shown: Shown, parts: Iterable[str]) -> str:
    """lists.js makes a long one sortable, and adds the filter."""
    if shown.ranks is None:
        return tag("div", parts, "rw-list")
    say, is_grouped = writer.stage.say, isinstance(shown.blocks[0], tree.Paragraph)
    count = say(_("{shown} of {total} shown", shown="{shown}", total="{total}"))
    data = {"filter": say(_("Filter this list")), "count": count, "grouped": is_grouped, "ranks": shown.ranks()}
    return tag("div", [writer.slot(tag("span", data_list=json.dumps(data, separators=(",", ":")))), *parts], "rw-list")


def verdict(writer: InlineWriter, outcomes: Sequence[Outcome]) -> str:
    say = writer.stage.say
    if not all(outcome.passed for outcome in outcomes):
        words, css = say(_("differs from the rules")), "rw-failed"
    elif any(outcome.is_test for outcome in outcomes):
        words, css = say(_("checked")), "rw-checked"
    else:
        words, css = say(_("computed")), "rw-checked"
    title = say(_("Worked out from the rules of this book."))
    return writer.slot(tag("span", words, f"rw-verdict {css}", title=title, **UNSEARCHED))


def listing(writer: InlineWriter, node: tree.Executable, shown: Shown, text: str) -> str:
    def marked(token: re.Match[str]) -> str:
        is_plain = not token.lastgroup or (token.lastgroup == "k" and token[0].lower() not in shown.keywords)
        return escape(token[0]) if is_plain else tag("span", escape(token[0]), token.lastgroup or "")

    code = tag("div", tag("pre", tag("code", _TOKEN.sub(marked, text))), "highlight")
    summary = tag("summary", escape(shown.title) or _noun(writer, node))
    html = tag("details", [summary, code], "rw-fold rw-listing", **UNSEARCHED)
    return html if writer.excerpt else writer.slot(html)  # in a patch, its changed words are yet to be marked


def _noun(writer: InlineWriter, node: tree.Executable) -> str:
    return escape(writer.stage.say(_(kind_of(node.kind).noun)))
