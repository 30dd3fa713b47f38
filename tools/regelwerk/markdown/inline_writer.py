"""Inline nodes to Markdown, with a backslash only where a character would be misread."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from regelwerk.document import tree
from regelwerk.document.dialect import BY_NAME, EMBEDDED, LIQUID_ADDRESS, WIKILINK, label_of
from regelwerk.document.walk import joined, plain_text
from regelwerk.markdown.extensions import CELL_WORDS, RAW_LINE_END, braces, image_attributes

_PUNCTUATION = r"!-/:-@\[-`{-~"
_MARKUP = re.compile(
    rf"(?=[\\`*_~\[\]<&{{])(?:\\(?=[{_PUNCTUATION}]|\s*\Z)|`|(?<! )\*|\*(?! )|(?<![^\W_])_|_(?![^\W_])|~(?=~)|(?<=~)~"
    rf"|(?={WIKILINK}|\[\[[^\[\]]++\Z)\["
    r"|\[(?=\^)|\](?=[({])|<(?=[A-Za-z/!?]|[^\s<>]*@)|&(?=#?\w+;)|\{(?=:? *#)"
    rf"|\{{(?=(?:{'|'.join(CELL_WORDS)}|level=|widths=)[^{{}}]*+\}}\s*\Z))"
)
_LINE_START = re.compile(r"#{1,6}(?= |\Z)|>|[-+*](?= |\Z)|[-=:|][-=:| ]*\Z|===|!!!|\?\?\?|\[(?=[^\]]*(?:\]:|\Z))")
_NUMBERED = re.compile(r"\A([0-9]{1,9})([.)])(?= |\Z)")
_AUTOLINK = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]{1,31}:[^\s<>|`]*")
_MAIL = re.compile(r"[\w.+-]+@[a-zA-Z0-9]+(?:[.-][a-zA-Z0-9]+)*", re.ASCII)
_CONTINUES = {"[": ("^",), "]": (":",), ")": ("{",), "`": ("{",), "~": ("~",)}
"""After markup that ends in the key, these would read as a part of it."""
_LITERALS = {'"': '\\"', "×": "&times;"}
_MARKS: dict[tree.Style, str] = {"strong": "**", "emphasis": "*", "strike": "~~"}
_TAGS: dict[tree.Style, str] = {
    "strong": "b",
    "emphasis": "i",
    "strike": "del",
    "underline": "u",
    "sub": "sub",
    "sup": "sup",
    "monospace": "tt",
}


@dataclass(frozen=True, slots=True)
class _Place:
    one_line: bool
    in_cell: bool
    in_brackets: bool = False
    styles: tuple[tree.Style, ...] = ()


def write_inlines(nodes: Iterable[tree.Inline], *, in_cell: bool = False, one_line: bool = False) -> str:
    """For a paragraph; or, on one line, for a heading or a table cell."""
    text = _run(nodes, _Place(one_line or in_cell, in_cell), "" if one_line or in_cell else "\n")
    return "\n".join(map(_keeping_edges, text.split("\n")))


def _keeping_edges(line: str) -> str:
    """Markdown drops all kinds of blanks at the edge of a line, also the no-break space."""
    line = line.strip(" \t")
    if line[:1].isspace():
        line = _entity(line[0]) + line[1:]
    return line[:-1] + _entity(line[-1]) if line[-1:].isspace() else line


def _entity(character: str) -> str:
    return "&nbsp;" if character == "\u00a0" else f"&#{ord(character)};"


def _run(nodes: Iterable[tree.Inline], place: _Place, before: str) -> str:
    """`before` is the character that precedes the run: a line end at the start of a paragraph."""
    run = joined(nodes)
    written: list[str] = []
    for index, node in enumerate(run):
        after = run[index + 1] if index + 1 < len(run) else None
        match node:
            case tree.Text(text, True):
                part = "".join(_LITERALS.get(one) or (_entity(one) if one.isalpha() else one) for one in text)
            case tree.Text(text):
                part = _text(text, place, before, after)
            case tree.SoftBreak() | tree.LineBreak():
                inside = index > 0 and after is not None and not isinstance(after, tree.LineBreak | tree.SoftBreak)
                wraps = inside and not place.one_line and before != "\n"
                wraps = wraps and not (isinstance(after, tree.Text) and not after.text.strip(" \t"))
                if isinstance(node, tree.LineBreak):
                    part = "\\\n" if wraps else "<br>"
                else:
                    part = "\n" if wraps and written[-1] != "<br>" else " "
            case tree.Styled():
                part = _styled(node, place, before, after, first=index == 0)
            case tree.Code(text) if not text or isinstance(after, tree.Code | tree.Raw):
                part = f"<code>{_text(text, place, '>', None)}</code>"
            case _:
                part = _element(node, place)
        if part.strip(" ") or before != "\n":
            written.append(part)
            in_mid_line = isinstance(node, tree.FootnoteReference) and before != "\n"  # no `[^1]:` can start here
            before = "." if in_mid_line else part[-1:] or before
    return "".join(written)


def _text(text: str, place: _Place, before: str, after: tree.Inline | None) -> str:
    text = text.replace("\n", " ")
    text = _MARKUP.sub(r"\\\g<0>", text.lstrip(" \t") if before == "\n" else text)
    if place.in_brackets:
        text = re.sub(r"(\\.)|[\[\]]", lambda found: found[1] or "\\" + found[0], text)
    if place.in_cell:
        text = text.replace("|", "\\|")
    if before == "\n":
        text = "\\" + text if _LINE_START.match(text) else _NUMBERED.sub(r"\1\\\2", text)
    elif text[:1] in _CONTINUES.get(before, ()):
        text = "\\" + text
    if "strike" in place.styles or (isinstance(after, tree.Styled) and after.style == "strike"):
        text = re.sub(r"(\\.)|~", lambda found: found[1] or "\\~", text)
    if text.endswith("!") and isinstance(after, tree.Link | tree.Claim | tree.FootnoteReference):
        text = text[:-1] + "\\!"
    return text


def _styled(node: tree.Styled, place: _Place, before: str, after: tree.Inline | None, first: bool) -> str:
    """With marks where Markdown would pair them, and else with tags."""
    inside = _run(node.children, replace(place, styles=(*place.styles, node.style)), "*")
    following = after.text[0] if isinstance(after, tree.Text) else "."
    mark = _MARKS.get(node.style, "") if node.style not in place.styles and inside else ""
    if mark == "*":
        beside_strong = (after is None and place.styles[-1:] == ("strong",)) or _is_strong(after)
        if beside_strong or "*" in (before, inside[0], inside[-1]):
            mark = "_" if not (_is_letter(before) or _is_letter(following)) else ""
    stands_alone = mark and mark[0] not in (inside[0], inside[-1]) and (mark[0] != before or (first and place.styles))
    if stands_alone and _can_border(inside[0], before) and _can_border(inside[-1], following):
        return mark + inside + mark
    return f"<{_TAGS[node.style]}>{inside}</{_TAGS[node.style]}>"


def _is_strong(node: tree.Inline | None) -> bool:
    return isinstance(node, tree.Styled) and node.style == "strong"


def _is_letter(character: str) -> bool:
    return bool(character) and not character.isspace() and unicodedata.category(character)[0] not in "PS"


def _can_border(inner: str, outer: str) -> bool:
    return not inner.isspace() and (_is_letter(inner) or not _is_letter(outer))


def _element(node: tree.Inline, place: _Place) -> str:
    in_brackets = replace(place, in_brackets=True)
    match node:
        case tree.Code(text):
            return _code(text, place)
        case tree.Raw("html", text):
            return text
        case tree.Raw(format, text):
            return _code(text.replace("\n", RAW_LINE_END), place) + f"{{={format}}}"
        case tree.Link(target) | tree.Image(target) if target.startswith(BY_NAME):
            return _wikilink(node).replace("|", "\\|" if place.in_cell else "|")
        case tree.Link(target, children):
            link = _autolink(node) or f"[{_run(children, in_brackets, '[')}]({_destination(target, node.title, place)})"
            return link + braces(node.attributes).replace("|", "\\|" if place.in_cell else "|")
        case tree.Image(target, alt):
            attributes = image_attributes(node).replace("|", "\\|" if place.in_cell else "|")
            return f"![{_text(alt, in_brackets, '[', None)}]({_destination(target, node.title, place)}){attributes}"
        case tree.Claim(children, formula):
            formula = formula.replace("|", "\\|") if place.in_cell else formula
            return f"[{_run(children, in_brackets, '[')}]{{= {formula}}}"
        case tree.FootnoteReference(label):
            return f"[^{label}]"
        case tree.Anchor(name):
            return f"{{#{name}}}"
    raise TypeError(node)


def _wikilink(node: tree.Link | tree.Image) -> str:
    if isinstance(node, tree.Image):
        size = "x".join(str(one) for one in (node.width, node.width and node.height) if one)
        return "|".join(filter(None, (f"!{node.target}", node.alt, size))) + "]]"
    label = plain_text(node.children)
    alias = "" if label == label_of(node.target) else f"|{label}"
    return f"{'!' * (node.attributes == EMBEDDED)}{node.target}{alias}]]"


def _code(text: str, place: _Place) -> str:
    text = text.replace("\n", " ")
    ticks = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    framed = text.startswith(" ") and text.endswith(" ") and text.strip(" ")
    pad = " " if framed or text.startswith("`") or text.endswith(("`", "\\") if place.in_cell else "`") else ""
    return ticks + pad + (text.replace("|", "\\|") if place.in_cell else text) + pad + ticks


def _autolink(link: tree.Link) -> str:
    address = link.target.removeprefix("mailto:")
    pattern = _AUTOLINK if address == link.target else _MAIL
    bare = not link.title and link.children == (tree.Text(address),) and pattern.fullmatch(address)
    return f"<{address}>" if bare else ""


def _destination(target: str, title: str, place: _Place) -> str:
    escaped = re.sub(r"\\|&(?=#?\w+;)|[<`]", r"\\\g<0>", target.replace("\n", " "))
    if re.search(
        r"[\x00-\x20\x7f]", re.sub(LIQUID_ADDRESS, "", target) if "{" in target else target
    ) or not _is_balanced(target):
        escaped = "<" + escaped.replace(">", "\\>") + ">"
    if title:
        escaped += ' "' + re.sub(r'["\\]|&(?=#?\w+;)', r"\\\g<0>", title.replace("\n", " ")) + '"'
    return escaped.replace("|", "\\|") if place.in_cell else escaped


def _is_balanced(target: Sequence[str]) -> bool:
    brackets = "".join(one for one in target if one in "()")
    return not brackets.replace("()", "")
