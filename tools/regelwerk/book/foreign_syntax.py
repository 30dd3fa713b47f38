"""The signs of other tools' syntax in a book's text. No parser is needed, since they decide how it is set up."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

from regelwerk.document import dialect as syntax
from regelwerk.document.diagnostics import Diagnostic, warning
from regelwerk.document.dialect import Dialect
from regelwerk.document.fences import fence_of, labels
from regelwerk.document.source import Location, Source, Span
from regelwerk.messages import _, ngettext, sentences

_SHOWN = 50
_TOOL_NAMES = {"obsidian": "Obsidian", "jekyll": "Jekyll", "pandoc": "pandoc", "github": "GitHub"}
_READ_LATEX = "|".join([syntax.LATEX_LAYOUT, syntax.LATEX_UNSEEN, *syntax.LATEX_STYLES, *syntax.LATEX_WORDS])
_READ_TAGS = "link|post_url|raw|comment|highlight|capture|assign|else|elsif|when|break|continue|end[a-z]+"


class Sign(NamedTuple):
    tool: str
    """The dialect that reads it; empty if none does."""
    needle: str
    """Most pages lack it, and are passed over quickly. One character is found fastest; more are a pattern."""
    pattern: str
    """Its group `kind`, if any, tells its uses apart."""
    only_in: str = ""
    """Elsewhere it is likely to be ordinary text."""


class Use(NamedTuple):
    source: Source
    found: re.Match[str]

    @property
    def place(self) -> Location:
        return self.source.locate(Span(*self.found.span()))


WIKILINK = Sign("obsidian", r"\[\[", syntax.WIKILINK)
COMMENT = Sign("obsidian", "%", r"%%(?s:.+?)%%")
BRACKETED = r"\[([^\[\]\n^]{1,200}+)\](?![({])"
_LIQUID_TAG = Sign("", "{", rf"\{{%-? *(?!(?:{_READ_TAGS})\b)(?P<kind>[a-z_]++)(?:[^%]|%(?!\}})){{0,2000}}+%\}}")
_VARIABLE = Sign("", "{", r"\{\{-? *(?P<variable>[a-z][^{}\n]{0,300}?) *-?\}\}", "jekyll")
_PANDOC_LINE = r"\n {0,3}+(?:--++ +-|\+[-=:]|:|Table: )"
_SIGNS = (
    WIKILINK,
    COMMENT,
    Sign("github", "!", r"> ?\[![\w-]++[\]|]"),
    Sign("jekyll", "{", syntax.LIQUID_ADDRESS),
    Sign("jekyll", "{", r"\{%-? *(?:include|include_relative|capture|comment|highlight|assign) |\{\{ *(?:site|page)\."),
    Sign("jekyll", "{", r"\{: ?toc ?\}|(?<![)\]])\{: *\.[^{}\n]{1,200}+\}"),
    Sign(
        "pandoc",
        _PANDOC_LINE,
        r"(?<=\S\n) {0,3}-{2,}+(?: ++-{2,}+)++ *+(?=\n *\S)|^ {0,3}-{4,}+(?: ++-{4,}+)++ *+(?=\n *\S)",
    ),
    Sign("pandoc", _PANDOC_LINE, r"^ {0,3}\+[-=:]{2,}+[-=:+]*\+(?= *\n *\|)"),
    Sign("pandoc", _PANDOC_LINE, r"^:{3,}+ *+$"),
    Sign(
        "pandoc", "\\", r"\\(?:index|label|vspace|begin)\{[^{}\n]{1,200}+\}|^\\(?:newpage|clearpage|pagebreak|page)\b"
    ),
    Sign("pandoc", "{", r"\{(?:-|(?:#[\w:.-]++ )?\.(?:unnumbered|unlisted)[^{}\n]{0,99}+)\} *$"),
    Sign("pandoc", "{", r"(?<![\]!])\[[^\[\]\n]{0,300}+\]\{[.#][\w:-]++[ }]"),
    Sign("pandoc", _PANDOC_LINE, r"(?<=\|\n\n)(?:Table)?: \S.*|^Table: \S.*+(?=\n\n\|)"),
    _LIQUID_TAG,
    _VARIABLE,
    Sign("", "{", r"\{\{(?P<kind>[<%#])[^{}\n]{1,300}+\}\}"),  # Hugo and mdBook
    Sign("", "%", r"<%.{1,300}?%>", "obsidian"),
    Sign("", "$", r"\$\$[^$]{1,2000}+\$\$|\$(?=\S)[^$\n\\]{0,99}+\\[a-z]{2}[^$\n]{0,300}+\$"),
    Sign("", "^", r"(?<!\[)\^\[[^\[\]\n]{2,2000}+\]"),
    Sign("", "@", r"\[-?@\w[^\[\]\n]{0,200}+\](?!\()", "pandoc"),
    Sign("", r"\n\*\[", r"^\*\[[^\]\n]{1,99}+\]:", "jekyll"),
    Sign("", "`", r"^[ >]*```+(?P<kind>dataview|dataviewjs|query|tasks|base|statblock|leaflet|ad-)", "obsidian"),
    Sign(
        "",
        "\\",
        rf"\\(?!(?:{_READ_LATEX})(?![a-zA-Z])|end\{{|begin\{{(?:{syntax.LATEX_FRAMES})\}}|hypertarget\S*\{{\}})"
        r"(?P<kind>begin\{\w++\*?\}|[a-zA-Z]{2,}+)",
        "pandoc",
    ),
)
_Uses = Mapping[Sign, Sequence[Use]]


def uses_in(sources: Sequence[Source], signs: Iterable[Sign] = _SIGNS) -> dict[Sign, list[Use]]:
    """Of the signs that count in any dialect, or of the given ones."""
    by_needle = defaultdict(list)
    for sign in signs:
        if signs is not _SIGNS or not sign.only_in:
            by_needle[sign.needle].append(sign)
    uses: dict[Sign, list[Use]] = defaultdict(list)
    prose = cache(prose_of)
    for needle, its_signs in by_needle.items():
        search = re.compile(needle).search if needle[1:] else None
        holders = [one for one in sources if (search(one.text) if search else needle in one.text)]
        for sign, source in product(its_signs, holders):
            if (pattern := re.compile(sign.pattern, re.MULTILINE)).search(source.text):
                uses[sign] += (Use(source, found) for found in pattern.finditer(prose(source.text)))
    return {sign: found for sign, found in uses.items() if found}


def prose_of(text: str) -> str:
    """The text with its code blanked. A patch's text will be prose, and a fence's label says what it holds."""

    def blanked(found: re.Match[str]) -> str:
        if not found["fence"]:
            return "\0" * len(found[0])
        head = found.string[found.start() : found.start("fenced")]
        label = head.strip(" `~").lower()
        is_patch = label in labels() and fence_of(label).is_patch and f"{label}\n" not in found["fenced"]
        return (head + prose_of(found["fenced"]) if is_patch else head).ljust(len(found[0]), "\0")

    raw = r"\{%-? *raw *-?%\}(?s:.*?)(?:\{%-? *endraw *-?%\}|\Z)"
    return re.sub(rf"{syntax.FENCE}|(?=[`\\<{{:])(?:{syntax.VERBATIM}|{raw})", blanked, text, flags=re.MULTILINE)


def unread_syntax(sources: Sequence[Source], uses: _Uses, dialect: Dialect) -> Iterator[Diagnostic]:
    """Each kind once, at its first place. Each comment is named, since it may give a secret away."""
    if further := [sign for sign in _SIGNS if sign.only_in in dialect.tools]:
        uses = {**uses, **uses_in(sources, further)}
    kinds: dict[tuple[Sign | str, str], list[Use]] = defaultdict(list)
    for sign, its_uses in uses.items():
        if sign is COMMENT:
            yield from () if dialect.obsidian else map(_shown_comment, its_uses)
        elif sign.tool not in dialect.tools and not (sign.tool == "github" and dialect.obsidian):
            for use in (use for use in its_uses if sign is not _VARIABLE or not _has_value(use, dialect)):
                kinds[sign.tool or sign, use.found.groupdict().get("kind") or ""].append(use)
    for (owner, _kind), found in kinds.items():
        yield _unread(owner, found, dialect)


def _has_value(use: Use, dialect: Dialect) -> bool:
    owner, _dot, key = use.found["variable"].partition(".")
    if owner == "page":
        return f"\n{key}:" in use.source.text[: use.found.start()]
    return bool(re.fullmatch(syntax.LIQUID_ADDRESS, use.found[0])) or (
        owner == "site" and key in dict(dialect.variables)
    )


def _shown_comment(use: Use) -> Diagnostic:
    message = _("Obsidian hides this comment. This book is not read as a vault, so it is published.")
    hint = _("Put it between `<!--` and `-->`, or set `dialect: obsidian` in mkdocs.yml.")
    return warning("markdown-comment-shown", use.place, message, hint)


def _unread(owner: Sign | str, uses: Sequence[Use], dialect: Dialect) -> Diagnostic:
    typed = " ".join(uses[0].source.text[slice(*uses[0].found.span())].replace("`", "").split())
    shown = typed if len(typed) <= _SHOWN else typed[:_SHOWN] + "…"
    hint = _("Write what readers should see in ordinary Markdown, or leave it if they can do without.")
    if isinstance(owner, str):
        message = _("`{shown}` is syntax of {tool}, so readers see it as typed.", shown=shown, tool=_TOOL_NAMES[owner])
        hint = _("To have it read, list `{name}` under `dialect` in mkdocs.yml.", name=owner)
    elif owner is _LIQUID_TAG and dialect.jekyll:
        message = _("regelwerk does not run `{shown}`, so readers do not get what it would do.", shown=shown)
    else:
        message = _("regelwerk does not know `{shown}`, so readers see it as typed.", shown=shown)
    count = len(uses) - 1
    more = ngettext("There is {count:,} more place like it.", "There are {count:,} more places like it.", count)
    return warning("markdown-unknown-syntax", uses[0].place, sentences(message, more if count else ""), hint)
