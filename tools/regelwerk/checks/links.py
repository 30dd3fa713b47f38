"""Every link and image leads somewhere."""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from regelwerk.blocks.texts import references_of
from regelwerk.book.anchors import as_tool_spells
from regelwerk.book.book import Book
from regelwerk.book.links import (
    Destination,
    Forbidden,
    Missing,
    MissingAnchor,
    ToPage,
    anchors_of,
    relative_target,
    resolve,
)
from regelwerk.book.outline import Reference
from regelwerk.book.page import PAGE_ENDINGS, Page
from regelwerk.book.page_addresses import vault_of
from regelwerk.book.wiki_links import page_of, possible_wiki_links
from regelwerk.checks.publication import excluded_link, is_kept_back, is_left_out_by_edition, is_published
from regelwerk.checks.wiki_links import check_wiki_links
from regelwerk.document.diagnostics import NO_TEMPLATES, Diagnostic, error, nearest
from regelwerk.document.dialect import BY_NAME, as_typed
from regelwerk.document.ids import anchor_of, clean_id
from regelwerk.document.source import Location
from regelwerk.document.vocabulary import Vocabulary
from regelwerk.messages import _, one_of

_COMPARED_NAMES = 60
_Stems = tuple[dict[str, list[str]], Vocabulary]


def check_links(book: Book, page: Page) -> Iterator[Diagnostic]:
    yield from check_wiki_links(book, page)
    if page not in (sound := book.derived(sound_pages)):
        yield from (found := [*_broken_links(book, page)])
        if not found:
            sound.add(page)


def sound_pages(_book: Book) -> set[Page]:
    """Those whose links are known to hold. The cache may add to them."""
    return set()


def _broken_links(book: Book, page: Page) -> Iterator[Diagnostic]:
    for source, reference in references_of(book, page):
        destination = resolve(book, page, reference.target)
        if is_left_out_by_edition(book, destination):
            continue
        if is_kept_back(book, destination) and is_published(book, (typed := source.locate(reference.span)).path):
            yield excluded_link(typed)
        if isinstance(destination, ToPage) and reference.target and not reference.is_image:
            continue
        if found := _problem(book, page, reference, destination, source.locate(reference.span)):
            if _is_foreign(reference.target) and found.code != "link-runs-code":
                found = found.as_warning()
            yield replace(found, missing=_asked_for(reference, destination))


def _is_foreign(target: str) -> bool:
    """A book with such a link passed while it was taken for text. And in a vault it is a note yet to be written."""
    return target.startswith(BY_NAME) or bool(re.search(r"\{[{%].* ", target))


def _asked_for(reference: Reference, destination: Destination) -> str:
    match destination:
        case MissingAnchor():
            return f"{destination.page.name}#{destination.anchor}"
        case Missing():
            return destination.path
    return reference.target


def _problem(
    book: Book, page: Page, reference: Reference, destination: Destination, place: Location
) -> Diagnostic | None:
    match destination:
        case ToPage() if not reference.target:
            return error(
                "link-empty", place, _("This link has no target."), _("Put a page between the round brackets.")
            )
        case ToPage() | MissingAnchor() if reference.is_image:
            return error(
                "link-missing-image",
                place,
                _("`{target}` is a page, not an image.", target=as_typed(reference.target)),
                _("Remove the `!`."),
            )
        case MissingAnchor():
            return _missing_anchor(book, page, destination, place, reference.target.startswith(BY_NAME))
        case Missing():
            return _missing(book, page, reference, destination, place)
        case Forbidden(runs_code=True):
            return error(
                "link-runs-code", place, _("This link would run code in the reader's browser."), _("Remove it.")
            )
        case Forbidden():
            message = _("`{target}` leads out of the book.", target=reference.target)
            return error(
                "link-outside-book",
                place,
                message,
                _("Move the file into `{folder}/`, or link to its web address.", folder=book.settings.rules),
            )
    return None


def linking_pages(book: Book) -> dict[str, set[str]]:
    """For each page's name, the names of the pages of the rules that link to it."""
    linking: dict[str, set[str]] = defaultdict(set)
    for page in book.pages.values():
        for _node, reference in references_of(book, page):
            destination = resolve(book, page, reference.target)
            if isinstance(destination, ToPage | MissingAnchor) and not destination.is_proposal:
                linking[destination.page.name].add(page.name)
        for link in page.derived(possible_wiki_links):
            if linked := page_of(book, page, link):
                linking[linked.name].add(page.name)
    return dict(linking)


