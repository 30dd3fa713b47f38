"""The HTML of a page of the preview: what is new, what goes, and the proposal behind each."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from html import escape
from itertools import groupby

from regelwerk.document.differences import Change, differences
from regelwerk.messages import _, pgettext
from regelwerk.proposals.catalog import catalog_of
from regelwerk.site.html.tags import VOID_TAGS, opening, tag, text_of
from regelwerk.site.review.marks.elements import HEADINGS, Element, Text, Token
from regelwerk.site.review.marks.pairing import even_out, paired
from regelwerk.site.stage import Stage

Ids = tuple[str, ...]

_FRAMED = ("blockquote", "details", "div", "dl", "figure", "hr", "ol", "p", "pre", "section", "table", "ul", *HEADINGS)
"""Others, such as rows and list items, must stay right below their parents, so they carry their marks inside."""
_CHANCE_WORDS, _CHANCE_LETTERS = 3, 6
_LIVE_ATTRIBUTES = ("id", "href", "name", "for", "data-list", "data-control")
_BLOCK_TAG = r"(?:blockquote|details|div|li|ol|p|pre|summary|table|tbody|td|th|thead|tr|ul)\b[^>]*>"
_FIRST_TEXT = re.compile(rf"^((?:\s*<{_BLOCK_TAG})*)(.*?)(?=</?{_BLOCK_TAG}|\Z)", re.DOTALL)
_BADGE = re.compile(r'<a class="rw-by"[^>]*>[^<]*</a>')
_LINK = re.compile(rf'<a(?! class="rw-by")(?: [^>]*)?>(?:{_BADGE.pattern}|[^<]|<(?!/?a[ >]))*+</a>')


def badge(stage: Stage, here: str, number: str) -> str:
    proposal = catalog_of(stage.book).by_id[number]
    short = stage.say(pgettext("short for a proposal", "P{id}", id=number))
    name = f"{stage.say(_('Proposal {id}', id=number))}: {proposal.title}"
    href = stage.addresses.to_proposal(here, proposal)
    return tag("a", short, "rw-by", href=href, title=name, aria_label=f"{short}, {name}")


class Marker:
    def __init__(self, stage: Stage, here: str, causes: Callable[[Sequence[Token]], Ids]) -> None:
        self._stage, self._here, self._causes = stage, here, causes
        self.named: set[str] = set()
        """The ids behind its marks."""
        self.stops: dict[str, dict[str, str]] = {}
        """By id, the anchor of its first mark under each heading. An item's marks count for its whole too."""
        self._section = ""

    def blocks(self, old: Element, new: Element) -> list[str]:
        """Each heading is a part of its own."""
        parts: list[str] = []
        run: list[Element] = []
        state: tuple[bool, Ids] = (False, ())
        for before, after in paired(old, new):
            if before and after:
                if not after.key and run and not after.html.strip():
                    continue
                parts += [*self._whole(run, *state), *self._compared(before, after)]
                run = []
            elif one := before or after:
                own = (one is after, self._causes(one.words or [Token("", "", one.origin)]))
                if own != state:
                    parts += self._whole(run, *state)
                    run, state = [], own
                run.append(one)
        return [part for part in (*parts, *self._whole(run, *state)) if part.strip()]

    def _compared(self, old: Element, new: Element) -> list[str]:
        if new.name in HEADINGS:
            self._enter(new)
        if old.key == new.key:
            return [new.html]
        if new.name in HEADINGS:
            return self._renamed(old, new)
        if new.name == "table":
            even_out(old, new)
        content = " ".join(self.blocks(old, new)) if old.has_blocks or new.has_blocks else self._words(old, new)
        return [(new.start_with(open=True) if new.name == "details" else new.start) + content + new.end]

    def _renamed(self, old: Element, new: Element) -> list[str]:
        """The old title and the badge stay outside, or they would be in the table of contents."""
        olds, news, changes = _changed_words(old, new)
        changed = [[side[at] for change in changes for at in change[n]] for n, side in enumerate((olds, news))]
        ids = self._causes([*changed[0], *changed[1]] or [*olds, *news])
        title = _as_inserted((token for token, _style in new.styled_tokens()), {*changed[1]} if changes else None)
        said = self._stage.say(_("Until now:") if changes else _("Heading on another level"))
        former = tag("del", escape(text_of(old.html))) if changes else ""
        heading = new.start + self._anchors(ids) + title + new.end
        return [heading, tag("p", [said, former, self._badges(ids)], "rw-mark-label rw-renamed")]

    def _words(self, old: Element, new: Element) -> str:
        olds, news, changes = _changed_words(old, new)
        old_tokens, tokens = ([token for token, _style in side.styled_tokens()] for side in (old, new))
        old_places, places = ({token: at for at, token in enumerate(side)} for side in (old_tokens, tokens))
        parts, done = [], 0
        for change in changes:
            gone, come = olds[change.old.start : change.old.stop], news[change.new.start : change.new.stop]
            ids, removed = self._causes([*gone, *come]), ""
            start = places[come[0]] if come else places[news[change.new.start - 1]] + 1 if change.new.start else 0
            while not come and start < len(tokens) and tokens[start].html.startswith("</"):
                start += 1
            if gone:
                first, last = old_places[gone[0]], old_places[gone[-1]]
                before = next((one for one in reversed(old_tokens[:first]) if one.origin), None)
                previous = next((one for one in reversed(tokens[:start]) if one.origin), None)
                is_glued = not come or (previous and previous.word)
                lead = " " if start and is_glued and before and not before.word else ""
                removed = lead + tag("del", "".join(map(_as_removed, old_tokens[first : last + 1]))) + " " * bool(come)
            end = places[come[-1]] + 1 if come else start
            parts += [*(one.html for one in tokens[done:start]), self._anchors(ids), removed]
            parts += [_as_inserted(tokens[start:end]), self._badges(ids), "" if end else " "]
            done = end
        return _LINK.sub(_badges_behind, "".join([*parts, *(one.html for one in tokens[done:])]))

    def _whole(self, run: Sequence[Element], is_new: bool, ids: Ids) -> Iterator[str]:
        """New headings stay outside the frame, so that they are in the table of contents."""
        css = "rw-added" if is_new else "rw-removed"
        for is_framed, group in groupby(run, lambda one: one.name in _FRAMED):
            if not is_framed:
                yield from (self._inside(one, is_new, ids, css) for one in group)
                continue
            word = self._stage.say(_("New") if is_new else _("Removed"))
            label = tag("p", [word, self._badges(ids)], "rw-mark-label")
            for is_heading, blocks in groupby(group, lambda one: is_new and one.name in HEADINGS):
                if is_heading:
                    for one in blocks:
                        self._enter(one)
                        yield one.start + self._anchors(ids) + _inserted(one) + one.end
                else:
                    content = [one.html if is_new else _struck(one) for one in blocks]
                    yield tag("div", [self._anchors(ids) + label, *content], css)
            if is_heading:
                yield tag("div", label, css)

    def _inside(self, element: Element, is_new: bool, ids: Ids, css: str) -> str:
        """A row has its badges in its first cell, where a phone shows them."""
        anchors, badges = self._anchors(ids), self._badges(ids)
        content = _inserted(element) if is_new else "".join(map(_struck, element.children))
        content = _FIRST_TEXT.sub(lambda found: f"{found[1]}{anchors}{found[2]}{badges}", content, count=1)
        if not element.name:
            return content
        return element.start_with(css, **({} if is_new else {"id": None})) + content + element.end

    def _anchors(self, ids: Ids) -> str:
        self.named.update(ids)
        anchors = []
        for number in dict.fromkeys(one for own in ids for one in (own.partition(".")[0], own)):
            if self._section not in (stops := self.stops.setdefault(number, {})):
                stops[self._section] = f"rw-change-{number.replace('.', '-')}" + f"_{len(stops) + 1}" * bool(stops)
                anchors.append(tag("span", "", "rw-change", id=stops[self._section]))
        return "".join(anchors)

    def _enter(self, heading: Element) -> None:
        self._section = text_of(heading.html)

    def _badges(self, ids: Ids) -> str:
        return "".join(badge(self._stage, self._here, number) for number in ids)


