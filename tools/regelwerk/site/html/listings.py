"""A block that is shown as typed, and folded away: for those who want to know exactly how a rule works."""

from __future__ import annotations

import re
from collections.abc import Iterable
from html import escape

from regelwerk.site.html.tags import UNSEARCHED, tag

_TOKEN = re.compile(r"""(?P<s>"[^"\n]*"|[„“][^„“”"\n]*[“”"])|(?P<c>#.*)|(?P<m>\d\w*)|(?P<k>\w+)|[^"„“#\w]+|.""")
"""The groups are named as Pygments names texts, comments, numbers and keywords, which the theme has colours for."""


def folded_listing(label: str, text: str, keywords: Iterable[str]) -> str:
    words = set(keywords)

    def marked(token: re.Match[str]) -> str:
        is_plain = not token.lastgroup or (token.lastgroup == "k" and token[0].lower() not in words)
        return escape(token[0]) if is_plain else tag("span", escape(token[0]), token.lastgroup or "")

    code = tag("div", tag("pre", tag("code", _TOKEN.sub(marked, text))), "highlight")
    return tag("details", [tag("summary", escape(label)), code], "rw-fold rw-listing", **UNSEARCHED)
