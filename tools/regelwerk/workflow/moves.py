"""Renaming a page or a heading, with everything that points at it."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from regelwerk.book.book import Book
from regelwerk.book.files.changes import Changes, Edit
from regelwerk.book.links import Missing, MissingAnchor, ToMedia, ToPage, relative_target, resolve
from regelwerk.book.names import gathering_passages
from regelwerk.book.outline import Section
from regelwerk.book.page import PAGE_ENDINGS, Page
from regelwerk.book.typed_names import name_in_rules, page_named, section_named
from regelwerk.checks.proposals.process import check_drift
from regelwerk.checks.report import all_findings
from regelwerk.document.data import Data
from regelwerk.document.diagnostics import BookError, error, refusal, warning
from regelwerk.document.source import Location, Span
from regelwerk.document.yaml_reader import read_yaml
from regelwerk.document.yaml_writer import yaml_text
from regelwerk.messages import _
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.header_edits import set_patch_field
from regelwerk.proposals.overlay import own_overlay
from regelwerk.workflow.decisions import renew_seen
from regelwerk.workflow.draft import Draft, added_errors
from regelwerk.workflow.link_edits import Link, relinked, update_records
from regelwerk.workflow.link_spellings import respelt
from regelwerk.workflow.pattern_edits import changed_rows, pattern_edits
from regelwerk.workflow.title_edits import Retitling


def move(book: Book, old: str, new: str) -> Draft:
    """`old` is a page, and `new` its new name or folder; or `old` is `page#anchor`, and `new` the new title."""
    if problems := catalog_of(book).problems:
        message = _("The links in a proposal that cannot be read could not be mended. Nothing was changed.")
        raise BookError(
            *problems, error("move-refused", Location(book.settings.proposals), message, _("Mend it first."))
        )
    name, is_heading, anchor = old.partition("#")
    page, draft = page_named(book, name), Draft(book)
    if is_heading:
        edits = retitle(draft, page, section_named(book, page, anchor), _new_title(book, page, new))
    else:
        edits = _move_page(draft, page, new)
    if errors := added_errors(all_findings(book).diagnostics, all_findings(draft.book).diagnostics, draft.moved):
        message = _("After this move the book would have the errors above. Nothing was changed.")
        hint = _("Choose another name, or first change what they point at.")
        raise BookError(*errors, error("move-refused", Location(page.path), message, hint))
    files = sorted({draft.moved.get(edit.file.path, edit.file.path) for edit in edits})
    draft.said += [_("Mended {path}.", path=path) for path in files] or [_("Nothing points at it.")]
    return draft


def with_moves(book: Book, changes: Changes, names: Mapping[str, str]) -> dict[str, bytes | None]:
    """Changes that are not written yet, and on top of them the moves of these pages to their new names."""
    pages = Draft(book)
    for path, content in changes.items():
        if path.lower().endswith(PAGE_ENDINGS):
            pages.put(path, content)
    draft = Draft(pages.book)
    _move_pages(draft, names)
    return {**changes, **draft.changes}


def links_from_elsewhere(book: Book, page: Page, path: str) -> dict[Span, str]:
    """The targets that the links of a page would need if its text stood at that path."""
    alone = replace(book, pages={page.name: page}, proposal_pages={})
    edits = relinked(alone, lambda link: _seen_from(path, {}, replace(link, book=book)))
    return {edit.span: edit.text for edit in edits if edit.file.path == page.path}


def _move_page(draft: Draft, page: Page, typed: str) -> list[Edit]:
    edits = _move_pages(draft, {page.name: _new_name(draft, page, typed)})
    path, excludes = draft.moved[page.path], draft.original.settings.excludes
    draft.said.append(_("Moved {page} to {path}.", page=page.path, path=path))
    if excludes(page.path) != excludes(path):
        message = (
            _("Under its new name this page is excluded, so it leaves the site and the wiki.")
            if excludes(path)
            else _("This page was excluded. Under its new name it is published on the site and in the wiki.")
        )
        hint = _("If that is not meant, mend `exclude_docs` or `draft_docs` in mkdocs.yml.")
        draft.warnings.append(warning("move-changes-exclusion", Location(path), message, hint))
    settings = draft.original.settings
    for edition in settings.editions:
        if edition.by_path.covers(page.name) and not edition.by_path.covers(settings.name_of(path)):
            message = _("The edition `{name}` left this page out by its path, and no longer does.", name=edition.name)
            hint = _("If that is not meant, mend its `without` in mkdocs.yml.")
            draft.warnings.append(warning("move-changes-exclusion", Location(path), message, hint))
    return edits


def _move_pages(draft: Draft, names: Mapping[str, str]) -> list[Edit]:
    book = draft.original
    draft.moved |= {book.pages[old].path: book.settings.path_of(new) for old, new in names.items()}

    def retarget(link: Link) -> str:
        return _seen_from(draft.moved.get(link.here.path, link.here.path), draft.moved, link)

    edits = [*relinked(book, retarget), *pattern_edits(book, names), *_in_settings(book, names)]
    for proposal in catalog_of(book).by_id.values():
        patches = (patch for patch in proposal.patches if patch.place.page in names and "page" in patch.fields)
        edits += (set_patch_field(proposal, patch, "page", yaml_text(names[patch.place.page])) for patch in patches)
    draft.edit(edits)
    for old, new in draft.moved.items():
        draft.put(new, draft.content(old))
        draft.put(old, None)
    update_records(draft, edits, retarget, lambda *_: ())
    draft.warnings += changed_rows(book, draft.book, names) if gathering_passages(book) else ()
    return edits


def retitle(draft: Draft, page: Page, section: Section, title: str) -> list[Edit]:
    book = draft.original
    retitling = Retitling(book, page, section, title)
    edits = [*relinked(book, retitling.retarget), *retitling.in_patches()]
    everything = [edit for edit in edits if not retitling.covers(edit)] + [retitling.edit]
    draft.edit(everything)
    draft.warnings += retitling.losses()
    update_records(draft, everything, retitling.retarget, retitling.in_replaced_text)
    renew_seen(draft, _drifted(draft.book) - _drifted(book))
    draft.said.append(
        _(
            "Renamed „{old}“ on {page} to „{new}“ (#{anchor}).",
            old=section.title,
            page=page.path,
            new=retitling.title,
            anchor=retitling.anchor,
        )
    )
    return edits


def _drifted(book: Book) -> set[str]:
    steps = (step for one in catalog_of(book).pending for step in own_overlay(book, one).steps)
    return {step.patch.proposal for step in steps if any(check_drift(step))}


def _new_name(draft: Draft, page: Page, typed: str) -> str:
    book, name, at = draft.original, name_in_rules(draft.original, typed), Location(page.path)
    if "#" in name:
        raise refusal(
            "move-invalid",
            at,
            _("A page cannot become a heading."),
            _("To rename a heading, name it: `{page}#…`.", page=page.name),
        )
    if not name or name.endswith("/"):
        name += posixpath.basename(page.name)
    name = posixpath.normpath(name if name.lower().endswith(PAGE_ENDINGS) else f"{name}.md")
    path = book.settings.path_of(name)
    if name.startswith(("/", "../")) or re.match(r"[A-Za-z]:/", name) or path.startswith(book.settings.proposals + "/"):
        hint = _("Name the page as seen from that folder, such as `kampf/parade.md`.")
        raise refusal("file-outside-book", at, _("`{path}` leads out of the rules folder.", path=typed), hint)
    if re.search(r"(?:^|/)\.|[:*?\"<>|\x00-\x1f]", name):
        message = _("`{name}` would be hidden, or is no file name on every system.", name=name)
        raise refusal("move-invalid", at, message, _("Use letters, digits, `-` and `_`, with `/` between folders."))
    if draft.content(path) is not None:
        raise refusal("move-invalid", Location(path), _("This page exists already."), _("Choose another name."))
    return name


def _new_title(book: Book, page: Page, typed: str) -> str:
    """`Abwehr`, `#Abwehr` and `kampf.md#Abwehr` all give the title."""
    name, has_anchor, title = typed.partition("#")
    names_page = name.lower().endswith(PAGE_ENDINGS)
    if names_page and (not has_anchor or name_in_rules(book, name) not in (page.name, posixpath.basename(page.name))):
        message = _("A heading can be renamed, but not moved to another page.")
        raise refusal("move-invalid", Location(page.path), message, _("Give just its new title."))
    if not (title := " ".join((title if names_page or not name else typed).split())):
        raise refusal("move-invalid", Location(page.path), _("The new title is empty."), _("Give one."))
    return title


def _seen_from(here: str, moved: Mapping[str, str], link: Link) -> str:
    """The target for a link that comes to stand at the path `here`. One that still works stays as it is typed."""
    if (spelt := respelt(here, moved, link)) is not None:
        return spelt
    written, rest = (link.target, "") if link.is_data else _split(link.target)
    if not written or (there := _path_of(link)) is None or (there not in moved and here == link.here.path):
        return link.target
    goal = moved.get(there, there)
    if written.startswith("/"):
        root = link.book.settings.path_of("index.md")
        return link.target if goal == there else f"/{relative_target(root, goal)}{rest}"
    if (
        goal == there
        and posixpath.dirname(here) == posixpath.dirname(link.here.path)
        and written.count("/") == relative_target(here, goal).count("/")
    ):
        return link.target
    return (
        posixpath.relpath(f"/{goal}", f"/{posixpath.dirname(here)}") if link.is_data else relative_target(here, goal)
    ) + rest


def _split(target: str) -> tuple[str, str]:
    end = re.search(r"[?#]|$", target)
    return (target[: end.start()], target[end.start() :]) if end else (target, "")


def _path_of(link: Link) -> str | None:
    if link.is_data:
        return posixpath.normpath(posixpath.join(posixpath.dirname(link.here.path), link.target.replace("\\", "/")))
    match resolve(link.book, link.here, link.target):
        case ToPage(page) | MissingAnchor(page):
            return page.path
        case ToMedia(name):
            return link.book.settings.path_of(name)
        case Missing(path):
            return path
    return None


def _in_settings(book: Book, names: Mapping[str, str]) -> Iterator[Edit]:
    """A page's entry under `nav`, and the setting `glossary`."""
    if not book.settings.config_file:
        return
    file = book.folder.read(book.settings.config_file)
    waiting: list[Data] = [value for key, value in read_yaml(file).entries().items() if key in ("nav", "plugins")]
    for data in waiting:
        if not isinstance(data.value, str):
            waiting += data.value.values() if isinstance(data.value, dict) else data.value
        else:
            name, rest = _split(data.value) if data.value not in names else (data.value, "")
            if new := names.get(name.removeprefix("./")):
                yield Edit(file, Span(*data.span), yaml_text(new + rest))
