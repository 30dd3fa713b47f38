"""Obsidian's wikilinks, embeds, block ids, comments and highlights."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from regelwerk.document import tree
from regelwerk.document.dialect import BY_NAME, EMBEDDED, WIKILINK, label_of
from regelwerk.document.source import Span
from regelwerk.markdown.dialects.masks import Mark, Masked, Rule, span_of, unseen

_SHOWN_FILE = re.compile(r"\.(?:png|jpe?g|gif|svg|webp|avif|bmp|mp[34]|og[gv]|wav|webm)\Z", re.IGNORECASE)
_SIZE = re.compile(r"(?:\A|\\?\|) *([0-9]{1,5})(?:x([0-9]{1,5}))? *\Z")


def with_size(image: tree.Image) -> tree.Image:
    """From the end of its text, as in `Karte|200x100`."""
    if not (size := _SIZE.search(image.alt)):
        return image
    return replace(image, alt=image.alt[: size.start()], width=int(size[1]), height=int(size[2]) if size[2] else None)


def _wikilink(_text: Masked, found: re.Match[str]) -> Iterator[Mark]:
    span, alias = span_of(found), (found["alias"] or "").strip()
    typed = (found["name"] + (found["part"] or "")).rstrip()
    place = Span(found.start("name") + len(typed) - len(typed.lstrip()), found.start("name") + len(typed))
    target = BY_NAME + typed.lstrip()
    if found["embed"] and _SHOWN_FILE.search(found["name"].strip()):
        yield Mark(span, (with_size(tree.Image(target, alias, span=span, target_span=place)),))
        return
    label = (tree.Text(alias or label_of(target)),)
    link = tree.Link(target, label, span=span, target_span=place, attributes=EMBEDDED if found["embed"] else ())
    yield Mark(span, (link,), tree.Paragraph((link,), span) if found["embed"] else None)


def _block_id(_text: Masked, found: re.Match[str]) -> Iterator[Mark]:
    anchor = tree.Anchor(found[0], span := span_of(found))
    yield Mark(span, (anchor,), tree.Paragraph((anchor,), span))


LINK_RULES: tuple[Rule, ...] = (
    (WIKILINK, _wikilink),
    (r"(?<![^\s\]])\^[A-Za-z0-9][A-Za-z0-9-]*+(?=[ \t]*+$)", _block_id),
)
VAULT_RULES: tuple[Rule, ...] = (
    (r"%%(?s:.*?)%%|^%%(?s:.*\S)?", lambda _text, found: [unseen(span_of(found), as_block=True)]),
    (
        r"(?<!=)==(?P<marked>[^\s=](?:.{0,2000}?[^\s=])??)==(?!=)",
        lambda text, found: text.around(found, "marked", "mark"),
    ),
)
