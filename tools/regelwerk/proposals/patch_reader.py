"""A `patch` block to its model."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Mapping
from typing import cast, get_args

from regelwerk.document import tree
from regelwerk.document.data import Data
from regelwerk.document.diagnostics import refusal
from regelwerk.document.source import Location, Source
from regelwerk.document.yaml_reader import read_yaml
from regelwerk.messages import _
from regelwerk.proposals.model import BlockKind, Operation, Patch, Place, Unplaced

SEEN_VERSION = "v1"

MAX_SUBSTITUTIONS = 500
"""Accepting goes through the page once for each."""

_SEPARATOR = re.compile(r"^---[^\S\n]*$\n?", re.MULTILINE)
_BLOCK_KEYS: tuple[BlockKind, ...] = get_args(BlockKind)
_PLACE_KEYS = ("page", "part", "section", "occurrence", *_BLOCK_KEYS)
_ONLY_WITH = {"until": "replace", "old": "substitute", "new": "substitute", "count": "substitute"}


def parse_id(text: str) -> str | None:
    """`07` gives `7`; `12.3` names an item."""
    numbers = re.fullmatch(r"#?([0-9]{1,9})(?:\.([0-9]{1,9}))?", text.strip())
    return ".".join(str(int(number)) for number in numbers.groups() if number) if numbers else None


def read_patch(proposal: str, node: tree.Executable, file: Source) -> Patch:
    (head, body, has_separator), location = _split(node, file), file.locate(node.span)
    fields = read_yaml(head).fields(("do",), (*_PLACE_KEYS, *_ONLY_WITH, "name", "item", "level", "seen"))
    do = cast(Operation, fields["do"].choice(get_args(Operation)))
    _check_combination(do, fields, body, location, has_separator)
    return Patch(
        proposal=_owner(proposal, fields),
        name=_text(fields, "name"),
        place=_place(fields, location),
        do=do,
        body=fields["new"].excerpt() if do == "substitute" else body,
        node=node,
        location=location,
        fields=fields,
        until=_text(fields, "until"),
        old=fields["old"].text() if "old" in fields else "",
        count=_count(fields["count"]) if "count" in fields else 1,
        level=fields["level"].integer(1, 6) if "level" in fields else None,
        seen=_seen(fields["seen"]) if "seen" in fields else None,
    )


def read_unplaced(proposal: str, node: tree.Executable, file: Source) -> Unplaced | None:
    """None for a patch without `where`."""
    head, body, _has_separator = _split(node, file)
    if not re.search(r"(?mi)^where *:", head.text):
        return None
    data = read_yaml(head)
    if key := next((key for key in ("do", *_PLACE_KEYS) if key in data.entries()), None):
        message = _("A patch has either `where`, or `page` and `do`.")
        raise data.keys[key].refusal("patch-invalid", message, _("Remove `where` once its place is complete."))
    fields = data.fields(("where",), ("name", "item", "old"))
    name, where, old = (_text(fields, key) for key in ("name", "where", "old"))
    return Unplaced(_owner(proposal, fields), name, where, old, body, node, fields["where"].location)


def _split(node: tree.Executable, file: Source) -> tuple[Source, Source, bool]:
    """The keys, the text, and whether a line `---` parts them."""
    content = node.body(file)
    separator = _SEPARATOR.search(content.text)
    head_end, body_start = separator.span() if separator else (len(content.text),) * 2
    rest = content.text[body_start:]
    blank = re.match(r"(?:[ \t]*\n)*", rest)
    start = body_start + (blank.end() if blank else 0)
    body = content.excerpt(start, max(start, body_start + len(rest.rstrip())))
    return content.excerpt(0, head_end), body, separator is not None


def _owner(proposal: str, fields: Mapping[str, Data]) -> str:
    return f"{proposal}.{fields['item'].integer(1)}" if "item" in fields else proposal


def _seen(entry: Data) -> tuple[str, ...] | None:
    if not (words := entry.text().split()):
        return None
    if words[0] != SEEN_VERSION:
        hint = _("Remove the line, or empty it and run `regelwerk proposal revise`, which fills it in.")
        raise entry.refusal("patch-invalid", _("This regelwerk did not write this `seen`."), hint)
    return tuple(words[1:])


def _check_combination(
    do: Operation, fields: Mapping[str, Data], body: Source, at: Location, has_separator: bool
) -> None:
    for key, operation in _ONLY_WITH.items():
        if key in fields and do != operation:
            message = _("`{key}` has no meaning with `do: {do}`.", key=key, do=do)
            raise fields[key].refusal(
                "patch-invalid", message, _("Remove it, or use `do: {operation}`.", operation=operation)
            )
    if do == "substitute":
        if not _text(fields, "old") or "new" not in fields:
            raise refusal(
                "patch-invalid", at, _("`do: substitute` needs `old` and `new`."), _('Add `old: "…"` and `new: "…"`.')
            )
        if body.text:
            raise refusal(
                "patch-invalid",
                body.locate(0),
                _("`do: substitute` takes no text below `---`."),
                _("Put it into `new`."),
            )
    elif not body.text and not (do == "replace" and has_separator):
        hint = _("Write it below a line `---`. To delete, use `do: replace` with nothing below that line.")
        raise refusal("patch-invalid", at, _("This patch has no text."), hint)
    if do == "create" and (extra := [key for key in _PLACE_KEYS[1:] if key in fields]):
        raise fields[extra[0]].refusal("patch-invalid", _("A new page has no `{key}`.", key=extra[0]), _("Remove it."))


def _count(entry: Data) -> int:
    if (count := entry.integer(1)) > MAX_SUBSTITUTIONS:
        message = _("A patch changes at most {limit} places.", limit=MAX_SUBSTITUTIONS)
        raise entry.refusal("limit-patches", message, _("Write one for each section, or replace the whole block."))
    return count


def _place(fields: Mapping[str, Data], at: Location) -> Place:
    if "page" not in fields and "part" not in fields:
        raise refusal("patch-invalid", at, _("This patch does not say where it goes."), _("Add `page: kampf.md`."))
    blocks = [(kind, _text(fields, kind)) for kind in _BLOCK_KEYS if kind in fields]
    if len(blocks) > 1:
        message = _("`{first}` and `{second}` each pick one block.", first=blocks[0][0], second=blocks[1][0])
        raise fields[blocks[1][0]].refusal("patch-invalid", message, _("Keep one of them."))
    if "part" in fields and "section" in fields:
        raise fields["section"].refusal(
            "patch-invalid", _("`part` already says where the patch goes."), _("Remove `section`.")
        )
    if "occurrence" in fields and "section" not in fields and not blocks:
        raise fields["occurrence"].refusal(
            "patch-invalid", _("`occurrence` of what?"), _("Add `section`, or remove it.")
        )
    return Place(
        page=_page_name(fields["page"]) if "page" in fields else "",
        section=_text(fields, "section"),
        occurrence=fields["occurrence"].integer(1) if "occurrence" in fields else None,
        block=blocks[0] if blocks else None,
        part=_part(fields["part"]) if "part" in fields else None,
    )


def _page_name(entry: Data) -> str:
    name = posixpath.normpath(entry.text().strip().replace("\\", "/"))
    if name.startswith(("/", "../")) or name == ".." or re.match(r"[A-Za-z]:/", name):
        message = _("`{value}` leads out of the rules folder.", value=entry.value)
        raise entry.refusal(
            "file-outside-book", message, _("Name the page as seen from that folder, such as `kampf.md`.")
        )
    return name


def _part(entry: Data) -> tuple[str, str]:
    words = re.fullmatch(r"(\d+(?:\.\d+)?)[\s:/#-]*(.*)", entry.text().strip())
    if words is None or (number := parse_id(words[1])) is None:
        hint = _("Write the proposal's number and the `name` of its patch, such as `part: 1 B`.")
        raise entry.refusal("patch-invalid", _("`{value}` names no part.", value=entry.value), hint)
    return number, words[2]


def _text(fields: Mapping[str, Data], key: str) -> str:
    return fields[key].text().strip() if key in fields else ""
