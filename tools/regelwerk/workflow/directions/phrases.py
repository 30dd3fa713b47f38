"""A clause as phrases such as “after · the second · section · Cover”."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from regelwerk.workflow.directions.tokens import Token
from regelwerk.workflow.directions.vocabulary import KINDS, ORDINALS, RELATIONS


@dataclass
class Phrase:
    relation: str = ""
    """One of `RELATIONS`, `in`, `new` for what describes the text itself, or none."""
    kind: str = ""
    name: str = ""
    anchor: str = ""
    ordinal: int = 0
    proposal: str = ""
    part: str = ""
    is_direct: bool = False

    @property
    def is_empty(self) -> bool:
        return not (self.kind or self.name or self.ordinal or self.proposal or self.part)


@dataclass
class Direction:
    pages: list[str] = field(default_factory=list)
    """All that it may mean."""
    phrases: list[Phrase] = field(default_factory=list)
    is_doubtful: bool = False
    has_unknown_words: bool = False
    adds: bool = False
    count: int = 1


PagesOf = Callable[[Token, Sequence[str], bool], Sequence[str]]
"""The pages that a name or link means, given those named before, and whether it is called a page."""


def direction_of(tokens: Sequence[Token], pages_of: PagesOf) -> Direction:
    found, phrase, is_direct = Direction(), Phrase(), False

    def begin(relation: str = "") -> Phrase:
        found.phrases.append(phrase)
        return Phrase(relation, is_direct=is_direct)

    rest = [one for one in _with_part_names(tokens) if one.meaning not in ("filler", "put")]
    while rest:
        token, following = rest.pop(0), rest[0] if rest else Token("", "")
        meaning = token.meaning
        if meaning in ("name", "link"):
            is_called_page = phrase.kind == "page" or following.meaning == "page"
            may_be_page = meaning == "link" or is_called_page or (phrase.is_empty and phrase.relation != "becomes")
            pages = pages_of(token, found.pages, is_called_page) if may_be_page else ()
            if meaning == "link" and not pages and (phrase.relation, phrase.kind) == ("new", "page"):
                token, meaning = Token("name", token.target.removeprefix("/")), "name"
            found.is_doubtful |= meaning == "link" and not pages and token.target[:1] != "#"
            found.pages += [one for one in pages if one not in found.pages]
            anchor = token.target.partition("#")[2]
            if pages and not anchor:
                phrase.kind = phrase.kind or "page"
                del rest[: following.meaning == "page"]
                continue
            if phrase.name or phrase.kind == "page":
                phrase = begin()
            phrase.name, phrase.anchor = token.text, anchor
        elif meaning in (*KINDS, "page"):
            if phrase.kind or (phrase.name and following.meaning in ("name", "link") and phrase.relation != "new"):
                phrase = begin()
            phrase.kind = meaning
        elif meaning in ORDINALS or (meaning == "number" and token.text.endswith(".")):
            if phrase.kind or phrase.name:
                phrase = begin()
            phrase.ordinal = int(meaning if meaning in ORDINALS else token.text[:-1])
        elif meaning == "proposal" and following.meaning in ("number", "sign") and _number(rest):
            phrase.proposal = _number(rest)
            del rest[: 1 + (following.meaning == "sign")]
        elif meaning == "part":
            phrase.part = token.text
        elif meaning == "number" and any(one.meaning == "times" for one in rest[:2]):
            found.count = int(float(token.text))
            del rest[: 1 + (following.meaning == "sign")]
        elif (
            meaning in ("of", "in")
            and phrase.is_empty
            and phrase.relation in (("start", "end", "in"), (*RELATIONS, "in"))[meaning == "of"]
        ) or (meaning == "new" and phrase.relation == "new"):
            continue
        elif meaning == "start" and phrase.kind == "paragraph" and following.meaning == "name":
            continue  # “the paragraph beginning …”
        elif meaning in (*RELATIONS, "in", "of", "new"):
            phrase, is_direct = begin({"of": "in"}.get(meaning, meaning)), False
        elif meaning == "and" and any(one.relation == "between" for one in (*found.phrases, phrase)):
            phrase = begin("before")
        elif meaning == "direct":
            is_direct = True
        elif meaning == "add":
            found.adds = True
        elif meaning == "sign" and token.text not in "()…#":
            phrase = begin()
        elif meaning != "sign" and meaning != "proposal":
            is_inside = phrase.relation not in ("", "new") and not phrase.name
            is_doubt = meaning in ("doubt", "number", "keep") or (
                meaning == "and" and following.meaning not in RELATIONS
            )
            found.is_doubtful |= is_doubt or (is_inside and meaning != "and")
            found.has_unknown_words |= meaning != "and"
    found.adds |= any((one.relation, one.kind) == ("new", "entry") for one in (*found.phrases, phrase))
    found.phrases = _completed([one for one in (*found.phrases, phrase) if one.relation or not one.is_empty])
    return found


def _with_part_names(tokens: Sequence[Token]) -> Iterator[Token]:
    """Each “part” as its name, which is the next word, or all up to the closing bracket."""
    at, texts = 0, [one.text for one in tokens]
    while at < len(tokens):
        end = at + 1
        if tokens[at].meaning == "part":
            end = texts.index(")", at) if texts[at - 1] == "(" and ")" in texts[at:] else at + 2
        yield Token("part", " ".join(texts[at + 1 : end]) or "?") if tokens[at].meaning == "part" else tokens[at]
        at = end


def _number(tokens: Sequence[Token]) -> str:
    number = tokens[1:2] if tokens[0].text == "#" else tokens[:1]
    return next((one.text.rstrip(".") for one in number if one.meaning == "number"), "")


def _completed(phrases: list[Phrase]) -> list[Phrase]:
    """The verb may stand apart from what it is about: „ersetzt im Abschnitt X den Absatz Y“, „X ersetzen“."""
    for verb in [one for one in phrases if one.relation in ("replace", "delete") and one.is_empty]:
        if loose := [one for one in phrases if not one.relation and one.kind != "page"]:
            loose[-1].relation = verb.relation
            phrases = [one for one in phrases if one is not verb]
    for new in [one for one in phrases if one.relation == "new" and one.ordinal in (1, -1)]:  # „als letzter Absatz“
        phrases.append(Phrase("start" if new.ordinal == 1 else "end"))
    for phrase in phrases:
        phrase.relation = {"between": "after", "": "in"}.get(phrase.relation, phrase.relation)
    return [one for one in phrases if one.relation != "in" or not (one.is_empty or one.kind == "page")]
