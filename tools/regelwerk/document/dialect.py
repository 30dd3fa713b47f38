"""Which other tools' Markdown a book is written in, and the patterns that finding out and reading share."""

from __future__ import annotations

import re
from dataclasses import dataclass

TOOLS = ("obsidian", "jekyll", "pandoc", "github")
BY_NAME = "[["
"""Starts the target of a link that names its page or heading, and gives no path: `[[Waffen#Dolch`."""
EMBEDDED = (("class", "rw-embed"),)
"""The attributes of a link whose page is shown in its place."""

FENCE = (
    r"^[ \t>]*+(?:[-*+] +|\d{1,9}[.)] +)?(?P<fence>`{3,}+(?=[^`\n]*+$)|~{3,}+).*+"
    r"(?P<fenced>(?s:.*?))(?:^[ \t>]*+(?P=fence)[`~]*+[ \t]*+$|\Z)"
)
VERBATIM = (
    r"(?<!`)(?P<ticks>`++).{1,2000}?(?<!`)(?P=ticks)(?!`)|\\[^\w\s]|<!--(?s:.*?)(?:-->|\Z)"
    r"|(?<=\])\{=[^}\n]{0,2000}+\}|://(?:[^\s%\]|){<\\]|%\w)*+"
)
"""Code, an escaped sign, a comment, a claim's formula, a web address. No tool's syntax counts in these."""
WIKILINK = (
    r"(?P<embed>!?)\[\[(?!\s*+(?:\]|\||\d*+[dDwW]\d[\d\s+*dDwW-]*+\]|\d{1,3}\]|(?i:_?toc_?)\]))"
    r"(?P<name>(?:[^\[\]|#:>\\\n]|\\(?!\|)|:(?= )){0,300}+)(?P<part>#(?:[^\[\]|\\\n]|\\(?!\|)){0,300}+)?"
    r"(?:\\?\|(?P<alias>[^\[\]\n]{0,1000}+))?\]\](?!\(\S+?\)|\{=)"
)
"""Not Roll20's `[[1d6]]`, a numbered source, or DokuWiki's `[[kampf:waffen]]`."""
LIQUID_ADDRESS = (
    r"\{\{-? *site\.(?:baseurl|url|github\.url|github\.baseurl) *-?\}\}"
    r"""|\{\{-? *(?P<quote>["'])(?P<quoted>[^"'\n]{0,500}+)(?P=quote)"""
    r"(?: *\\?\| *(?:relative_url|absolute_url|prepend: *site\.(?:baseurl|url)))++ *-?\}\}"
    r"|\{%-? *(?P<linking>link|post_url) +(?P<linked>[^{}%\n]{1,500}?) *-?%\}"
)
LATEX_ARGUMENT = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]{0,500}+\}){0,500}+\}){0,1000}+\}"
LATEX_LAYOUT = (
    "page|column|newpage|clearpage|cleardoublepage|pagebreak|nopagebreak|columnbreak|newcolumn|vfill|vspace|bigskip"
    "|medskip|smallskip|tableofcontents|listoftables|listoffigures|printindex|makeindex|maketitle|frontmatter"
    "|mainmatter|backmatter|appendix|onecolumn|twocolumn|thispagestyle|pagestyle|pagenumbering|setcounter|setlength"
    "|addcontentsline|markboth|markright|needspace|Needspace|enlargethispage|FloatBarrier|raggedbottom|raggedright"
    "|begingroup|endgroup|newcommand|renewcommand|usepackage"
)
"""Commands that only shape the printed page."""
LATEX_UNSEEN = (
    "index|label|noindent|indent|hfill|hspace|centering|phantomsection|nobreak|tiny|scriptsize|footnotesize|small"
    "|normalsize|large|Large|LARGE|huge|Huge"
)
LATEX_FRAMES = r"multicols\*?|center|flushleft|flushright|landscape|samepage|minipage|small|footnotesize"
LATEX_STYLES = {"textbf": "b", "textit": "i", "emph": "i", "underline": "u", "textsc": "", "mbox": "", "texttt": "tt"}
LATEX_WORDS = {"newline": "\n", "linebreak": "\n", "ldots": "…", "dots": "…", "LaTeX": "LaTeX"}


@dataclass(frozen=True, slots=True)
class Dialect:
    """Books mix them, as does a vault that is published with Jekyll."""

    obsidian: bool = False
    jekyll: bool = False
    pandoc: bool = False
    github: bool = False
    wikilinks: bool = False
    """A vault has them, and so may a book that is none."""
    breaks: bool = False
    """Each line end in a paragraph is shown, as in Obsidian."""
    site_folder: str = ""
    """Where `_config.yml` lies, as a path in the book."""
    variables: tuple[tuple[str, str], ...] = ()
    """The plain values in that file."""
    titles: tuple[str, ...] = ()
    """The headings that pages name in square brackets, which pandoc makes links. In lower case."""

    @property
    def tools(self) -> list[str]:
        return [name for name in TOOLS if getattr(self, name) or (name == "obsidian" and self.wikilinks)]

    def without_comments(self, text: str) -> str:
        """For a few words that are quoted as typed."""
        for start, end in reversed(self.comments_in(text)):
            text = text[:start] + text[end:]
        return text

    def comments_in(self, text: str) -> list[tuple[int, int]]:
        comments = [r"<!--.*?(?:-->|\Z)", r"(?<![^\n])\[(?://|comment)\]: *(?:#|<>)[^\n]*"]
        comments += [r"%%.*?(?:%%|\Z)"] * self.obsidian + [r"\{%-? *comment.*?(?:endcomment *-?%\}|\Z)"] * self.jekyll
        pattern = f"{FENCE}|(?P<comment>(?s:{'|'.join(comments)}))|{VERBATIM}"
        return [found.span() for found in re.finditer(pattern, text, re.MULTILINE) if found["comment"]]

    def reaches_far(self, text: str) -> bool:
        """Whether a part of this page may read differently alone."""
        return self.pandoc or (self.obsidian and "%%" in text) or (self.jekyll and ("{" in text or "<d" in text))


PLAIN = Dialect()


def label_of(target: str) -> str:
    """What a wikilink without an alias shows."""
    return " > ".join(filter(None, (step.strip() for step in target.removeprefix(BY_NAME).split("#"))))


def as_typed(target: str) -> str:
    """For a message."""
    return f"{target}]]" if target.startswith(BY_NAME) else target
