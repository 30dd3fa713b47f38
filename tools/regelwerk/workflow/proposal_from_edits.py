"""A proposal made of the uncommitted edits in the rules folder, which then goes back to the last commit."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from regelwerk.book.book import Book
from regelwerk.book.files import git
from regelwerk.book.page import PAGE_ENDINGS, Page
from regelwerk.document.diagnostics import BookError, Diagnostic, error, refusal, warning
from regelwerk.document.source import Location, Source, Span
from regelwerk.messages import _, all_of, ngettext
from regelwerk.proposals.catalog import catalog_of
from regelwerk.proposals.file_writer import proposal_path
from regelwerk.proposals.patch_writer import WrittenPatch
from regelwerk.proposals.reader import next_number
from regelwerk.proposals.steps import apply
from regelwerk.workflow.attachments import files_named
from regelwerk.workflow.draft import Draft
from regelwerk.workflow.new_proposal import Request, put_proposal
from regelwerk.workflow.patches_from_edits import patches_from_edits

_Committed = Mapping[str, bytes | None]
_RECORD = re.compile(rb"^```adopted\s", re.MULTILINE)


def proposal_from_edits(book: Book, request: Request) -> Draft:
    settings, draft, number = book.settings, Draft(book), next_number(book)
    request = replace(request, requires=tuple(catalog_of(book).get(one).id for one in request.requires))
    changed = git.uncommitted(book.folder, settings.rules)
    changed = {path: old for path, old in changed.items() if not path.startswith(settings.proposals + "/")}
    pages = {path: old for path, old in changed.items() if path.lower().endswith(PAGE_ENDINGS)}
    if problems := [*_removed_pages(draft, pages), *_uncommitted_decisions(draft)]:
        raise BookError(*problems)
    texts = {settings.name_of(path): draft.text(path) for path in pages}
    for path, old in pages.items():
        draft.put(path, old)
    _take_files(draft, {path: old for path, old in changed.items() if path not in pages}, texts, number)
    if not (patches := _patches(draft, texts)):
        message = _("No rule text differs from the last commit, so there is nothing to propose.")
        hint = _(
            "Edit the pages in `{rules}/` as they should read, and run this before you commit.", rules=settings.rules
        )
        raise BookError(*draft.warnings, error("edit-none", Location(settings.rules), message, hint))
    path = proposal_path(settings, number, request.title)
    put_proposal(draft, path, request, patches)
    _verify(draft, number, texts)
    if staged := [one for one in git.staged(book.folder, settings.rules) if one in draft.changes]:
        message = _("Git still has these edits staged, and the next commit would write them into the rules.")
        hint = _("Run `git restore --staged` on {paths}.", paths=all_of(staged))
        draft.warnings.append(warning("edit-left-over", Location(settings.rules), message, hint))
    names = all_of(dict.fromkeys(one.keys["page"] for one in patches))
    draft.said += [
        ngettext("Drafted {path} with {count} patch.", "Drafted {path} with {count} patches.", len(patches), path=path),
        _("The edits are taken out of {pages}.", pages=names),
        _("Give your reasons in it, then see what it does with `regelwerk proposal impact {number}`.", number=number),
    ]
    return draft


def _removed_pages(draft: Draft, pages: _Committed) -> Iterator[Diagnostic]:
    for path in (path for path in pages if draft.content(path) is None):
        message = _("This page was removed or renamed, and no patch can say that. Nothing was changed.")
        hint = _("Bring it back with `git restore`, or commit that by itself first. `regelwerk move` renames a page.")
        yield error("edit-not-a-patch", Location(path), message, hint)


def _uncommitted_decisions(draft: Draft) -> Iterator[Diagnostic]:
    """What `accept` or `reopen` wrote into the pages would look like an edit."""
    for path, old in git.uncommitted(draft.original.folder, draft.original.settings.proposals).items():
        new = draft.content(path) if path.lower().endswith(PAGE_ENDINGS) else None
        if new and len(_RECORD.findall(old or b"")) != len(_RECORD.findall(new)):
            message = _("This proposal was accepted or reopened since the last commit. Nothing was changed.")
            hint = _(
                "Commit it together with what it changed in the pages. Then your own edits can be told from those."
            )
            yield error("edit-not-a-patch", Location(path), message, hint)


def _take_files(draft: Draft, files: _Committed, texts: dict[str, str], number: str) -> None:
    """New ones go with the proposal. A changed one does so under a new name, which the pages' texts then have."""
    book, settings = draft.original, draft.original.settings
    for path, old in files.items():
        if (name := settings.name_of(path)) not in book.media and book.folder.path(path).exists():
            continue
        before, after = (_users(one, path) for one in (draft.book, book))
        if (content := draft.content(path)) is None and before:
            draft.put(path, old)
            draft.said.append(_("{path} is back, since the rules still use it.", path=path))
        elif content is None or not after or (old is None and before):
            message = _("No edit of a page goes with this file, so it stays as it is.")
            draft.warnings.append(
                warning("edit-left-over", Location(path), message, _("Commit it or undo it by itself."))
            )
        else:
            stem, ending = posixpath.splitext(name)
            beside = f"{settings.proposals}/{name if old is None else f'{stem}-{number}{ending}'}"
            if draft.content(beside) not in (None, content):
                message = _("This file would be copied to `{path}`, but another one has that name.", path=beside)
                raise refusal("edit-not-a-patch", Location(path), message, _("Rename one of them."))
            draft.put(beside, content)
            draft.put(path, old)
            draft.said.append(_("{path} waits as {copy} until the proposal is accepted.", path=path, copy=beside))
            for page in after if old is not None else ():
                texts[page.name] = _renamed(book, page, texts.get(page.name, page.source.text), path, number)


