"""A cell's text as CSV or YAML must spell it, in the manner of the cell whose place it takes."""

from __future__ import annotations

import json
import re

from regelwerk.document.source import Span

_BARE_IN_YAML = re.compile(r"(?:[\w+−±½¼¾(]|-\d)(?:[\w +−–±½¼¾×÷().%/-]*[\w½¼¾().%+])?")
_BARE_ON_A_LINE = re.compile(r"[\w+−±„(](?!.*(?:: | #|:$))[^\t\n]*")


def in_csv(text: str, file: str, span: Span) -> str:
    has_other_separator = {file[span.end : span.end + 1], file[span.start - 1 : span.start]} & {";", "\t"}
    if re.search('[";\t]' if has_other_separator else '[",;\t]', text) or file.startswith('"', span.start):
        return '"' + text.replace('"', '""') + '"'
    return text


def in_yaml(text: str, file: str, span: Span) -> str:
    typed = file[slice(*span)]
    is_alone = re.fullmatch(r"[^\[{]*: *", file[file.rfind("\n", 0, span.start) + 1 : span.start])
    is_alone = is_alone if re.match(r" *(?:#|\n|\Z)", file[span.end : span.end + 80]) or typed.endswith("\n") else None
    is_bare = (_BARE_ON_A_LINE if is_alone else _BARE_IN_YAML).fullmatch(text) and not typed.startswith(('"', "'"))
    before = " " if file[span.start - 1 : span.start] == ":" else ""
    return before + (text if is_bare else json.dumps(text, ensure_ascii=False)) + typed[len(typed.rstrip()) :]
