"""The markup of common DokuWiki plugins, as far as outputs outside the wiki know it."""

from __future__ import annotations

import re

from regelwerk.document import nodes, tree

WIKI_TAG = re.compile(r"<(/?)([A-Za-z][\w-]*)([^<>]*)>")
ONLY_TAGS = re.compile(r"(?:\s*+(?:<[^<>]*>|~~[A-Z_]+(?::[^~]*)?~~))*+\s*")
FOLD = re.compile(r"\+{4}(?:([^|]*)\|)?")
VIDEO = re.compile(r"\{\{ *youtube>([\w-]++)[^|}]*+(?:\|([^}]*+))?\}\}")
FOLDING_TAGS = ("hidden", "spoiler")


def video_link(call: re.Match[str]) -> tuple[str, str]:
    """Its address and its text."""
    return f"https://www.youtube.com/watch?v={call[1]}", f"▶ {call[2] or 'YouTube'}"


def said_by(node: tree.Raw | tree.RawBlock) -> tuple[tree.Inline, ...] | None:
    """The titles of its boxes and folds, or the link to its video. None for markup that is more than these."""
    if node.format != "dokuwiki":
        return None
    if video := VIDEO.fullmatch(node.text):
        address, words = video_link(video)
        return (tree.Link(address, nodes.inlines(words)),)
    if fold := FOLD.fullmatch(node.text):
        return _titled(fold[1] or "")
    if not (node.text.strip() and ONLY_TAGS.fullmatch(node.text)):
        return None
    said: list[tree.Inline] = []
    for _closes, name, options in WIKI_TAG.findall(node.text):
        title = options.strip(' |"') if name in FOLDING_TAGS else options.removesuffix("/").partition("|")[2]
        said += (tree.LineBreak(),) if name.lower() == "br" else _titled(title)
    return tuple(said)


def _titled(title: str) -> tuple[tree.Inline, ...]:
    return (nodes.strong(title.strip()), tree.SoftBreak()) if title.strip() else ()
