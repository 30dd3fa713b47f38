"""What tables and cards share: one definition, under the block's `name:`."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from regelwerk.book.definitions import Block, Definition, Sort
from regelwerk.document.diagnostics import BookError, Diagnostic, error
from regelwerk.document.source import Location, Piece, Source, Span
from regelwerk.expression import syntax
from regelwerk.expression.syntax.parser import parse_formula
from regelwerk.expression.values import name_key
from regelwerk.messages import _


class Read(NamedTuple):
    name: str
    text: str
    body: object
    formulas: Sequence[syntax.Formula]
    problems: Sequence[Diagnostic]


def named_definition(block: Block, sort: Sort, typed: Sequence[Piece], read: Callable[[], Read]) -> Definition:
    """If `read` fails, the name is read off the text."""
    source = block.body
    written = re.search(r"(?im)^[ {]*name *: *[\"']?([^\s\"',}#]*)", source.text)
    location = source.locate(Span(*written.span(1)) if written else 0)
    try:
        name, text, body, formulas, problems = read()
        problems = (*problems, *_unusable(name, location))
    except BookError as problem:
        name, text, body, formulas, problems = written[1] if written else "", source.text, None, (), problem.diagnostics
    mentions = tuple({key: None for formula in formulas for key in syntax.names_in(formula)})
    found = block.definition(sort, name, name_key(name), location, text, typed)
    return replace(found, body=body, formulas=tuple(formulas), mentions=mentions, problems=tuple(problems))


def _unusable(name: str, location: Location) -> Iterator[Diagnostic]:
    try:
        is_name = isinstance(parse_formula(Source("", re.sub(r"(?<=\w)[- ](?=\w)", "_", name))).root, syntax.Name)
    except BookError:
        is_name = False
    if not is_name:
        hint = _(
            "Use letters, digits and `_`, starting with a letter. Dice such as `W6` and grades such as `II` are taken."
        )
        yield error("name-unusable", location, _("No formula could use `{name}` as a name.", name=name), hint)