def _users(book: Book, path: str) -> list[Page]:
    ending = posixpath.splitext(path)[1]
    pages = (page for page in book.pages.values() if ending in page.source.text)
    return [page for page in pages if any(named == path for named, _place in files_named(book, page))]


def _renamed(book: Book, page: Page, text: str, path: str, number: str) -> str:
    page, ending = (
        Page(page.name, Source(page.path, text, dialect=page.source.dialect), page.naming),
        posixpath.splitext(path)[1],
    )
    starts = {
        page.source.line_starts[at.line - 1] + at.column - 1 for named, at in files_named(book, page) if named == path
    }
    for start in sorted(starts, reverse=True):
        at = text.index(ending, start)
        text = f"{text[:at]}-{number}{text[at:]}"
    return text


def _patches(draft: Draft, texts: Mapping[str, str]) -> list[WrittenPatch]:
    standing, patches = draft.book, list[WrittenPatch]()
    for name, text in sorted(texts.items()):
        found = patches_from_edits(standing, name, text)
        patches += found.patches
        if found.rest is not None and found.rest.rstrip() != (old := standing.pages[name].source).text.rstrip():
            draft.replace(old.path, [(Span(0, len(old.text)), found.rest)])
            message = _("Edits of blanks, line breaks, front matter or link definitions are no patch, and stay here.")
            draft.warnings.append(
                warning("edit-left-over", Location(old.path), message, _("Commit it or undo it by itself."))
            )
    return patches


def _verify(draft: Draft, number: str, texts: Mapping[str, str]) -> None:
    """The edits leave the pages only if the file, read as any other, brings them back."""
    book = draft.book
    pages = apply(book, [catalog_of(book).get(number)]).book.pages
    for name, text in texts.items():
        if name not in pages or pages[name].source.text.strip() != text.strip():
            message = _("No patch can say how this page was edited.")
            hint = _("Make the edits in several proposals, or write the patch with `regelwerk proposal new --page`.")
            raise refusal("edit-not-a-patch", Location(book.settings.path_of(name)), message, hint)
