"""What the wiki's plugins add to a page: the text of included pages, and the anchors of `<wrap #anker />`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from regelwerk.book.outline import Section
from regelwerk.book.page import Page
from regelwerk.book.settings import Settings
from regelwerk.document import ids, tree
from regelwerk.document.source import Span
from regelwerk.document.walk import walk

MAX_INCLUDES = 200
"""For one page, with those that included pages include in turn."""

_INCLUDE = re.compile(
    r"\{\{(?P<mode>page|section|namespace)>(?P<id>[^#&{}|\n]*+)(?:#(?P<section>[^&{}|\n]*+))?(?P<flags>[^{}\n]*+)\}\}"
)
_WRAP_ANCHOR = re.compile(r"<(?:WRAP|wrap|block|inline|div|span)\b[^<>#\n]{0,200}+(?<=\s)#([\w-]++)", re.ASCII)


@dataclass(frozen=True, slots=True)
class Included:
    page: Page
    span: Span
    """Of the part that is shown."""
    headings: tuple[tuple[Section, str], ...]
    """Those shown, each with its anchor on the including page."""
    above: tuple[Page, ...]
    """The pages that include it, and itself."""

    def shows(self, block: tree.Block) -> bool:
        start = block.span.start
        is_dropped = isinstance(block, tree.Heading) and all(one.start != start for one, _ in self.headings)
        return self.span.start <= start < self.span.end and not is_dropped


@dataclass
class Includes:
    """Follows the includes of one page, in the order of its text."""

    page: Page
    settings: Settings
    pages_by_id: Mapping[str, Sequence[Page]]
    count: int = 0
    _anchors: set[str] = field(default_factory=set)

    def __post_init__(self) -> None:
        self._anchors.update(section.anchor for section in self.page.outline.sections)

    def named(self, call: re.Match[str], here: Page) -> list[Page]:
        """The published pages that a call on `here` asks for."""
        wiki, by_id = self.settings.wiki, self.pages_by_id
        prefix = f"{wiki.namespace}:" if wiki.namespace else ""
        is_folder = call["mode"] == "namespace"

        def exists(wiki_id: str) -> bool:
            return not is_folder and wiki_id.removeprefix(prefix) in by_id

        wanted = ids.resolve_id(call["id"].strip() + ":" * is_folder, prefix + here.id, exists, wiki.naming)
        names = [wanted.removeprefix(prefix)] if wanted.startswith(prefix) else []
        if is_folder and names:
            names = sorted(name for name in by_id if name.rpartition(":")[0] == names[0].rpartition(":")[0])
        pages = (by_id[name][0] for name in names if name in by_id and not name.endswith("_template"))
        return [page for page in pages if not self.settings.excludes(page.path)]

    def shown(self, call: re.Match[str], page: Page, above: tuple[Page, ...]) -> Included | None:
        """None where only a link is left. No page is shown inside itself."""
        flags = call["flags"].split("&")
        self.count += 1
        if "linkonly" in flags or self.count > MAX_INCLUDES or any(one.name == page.name for one in above):
            return None
        sections, start, end = page.outline.sections, 0, len(page.source.text)
        wanted = ids.anchor_of(call["section"], page.naming) if call["section"] else ""
        if first := next((one for one in sections if one.anchor == wanted), None):
            start = first.start
            end = next((one.start for one in sections if one.start > start and one.level <= first.level), end)
        inside = [one for one in sections if start <= one.start < end]
        if len(inside) > 1 and {"firstseconly", "firstsectiononly"} & {*flags}:
            inside, end = inside[:1], inside[1].start
        headings = tuple((one, self._free_anchor(one)) for one in inside["noheader" in flags :])
        return Included(page, Span(start, end), headings, (*above, page))

    def _free_anchor(self, section: Section) -> str:
        anchor = stem = ids.anchor_of(section.title, self.page.naming)
        number = 0
        while anchor in self._anchors:
            anchor = f"{stem}{(number := number + 1)}"
        self._anchors.add(anchor)
        return anchor

    def anchors(self, within: Included | None = None) -> Iterator[tuple[str, Page, str]]:
        """Each anchor that plugins give the page, with the page on which it is typed, and its name there."""
        here = within.page if within else self.page
        if not may_give_anchors(here.source.text):
            return
        blocks = (block for block in here.document.children if not within or within.shows(block))
        for node in (node for block in blocks for node in walk(block)):
            if isinstance(node, tree.Raw | tree.RawBlock) and node.format == "dokuwiki":
                yield from ((name, here, name) for name in wrap_anchors(node.text))
                for call in _INCLUDE.finditer(node.text):
                    for page in self.named(call, here):
                        if part := self.shown(call, page, within.above if within else (here,)):
                            yield from ((anchor, page, section.anchor) for section, anchor in part.headings)
                            yield from self.anchors(part)


def may_give_anchors(text: str) -> bool:
    """Found without parsing the page."""
    return "{=dokuwiki}" in text and bool(_INCLUDE.search(text) or _WRAP_ANCHOR.search(text))


def only_includes(markup: str) -> list[re.Match[str]]:
    """The calls, if the markup holds nothing else."""
    return [] if _INCLUDE.sub("", markup).strip() else [*_INCLUDE.finditer(markup)]


def wrap_anchors(markup: str) -> list[str]:
    return _WRAP_ANCHOR.findall(markup)
