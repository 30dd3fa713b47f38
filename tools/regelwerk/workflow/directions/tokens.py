"""A direction as a row of words, names and links."""

from __future__ import annotations

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from typing import NamedTuple

from regelwerk.document import tree
from regelwerk.document.ids import clean_id
from regelwerk.document.source import Source
from regelwerk.document.walk import plain_text
from regelwerk.proposals.parts import body_blocks
from regelwerk.workflow.directions.vocabulary import MEANINGS

_PIECE = re.compile(
    r"\0\d+\0|(?i:nr|no|bzw|evtl|ggf)\.(?!\s*$)|\d+\.(?= [^\W\d])|[^\W\d][\w'’-]*(?:[:/.]\w+)*|\d+(?:\.\d+)?|[^\s]"
)
_CLOSERS = {"„": '“”"', "“": "”", '"': '"', "»": "«", "«": "»", "‚": "‘’", "‘": "’"}
_SWAPS = {("wird", "zu"), ("ersetze", "durch"), ("ersetzt", "durch"), ("replace", "with"), ("change", "to")}
_LONGEST_NAME = 12


class Token(NamedTuple):
    meaning: str
    """One of the vocabulary, or `name`, `link`, `number`, `sign` or `unknown`."""
    text: str
    target: str = ""


def key_of(text: str) -> str:
    """What is left of a name without its case, its signs and the spelling of its umlauts."""
    return "_".join(re.findall(r"[^\W_]+", clean_id(re.sub(r"(?i)\b(?:und|and)\b", " ", text))))


def tokens_of(markdown: str) -> list[Token]:
    held: list[Token] = []

    def hold(token: Token) -> str:
        held.append(token)
        return f" \0{len(held) - 1}\0 "

    def flat(nodes: Iterable[tree.Node]) -> Iterator[str]:
        for node in nodes:
            if isinstance(node, tree.Link):
                yield hold(Token("link", plain_text([node]), node.target))
            elif isinstance(node, tree.Text):
                yield node.text
            elif isinstance(node, tree.Code | tree.Styled) and not _is_plain_word(node):
                yield hold(Token("name", plain_text([node]).strip('„“”"')))
            else:
                yield from (*flat(getattr(node, "children", ())), " . " if isinstance(node, tree.Paragraph) else " ")

    text = ""
    for piece, is_quoted in _quotations("".join(flat(body_blocks(Source("", markdown))))):
        inner = re.sub(r" ?\0(\d+)\0 ?", lambda found: held[int(found[1])].text, piece)
        text += hold(Token("name", inner)) if is_quoted else piece
    return [held[int(one[1:-1])] if one[0] == "\0" else _word(one) for one in _PIECE.findall(text)]


def with_names(tokens: Sequence[Token], known: Container[str]) -> list[Token]:
    """Words that spell a known name become that name, and those of a set phrase become one. The longest run wins."""
    result, at = [], 0
    while at < len(tokens):
        size, token = 1, tokens[at]
        for length in range(min(_LONGEST_NAME, len(tokens) - at), 0, -1):
            run = tokens[at : at + length]
            if any(one.meaning in ("name", "link") or one.text in (".", ",", ";") for one in run):
                continue
            text = " ".join(one.text for one in run)
            has_edges = run[0].meaning not in ("sign", "and") and _ends_name(run)
            if has_edges and any(one.meaning == "unknown" for one in run) and key_of(text) in known:
                size, token = length, Token("name", text)
                break
            if has_edges and length > 1 and (meaning := MEANINGS.get(clean_id(text))):
                size, token = length, Token(meaning, text)
                break
        result.append(token)
        at += size
    return _with_swaps(result)


def _with_swaps(tokens: list[Token]) -> list[Token]:
    """„wird „a“ zu „b““ and the like are put as „„a“ wird zu „b““."""
    for at in range(len(tokens) - 3):
        verb, old, joint, new = tokens[at : at + 4]
        if (verb.text.lower(), joint.text.lower()) in _SWAPS and old.meaning == new.meaning == "name":
            return [*tokens[:at], Token("sign", ","), old, Token("becomes", joint.text), new, *tokens[at + 4 :]]
    return tokens


def _ends_name(run: Sequence[Token]) -> bool:
    texts = [one.text for one in run]
    return texts.count("(") == texts.count(")") and (run[-1].meaning not in ("sign", "and") or texts[-1] == ")")


def _is_plain_word(node: tree.Code | tree.Styled) -> bool:
    """Such as a bold “after” or “Part A”, or a link in italics."""
    words = plain_text([node]).split()
    has_link = any(isinstance(one, tree.Link) for one in getattr(node, "children", ()))
    return isinstance(node, tree.Styled) and (
        has_link or all(len(one) < 3 or clean_id(one) in MEANINGS for one in words)
    )


def _quotations(text: str) -> Iterator[tuple[str, bool]]:
    start, opened = 0, list[str]()
    for at, char in enumerate(text):
        if opened and char in _CLOSERS[opened[-1]]:
            opened.pop()
            if not opened:
                yield text[start + 1 : at], True
                start = at + 1
        elif char in _CLOSERS:
            if not opened:
                yield text[start:at], False
                start = at
            opened.append(char)
    yield text[start:], False


def _word(text: str) -> Token:
    if text[0].isdigit():
        return Token("number", text)
    if not text[0].isalpha():
        return Token("doubt" if text == "?" else "sign", text)
    return Token("filler" if text.lower() == "no." else MEANINGS.get(clean_id(text), "unknown"), text)
