"""What `test --update` types in place of a wrong value. Each text is read back, and stands only if it then holds."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import islice

from regelwerk.document import tree
from regelwerk.document.source import Source
from regelwerk.document.walk import plain_text, walk
from regelwerk.expression.stated_values import agrees, restate
from regelwerk.expression.values import Value

Retype = Callable[[str, str, Value, str], str | None]
"""Takes the text as typed and as shown, the value and the language. None leaves it to the author."""

_TRIED_PLACES = 20


def new_answer(typed: str, shown: str, value: Value, language: str) -> str | None:
    """For the expected line of an example. Where the value is a text, the whole line is that text."""
    new = restate("" if isinstance(value, str) and not shown.startswith('"') else shown, value, language)
    new = f'"{new}"' if not new or new.startswith(("#", ">>>", "...", "…", "```", "~~~")) else new
    return new if agrees(new, value, language) and "\n" not in new else None


def new_claim_text(typed: str, shown: str, value: Value, language: str) -> str | None:
    """`**3** IP` becomes `**4** IP`: all markup stays, and the value brings none of its own."""
    if not agrees(new := restate(shown, value, language), value, language):
        return None
    markup = _reading(typed)[1]
    return next((one for one in _candidates(typed, shown, new) if _reading(one) == (new, markup)), None)


def new_claim_text_in_yaml(typed: str, shown: str, value: Value, language: str) -> str | None:
    """In a block's text, where some characters would end it."""
    new = new_claim_text(typed, shown, value, language)
    return None if new is None or any(new.count(sign) > typed.count(sign) for sign in "\"'\\:#") else new


def _candidates(typed: str, shown: str, new: str) -> Iterator[str]:
    """First with the whole text replaced, then with only the part that differs."""
    start = _alike(shown, new)
    end = _alike(shown[start:][::-1], new[start:][::-1])
    if start + end == len(shown):  # a mere insertion needs a character to hold on to
        start, end = (start - 1, end) if start else (start, end - 1)
    for old, fresh in ((shown, new), (shown[start : len(shown) - end], new[start : len(new) - end])):
        for spelt in (re.sub(r"[\\|]", r"\\\g<0>", fresh), re.sub(r"[\\`*_\[\]<&~{|]", r"\\\g<0>", fresh)):
            for found in islice(re.finditer(r"\s+".join(map(re.escape, old.split(" "))), typed), _TRIED_PLACES):
                yield typed[: found.start()] + spelt + typed[found.end() :]


def _alike(one: str, other: str) -> int:
    """How many characters they share at their start."""
    return next((at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other)))


def _reading(typed: str) -> tuple[str, list[object]]:
    """What a claim with this text shows, and its markup."""
    from regelwerk.markdown.reader import read_inline_markdown

    document = read_inline_markdown(Source("", f"[{typed}]{{= 0}}")).document
    nodes = (node for node in walk(document) if not isinstance(node, tree.Text | tree.SoftBreak))
    return plain_text([document]), [getattr(node, "target", type(node)) for node in nodes]