def _changed_words(old: Element, new: Element) -> tuple[list[Token], list[Token], list[Change]]:
    """Changes are one where no more stands between them than may be there by chance, such as a lone „der“."""
    sides = [[pair for pair in side.styled_tokens() if pair[0].word] for side in (old, new)]
    olds, news = ([token for token, _style in side] for side in sides)
    changes: list[Change] = []
    for change in differences(*([(token.word, style) for token, style in side] for side in sides)):
        between = olds[changes[-1].old.stop : change.old.start] if changes else []
        if 0 < len(between) < _CHANCE_WORDS and sum(len(one.word) for one in between) < _CHANCE_LETTERS:
            last = changes.pop()
            changes.append(Change(range(last.old.start, change.old.stop), range(last.new.start, change.new.stop)))
        else:
            changes.append(change)
    return olds, news, changes


def _badges_behind(link: re.Match[str]) -> str:
    """A link cannot hold another."""
    return _BADGE.sub("", link[0]) + "".join(dict.fromkeys(_BADGE.findall(link[0])))


def _as_inserted(tokens: Iterable[Token], only: Collection[Token] | None = None) -> str:
    html = "".join(
        f"<ins>{one.html}</ins>" if one.origin and (only is None or one in only) else one.html for one in tokens
    )
    return re.sub(r"</ins>(\s*)<ins>", r"\1", html)


def _inserted(element: Element) -> str:
    """Its content."""
    if element.has_blocks:
        return "".join(one.start + _inserted(one) + one.end if one.key else one.html for one in element.blocks)
    return _as_inserted(token for token, _style in element.styled_tokens())


def _as_removed(token: Token) -> str:
    """Without tags, which would not close."""
    if not token.origin:
        return ""
    if not token.html.startswith("<") or token.html.startswith("<img"):
        return token.html
    return "↵" if token.html == "<br>" else "*" if "footnote-ref" in token.html else escape(text_of(token.html))


def _struck(node: Element | Text) -> str:
    """It is no longer there to be linked to, followed or played."""
    if isinstance(node, Text):
        return tag("del", node.html) if node.html.strip() else node.html
    if not node.key:
        return " "
    content = "".join(map(_struck, node.children))
    if node.name in HEADINGS:
        return tag("p", content, f"rw-heading rw-level-{node.name[1]}")
    if not node.name:
        return content
    start = opening(node.name, {key: value for key, value in node.attributes.items() if key not in _LIVE_ATTRIBUTES})
    return start if node.name in VOID_TAGS else start + content + node.end
