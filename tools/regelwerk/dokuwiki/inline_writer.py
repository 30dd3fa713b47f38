"""Inline nodes to DokuWiki markup."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from regelwerk.document import tree
from regelwerk.document.ids import Naming
from regelwerk.document.source import Span
from regelwerk.document.walk import plain_text
from regelwerk.dokuwiki import targets
from regelwerk.dokuwiki.escapes import NOTHING, escape, escape_code, is_harmless
from regelwerk.messages import _

MARKS: dict[tree.Style, tuple[str, str]] = {
    "strong": ("**", "**"),
    "emphasis": ("//", "//"),
    "underline": ("__", "__"),
    "monospace": ("''", "''"),
    "strike": ("<del>", "</del>"),
    "sub": ("<sub>", "</sub>"),
    "sup": ("<sup>", "</sup>"),
}
_URL = re.compile(targets.URL, re.ASCII)
_HOST = re.compile(targets.HOST, re.ASCII)
_MAIL = re.compile(targets.MAIL, re.ASCII)
_ENDS_URL = re.compile(r"[.,;)]? ")

Addressing = Callable[[tree.Link | tree.Image], tree.Link | tree.Image | None]
"""Gives a link or image with the target as the wiki spells it, or None if the wiki cannot lead there."""


@dataclass(frozen=True, slots=True)
class Place:
    """What surrounds a run of inlines."""

    soft_break: str = " "
    line_break: str = "\\\\ "
    in_cell: bool = False
    in_note: bool = False
    style: tree.Style | None = None


class Page(Protocol):
    """What inlines need to know of the page that they stand on."""

    naming: Naming

    @property
    def address(self) -> Addressing: ...

    def footnote(self, reference: tree.FootnoteReference, place: Place) -> Sequence[tree.Inline]: ...

    def cannot_show(self, span: Span, message: str, hint: str) -> None: ...


def write_inlines(nodes: Sequence[tree.Inline], page: Page, place: Place) -> str:
    if len(nodes) == 1 and type(only := nodes[0]) is tree.Text and is_harmless(only):
        return only.text if place.style else only.text.strip(" ")
    parts: list[str | list[tree.Text]] = []
    resolved = list(_resolved(nodes, page, place))
    for index, node in enumerate(resolved):
        if type(node) is not tree.Text:
            parts.append(_bare_url(resolved, index, place) or _markup(node, page, place))
        elif parts and isinstance(parts[-1], list):
            parts[-1].append(node)
        else:
            parts.append([node])
    return _joined(parts, place)


def _resolved(nodes: Iterable[tree.Inline], page: Page, place: Place) -> Iterator[tree.Inline]:
    """Only text, breaks, styles, raw markup, and links and images as the wiki can show them."""
    for node in nodes:
        match node:
            case tree.Text():
                if node.text:
                    yield node
            case tree.Link() | tree.Image():
                yield from _addressed(node, page, place)
            case tree.SoftBreak() if place.soft_break == " ":
                yield tree.Text(" ")
            case tree.Styled(style) if style == place.style:
                yield from _resolved(node.children, page, place)
            case tree.Claim(children):
                yield from _resolved(children, page, place)
            case tree.FootnoteReference():
                yield from _resolved(page.footnote(node, place), page, place)
            case tree.Raw(format, text) if format != "dokuwiki":
                yield tree.Text(text)
            case tree.Anchor() | tree.Raw(_, ""):
                pass
            case _:
                yield node


def _addressed(node: tree.Link | tree.Image, page: Page, place: Place) -> Iterator[tree.Inline]:
    if node.title and (isinstance(node, tree.Link) or node.alt not in ("", node.title)):
        message = _("The wiki has no place for the tooltip `{title}`.", title=node.title)
        page.cannot_show(node.span, message, _("If readers need it, put it into the text."))
    found = node if node.addressing == "wiki" else page.address(node)
    if found is None:
        message = _("The wiki cannot lead to `{target}`. Only the text is shown there.", target=node.target[:60])
        page.cannot_show(node.span, message, _("Use a file of the book, or an address that starts with `https://`."))
        yield from _resolved(node.children if isinstance(node, tree.Link) else [tree.Text(node.alt)], page, place)
    elif isinstance(node, tree.Image):
        yield found
    elif len(node.children) == 1 and type(node.children[0]) is tree.Text:
        yield _labelled(found, node.children[0].text)
    else:
        yield from _resolved(_with_plain_labels(found, node.children, page), page, place)


def _with_plain_labels(link: tree.Link | tree.Image, label: Sequence[tree.Inline], page: Page) -> list[tree.Inline]:
    """A label in the wiki is plain text or one image. A style on all of it moves outside; each image gets a link."""
    match label:
        case [tree.Styled(style, children)]:
            return [tree.Styled(style, tuple(_with_plain_labels(link, children, page)))]
        case [tree.Code(text)]:
            return [tree.Styled("monospace", (_labelled(link, text),))]
        case []:
            return [_labelled(link, "")]
    nodes: list[tree.Inline] = []
    notes: list[tree.Inline] = []
    words = ""
    for leaf in [*_leaves(label), None]:
        image = (leaf if leaf.addressing == "wiki" else page.address(leaf)) if isinstance(leaf, tree.Image) else None
        if isinstance(leaf, tree.FootnoteReference | tree.Raw):
            notes.append(leaf)
        elif leaf is not None and image is None:
            words += leaf.text if isinstance(leaf, tree.Text | tree.Code) else plain_text([leaf]) or " "
        else:
            nodes.append(_labelled(link, words) if words.strip() else tree.Text(words))
            words = ""
        if isinstance(image, tree.Image):
            if isinstance(link, tree.Image):  # the wiki cannot lead from one file to another
                nodes += [replace(image, linking="direct")] if link.target == image.target else [image, link]
            else:
                caption = replace(image, alt=image.alt.replace("]]", "] ]").replace("}", ")"), linking="")
                nodes.append(tree.Raw("dokuwiki", f"[[{_target(link)}|{targets.write_media(caption)}]]"))
    return nodes + notes


def _leaves(nodes: Iterable[tree.Inline]) -> Iterator[tree.Inline]:
    for node in nodes:
        if isinstance(node, tree.Styled | tree.Claim | tree.Link):
            yield from _leaves(node.children)
        elif not isinstance(node, tree.Anchor):
            yield node


def _labelled(link: tree.Link | tree.Image, label: str) -> tree.Link | tree.Image:
    if isinstance(link, tree.Image):
        return replace(link, alt="" if label == link.target.partition("#")[0].rpartition(":")[2] else label, title="")
    return tree.Link(link.target, (tree.Text(label),), addressing="wiki")


def _markup(node: tree.Inline, page: Page, place: Place) -> str:
    match node:
        case tree.Link():
            return _link(node, page)
        case tree.Styled(style, children):
            line_break = "\\\\ " if place.line_break.startswith("\n") else place.line_break
            inside = Place(place.soft_break, line_break, place.in_cell, place.in_note, style)
            return _styled(style, write_inlines(children, page, inside))
        case tree.Code(text):
            code = escape_code(text, place.in_cell, place.in_note)
            return code if place.style == "monospace" else _styled("monospace", code)
        case tree.Image():
            return targets.write_media(node)
        case tree.Raw(_, text):
            return text
        case tree.LineBreak():
            return place.line_break
    return place.soft_break


def _styled(style: tree.Style, inside: str) -> str:
    """Since 2026 a style needs a visible character at both of its ends, and `://` ends no italics."""
    opener, closer = MARKS[style]
    if not inside or inside[0] in " \n" or inside[0] * 2 == opener:
        opener += NOTHING
    if inside.endswith((" ", "\n")) or (style == "emphasis" and inside.endswith(":")):
        closer = NOTHING + closer
    return opener + inside + closer


def _link(link: tree.Link, page: Page) -> str:
    label = "".join(one.text for one in link.children if isinstance(one, tree.Text)).replace("\n", " ")
    target = _target(link)
    if not label.strip() or (label in target and label == targets.default_label(target, "", page.naming)):
        return f"<{target}>" if _MAIL.fullmatch(target) else f"[[{target}]]"
    if "]]" in (inner := label.rstrip("]")):  # only at its end may a label hold two in a row
        label = re.sub(r"\](?=\])", "] ", inner) + label[len(inner) :]
    return f"[[{target}|{label} ]]" if label.startswith("{{") and label.endswith("}}") else f"[[{target}|{label}]]"


def _target(link: tree.Link) -> str:
    return link.target.replace("|", "%7C").replace("]]", "]%5D").replace("\n", "")


def _bare_url(nodes: Sequence[tree.Inline], index: int, place: Place) -> str:
    """An address that is its own label needs no brackets, as long as its neighbours cannot become part of it."""
    link = nodes[index]
    if type(link) is not tree.Link or not link.target.startswith(("http", "ftp")):
        return ""
    host = link.target.removeprefix("http://")
    is_host = link.children == (tree.Text(host),) and host.startswith("www.") and _HOST.fullmatch(host)
    if not is_host and not (link.children == (tree.Text(link.target),) and _URL.fullmatch(link.target)):
        return ""
    before = nodes[index - 1] if index else tree.SoftBreak()
    after = nodes[index + 1] if index + 1 < len(nodes) else None if place.style else tree.SoftBreak()
    starts = before.text.endswith(" ") if isinstance(before, tree.Text) else isinstance(before, tree.SoftBreak)
    ends = _ENDS_URL.match(after.text) if isinstance(after, tree.Text) else isinstance(after, tree.SoftBreak)
    return (host if is_host else link.target) if starts and ends else ""


def _joined(parts: Sequence[str | list[tree.Text]], place: Place) -> str:
    opener, closer = MARKS[place.style] if place.style else ("", "")
    written: list[str] = []
    before = opener[-1:] or ("\n" if "\n" in place.line_break or (place.in_note and not place.in_cell) else "")
    for index, part in enumerate(parts):
        if isinstance(part, list):
            after = parts[index + 1] if index + 1 < len(parts) else closer
            assert isinstance(after, str)
            run = _trimmed(part, before in ("", "\n") or _follows_break(written), after[:1] in ("", "\n"))
            part = escape(run, before, after, place.in_cell, place.in_note) if run else ""
        elif part == "\n" and before in ("", "\n"):
            continue  # an empty line would end the paragraph
        if part:
            written.append(part)
            before = "\n" if part[0] == "\n" else part[-1]
    return "".join(written)


def _follows_break(written: Sequence[str]) -> bool:
    return bool(written) and written[-1] == "\\\\ "


def _trimmed(run: list[tree.Text], start: bool, end: bool) -> list[tree.Text]:
    """Blanks at the edge of a line would indent it or align its cell."""
    while start and run and run[0].text[0] in " \t\n":
        rest = run[0].text.lstrip(" \t\n")
        run[:1] = [replace(run[0], text=rest)] if rest else []
    while end and run and run[-1].text[-1] in " \t\n":
        rest = run[-1].text.rstrip(" \t\n")
        run[-1:] = [replace(run[-1], text=rest)] if rest else []
    return run
