"""What word processors and keyboards put into YAML, and what YAML would take for text without a word."""

from __future__ import annotations

import re

from regelwerk.document.data import Data
from regelwerk.messages import N_, _

ODD_SPACES = "\u00a0\u2007\u2009\u202f\u3000"
CURLY_QUOTES_HINT = N_('YAML knows only straight quote marks. Replace the curly ones with `"`.')
BULLET_HINT = N_("Start each entry of a list with a plain `-`, not with a dash or a bullet.")

_SPACE = f"[ {ODD_SPACES}]"
_ODD_SPACE = re.compile(f"[{ODD_SPACES}]")
_LINE_HEAD = re.compile(
    r"(?P<verbatim>^(?P<indent> *+).*[:-] [|>][0-9+-]* *\n(?:(?P=indent) .*\n?|\n)*+)"
    rf"|^{_SPACE}*+(?:-{_SPACE}++)*+(?:\w[^:\n]*+:{_SPACE}++)?"
    rf"|(?<!{_SPACE}){_SPACE}++$",
    re.MULTILINE,
)
_EMPTY_QUOTES = re.compile("[„“”][“”]|[‚‘’][‘’]")
_OPEN_QUOTE = re.compile("[„“”][^“”]*|»[^«]*")


def with_plain_spaces(text: str) -> str:
    """No-break spaces in an indent, after a list's `-` or a key, and at a line's end become ordinary ones."""
    if not _ODD_SPACE.search(text):
        return text
    return _LINE_HEAD.sub(lambda head: head["verbatim"] or _ODD_SPACE.sub(" ", head[0]), text)


def unquoted_text(typed: str) -> str:
    return "" if _EMPTY_QUOTES.fullmatch(typed) else typed.strip(ODD_SPACES)


def refuse_lookalikes(data: Data, in_brackets: bool) -> None:
    """For a value without quotes."""
    text = data.text()
    if in_brackets and _OPEN_QUOTE.fullmatch(text):
        raise data.refusal("yaml-syntax", _("These quote marks do not hold this text together."), _(CURLY_QUOTES_HINT))
    if in_brackets and re.match(rf"\w+:[{ODD_SPACES}]", text):
        raise data.refusal("yaml-syntax", _("A no-break space follows this colon."), _("Type an ordinary space there."))
    if not in_brackets and re.match(r"[–—•]\s+(?![\dIVX]+\b)", text):
        place = data.location
        if not place.line_text[: place.column - 1].strip():
            raise data.refusal("yaml-syntax", _("`{text}` does not start a list.", text=text[0]), _(BULLET_HINT))
