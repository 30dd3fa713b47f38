"""YAML as MkDocs would read it, but without any tag that makes objects or runs code."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from regelwerk.document.data import Data

_WORDS = (
    dict.fromkeys(("true", "yes", "on"), True)
    | dict.fromkeys(("false", "no", "off"), False)
    | dict.fromkeys(("", "~", "null"))
)


def plain_value(data: Data, tagged: Callable[[Data], Any] | None = None) -> Any:
    """`tagged` gives the value of anything with a tag; without it, tags are ignored."""
    if data.tag and tagged:
        return tagged(data)
    if isinstance(data.value, dict):
        return {key: plain_value(value, tagged) for key, value in data.value.items()}
    if isinstance(data.value, tuple):
        return [plain_value(value, tagged) for value in data.value]
    return data.value if data.style else scalar(data.value)


def scalar(text: str) -> Any:
    if text.lower() in _WORDS:
        return _WORDS[text.lower()]
    if re.fullmatch(r"-?[0-9]{1,18}", text):
        return int(text)
    return float(text) if re.fullmatch(r"-?[0-9]{1,18}\.[0-9]{1,18}", text) else text
