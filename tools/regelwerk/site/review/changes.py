"""A patch as before and after, in its context, with the changed words marked."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from html import escape
from itertools import pairwise

from regelwerk.blocks.kind import kind_of
from regelwerk.document import tree
from regelwerk.document.differences import differences, is_rewritten
from regelwerk.document.walk import plain_text
from regelwerk.messages import _
from regelwerk.presentation.proposals import changed_blocks
from regelwerk.presentation.words import admonition_title
from regelwerk.site.html.blocks import Writer
from regelwerk.site.html.tags import UNSEARCHED, tag, text_of

_CONTEXT_CHARACTERS = 150
_TOKEN = re.compile(r"<[^>]*>|\s+|&#?\w+;|\w+|[^<]")


def change_html(before: Writer, after: Writer) -> str:
    """The writers hold the page before and after one patch."""
    old, new = before.page.document.children, after.page.document.children
    hunks = []
    for removed, added in changed_blocks(before.page, after.page):
        above = _context(after, new[added.start - 1], tail=True) if added.start else ""
        below = _context(after, new[added.stop], tail=False) if added.stop < len(new) else ""
        hunks.append(tag("div", [above, _sides(before, old[removed], after, new[added]), below], "rw-hunk"))
    return " ".join(hunks)


def marked_words(old: str, new: str) -> tuple[str, str]:
    """Two pieces of HTML, with `<del>` and `<ins>` around the words in which they differ, unless most do."""
    tokens = [_TOKEN.findall(html) for html in (old, new)]
    places = [[at for at, token in enumerate(side) if token[0] != "<" and not token.isspace()] for side in tokens]
    words = [[side[at] for at in found] for side, found in zip(tokens, places, strict=True)]
    changes = differences(*words)
    changed = [{found[at] for change in changes for at in change[side]} for side, found in enumerate(places)]
    for one, other in pairwise(changes):
        between = words[0][one.old.stop : other.old.start]
        is_coincidence = len(between) < 3 and len("".join(between)) < 6  # such as a lone „der“
        if is_coincidence and not tokens[0][places[0][one.old.stop] - 1].startswith(("<td", "<th")):
            changed[0].update(places[0][one.old.stop : other.old.start])
            changed[1].update(places[1][one.new.stop : other.new.start])
    if is_rewritten(sum(map(len, changed)), sum(map(len, words))):
        return old, new
    return _marked(tokens[0], changed[0], "del"), _marked(tokens[1], changed[1], "ins")


def _marked(tokens: Sequence[str], changed: set[int], name: str) -> str:
    html = "".join(f"<{name}>{token}</{name}>" if at in changed else token for at, token in enumerate(tokens))
    return re.sub(rf"</{name}>(\s*)<{name}>", r"\1", html)


def _sides(before: Writer, removed: Sequence[tree.Block], after: Writer, added: Sequence[tree.Block]) -> str:
    say = after.stage.say
    removed, added = _unfolded(removed, added), _unfolded(added, removed)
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


def _unfolded(blocks: Sequence[tree.Block], others: Sequence[tree.Block]) -> list[tree.Block]:
    """A folded box that both sides have would look the same on both."""
    titles = [one.title for one in others if isinstance(one, tree.Admonition)]
    return [
        replace(one, marker="???+")
        if isinstance(one, tree.Admonition) and one.marker == "???" and one.title in titles
        else one
        for one in blocks
    ]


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
        case tree.Executable(hidden=True) | tree.Table(hidden=True) | tree.Admonition(hidden=True):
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