def _missing_anchor(book: Book, here: Page, missing: MissingAnchor, place: Location, by_name: bool) -> Diagnostic:
    page, wanted = missing.page, anchor_of(missing.anchor, missing.page.naming)
    anchors = list(islice(page.derived(anchors_of), 9))
    if bringer := _proposal_with_heading(book, page, wanted):
        hint = _("Proposal {id} would bring it: try `--with {id}`, or list it under `requires`.", id=bringer)
    elif bold := page.derived(_bold_texts).get(wanted):
        hint = _("„{text}“ is only bold text there, which has no anchor. Make it a heading.", text=bold)
    elif close := page.derived(_anchor_vocabulary).nearest(wanted):
        titles = [one.title for one in page.outline.sections]
        for index in (at for at, one in enumerate(page.outline.sections) if one.anchor == close):
            close = as_tool_spells(book.settings.dialect, titles, index, by_name) or close
        hint = _("Did you mean `{name}`?", name="#" + close)
    else:
        listed = ", ".join(f"`#{anchor}`" for anchor in anchors[:8]) + (", …" if len(anchors) > 8 else "")
        hint = (
            _("It has {anchors}.", anchors=listed) if anchors else _("It has no headings. Remove the part from `#` on.")
        )
    if page.path == here.path:
        message = _("This page has no heading `#{anchor}`.", anchor=missing.anchor)
    else:
        message = _("`{page}` has no heading `#{anchor}`.", page=page.name, anchor=missing.anchor)
    return error("link-missing-anchor", place, message, hint)


def _anchor_vocabulary(page: Page) -> Vocabulary:
    return Vocabulary(page.derived(anchors_of))


def _bold_texts(page: Page) -> dict[str, str]:
    """By the anchor that each would have as a heading."""
    texts = reversed(page.source.text.split("**")[1::2])
    return {anchor_of(text): text.rstrip(".:") for text in texts if len(text) < 200}


def _proposal_with_heading(book: Book, page: Page, anchor: str) -> str | None:
    if not book.proposal_pages:
        return None
    from regelwerk.document import tree
    from regelwerk.document.walk import plain_text
    from regelwerk.proposals.catalog import catalog_of
    from regelwerk.proposals.parts import body_blocks

    catalog = catalog_of(book)
    for patch in catalog.patches_by_page.get(page.name, ()):
        if catalog.by_id[patch.proposal].status.is_pending and patch.proposal not in book.applied:
            headings = (block for block in body_blocks(patch.body) if isinstance(block, tree.Heading))
            if any(
                anchor in (heading.id, anchor_of(plain_text(heading.children), page.naming)) for heading in headings
            ):
                return patch.proposal
    return None


def _missing(book: Book, here: Page, reference: Reference, missing: Missing, place: Location) -> Diagnostic:
    if missing.candidates:
        targets = one_of(f"`{relative_target(here.path, path)}`" for path in missing.candidates)
        return error(
            "link-ambiguous",
            place,
            _("`{target}` fits several pages.", target=reference.target),
            _("Write {targets}.", targets=targets),
        )
    ending = posixpath.splitext(missing.path)[1].lower()
    is_page = not reference.is_image and ending in ("", ".html", ".htm", *PAGE_ENDINGS)
    close = _nearest_path(book.derived(_pages_by_stem if is_page else _media_by_stem), missing.path)
    hint = (
        _("Did you mean `{name}`?", name=relative_target(here.path, close, missing.anchor))
        if close
        else _("Create it, or mend the link.")
    )
    if close and reference.target.startswith(BY_NAME):
        name = book.derived(vault_of).shortest_name(here.path, close)
        hint = _("Did you mean `{name}`?", name=as_typed(BY_NAME + name))
    if "{{" in missing.path:
        hint = _(NO_TEMPLATES)
    if is_page:
        return error("link-missing-page", place, _("There is no page `{name}`.", name=missing.path), hint)
    if reference.is_image:
        return error("link-missing-image", place, _("There is no image `{path}`.", path=missing.path), hint)
    if book.settings.is_plain_folder:
        return error("link-missing-file", place, _("There is no file `{name}`.", name=missing.path), hint)
    return error(
        "link-missing-file",
        place,
        _("There is no file `{path}` in `{folder}/`.", path=missing.path, folder=book.settings.rules),
        hint,
    )


def _stem(path: str) -> str:
    return clean_id(posixpath.basename(posixpath.splitext(path)[0].removesuffix("/index")))


def _by_stem(paths: list[str]) -> _Stems:
    by_stem = defaultdict(list)
    for path in paths:
        by_stem[_stem(path)].append(path)
    return dict(by_stem), Vocabulary(by_stem)


def _pages_by_stem(book: Book) -> _Stems:
    return _by_stem([page.path for page in (*book.pages.values(), *book.proposal_pages.values())])


def _media_by_stem(book: Book) -> _Stems:
    return _by_stem([book.settings.path_of(name) for name in sorted(book.media)])


def _nearest_path(stems: _Stems, path: str) -> str | None:
    """By the file's name first, then by its folder."""
    (by_stem, vocabulary), stem = stems, _stem(path)
    if stem not in by_stem:
        stem = vocabulary.nearest(stem, cutoff=0.75) or ""
    return nearest(path, by_stem.get(stem, [])[:_COMPARED_NAMES], cutoff=0)
