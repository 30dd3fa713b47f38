"""Formula text to tokens, including the question of what a comma between two digits means."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from regelwerk.document.diagnostics import BookError, refusal
from regelwerk.document.source import Source, Span
from regelwerk.expression.limits import MAX_DIGITS, MAX_FORMULA_LENGTH, too_large
from regelwerk.expression.syntax.numerals import DICE_SUFFIX, MINUS_SIGNS, ROMAN, VULGAR, separators
from regelwerk.messages import N_, _

KEYWORDS = frozenset(("and", "or", "not", "if", "else", "for", "in", "mod", "true", "false"))
_ONE_ARGUMENT = frozenset(("floor", "ceil", "abs"))
_GLYPHS = "".join(VULGAR)
_TOKEN = re.compile(
    rf"""(?P<space>[\s\u200b\u00ad]+)
    |(?P<comment>\#[^\n]*)
    |(?P<dice>(?:[0-9]+|(?<=\)))[WwDd](?:[Ff]|(?:[0-9]+|%)!?{DICE_SUFFIX})(?![^\W²³])
        |[0-9]*[WwDd](?:[0-9]+|%)(?![^\W²³])(?:!(?!=(?!=)))?)
    |(?P<number>(?:[0-9]+[ \u00a0\u202f]?)?[{_GLYPHS}]|[0-9]+(?:[.,][0-9]+)*|±\s*0(?![0-9]))
    |(?P<name>[^\W\d²³{_GLYPHS}](?:\u00ad?[^\W²³{_GLYPHS}])*+)
    |(?P<text>"[^"\n]*"|'[^'\n]*'|[„“”][^“”"\n]*[“”"]|[‚‘][^‘’\n]*[‘’]|»[^«\n]*«)
    |(?P<sign>\*\*|<=|>=|==|!=|<>|\.\.|[{MINUS_SIGNS}+*×·⋅/÷^²³%<>≤≥≠=()\[\],;.:])""",
    re.VERBOSE,
)
_SIGNS = dict.fromkeys(MINUS_SIGNS, "-") | dict.fromkeys("×·⋅", "*")
_SIGNS |= {"÷": "/", "**": "^", "≤": "<=", "≥": ">=", "≠": "!=", "<>": "!="}
_STRAY_HINTS = {
    ":": N_("Divide with `÷` or `/`."),
    "&": N_("Write `and`."),
    "|": N_("Write `or`."),
    "!": N_("Write `not` for the opposite, or put `!` straight after dice that explode, as in `3W6!`."),
    "{": N_("Use round brackets to group, and square ones for lists."),
    "…": N_("Write a range with two dots, as in `1..6`."),
} | dict.fromkeys("\"'„“”‚‘»", N_("Close the text with a second quote mark on the same line."))


class Token(NamedTuple):
    kind: str
    """`number`, `dice`, `name`, `text`, `comment` or `end`; for keywords and signs, their plain spelling."""
    text: str
    span: Span


@dataclass
class _Brackets:
    """One pair of brackets, or the formula as a whole."""

    separates: bool
    """Whether a comma can set two values apart here."""
    numbers_with_commas: list[int] = field(default_factory=list)


def tokenize(source: Source, span: Span, language: str, *, colons: bool = False) -> list[Token]:
    """The tokens of a span, comments included. Only procedures have colons."""
    if span.end - span.start > MAX_FORMULA_LENGTH:
        message = _("This formula is longer than {limit:,} characters.", limit=MAX_FORMULA_LENGTH)
        raise refusal(
            "limit-formula-length", source.locate(span), message, _("Split it, or put its data into a table.")
        )
    tokens = list(_scan(source, span, colons))
    lists = _commas_that_separate(tokens)
    settled: list[Token] = []
    for index, token in enumerate(tokens):
        settled.extend(_separated(token, source) if index in lists else [token])
    for token in settled:
        if token.kind == "number":
            _check_number(token, source, language)
    return settled


def number_of(token: Token) -> int | Fraction:
    text = token.text
    if text in ROMAN:
        return ROMAN[text]
    if text[-1] in VULGAR:
        return int(text[:-1].strip() or 0) + VULGAR[text[-1]]
    number = Fraction(text.replace(",", ".").lstrip("±").strip())
    return number.numerator if number.denominator == 1 else number


def _scan(source: Source, span: Span, colons: bool) -> Iterator[Token]:
    offset = span.start
    while offset < span.end:
        if not (found := _TOKEN.match(source.text, offset, span.end)) or (found[0] == ":" and not colons):
            stray = source.text[offset]
            if stray.isprintable():
                message = _("`{stray}` has no meaning here.", stray=stray)
            else:
                message = _("The invisible character U+{code:04X} has no meaning here.", code=ord(stray))
            hint = _(_STRAY_HINTS[stray]) if stray in _STRAY_HINTS else _("Remove it, or put text in double quotes.")
            raise refusal("formula-syntax", source.locate(offset), message, hint)
        kind, text, offset = found.lastgroup or "", found[0], found.end()
        if kind == "sign":
            kind = _SIGNS.get(text, text)
        elif kind == "name" and text in ROMAN:
            kind = "number"
        elif kind == "name" and text.lower() in KEYWORDS:
            kind = text.lower()
        if kind in ("number", "dice") and len(text) > MAX_DIGITS:
            raise too_large().at(source.locate(found.start()))
        if kind != "space":
            yield Token(kind, text, Span(*found.span()))


def _commas_that_separate(tokens: list[Token]) -> set[int]:
    """The numbers such as `1,5` that stand where a comma could also set two values apart."""
    every = [_Brackets(separates=False)]
    inside = every.copy()
    for index, token in enumerate(tokens):
        if token.kind in ("(", "["):
            before = tokens[index - 1] if index else token
            is_call = before.kind == "name" and before.text.lower() not in _ONE_ARGUMENT
            inside.append(_Brackets(separates=token.kind == "[" or is_call))
            every.append(inside[-1])
        elif token.kind in (")", "]") and len(inside) > 1:
            inside.pop()
        elif token.kind == ";":
            inside[-1].separates = False
        elif token.kind == "number" and "," in token.text:
            inside[-1].numbers_with_commas.append(index)
    return {index for brackets in every if brackets.separates for index in brackets.numbers_with_commas}


def _separated(token: Token, source: Source) -> Iterator[Token]:
    """`1,2,3` and `0.5,2` can only be several numbers; `1,5` is refused."""
    parts = token.text.split(",")
    if len(parts) == 2 and "." not in token.text:
        first, second = parts
        message = _(
            "`{first},{second}` could be one decimal number, or the two values {first} and {second}.",
            first=first,
            second=second,
        )
        hint = _(
            "Write `{first}, {second}` with a space for the two, or `({text})` for the one.",
            first=first,
            second=second,
            text=token.text,
        )
        raise refusal("formula-ambiguous-comma", source.locate(token.span), message, hint)
    for part in re.finditer("[^,]+|,", token.text):
        span = Span(token.span.start + part.start(), token.span.start + part.end())
        yield Token("," if part[0] == "," else "number", part[0], span)


def _check_number(token: Token, source: Source, language: str) -> None:
    def refuse(message: str, hint: str) -> BookError:
        return refusal("formula-ambiguous-number", source.locate(token.span), message, hint)

    digits = re.sub("[.,]", "", token.text)
    if len(token.text) - len(digits) > 1:
        raise refuse(
            _("`{text}` is not one number.", text=token.text), _("Write numbers without separators for thousands.")
        )
    thousands, point = separators(language)
    if re.fullmatch(rf"[1-9][0-9]{{0,2}}[{thousands}][0-9]{{3}}", token.text):
        decimal = token.text.replace(thousands, point)
        raise refuse(
            _("`{text}` could be {digits} or a decimal number.", text=token.text, digits=digits),
            _("Write `{digits}` or `{decimal}`.", digits=digits, decimal=decimal),
        )
