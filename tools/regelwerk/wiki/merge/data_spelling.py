"""A cell's text as CSV or YAML must spell it, in the manner of the cell whose place it takes."""

from __future__ import annotations

import re

from regelwerk.document.source import Span
from regelwerk.document.yaml_writer import quoted, yaml_value


def in_csv(text: str, file: str, span: Span) -> str:
    has_other_separator = {file[span.end : span.end + 1], file[span.start - 1 : span.start]} & {";", "\t"}
    if re.search('[";\t]' if has_other_separator else '[",;\t]', text) or file.startswith('"', span.start):
        return '"' + text.replace('"', '""') + '"'
    return text


def in_yaml(text: str, file: str, span: Span) -> str:
    typed = file[slice(*span)]
    is_alone = re.fullmatch(r"[^\[{]*: *", file[file.rfind("\n", 0, span.start) + 1 : span.start])
    is_alone = is_alone if re.match(r" *(?:#|\n|\Z)", file[span.end : span.end + 80]) or typed.endswith("\n") else None
    spelt = quoted(text) if typed.startswith(('"', "'")) else yaml_value(text, alone=bool(is_alone))
    before = " " if file[span.start - 1 : span.start] == ":" else ""
    return before + spelt + typed[len(typed.rstrip()) :]
