"""Which words of a direction are about one rule text, where it speaks of several and of further tasks."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from regelwerk.workflow.directions.tokens import Token, key_of
from regelwerk.workflow.directions.vocabulary import RELATIONS

_COMMA = Token("sign", ",")
_OPENERS = ("als", "as", "ein", "einen", "a", "dort", "dazu")


@dataclass
class Clause:
    tokens: list[Token] = field(default_factory=list)
    is_labelled: bool = False
    """Whether the direction names the text, and so tells it from the others."""
    is_doubtful: bool = False
    keeps_something: bool = False
    has_tasks: bool = False
    """Whether the direction asks for more than placing texts, such as a link from another page."""


def clause_for(tokens: Sequence[Token], name: str, is_list: bool) -> Clause:
    clause, labels, shared = Clause(), list[str](), list[Token]()
    mine = key_of(name)
    for sentence in _sentences(tokens):
        meanings = {token.meaning for token in sentence}
        asks_for_entry = (
            {"list", "add"} <= meanings and not is_list and meanings.isdisjoint({"after", "before", "part"})
        )
        if "task" in meanings or asks_for_entry:
            clause.has_tasks = True
            continue
        if "keep" in meanings and meanings.isdisjoint(RELATIONS):
            clause.keeps_something = True
            continue
        (_none, lead), *stretches = _by_label(sentence)
        if stretches and any(one.meaning in RELATIONS for one in lead):
            clause.is_doubtful = True  # such as „nach X Teil A, nach Y Teil B“
        if not labels:
            shared += [*lead, _COMMA]
            lead = []
        elif lead and not stretches:  # it goes on about the texts of the sentence before
            stretches, lead = [(labels, lead)], []
        for labels, words in stretches:
            if mine in labels:
                clause.tokens += [*lead, _COMMA, *_share_of(words, labels.index(mine), len(labels), clause), _COMMA]
                clause.is_labelled = True
    clause.is_doubtful |= bool(labels) and not clause.is_labelled
    clause.tokens[:0] = shared
    return clause


def _sentences(tokens: Sequence[Token]) -> Iterator[list[Token]]:
    """“And” starts a new one where it joins two things to do."""
    sentence: list[Token] = []
    for token, following in pairwise([*tokens, Token("sign", ".")]):
        joins_tasks = token.meaning == "and" and (
            following.text.lower() in _OPENERS
            or following.meaning in ("add", "put", "task")
            or (bool(sentence) and sentence[-1].meaning in ("add", "put"))
        )
        if joins_tasks or (token.meaning == "sign" and token.text in ".;!"):
            yield sentence
            sentence = []
        else:
            sentence.append(token)
    yield sentence


def _by_label(sentence: Sequence[Token]) -> list[tuple[list[str], list[Token]]]:
    """„Teil B und C …“ is about these. A part in brackets or after „nach“ is a place instead."""
    stretches: list[tuple[list[str], list[Token]]] = [([], [])]
    at = 0
    while at < len(sentence):
        before = [one for one in stretches[-1][1] if one.meaning not in ("filler", "direct")][-1:]
        is_place = any(one.text == "(" or one.meaning in (*RELATIONS, "of", "number") for one in before)
        if sentence[at].meaning != "part" or is_place or at + 1 == len(sentence):
            stretches[-1][1].append(sentence[at])
            at += 1
            continue
        labels, at = [key_of(sentence[at + 1].text)], at + 2
        while sentence[at:] and (sentence[at].meaning == "and" or sentence[at].text == ","):
            skip = 1 + any(one.meaning == "part" for one in sentence[at + 1 : at + 2])
            if not any(
                len(one.text) == 1 and not one.text.islower() and one.text.isalnum()
                for one in sentence[at + skip : at + skip + 1]
            ):
                break
            labels.append(key_of(sentence[at + skip].text))
            at += skip + 1
        stretches.append((labels, []))
    return stretches


def _share_of(words: list[Token], index: int, count: int, clause: Clause) -> list[Token]:
    """Of „… die Tabellen von X und Y“, the first text gets X and the second Y."""
    while words and (words[-1].meaning == "and" or words[-1].text == ","):
        words = words[:-1]
    if count == 1:
        return words
    names = [at for at, one in enumerate(words) if one.meaning in ("name", "link")][-count:]
    is_row = len(names) == count and all(
        b == a + 2 and (words[a + 1].meaning == "and" or words[a + 1].text == ",") for a, b in pairwise(names)
    )
    if not is_row or any(one.meaning == "between" for one in words):
        clause.is_doubtful = True
        return words
    return [*words[: names[0]], words[names[index]], *words[names[-1] + 1 :]]
