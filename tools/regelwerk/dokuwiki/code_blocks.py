"""`<code>` and `<file>`. What the tag says beyond the language becomes the options of a fence."""

from __future__ import annotations

import re

from regelwerk.document import tree
from regelwerk.document.source import Span

_TITLE = re.compile(r'(?:^| )title="([^"]*)"')
_HIGHLIGHTING = re.compile(r"\[[^>\n]*\]")
_TAGS = ("code", "file")


def read_code(tag: str, inside: str, span: Span) -> tree.CodeBlock:
    """`inside` starts straight after the tag's name. Without a language, the fence is labelled with the tag."""
    head, _, text = inside.partition(">")
    highlighting = _HIGHLIGHTING.search(head[:1000])
    language, name = [*head.replace(highlighting[0] if highlighting else "", "").split(None, 1), "", ""][:2]
    language = "" if language == "-" else language
    options = [
        "file" if tag == "file" and language else "",
        f'title="{name}"' if name else "",
        highlighting[0] if highlighting else "",
    ]
    label = language or (tag if tag == "file" or any(options) else "")
    return tree.CodeBlock(text.removeprefix("\n").removesuffix("\n"), label, " ".join(filter(None, options)), span)


def write_code(block: tree.CodeBlock, may_indent: bool) -> str:
    wanted = "file" if block.language == "file" or block.options.split()[:1] == ["file"] else "code"
    if tag := next((tag for tag in (wanted, *_TAGS) if f"</{tag}>" not in block.text), None):
        return f"<{tag}{_head(block)}>\n{block.text}\n</{tag}>"
    if may_indent:  # the empty line keeps a first `*` from starting a list
        lines = block.text.split("\n")
        return "\n".join(f"  {line}" for line in [""] * lines[0].lstrip(" ").startswith(("*", "-")) + lines)
    return "<code>\n" + block.text.replace("</code>", "</code><file></code></file><code>") + "\n</code>"


def _head(block: tree.CodeBlock) -> str:
    language = "" if block.language in _TAGS else re.sub(r"[\[\]{}>]|^\W+", "", block.language)
    title = _TITLE.search(block.options)
    highlighting = _HIGHLIGHTING.search(_TITLE.sub("", block.options)[:1000])
    name = re.sub(r"[\[\]>]", "", title[1]) if title else ""
    words = " ".join(filter(None, (language or ("-" if name else ""), name)))
    if highlighting:
        words = f"{language or '-'} {highlighting[0]}{name}" if name else f"{words} {highlighting[0]}".lstrip()
    return f" {words}" if words else ""
