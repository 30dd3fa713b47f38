"""What a DokuWiki with default settings replaces in running text."""

from __future__ import annotations

import re
from collections.abc import Iterable

SIGNS = {
    "<->": "↔",
    "<=>": "⇔",
    "->": "→",
    "<-": "←",
    "=>": "⇒",
    "<=": "⇐",
    "<<": "«",
    ">>": "»",
    "---": "—",
    "--": "–",
    "...": "…",
    "(c)": "©",
    "(r)": "®",
    "(tm)": "™",
}

SMILEYS = {
    ":-)": "🙂",
    ";-)": "😉",
    "=)": "😊",
    "^_^": "😄",
    ":-D": "😀",
    "LOL": "😂",
    "8-)": "😎",
    ":-P": "😛",
    ":-(": "🙁",
    ":-|": "😐",
    ":-/": "😕",
    ":-\\": "😕",
    ":-?": "🤔",
    ":-o": "😮",
    ":-O": "😮",
    "8-o": "😲",
    "8-O": "😲",
    ":-x": "🤐",
    ":-X": "🤐",
    "m(": "🤦",
    ":!:": "❗",
    ":?:": "❓",
    "FIXME": "🔧",
    "DELETEME": "🗑️",
}
"""The wiki shows these as pictures. Each has the nearest emoji, for the site."""

_ACRONYMS = """
    ACL AFAICS AFAIK AFAIR API ASAP ASCII BTW CMS CSS DNS EOF EOL EOM EOT FAQ FLOSS FOSS FTP FUD FYI GB GHz GPL GUI HTML
    IANAL IE IIRC IMHO IMO IOW IRC IRL KISS LAN LGPL MB MHz MSIE MathML OMG OS OSS OTOH PITA RFC ROTFL RTFM TIA TL;DR
    TOC URI URL W3C WTF? WYSIWYG YMMV spec"""


def any_of(words: Iterable[str]) -> str:
    """A pattern for the longest of these words that fits."""
    return "(?:" + "|".join(map(re.escape, sorted(words, key=len, reverse=True))) + ")"


SIGN = any_of(SIGNS)
SMILEY = any_of(SMILEYS)
ACRONYM_EDGE = r"[A-Za-z0-9\x80-\U0010ffff]"
ACRONYM = rf"{any_of([*_ACRONYMS.split(), 'LOL'])}(?!{ACRONYM_EDGE})"
FACTOR = r"(?:[0-9]{2,}+|[1-9])"
"""What may stand before the x in `640x480`."""

ADORNED = re.compile(rf'("|(?<!{ACRONYM_EDGE})(?!LOL){ACRONYM})')
"""Quote marks, which the wiki curls in its own language, and acronyms, which it explains. Both keep their meaning."""
