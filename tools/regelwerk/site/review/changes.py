"""A patch as before and after, in its context, with the changed words marked."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from html import escape

from regelwerk.blocks.kind import kind_of
from regelwerk.book.page import Page
from regelwerk.document import tree
from regelwerk.document.walk import plain_text
from regelwerk.messages import _
from regelwerk.presentation.words import admonition_title
from regelwerk.site.html.blocks import Writer
from regelwerk.site.html.tags import UNSEARCHED, tag, text_of

MAX_COMPARED_WORDS = 3_000
"""Where more lie between the first and the last change, none is marked: comparing them takes quadratic time."""
_CONTEXT_CHARACTERS = 150
_TOKEN = re.compile(r"<[^>]*>|\s+|&#?\w+;|\w+|[^<]")


def change_html(before: Writer, after: Writer) -> str:
    """The writers hold the page before and after one patch."""
    old, new = before.page.document.children, after.page.document.children
    hunks = []
    for removed, added in _hunks(_texts(before.page), _texts(after.page)):
        above = _context(after, new[added.start - 1], tail=True) if added.start else ""
        below = _context(after, new[added.stop], tail=False) if added.stop < len(new) else ""
        hunks.append(tag("div", [above, _sides(before, old[removed], after, new[added]), below], "rw-hunk"))
    return " ".join(hunks)


def marked_words(old: str, new: str) -> tuple[str, str]:
    """Two pieces of HTML, with `<del>` and `<ins>` around the words in which they differ."""
    tokens = [_TOKEN.findall(html) for html in (old, new)]
    places = [[at for at, token in enumerate(side) if token[0] != "<" and not token.isspace()] for side in tokens]
    words = [[side[at] for at in found] for side, found in zip(tokens, places, strict=True)]
    head = _shared_start(*words)
    tail = _shared_start(*(side[head:][::-1] for side in words))
    words = [side[head : len(side) - tail] for side in words]
    places = [found[head : len(found) - tail] for found in places]
    if min(map(len, words)) and max(map(len, words)) > MAX_COMPARED_WORDS:
        return old, new
    changed = [set(found) for found in places]
    for i, j, size in SequenceMatcher(
        None, words[0], words[1], autojunk=max(map(len, words)) > 1000
    ).get_matching_blocks():
        is_coincidence = size < 3 and sum(map(len, words[0][i : i + size])) < 6  # such as a lone „der“
        if size and (not is_coincidence or _starts_a_cell(tokens[0], places[0][i])):
            changed[0].difference_update(places[0][i : i + size])
            changed[1].difference_update(places[1][j : j + size])
    return _marked(tokens[0], changed[0], "del"), _marked(tokens[1], changed[1], "ins")


def _shared_start(old: Sequence[str], new: Sequence[str]) -> int:
    return next((at for at, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), min(len(old), len(new)))


def _starts_a_cell(tokens: Sequence[str], at: int) -> bool:
    return tokens[at - 1].startswith(("<td", "<th"))


def _marked(tokens: Sequence[str], changed: set[int], name: str) -> str:
    html = "".join(f"<{name}>{token}</{name}>" if at in changed else token for at, token in enumerate(tokens))
    return re.sub(rf"</{name}>(\s*)<{name}>", r"\1", html)


def _texts(page: Page) -> list[str]:
    return [page.source.text[slice(*block.span)] for block in page.document.children]


def _hunks(old: list[str], new: list[str]) -> Iterator[tuple[slice, slice]]:
    """Changes with at most one unchanged block between them are shown as one."""
    runs: list[list[int]] = []
    for kind, *run in SequenceMatcher(None, old, new).get_opcodes():
        if kind != "equal" and runs and run[0] - runs[-1][1] <= 1:
            runs[-1][1::2] = run[1::2]
        elif kind != "equal":
            runs.append(run)
    return ((slice(*run[:2]), slice(*run[2:])) for run in runs)


def _sides(before: Writer, removed: Sequence[tree.Block], after: Writer, added: Sequence[tree.Block]) -> str:
    say = after.stage.say
    old, new = (" ".join(writer.finish(writer.draft(blocks))) for writer, blocks in ((before, removed), (after, added)))
    if old and new:
        old, new = marked_words(old, new)
    elif not old and not new and any(map(tree.is_hidden, (*removed, *added))):
        said = after.stage.say(_("This changes a block that readers do not see."))
        return tag("div", said, "rw-context", **UNSEARCHED)
    (old,), (new,) = before.fill_slots([old]), after.fill_slots([new])
    old_label, new_label = (say(_("Before")), say(_("After")))
    if not old or not new:
        old_label, new_label = say(_("Removed")), say(_("New"))
    return tag("div", [side(old_label, old, "rw-before"), side(new_label, new, "rw-after")], "rw-sides")


def side(label: str, html: str, css: str) -> str:
    """The search finds the old text on its own page, so it leaves it out here."""
    parts = [tag("p", label, "rw-side-label", **UNSEARCHED), html]
    return tag("section", parts, f"rw-side {css}", **(UNSEARCHED if css == "rw-before" else {})) if html else ""


def _context(writer: Writer, block: tree.Block, *, tail: bool) -> str:
    text = " ".join(_in_short(writer, block).split())
    if len(text) > _CONTEXT_CHARACTERS:
        cut = text[-_CONTEXT_CHARACTERS:].partition(" ")[2] if tail else text[:_CONTEXT_CHARACTERS].rpartition(" ")[0]
        text = f"… {cut}" if tail else f"{cut} …"
    content = tag("strong", escape(text)) if isinstance(block, tree.Heading) else escape(text)
    return tag("div", content, "rw-context", **UNSEARCHED)


def _in_short(writer: Writer, block: tree.Block) -> str:
    """Running text as it reads; of anything else, what it is."""
    say = writer.stage.say
    match block:
        case tree.Executable(hidden=True) | tree.Table(hidden=True):
            pass
        case tree.Paragraph() | tree.Heading() | tree.Quote():
            return text_of(writer.block(block))
        case tree.List(items):
            return " ".join(f"• {text_of(' '.join(writer.draft(item.children[:1])))}" for item in items)
        case tree.Admonition():
            return f"[{plain_text(admonition_title(block, writer.stage.language)) or '…'}]"
        case tree.Table():
            return f"[{say(_('Table'))}]"
        case tree.Executable(label):
            return f"[{say(_(kind_of(label).noun))}]"
    return "[…]"
