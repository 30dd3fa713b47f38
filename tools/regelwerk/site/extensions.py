"""The syntax of the Markdown extensions that a site names in its mkdocs.yml.

The structure of a page is always the checker's. Extensions see only the running text, with a placeholder for each
link, code span or claim, so `++ctrl++`, `==marked==` and `:smile:` keep working and nothing else can change.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from html import escape
from typing import Any

_PART_OF_THE_DIALECT = """
    admonition attr_list codehilite extra fenced_code footnotes legacy_em md_in_html meta sane_lists tables toc
    pymdownx.betterem pymdownx.details pymdownx.escapeall pymdownx.extra pymdownx.highlight pymdownx.saneheaders
    pymdownx.striphtml pymdownx.superfences pymdownx.tabbed pymdownx.tasklist"""
_NEEDING_WHOLE_PAGES = """
    abbr legacy_attrs wikilinks pymdownx.b64 pymdownx.blocks pymdownx.fancylists pymdownx.inlinehilite
    pymdownx.pathconverter pymdownx.quotes pymdownx.snippets"""
_CORE_SYNTAX = """
    html_block indent code hashheader setextheader hr olist ulist quote reference backtick escape link image_link
    image_reference short_reference short_image_ref autolink automail linebreak html not_strong em_strong em_strong2"""
_READING_OR_RUNNING = re.compile("include|exec|macro|click|typer")
_PLACEHOLDER = re.compile("\ue000([0-9]+)\ue001")
_PLAIN_WORDS = re.compile(r"[\w ,;?]*\.?")


def short_name(name: str) -> str:
    return name.removeprefix("markdown.extensions.")


def has_no_effect(name: str) -> bool:
    family = ".".join(short_name(name).split(".")[:2])
    return family in _NEEDING_WHOLE_PAGES.split() or bool(_READING_OR_RUNNING.search(name))


def own_syntax(extensions: Mapping[str, Mapping[str, Any]]) -> OwnSyntax | None:
    """None if the site has no extension that adds to running text."""
    wanted = {
        name: options
        for name, options in extensions.items()
        if short_name(name) not in _PART_OF_THE_DIALECT.split() and not has_no_effect(name)
    }
    return OwnSyntax(wanted) if wanted else None


class OwnSyntax:
    def __init__(self, extensions: Mapping[str, Mapping[str, Any]]) -> None:
        from markdown import Markdown

        self._markdown = parser = Markdown(
            extensions=list(extensions), extension_configs={name: dict(one) for name, one in extensions.items()}
        )
        for name in _CORE_SYNTAX.split():
            parser.preprocessors.deregister(name, strict=False)
            parser.parser.blockprocessors.deregister(name, strict=False)
            parser.inlinePatterns.deregister(name, strict=False)

    def apply(self, parts: Sequence[tuple[bool, str]], finish: Callable[[str], str]) -> str | None:
        """Each part is text, or finished HTML. None if the extensions find nothing; else `finish` sees their result."""
        texts = [content for is_text, content in parts if is_text]
        if all(_PLAIN_WORDS.fullmatch(text) for text in texts) or any("\ue000" in text for text in texts):
            return None
        typed = "".join(
            content.replace("&", "&amp;") if is_text else f"\ue000{at}\ue001"
            for at, (is_text, content) in enumerate(parts)
        )
        html = self._markdown.reset().convert(typed).removeprefix("<p>").removesuffix("</p>")
        if html == escape(typed.strip(), quote=False).replace("&amp;amp;", "&amp;"):
            return None
        before, after = typed[: len(typed) - len(typed.lstrip())], typed[len(typed.rstrip()) :]
        return before + _PLACEHOLDER.sub(lambda found: parts[int(found[1])][1], finish(html)) + after
