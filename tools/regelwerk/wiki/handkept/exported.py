"""Our own export, with a page for each proposal, put together as one page in the hand-kept manner."""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from regelwerk.document import tree
from regelwerk.document.source import Source
from regelwerk.document.walk import plain_text
from regelwerk.dokuwiki.code_blocks import write_code
from regelwerk.dokuwiki.reader import read_wiki
from regelwerk.messages import LANGUAGES, _, translated, wordings
from regelwerk.proposals.model import NOTES_HEADINGS
from regelwerk.wiki.handkept.content import is_generated
from regelwerk.wiki.handkept.fields import labelled
from regelwerk.wiki.handkept.labels import exported_number
from regelwerk.wiki.review.overview import instructions
from regelwerk.wiki.review.unplaced import ADVICE

_FIRST_INSTRUCTIONS = (
    "Status und Zuständigkeit in der Übersicht kannst du",
    "You can change the status and the owner in",
)
"""How they start on a page that version 0.1 wrote."""
_ROWS = re.compile(r"(?:^(?:[|^]| {2,}[*-]).*\n?)+", re.MULTILINE)
_Blocks = list[tuple[tree.Block, str]]
"""Each with its markup."""


def as_one_page(name: str, sources: Mapping[str, Source]) -> tuple[Source, dict[str, str]]:
    """And the pages that went into it, each with its proposal's number. The one with markup to paste has none."""
    folder = name.removesuffix(".md")
    below = {one: source for one, source in sources.items() if posixpath.dirname(one) == folder}
    pages = {one: _blocks(source) for one, source in below.items() if "~~NOTOC~~" in source.text[:1000]}
    numbers = {one: number for one, blocks in pages.items() if (number := _number(blocks[0][0]))}
    if not numbers:
        return sources[name], {}
    markup = below.get(markup_name := f"{folder}/markup.md")
    others = [one for key, one in sources.items() if key not in numbers]
    texts, known = _rule_texts(markup, others), _words(" ".join(one.text for one in others))
    sections = (
        text for one in sorted(numbers, key=lambda one: int(numbers[one])) for text in _own(pages[one], texts, known)
    )
    whole = "\n\n".join([sources[name].text, *sections]) + "\n"
    return Source(sources[name].path, whole), numbers | ({markup_name: ""} if markup else {})


def without_instructions(blocks: Iterable[tree.Block]) -> list[tree.Block]:
    """The overview brings its own, and would show them twice."""
    own = {_words(plain_text([block])) for language in LANGUAGES for block in instructions(language)}
    texts = ((block, plain_text([block])) for block in blocks)
    return [block for block, text in texts if _words(text) not in own and not text.startswith(_FIRST_INSTRUCTIONS)]


def _rule_texts(markup: Source | None, pages: Iterable[Source]) -> dict[str, list[str]]:
    """By proposal or item: each direction with the code below it."""
    texts, number = defaultdict[str, list[str]](list), ""
    standing = [[*map(_words, run.splitlines())] for page in pages for run in _ROWS.findall(page.text)]
    is_whole = False
    for block, text in _blocks(markup) if markup else ():
        number = _number(block) or number
        if _is_direction(block):
            texts[number].append(text)
            is_whole = False
        elif isinstance(block, tree.CodeBlock) and texts[number]:
            added = _added_rows(block.text, standing) if is_whole else ""
            texts[number][-1] += "\n\n" + (write_code(tree.CodeBlock(added), may_indent=True) if added else text)
        else:
            is_whole = plain_text([block]) in wordings(_("The passage then reads:")).values()
    return texts


def _added_rows(text: str, standing: Iterable[list[str]]) -> str:
    """A table or list is offered whole. Without the rows of a shorter form of it, on a page or in another offer."""
    rows = [row for run in _ROWS.findall(text) for row in run.splitlines()]
    own = [*map(_words, rows)]
    shorter = (one for one in standing if set(one) < set(own) and (one[0] == own[0] or one[-1] == own[-1]))
    old = {row for one in shorter for row in one}
    return "\n".join(row for row, words in zip(rows, own, strict=True) if words not in old) if old else ""


def _own(blocks: _Blocks, texts: dict[str, list[str]], known: str) -> Iterator[str]:
    """Without what the export works out: the facts, before and after, and the impact."""
    number, mode, notes = "", "", list[str]()
    for at, (block, text) in enumerate(blocks):
        title = plain_text([block]) if isinstance(block, tree.Heading) and block.level <= 2 else ""
        if found := _number(block) if title else "":
            number, mode = found, "facts" if at else "head"
            yield f"==== {title} ====" if at else f"===== {title} ====="
        elif title:
            is_impact = title in (translated(_("Impact"), language) for language in LANGUAGES)
            mode = "impact" if is_impact else "invitation" if title in NOTES_HEADINGS.values() else "prose"
        elif mode in ("facts", "invitation"):
            mode = "prose" if mode == "facts" else "notes"
        elif mode == "notes":
            notes.append(text)
        elif mode in ("prose", "change") and _is_direction(block):
            mode = "change"
            yield texts[number].pop(0) if texts[number] else text
        elif plain_text([block]) in wordings(_(ADVICE)).values():
            continue
        elif mode == "prose" or (mode == "change" and "." in number and _is_own(block, text, known)):
            yield text
    if notes:
        yield from ("**Notizen.**", *notes)


def _is_own(block: tree.Block, text: str, known: str) -> bool:
    """No heading parts an item's further reasons from the rule text above them."""
    return not isinstance(block, tree.Heading) and _words(text) not in known


def _words(markup: str) -> str:
    return "".join(re.findall(r"[^\W_]+", re.sub(r"</?(?:del|ins)>|\[\[[^\]|]*|\{\{[^}]*", "", markup)))


def _blocks(source: Source) -> _Blocks:
    blocks = (one for one in read_wiki(source).document.children if not isinstance(one, tree.FootnoteDefinition))
    return [(one, source.text[source.text.rfind("\n", 0, one.span.start + 1) + 1 : one.span.end]) for one in blocks]


def _number(block: tree.Block) -> str:
    return exported_number(plain_text([block])) if isinstance(block, tree.Heading) else ""


def _is_direction(block: tree.Block) -> bool:
    role, value = labelled(block.children) if isinstance(block, tree.Paragraph) else ("", ())
    return role == "where" and is_generated(value)
